//! `hot_reload` and `trace_method`, on a game that runs.

use serde_json::{Value, json};
use xtask::stand_in::Runtime;

use super::playtests::play;
use super::test_runs::{add_tests, run};
use crate::harness::{Client, Project, StandIn, assert_says, eventually, stand_in};

const SCRIPT: &str = "Assets/Racer.cs";

/// Mono ends the process if it is asked for the fields of this class, or for the locals of its method.
const CALLBACKS: &str = "public unsafe class Callbacks {
    public delegate*<int>[] table;
    public int Count(int count) { delegate*<int>[] found = null; while (count-- > 0) found = found ?? table; return found == null ? 0 : 1; }
}";

fn with_racer() -> Project {
    let project = Project::new();
    let source = xtask::workspace_root().join("tests/e2e/fixtures/HotReload/Racer.cs");
    project.write(SCRIPT, std::fs::read(source).unwrap());
    project.write("Assets/csc.rsp", "-unsafe");
    let definition = r#"{"name": "Native", "allowUnsafeCode": true}"#;
    project.write("Assets/Native/Native.asmdef", definition);
    project.write("Assets/Native/Callbacks.cs", CALLBACKS);
    project
}

fn edit(project: &Project, from: &str, to: &str) {
    let text = project.read(SCRIPT);
    assert!(text.contains(from), "the script lacks {from}");
    project.write(SCRIPT, text.replace(from, to));
}

/// Follows the job, since the first patch also starts the compiler.
fn call(client: &Client, tool: &str, arguments: Value) -> Value {
    let reply = client.call(tool, arguments);
    match reply["_mcp_status"].is_null() {
        true => reply,
        false => client.outcome(&reply["job_id"]),
    }
}

fn succeed(client: &Client, tool: &str, arguments: Value) -> Value {
    let reply = call(client, tool, arguments);
    assert_eq!(reply["success"], true, "{reply}");
    assert_eq!(reply["stale_code"], Value::Null, "{reply}");
    reply
}

fn patch(client: &Client) -> Value {
    succeed(client, "hot_reload", json!({}))
}

fn refusal(client: &Client) -> Value {
    let mut reply = call(client, "hot_reload", json!({}));
    assert_eq!(reply["code"], "needs_reload", "{reply}");
    reply["data"]["refusals"][0].take()
}

fn add_racer(client: &Client) {
    let racer = json!({
        "action": "create", "name": "Racer", "components_to_add": ["Racer"],
        "component_properties": {"Racer": {"spare": 9}},
    });
    succeed(client, "manage_gameobject", racer);
}

/// Returns the racer's fields after another frame, with the frame count.
fn racer(client: &Client) -> Value {
    let mut step = call(client, "manage_editor", json!({"action": "step"}));
    assert_eq!(step["success"], true, "{step}");
    let mut component = client.resource("mcpforunity://scene/gameobject/Racer/component/Racer");
    assert_eq!(component["success"], true, "{component}");
    let mut fields = component["data"]["component"]["properties"].take();
    fields["frame"] = step["data"]["frame_count"].take();
    fields
}

fn last_reload(client: &Client) -> Value {
    client.state()["compilation"]["last_domain_reload_after_unix_ms"].take()
}

fn is_patched(client: &Client) -> bool {
    client.state()["hot_reload"]["is_ahead_of_compile"] == true
}

