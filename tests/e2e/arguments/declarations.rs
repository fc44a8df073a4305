//! The ways in which tools declare their arguments, and are known without an Editor.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Editor, Launcher, Project};

#[test]
fn arguments_may_be_declared_on_static_members_in_any_nested_class_or_not_at_all() {
    let project = Project::new();
    project.add_fixtures("Declarations");
    let _editor = Editor::start(&project);
    let client = project.client();
    let hello = json!({"text": "Hello", "wait_for_previous": true});
    for (tool, declared, required, given) in [
        (
            "echo_raw_tool",
            json!([]),
            json!(null),
            json!({"text": "Hello"}),
        ),
        (
            "on_static_fields",
            json!(["text", "Times"]),
            json!(["text"]),
            json!({"text": "Hello", "Times": 2}),
        ),
        (
            "in_another_class",
            json!(["text", "parts"]),
            json!(["text"]),
            json!({"text": "Hello"}),
        ),
        (
            "in_two_classes",
            json!(["text", "times"]),
            json!(null),
            json!({"text": "Hello"}),
        ),
    ] {
        let schema = client.tool(tool).expect(tool)["inputSchema"].take();
        let names = Value::from_iter(schema["properties"].as_object().unwrap().keys().cloned());
        assert_eq!((&names, &schema["required"]), (&declared, &required));
        assert_eq!(
            schema["additionalProperties"] == true,
            declared == json!([])
        );
        assert_eq!(client.data(tool, hello.clone()), given);
    }

    let own = json!({"text": "", "wait_for_previous": true, "idempotencyKey": "mine"});
    assert_eq!(client.data("takes_another_class", own.clone()), own);
    let stray = json!({"text": "Hello", "txet": 1});
    assert_eq!(
        client.call("on_static_fields", stray)["code"],
        "unknown_argument"
    );
}

#[test]
fn a_handler_that_returns_an_error_has_failed() {
    let project = Project::new();
    project.add_fixtures("Declarations");
    let _editor = Editor::start(&project);
    let returning = |result: &Value| {
        let arguments = json!({"action": "\"show\"", "parameters": result});
        project.client().call("mirror", arguments)
    };
    for (result, error) in [
        (json!({"error": "The oven is cold."}), "The oven is cold."),
        (json!({"error": "Cold.", "degrees": 20}), "Cold."),
        (json!({"error": true, "message": "Cold."}), "Cold."),
        (json!({"error": {"degrees": 20}}), r#"{"degrees":20}"#),
    ] {
        let reply = returning(&result);
        assert_eq!(reply["code"], "tool_failed", "{reply}");
        assert_eq!((&reply["error"], &reply["data"]), (&json!(error), &result));
    }
    for result in [
        json!({"error": null}),
        json!({"error": ""}),
        json!({"error": 2, "warning": 5}),
        json!({"success": true, "error": "The last one logged."}),
    ] {
        assert_eq!(returning(&result)["success"], true, "{result}");
    }
}

#[test]
fn in_a_project_that_was_never_opened_each_editor_tool_asks_for_an_editor() {
    let project = Project::with_every_package();
    let launcher = Launcher::of(&project);
    let all_tools = || -> BTreeSet<String> {
        let found = launcher.call("manage_tools", json!({"action": "search"}));
        let found = found["data"]["tools"].as_array().unwrap().iter();
        found
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect()
    };
    let named = Vec::from_iter(include_str!("../../../src/tools/editor_tools.txt").lines());
    for tool in &named {
        assert_eq!(
            launcher.call(tool, json!({}))["code"],
            "no_editor",
            "{tool}"
        );
    }
    assert_eq!(
        launcher.call("manage_nothing", json!({}))["code"],
        "unknown_tool"
    );

    let without_editor = all_tools();
    let _editor = Editor::start(&project);
    let with_editor = all_tools();
    let found = Vec::from_iter(with_editor.difference(&without_editor).map(String::as_str));
    if std::env::var_os("UNITY_MCP_WRITE_REFERENCE").is_some() {
        let path = xtask::workspace_root().join("src/tools/editor_tools.txt");
        return std::fs::write(path, found.join("\n") + "\n").unwrap();
    }
    assert_eq!(
        found, named,
        "src/tools/editor_tools.txt is stale; run `cargo xtask reference`."
    );
}
