use serde_json::{Value, json};

use crate::harness::{Project, assert_says, stand_in};

#[test]
fn a_script_that_connects_at_each_load_obeys_the_user() {
    let project = Project::new();
    project.add_fixtures("MovingOver");
    project.set(json!({"auto_start": false, "tcp": false}));
    let settings = project.read("UserSettings/McpSettings.asset");
    let editor = stand_in!(project);
    let connected = || project.read("connected.txt");
    assert!(connected().starts_with("False False False 0 The server is off."));
    assert!(project.instance().is_none());

    editor.ask("menu Tools/Unity MCP/Server Running", "menu");
    editor.reload();
    let client = project.client();
    let port = client.address().rsplit_once(':').unwrap().1;
    assert_eq!(
        connected(),
        format!("True True True {port} The server is running.")
    );
    assert_eq!(project.instance().unwrap()["tcp_port"], Value::Null);
    assert_eq!(project.read("UserSettings/McpSettings.asset"), settings);

    runs_commands_in_place(&project);
    uses_the_helpers(&project);

    editor.ask("menu Tools/Unity MCP/Server Running", "menu");
    editor.reload();
    assert!(connected().starts_with("False False False 0"));
}

fn runs_commands_in_place(project: &Project) {
    let client = project.client();
    let run = |tool: &str, params: Value| {
        client.data("in_place", json!({"tool": tool, "params": params}))
    };
    let create = json!({"action": "Create", "name": "Crate", "primitiveType": "cube"});
    assert_eq!(
        run("manage_gameobject", create.clone())["data"]["name"],
        "Crate"
    );
    let missing = run(
        "manage_gameobject",
        json!({"action": "delete", "target": "Crat"}),
    );
    assert_eq!(missing["code"], "not_found");
    assert_says(&missing["error"], "Crate");
    assert_says(&run("no_such_tool", json!({}))["threw"], "no C# command");

    assert_says(&run("next_tick", json!({}))["threw"], "Await its task");
    let awaited = client.data("in_place", json!({"tool": "next_tick", "await": true}));
    assert_eq!(awaited["message"], "Later.");

    project.write("Assets/Note.txt", "Keep me.");
    let deleted = run(
        "manage_asset",
        json!({"action": "delete", "path": "Assets/Note.txt"}),
    );
    assert_eq!(deleted["code"], "would_lose_data");
    let texture = |action: &str| {
        let params = json!({"action": action, "path": "Assets/Dot.png"});
        run("manage_texture", params)
    };
    assert_eq!(texture("create")["data"]["width"], 64);
    assert_eq!(texture("delete")["code"], "would_lose_data");
    assert_eq!(
        run("manage_editor", json!({"action": "play"}))["code"],
        "unsupported"
    );
    for (settings, code) in [
        (json!({"read_only": true}), "read_only"),
        (
            json!({"tools": {"manage_gameobject": false}}),
            "tool_disabled",
        ),
    ] {
        project.set(settings);
        assert_eq!(run("manage_gameobject", create.clone())["code"], code);
    }
    project.set(json!({}));
}

fn uses_the_helpers(project: &Project) {
    let client = project.client();
    let lid = json!({"action": "create", "name": "Lid", "parent": "Crate"});
    let lid = client.data("manage_gameobject", lid)["instanceID"].take();
    let used = client.data(
        "use_helpers",
        json!({
            "vectors": [[1, 0, "0.5"], {"x": 1, "y": 2, "z": 3}, [1, 2], [1, 2, {}], "up", null],
            "page_size": 2, "page_number": 2,
            "paths": ["Art\\a.png", "Assets/a", "AssetsOld/a", "a/../b"],
            "targets": [
                [lid, "by_id_or_name_or_path"], ["Crate/Lid", "by_path"], ["/Lid", "by_path"],
                ["BoxCollider", "by_component"], ["Li", "by_name"],
            ],
        }),
    );
    let depths = used["vectors"].as_array().unwrap().iter();
    let depths = Value::from_iter(depths.map(|it| it["z"].clone()));
    assert_eq!(depths, json!([0.5, 3.0, null, null, null, null]));
    assert_eq!(
        used["color"],
        json!({"r": 1.0, "g": 0.0, "b": 0.5, "a": 1.0})
    );
    assert_eq!(
        json!([used["curve"], used["ramp"]]),
        json!([[2.0, 5.0], [1.0, 0.5]])
    );
    assert_eq!(
        used["page"],
        json!({"items": [2, 3], "cursor": 2, "nextCursor": 4, "totalCount": 5, "pageSize": 2, "hasMore": true})
    );
    assert_eq!(
        used["paths"],
        json!(["Assets/Art/a.png", "Assets/a", "Assets/AssetsOld/a", null])
    );
    assert_eq!(
        used["found"],
        json!(["Crate/Lid", "Crate/Lid", "", "Crate", ""])
    );
    let term = &used["tool"]["Parameters"][0];
    assert_eq!(
        json!([term["Name"], term["Type"], term["Required"]]),
        json!(["search_term", "string", true])
    );
}
