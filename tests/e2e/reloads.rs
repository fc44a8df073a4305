use serde_json::json;

use crate::custom_tools::tool_source;
use crate::harness::{Client, Editor, Project, assert_says, stand_in};

#[test]
fn between_two_domains_the_server_answers_and_calls_wait() {
    let project = Project::new();
    let editor = stand_in!(project);
    let mut client = project.client();
    let tools = client.tools();

    editor.begin_reload();
    assert_eq!(
        client.initialize("2025-11-25")["serverInfo"]["name"],
        "unity-mcp-native"
    );
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    assert_eq!(client.tools(), tools);
    assert_eq!(client.state()["status"], "reloading");
    assert_eq!(
        Client::json(client.http("GET", "/health", &[], b""))["editor"],
        "reloading"
    );
    let call = client.call_in_background("count", json!({"id": "a"}));
    client.wait_for_jobs(&["queued"]);

    editor.send("reload");
    editor.send("reload");
    editor.send("thaw");
    assert_eq!(call.join().unwrap()["data"], "a");
    assert_eq!(project.effects(), ["a"]);
}

#[test]
fn a_call_sent_during_a_compile_runs_on_the_new_code() {
    let project = Project::new();
    project.write("Assets/Editor/Fresh.cs", tool_source("fresh", "Old."));
    let editor = stand_in!(project);
    let client = project.client();

    project.write("Assets/Editor/Fresh.cs", tool_source("fresh", "New."));
    project.write("Assets/Editor/Added.cs", tool_source("added", "Added."));
    editor.send("hold-compile");
    editor.ask("refresh", "compiling");
    client.wait_for_status("compiling");
    let changed = client.call_in_background("fresh", json!({}));
    let added = client.call_in_background("added", json!({}));
    client.wait_for_jobs(&["queued", "queued"]);
    editor.send("thaw");

    assert_eq!(changed.join().unwrap()["message"], "New.");
    assert_eq!(added.join().unwrap()["message"], "Added.");
}

#[test]
fn a_failed_compile_leaves_the_old_tools_running() {
    let project = Project::new();
    let editor = stand_in!(project);
    let client = project.client();
    project.write("Assets/Editor/Typo.cs", "class Typo { int }");
    assert_eq!(editor.ask("refresh", "compiled")["failed"], true);

    assert_eq!(client.data("count", json!({"id": "a"})), "a");
    assert_eq!(client.state()["compilation"]["last_compile_failed"], true);
}

#[test]
fn a_call_that_causes_the_reload_is_never_run_again() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    let arguments = json!({"id": "a", "idempotency_key": "once"});

    let cut_off = client.call("cause_reload", arguments.clone());
    assert_eq!(cut_off["code"], "interrupted");
    assert_says(&cut_off["error"], "may have taken effect");
    assert_eq!(client.call("cause_reload", arguments), cut_off);

    client.data("count", json!({"id": "b"}));
    assert_eq!(project.effects(), ["a", "b"]);
}

#[test]
fn an_update_raised_inside_a_handler_starts_no_other_call() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    let outer = client.call_in_background("update_inside", json!({"id": "outer"}));
    project.wait_for_effect("outer");
    let next = client.call_in_background("count", json!({"id": "next"}));
    client.wait_for_jobs(&["running", "queued"]);
    project.open_gate();

    assert_eq!(outer.join().unwrap()["data"], json!(["outer"]));
    assert_eq!(next.join().unwrap()["success"], true);
    assert_eq!(project.effects(), ["outer", "next"]);
}

const SHADES: &str = "Assets/Shades/Shade.cs";
const EXTENSION: &str = "Assets/Editor/Extension.cs";

/// The mark makes the assembly count as one of the package's own, whose descriptions are kept longest.
const MARKED_TOOL: &str = r#"using MCPForUnity.Editor.Tools;
[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]
[McpForUnityTool("paint")] public static class Paint {
    [ToolAction("wall")] static string Wall(Shade shade) => shade.ToString();
}"#;

const OWN_TOOL: &str = r#"using MCPForUnity.Editor.Tools;
[McpForUnityTool("dye")] public static class Dye {
    [ToolAction("cloth")] static string Cloth(Shade shade) => shade.ToString();
}"#;

#[test]
fn the_catalogue_that_is_kept_across_reloads_follows_every_change_of_code() {
    let project = Project::new();
    let define = |name: &str, references: &[&str]| {
        let definition =
            json!({"name": name, "includePlatforms": ["Editor"], "references": references});
        project.write(
            &format!("Assets/{name}/{name}.asmdef"),
            definition.to_string(),
        );
    };
    define("Shades", &[]);
    define("Paint", &["Shades", "MCPForUnity.Editor"]);
    project.write(SHADES, "public enum Shade { Red }");
    project.write("Assets/Paint/Paint.cs", MARKED_TOOL);
    project.write("Assets/Editor/Dye.cs", OWN_TOOL);
    let editor = stand_in!(project);
    let client = project.client();
    let assert_both_take = |shade: &str| {
        for (tool, action) in [("paint", "wall"), ("dye", "cloth")] {
            let arguments = json!({"action": action, "shade": shade});
            assert_eq!(client.data(tool, arguments), shade);
        }
    };
    let actions =
        || client.tool("paint").unwrap()["inputSchema"]["properties"]["action"]["enum"].clone();

    let tools = client.tools();
    editor.reload();
    assert_eq!(client.tools(), tools);
    assert_both_take("Red");

    project.write(SHADES, "public enum Shade { Red, Blue }");
    assert_both_take("Blue");

    let extension = r#"public static class Extension {
        [MCPForUnity.Editor.Tools.ToolAction(typeof(Paint), "door")] static string Door() => "painted";
    }"#;
    project.write(EXTENSION, extension);
    assert_eq!(client.data("paint", json!({"action": "door"})), "painted");
    assert_eq!(actions(), json!(["wall", "door"]));

    project.write(EXTENSION, "");
    project.write("Assets/Editor/Dye.cs", "");
    assert_eq!(client.call("dye", json!({}))["code"], "unknown_tool");
    assert_eq!(actions(), json!(["wall"]));
}

#[test]
fn the_next_editor_takes_the_built_in_commands_from_their_file_unless_it_is_damaged() {
    const SAVED: &str = "Library/UnityMcp/built-in-commands.txt";
    let project = Project::new();
    let written = || project.path(SAVED).metadata().unwrap().modified().unwrap();
    let editor = stand_in!(project);
    let tools = project.client().tools();
    let first_write = written();
    editor.quit();

    let editor = stand_in!(project);
    let scene = project
        .client()
        .call("manage_scene", json!({"action": "get_active"}));
    assert_eq!(scene["success"], true, "{scene}");
    assert_eq!(project.client().tools(), tools);
    assert_eq!(written(), first_write);
    editor.quit();

    let damaged = project.read(SAVED).replace("manage_scene", "manage\"scene");
    project.write(SAVED, &damaged);
    let _editor = stand_in!(project);
    assert_eq!(project.client().tools(), tools);
    assert_ne!(project.read(SAVED), damaged);
}
