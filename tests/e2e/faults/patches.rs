//! Redirects methods on real Mono while other threads call them, between collections and reloads.

use serde_json::{Value, json};
use xtask::stand_in::Runtime;

use crate::harness::{Project, StandIn};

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
const SUM: &str = "x + x + x + x + x + x + x + x + x + x + # + x - x";

fn project_with(methods: usize) -> Project {
    let (mut members, mut replacements) = (String::new(), String::new());
    let (mut interfaces, mut bases, mut calls) = (String::new(), Vec::new(), Vec::new());
    for (index, [modifier, result, body, call]) in (0..methods).zip(SHAPES.iter().cycle()) {
        let body = |version: &str| body.replace("SUM", SUM).replace('#', version);
        members += &format!(
            "public {modifier} {result} M{index}(int x) {{ {} }}\n",
            body("0")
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

    let project = Project::new();
    project.add_fixtures("Churn");
    project.write("Assets/Subjects.cs", subjects);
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
    let kinds = "inlined inlined inlined synchronized generic burst struct_return static_constructor \
                 signature assembly_changed accepted";
    assert_eq!(judged["kinds"], json!(Vec::from_iter(kinds.split(' '))));
    assert_eq!(
        (&judged["later"], &judged["restored"]),
        (&json!(4), &json!(1))
    );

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
}

#[test]
#[ignore = "long: cargo xtask soak"]
fn a_thousand_patches_give_no_crash_and_no_wrong_result() {
    let project = project_with(50);
    let editor = StandIn::launch_on(Runtime::Mono, &project, |_| {});
    churn(&project, &editor, 20);
}
