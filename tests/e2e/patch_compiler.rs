//! Runs the cases of `fixtures/patches.txt`, whose first lines explain its format, through `hot_reload`.

use std::fs;

use regex::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::check_scripts::generators::add_generator;
use crate::harness::{Client, Editor, Project, assert_says};
use crate::refactoring::symbols::finished;

const CASES: &str = include_str!("fixtures/patches.txt");
const USINGS: &str = "using System; using System.Collections.Generic; using UnityEngine; ";
const DEFINITION: &str = "Assets/Cases/Cases.asmdef";
const BUILD: &str = "Library/ScriptAssemblies/Cases";

struct Case {
    kind: &'static str,
    path: String,
    before: String,
    after: String,
}

fn cases() -> Vec<Case> {
    let edit = Regex::new(r"«([^|]*)\|([^»]*)»").unwrap();
    let case = |(number, text): (usize, &'static str)| {
        let (kind, code) = text.split_once('\n').unwrap();
        let usings = if code.starts_with('#') { "" } else { USINGS };
        let side = |group: &str| format!("{usings}{}\n", edit.replace_all(code, group));
        Case {
            kind,
            path: format!("Assets/Cases/Case{number}.cs"),
            before: side("$1"),
            after: side("$2"),
        }
    };
    let texts = CASES.split("\n=== ").enumerate().skip(1);
    texts.map(case).collect()
}

fn hot_reload(client: &Client) -> Value {
    finished(client, "hot_reload", json!({}))
}

#[track_caller]
fn assert_refused(reply: &Value, kind: &str) {
    let refusals = reply["data"]["refusals"].as_array().into_iter().flatten();
    let kinds = Vec::from_iter(refusals.map(|it| &it["kind"]));
    assert_eq!(kinds, [kind], "{reply}");
}

/// These share one Editor and one worker, because starting them costs more than all the cases do.
#[test]
fn a_patch_behaves_as_a_real_compile_does_or_is_refused_by_kind() {
    let (project, cases) = (Project::new(), cases());
    project.share_worker_builds();
    project.write(DEFINITION, r#"{"name": "Cases", "allowUnsafeCode": true}"#);
    write_many_scripts(&project, "// Before.");
    add_generator(&project, "Assets/Cases");
    for case in &cases {
        project.write(&case.path, &case.before);
    }
    let _editor = Editor::start(&project);
    let client = project.client();
    let run = || {
        let arguments = json!({"action": "execute", "code": "return Game.Play.Entry.Run();"});
        let reply = finished(&client, "execute_code", arguments);
        let result = reply["data"]["result"].as_str();
        result.unwrap_or_else(|| panic!("{reply}")).to_owned()
    };
    let unpatched = run();

    let (game, others) = cases.split_last().unwrap();
    for case in others {
        project.write(&case.path, &case.after);
        let reply = hot_reload(&client);
        match case.kind {
            "nothing" => assert_eq!(reply["data"]["patched"], json!([]), "{reply}"),
            kind => assert_refused(&reply, kind),
        }
        project.write(&case.path, &case.before);
    }
    a_trace_names_one_method_with_a_body(&client);
    a_build_that_differs_from_its_source_is_refused(&project, game, || {
        finished(&client, "trace_method", json!({"method": "Hero.Slot"}))
    });

    project.write(&game.path, &game.after);
    a_build_that_differs_from_its_source_is_refused(&project, game, || hot_reload(&client));
    let reply = hot_reload(&client);
    assert_says(&reply["message"], "running coroutines");
    let patched = run();
    assert_ne!(patched, unpatched);

    // A trace copies the body too, so it must change nothing.
    for method in ["Slot", "Measure", "Later", "get_Item", "set_Health", "Run"] {
        let arguments = json!({"method": format!("Hero.{method}")});
        let reply = finished(&client, "trace_method", arguments);
        assert_eq!(reply["success"], true, "{reply}");
    }
    assert_eq!(run(), patched);
    let compiled = finished(&client, "refresh_unity", json!({}));
    assert_eq!(compiled["data"]["compile"]["status"], "succeeded");
    assert_eq!(run(), patched);

    write_many_scripts(&project, "// After.");
    assert_refused(&hot_reload(&client), "too_many_scripts");
    fs::remove_file(project.path(&game.path)).unwrap();
    assert_refused(&hot_reload(&client), "deleted_file");
    project.write(&game.path, &game.after);
    project.write(DEFINITION, r#"{"name": "Cases"}"#);
    assert_refused(&hot_reload(&client), "compiler_input");
}

/// Writes one script more than a patch may have.
fn write_many_scripts(project: &Project, text: &str) {
    for number in 0..=200 {
        project.write(&format!("Assets/Cases/Many/Script{number}.cs"), text);
    }
}

fn a_trace_names_one_method_with_a_body(client: &Client) {
    let trace = |method: &str| finished(client, "trace_method", json!({"method": method}));
    assert_refused(&trace("Hero.get_Armour"), "no_body");
    let recorder = trace("UnityMcpNative.Tools.Traces.Enter");
    assert_refused(&recorder, "unsupported");
    assert_says(&recorder["message"], "records traces");
    assert_eq!(trace("Hero.Fly")["code"], "not_found");
    let candidates = "Secretive.Take(long); Secretive.Take(int)";
    assert_says(&trace("Secretive.Take")["message"], candidates);
}

/// An IL post-processor leaves members that the source lacks, and another text leaves another checksum.
fn a_build_that_differs_from_its_source_is_refused(
    project: &Project,
    game: &Case,
    attempt: impl Fn() -> Value,
) {
    let checksum = Sha256::digest(&game.before);
    for (extension, part, kind) in [
        ("dll", &b"Steps\0"[..], "post_processed"),
        ("dll", b"BSJB", "not_built"),
        ("pdb", &checksum[..], "unknown_baseline"),
    ] {
        let file = project.path(&format!("{BUILD}.{extension}"));
        let original = fs::read(&file).unwrap();
        let mut changed = original.clone();
        let at = original.windows(part.len()).position(|it| it == part);
        changed[at.unwrap()] ^= 1;
        // The Editor may have mapped the file, so it is set aside and not written over.
        let aside = file.with_extension("aside");
        fs::rename(&file, &aside).unwrap();
        fs::write(&file, changed).unwrap();
        let reply = attempt();
        assert_eq!(reply["data"]["refusals"][0]["kind"], kind, "{reply}");
        fs::rename(aside, file).unwrap();
    }
}
