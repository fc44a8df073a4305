pub mod old_code;

use serde_json::{Value, json};

use crate::custom_tools::tool_source;
use crate::harness::{Client, Editor, Project, assert_says, stand_in};

const FRESH: &str = "Assets/Editor/Fresh.cs";
const WRONG_COUNT: &str = "class Caller\n{\n    void Run() { Run(1); }\n}\n";

fn status(client: &Client) -> Value {
    client.call("refresh_unity", json!({}))["data"]["compile"]["status"].take()
}

#[test]
fn one_call_gives_the_verdict_and_a_failure_stays_until_it_is_fixed() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    assert_eq!(status(&client), "unchanged");

    project.write("Assets/Caller.cs", WRONG_COUNT);
    for _ in 0..2 {
        let failed = client.call("refresh_unity", json!({}));
        assert_eq!(failed["code"], "compile_failed");
        assert_eq!(failed["data"]["compile"]["status"], "failed");
        assert_eq!(
            failed["data"]["compile"]["diagnostics"],
            json!([{
                "file": "Assets/Caller.cs", "line": 3, "column": 18, "code": "CS1501", "severity": "error",
                "message": "No overload for method 'Run' takes 1 arguments",
            }])
        );
    }
    let on_old_code = client.call("greet", json!({"name": "Ada"}));
    assert_eq!(on_old_code["success"], true);
    assert_says(
        &on_old_code["stale_code"]["message"],
        "Assets/Caller.cs(3,18): CS1501",
    );
    assert_says(
        &client.call("absent", json!({}))["error"],
        "last compile failed",
    );

    project.write(
        "Assets/Caller.cs",
        "class Caller { void Run() { int unused; } }",
    );
    let fixed = client.data("refresh_unity", json!({}))["compile"].take();
    assert_eq!(fixed["status"], "succeeded");
    assert_eq!(fixed["diagnostics"][0]["code"], "CS0168");
    assert_eq!(
        (&fixed["errors"], &fixed["warnings"]),
        (&json!(0), &json!(1))
    );
    assert_eq!(status(&client), "unchanged");
    assert_eq!(
        client.call("greet", json!({"name": "Ada"}))["stale_code"],
        Value::Null
    );
    let forced = client.data(
        "refresh_unity",
        json!({"mode": "force", "scope": "scripts", "compile": "request"}),
    );
    assert_eq!(forced["compile"]["status"], "succeeded");
}

#[test]
fn a_deleted_assembly_takes_its_warnings_with_it_and_counts_as_a_change_in_play_mode() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    let warnings = || client.data("refresh_unity", json!({}))["compile"]["warnings"].take();
    project.write("Assets/Own/Own.asmdef", r#"{"name": "Own"}"#);
    project.write(
        "Assets/Own/Own.cs",
        "class Own { void Run() { int unused; } }",
    );
    assert_eq!(warnings(), 1);

    client.data("editor_mode", json!({"to": "play"}));
    client.data("greet", json!({"name": "Ada"}));
    std::fs::remove_dir_all(project.path("Assets/Own")).unwrap();
    assert_eq!(
        client.call("greet", json!({"name": "Ada"}))["stale_code"]["reason"],
        "play_mode"
    );
    assert_eq!(warnings(), 0);
}

#[test]
fn errors_that_raised_no_event_are_still_told() {
    let project = Project::new();
    project.write("Assets/Caller.cs", WRONG_COUNT);
    let _editor = stand_in!(project);
    let client = project.client();
    let first =
        || client.call("refresh_unity", json!({}))["data"]["compile"]["diagnostics"][0].take();
    assert_eq!(first()["code"], "CS1501");

    project.write("Assets/Caller.cs", "class Caller { }");
    project.write("Assets/Broken/Broken.asmdef", "{");
    assert_says(&first()["message"], "Broken.asmdef");
}

