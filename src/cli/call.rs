//! The command `unity-mcp call TOOL --some-arg value`. Its flags and help come from the tool's schema.

use std::ffi::OsString;
use std::io::Read;

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches};
use regex::{Captures, Regex};
use rmcp::model::Tool;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Globals;
use super::output::{Format, print_line};
use super::session::Session;
use crate::dispatch::KEY_ARGUMENT;
use crate::files::text;
use crate::reply::Object;

/// These flags are needed before the schema can be fetched, so a tool's arguments cannot use their names.
pub const GLOBAL_FLAGS: [&str; 10] = [
    "--project",
    "--instance",
    "-i",
    "--port",
    "-p",
    "--host",
    "-h",
    "--timeout",
    "-t",
    "-f",
];

/// Moves the global flags among the last `count` words to before the command, except those in `kept`.
pub fn hoist_global_flags(mut line: Vec<OsString>, count: usize, kept: &[String]) -> Vec<OsString> {
    let mut words = line.split_off(line.len() - count).into_iter();
    let mut hoisted = Vec::new();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let (flag, has_value) = text
            .split_once('=')
            .map_or((&*text, false), |(flag, _)| (flag, true));
        if kept.iter().any(|it| it == flag) {
            line.push(word);
        } else if GLOBAL_FLAGS.contains(&flag) {
            hoisted.push(word);
            hoisted.extend((!has_value).then(|| words.next()).flatten());
        } else if matches!(flag, "-v" | "--verbose") {
            hoisted.push(word);
        } else {
            line.push(word);
        }
    }
    line.splice(1..1, hoisted);
    line
}

pub async fn run(globals: &Globals, words: &[String]) -> anyhow::Result<bool> {
    let session = Session::open(globals)?;
    let tools = session.tools().await?;
    let Some(name) = words.first().filter(|name| *name != "--help") else {
        print_line(
            "Usage: unity-mcp call TOOL [--some-arg VALUE | --some-arg @FILE]…\n`call manage_tools --action search` also shows the tools that are not listed here.\n",
        );
        let described = tools
            .iter()
            .map(|tool| (tool.name.to_string(), json!(tool.description)));
        globals.format().print(&described.collect());
        return Ok(true);
    };
    let unlisted = match tools.iter().any(|tool| tool.name == *name) {
        true => None,
        false => session.describe(name).await,
    };
    let tool = (tools.iter().chain(&unlisted)).find(|tool| tool.name == *name);
    let mut properties = tool.map_or_else(|| flags_in(words), properties_of);
    properties.insert(
        KEY_ARGUMENT.to_owned(),
        json!({ "type": "string", "description": "If you repeat the call with the same key, it returns the first call's result" }),
    );

    let mut command = clap::Command::new(format!("unity-mcp call {name}"))
        .no_binary_name(true)
        .about(
            tool.and_then(|tool| tool.description.clone())
                .unwrap_or_default()
                .into_owned(),
        )
        .after_help("@FILE reads a value from a file, @- from standard input, and @@ is a plain @.")
        .disable_help_flag(true)
        .args(properties.iter().map(|(name, node)| flag(name, node)));
    if !properties.contains_key("help") {
        command = command.arg(
            Arg::new("help")
                .long("help")
                .action(ArgAction::Help)
                .hide(true),
        );
    }
    let has_own_format = properties.contains_key("format");
    if !has_own_format {
        command = command.arg(
            clap::arg!(--format <FORMAT>)
                .value_parser(clap::value_parser!(Format))
                .hide(true),
        );
    }
    let given = command.get_matches_from(&words[1..]);
    let format = (!has_own_format)
        .then(|| given.get_one("format").copied())
        .flatten();

    let mut arguments = Object::new();
    for (name, node) in &properties {
        arguments.extend(value(&given, name, node)?.map(|value| (name.clone(), value)));
    }
    let reply = session.call(name, arguments.into()).await?;
    Ok(format.unwrap_or(globals.format()).print_reply(&reply))
}

