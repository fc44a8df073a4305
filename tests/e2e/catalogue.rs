//! What must hold for every built-in tool and action, including those that the stand-in only compiles.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use xtask::{paths_under, workspace_root};

use crate::harness::{Client, Project, assert_says, stand_in};

#[test]
fn every_action_has_a_scenario_and_names_the_package_that_it_needs() {
    let (full, plain) = (Project::with_every_package(), Project::new());
    let _editors = (stand_in!(full), stand_in!(plain));
    let actions = all_actions(&full.client());
    assert!(actions.contains("manage_scene save") && actions.contains("console getLogs"));
    assert_each_has_a_scenario(&full, &actions);
    assert_scenarios_fit_the_schemas(&full);

    let client = plain.client();
    for absent in actions.difference(&all_actions(&client)) {
        let reply = match absent.split_once(' ') {
            Some((tool, action)) => client.call(tool, json!({"action": action})),
            None => client.call(absent, json!({})),
        };
        let remedy = "Add it to src/tools/optional_packages.txt";
        assert_eq!(reply["code"], "package_missing", "{absent}. {remedy}");
        assert_says(&reply["error"], reply["data"]["package"].as_str().unwrap());
    }
    let found = client.data(
        "manage_tools",
        json!({"action": "search", "query": "probuilder"}),
    );
    assert_eq!(
        found["need_a_package"],
        json!({"manage_probuilder": "com.unity.probuilder"})
    );
    let mistyped = full
        .client()
        .call("manage_graphics", json!({"action": "volume_creat"}));
    assert_eq!(mistyped["code"], "invalid_argument");
}

/// Each is a tool's name and one of its actions, or only the name if it has none.
fn all_actions(client: &Client) -> BTreeSet<String> {
    let found = client.data("manage_tools", json!({"action": "search"}));
    let mut actions = BTreeSet::new();
    for tool in found["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let described = client.data(
            "manage_tools",
            json!({"action": "describe", "tools": [name]}),
        );
        let own = actions_of(&described["tools"][0]);
        actions.extend(own.is_empty().then(|| name.to_owned()));
        actions.extend(own.iter().map(|action| format!("{name} {action}")));
    }
    actions
}

/// A handler's actions are not an enum, because it may take others too. Its schema only names them.
fn actions_of(tool: &Value) -> Vec<String> {
    let action = &tool["inputSchema"]["properties"]["action"];
    let named = action["description"]
        .as_str()
        .and_then(|it| it.split_once("such as: "));
    match (serde_json::from_value(action["enum"].clone()), named) {
        (Ok(actions), _) => actions,
        (_, Some((_, names))) => {
            (names.trim_end_matches('.').split(", ").map(str::to_owned)).collect()
        }
        _ => Vec::new(),
    }
}

fn assert_each_has_a_scenario(project: &Project, actions: &BTreeSet<String>) {
    let mut command = project.cli();
    command
        .current_dir(project.root())
        .args(["selftest", "--list"]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let list = String::from_utf8(output.stdout).unwrap();
    let subjects = list.lines().map(|it| it.split_once(" - ").unwrap().0);
    let subjects = BTreeSet::from_iter(subjects.map(str::to_owned));
    let missing: Vec<_> = actions.difference(&subjects).collect();
    assert!(
        missing.is_empty(),
        "These have no scenario: {missing:?}. See docs/development/scenarios.md."
    );
    let unknown: Vec<_> = subjects.difference(actions).collect();
    assert!(unknown.is_empty(), "No tool has these actions: {unknown:?}");
}

/// No run would reveal a wrong argument in a scenario that only a real Editor can run.
fn assert_scenarios_fit_the_schemas(project: &Project) {
    let catalogue = project.read("Library/UnityMcp/catalogue.json");
    let catalogue: Value = serde_json::from_str(&catalogue).unwrap();
    let mut files = paths_under(&workspace_root().join("unity-package")).unwrap();
    files.retain(|path| path.extension().is_some_and(|it| it == "jsonc"));
    let mut faults = Vec::new();
    for path in files {
        let text = std::fs::read_to_string(&path).unwrap();
        let file: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap();
        let scenarios = file["scenarios"].as_array().unwrap().iter();
        let lists = scenarios.flat_map(|it| [&it["steps"], &it["finally"]]);
        for step in lists.filter_map(Value::as_array).flatten() {
            let command = &catalogue["commands"][step["call"].as_str().unwrap_or_default()];
            if command["typed"] == true && step["error"].is_null() {
                let found = faults_in(&command["schema"], &step["with"]);
                faults.extend(found.map(|fault| format!("{}: {fault} in {step}", path.display())));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn faults_in<'a>(schema: &'a Value, given: &'a Value) -> impl Iterator<Item = String> + 'a {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    let has = |list: &Value, item: &Value| list.as_array().is_none_or(|all| all.contains(item));
    let arguments = given.as_object().into_iter().flatten();
    arguments.filter_map(move |(name, value)| {
        let mut declared = schema["properties"].as_object().unwrap().iter();
        let node = declared.find(|(declared, _)| letters(declared) == letters(name));
        let fits = match node {
            _ if schema["x-nested-in"] == *name || name == "idempotency_key" => true,
            Some((_, node)) if name == "action" => has(&node["enum"], value),
            Some((_, node)) => {
                given["action"].is_null() || has(&node["x-actions"], &given["action"])
            }
            None => false,
        };
        (!fits).then(|| format!("'{name}' does not fit"))
    })
}
