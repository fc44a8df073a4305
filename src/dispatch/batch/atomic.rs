//! Runs an atomic batch. The Editor keeps one tick open and takes only this batch's steps, so nothing else
//! can run between two steps. The checks and the references are still handled in Rust.

use serde_json::{Value, json};

use super::{Results, Step, references};
use crate::dispatch::{Call, Context, EditorCall, Role, Tool};
use crate::editor::catalogue::is_among;
use crate::editor::link::Lane;
use crate::reply::{Code, Failure, Reply};

/// Runs the steps. If the batch was rolled back, it returns a sentence that says so.
pub async fn run(
    context: &Context,
    steps: &[Step],
    results: &mut Results,
) -> Result<Option<&'static str>, Failure> {
    let editor = &context.editor;
    context.require_editor(context.registry.name_of(Role::RunsBatch))?;
    let _turn = editor.catch_up().await?;
    editor.link.settled().await;
    for (index, step) in steps.iter().enumerate() {
        check(context, step).map_err(|refusal| Failure {
            message: format!(
                "Nothing was run, because of step {index} ({}): {refusal}",
                step.shown_name()
            ),
            ..refusal
        })?;
        // A search of the project's files may take longer than the Editor holds a batch open.
        let call = Call::unchecked(step.tool.clone(), step.params.clone().unwrap_or_default());
        if !has_references(step)
            && let Ok((Tool::Editor(command), arguments)) = context.admit(&call)
        {
            context
                .run_guards(Lane::Calls, &EditorCall::new(command, arguments))
                .await?;
        }
    }

    while editor
        .link
        .run_operation(Lane::Calls, "begin_batch", json!({}))
        .await?
        .is_none()
    {}
    let stale = editor.stale_code();
    let mut commits = context.start_job().is_ok();
    for step in steps {
        commits = commits
            && results.push(
                run_step(context, step, results)
                    .await
                    .unwrap_or_else(Reply::from)
                    .with_some("stale_code", stale.clone()),
            );
    }
    let ended = editor
        .link
        .run_operation(Lane::Batch, "end_batch", json!({ "commit": commits }))
        .await;
    Ok(match ended {
        Ok(Some(_)) if commits => None,
        Ok(Some(_)) => Some("The batch was rolled back, so nothing has changed."),
        _ => Some(
            "The batch was interrupted. Unity was told to roll it back but did not confirm it, so check the scene.",
        ),
    })
}

fn check(context: &Context, step: &Step) -> Result<(), Failure> {
    let given = step.params.clone().unwrap_or_default();
    // A step with references is checked in full when their values are known.
    let (tool, given) = match context
        .find(&step.tool)
        .filter(|_| references::has_any(&Value::Object(given.clone())))
    {
        Some(tool) => (tool.clone(), tool.action_in(&given)),
        None => context.admit(&Call::unchecked(step.tool.clone(), given))?,
    };
    let mut extensions = context.registry.extensions_of(&step.tool);
    let exception = extensions.find_map(|it| it.not_atomic?(step.params.as_ref()?));
    let cause = match &tool {
        Tool::Rust(_) => {
            "it does not run on the Editor's main thread, and may write files or compile"
        }
        Tool::Editor(command)
            if command.polling.is_some() || is_among(&command.polled_actions, &given) =>
        {
            "it is polled"
        }
        _ if exception.is_some() => exception.unwrap_or_default(),
        _ if tool.only_reads(&given) || tool.is_undoable(&given) => return Ok(()),
        _ => "Undo cannot take it back",
    };
    let message = format!("{cause}. Leave it out of the atomic batch, or drop 'atomic'.");
    Err(Failure::new(Code::NotAtomic, message))
}

fn has_references(step: &Step) -> bool {
    step.params
        .iter()
        .flatten()
        .any(|(_, value)| references::has_any(value))
}

async fn run_step(context: &Context, step: &Step, earlier: &Results) -> Result<Reply, Failure> {
    let (Tool::Editor(command), arguments) = context.admit(&step.call(earlier)?)? else {
        unreachable!("the check has refused Rust tools");
    };
    let call = EditorCall::new(command, arguments);
    if has_references(step) {
        context.run_guards(Lane::Batch, &call).await?;
    }
    context
        .editor
        .run_in_batch(context.job(), &call.command, &call.arguments)
        .await
}