#[test]
fn a_running_game_changes_its_behaviour_and_keeps_its_state() {
    let project = with_racer();
    let editor = stand_in!(project);
    let client = project.client();
    add_racer(&client);
    succeed(&client, "manage_editor", json!({"action": "play"}));
    let (before, reload) = (racer(&client), last_reload(&client));
    assert_eq!(
        before["report"],
        "body1 accessor1 lambda11 iterator1 async1 locked"
    );
    assert_eq!(patch(&client)["data"]["patched"], json!([]));

    for word in ["accessor", "lambda", "iterator", "async"] {
        edit(&project, &format!("{word}1"), &format!("{word}2"));
    }
    edit(&project, "\"body1\"", "Added()");
    edit(&project, "Sleep(10)", "Sleep(20)");
    edit(
        &project,
        "// New members go here.",
        "private string Added() => \"added\" + spare;",
    );
    edit(
        &project,
        "// Nothing goes wrong yet.",
        "\n\nthrow new InvalidOperationException();",
    );
    let patched = patch(&client);
    assert_eq!(patched["data"]["total"], 6, "{patched}");
    let notes = patched["data"]["notes"].as_array().unwrap();
    assert_eq!(notes.len(), 4, "{patched}");
    assert_says(&notes[3], "another thread is in a loop of Racer.Work()");
    assert_eq!(
        client.state()["hot_reload"]["patched"],
        patched["data"]["patched"]
    );
    // Unity's own refresh, as when the user clicks its window.
    editor.send("refresh");
    editor.ask("await-ticks 3", "ticked");
    let (after, changed) = (
        racer(&client),
        "added9 accessor2 lambda21 iterator2 async2 locked",
    );
    assert_eq!(after["report"], changed);
    for counter in ["laps", "frame"] {
        assert!(
            after[counter].as_u64() > before[counter].as_u64(),
            "{after}"
        );
    }
    let line = project
        .read(SCRIPT)
        .lines()
        .position(|it| it.starts_with("throw"));
    assert_says(&after["trace"], &format!("Racer.cs:{}", line.unwrap() + 1));
    succeed(&client, "greet", json!({"name": "Ada"}));

    let good = project.read(SCRIPT);
    let unsafely =
        |code| format!("unsafe {{ GC.KeepAlive({code}); }} throw new InvalidOperationException");
    let throw = "throw new InvalidOperationException";
    for (from, to, kind, words) in [
        (
            "public int laps;",
            "public int laps; int fuel;",
            "field",
            "fuel",
        ),
        ("\"locked\"", "\"open\"", "synchronized", "Locked"),
        (
            "\"accessor2\"",
            "default((HeightMap, HeightMap)).ToString()",
            "jit",
            "TypeLoadException",
        ),
        (
            throw,
            &unsafely("new delegate*<int>[1]"),
            "unsupported",
            "edited code has an array",
        ),
        (
            throw,
            &unsafely("new delegate*<int, void>*[1, 1]"),
            "unsupported",
            "edited code has an array",
        ),
        (
            throw,
            &unsafely("new List<delegate* unmanaged[Cdecl]<int>[]>()"),
            "unsupported",
            "edited code has an array",
        ),
        (
            throw,
            &unsafely("new Callbacks()"),
            "unsupported",
            "Native has an array",
        ),
    ] {
        project.write(SCRIPT, good.replace(from, to).replace("async2", "async3"));
        let refused = refusal(&client);
        assert_eq!(refused["kind"], kind, "{refused}");
        assert_says(&refused.to_string().into(), words);
    }
    project.write(SCRIPT, good.replace("from + by", "from + absent"));
    let failed = call(&client, "hot_reload", json!({}));
    assert_eq!(
        failed["data"]["compile"]["diagnostics"][0]["code"], "CS0103",
        "{failed}"
    );
    let stale = client.call("greet", json!({"name": "Ada"}));
    assert_eq!(stale["stale_code"]["reason"], "play_mode");
    assert_eq!(racer(&client)["report"], changed);

    // After Unity's own compile has failed, the loaded code is still what a patch starts from.
    assert_eq!(
        call(&client, "refresh_unity", json!({}))["code"],
        "compile_failed"
    );
    project.write(SCRIPT, good.replace("accessor2", "accessor1"));
    assert_says(&patch(&client)["data"]["restored"][0], "Name");
    assert_says(&racer(&client)["report"], "added9 accessor1");

    traces_are_paged_and_removable(&client);
    a_trace_keeps_away_from_arrays_of_function_pointers(&client);
    assert_eq!(last_reload(&client), reload);

    succeed(&client, "manage_editor", json!({"action": "stop"}));
    editor.ask("refresh", "loaded");
    assert!(!is_patched(&client));
}

fn traces_are_paged_and_removable(client: &Client) {
    let trace = |arguments: Value| succeed(client, "trace_method", arguments)["data"].take();
    for (method, code) in [
        ("Racer.Absent", "not_found"),
        ("Advance", "invalid_argument"),
    ] {
        assert_eq!(
            call(client, "trace_method", json!({"method": method}))["code"],
            code
        );
    }
    let traced = trace(json!({"method": "Racer.Advance"}))["traced"].take();
    assert_eq!(client.state()["hot_reload"]["traced"], traced);
    let frames = [(); 3].map(|()| racer(client));
    let first = trace(json!({"action": "read", "page_size": 2}));
    assert_eq!(first["total"], 3, "{first}");
    assert_eq!(
        first["calls"][1]["arguments"],
        json!({"from": frames[0]["laps"], "by": 1})
    );
    assert_eq!(first["calls"][1]["result"], frames[1]["laps"]);
    let rest = trace(json!({"action": "read", "cursor": first["next_cursor"]}));
    assert_eq!(rest["calls"][0]["result"], frames[2]["laps"]);
    assert_eq!(rest["next_cursor"], Value::Null);
    assert_eq!(trace(json!({"action": "stop"}))["traced"], json!([]));
    assert_eq!(
        call(client, "trace_method", json!({"action": "read"}))["code"],
        "not_found"
    );
    assert_says(&racer(client)["report"], "added9");
}

fn a_trace_keeps_away_from_arrays_of_function_pointers(client: &Client) {
    let refused = call(client, "trace_method", json!({"method": "Callbacks.Count"}));
    assert_says(&refused["message"], "array of function pointers");
    let listing = json!({"action": "get_type", "class_name": "Callbacks"});
    assert_says(
        &client.call("unity_reflect", listing)["message"],
        "Declare the array as IntPtr[]",
    );
    succeed(client, "trace_method", json!({"method": "Racer.Stumble"}));
    racer(client);
    let read = succeed(client, "trace_method", json!({"action": "read"}));
    let things = &read["data"]["calls"][0]["arguments"]["things"];
    assert_eq!(things[0], "(Callbacks)", "{read}");
    assert!(things[1].is_object(), "{read}");
}

