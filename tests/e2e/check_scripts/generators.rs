use std::sync::LazyLock;

use super::*;

static GENERATOR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = xtask::workspace_root().join("tests/e2e/check_scripts/Generator.cs");
    let folder = tempfile::tempdir().unwrap();
    let built = xtask::stand_in::compile_analyzer(&source, folder.path(), "Generator.dll");
    fs::read(built.unwrap()).unwrap()
});

/// It is built for the stand-in's compiler, which is newer than most Editors'.
fn game_with_generator() -> Project {
    let project = game();
    project.write(
        "Assets/Tool/Tool.asmdef",
        r#"{"name": "Tool", "autoReferenced": false}"#,
    );
    project.write(
        "Assets/Tool/Tool.cs",
        "class Tool { public int Size = Generated.Answer; }",
    );
    add_generator(&project, "Assets/Tool");
    project
}

pub fn add_generator(project: &Project, folder: &str) {
    project.write(&format!("{folder}/Generator.dll"), &*GENERATOR);
    project.write(
        &format!("{folder}/Generator.dll.meta"),
        "fileFormatVersion: 2\nguid: fedcba9876543210fedcba9876543210\nlabels:\n- RoslynAnalyzer\n",
    );
}

#[test]
fn a_source_generator_adds_its_code_and_its_errors() {
    let project = game_with_generator();
    let editor = stand_in!(project);
    wait_for_file(&project, LAST_GOOD);
    editor.quit();
    let _server = project.serve();
    let client = project.client();
    assert_clean(&check(&client, &["Assets/Tool"]), &["Tool"]);

    project.write("Assets/Tool/Banned.cs", "class Banned {}");
    project.write(
        HEALTH,
        "public class Health { public int Points = Generated.Answer; }",
    );
    assert_eq!(
        errors(&check(&client, &[])),
        [
            format!("{HEALTH} CS0103"),
            "Assets/Tool/Banned.cs GAME001".to_owned()
        ]
    );
}

#[test]
fn slow_checks_answer_pending_take_turns_and_can_be_cancelled() {
    let project = game_with_generator();
    let editor = stand_in!(project);
    wait_for_file(&project, LAST_GOOD);
    editor.quit();
    project.set(json!({"wait_seconds": 0.1}));
    let _server = project.serve();
    let client = project.client();
    project.write("Assets/Tool/Hold.cs", "");
    let start = |paths: &[&str]| client.call("check_scripts", json!({"paths": paths}));
    let held = start(&[]);
    assert_eq!(held["_mcp_status"], "pending");
    client.wait_for_jobs(&["polling"]);
    let progress = client.call("get_job", json!({"job_id": held["job_id"]}))["data"].take();
    assert_eq!(progress["progress"], "Compiling Tool (1 of 1).");
    assert_eq!(progress["waiting_for"], "The tool is still at work.");

    // More checks than there are threads for file tools, which go on answering.
    let queued = [(); 5].map(|()| start(&["Assets/Editor"]));
    assert!(queued.iter().all(|it| it["job_state"] == "queued"));
    assert!(client.data("get_sha", json!({"uri": HEALTH}))["sha256"].is_string());

    // The last one gets its turn only if the held compiler is stopped.
    for reply in queued[..4].iter().chain([&held]) {
        let cancelled = client.data("cancel_job", json!({"job_id": reply["job_id"]}));
        assert_eq!(cancelled["state"], "cancelled");
    }
    let last = client.outcome(&queued[4]["job_id"]);
    assert_clean(&last, &["Assembly-CSharp-Editor"]);
}
