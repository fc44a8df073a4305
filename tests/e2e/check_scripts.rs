mod cannot_run;
pub mod generators;
mod oldest_unity;
mod other_inputs;
#[cfg(target_os = "linux")]
mod worker;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::harness::{Client, Editor, Project, assert_says, eventually, stand_in};

const SETTINGS: &str = "Library/UnityMcp/compiler-settings.json";
const LAST_GOOD: &str = "Library/UnityMcp/last-good-compile.json";
const HEALTH: &str = "Assets/Core/Health.cs";
const GOOD_HEALTH: &str = "public class Health { public int Points; }";
const CORE_AND_DEPENDANTS: [&str; 4] = [
    "Core",
    "Combat",
    "Assembly-CSharp",
    "Assembly-CSharp-Editor",
];
const CORE_GUID: &str = "0123456789abcdef0123456789abcdef";

/// The predefined assemblies refer to Combat, and that refers to Core.
fn game() -> Project {
    let project = Project::new();
    let core = "\u{FEFF}{\r\n  \"name\": \"Core\",\r\n  \"autoReferenced\": false\r\n}\r\n";
    project.write("Assets/Core/Core.asmdef", core);
    project.write(
        "Assets/Core/Core.asmdef.meta",
        format!("fileFormatVersion: 2\r\nguid: {CORE_GUID}\r\n"),
    );
    project.write(HEALTH, GOOD_HEALTH);
    let combat = json!({"name": "Combat", "references": ["Core"]});
    project.write("Assets/Combat/Combat.asmdef", combat.to_string());
    project.write(
        "Assets/Combat/Sword.cs",
        "public class Sword {\n  int Hit(Health target) => target.Points;\n}",
    );
    project
}

fn wait_for_file(project: &Project, path: &str) {
    eventually(|| project.path(path).exists().then_some(()));
}

/// Lets an Editor compile the project, closes it, and serves without one until the first value is dropped.
fn closed(project: &Project) -> (impl Sized + use<>, Client) {
    let editor = Editor::start(project);
    wait_for_file(project, LAST_GOOD);
    drop(editor);
    (project.serve(), project.client())
}

fn check(client: &Client, paths: &[&str]) -> Value {
    let reply = client.call("check_scripts", json!({"paths": paths}));
    match reply["_mcp_status"].is_null() {
        true => reply,
        false => client.outcome(&reply["job_id"]),
    }
}

/// Each error as "file code".
#[track_caller]
fn errors(reply: &Value) -> Vec<String> {
    assert_eq!(reply["code"], "compile_failed", "{reply}");
    assert_eq!(reply["data"]["compile"]["status"], "failed");
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let all = reply["data"]["compile"]["diagnostics"].as_array().unwrap();
    (all.iter().filter(|it| it["severity"] == "error"))
        .map(|it| format!("{} {}", text(&it["file"]), text(&it["code"])))
        .collect()
}

#[track_caller]
fn assert_clean(reply: &Value, checked: &[&str]) {
    let status = match checked {
        [] => "unchanged",
        _ => "succeeded",
    };
    assert_eq!(reply["data"]["compile"]["status"], status, "{reply}");
    assert_eq!(reply["data"]["checked"], json!(checked));
    assert_eq!(reply["success"], true);
}

/// Every file and folder but the server's own.
fn files(project: &Project) -> BTreeMap<PathBuf, (SystemTime, u64)> {
    let entries = walkdir::WalkDir::new(project.root()).into_iter();
    (entries.filter_entry(|entry| entry.file_name() != "UnityMcp"))
        .map(|entry| {
            let path = entry.unwrap().into_path();
            let metadata = path.metadata().unwrap();
            (path, (metadata.modified().unwrap(), metadata.len()))
        })
        .collect()
}

#[test]
fn an_error_in_a_new_file_is_found_with_the_editor_closed() {
    let project = game();
    project.set(json!({"read_only": true}));
    let (_server, client) = closed(&project);
    assert_clean(&check(&client, &[]), &[]);

    let script = "Assets/Editor/Boss.cs";
    project.write(script, "class Boss {\n  int F() { return \"many\"; }\n}");
    project.write("Assets/Editor/Drafts~/Hidden.cs", "not C#");
    let reply = check(&client, &[]);
    assert_eq!(errors(&reply), [format!("{script} CS0029")]);
    assert_eq!(
        reply["data"]["compile"]["diagnostics"][0],
        json!({"file": script, "line": 2, "column": 20, "code": "CS0029", "severity": "error",
               "message": "Cannot implicitly convert type 'string' to 'int'"})
    );

    project.write(
        script,
        "#if !UNITY_EDITOR\n#error no\n#endif\nclass Boss : Sword {}",
    );
    assert_clean(&check(&client, &[]), &["Assembly-CSharp-Editor"]);
}

