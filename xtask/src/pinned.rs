//! Snapshots of what users rely on. They live in `tests/pinned/`, and a test fails when one changes.
//!
//! `cargo xtask pin` is the one way to accept a change.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::files::workspace_root;
use crate::process::{cargo, run};

const ACCEPT_VARIABLE: &str = "UNITY_MCP_ACCEPT_PINNED";
/// These keywords are wording, or they get lines of their own, or they mean nothing to a caller.
const UNPINNED_KEYWORDS: [&str; 9] = [
    "$schema",
    "title",
    "description",
    "type",
    "properties",
    "items",
    "required",
    "x-own",
    "x-listed",
];

/// Runs the pinned tests, and has each rewrite its snapshot.
pub fn accept() -> Result<()> {
    let tests = ["test", "--workspace", "--lib", "--test", "e2e", "pinned::"];
    run(cargo(&tests).env(ACCEPT_VARIABLE, "1"))
}

/// Fails unless the file at `path`, below the repository's root, has exactly these lines.
pub fn check(path: &str, lines: impl IntoIterator<Item = String>) -> Result<()> {
    let file = workspace_root().join(path);
    let current: String = lines.into_iter().map(|line| line + "\n").collect();
    if std::env::var_os(ACCEPT_VARIABLE).is_some() {
        return Ok(std::fs::write(file, current)?);
    }
    let saved = std::fs::read_to_string(file).unwrap_or_default();
    if saved == current {
        return Ok(());
    }
    let [saved, current] = [&saved, &current].map(|text| BTreeSet::from_iter(text.lines()));
    let removed = saved.difference(&current).map(|it| format!("- {it}\n"));
    let added = current.difference(&saved).map(|it| format!("+ {it}\n"));
    bail!(
        "{path} no longer matches the code:\n{}\
         If the change is intended, run `cargo xtask pin` and commit the result. \
         If it can break a user's program, also put the upgrade step in CHANGELOG.md.",
        removed.chain(added).collect::<String>()
    )
}

/// Writes each fact as `name` or `name=value`, with a space before it. False and empty facts are left out.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let words = facts.into_iter().filter_map(|(name, value)| match value {
        Value::Null | Value::Bool(false) => None,
        Value::Bool(true) => Some(format!(" {name}")),
        Value::Array(items) if items.is_empty() => None,
        Value::Array(items) => {
            let items = BTreeSet::from_iter(items.iter().map(without_quotes));
            Some(format!(" {name}={}", Vec::from_iter(items).join(",")))
        }
        other => Some(format!(" {name}={}", without_quotes(&other))),
    });
    words.collect()
}

fn without_quotes(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// A line for a tool, and one for each of its arguments at any depth, in the order of their names.
pub fn tool_lines(name: &str, facts: &str, schema: &Value) -> Vec<String> {
    let mut lines = vec![format!("{name}{facts}{}", keywords(schema))];
    add_members(name, schema, &mut lines);
    lines
}

fn add_members(path: &str, node: &Value, lines: &mut Vec<String>) {
    let mut members = Vec::from_iter(node["properties"].as_object().into_iter().flatten());
    // An object that may be given as an array is the one place where the order matters.
    if node["x-from-array"] != true {
        members.sort_by_key(|(name, _)| *name);
    }
    for (name, mut member) in members {
        let mut required = node["required"].as_array().into_iter().flatten();
        let is_required = required.any(|it| it == name);
        let mut line = facts([("required", is_required.into())]);
        // An array's items are described on the same line, after `of`.
        loop {
            line += &format!(" {}{}", without_quotes(&member["type"]), keywords(member));
            let Some(items) = member.get("items") else {
                break;
            };
            line += " of";
            member = items;
        }
        let path = format!("{path}.{name}");
        lines.push(format!("{path}:{line}"));
        add_members(&path, member, lines);
    }
}

fn keywords(node: &Value) -> String {
    let all = node.as_object().into_iter().flatten();
    let mut pinned = Vec::from_iter(all.filter(|it| !UNPINNED_KEYWORDS.contains(&it.0.as_str())));
    pinned.sort_by_key(|(keyword, _)| *keyword);
    facts(pinned.into_iter().map(|(keyword, value)| {
        // These mean something even when they are false or empty.
        let value = match keyword.as_str() {
            "default" | "additionalProperties" => value.to_string().into(),
            _ => value.clone(),
        };
        (keyword.trim_start_matches("x-"), value)
    }))
}
