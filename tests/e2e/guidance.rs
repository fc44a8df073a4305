//! What an agent is told: the skill, the server's instructions, and the way out when no Editor runs.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use serde_json::{Value, json};

use crate::harness::{Client, Editor, Launcher, Project, assert_says};

/// Codex may cut a longer skill.
const MAX_SKILL_BYTES: usize = 8000;
/// Claude Code cuts longer instructions.
const MAX_INSTRUCTIONS_CHARS: usize = 2048;
const LAUNCHER_TOOL: &str = "manage_editor_process";

/// Returns the calls in the skill's code blocks. Each starts a line with the tool's name.
fn examples(skill: &str) -> Vec<(&str, Value)> {
    let start = Regex::new(r"(?m)^\S+").unwrap();
    let mut calls = Vec::new();
    for block in skill.split("```").skip(1).step_by(2) {
        for tool in start.find_iter(block) {
            let mut values = serde_json::Deserializer::from_str(&block[tool.end()..]).into_iter();
            calls.push((tool.as_str(), values.next().unwrap().expect(block)));
        }
    }
    calls
}

/// Some clients let a model send only the tools and arguments that are listed.
fn assert_is_listed(listed: &[Value], tool: &str, arguments: &Value) {
    let listing = listed.iter().find(|it| it["name"] == tool).expect(tool);
    for name in arguments.as_object().unwrap().keys() {
        let node = &listing["inputSchema"]["properties"][name];
        assert!(node.is_object(), "{tool}.{name} is not listed");
    }
}

fn finish(client: &Client, tool: &str, arguments: Value) -> Value {
    let reply = client.call(tool, arguments);
    match reply["_mcp_status"].is_null() {
        true => reply,
        false => client.outcome(&reply["data"]["job_id"]),
    }
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .collect()
}

#[test]
fn the_skill_s_examples_work_and_the_instructions_name_every_family() {
    let project = Project::with_every_package();
    let printed = project.cli().arg("skill").output().unwrap();
    let skill = String::from_utf8(printed.stdout).unwrap();
    assert!(skill.starts_with("---\nname: unity-mcp-native\ndescription: \""));
    assert!(skill.len() <= MAX_SKILL_BYTES, "{} bytes", skill.len());

    let _editor = Editor::start(&project);
    let mut client = project.client();
    let listed = client.tools();
    let mut replies = BTreeMap::new();
    for (tool, arguments) in examples(&skill) {
        assert_is_listed(&listed, tool, &arguments);
        let reply = finish(&client, tool, arguments);
        assert_eq!(reply["success"], true, "{tool}: {reply}");
        replies.insert(tool, reply);
    }
    // The value that the batch set has outlasted the prefab, the rename and Play mode.
    assert_eq!(replies["execute_code"]["data"]["result"], 3.0);
    assert!(project.read("Assets/Door.prefab").contains("peed: 3"));
    assert!(project.path("Assets/Hall.unity").exists() && project.path("Assets/Red.mat").exists());
    assert_says(
        &replies["find_references"]["data"].to_string().into(),
        "Door.prefab",
    );

    let greeting = client.initialize("2025-06-18");
    let instructions = greeting["instructions"].as_str().unwrap();
    assert!(instructions.chars().count() <= MAX_INSTRUCTIONS_CHARS);
    assert_names_every_group(&client, instructions);
    assert_names_exist(&client, instructions);
    assert_names_exist(&client, &skill);
}

fn assert_names_every_group(client: &Client, instructions: &str) {
    let named = words(instructions);
    let groups = client.call("manage_tools", json!({"action": "list_groups"}))["groups"].take();
    for group in groups.as_array().unwrap() {
        let mut tools = group["tools"].as_array().unwrap().iter();
        assert!(
            tools.any(|tool| named.contains(tool.as_str().unwrap())),
            "Add a line to src/tools/instructions.txt that names a tool of {group}"
        );
    }
}

/// Every name in snake_case must be a tool, an action, an argument or an error code.
fn assert_names_exist(client: &Client, text: &str) {
    let found = client.data("manage_tools", json!({"action": "search"}));
    let describe = |tool: &Value| {
        let asked = json!({"action": "describe", "tools": [tool["name"]]});
        client.data("manage_tools", asked).to_string()
    };
    let mut known = String::from_iter(found["tools"].as_array().unwrap().iter().map(describe));
    known += include_str!("../pinned/error-codes.txt");
    let (known, used) = (words(&known), words(text));
    let unknown = Vec::from_iter(used.difference(&known).filter(|it| it.contains('_')));
    assert!(unknown.is_empty(), "{unknown:?}");
}

#[test]
fn with_no_editor_the_compile_tools_point_to_the_launch_and_not_to_each_other() {
    let project = Project::new();
    let launcher = Launcher::of(&project);
    for (tool, other) in [
        ("refresh_unity", "check_scripts"),
        ("check_scripts", "refresh_unity"),
    ] {
        let refusal = launcher.call(tool, json!({}))["error"].take();
        assert_says(&refusal, LAUNCHER_TOOL);
        assert!(!refusal.to_string().contains(other), "{refusal}");
    }
}
