//! `docs/tools.md`, made from the catalogue that the server really has.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Project, coverage, stand_in};

const HEAD: &str = "# Tools

<!-- Made by `cargo xtask reference`. Change the tools' own descriptions, not this file. -->

Every tool also takes `idempotency_key` and `unity_instance`, and its arguments in camelCase. A tool that is not
[listed](batches.md#the-tool-list) can be called all the same.

**Ran** means that it succeeded in a test, in the [stand-in Editor](development/testing.md) or with no Editor. Anything else is only
compiled and checked against Unity's API. Nothing has run in a real Editor.
";

/// What the stand-in only imitates. Each has a test that runs when `UNITY_EDITOR` is set.
const NEEDS_REAL_EDITOR: [(&str, &str); 4] = [
    ("manage_build", "a real player"),
    ("manage_camera", "real pixels"),
    ("manage_graphics", "real lightmaps"),
    ("run_tests", "a run by Unity's own Test Framework"),
];

fn cell(text: &Value) -> String {
    let text = text.as_str().unwrap_or_default();
    text.replace('|', "\\|")
        .replace('<', "&lt;")
        .replace('\n', " ")
}

fn code(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.join(", ")
}

fn choices(node: &Value) -> Vec<&str> {
    let listed = node["enum"].as_array().or(node["items"]["enum"].as_array());
    listed
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

fn section(tool: &Value, succeeded: &BTreeSet<String>) -> String {
    let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
    let mut facts = vec![
        if tool["listed"] == true {
            "Listed."
        } else {
            "Not listed."
        }
        .to_owned(),
    ];
    facts.extend((tool["read_only"] == true).then(|| "Read-only.".to_owned()));
    let actions = choices(&schema["properties"]["action"]);
    let (ran, rest): (Vec<&str>, _) = actions
        .iter()
        .partition(|it| succeeded.contains(&format!("{name} {it}")));
    if actions.is_empty() {
        facts.push(
            if succeeded.contains(name) {
                "Ran."
            } else {
                "Only compiled and API-checked."
            }
            .to_owned(),
        );
    }
    facts.extend((!ran.is_empty()).then(|| format!("Ran: {}.", code(ran))));
    facts.extend(
        (!rest.is_empty()).then(|| format!("Only compiled and API-checked: {}.", code(rest))),
    );
    let imitated = NEEDS_REAL_EDITOR.iter().filter(|(tool, _)| *tool == name);
    facts.extend(imitated.map(|(_, what)| {
        format!("**Only a real Editor can show** {what}; that test needs `UNITY_EDITOR`.")
    }));

    let mut text = format!(
        "\n## {name}\n\n{}\n\n{}\n",
        cell(&tool["description"]),
        facts.join(" ")
    );
    let arguments = schema["properties"].as_object().unwrap();
    if !arguments.is_empty() {
        text += "\n| Argument | Type | Meaning |\n|---|---|---|\n";
    }
    for (argument, node) in arguments {
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|names| names.contains(&json!(argument)));
        let kind = match choices(node) {
            choices if choices.is_empty() || argument == "action" => cell(&node["type"]),
            choices => code(choices),
        };
        let required = if is_required { ", required" } else { "" };
        text += &format!(
            "| `{argument}` | {kind}{required} | {} |\n",
            cell(&node["description"])
        );
    }
    text
}

#[test]
#[ignore = "it needs the other tests' results; `cargo xtask test` runs it after them"]
fn the_tool_reference_is_current() {
    let succeeded = coverage::succeeded();
    let project = Project::with_every_package();
    let _editor = stand_in!(project);
    let client = project.client();
    let found = client.data("manage_tools", json!({"action": "search"}));
    let names: BTreeSet<_> = found["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str())
        .collect();
    let described = client.data(
        "manage_tools",
        json!({"action": "describe", "tools": names}),
    );

    let mut text = HEAD.to_owned();
    text.extend(
        described["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| section(tool, &succeeded)),
    );
    text +=
        "\n## Resources\n\n`read_resource` reads these too.\n\n| Address | Holds |\n|---|---|\n";
    for (uri, description) in client.data("read_resource", json!({})).as_object().unwrap() {
        text += &format!("| `{uri}` | {} |\n", cell(description));
    }

    let path = xtask::workspace_root().join("docs/tools.md");
    if std::env::var_os("UNITY_MCP_WRITE_REFERENCE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap_or_default();
    let difference = saved
        .lines()
        .zip(text.lines())
        .find(|(saved, made)| saved != made);
    assert!(
        saved == text,
        "docs/tools.md is stale; run `cargo xtask reference`. {difference:?}"
    );
}
