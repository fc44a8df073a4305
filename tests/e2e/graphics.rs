//! The scenarios of graphics and cameras run with every package. This covers a project that has none.

use serde_json::json;

use crate::harness::{Project, assert_says, stand_in};

#[test]
fn cameras_and_resources_work_without_their_packages() {
    let project = Project::new();
    let _editor = stand_in!(project);
    let client = project.client();

    let made = client.call(
        "manage_camera",
        json!({"action": "create_camera", "properties": {"name": "Eye", "preset": "top_down"}}),
    );
    assert_eq!(made["data"]["cinemachine"], false, "{made}");
    assert_says(&made["message"], "com.unity.cinemachine");

    let read = |address: &str| client.resource(&format!("mcpforunity://{address}"))["data"].take();
    let cameras = read("scene/cameras");
    assert_eq!(cameras["cinemachineInstalled"], false);
    let plain = cameras["unityCameras"].as_array().unwrap();
    assert_eq!(plain.last().unwrap()["name"], "Eye");
    assert_eq!(read("scene/volumes")["volumes"], json!([]));
    assert_eq!(read("pipeline/renderer-features")["features"], json!([]));
    assert_eq!(
        read("rendering/stats").get("draw_calls"),
        Some(&json!(null))
    );

    for (action, code) in [
        ("feature_list", "package_missing"),
        ("pipeline_get_settings", "unsupported"),
    ] {
        let reply = client.call("manage_graphics", json!({"action": action}));
        assert_eq!(reply["code"], code, "{reply}");
    }
}
