//! `run_tests`, `get_test_job` and the tests resources.

use serde_json::{Value, json};
use xtask::{copy_folder, workspace_root};

use super::builds::real_editor;
use crate::harness::{Client, Editor, Launcher, Project, assert_says, eventually, stand_in};

const SUMS: &str = "Assets/Editor/TestRuns/EditMode/Sums.cs";
const PAINT: &str = "Assets/Paint.mat";
const GATED: &str = "Game.Playing.WaitsForTheGate";

pub fn add_tests(project: &Project, framework_version: &str) {
    let package = "Packages/com.unity.test-framework";
    let source = workspace_root().join("tests/editor/TestFramework");
    copy_folder(&source, &project.path(package)).unwrap();
    let manifest = json!({"name": "com.unity.test-framework", "version": framework_version});
    project.write(&format!("{package}/package.json"), manifest.to_string());
    project.add_fixtures("TestRuns");
}

/// Follows the reply of `run_tests` to its verdict.
fn verdict(client: &Client, reply: Value) -> Value {
    if reply["data"]["status"] != "running" {
        return reply;
    }
    let arguments = json!({"job_id": reply["data"]["job_id"], "wait_timeout": 50});
    verdict(client, client.call("get_test_job", arguments))
}

pub fn run(client: &Client, mut arguments: Value) -> Value {
    arguments["wait_timeout"] = 50.into();
    verdict(client, client.call("run_tests", arguments))
}

/// Starts PlayMode tests without waiting, and returns the job once the last test waits at the gate.
fn run_to_the_gate(client: &Client) -> Value {
    let started = client.call("run_tests", json!({"mode": "PlayMode"}));
    assert_eq!(started["data"]["status"], "running", "{started}");
    eventually(|| {
        let job = client.call("get_test_job", json!({"job_id": started["data"]["job_id"]}));
        assert_eq!(job["data"]["status"], "running", "{job}");
        (job["data"]["progress"]["current_test_full_name"] == GATED).then_some(job)
    })
}

