//! Checks arguments against a schema, and converts a value of the wrong type if its meaning is unambiguous.

mod nested;

use serde_json::{Number, Value, json};

pub use self::nested::lift_nested;
use super::placeholders::{is_placeholder, means_absent};
use super::schema::{
    ALIAS, ANY_VALUE, FROM_ARRAY, KEEPS_NULL, NEEDED, OWN, actions_of, applies_to, is_open,
    is_required, is_same_name, properties,
};
use crate::reply::{Code, Failure, Object, quoted, suggestion};

/// The built-in arguments that take one of a few words, which the tool checks itself.
const UNLISTED_CHOICES: [&str; 6] = ["action", "op", "template", "script_type", "count", "group"];

/// Fills in defaults, and drops nulls and placeholders. Recursion follows the schema, whose depth is bounded.
pub fn check(schema: &Value, arguments: Object) -> Result<Object, Failure> {
    check_object(schema, arguments, "", !is_open(schema))
}

/// Gives each argument its declared name, whether it came in snake_case, in camelCase or by its alias.
pub fn spell_as_declared(schema: &Value, given: Object) -> Result<Object, Failure> {
    let is_absent = |value: &Value| value.is_null() || value == "";
    let mut spelt = Object::new();
    for (name, value) in given {
        let is_meant = |(declared, node): &(&String, &Value)| {
            let mut names = [declared.as_str()].into_iter().chain(node[ALIAS].as_str());
            names.any(|it| is_same_name(it, &name))
        };
        let declared = match schema["properties"].get(&name) {
            Some(_) => None,
            None => properties(schema).find(is_meant),
        };
        let name = declared.map_or(name, |(declared, _)| declared.clone());
        let earlier = spelt.get(&name);
        if earlier.is_none_or(|it| is_absent(it) && !value.is_null()) {
            spelt.insert(name, value);
        } else if !is_absent(&value) {
            let message = format!("Argument '{name}' is given in two spellings. Give it once.");
            return Err(Failure::new(Code::InvalidArgument, message));
        }
    }
    Ok(spelt)
}

pub fn convert(schema: &Value, value: Value, path: &str) -> Result<Value, Failure> {
    if schema[ANY_VALUE] == true {
        return Ok(value);
    }
    let converted = match schema["type"].as_str().unwrap_or_default() {
        "string" => to_text(&value).and_then(|text| among_choices(schema, text)),
        "integer" => to_number(&value).and_then(to_integer),
        "number" => to_number(&value)
            .filter(|number| schema["format"] != "float" || fits_a_float(number))
            .map(Value::Number),
        "boolean" => to_boolean(&value).map(Value::Bool),
        "array" => return convert_array(schema, value, path),
        _ => return convert_object(schema, value, path),
    };
    converted.ok_or_else(|| wrong_type(schema, &value, path))
}

fn check_object(
    schema: &Value,
    given: Object,
    path: &str,
    closed: bool,
) -> Result<Object, Failure> {
    let path_of = |name: &str| match path {
        "" => name.to_owned(),
        _ => format!("{path}.{name}"),
    };
    let given_action = given.get("action").cloned();
    let mut checked = Object::new();
    for (name, mut value) in given {
        match schema["properties"].get(&name) {
            Some(inner) if value.is_null() && inner[KEEPS_NULL] != true => {}
            Some(inner) if !is_required(schema, &name) && means_absent(&name, inner, &value) => {}
            Some(inner) => {
                if inner[OWN] == true
                    && UNLISTED_CHOICES.contains(&name.as_str())
                    && let Some(text) = value.as_str()
                {
                    value = without_quotes(text).into();
                }
                let value = convert(inner, value, &path_of(&name))?;
                checked.insert(name, value);
            }
            None if closed => {
                let action = action_named(schema, given_action.as_ref());
                return Err(unknown(schema, action.as_deref(), &name, &path_of(&name)));
            }
            None if schema["additionalProperties"].is_object() && !value.is_null() => {
                let value = convert(&schema["additionalProperties"], value, &path_of(&name))?;
                checked.insert(name, value);
            }
            None => drop(checked.insert(name, value)),
        }
    }
    let action = checked
        .get("action")
        .or(schema["properties"]["action"].get("default"));
    let action = action.and_then(Value::as_str).map(str::to_owned);
    for (name, inner) in properties(schema) {
        let misfit = action
            .as_deref()
            .zip(actions_of(inner))
            .filter(|(action, own)| !own.contains(action));
        match (checked.contains_key(name), misfit) {
            (true, Some(_)) if checked[name].is_null() || is_placeholder(&checked[name]) => {
                checked.shift_remove(name);
                continue;
            }
            (true, Some((action, own))) => {
                let message = format!(
                    "Argument '{name}' does not apply to the action '{action}', only to: {}. Leave it out.",
                    own.join(", ")
                );
                return Err(Failure::new(Code::InvalidArgument, message));
            }
            (true, None) | (false, Some(_)) => continue,
            (false, None) => {}
        }
        if let Some(default) = inner.get("default") {
            checked.insert(name.clone(), default.clone());
        } else if is_required(schema, name) || (inner[NEEDED] == true && action.is_some()) {
            let message = format!(
                "Argument '{}' is missing. Give {}.",
                path_of(name),
                expected(inner)
            );
            return Err(Failure::new(Code::MissingArgument, message));
        }
    }
    Ok(checked)
}

