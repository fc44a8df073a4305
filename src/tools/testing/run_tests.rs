//! `run_tests` compiles the scripts and then runs the tests, as one job.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::report::{View, report, status_of};
use super::runs::{Mode, RUN_TESTS, Runs};
use crate::dispatch::{Context, Departure, Extension, Family, RustTool, follow};
use crate::editor::freshness::StaleCode;
use crate::editor::job::JobState;
use crate::editor::presence::FLAG_PLAYING;
use crate::editor::unix_ms;
use crate::reply::{Code, Failure, Object, Outcome, Reply};
use crate::tools::shared::{compiling, warnings};

/// A call that does not ask to wait still waits this long for the run to begin, so that it can
/// report a refusal.
const WAIT_FOR_START: Duration = Duration::from_secs(2);

pub fn register(family: &mut Family) {
    let tool = RustTool::action(
        RUN_TESTS,
        "Compile, then run tests. Failures come with file and line. Matching no test is an error.",
        run_tests,
    );
    family.add(tool.listed_in("testing").waits_with(wait_if_asked));
    family.add_extension(Extension::of(RUN_TESTS).internal(no_test_framework));
}

#[derive(Deserialize, JsonSchema)]
struct RunTests {
    /// EditMode by default.
    mode: Option<Mode>,
    /// Full names of tests or classes.
    test_names: Option<Vec<String>>,
    /// Regexes for full names.
    group_names: Option<Vec<String>>,
    /// Regexes for categories.
    #[schemars(extend("x-unlisted" = true))]
    category_names: Option<Vec<String>>,
    /// Assemblies, without .dll.
    #[schemars(extend("x-unlisted" = true))]
    assembly_names: Option<Vec<String>>,
    /// Milliseconds for the first test to begin: 120000 by default.
    #[schemars(extend("x-unlisted" = true))]
    init_timeout: Option<i32>,
    /// Let a PlayMode run save assets that have unsaved changes.
    #[schemars(extend("x-unlisted" = true))]
    save_assets: Option<bool>,
    /// Compile even if assets lose data.
    #[schemars(extend("x-unlisted" = true))]
    allow_data_loss: Option<bool>,
    /// Cancel the run that is under way, and start none.
    #[schemars(extend("x-unlisted" = true))]
    clear_stuck: Option<bool>,
    #[serde(flatten)]
    view: View,
}

async fn run_tests(context: Context, arguments: RunTests) -> Outcome {
    let (job, runs) = (context.job(), context.state::<Runs>());
    if arguments.clear_stuck == Some(true) {
        return Ok(cancel_current(&context));
    }
    if arguments.init_timeout.is_some_and(|it| it < 1) {
        let message = "Argument 'init_timeout' must be at least 1, in milliseconds.";
        return Err(Failure::new(Code::InvalidArgument, message));
    }
    let mode = arguments.mode.unwrap_or_default();
    runs.begin(job, mode)?;
    let losses = context
        .editor
        .losses
        .allow_if(arguments.allow_data_loss)
        .await;
    let reply = compile_and_run(&context, mode, &arguments).await?;
    let reply = warnings::add(&context, reply, losses);

    let mut reply = reply.into_value();
    let result = reply["data"]["result"].clone();
    if let Some(results) = result["results"].as_array() {
        reply["data"]["result"]["results"] = arguments.view.select(results);
        runs.keep_result(job, result);
    }
    let reply: Reply = serde_json::from_value(reply).expect("it was a reply");
    let status = status_of(&reply);
    Ok(reply
        .with_datum("job_id", job.id.as_str())
        .with_datum("status", status)
        .with_datum("mode", json!(mode))
        .with_datum("finished_unix_ms", unix_ms()))
}

async fn compile_and_run(context: &Context, mode: Mode, arguments: &RunTests) -> Outcome {
    let editor = &context.editor;
    let presence = editor.link.observe().await;
    context.require_editor(RUN_TESTS)?;
    // This is checked here as well as in C#, because a compile would reload the scripts while the game runs.
    if presence.has(FLAG_PLAYING) {
        let message = "Tests cannot start in Play mode. Stop it with manage_editor first.";
        return Err(Failure::new(Code::PlayMode, message));
    }
    context.start_waiting()?;
    editor
        .jobs
        .note_progress(context.job(), "Compiling".to_owned());
    let compiled = compiling::without_patches(context).await;
    if !compiled.is_success() {
        let message = format!("No test ran. {}", compiled.message());
        return Ok(compiled.with_message(message));
    }
    let tested = editor.scan_scripts().await.fingerprint();
    if let Some(stale) = editor.stale_code() {
        let message = format!("No test ran. {}", stale.message);
        return Err(Failure::new(Code::StaleCode, message));
    }

    let mut request: Object = serde_json::from_value(json!({
        "mode": mode,
        "test_names": arguments.test_names,
        "group_names": arguments.group_names,
        "category_names": arguments.category_names,
        "assembly_names": arguments.assembly_names,
        "init_timeout": arguments.init_timeout,
        "save_assets": arguments.save_assets,
    }))
    .expect("it is an object");
    request.retain(|_, value| !value.is_null());
    let reply = context.call_editor(RUN_TESTS, request).await?;
    let is_outdated = editor.scan_scripts().await.fingerprint() != tested;
    let stale = is_outdated.then(|| StaleCode {
        reason: "changed_meanwhile",
        message: "Scripts changed during the run, so these results may be for the \
                  earlier code. Run the tests again."
            .to_owned(),
    });
    Ok(reply.with_some("stale_code", stale))
}

fn no_test_framework() -> Failure {
    let message = "This project lacks the Unity Test Framework. \
                   Add com.unity.test-framework with manage_packages.";
    Failure::new(Code::NoTestFramework, message)
}

fn cancel_current(context: &Context) -> Reply {
    let Some(run) = context.state::<Runs>().current() else {
        return Reply::success("No test run is under way.", json!({ "cleared": false }));
    };
    context.editor.jobs.cancel(&run.job);
    let data = json!({ "cleared": true, "cancelled_job_id": run.job.id });
    Reply::success("Cancelled the test run.", data)
}

/// Waits for the verdict only if the caller asks for that, and otherwise only until the run has
/// begun.
async fn wait_if_asked(context: Context, view: View) -> Outcome {
    let (job, caller) = (context.job(), &context.caller);
    let departure = match caller.wait.or(view.wait(&context)) {
        Some(wait) => follow::wait_for(&context, job, wait, caller).await,
        None => {
            let mut changes = job.changes();
            let begun = changes.wait_for(|job| job.state == JobState::Polling);
            tokio::select! {
                departure = follow::wait_for(&context, job, WAIT_FOR_START, caller) => departure,
                () = async { drop(begun.await) } => None,
            }
        }
    };
    if departure == Some(Departure::Cancelled) {
        context.editor.jobs.withdraw(job);
    }
    Ok(report(&context, job, &view).await)
}
