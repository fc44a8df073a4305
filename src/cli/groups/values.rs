//! Turns the words of a command line into a call's arguments.

use anyhow::Context;
use serde_json::{Value, json};

use super::table::{Item, Shape};
use crate::cli::call::{expand, loose_json};

/// Reads the words that one positional or flag was given. `node` is the schema of its argument.
pub fn read(item: &Item, node: &Value, words: &[&str]) -> anyhow::Result<Value> {
    let joined = words.join(",");
    Ok(match item.shape {
        Shape::Text => joined.into(),
        Shape::File => by_type(node, &[&expand(&format!("@{joined}"))?]),
        Shape::CommaList if !joined.starts_with('[') => joined.split(',').map(str::trim).collect(),
        Shape::RemainingWords => guess(&joined),
        Shape::KeyAndValue => (words.chunks_exact(2))
            .map(|pair| (pair[0], guess(pair[1])))
            .collect(),
        Shape::Assignment | Shape::MemberAssignment => {
            let mut entries = json!({});
            for word in words {
                let (key, value) = (word.split_once('='))
                    .with_context(|| format!("write '{word}' as KEY=VALUE"))?;
                let path = match item.shape {
                    Shape::Assignment => vec![key],
                    _ => (key
                        .rsplit_once('.')
                        .map(|(owner, member)| vec![owner, member]))
                    .with_context(|| format!("write '{word}' as Type.member=VALUE"))?,
                };
                *place(&mut entries, path) = guess(value);
            }
            entries
        }
        _ => by_type(node, words),
    })
}

/// The server converts text to numbers and booleans, so only lists and JSON are read here.
fn by_type(node: &Value, words: &[&str]) -> Value {
    let last = words.last().copied().unwrap_or_default();
    match node["type"].as_str() {
        Some("array") => {
            let is_json = |word: &str| word.trim_start().starts_with(['[', '{']);
            let values = words
                .iter()
                .map(|word| match node["items"]["type"] == "string" {
                    true if !is_json(word) => json!([word]),
                    _ => guess(word),
                });
            values.reduce(append).unwrap_or_default()
        }
        Some("object") | None => guess(last),
        Some(_) => last.into(),
    }
}

/// Reads JSON, or numbers such as `1,2,3`. Anything else is text.
pub fn guess(text: &str) -> Value {
    let parsed = match text.trim_start().starts_with(['[', '{']) {
        true => loose_json(text).ok(),
        false if text.contains(',') => text.split(',').map(listed_number).collect(),
        false => Some(json_or_text(text)),
    };
    parsed.unwrap_or_else(|| text.into())
}

/// The package's tools convert text where they want a number. So a word becomes a number only if a tool that wants
/// text would get back what was typed, and `007` and `1.10` stay text.
fn json_or_text(text: &str) -> Value {
    // C# prints other fractions rounded, or with an exponent.
    let prints_alike =
        |real: f64| text.len() <= 15 && real.abs() >= 1e-4 && real.to_string() == text;
    let is_faithful = |value: &Value| match value.as_f64() {
        Some(real) if value.is_f64() => prints_alike(real),
        Some(_) => text.trim() == text,
        None => true,
    };
    let parsed = serde_json::from_str(text).ok().filter(is_faithful);
    parsed.unwrap_or_else(|| text.into())
}

/// A leading zero shows that the list is text, such as `1,000`.
fn listed_number(word: &str) -> Option<Value> {
    let word = word.trim();
    match (word.as_bytes(), word.parse::<i64>()) {
        ([b'0', b'0'..=b'9', ..], _) => None,
        (_, Ok(whole)) => Some(whole.into()),
        _ => serde_json::Number::from_f64(word.parse().ok()?).map(Value::Number),
    }
}

fn append(first: Value, second: Value) -> Value {
    let items = |value| match value {
        Value::Array(items) => items,
        lone => vec![lone],
    };
    items(first).into_iter().chain(items(second)).collect()
}

/// Puts a value at a path with dots. Lists and objects that two flags feed are joined.
pub fn set(arguments: &mut Value, path: &str, value: Value) {
    match (place(arguments, path.split('.')), value) {
        (Value::Array(earlier), Value::Array(more)) => earlier.extend(more),
        (Value::Object(earlier), Value::Object(more)) => earlier.extend(more),
        (place, value) => *place = value,
    }
}

pub fn is_set(arguments: &Value, path: &str) -> bool {
    let pointer = format!("/{}", path.replace('.', "/"));
    arguments.pointer(&pointer).is_some()
}

/// Makes what is missing along the path. The step `0` stands for the first item of a list.
fn place<'a, 'b>(root: &'a mut Value, path: impl IntoIterator<Item = &'b str>) -> &'a mut Value {
    path.into_iter().fold(root, |holder, step| {
        if step == "0" && !holder.is_object() {
            if holder.get(0).is_none() {
                *holder = json!([null]);
            }
            return &mut holder[0];
        }
        if !holder.is_object() {
            *holder = json!({});
        }
        &mut holder[step]
    })
}
