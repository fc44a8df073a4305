//! Redirects methods on real Mono while other threads call them, between collections and reloads.

use serde_json::{Value, json};
use xtask::stand_in::Runtime;

use crate::harness::{Project, StandIn};
use crate::refactoring::symbols::finished;

/// A method's modifiers, result and body, and how it is called. `@` is its number, and `#` its version.
/// The bodies give the three prologues that Mono writes, and are too long to be inlined.
const SHAPES: [[&str; 4]; 6] = [
    ["static", "int", "return SUM;", "x => M@(x)"],
    [
        "",
        "int",
        "try { return SUM; } finally { Touch(); }",
        "x => it.M@(x)",
    ],
    ["virtual", "int", "return SUM;", "x => it.M@(x)"],
    ["", "int", "return SUM;", "x => ((I@)it).M@(x)"],
    ["", "int", "return SUM;", "it.M@"],
    [
        "",
        "(long, long, long, int)",
        "return (1, 2, 3, SUM);",
        "x => it.M@(x).Item4",
    ],
];
const SUBJECTS: &str = "Assets/Subjects.cs";
const SUM: &str = "x + x + x + x + x + x + x + x + x + x + # + x - x";

/// Gives the script whose methods have these versions, and a script with versions 1 and 2 of each as replacements.
fn scripts(versions: &[u8]) -> (String, String) {
    let (mut members, mut replacements) = (String::new(), String::new());
    let (mut interfaces, mut bases, mut calls) = (String::new(), Vec::new(), Vec::new());
    for (index, [modifier, result, body, call]) in (0..versions.len()).zip(SHAPES.iter().cycle()) {
        let body = |version: &str| body.replace("SUM", SUM).replace('#', version);
        members += &format!(
            "public {modifier} {result} M{index}(int x) {{ {} }}\n",
            body(&versions[index].to_string())
        );
        let this = if *modifier == "static" {
            ""
        } else {
            "Subjects self, "
        };
        for version in ["1", "2"] {
            let head = format!("public static {result} M{index}V{version}({this}int x)");
            replacements += &format!("{head} {{ {} }}\n", body(version));
        }
        if call.contains("I@") {
            interfaces += &format!("public interface I{index} {{ int M{index}(int x); }}\n");
            bases.push(format!("I{index}"));
        }
        calls.push(call.replace('@', &index.to_string()));
    }
    let (bases, calls) = (bases.join(", "), calls.join(", "));
    let subjects = include_str!("../fixtures/Churned/Subjects.cs")
        .replace("/*BASES*/", &format!(": {bases}"))
        .replace("/*MEMBERS*/", &members)
        .replace("/*CALLS*/", &calls)
        + &interfaces;
    let replacements =
        format!("using static Subjects;\npublic static class Replacements {{\n{replacements}}}\n");
    (subjects, replacements)
}

fn project_with(methods: usize) -> Project {
    let (subjects, replacements) = scripts(&vec![0; methods]);
    let project = Project::new();
    project.add_fixtures("Churn");
    project.write(SUBJECTS, subjects);
    project.write(
        "Assets/Awkward.cs",
        include_str!("../fixtures/Churned/Awkward.cs"),
    );
    project.write("Assets/Editor/Replacements.cs", replacements);
    project
}

/// Each patch redirects one method for the first time in its domain, and changes or removes an earlier redirection.
fn churn(project: &Project, editor: &StandIn, domains: usize) {
    let (client, mut random) = (project.client(), super::seeded());
    let (mut patches, mut calls) = (0, 0);
    for _ in 0..domains {
        let done = client.data("churn", json!({"seed": random.i32(0..)}));
        patches += done["patches"].as_u64().unwrap();
        calls += done["calls"].as_u64().unwrap();
        editor.reload();
    }
    eprintln!("{patches} patches, {domains} reloads, and {calls} calls from other threads");
    assert_eq!(editor.console(), Vec::<Value>::new());
}