pub fn properties_of(tool: &Tool) -> Object {
    let schema = json!(tool.input_schema);
    let mut properties = schema["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    for name in schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        if let Some(node) = properties.get_mut(name) {
            node["required"] = true.into();
        }
    }
    properties
}

/// Derives the flags from the command line for a tool that the server does not know. That tool may be about
/// to compile, and the server then checks its arguments.
pub fn flags_in(words: &[String]) -> Object {
    let names = words
        .iter()
        .filter_map(|word| word.strip_prefix("--")?.split('=').next());
    let names = names.filter(|name| !["", "help", "format"].contains(name));
    names
        .map(|name| (name.replace('-', "_"), json!({})))
        .collect()
}

pub fn help_of(node: &Value) -> String {
    let mut help = node["description"].as_str().unwrap_or_default().to_owned();
    for (keyword, label) in [("enum", "one of"), ("default", "default")] {
        help.extend(
            node.get(keyword)
                .map(|value| format!(" [{label}: {value}]")),
        );
    }
    help
}

fn flag(name: &str, node: &Value) -> Arg {
    let kind = node["type"].as_str().unwrap_or("value");
    let mut flag = Arg::new(name.to_owned())
        .long(name.trim_start_matches(['_', '-']).replace('_', "-"))
        .value_name(kind.to_uppercase())
        .help(help_of(node))
        .required(node["required"] == true)
        .action(if kind == "array" {
            ArgAction::Append
        } else {
            ArgAction::Set
        });
    if flag.get_long() != Some(name) && !name.starts_with('-') {
        flag = flag.alias(name.to_owned());
    }
    match kind {
        "boolean" | "value" => flag
            .num_args(0..=1)
            .default_missing_value("true")
            .allow_negative_numbers(true),
        _ => flag.allow_hyphen_values(true),
    }
}

/// The server converts text to the declared type, so only arguments that may be any JSON are parsed here.
fn value(given: &ArgMatches, name: &str, node: &Value) -> anyhow::Result<Option<Value>> {
    let texts = given.get_many::<String>(name).into_iter().flatten();
    let texts = texts
        .map(|text| expand(text))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let read = |text: &str, node: &Value| match node["type"] == "object" {
        true => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
        false => Value::from(text),
    };
    Ok(match &texts[..] {
        [] => None,
        [one] if node["type"] != "array" || one.trim_start().starts_with('[') => {
            Some(read(one, node))
        }
        several => Some(
            several
                .iter()
                .map(|text| read(text, &node["items"]))
                .collect(),
        ),
    })
}

pub fn expand(text: &str) -> anyhow::Result<String> {
    let bytes = match text.strip_prefix('@') {
        None => return Ok(text.to_owned()),
        Some(plain) if plain.starts_with('@') => return Ok(plain.to_owned()),
        Some("-") => {
            let mut bytes = Vec::new();
            std::io::stdin()
                .take(text::MAX_FILE_BYTES)
                .read_to_end(&mut bytes)?;
            bytes
        }
        Some(file) => text::read_bytes(file.as_ref())
            .with_context(|| format!("cannot read {file} (write @@ for a plain @)"))?,
    };
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    anyhow::ensure!(
        !is_damaged,
        "the input is not UTF-8 or UTF-16; save it as UTF-8"
    );
    Ok(text.into_owned())
}

pub fn json_object(text: &str) -> anyhow::Result<Value> {
    let parsed: Option<Object> = loose_json(&expand(text)?)
        .context("the parameters are not a JSON object, such as {\"name\": \"Ada\"}")?;
    Ok(parsed.unwrap_or_default().into())
}

/// Parses JSON as people type it in a shell. It accepts single quotes, unquoted names and Python's constants.
pub fn loose_json<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    let texts_and_constants =
        Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b(?:True|False|None)\b"#)?;
    let text = texts_and_constants.replace_all(text, |found: &Captures| match &found[0] {
        "None" => "null".to_owned(),
        constant @ ("True" | "False") => constant.to_lowercase(),
        quoted => quoted.to_owned(),
    });
    Ok(jsonc_parser::parse_to_serde_value(
        &text,
        &Default::default(),
    )?)
}
