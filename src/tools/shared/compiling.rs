//! Makes Unity compile what changed, and turns the result into a reply.

use std::time::Duration;

use serde_json::json;

use crate::csharp::diagnostic::CompileStatus;
use crate::dispatch::{Context, status};
use crate::editor::freshness::{Refresh, Turn};
use crate::editor::presence::FLAG_COMPILE_FAILED;
use crate::reply::{Code, Failure, Reply};

const COMPILE_DEADLINE: Duration = Duration::from_secs(10 * 60);

pub async fn verdict(context: &Context, how: Refresh) -> Reply {
    verdict_after(context, context.editor.compile(how)).await
}

/// Like [`verdict`], but it succeeds only if the loaded code has no patch or trace afterwards.
pub async fn without_patches(context: &Context) -> Reply {
    let editor = &context.editor;
    editor.scan_scripts().await;
    let how = Refresh {
        force_compile: editor.patched().is_some() && !editor.has_uncompiled_scripts(),
        ..Refresh::default()
    };
    let verdict = verdict(context, how).await;
    if verdict.is_success() && editor.patched().is_some() {
        let message = "The loaded code is patched, and Unity has not reloaded it. \
                       Call refresh_unity, and then try again.";
        return Failure::new(Code::StaleCode, message).into();
    }
    verdict
}

pub async fn verdict_after(
    context: &Context,
    compile: impl Future<Output = Result<Turn, Failure>>,
) -> Reply {
    let editor = &context.editor;
    let _turn = match tokio::time::timeout(COMPILE_DEADLINE, compile).await {
        Ok(Ok(turn)) => turn,
        Ok(Err(failure)) => return failure.into(),
        Err(_) => {
            let doing = status::describe(context, &editor.link.observe().await);
            let message = format!(
                "Unity did not finish compiling in 10 minutes. {doing} \
                 A dialog, such as the API updater's, can hold a compile up."
            );
            return Failure::new(Code::CompileTimeout, message).into();
        }
    };

    let presence = editor.link.presence().clone();
    if presence.is_reload_deferred() && editor.has_uncompiled_scripts() {
        let message = "Unity has put the compile off, as it can in Play mode and during tests. \
                       Call refresh_unity when that ends, or check_scripts now.";
        return Failure::new(Code::CompileDeferred, message).into();
    }
    let has_failed = presence.has(FLAG_COMPILE_FAILED);
    if !has_failed
        && editor.has_uncompiled_scripts()
        && let Some(stale) = editor.stale_code()
    {
        let message = format!(
            "There is no compile result for the current scripts. {}",
            stale.message
        );
        return Reply::from(Failure::new(Code::StaleCode, message))
            .with_some("stale_code", Some(stale));
    }
    let verdict = editor
        .output
        .lock()
        .take_verdict(has_failed, context.project.root());
    let message = match verdict.status {
        CompileStatus::Failed => {
            let errors = verdict.describe_errors();
            let message =
                format!("The Editor keeps its old code: the compile failed with {errors}");
            let failure = Reply::from(Failure::new(Code::CompileFailed, message));
            return failure.with_datum("compile", verdict.to_value());
        }
        _ if presence.is_reload_deferred() => "Compiled, but Unity has put off the reload.",
        CompileStatus::Succeeded => "Compiled, and the new code is loaded.",
        CompileStatus::Unchanged => "No script has changed since the last compile.",
    };
    Reply::success(message, json!({ "compile": verdict.to_value() }))
        .with_some("stale_code", editor.stale_code())
}
