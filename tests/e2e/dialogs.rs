//! Reading and answering modal dialogs. The tests on real dialogs run in `cargo xtask dialogs`.

use serde_json::{Value, json};
use xtask::dialogs::WindowsTests;
use xtask::stand_in::Runtime;

use crate::harness::{
    Client, Display, InstalledUnity, Project, StandIn, Wine, assert_says, eventually, stand_in,
};

fn answer(client: &Client, id: &Value, button: &str) -> Value {
    let parameters = json!({"dialog_id": id, "button": button});
    let call = json!({"tool_name": "answer_dialog", "parameters": parameters});
    client.call("execute_custom_tool", call)
}

/// Waits for a dialog with that title, other than the one with the id `earlier`.
#[track_caller]
fn next_dialog(client: &Client, title: &str, earlier: &Value) -> Value {
    eventually(|| {
        Some(client.state()["dialog"].take())
            .filter(|dialog| dialog["title"] == title && dialog["dialog_id"] != *earlier)
    })
}

fn editor_on(display: &Display, project: &Project) -> StandIn {
    project.set(json!({"wait_seconds": 0}));
    StandIn::launch_on(Runtime::Mono, project, |command| {
        display.show(command);
    })
}

#[test]
fn where_no_dialog_can_be_read_the_state_says_so_and_nothing_is_pressed() {
    let project = Project::new();
    let editor = stand_in!(project);
    let client = project.client();
    editor.ask("freeze", "frozen");

    assert_eq!(client.wait_for_status("blocked")["dialog"], Value::Null);
    let refusal = answer(&client, &json!("dialog-0"), "OK");
    assert_says(&refusal["error"], "Nothing was pressed");
    // Windows always has its toolkit, and finds that no dialog is open.
    if cfg!(unix) {
        let state = client.resource("mcpforunity://editor/state");
        assert_says(&state["message"], "cannot be read");
        assert_eq!(refusal["code"], "dialog_not_answered");
    }
}

#[test]
fn answering_needs_an_editor_and_is_refused_in_read_only_mode() {
    let project = Project::new();
    let _server = project.serve();
    let (client, id) = (project.client(), json!("dialog-0"));
    assert_eq!(answer(&client, &id, "OK")["code"], "no_editor");
    project.set(json!({"read_only": true}));
    assert_eq!(answer(&client, &id, "OK")["code"], "read_only");
}

#[test]
#[ignore = "needs Xvfb and GTK 3: cargo xtask dialogs"]
fn a_question_is_reported_and_is_answered_only_by_its_id_and_label() {
    let (display, project) = (Display::start(), Project::new());
    project.add_fixtures("Dialogs");
    let editor = editor_on(&display, &project);
    let client = project.client();
    let (title, text) = ("Scène \"1\"", "Save <b>A & B</b>?\nIt has changed.");
    let ask = || {
        let question = json!({"title": title, "message": text, "ok": "Save", "cancel": "Don't"});
        client.call("ask_question", question)["job_id"].take()
    };
    let (first_job, second_job) = (ask(), ask());

    let dialog = next_dialog(&client, title, &Value::Null);
    let id = &dialog["dialog_id"];
    let expected = json!({
        "dialog_id": id, "title": title, "text": text, "buttons": ["Don't", "Save"], "is_progress": false,
    });
    assert_eq!(dialog, expected);
    for job in [&first_job, &second_job] {
        let pending = client.call("get_job", json!({"job_id": job}));
        assert_eq!(pending["data"]["dialog"], dialog);
        assert_says(&pending["message"], "answer_dialog");
        assert_says(&pending["message"], id.as_str().unwrap());
    }
    // This route needs no token, so it must not show what the dialog says.
    let health = Client::json(client.http("GET", "/health", &[], b""));
    let message = "The Editor is waiting for an answer to a dialog.";
    assert_eq!(health["message"], message);

    project.set(json!({"wait_seconds": 50, "read_only": true}));
    assert_eq!(answer(&client, id, "Save")["code"], "read_only");
    let state = client.resource("mcpforunity://editor/state");
    assert_says(&state["message"], "ask the user");
    project.set(json!({"wait_seconds": 50}));
    let misspelled = answer(&client, id, "save");
    assert_eq!(misspelled["code"], "invalid_argument");
    assert_eq!(misspelled["data"]["dialog"], dialog);

    assert_eq!(answer(&client, id, "Save")["data"]["pressed"], "Save");
    assert_eq!(client.outcome(&first_job)["data"]["accepted"], true);

    let identical = next_dialog(&client, title, id);
    assert_eq!(answer(&client, id, "Save")["code"], "stale_dialog");
    let pressed = answer(&client, &identical["dialog_id"], "Don't");
    assert_eq!(pressed["success"], true, "{pressed}");
    assert_eq!(client.outcome(&second_job)["data"]["accepted"], false);

    // The callback that finds no loop stays queued in GTK. It must do no harm when the next dialog runs it.
    editor.ask("freeze", "frozen");
    assert_eq!(client.wait_for_status("blocked")["dialog"], Value::Null);
    let late = answer(&client, &identical["dialog_id"], "Save");
    assert_says(&late["error"], "cannot be read");
    editor.ask("thaw", "thawed");
    editor.reload();

    // A dialog ends a wait, however long, but only once. After that, the caller may wait for the user.
    project.set(json!({"wait_seconds": 3600}));
    let pending = client.call("ask_question", json!({}));
    assert_eq!(pending["data"]["dialog"]["title"], "Question");
    let follow = json!({"job_id": pending["job_id"], "wait_seconds": 3600});
    let waiting = client.call_in_background("get_job", follow);
    let queued = client.call("ask_question", json!({"title": "Next"}));
    assert_eq!(queued["data"]["dialog"], pending["data"]["dialog"]);
    answer(&client, &pending["data"]["dialog"]["dialog_id"], "OK");
    assert_eq!(waiting.join().unwrap()["data"]["accepted"], true);
    let follow = json!({"job_id": queued["job_id"], "wait_seconds": 3600});
    let next = client.call("get_job", follow)["data"]["dialog"].take();
    assert_eq!(next["title"], "Next");
    answer(&client, &next["dialog_id"], "Cancel");
    assert_eq!(client.outcome(&queued["job_id"])["data"]["accepted"], false);
    assert_eq!(editor.console(), [] as [Value; 0]);
    editor.quit();
}

