//! `unity-mcp selftest`, run from an installed package on the stand-in Editor.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::SystemTime;

use serde_json::{Value, json};
use xtask::{copy_folder, package, paths_under, workspace_root};

use crate::harness::{InstalledUnity, Project, assert_says, coverage};

/// A user with a project, the package and Unity, and a temporary folder of their own.
struct User {
    _unity: InstalledUnity,
    project: Project,
}

impl User {
    fn new() -> Self {
        let project = Project::new();
        let _unity = InstalledUnity::for_project(&project);
        let user = Self { _unity, project };
        fs::create_dir(user.temporary_folder()).unwrap();
        user
    }

    fn temporary_folder(&self) -> PathBuf {
        self.project.home().with_file_name("tmp")
    }

    fn packaged_program(&self) -> PathBuf {
        package::cli_path(&self.project.package())
    }

    fn selftest(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        self.project.confine(&mut command);
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.temporary_folder())));
        command.env_remove("UNITY_EDITOR");
        command.current_dir(self.project.root()).arg("selftest");
        command
    }

    fn add_mishaps(&self) {
        let source = workspace_root().join("tests/e2e/selftest/mishaps");
        copy_folder(&source, &self.project.package().join("Scenarios~")).unwrap();
    }

    fn scratch_projects(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.temporary_folder()).unwrap();
        let projects = entries.map(|it| it.unwrap().path().join("Selftest"));
        projects.filter(|it| it.exists()).collect()
    }
}

fn times_under(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let time = |path: PathBuf| (path.clone(), path.metadata().unwrap().modified().unwrap());
    paths_under(folder).unwrap().into_iter().map(time).collect()
}

fn printed(output: &Output) -> String {
    let streams = [&output.stdout, &output.stderr];
    streams.map(|it| String::from_utf8_lossy(it)).join("\n")
}

#[test]
fn every_scenario_passes_and_leaves_the_users_files_alone() {
    let user = User::new();
    let before = times_under(&user.project.root());
    let mut command = user.selftest(&user.packaged_program());
    xtask::selftest::suit_stand_in(&mut command).unwrap();
    let output = command.arg("--window").output().unwrap();
    let text = printed(&output);
    let unpassed: Vec<_> = (text.lines().filter(|it| !it.starts_with("passed "))).collect();
    assert!(output.status.success(), "{}", unpassed.join("\n"));

    // A need that is wrongly judged unmet would skip its scenarios unnoticed.
    let excuses = [
        "--skip",
        "--network",
        "needs Unity 2023",
        "needs Unity 6",
        "runs only on",
        "needs batch mode",
    ];
    for line in text.lines().filter(|it| it.starts_with("skipped ")) {
        assert!(excuses.iter().any(|it| line.contains(it)), "{line}");
    }
    assert!(text.contains("passed   manage_scene save - "), "{text}");
    assert!(before == times_under(&user.project.root()));
    assert!(!user.project.home().exists());
    assert_eq!(user.scratch_projects(), [] as [PathBuf; 0]);
    note_passed_actions(&user, &text);
}

/// Tells the tool reference what ran. The report names a scenario's first action only, and the list has them all.
fn note_passed_actions(user: &User, report: &str) {
    let mut command = user.selftest(&user.packaged_program());
    let list = command.args(["--list", "--format", "json"]).output();
    let rows: Vec<Value> = serde_json::from_slice(&list.unwrap().stdout).unwrap();
    for row in rows {
        let (tool, name) = (row["tool"].as_str().unwrap(), row["name"].as_str().unwrap());
        let start = format!("passed   {tool} ");
        let title = format!("- {} (", name.split_once(" - ").unwrap().1);
        if (report.lines()).any(|line| line.starts_with(&start) && line.contains(&title)) {
            coverage::note(tool, &row, &json!({"success": true}));
        }
    }
}

#[test]
fn the_scenarios_that_need_batch_mode_pass_there() {
    let user = User::new();
    let mut command = user.selftest(&user.packaged_program());
    let actions = ["add_registry", "list_registries", "remove_registry"];
    command.args(actions.map(|action| format!("manage_packages {action}")));
    let text = printed(&command.output().unwrap());
    assert!(text.contains("3 passed, 0 failed, 0 skipped"), "{text}");
}

