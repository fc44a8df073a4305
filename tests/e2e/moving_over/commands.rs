use serde_json::{Value, json};

use crate::harness::{Editor, Project, assert_says};

/// Returns the exit code, and all that was printed. Words are parted by spaces.
fn run(project: &Project, line: &str) -> (i32, String) {
    let mut cli = project.cli();
    let output = cli
        .args(line.split(' '))
        .current_dir(project.root())
        .output()
        .unwrap();
    let printed = [output.stderr, output.stdout].concat();
    (
        output.status.code().unwrap(),
        String::from_utf8(printed).unwrap(),
    )
}

/// Returns the tool and the arguments that `--verbose` shows.
#[track_caller]
fn sent(project: &Project, line: &str) -> Value {
    let (_, printed) = run(project, &format!("-v {line}"));
    let call = printed
        .lines()
        .next()
        .and_then(|it| it.split_once(": ")?.1.split_once(' '));
    let (tool, arguments) = call.expect(&printed);
    json!([
        tool,
        serde_json::from_str::<Value>(arguments).expect(&printed)
    ])
}

#[test]
fn groups_of_commands_call_the_tools() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let data = |line: &str| {
        let (code, printed) = run(&project, &format!("{line} --format json"));
        assert_eq!(code, 0, "{line}: {printed}");
        serde_json::from_str::<Value>(&printed).unwrap()["result"]["data"].take()
    };
    let made =
        data("gameobject create -pos 1 -2 .5 Crate -p Cube --components SphereCollider,Light");
    assert_eq!(
        made["transform"]["position"],
        json!({"x": 1.0, "y": -2.0, "z": 0.5})
    );
    let id = made["instanceID"].as_str().unwrap();
    assert_eq!(
        data(&format!("gameobject modify {id} --inactive -n Box"))["activeSelf"],
        false
    );
    data("component set Box BoxCollider size [2,3,4]");
    assert_says(
        &data("component get --target Box --component-type BoxCollider")
            .to_string()
            .into(),
        "3.0",
    );
    assert_eq!(
        data("gameobject find Box -i -l 5")["instanceIDs"],
        json!([id])
    );
    for text in [
        "007",
        "1e3",
        "1.10",
        "1.0",
        "+1",
        "-0",
        "0.00001",
        "1,000",
        "12345678901234567890123",
        "1.5",
    ] {
        data(&format!("component set {id} BoxCollider name {text}"));
        assert_eq!(
            data(&format!("gameobject find {text}"))["instanceIDs"],
            json!([id]),
            "{text}"
        );
    }
    let rename =
        "call manage_components --action set_property --component-type BoxCollider --property name";
    assert_eq!(
        run(&project, &format!("{rename} --target {id} --value 2.50")).0,
        0
    );
    data("gameobject modify 2.50 -n Box");
    data("component set Box BoxCollider size.x 7.50");
    assert_says(
        &data("component get --target Box --component-type BoxCollider")
            .to_string()
            .into(),
        "7.5",
    );
    data("lighting create Lamp -t Spot -c 1 0 0 -i 2");
    data("material create Assets/Red.mat");
    data("material set-color Assets/Red.mat 1 0 0");
    data("prefab create Lamp Assets/Lamp.prefab");
    data("prefab modify Assets/Lamp.prefab -p 1,2,3 --set-property Light.intensity=7");
    assert!(
        project
            .read("Assets/Lamp.prefab")
            .contains("m_Intensity: 7")
    );
    data("scene save --path Assets/Hall.unity");
    data("scene load Assets/Hall.unity");
    data("scene load Hall");
    data("editor add-tag Loot");
    assert_eq!(data("asset search *.mat -p Assets")["totalAssets"], 1);
    assert_eq!(data("editor console -t error -f nothing"), json!([]));
    project.write(
        "batch.json",
        "[{tool: 'manage_scene', params: {action: 'get_active'}}]",
    );
    assert_eq!(
        data("batch run batch.json --fail-fast")["callSuccessCount"],
        1
    );

    for (line, code, says) in [
        ("asset delete Assets/Red.mat", 1, "Add --force"),
        ("ui delete --path Assets/Hud.uxml", 1, "Add --force"),
        ("asset delete Assets/Blue.mat -f", 1, "Blue.mat"),
        ("asset serach x", 2, "Did you mean 'search'?"),
        ("asset serach", 2, "Did you mean 'search'?"),
        ("asset info", 2, "<PATH>"),
        (
            "asset info Assets/Red.mat --destination x",
            2,
            "--destination",
        ),
        ("asset move --help", 0, "--allow-data-loss"),
        ("scene", 0, "open-additive, save, scene-view-frame"),
        ("lighting delete", 2, "They are: create"),
        ("editor deploy", 1, "packages add"),
        (
            "probuilder create-shape Cube --position 0 1 0",
            1,
            "com.unity.probuilder",
        ),
    ] {
        let (exit, printed) = run(&project, line);
        assert_eq!(exit, code, "{line}: {printed}");
        assert_says(&printed.into(), says);
    }
    assert!(project.path("Assets/Red.mat").exists());
}

#[test]
fn the_table_s_notation_gives_the_right_arguments_with_no_schema() {
    let project = Project::new();
    for (line, call) in [
        (
            "scene load 2 -i",
            json!(["manage_scene", {"action": "load", "build_index": 2}]),
        ),
        (
            "graphics volume-set-effect -t Post -e Bloom -p intensity -1.5 --param tint 1,0,0",
            json!(["manage_graphics", {
                "action": "volume_set_effect", "target": "Post", "effect": "Bloom",
                "parameters": {"intensity": -1.5, "tint": [1, 0, 0]},
            }]),
        ),
        (
            "physics configure-rigidbody -t Ball mass=2 useGravity=false",
            json!(["manage_physics", {
                "action": "configure_rigidbody", "target": "Ball", "properties": {"mass": 2, "useGravity": false},
            }]),
        ),
        (
            "animation controller add-transition A.controller Idle Run --no-exit-time",
            json!(["manage_animation", {
                "action": "controller_add_transition", "controller_path": "A.controller",
                "from_state": "Idle", "to_state": "Run", "has_exit_time": false,
            }]),
        ),
        (
            "probuilder bevel-edges Wall --edges [0,2]",
            json!(["manage_probuilder", {"action": "bevel_edges", "target": "Wall", "edge_indices": [0, 2]}]),
        ),
        (
            "ui create-button Go -p Canvas -t 1,2",
            json!(["build_ui", {"parent": "Canvas", "elements": [{"name": "Go", "type": "button", "text": "1,2"}]}]),
        ),
    ] {
        assert_eq!(sent(&project, line), call, "{line}");
    }
    assert_eq!(run(&project, "script create Door -n Game").0, 0);
    assert!(
        project
            .read("Assets/Scripts/Door.cs")
            .contains("namespace Game")
    );
    assert_says(
        &run(&project, "code search door Assets/Scripts/Door.cs")
            .1
            .into(),
        "class Door",
    );
}
