//! Compiles one patch from the edits and the traces, and has the Editor put it in place of the last one.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::changes::{self, needs_reload, refusal};
use crate::csharp::compile::solution::Solution;
use crate::csharp::diagnostic::{CompileStatus, Verdict};
use crate::csharp::inputs::Inputs;
use crate::csharp::patch::{self, Patch};
use crate::dispatch::{Call, Context};
use crate::editor::patches::Patched;
use crate::reply::{Code, Failure, Object, Reply};

/// The C# command that replaces the redirections.
pub const APPLY_COMMAND: &str = "hot_reload.apply";

pub struct Applied {
    pub patched: Arc<Patched>,
    pub patches: Vec<Patch>,
    /// The methods whose former code has a loop, in which another thread may still be.
    pub looping: Vec<String>,
    pub frame: Value,
}

/// The scripts on disk, and those that the loaded assemblies were compiled from.
#[derive(Clone)]
pub struct Versions {
    pub on_disk: Arc<Inputs>,
    pub loaded: Arc<Inputs>,
}

impl Versions {
    /// Waits for a compile that is under way, since that decides which code is loaded.
    pub async fn now(context: &Context) -> Result<Self, Failure> {
        let editor = &context.editor;
        if editor.link.presence().is_in_transition() {
            editor.wait_until_idle().await;
        }
        require_no_tests(context)?;
        let on_disk = editor.scan_scripts().await;
        let obstacle = |kind, reason| needs_reload(vec![refusal("The Editor", kind, reason)]);
        if editor.link.presence().is_reload_deferred() {
            let reason = "The Editor has compiled newer scripts, and has put off loading them.";
            return Err(obstacle("reload_deferred", reason));
        }
        let reason = "The Editor loaded its code after a failed compile, so the text of that code is not known.";
        let loaded =
            (editor.loaded_scripts()).ok_or_else(|| obstacle("unknown_baseline", reason))?;
        Ok(Self { on_disk, loaded })
    }
}

pub fn require_no_tests(context: &Context) -> Result<(), Failure> {
    let is_testing = context.editor.link.presence().is_testing();
    if !is_testing && context.exclusive_job().is_none() {
        return Ok(());
    }
    let message = "Nothing was changed, because tests never run on patched code. Call wait_for, and then try again.";
    Err(Failure::new(Code::TestsRunning, message))
}

/// Makes the loaded code run the `texts` and the `traces` of `wanted`, and no other patch. The caller holds the
/// turn. `call` is admitted again at the last moment, since the user may have forbidden it meanwhile.
pub async fn apply(
    context: &Context,
    call: Call,
    versions: Versions,
    wanted: Patched,
) -> Result<Applied, Failure> {
    let stop = CancellationToken::new();
    // This future is dropped when the job is cancelled or the server stops.
    let _stop_compiler = stop.clone().drop_guard();
    // The job stays queued meanwhile: nothing has changed, so it can be cancelled cleanly.
    let without_job = context.without_job();
    let compiling = without_job.run_blocking(move |context| {
        let patches = compile(context, &versions, &wanted, &stop)?;
        Ok((described(wanted, &patches)?, patches))
    });
    let (patched, patches) = compiling.await?;
    send(context, call, patched, patches).await
}

pub async fn send(
    context: &Context,
    call: Call,
    patched: Patched,
    patches: Vec<Patch>,
) -> Result<Applied, Failure> {
    let (patched, earlier) = (Arc::new(patched), context.editor.patched());
    let cleared = (earlier.iter().flat_map(|it| &it.assemblies))
        .filter(|it| !patched.assemblies.contains(it))
        .map(|target| json!({"target": target, "methods": []}));
    let all = Value::from_iter(patches.iter().map(|it| json!(it)).chain(cleared));
    let arguments = [
        ("patches", all),
        ("has_edits", patched.scripts.is_some().into()),
    ];
    let arguments = Object::from_iter(arguments.map(|(name, value)| (name.to_owned(), value)));

    context.admit(&call)?;
    require_no_tests(context)?;
    context.editor.propose_patch(patched.clone());
    let mut reply = context.call_editor(APPLY_COMMAND, arguments).await?;
    if !reply.is_success() {
        return Err(failure_of(reply));
    }
    let frame = reply.take_datum("frame").unwrap_or_default();
    let looping = reply.take_datum("looping").unwrap_or_default();
    Ok(Applied {
        patched,
        patches,
        looping: serde_json::from_value(looping).unwrap_or_default(),
        frame,
    })
}

fn failure_of(mut reply: Reply) -> Failure {
    match reply.take_datum("refusals") {
        Some(Value::Array(refusals)) => needs_reload(refusals),
        _ if reply.has_code(Code::Interrupted) => Failure::new(Code::Interrupted, reply.message()),
        _ => Failure::new(Code::EditorError, reply.message()),
    }
}

fn compile(
    context: &Context,
    versions: &Versions,
    wanted: &Patched,
    stop: &CancellationToken,
) -> Result<Vec<Patch>, Failure> {
    if wanted.texts.is_empty() && wanted.traces.is_empty() {
        return Ok(Vec::new());
    }
    let scripts = changes::scripts(context, &wanted.texts, &versions.on_disk, &versions.loaded)?;
    let traces = Vec::from_iter(wanted.traces.iter().map(|it| patch::Trace {
        id: it.id,
        target: it.target.clone(),
        member: it.member.clone(),
    }));
    let solution = Solution::load(&context.workspace)?;
    match patch::compile(&solution, &scripts, &traces, stop)? {
        patch::Outcome::Patches(patches) => Ok(patches),
        patch::Outcome::Refused(refusals) => {
            let refusals = (refusals.iter()).map(|it| refusal(&it.member, &it.kind, &it.message));
            Err(needs_reload(refusals.collect()))
        }
        patch::Outcome::Errors(diagnostics) => {
            let verdict = Verdict::new(CompileStatus::Failed, diagnostics);
            let errors = verdict.describe_errors();
            let message = format!("Nothing was changed, because the compiler found {errors}");
            let data = json!({"compile": verdict.to_value()});
            Err(Failure::new(Code::CompileFailed, message).with_data(data))
        }
    }
}

/// Adds to `wanted` the methods that the compiler found for it.
fn described(mut wanted: Patched, patches: &[Patch]) -> Result<Patched, Failure> {
    let methods = || patches.iter().flat_map(|it| &it.methods);
    wanted.assemblies = patches.iter().map(|it| it.target.clone()).collect();
    wanted.edited = Vec::from_iter(methods().filter(|it| it.edited).map(|it| it.member.clone()));
    for trace in &mut wanted.traces {
        // Of two traces of one method, the compiler keeps only the later one.
        let Some(method) = methods().find(|it| it.trace == Some(trace.id)) else {
            let message = format!(
                "Nothing was changed, because {} is already traced.",
                trace.full_name
            );
            return Err(Failure::new(Code::InvalidArgument, message));
        };
        trace.full_name.clone_from(&method.member);
    }
    Ok(wanted)
}