#[test]
fn in_edit_mode_a_patch_causes_no_refresh_until_a_game_or_a_test_needs_one() {
    let project = with_racer();
    add_tests(&project, "1.4.5");
    project.add_fixtures("PatchedBuilds");
    let editor = stand_in!(project);
    let client = project.client();
    add_racer(&client);
    let scene = json!({"action": "save", "path": "Assets/Track.unity"});
    succeed(&client, "manage_scene", scene);
    let reload = last_reload(&client);

    let edits = json!([{"op": "replace_method", "methodName": "Advance", "replacement": "[MethodImpl(MethodImplOptions.NoInlining)]\nprivate int Advance(int from, int by) => -5;"}]);
    let arguments =
        json!({"name": "Racer", "path": "Assets", "edits": edits, "options": {"refresh": "none"}});
    assert_eq!(
        client.data("script_apply_edits", arguments)["scheduledRefresh"],
        false
    );
    for (settings, code) in [
        (
            json!({"allow_code_execution": false}),
            "code_execution_disabled",
        ),
        (json!({"read_only": true}), "read_only"),
    ] {
        project.set(settings);
        assert_eq!(client.call("hot_reload", json!({}))["code"], code);
        assert_eq!(
            client.call("trace_method", json!({"method": "Racer.Start"}))["code"],
            code
        );
    }
    project.set(json!({}));
    assert_says(&patch(&client)["data"]["patched"][0], "Racer.Advance");
    succeed(&client, "greet", json!({"name": "Ada"}));
    assert_eq!(last_reload(&client), reload);

    let good = project.read(SCRIPT);
    project.write("Assets/New.cs", "class New { }");
    assert_eq!(refusal(&client)["kind"], "added_file");
    std::fs::remove_file(project.path("Assets/New.cs")).unwrap();
    edit(&project, "[SerializeField] private int spare = 7;", "");
    assert_eq!(
        call(&client, "refresh_unity", json!({}))["code"],
        "would_lose_data"
    );
    project.write(SCRIPT, good);

    succeed(&client, "manage_editor", json!({"action": "play"}));
    assert!(!is_patched(&client));
    assert_eq!(racer(&client)["laps"], -5);
    succeed(&client, "manage_editor", json!({"action": "stop"}));

    edit(&project, "=> -5", "=> -6");
    patch(&client);
    let playtest = json!({"steps": [{"frames": 2}], "then": "pause"});
    assert_eq!(play(&client, playtest)["success"], true);
    assert!(!is_patched(&client));
    assert_eq!(racer(&client)["laps"], -6);
    succeed(&client, "manage_editor", json!({"action": "stop"}));

    no_build_runs_patched_code(&project, &editor, &client);

    // Unity sees no change in an edit that is taken back, but the patch must go.
    edit(&project, "body1", "body2");
    patch(&client);
    edit(&project, "body2", "body1");
    let tested = run(&client, json!({"test_names": ["Absent"]}));
    assert_eq!(tested["code"], "no_tests", "{tested}");
    assert!(!is_patched(&client));

    edit(&project, "body1", "body3");
    patch(&client);
    editor.ask("menu Tests/Run Waiting", "menu");
    eventually(|| (!is_patched(&client)).then_some(()));
    project.open_gate();
}

fn no_build_runs_patched_code(project: &Project, editor: &StandIn, client: &Client) {
    let change = |from, to| {
        edit(project, from, to);
        patch(client);
    };
    change("stamp1", "stamp2");
    let build = json!({"action": "build", "scenes": ["Assets/Track.unity"]});
    succeed(client, "manage_build", build);
    assert!(!is_patched(client));

    // This reads past the events of the earlier reloads.
    editor.ask("stats", "stats");
    change("stamp2", "stamp3");
    editor.ask("menu Builds/Player", "loaded");
    change("stamp3", "stamp4");
    editor.ask("menu Builds/Content", "loaded");
    editor.ask("menu Builds/Content", "menu");
    let effects = project.effects();
    let stamps = [
        "player stamp2",
        "Failed stamp2",
        "content stamp3",
        "content stamp4",
    ];
    assert_eq!(effects, stamps);
    assert_says(
        &json!(editor.console()).to_string().into(),
        "removed for this build",
    );
}

#[test]
fn on_dotnet_a_patch_is_refused() {
    let project = with_racer();
    let _editor = StandIn::launch_on(Runtime::Dotnet, &project, |_| {});
    let client = project.client();
    succeed(&client, "greet", json!({"name": "Ada"}));
    edit(&project, "body1", "body2");
    assert_eq!(refusal(&client)["kind"], "runtime");
    assert!(!is_patched(&client));
}
