use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{Editor, Project, assert_says};

struct Ran {
    code: i32,
    out: String,
    errors: Value,
}

/// Runs from deep inside the project, with a proxy set that nothing may use.
fn run(project: &Project, words: &[&str]) -> Ran {
    let mut cli = project.cli();
    cli.args(words).current_dir(project.path("Assets/Scripts"));
    let output = cli
        .env("http_proxy", "http://127.0.0.1:1")
        .env_remove("no_proxy")
        .env_remove("NO_PROXY")
        .output()
        .unwrap();
    Ran {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap().into(),
    }
}

#[track_caller]
fn json_of(project: &Project, words: &[&str], code: i32) -> Value {
    let ran = run(project, words);
    assert_eq!(ran.code, code, "{} {}", ran.out, ran.errors);
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn the_commands_of_mcp_for_unity_answer_with_flags_before_or_after() {
    let project = Project::new();
    assert_eq!(
        json_of(&project, &["status", "-f", "json"], 1)["code"],
        "no_editor"
    );
    let _editor = Editor::start(&project);
    let port = project
        .client()
        .address()
        .rsplit_once(':')
        .unwrap()
        .1
        .to_owned();

    assert_says(
        &run(&project, &["status"]).out.into(),
        "The Editor is ready.",
    );
    assert_says(
        &run(&project, &["instance", "list"]).out.into(),
        "  • My MVP (1) é@",
    );
    let listed = json_of(&project, &["--format", "json", "instances"], 0);
    assert_eq!(listed["instances"][0]["project"], "My MVP (1) é");
    assert!(listed["instances"][0]["unity_version"].is_string());
    let tools = run(&project, &["tool", "list"]).out;
    assert!(tools.starts_with("Custom tools (") && tools.contains("] greet\n"));
    assert_eq!(run(&project, &["custom_tool", "list"]).out, tools);
    assert!(
        run(&project, &["tool", "list", "-f", "table"])
            .out
            .starts_with("name ")
    );

    let greet = [
        "editor",
        "custom-tool",
        "greet",
        "-p",
        "{'name': 'Ada'}",
        "--format=json",
        "--port",
        &port,
    ];
    assert_eq!(json_of(&project, &greet, 0)["message"], "Hello, Ada!");
    let raw = json_of(
        &project,
        &[
            "-p",
            &port,
            "raw",
            "countdown",
            "{\"steps\":",
            "8}",
            "-f",
            "json",
        ],
        0,
    );
    assert_eq!(
        (&raw["status"], &raw["result"]["message"]),
        (&json!("success"), &json!("Lift-off."))
    );
    let python = [
        "raw",
        "echo_raw_tool",
        "{'a': True, 'b': 'True', 'c': None}",
        "-f",
        "json",
    ];
    assert_eq!(
        json_of(&project, &python, 0)["result"]["data"],
        json!({"a": true, "b": "True", "c": null})
    );
    run(
        &project,
        &[
            "call",
            "log",
            "--lines",
            "error \u{1b}[2J",
            "--lines",
            "log b",
        ],
    );
    let console = run(&project, &["editor", "console", "--type", "error"]);
    assert_eq!(console.out, "1 of 1 messages.\n- error \\u001b[2J\n");
    assert_says(
        &run(&project, &["completions", "bash"]).out.into(),
        "custom-tool",
    );
}

#[test]
fn a_failed_command_says_why_and_exits_non_zero() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    project.write("Assets/Typo.cs", "class Typo { int }");
    for (words, code, cause) in [
        (
            &["editor", "custom-tool", "gret"][..],
            1,
            "Did you mean 'greet'?",
        ),
        (
            &["editor", "custom-tool", "greet", "--params", "[1]"],
            1,
            "not a JSON object",
        ),
        (
            &["editor", "custom-tool", "greet", "--port", "1"],
            1,
            "No running Editor is \"1\"",
        ),
        (&["editor", "refresh"], 1, "Assets/Typo.cs(1,18)"),
        (&["editor", "menu", "No/Such"], 1, "No/Such"),
        (&["call", "greet"], 2, "--name <STRING>"),
        (&["call", "greet", "--nmae", "Ada"], 2, "--name"),
        (
            &["call", "greet", "--name", "@absent.txt"],
            1,
            "cannot read absent.txt",
        ),
        (
            &["call", "greet", "--name", "Ada", "--instance", "Other"],
            1,
            "Choose among",
        ),
        (&["status", "--host", "example.test"], 1, "own machine"),
        (&["jobs", "get", "nope"], 1, "There is no job"),
    ] {
        let ran = run(&project, words);
        assert_eq!(ran.code, code, "{words:?}: {}", ran.errors);
        assert_says(&ran.errors, cause);
    }
    let failed = json_of(&project, &["editor", "refresh", "-f", "json"], 1);
    assert_eq!(failed["result"]["data"]["compile"]["status"], "failed");
}