#[test]
fn the_verdict_names_the_assembly_definitions_that_are_broken_now() {
    const DOORS: &str = "Assets/Doors/Doors.asmdef";
    const KEYS: &str = "Assets/Keys/Keys.asmdef";
    let project = Project::new();
    project.write(DOORS, r#"{"name": "Doors"}"#);
    project.write(KEYS, r#"{"name": "Keys"}"#);
    project.write("Assets/Keys/Key.cs", "class Key { }");
    let _editor = Editor::start(&project);
    let client = project.client();
    let blamed_after = |path: &str, text: &str| {
        project.write(path, text);
        let errors = client.call("refresh_unity", json!({}))["data"]["compile"].to_string();
        let console = client.call("read_console", json!({"types": ["error"]}))["data"].to_string();
        assert_eq!(errors.contains(DOORS), console.contains(DOORS), "{console}");
        Vec::from_iter(
            ["CS0029", DOORS, KEYS]
                .into_iter()
                .filter(|it| errors.contains(it)),
        )
    };

    let wrong_type = r#"class Door { int width = "wide"; }"#;
    assert_eq!(blamed_after("Assets/Doors/Door.cs", wrong_type), ["CS0029"]);
    assert_eq!(blamed_after(DOORS, "{"), [DOORS]);
    assert_eq!(blamed_after(KEYS, "{"), [DOORS, KEYS]);
    assert_eq!(blamed_after(DOORS, r#"{"name": "Doors"}"#), [KEYS]);
    assert_eq!(blamed_after(KEYS, r#"{"name": "Keys"}"#), ["CS0029"]);
}

#[test]
fn a_call_sees_what_another_program_wrote_just_before() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    for answer in ["One.", "Two."] {
        project.write(FRESH, tool_source("fresh", answer));
        assert_eq!(client.call("fresh", json!({}))["message"], answer);
    }
    std::fs::remove_file(project.path(FRESH)).unwrap();
    assert_eq!(client.call("fresh", json!({}))["code"], "unknown_tool");
}

#[test]
fn play_mode_is_refreshed_only_when_asked() {
    let project = Project::new();
    project.write(FRESH, tool_source("fresh", "Old."));
    let _editor = Editor::start(&project);
    let client = project.client();
    client.data("editor_mode", json!({"to": "play"}));
    assert_eq!(client.call("fresh", json!({}))["stale_code"], Value::Null);

    project.write(FRESH, tool_source("fresh", "New."));
    let reply = client.call("fresh", json!({}));
    assert_eq!(
        (&reply["message"], &reply["stale_code"]["reason"]),
        (&json!("Old."), &json!("play_mode"))
    );

    assert_eq!(status(&client), "succeeded");
    let reply = client.call("fresh", json!({}));
    assert_eq!(
        (&reply["message"], &reply["stale_code"]),
        (&json!("New."), &Value::Null)
    );
}

#[test]
fn a_reload_that_unity_puts_off_is_told_and_holds_up_no_call() {
    let project = Project::new();
    project.write(FRESH, tool_source("fresh", "Old."));
    let _editor = Editor::start(&project);
    let client = project.client();
    client.data("editor_mode", json!({"to": "lock"}));
    project.write(FRESH, tool_source("fresh", "New."));

    let verdict = client.call("refresh_unity", json!({}));
    assert_eq!(verdict["data"]["compile"]["status"], "succeeded");
    assert_eq!(verdict["stale_code"]["reason"], "reload_deferred");
    let patch = client.call("hot_reload", json!({}));
    assert_eq!(patch["data"]["refusals"][0]["kind"], "reload_deferred");
    let reply = client.call("fresh", json!({}));
    assert_eq!(
        (&reply["message"], &reply["stale_code"]),
        (&json!("Old."), &verdict["stale_code"])
    );

    let unlocked = client.call("editor_mode", json!({"to": "unlock"}));
    assert_eq!(unlocked["success"], true);
    assert_eq!(client.call("fresh", json!({}))["message"], "New.");
}

#[test]
fn a_compile_that_hangs_can_be_cancelled_and_holds_up_no_read() {
    let project = Project::new();
    project.set(json!({"wait_seconds": 0.05}));
    let editor = stand_in!(project);
    let client = project.client();
    editor.send("hold-compile");
    editor.ask("stats", "stats");
    project.write(FRESH, tool_source("fresh", "New."));
    let job = client.call("refresh_unity", json!({}))["job_id"].take();
    client.wait_for_status("compiling");

    project.set(json!({}));
    assert_says(
        &client.call("read_console", json!({}))["message"],
        "still to compile",
    );
    assert_eq!(
        client.data("cancel_job", json!({"job_id": job}))["state"],
        "cancelled"
    );
    editor.send("thaw");
    assert_eq!(status(&client), "succeeded");
}

#[test]
fn with_no_editor_there_is_no_verdict_and_no_console() {
    let project = Project::new();
    let _server = project.serve();
    for tool in ["refresh_unity", "read_console"] {
        assert_eq!(project.client().call(tool, json!({}))["code"], "no_editor");
    }
}

#[test]
fn a_burst_of_edits_returns_at_once_and_is_compiled_once_unasked() {
    let project = Project::new();
    let editor = stand_in!(project);
    let client = project.client();
    editor.ask("freeze", "frozen");
    for name in ["one", "two", "three"] {
        let script = json!({"path": format!("Assets/Editor/{name}.cs"), "contents": tool_source(name, name)});
        assert_eq!(
            client.data("create_script", script)["scheduledRefresh"],
            true
        );
    }

    assert_eq!(editor.ask("thaw", "loaded")["domain"], 2);
    assert_eq!(client.call("three", json!({}))["message"], "three");
    assert_eq!(editor.ask("reload", "loaded")["domain"], 3);
}

#[test]
fn an_immediate_edit_gives_the_verdict_and_its_new_hash() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    for (added, status) in [("class Fine { }", "succeeded"), (WRONG_COUNT, "failed")] {
        let edit = json!({
            "name": "Spinner", "path": "Assets/Scripts", "edits": [{"op": "append", "text": added}],
            "options": {"refresh": "immediate"},
        });
        let reply = client.call("script_apply_edits", edit);
        assert_eq!(reply["data"]["compile"]["status"], status, "{reply}");
        assert_eq!(reply["success"], status == "succeeded");
        let saved = client.data("get_sha", json!({"uri": "Assets/Scripts/Spinner.cs"}));
        assert_eq!(reply["data"]["sha256"], saved["sha256"]);
    }
}