#[test]
fn an_edit_that_breaks_a_dependent_assembly_is_found_with_the_editor_closed() {
    let project = game();
    let (_server, client) = closed(&project);
    project.write(HEALTH, "public class Health { public int Hearts; }");
    let reply = check(&client, &[HEALTH]);
    assert_eq!(errors(&reply), ["Assets/Combat/Sword.cs CS1061"]);
    assert_eq!(reply["data"]["checked"], json!(["Core", "Combat"]));
    assert_eq!(
        reply["data"]["skipped"][0],
        json!({"assembly": "Assembly-CSharp", "needs": "Combat"})
    );
    assert_says(&reply["error"], "Assembly-CSharp, Assembly-CSharp-Editor");

    // The changed dependency is built afresh although only its user is named.
    let sword = "public class Sword { int Hit(Health target) => target.Hearts; }";
    project.write("Assets/Combat/Sword.cs", sword);
    assert_clean(&check(&client, &["Assets/Combat"]), &CORE_AND_DEPENDANTS);

    // Core goes with its last script.
    fs::remove_file(project.path(HEALTH)).unwrap();
    for paths in [&[][..], &[HEALTH]] {
        let reply = check(&client, paths);
        assert_eq!(errors(&reply), ["Assets/Combat/Sword.cs CS0246"]);
    }
}

#[test]
fn paths_choose_what_is_checked_and_the_rest_is_named() {
    let project = game();
    project.write(
        "Assets/Audio/Audio.asmdef",
        r#"{"name": "Audio", "autoReferenced": false}"#,
    );
    project.write("Assets/Audio/Mixer.cs", "class Mixer {}");
    let (_server, client) = closed(&project);
    project.write(HEALTH, "broken");
    let reply = check(&client, &["mcpforunity://path/Assets/Audio/Mixer"]);
    assert_clean(&reply, &["Audio"]);
    assert_says(&reply["message"], "Combat, Core; call without paths");
    assert_eq!(check(&client, &["Assets/Nobody.cs"])["code"], "not_found");
    assert_eq!(check(&client, &["../A.cs"])["code"], "path_outside_assets");
}

