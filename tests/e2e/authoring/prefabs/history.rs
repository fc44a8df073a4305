//! Undo and redo in a history that the user shares.

use serde_json::json;

use super::{TOWER, Yard};
use crate::harness::assert_says;

#[test]
fn undo_and_redo_leave_the_users_steps_alone_unless_forced() {
    let yard = Yard::open(crate::harness::Project::new());
    if !yard.has_user() {
        return;
    }
    let step = |action| yard.call("manage_editor", action, json!({}));
    let force = |action| yard.act("manage_editor", action, json!({"force": true}));

    // The user's step has the same name as the tool's.
    yard.create(json!({"name": "Cube"}));
    yard.user_clicks("User/Create Cube");
    yard.create(json!({"name": "Hill"}));
    yard.editor.reload();
    assert_eq!(yard.undo(), "Create Hill");
    let refusal = step("undo");
    assert_eq!(refusal["code"], "not_own_step", "{refusal}");
    assert_says(&refusal["error"], "'Create Cube'");
    let by_menu = json!({"menu_path": "Edit/Undo"});
    let by_menu = yard.client.call("execute_menu_item", by_menu);
    assert_eq!(by_menu["code"], "not_own_step");
    assert_eq!(yard.paths(), json!(["Cube", "Cube"]));

    force("undo");
    assert_eq!(yard.undo(), "Create Cube");
    assert_eq!(step("redo")["success"], true);
    assert_eq!(step("redo")["code"], "not_own_step");
    force("redo");

    // The user puts a step of their own in the very place of the tool's.
    yard.create(json!({"name": "Cube"}));
    yard.user_clicks("Edit/Undo");
    yard.user_clicks("User/Create Cube");
    assert_eq!(step("undo")["code"], "not_own_step");
}

#[test]
fn one_undo_does_not_take_back_all_that_was_done_in_a_closed_prefab() {
    let yard = Yard::with_tower();
    yard.prefabs("open_prefab_stage", json!({ "prefab_path": TOWER }));
    yard.create(json!({"name": "Door"}));
    yard.create(json!({"name": "Moat"}));
    yard.prefabs("close_prefab_stage", json!({}));

    let refusal = yard.call("manage_editor", "undo", json!({}));
    assert_eq!(refusal["code"], "whole_prefab_session", "{refusal}");
    assert!(yard.project.read(TOWER).contains("Door"));
    yard.act("manage_editor", "undo", json!({"force": true}));
    assert_eq!(yard.paths_in(TOWER), json!(["Tower", "Tower/Gun"]));
}

/// `Transaction` is internal, so the tool reaches it by reflection.
const LATE_CHANGE: &str = r#"using System; using System.Threading.Tasks; using MCPForUnity.Editor.Helpers;
[MCPForUnity.Editor.Tools.McpForUnityTool("late_change")] public static class LateChange {
    public static async Task<object> HandleCommand(Newtonsoft.Json.Linq.JObject args) {
        await Task.Yield();
        Func<object, SuccessResponse> change = _ => {
            UnityEditor.Undo.RegisterCreatedObjectUndo(new UnityEngine.GameObject("Late"), "Late change");
            return new SuccessResponse("Made.");
        };
        Type transaction = Type.GetType("UnityMcpNative.Transaction, UnityMcpNative.Toolkit");
        return transaction.GetMethod("Run").Invoke(null, new object[] { "Late change", change });
    }
}"#;

#[test]
fn a_transaction_after_an_await_is_the_calls_own_step() {
    let project = crate::harness::Project::new();
    project.write("Assets/Editor/LateChange.cs", LATE_CHANGE);
    let yard = Yard::open(project);
    if !yard.has_user() {
        return;
    }
    assert_eq!(yard.client.call("late_change", json!({}))["success"], true);
    assert_eq!(yard.undo(), "Late change");
}
