//! Runs the cases of `fixtures/patches.txt`, whose first lines explain its format, through `hot_reload`.

use std::collections::BTreeSet;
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
const COMPILER_OUTPUT: &str = "Library/Bee/artifacts/1900b0aE.dag/Cases.dll";
const BURST: &str = "
    public class BurstCompileAttribute : System.Attribute { }
    public class BurstDiscardAttribute : System.Attribute { }
    public interface IStep { void Step(); }
    public static class Steps { [BurstCompile] public static void Run<T>(T step) where T : struct, IStep => step.Step(); }";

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
    let definition =
        json!({"name": "Cases", "allowUnsafeCode": true, "references": ["Unity.Burst"]});
    project.write(DEFINITION, definition.to_string());
    project.write("Assets/Burst/Burst.asmdef", r#"{"name": "Unity.Burst"}"#);
    project.write("Assets/Burst/Burst.cs", BURST);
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
    weave(&project);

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
    // The first trace makes Unity compile the scripts that were written, and it would reload for a build that differs.
    let build = project.path(&format!("{BUILD}.dll"));
    fs::rename(project.path(COMPILER_OUTPUT), build).unwrap();
    a_trace_names_one_method_with_a_body(&client);
    weave(&project);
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

#[test]
fn every_kind_of_refusal_is_asserted() {
    let kind_and_message = Regex::new(r#""([a-z_]+)",\s+\$?"\S+ \S+ "#).unwrap();
    let folder = xtask::workspace_root().join("src/csharp/worker/host/Patch");
    let files = fs::read_dir(folder).unwrap();
    let source = String::from_iter(files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()));
    let given = kind_and_message.captures_iter(&source);
    let given = BTreeSet::from_iter(given.map(|it| it.get(1).unwrap().as_str()));

    let mut asserted = BTreeSet::from_iter(cases().iter().map(|it| it.kind));
    asserted.retain(|it| !["nothing", "patched"].contains(it));
    // The functions below assert these, which no edit of one script can cause.
    asserted.extend(["ambiguous", "no_body", "not_found"]);
    asserted.extend(["not_built", "unknown_baseline"]);
    assert_eq!(given, asserted);
}

/// Keeps the compiler's output where Unity does, and changes strings, names and a call in the build. The stand-in has loaded
/// a copy of its own, so only the worker sees this.
fn weave(project: &Project) {
    let build = project.path(&format!("{BUILD}.dll"));
    let mut bytes = fs::read(&build).unwrap();
    project.write(COMPILER_OUTPUT, &bytes);
    let text = Vec::from_iter("to weave".encode_utf16().flat_map(u16::to_le_bytes));
    let load_and_call = b"\x20\xED\x5E\xED\x5E\x28";
    for (part, offset) in [
        (&text[..], 0),
        (b"AddedByWeaver\0", 0),
        (b"get_TickCount\0", 0),
        (load_and_call, load_and_call.len()),
    ] {
        let starts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(part));
        for at in Vec::from_iter(starts) {
            bytes[at + offset] ^= 1;
        }
    }
    fs::remove_file(&build).unwrap();
    fs::write(build, bytes).unwrap();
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
    let overloaded = trace("Secretive.Take");
    assert_eq!(overloaded["code"], "ambiguous");
    assert_says(&overloaded["message"], candidates);
}

/// A rewritten build cannot be judged without the compiler's output, and another text leaves another checksum.
fn a_build_that_differs_from_its_source_is_refused(
    project: &Project,
    game: &Case,
    attempt: impl Fn() -> Value,
) {
    let checksum = Sha256::digest(&game.before);
    for (path, part, kind) in [
        (COMPILER_OUTPUT.to_owned(), &b"BSJB"[..], "post_processed"),
        (format!("{BUILD}.dll"), b"BSJB", "not_built"),
        (format!("{BUILD}.pdb"), &checksum[..], "unknown_baseline"),
    ] {
        let file = project.path(&path);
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