#[test]
#[ignore = "needs Xvfb and GTK 3: cargo xtask dialogs"]
fn a_progress_bar_a_window_shown_again_and_a_busy_thread_get_no_click() {
    let (display, project) = (Display::start(), Project::new());
    project.add_fixtures("GtkWindows");
    let _editor = editor_on(&display, &project);
    let client = project.client();
    let job = client.call("gtk_windows", json!({}))["job_id"].take();
    project.set(json!({"wait_seconds": 50}));
    let end_stage = |stage: &str| project.write(stage, "");

    let progress = json!({
        "dialog_id": null, "title": "Importing", "text": "Hero.fbx", "buttons": [], "is_progress": true,
    });
    assert_eq!(next_dialog(&client, "Importing", &json!("")), progress);
    end_stage("progress");

    let first = next_dialog(&client, "Overwrite", &Value::Null);
    assert_eq!(first["text"], "It exists.\nAssets/Hero.fbx");
    assert_eq!(first["buttons"], json!(["Yes", "Keep both"]));
    end_stage("shown");
    let id = next_dialog(&client, "Overwrite", &first["dialog_id"])["dialog_id"].take();
    let stale = answer(&client, &first["dialog_id"], "Yes");
    assert_eq!(stale["code"], "stale_dialog");

    end_stage("shown-again");
    project.wait_for_effect("busy");
    assert_eq!(answer(&client, &id, "Yes")["code"], "dialog_not_answered");
    end_stage("busy");

    // The dialog is seen to close although the thread goes straight on to other work.
    assert_eq!(
        next_dialog(&client, "Overwrite", &Value::Null)["dialog_id"],
        id
    );
    let pressed = answer(&client, &id, "Keep both");
    assert_eq!(pressed["data"]["pressed"], "Keep both", "{pressed}");
    end_stage("busy-after-answer");
    assert_eq!(client.outcome(&job)["data"]["response"], 2);
}

#[test]
#[ignore = "needs Xvfb and GTK 3: cargo xtask dialogs"]
fn the_selftest_answers_its_own_dialog() {
    let (display, project) = (Display::start(), Project::new());
    let _unity = InstalledUnity::for_project(&project);
    let mut command = project.cli();
    (display.show(&mut command).current_dir(project.root()))
        .env("TMPDIR", project.root().parent().unwrap())
        .env_remove("UNITY_EDITOR")
        .args(["selftest", "--window", "answer_dialog"]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("passed   answer_dialog - "), "{printed}");
}

#[test]
#[ignore = "needs Xvfb, Wine and MinGW: cargo xtask dialogs"]
fn the_win32_tests_pass_under_wine() {
    let tests = WindowsTests::build("win32-tests").unwrap();
    let (display, scratch) = (Display::start(), tempfile::tempdir().unwrap());
    let wine = Wine::install(scratch.path().join("wine"), |library| {
        Ok(std::fs::copy(&tests.random_library, library).map(drop)?)
    })
    .unwrap();
    // Wine's desktop process was started without a display.
    wine.stop();
    let mut program = wine.tool("wine");
    let output = display.show(&mut program).arg(&tests.program).output();
    let output = output.unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    assert!(printed.contains("All passed."), "{printed}");
    eprintln!("{printed}");
}