#[test]
fn a_broken_action_a_crash_and_a_hang_each_fail_by_name() {
    let user = User::new();
    user.add_mishaps();
    // The action now reports a deletion that it did not make, which only an independent check can notice.
    let file = "Packages/dev.unitymcp.native/Editor/Tools/GameObjects/GameObjectLifetime.cs";
    let source = (user.project.read(file))
        .replace("transaction.Destroy(target);", "")
        .replace("return target == null", "return target != null");
    user.project.write(file, source);

    // The launcher's copy is in no package, and here it runs outside any project.
    let mut setup = Command::new(user.packaged_program());
    user.project
        .confine(&mut setup)
        .current_dir(user.project.root());
    let setup = setup.args(["setup", "claude-code"]).output().unwrap();
    assert!(setup.status.success(), "{}", printed(&setup));
    // An Editor of the user's own would update this skill.
    let users_files = paths_under(&user.project.account()).unwrap();
    let skill = users_files.iter().find(|it| it.ends_with("SKILL.md"));
    let current = fs::read_to_string(skill.unwrap()).unwrap();
    let older = current.replace(concat!(env!("CARGO_PKG_VERSION"), ","), "0.0.1,");
    assert_ne!(older, current);
    fs::write(skill.unwrap(), &older).unwrap();
    let launcher = user.project.home().join("bin/unity-mcp");
    let output = (user.selftest(&launcher).current_dir(user.project.account()))
        .args(["--format", "json", "--keep"])
        .args(["manage_gameobject delete", "mishap", "validate_script"])
        .args(["--skip", "mishap hang - until"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", printed(&output));

    assert!(fs::read_to_string(skill.unwrap()).unwrap() == older);

    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let scenario = |start: &str| {
        let mut all = result["scenarios"].as_array().unwrap().iter();
        all.find(|it| it["name"].as_str().unwrap().starts_with(start))
            .unwrap_or_else(|| panic!("{start} is not in {result:#}"))
    };
    let broken = scenario("manage_gameobject delete");
    assert_eq!(broken["result"], "failed", "{result:#}");
    assert_says(&broken["expected"], "the scene lacks");
    assert_says(
        &scenario("mishap crash - ends")["seen"],
        "Editor exited or crashed",
    );
    assert_eq!(
        scenario("mishap hang - for")["expected"],
        "an answer within 1 s"
    );
    assert_says(
        &scenario("mishap crash - in a later")["reason"],
        "Unity 7000.1",
    );
    assert_says(
        &scenario("mishap crash - with a")["reason"],
        "com.example.absent",
    );
    assert_says(
        &scenario("mishap crash - in a window")["reason"],
        "--window",
    );
    assert_eq!(scenario("validate_script")["result"], "passed");

    let report = fs::read_to_string(result["report"].as_str().unwrap()).unwrap();
    assert!(
        report.contains("FAILED   manage_gameobject delete - "),
        "{report}"
    );
    assert!(
        report.contains("== The Editor's log after mishap crash"),
        "{report}"
    );
    let scratch_home = user.scratch_projects()[0].with_file_name("home");
    let files = paths_under(&scratch_home).unwrap();
    let token = files.iter().find(|it| it.ends_with("token")).unwrap();
    assert!(!report.contains(fs::read_to_string(token).unwrap().trim()));
}

#[cfg(unix)]
#[test]
fn a_unity_that_does_not_start_is_reported_with_its_output_but_not_its_serial() {
    use std::os::unix::fs::PermissionsExt;

    let user = User::new();
    let script = "#!/bin/sh\nprintf '%s\\n' 'Serial number: F4-ABCD' -serial F4-ABCD 'libGL is missing'\nexit 3\n";
    user.project.write("Unity", script);
    let program = user.project.path("Unity");
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = user.selftest(&user.packaged_program());
    command.args(["get_sha", "--report", "report.txt", "--unity"]);
    let output = command.arg(program).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", printed(&output));
    let report = user.project.read("report.txt");
    for part in ["stopped with 1 not run", "libGL is missing"] {
        assert!(report.contains(part), "{report}");
    }
    assert!(!report.contains("F4-ABCD"), "{report}");
    assert_eq!(user.scratch_projects(), [] as [PathBuf; 0]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_editor_and_deletes_the_scratch_project() {
    use rustix::process::{Pid, Signal, kill_process, test_kill_process};

    use crate::harness::{Process, eventually};

    let user = User::new();
    user.add_mishaps();
    let mut command = user.selftest(&user.packaged_program());
    let mut selftest = Process::spawn(command.arg("mishap hang - until"));
    let scratch = eventually(|| {
        user.scratch_projects()
            .pop()
            .filter(|it| it.join("hanging").exists())
    });
    let instance = fs::read(scratch.join("Library/UnityMcp/instance.json")).unwrap();
    let editor = serde_json::from_slice::<Value>(&instance).unwrap()["pid"].as_i64();
    let pid = |id: i64| Pid::from_raw(id as i32).unwrap();

    kill_process(pid(selftest.id().into()), Signal::INT).unwrap();
    assert_eq!(selftest.exit_status().code(), Some(1));
    eventually(|| test_kill_process(pid(editor.unwrap())).err());
    assert!(!scratch.parent().unwrap().exists());
}

#[test]
fn a_scenario_that_could_pass_without_testing_its_action_is_refused() {
    let project = Project::new();
    let call = |more: Value| {
        let mut step = json!({"call": "manage_scene", "with": {"action": "save"}});
        step.as_object_mut()
            .unwrap()
            .extend(more.as_object().cloned().unwrap());
        step
    };
    let not_called = "has no step that calls manage_scene save";
    for (steps, refusal) in [
        (
            json!([call(json!({"with": {"action": "load"}}))]),
            not_called,
        ),
        (json!([call(json!({"call": "manage_asset"}))]), not_called),
        (json!([call(json!({"error": "not_found"}))]), not_called),
        (
            json!([call(json!({"expects": {}}))]),
            "unknown field `expects`",
        ),
        (
            json!([call(json!({"expect": {"$not": {"$has": 1}}}))]),
            "no operator $has",
        ),
        (
            json!([call(json!({})), {"file": "A", "haz": "a"}]),
            "step 2",
        ),
        (
            json!([call(json!({})), {"scene": {"haz": "a"}}]),
            "unknown field `haz`",
        ),
    ] {
        let scenario = json!({"action": "save", "title": "saves", "steps": steps});
        let file = json!({"tool": "manage_scene", "scenarios": [scenario]});
        project.write("Own/save.jsonc", format!("\u{feff}// A comment.\r\n{file}"));
        let mut command = project.cli();
        command
            .args(["selftest", "--list", "--package"])
            .arg(workspace_root().join("unity-package"));
        let output = command
            .arg("--scenarios")
            .arg(project.path("Own"))
            .output()
            .unwrap();
        let text = printed(&output);
        assert!(
            !output.status.success() && text.contains(refusal),
            "{steps}: {text}"
        );
    }
}