fn convert_array(schema: &Value, value: Value, path: &str) -> Result<Value, Failure> {
    let items = &schema["items"];
    let values = match unwrap_json_text(value, '[') {
        Value::Array(values) => values,
        // A single value counts as a list of one item, but text that starts with `[` is a malformed list.
        Value::String(text) if items["type"] != "string" && text.trim_start().starts_with('[') => {
            return Err(wrong_type(schema, &text.into(), path));
        }
        lone => vec![lone],
    };
    (values.into_iter().enumerate())
        .map(|(index, value)| convert(items, value, &format!("{path}[{index}]")))
        .collect()
}

fn convert_object(schema: &Value, value: Value, path: &str) -> Result<Value, Failure> {
    let from_array = schema[FROM_ARRAY] == true;
    let value = unwrap_json_text(unwrap_json_text(value, '{'), '[');
    let fields = match value {
        Value::Object(fields) => fields,
        Value::Array(values) if from_array && values.len() <= properties(schema).count() => {
            properties(schema)
                .map(|(name, _)| name.clone())
                .zip(values)
                .collect()
        }
        other => return Err(wrong_type(schema, &other, path)),
    };
    let fields = match properties(schema).any(|(_, inner)| inner[ALIAS].is_string()) {
        true => spell_as_declared(schema, fields)?,
        false => fields,
    };
    let closed = schema["additionalProperties"] == false;
    check_object(schema, fields, path, closed).map(Value::Object)
}

/// Some clients send arrays and objects as JSON inside a string.
fn unwrap_json_text(value: Value, opener: char) -> Value {
    let text = value
        .as_str()
        .filter(|text| text.trim_start().starts_with(opener));
    text.and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or(value)
}

fn to_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        // Only integers are converted, because a fraction can be written in several ways.
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

fn among_choices(schema: &Value, text: String) -> Option<Value> {
    let Some(choices) = schema["enum"].as_array() else {
        return Some(text.into());
    };
    let in_any_case = |choice: &&Value| {
        choice
            .as_str()
            .is_some_and(|name| name.eq_ignore_ascii_case(without_quotes(&text)))
    };
    let exact = choices.iter().find(|choice| **choice == text);
    exact.or_else(|| choices.iter().find(in_any_case)).cloned()
}

fn without_quotes(text: &str) -> &str {
    let inside = |mark: char| text.strip_prefix(mark)?.strip_suffix(mark);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

fn to_number(value: &Value) -> Option<Number> {
    match value {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}

fn fits_a_float(number: &Number) -> bool {
    (number.as_f64()).is_some_and(|real| (real as f32).is_finite())
}

fn to_integer(number: Number) -> Option<Value> {
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    if !number.is_f64() {
        return Some(number.into());
    }
    let real = number.as_f64()?;
    (real.fract() == 0.0 && real.abs() <= LARGEST_EXACT).then(|| (real as i64).into())
}

fn to_boolean(value: &Value) -> Option<bool> {
    if let Value::Bool(value) = value {
        return Some(*value);
    }
    match to_text(value)?.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Returns the action in its declared spelling, if the tool has it.
pub(super) fn action_named(schema: &Value, given: Option<&Value>) -> Option<String> {
    let spelt = convert(&schema["properties"]["action"], given?.clone(), "action").ok()?;
    spelt.as_str().map(str::to_owned)
}

fn unknown(schema: &Value, action: Option<&str>, name: &str, path: &str) -> Failure {
    let taken = properties(schema).filter(|(_, node)| applies_to(node, action));
    let known: Vec<&str> = taken.map(|(name, _)| name.as_str()).collect();
    let remedy = match known[..] {
        [] => "This tool takes no arguments.".to_owned(),
        _ => format!("The arguments are: {}.", known.join(", ")),
    };
    let nearest = suggestion(name, known);
    Failure::new(
        Code::UnknownArgument,
        format!("Unknown argument {}.{nearest} {remedy}", quoted(path)),
    )
}

fn wrong_type(schema: &Value, value: &Value, path: &str) -> Failure {
    let given = match value {
        Value::String(text) => quoted(text),
        Value::Array(values) => format!("an array of {}", values.len()),
        Value::Object(_) => "an object".to_owned(),
        scalar => scalar.to_string(),
    };
    let message = format!(
        "Argument '{path}' must be {}, but it is {given}.",
        expected(schema)
    );
    Failure::new(Code::InvalidArgument, message)
}

fn expected(schema: &Value) -> String {
    if let Some(choices) = schema.get("enum") {
        return format!("one of {choices}");
    }
    let name = schema["type"].as_str().unwrap_or("object");
    let article = if name.starts_with(['a', 'i', 'o']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {name}, such as {}", example(schema))
}

fn example(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap_or_default() {
        "string" => schema["enum"].get(0).cloned().unwrap_or(json!("text")),
        "integer" => json!(10),
        "number" => json!(1.5),
        "boolean" => json!(true),
        "array" => json!([example(&schema["items"])]),
        _ => properties(schema)
            .filter(|(name, _)| is_required(schema, name))
            .map(|(name, inner)| (name.clone(), example(inner)))
            .collect(),
    }
}

#[cfg(test)]
mod tests;