#[test]
fn patches_are_judged_and_reach_every_thread_across_a_reload() {
    let project = project_with(2 * SHAPES.len());
    let editor = StandIn::launch_on(Runtime::Mono, &project, |_| {});
    let judged = project.client().data("judge_patches", json!({}));
    let kinds = "inlined inlined inlined inlined prologue not_found unsupported synchronized generic burst \
                 struct_return static_constructor signature assembly_changed accepted";
    assert_eq!(judged["kinds"], json!(Vec::from_iter(kinds.split(' '))));
    assert_eq!(
        (&judged["later"], &judged["restored"]),
        (&json!(4), &json!(1))
    );
    assert_eq!(judged["hooked"], 3);

    let trace = &judged["read"]["traces"][0];
    assert_eq!(
        (&trace["total_calls"], &trace["not_recorded"]),
        (&json!(1005), &json!(805))
    );
    let value = |call: usize| &trace["calls"][call]["arguments"]["value"];
    assert_ne!(trace["calls"][0]["thread"], "main");
    assert_eq!(value(0), "(GameObject)");
    assert_eq!(value(1), &json!({"Self": {"Self": {"Self": "(Hostile)"}}}));
    assert_eq!(value(2)[10], "… 1000 in all");
    assert_eq!(value(3), "NaN");
    assert_eq!(trace["calls"][4]["result"]["y"].as_f64(), Some(2.0));
    assert!(value(5).as_str().unwrap().starts_with("Box (GameObject "));

    churn(&project, &editor, 2);
    let refused = project.client().call("patch_under_profiler", json!({}));
    assert_eq!(refused["message"], "mechanism", "{refused}");
}

#[test]
#[ignore = "long: cargo xtask soak"]
fn a_thousand_patches_give_no_crash_and_no_wrong_result() {
    let project = project_with(50);
    let editor = StandIn::launch_on(Runtime::Mono, &project, |_| {});
    churn(&project, &editor, 20);
}

/// Each edit changes a method that two threads are calling, and may change or take back an earlier edit.
#[test]
#[ignore = "long: cargo xtask soak"]
fn a_thousand_edits_through_hot_reload_give_no_crash_and_no_wrong_result() {
    const METHODS: usize = 4 * SHAPES.len();
    let project = project_with(METHODS);
    let editor = StandIn::launch_on(Runtime::Mono, &project, |_| {});
    let (client, mut random) = (project.client(), super::seeded());
    let (mut versions, mut calls) = ([0; METHODS], 0);
    let check = |versions: [u8; METHODS], next: usize, collects: bool| {
        let arguments = json!({"versions": versions, "next": next, "collects": collects});
        client.data("check_versions", arguments)["calls"]
            .as_u64()
            .unwrap()
    };
    for _ in 0..20 {
        let (compiled, reload) = (versions, client.state()["compilation"].take());
        for _ in 0..50 {
            let next = random.usize(..METHODS);
            check(versions, next, random.u8(..8) == 0);
            let (other, version) = (random.usize(..METHODS), random.u8(..3));
            let changed = (versions[next] + random.u8(1..3)) % 3;
            (versions[other], versions[next]) = (version, changed);
            project.write(SUBJECTS, scripts(&versions).0);
            let reply = finished(&client, "hot_reload", json!({}));
            let edited = versions
                .iter()
                .zip(compiled)
                .filter(|(now, was)| *now != was);
            assert_eq!(reply["data"]["total"], edited.count(), "{reply}");
        }
        calls += check(versions, 0, true);
        let field = "last_domain_reload_after_unix_ms";
        assert_eq!(client.state()["compilation"][field], reload[field]);
        editor.reload();
    }
    check(versions, 0, true);
    eprintln!("1000 edits, 20 reloads, and {calls} calls from other threads");
    assert_eq!(editor.console(), Vec::<Value>::new());
}
