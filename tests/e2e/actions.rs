//! Tools whose actions are methods.

use serde_json::json;

use crate::harness::{Client, Editor, Project, assert_says};

const FAULTY: &str = r#"using MCPForUnity.Editor.Tools;
[McpForUnityTool] public static class Twice {
    [ToolAction("go")] static void One() { }
    [ToolAction("go")] static void Other() { }
}
[McpForUnityTool] public static class Mixed {
    [ToolAction("one")] static void One(int size) { }
    [ToolAction("other")] static void Other(string size) { }
}
[McpForUnityTool] public class NotStatic { [ToolAction("go")] void Go() { } }
public static class Stray { [ToolAction("go")] static void Go() { } }
"#;

#[test]
fn the_methods_of_a_tool_give_its_schema_and_its_marks() {
    let project = Project::new();
    project.add_fixtures("Actions");
    project.write("Assets/Editor/Faulty.cs", FAULTY);
    let _editor = Editor::start(&project);
    let client = project.client();

    let describe = json!({"action": "describe", "tools": ["kettle"]});
    let schema = client.data("manage_tools", describe)["tools"][0]["inputSchema"].take();
    let arguments = &schema["properties"];
    assert_eq!(schema["required"], json!(["action"]));
    assert_eq!(
        arguments["action"],
        json!({"type": "string", "description": "look: Reads the level.", "enum": ["look", "fill", "boil", "pour"]})
    );
    assert_eq!(
        arguments["litres"],
        json!({"type": "integer", "description": "How much water. (For: look, fill)"})
    );
    assert_eq!(
        arguments["owner"]["description"],
        "Whose cup it is. (Needed by: pour)"
    );

    let fill = json!({"action": "fill", "litres": 2});
    let pour = json!({"action": "pour", "owner": "Ada"});
    assert_eq!(client.data("kettle", json!({"action": "look"})), 1);
    assert_eq!(client.data("kettle", fill.clone()), "2 bottled");
    assert_eq!(client.data("kettle", json!({"action": "boil"})), "hot");
    assert_eq!(client.data("kettle", pour.clone()), "Ada");
    for (call, code) in [
        (json!({"action": "fill"}), "missing_argument"),
        (json!({"action": "pour"}), "missing_argument"),
        (json!({"action": "boil", "litres": 1}), "invalid_argument"),
    ] {
        assert_eq!(client.call("kettle", call)["code"], code);
    }

    for (call, is_undoable) in [(&fill, true), (&pour, false)] {
        let batch = json!({"atomic": true, "commands": [{"tool": "kettle", "params": call}]});
        assert_eq!(client.call("batch_execute", batch)["success"], is_undoable);
    }
    assert_unlisted_actions_and_nested_arguments_work(&client);
    project.set(json!({"read_only": true}));
    assert_eq!(client.data("kettle", json!({"action": "look"})), 1);
    assert_eq!(client.call("kettle", fill)["code"], "read_only");

    let problems = client.resource("mcpforunity://custom-tools")["data"]["problems"].take();
    let problems = problems.as_array().unwrap();
    assert_eq!(problems.len(), 4, "{problems:?}");
    for (source, cause) in [
        ("Twice", "two of its methods"),
        ("Mixed", "one type"),
        ("NotStatic", "Make it static"),
        ("Stray", "is not a tool"),
    ] {
        let problem = problems.iter().find(|it| it["source"] == source);
        assert_says(&problem.unwrap()["message"], cause);
    }
}

fn assert_unlisted_actions_and_nested_arguments_work(client: &Client) {
    let listed = client.tools().into_iter().find(|it| it["name"] == "oven");
    assert_eq!(
        listed.unwrap()["inputSchema"]["properties"],
        json!({
            "action": {"type": "string", "description": "heat: Warms up.", "enum": ["heat"]},
            "top_heat": {"type": "integer", "description": "How hot."},
        })
    );

    let describe = |name| {
        client.call(
            "manage_tools",
            json!({"action": "describe", "tools": [name]}),
        )
    };
    let arguments = describe("oven he")["data"]["tools"][0]["inputSchema"]["properties"].take();
    assert_eq!(arguments["action"]["description"], "heat: Warms up.");
    assert_eq!(arguments["action"]["enum"], json!(["heat"]));
    let arguments = describe("kettle pour")["data"]["tools"][0]["inputSchema"]["properties"].take();
    assert!(arguments["owner"].is_object() && arguments["litres"].is_null());
    assert_says(&describe("oven cool")["error"], "heat, tune");

    let heat = |nested| json!({"action": "heat", "properties": nested});
    assert_eq!(client.data("oven", heat(json!({"topHeat": 9}))), 9);
    assert_eq!(client.data("oven", heat(json!(r#"{"top_heat": 8}"#))), 8);
    let tune = json!({"action": "tune", "properties": {"topHeat": 7, "fan": true}});
    let tuned = json!({"top_heat": 7, "properties": {"fan": true}});
    assert_eq!(client.data("oven", tune), tuned);

    let unknown = client.call("oven", heat(json!({"topHeat": 7, "fan": true})));
    assert_says(&unknown["error"], "The arguments are: action, top_heat.");
    let twice = json!({"action": "heat", "top_heat": 1, "properties": {"topHeat": 2}});
    assert_says(&client.call("oven", twice)["error"], "Give it once");
}
