//! Pins what only a running Editor can tell: the C# tools, the resources and prompts, and the public C# API.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;

use serde_json::{Value, json};
use xtask::pinned::{check, facts, tool_lines};
use xtask::{paths_under, workspace_root};

use crate::harness::{Client, Project, stand_in};

/// These fields of a command are wording, or have lines of their own, or say where its code is.
const UNPINNED_FIELDS: [&str; 6] = [
    "name",
    "description",
    "schema",
    "source",
    "assembly",
    "built_in",
];

#[test]
fn the_csharp_tools_and_the_public_api_are_unchanged() {
    let project = Project::with_every_package();
    project.add_fixtures("Pinned");
    let _editor = stand_in!(project);
    let client = project.client();
    client.data("write_public_api", json!({}));

    let checks = [
        check("tests/pinned/csharp-tools.txt", csharp_tools(&project)),
        check("tests/pinned/resources.txt", resources_and_prompts(&client)),
        check("tests/pinned/csharp-api.txt", public_api(&project)),
    ];
    let failures = Vec::from_iter(checks.iter().flat_map(|it| it.as_ref().err()));
    let failures = Vec::from_iter(failures.iter().map(ToString::to_string));
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// Reads the server's saved catalogue, because no reply shows all that a command declares.
fn csharp_tools(project: &Project) -> Vec<String> {
    let catalogue: Value =
        serde_json::from_str(&project.read("Library/UnityMcp/catalogue.json")).unwrap();
    assert_eq!(catalogue["problems"], json!([]));
    let commands = BTreeMap::from_iter(catalogue["commands"].as_object().unwrap());
    let built_in = commands.into_iter().filter(|it| it.1["built_in"] == true);
    let lines = built_in.flat_map(|(name, command)| {
        let fields = BTreeMap::from_iter(command.as_object().unwrap()).into_iter();
        let fields = fields
            .filter(|(field, value)| !UNPINNED_FIELDS.contains(&field.as_str()) && **value != 0)
            .map(|(field, value)| (field.as_str(), value.clone()));
        tool_lines(name, &facts(fields), &command["schema"])
    });
    lines.collect()
}

fn resources_and_prompts(client: &Client) -> BTreeSet<String> {
    let resources = client.data("read_resource", json!({}));
    let addresses = resources.as_object().unwrap().keys();
    let mut lines = BTreeSet::from_iter(addresses.map(|it| format!("resource {it}")));
    let prompts = client.request("prompts/list", json!({}));
    for prompt in prompts["result"]["prompts"].as_array().unwrap() {
        let arguments = |are_required: bool| {
            let all = prompt["arguments"].as_array().into_iter().flatten();
            let chosen = all.filter(|it| (it["required"] == true) == are_required);
            Value::from_iter(chosen.map(|it| it["name"].clone()))
        };
        let facts = facts([
            ("required", arguments(true)),
            ("optional", arguments(false)),
        ]);
        lines.insert(format!(
            "prompt {}{facts}",
            prompt["name"].as_str().unwrap()
        ));
    }
    lines
}

/// Each of the package's assemblies that has public types, with the GUID by which other assemblies refer to it.
fn public_api(project: &Project) -> Vec<String> {
    let api: Value = serde_json::from_str(&project.read("public-api.json")).unwrap();
    let paths = paths_under(&workspace_root().join("unity-package/Editor")).unwrap();
    let definitions = paths
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "asmdef"));
    let mut assemblies = BTreeMap::new();
    for path in definitions {
        let definition: Value = serde_json::from_str(&read_to_string(path).unwrap()).unwrap();
        let name = definition["name"].as_str().unwrap();
        let Some(members) = api[name].as_array().filter(|it| !it.is_empty()) else {
            continue;
        };
        let meta = read_to_string(path.with_added_extension("meta")).unwrap();
        let facts = facts([
            (
                "guid",
                json!(meta.lines().find_map(|it| it.strip_prefix("guid: "))),
            ),
            ("auto_referenced", definition["autoReferenced"].clone()),
        ]);
        let mut lines = vec![format!("assembly {name}{facts}")];
        lines.extend(members.iter().map(|it| it.as_str().unwrap().to_owned()));
        assemblies.insert(name.to_owned(), lines);
    }
    assemblies.into_values().flatten().collect()
}