fn is_playing(client: &Client) -> bool {
    client.state()["editor"]["play_mode"]["is_playing"] == true
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    let rows = rows.as_array().unwrap_or_else(|| panic!("{rows}"));
    rows.iter().map(|it| it[field].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_fails(reply: &Value, code: &str, saying: &str) {
    assert_eq!(reply["code"], code, "{reply}");
    assert_eq!(reply["data"]["status"], "failed");
    assert_says(&reply["error"], saying);
}

#[test]
fn one_call_goes_from_an_edit_to_a_verdict_and_only_a_whole_run_passes() {
    let project = Project::new();
    add_tests(&project, "1.4.6");
    let _editor = stand_in!(project);
    let client = project.client();
    for (tool, limit) in [("run_tests", 700), ("get_test_job", 450)] {
        let size = client.tool(tool).unwrap().to_string().len();
        assert!(size <= limit, "{tool} takes {size} bytes");
    }

    let all = client.resource("mcpforunity://tests");
    assert_eq!(all["data"]["totalCount"], 8, "{all}");
    let some = client.resource("mcpforunity://tests/PlayMode?filter=gate");
    assert_eq!(column(&some["data"]["items"], "full_name"), [GATED]);

    let sums = json!({"test_names": "Game.Sums"});
    let failed = run(&client, sums.clone());
    assert_fails(&failed, "tests_failed", "1 passed, 1 failed, 1 skipped");
    let results = &failed["data"]["result"]["results"];
    assert_eq!(column(results, "fullName"), ["Game.Sums.Carries"]);
    assert_says(&results[0]["message"], "Expected: 10");
    assert_eq!(results[0]["file"], SUMS);
    assert_eq!(results[0]["line"], 14);
    for (flag, states) in [
        ("include_failed_tests", &["Failed", "Skipped"][..]),
        ("include_details", &["Failed", "Skipped", "Passed"]),
    ] {
        let arguments = json!({"job_id": failed["data"]["job_id"], flag: true});
        let job = client.call("get_test_job", arguments);
        assert_eq!(column(&job["data"]["result"]["results"], "state"), states);
    }
    assert_eq!(client.state()["tests"]["last_run"]["counts"]["failed"], 1);

    for (arguments, code, saying) in [
        (json!({"assembly_names": "Other"}), "no_tests", "testables"),
        (json!({"group_names": "Div.des"}), "no_tests", "skipped"),
        (
            json!({"test_names": ["Game.Sums.Adds", "Typo"]}),
            "no_tests",
            "'Typo'",
        ),
        (json!({"group_names": "Untidy"}), "tests_failed", "a mess"),
        (json!({"group_names": "("}), "invalid_argument", "regular"),
    ] {
        assert_fails(&run(&client, arguments), code, saying);
    }

    let cli = |arguments: &[&str]| {
        let mut command = project.cli();
        command.current_dir(project.root()).arg("editor");
        let output = command.args(arguments).output().unwrap();
        let text = [output.stdout, output.stderr].concat();
        (output.status.success(), String::from_utf8(text).unwrap())
    };
    let (_, started) = cli(&["tests", "--category", "Quick", "--async", "-f", "json"]);
    let started: Value = serde_json::from_str(&started).unwrap();
    let job = started["result"]["data"]["job_id"].as_str().unwrap();
    let (is_success, text) = cli(&["poll-test", job, "--wait", "180"]);
    assert!(is_success && text.contains("1 passed, 0 failed"), "{text}");
    let (is_success, text) = cli(&["tests", "--test", "Game.Sums"]);
    assert!(!is_success && text.contains("Sums.cs:14"), "{text}");

    let source = project.read(SUMS);
    project.write(SUMS, source.replace("5 + 4", "5 + five"));
    let broken = run(&client, sums.clone());
    assert_fails(&broken, "compile_failed", "CS0103");
    project.write(SUMS, source.replace("5 + 4", "5 + 5"));
    let mended = run(&client, sums.clone());
    assert_eq!(mended["data"]["status"], "succeeded", "{mended}");
    assert_eq!(mended["data"]["result"]["summary"]["passed"], 2);
    let job = json!({"job_id": mended["data"]["job_id"]});
    assert_eq!(client.data("get_test_job", job)["mode"], "EditMode");

    let create = json!({"action": "create", "name": "Unsaved"});
    client.data("manage_gameobject", create);
    assert_fails(&run(&client, sums), "unsaved_changes", "Save or discard");
    let scene = client.data("manage_scene", json!({"action": "get_active"}));
    assert_eq!(scene["isDirty"], true);
}

#[test]
fn a_play_mode_run_crosses_the_reload_and_always_ends() {
    let project = Project::new();
    add_tests(&project, "1.4.6");
    let _editor = stand_in!(project);
    let client = project.client();

    let job = run_to_the_gate(&client);
    let (id, progress) = (&job["data"]["job_id"], &job["data"]["progress"]);
    assert_eq!([&progress["completed"], &progress["total"]], [2, 3]);
    let failures = column(&progress["failures_so_far"], "full_name");
    assert_eq!(failures, ["Game.Playing.Loses"]);
    assert_eq!(&client.state()["tests"]["current_job_id"], id);
    assert_fails(&run(&client, json!({})), "tests_running", "cancel_job");
    client.data("cancel_job", json!({"job_id": id}));
    assert_fails(&verdict(&client, job), "cancelled", "cancelled");
    eventually(|| (!is_playing(&client)).then_some(()));

    let job = run_to_the_gate(&client);
    client.data("manage_editor", json!({"action": "stop"}));
    assert_fails(&verdict(&client, job), "tests_incomplete", "unexpected");

    client.data("manage_editor", json!({"action": "play"}));
    assert_fails(&run(&client, json!({})), "play_mode", "Stop it");
    client.data("manage_editor", json!({"action": "pause"}));
    let listed = client.resource("mcpforunity://tests");
    assert_eq!(listed["data"]["totalCount"], 8, "{listed}");
    client.data("manage_editor", json!({"action": "stop"}));

    let reloaded = || client.state()["compilation"]["last_domain_reload_after_unix_ms"].as_u64();
    let before = reloaded();
    let job = run_to_the_gate(&client);
    assert!(reloaded() > before);
    project.write("Assets/Late.cs", "class Late { }");
    project.open_gate();
    let done = verdict(&client, job);
    assert_fails(&done, "tests_failed", "2 passed, 1 failed");
    assert_eq!(done["stale_code"]["reason"], "changed_meanwhile");
    assert!(!is_playing(&client));
    assert_eq!(client.state()["tests"]["is_running"], false);
}

#[test]
fn a_run_that_a_crash_ended_is_still_reported() {
    let project = Project::new();
    add_tests(&project, "1.4.6");
    let editor = stand_in!(project);
    let job = run_to_the_gate(&project.client());
    drop(editor);

    let arguments = json!({"job_id": job["data"]["job_id"]});
    let reply = Launcher::of(&project).call("get_test_job", arguments);
    assert_fails(&reply, "interrupted", "crashed");
}

#[test]
fn the_framework_may_be_absent_or_too_old_to_cancel_or_to_tell_of_a_stop() {
    let project = Project::new();
    let _editor = stand_in!(project);
    let client = project.client();
    let absent = run(&client, json!({}));
    assert_fails(&absent, "no_test_framework", "com.unity.test-framework");

    // The run has to finish this compile before it asks for Play mode.
    add_tests(&project, "1.1.33");
    let job = run_to_the_gate(&client);
    client.data("manage_editor", json!({"action": "stop"}));
    assert_fails(&verdict(&client, job), "tests_incomplete", "was stopped");

    let job = run_to_the_gate(&client);
    let cleared = run(&client, json!({"clear_stuck": true}));
    assert_eq!(cleared["data"]["cancelled_job_id"], job["data"]["job_id"]);
    assert_fails(&verdict(&client, job), "cancelled", "cancelled");
    eventually(|| (!is_playing(&client)).then_some(()));

    assert_a_long_edit_mode_run_is_followed_and_left_alone(&project, &client);
}

fn assert_a_long_edit_mode_run_is_followed_and_left_alone(project: &Project, client: &Client) {
    let started = client.call("run_tests", json!({"test_names": "Game.Waiting"}));
    let id = &started["data"]["job_id"];
    client.wait_for_jobs(&["polling"]);
    // Longer than it takes to give up a run that the runner has lost.
    let waited = client.call("wait_for", json!({"timeout_seconds": 2}));
    assert_says(&waited["error"], "running tests");
    assert_eq!(client.state()["activity"]["phase"], "running_tests");

    let create = json!({"action": "create", "name": "Lost"});
    let refused = client.call("manage_gameobject", create.clone());
    assert_eq!(refused["code"], "tests_running", "{refused}");
    assert_eq!(&refused["data"]["current_job_id"], id);
    client.data("manage_scene", json!({"action": "get_active"}));

    project.open_gate();
    assert_eq!(verdict(client, started)["data"]["status"], "succeeded");

    // A run that run_tests did not begin discards changes too.
    std::fs::remove_file(project.path("gate")).unwrap();
    let by_hand = json!({"menu_path": "Tests/Run Waiting"});
    client.data("execute_menu_item", by_hand);
    let refused = client.call("manage_gameobject", create.clone());
    assert_eq!(refused["code"], "tests_running", "{refused}");
    client.data("manage_scene", json!({"action": "get_active"}));
    assert_eq!(client.state()["tests"]["is_running"], true);
    assert_eq!(client.state()["activity"]["phase"], "running_tests");
    let waited = client.call("wait_for", json!({"timeout_seconds": 0.2}));
    assert_eq!(waited["code"], "wait_timeout", "{waited}");
    project.open_gate();
    client.data("wait_for", json!({}));
    client.data("manage_gameobject", create);
}

#[test]
fn a_run_undoes_no_earlier_change_and_each_custom_call_is_one_undo_step() {
    let project = Project::new();
    add_tests(&project, "1.4.6");
    project.add_fixtures("Paint");
    let editor = stand_in!(project);
    let client = project.client();
    create_paint(&client);
    let paint = |arguments| client.data("paint", arguments)["queue"].clone();
    let undo = |force| client.data("manage_editor", json!({"action": "undo", "force": force}));

    editor.ask("menu Paint/By Hand", "menu");
    let passed = run(&client, json!({"category_names": "Quick"}));
    assert_eq!(passed["data"]["status"], "succeeded", "{passed}");
    assert_eq!(paint(json!({})), 2500);

    paint(json!({"queue": 2001}));
    paint(json!({"queue": 2002, "late": true}));
    editor.ask("menu Paint/By Hand", "menu");
    paint(json!({"queue": 2003}));
    for (is_by_hand, earlier) in [(false, 2500), (true, 2002), (false, 2001), (false, 2500)] {
        undo(is_by_hand);
        assert_eq!(paint(json!({})), earlier);
    }
}

fn create_paint(client: &Client) {
    let create = json!({"action": "create", "material_path": PAINT});
    client.data("manage_material", create);
}

#[test]
fn a_play_mode_run_gives_every_scene_back_and_saves_no_asset_unasked() {
    let project = Project::new();
    add_tests(&project, "1.1.33");
    project.add_fixtures("Paint");
    let _editor = stand_in!(project);
    let client = project.client();
    let scene = |arguments| client.data("manage_scene", arguments);
    scene(json!({"action": "create", "name": "First"}));
    for name in ["Unloaded", "Active", "Last"] {
        scene(json!({"action": "create", "name": name, "additive": true}));
    }
    scene(json!({"action": "set_active_scene", "scene_name": "Active"}));
    scene(json!({"action": "close_scene", "name": "Unloaded"}));
    let open_scenes = || scene(json!({"action": "get_loaded_scenes"}))["scenes"].clone();
    let before = open_scenes();
    let names = column(&before, "name");
    assert_eq!(names, ["First", "Unloaded", "Active", "Last"]);

    let mut passing = json!({
        "mode": "PlayMode",
        "test_names": "Game.Playing.ErasesPlayerPrefsInPlayMode",
    });
    let passed = run(&client, passing.clone());
    assert_eq!(passed["data"]["status"], "succeeded", "{passed}");
    assert_eq!(open_scenes(), before);

    // No job follows a cancelled run to its end.
    let job = run_to_the_gate(&client);
    client.data("cancel_job", json!({"job_id": job["data"]["job_id"]}));
    eventually(|| (open_scenes() == before).then_some(()));

    create_paint(&client);
    let saved = project.read(PAINT);
    client.data("paint", json!({"queue": 2001}));
    assert_fails(&run(&client, passing.clone()), "unsaved_changes", PAINT);
    assert_eq!(project.read(PAINT), saved);
    passing["save_assets"] = true.into();
    assert_eq!(run(&client, passing)["data"]["status"], "succeeded");
    assert!(project.read(PAINT).contains("2001"));
}

#[test]
fn a_real_editor_runs_both_modes_with_its_own_test_framework() {
    if real_editor().is_none() {
        return;
    }
    let project = Project::new();
    let _editor = Editor::start(&project);
    let client = project.client();
    let add = json!({"action": "add_package", "package": "com.unity.test-framework"});
    let mut added = client.call("manage_packages", add);
    if added["_mcp_status"] == "pending" {
        added = client.outcome(&added["job_id"]);
    }
    assert_eq!(added["success"], true, "{added}");
    project.add_fixtures("TestRuns");

    let failed = run(&client, json!({"test_names": "Game.Sums"}));
    assert_fails(&failed, "tests_failed", "1 passed, 1 failed, 1 skipped");
    assert_says(&failed["error"], &format!("{SUMS}:14"));

    let job = run_to_the_gate(&client);
    project.open_gate();
    assert_fails(&verdict(&client, job), "tests_failed", "2 passed, 1 failed");
    assert!(!is_playing(&client));

    std::fs::remove_file(project.path("gate")).unwrap();
    assert_a_long_edit_mode_run_is_followed_and_left_alone(&project, &client);
}