#[test]
fn call_takes_its_flags_and_help_from_the_schema() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let help = Value::from(run(&project, &["call", "typed", "--help"]).out);
    assert_says(&help, "--count <INTEGER>");
    assert_says(&help, "How many [default: 7]");
    let unlisted = run(&project, &["call", "manage_prefabs", "--help"]).out;
    assert_says(&unlisted.into(), "--prefab-path");
    assert_says(&run(&project, &["call"]).out.into(), "greet: Greets");

    let text: Vec<u8> = "\u{FEFF}--é $(x)\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    project.write("Assets/Scripts/name.txt", text);
    let words = [
        "call",
        "typed",
        "--format",
        "json",
        "--name",
        "@name.txt",
        "--count",
        "-3",
        "--findAll",
        "--scale",
        "[1,2,3]",
        "--tags",
        "@@a",
        "--tags",
        "b",
        "--value",
        "0.50",
    ];
    let mut data = json_of(&project, &words, 0)["data"].take();
    let got = ["name", "count", "findAll", "tags", "value"].map(|name| data[name].take());
    assert_eq!(
        json!(got),
        json!(["--é $(x)\r\n", -3, true, ["@a", "b"], 0.5])
    );
    assert_eq!(data["scale"]["z"], 3.0);
}

#[test]
fn file_tools_work_with_no_editor() {
    let project = Project::new();
    let create = [
        "call",
        "create_script",
        "--path",
        "Assets/New.cs",
        "--contents",
        "class New { }",
        "-f",
        "json",
    ];
    assert_eq!(json_of(&project, &create, 0)["success"], true);
    assert_eq!(project.read("Assets/New.cs").trim(), "class New { }");
    assert_eq!(json_of(&project, &create, 1)["success"], false);
}

#[test]
fn a_time_limit_leaves_the_job_and_ctrl_c_cancels_it() {
    let project = Project::new();
    let _editor = Editor::start(&project);
    let left = json_of(
        &project,
        &[
            "call",
            "await_gate",
            "--id",
            "a",
            "--timeout",
            "0",
            "-f",
            "json",
        ],
        1,
    );
    let job = left["data"]["job_id"].as_str().unwrap();
    assert_eq!(
        json_of(&project, &["jobs", "-f", "json"], 0)["data"]["open"][0]["job_id"],
        job
    );

    if cfg!(unix) {
        let mut cli = project.cli();
        cli.args(["call", "poll_until_gate", "--id", "b", "-f", "json"]);
        let waiting = cli
            .current_dir(project.root())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        project.client().wait_for_jobs(&["running", "polling"]);
        let interrupt = std::process::Command::new("kill")
            .args(["-INT", &waiting.id().to_string()])
            .status();
        assert!(interrupt.unwrap().success());
        let output = waiting.wait_with_output().unwrap();
        assert!(!output.status.success());
        assert_eq!(
            serde_json::from_slice::<Value>(&output.stdout).unwrap()["code"],
            "cancelled"
        );
    }
    project.open_gate();
    assert_eq!(
        json_of(&project, &["jobs", "get", job, "-f", "json"], 0)["message"],
        "Through."
    );
}