#[test]
fn a_new_file_joins_the_assembly_that_unity_would_choose() {
    let project = game();
    let reference = format!("\u{FEFF}{{\"reference\": \"GUID:{CORE_GUID}\"}}\r\n");
    project.write("Assets/Extra/Core.asmref", reference);
    project.write(
        "Packages/folder/package.json",
        r#"{"name": "com.test.kit", "version": "1.0.0"}"#,
    );
    project.write("Packages/folder/Kit.asmdef", r#"{"name": "Kit"}"#);
    project.write("Packages/folder/Kit.cs", "class Kit {}");
    let (_server, client) = closed(&project);
    for (folder, assembly) in [
        ("Assets/Core/Editor", "Core"),
        ("Assets/Extra/Deep", "Core"),
        ("Assets/Core2", "Assembly-CSharp"),
        ("Assets/Scripts/editor/Deep", "Assembly-CSharp-Editor"),
        ("Assets/Plugins", "Assembly-CSharp-firstpass"),
        (
            "Assets/Plugins/A/Editor",
            "Assembly-CSharp-Editor-firstpass",
        ),
        ("Packages/folder", "Kit"),
    ] {
        let script = format!("{folder}/New.cs");
        project.write(&script, "class New : Missing {}");
        let reply = check(&client, &[]);
        let shown = script.replace("/folder/", "/com.test.kit/");
        assert_eq!(errors(&reply), [format!("{shown} CS0246")]);
        assert_eq!(reply["data"]["checked"], json!([assembly]));
        fs::remove_file(project.path(&script)).unwrap();
    }
}

#[test]
fn a_predefined_assembly_that_unity_has_not_made_yet_takes_its_place() {
    let project = game();
    fs::remove_dir_all(project.path("Assets/Scripts")).unwrap();
    let (_server, client) = closed(&project);
    project.write(
        "Assets/Hero.cs",
        "public class Hero : UnityEngine.MonoBehaviour { public Sword Arm; }",
    );
    project.write("Assets/Editor/HeroEditor.cs", "class HeroEditor : Hero {}");
    let reply = check(&client, &[]);
    assert_clean(&reply, &["Assembly-CSharp", "Assembly-CSharp-Editor"]);
    assert_says(&reply["message"], "has not compiled Assembly-CSharp yet");

    project.write(
        "Assets/Hero.cs",
        "class Hero : Health { HeroEditor editor; }",
    );
    assert_eq!(errors(&check(&client, &[])), ["Assets/Hero.cs CS0246"; 2]);
}

#[test]
fn a_package_outside_the_project_is_checked_unless_it_is_immutable() {
    let project = game();
    let manifest = json!({"name": "com.test.kit", "version": "1.0.0"});
    project.write("../Kit, v1/package.json", manifest.to_string());
    project.write("../Kit, v1/Kit.asmdef", r#"{"name": "Kit"}"#);
    project.write("../Kit, v1/Kit.cs", "public class Kit {}");
    let folder = project.path("../Kit, v1");
    let editor = stand_in!(project, "--package", folder.to_str().unwrap());
    wait_for_file(&project, LAST_GOOD);
    let client = project.client();
    project.write("../Kit, v1/Kit.cs", "class Kit : Missing {}");
    editor.ask("freeze", "frozen");
    let reply = check(&client, &[]);
    assert_eq!(errors(&reply), ["Packages/com.test.kit/Kit.cs CS0246"]);

    // The stand-in has no registry. Unity's build of such a package is used even when all else is in doubt.
    let mut saved: Value = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    for package in saved["packages"].as_array_mut().unwrap() {
        package["editable"] = json!(false);
    }
    project.write(SETTINGS, saved.to_string());
    fs::remove_file(project.path(LAST_GOOD)).unwrap();
    project.write("Assets/Scripts/User.cs", "class User : Kit {}");
    assert_clean(&check(&client, &[]), &CORE_AND_DEPENDANTS);
}

#[test]
fn awkward_file_names_reach_the_compiler_as_they_are() {
    let project = game();
    let (_server, client) = closed(&project);
    let mut names = vec!["a b, c; d=e", "#1 @it's (2)", "-out", "敵キャラ"];
    if cfg!(unix) {
        names.push("say \"hi\" -unsafe");
    }
    let script = |name: &str| format!("Assets/Editor/{name}.cs");
    for (number, name) in names.iter().enumerate() {
        project.write(&script(name), format!("class C{number} : 欠 {{}}"));
    }
    let reply = check(&client, &[]);
    let mut found = errors(&reply);
    found.sort();
    names.sort();
    let expected = names.iter().map(|name| script(name) + " CS0246");
    assert_eq!(found, Vec::from_iter(expected));
    assert_says(&reply["error"], "'欠'");
}

#[test]
fn a_response_file_is_obeyed_but_nothing_that_unity_reads_is_written() {
    let project = game();
    let options = "\u{FEFF}# -define:OFF\r\n-define:ON -unsafe\r\n-doc:Assets/Docs.xml /errorlog:\"Assets/my log.json\"\r\n";
    project.write("Assets/csc.rsp", "-define:ON");
    project.write("Assets/Core/csc.rsp", options.replace("Assets/", ""));
    project.write("Assets/Combat/csc.rsp", options);
    let (_server, client) = closed(&project);
    project.write(
        "Assets/Core/Raw.cs",
        "#if OFF || !ON\n#error no\n#endif\nunsafe class Raw { public int* At; }",
    );
    let before = files(&project);
    assert_clean(&check(&client, &[]), &CORE_AND_DEPENDANTS);
    assert_eq!(files(&project), before);
}

#[test]
fn a_frozen_editor_does_not_hold_up_a_check() {
    let project = game();
    let editor = stand_in!(project);
    wait_for_file(&project, LAST_GOOD);
    editor.ask("freeze", "frozen");
    project.write(HEALTH, "public class Health {}");
    let reply = check(&project.client(), &[]);
    assert_eq!(errors(&reply), ["Assets/Combat/Sword.cs CS1061"]);
}

#[test]
fn what_unity_failed_to_compile_counts_as_changed_until_it_succeeds() {
    let project = game();
    let editor = stand_in!(project);
    let client = project.client();
    wait_for_file(&project, LAST_GOOD);
    project.write(
        "Assets/New/New.asmdef",
        r#"{"name": "New", "autoReferenced": false}"#,
    );
    project.write("Assets/New/New.cs", "class New : Missing {}");
    assert_eq!(editor.ask("refresh", "compiled")["failed"], true);
    editor.ask("await-ticks 2", "ticked");
    assert_eq!(errors(&check(&client, &[])), ["Assets/New/New.cs CS0246"]);

    project.write("Assets/New/New.cs", "class New {}");
    editor.reload();
    editor.ask("await-ticks 2", "ticked");
    assert_clean(&check(&client, &[]), &[]);

    // A reload with no compile, as on entering Play mode, saves nothing.
    let saved =
        || [SETTINGS, LAST_GOOD].map(|it| project.path(it).metadata().unwrap().modified().unwrap());
    let before = saved();
    editor.reload();
    editor.ask("await-ticks 2", "ticked");
    assert_eq!(saved(), before);

    // An older version that is put back with its own date is a change too.
    project.write("Assets/New/New.cs", "class New {{");
    let script = fs::File::options()
        .write(true)
        .open(project.path("Assets/New/New.cs"));
    script
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    assert_eq!(check(&client, &[])["code"], "compile_failed");
}

#[test]
fn a_project_that_was_opened_with_errors_is_not_taken_for_clean() {
    let project = game();
    project.write("Assets/Scripts/Bad.cs", "class Bad : Missing {}");
    let editor = stand_in!(project);
    editor.ask("await-ticks 2", "ticked");
    let reply = check(&project.client(), &[]);
    assert_eq!(errors(&reply), ["Assets/Scripts/Bad.cs CS0246"]);
}

#[test]
fn a_process_that_may_not_serve_saves_nothing() {
    let project = Project::new();
    for argument in ["--import-worker", "-batchmode"] {
        let editor = stand_in!(project, argument);
        editor.ask("await-ticks 2", "ticked");
        assert!(!project.path(SETTINGS).exists(), "{argument}");
    }
}
