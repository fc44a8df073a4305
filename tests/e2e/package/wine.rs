//! The Windows binaries of a release, under Wine.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use xtask::dist::trial;

use super::{PACKAGE, unpack};
use crate::harness::{Process, Project, Wine};

const ROOT: &str = r"D:\My MVP (1) é";

/// A Wine installation of its own, in which the project is at `ROOT`.
struct Windows {
    wine: Wine,
    project: Project,
}

impl Windows {
    fn new() -> Self {
        let project = Project::new();
        unpack(&trial::tarball(), &project.path(PACKAGE));
        let wine = Wine::install(project.root().with_file_name("wine"), |library| {
            trial::compile_for_windows("bcryptprimitives.c", &["-shared"], library)
        })
        .unwrap();
        let drive = project.path("../wine/dosdevices/d:");
        let _ = fs::remove_file(&drive);
        std::os::unix::fs::symlink(project.root().parent().unwrap(), drive).unwrap();
        Self { wine, project }
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = self.wine.tool(name);
        command.env("UNITY_MCP_HOME", r"D:\home");
        command
    }

    fn cli(&self) -> Command {
        let mut command = self.tool("wine");
        command.arg(shipped("unity-mcp.exe"));
        command
    }
}

fn shipped(file: &str) -> String {
    format!(r"{ROOT}\Packages\dev.unitymcp.native\Native~\windows-x64\{file}")
}

#[test]
#[ignore = "needs a release and Wine: cargo xtask dist-check"]
fn the_windows_library_is_loaded_by_path_and_serves_a_call_through_its_queue() {
    let windows = Windows::new();
    let project = &windows.project;
    trial::compile_for_windows("host.c", &["-municode"], &project.path("../host.exe")).unwrap();
    let echo = json!({
        "name": "echo", "description": "Gives its request back.", "source": "host.c",
        "schema": {"type": "object", "properties": {"text": {"type": "string"}}},
        "typed": false, "read_only": false, "enabled_by_default": true, "structured_output": true,
        "kind": "tool", "assembly": "Game", "built_in": false, "unlisted": false, "runs_code": false,
        "read_only_actions": [], "undoable_actions": [], "polled_actions": [], "urgent_actions": [],
        "max_poll_seconds": 0, "destructive": false, "always_load": false,
    });
    let editor = json!({
        "unity_version": "2022.3.0f1", "platform": "WindowsEditor", "is_batch_mode": false, "can_wake": true,
    });
    let catalogue = json!({"generation": 1, "editor": editor, "commands": [echo], "prompts": [], "problems": []});
    project.write("../start.json", json!({"project": ROOT}).to_string());
    project.write("../publish.json", catalogue.to_string());

    let mut host = Process::spawn(windows.tool("wine").args([
        r"D:\host.exe",
        &shipped("unity_mcp_native.dll"),
        r"D:\start.json",
        r"D:\publish.json",
    ]));
    assert_eq!(host.next_line(), "ready");
    let request = project.client().data("echo", json!({"text": "héllo"}));
    assert_eq!(request["command"], "echo");
    assert_eq!(request["arguments"], json!({"text": "héllo"}));

    host.send("");
    assert_eq!(host.next_line(), "stopped");
    assert!(host.exit_status().success());
    assert_eq!(project.instance(), None);
}

#[test]
#[ignore = "needs a release and Wine: cargo xtask dist-check"]
fn the_windows_cli_edits_a_script_by_a_drive_letter_path() {
    let windows = Windows::new();
    let project = &windows.project;
    project.write("Assets/A.cs", "class A\r\n{\r\n    int x = 1;\r\n}\r\n");
    let call = |tool: &str, arguments: Value| -> Value {
        let arguments = arguments.to_string();
        let mut cli = windows.cli();
        cli.args([
            "--project",
            ROOT,
            "--format",
            "json",
            "raw",
            tool,
            &arguments,
        ]);
        let output = cli.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let set_x = |uri: &str, digit: &str| {
        let sha = &call("get_sha", json!({"uri": uri}))["result"]["data"]["sha256"];
        let edit =
            json!({"startLine": 3, "startCol": 13, "endLine": 3, "endCol": 14, "newText": digit});
        call(
            "apply_text_edits",
            json!({"uri": uri, "edits": [edit], "precondition_sha256": sha}),
        );
        let expected = format!("class A\r\n{{\r\n    int x = {digit};\r\n}}\r\n");
        assert_eq!(project.read("Assets/A.cs"), expected);
    };

    set_x(&format!(r"{ROOT}\Assets\A.cs"), "2");
    let server = Process::spawn(windows.cli().args(["serve", ROOT]));
    assert!(server.next_line().starts_with("ready http"));
    set_x("file:///d:/My%20MVP%20(1)%20%C3%A9/Assets/A.cs", "3");

    let long = format!("Assets/{}B.cs", "A folder with a long name/".repeat(12));
    call(
        "create_script",
        json!({"path": long, "contents": "class B { }"}),
    );
    let comment = json!([{"op": "append", "text": "// Edited."}]);
    let folder = long.trim_end_matches("/B.cs");
    call(
        "script_apply_edits",
        json!({"name": "B", "path": folder, "edits": comment}),
    );
    assert!(project.read(&long).contains("// Edited."));
    call("delete_script", json!({"uri": long}));
    assert!(!project.path(&long).exists());
}
