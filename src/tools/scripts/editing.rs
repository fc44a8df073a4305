//! What every tool that edits scripts does afterwards: it has Unity compile the change.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::dispatch::{Context, RustTool};
use crate::editor::freshness::Refresh;
use crate::editor::presence::Status;
use crate::reply::{Failure, Reply};
use crate::tools::shared::compiling;

/// What a script tool did.
pub struct Edited {
    pub reply: Reply,
    /// This is false for a read, a preview, and an edit that changed nothing.
    pub wrote: bool,
    /// The caller asked for `options.refresh: "immediate"`.
    pub awaits_verdict: bool,
    /// The caller asked for `options.refresh: "none"`.
    pub skips_refresh: bool,
}

/// Declares a tool that works on files, and whose writes Unity has to compile.
pub fn editing_tool<Arguments: DeserializeOwned + JsonSchema + Send + 'static>(
    name: &'static str,
    description: &'static str,
    run: fn(&Context, Arguments) -> Result<Edited, Failure>,
) -> RustTool {
    RustTool::action(
        name,
        description,
        move |context: Context, arguments: Arguments| async move {
            context.mark_as_edit();
            let edited = context
                .run_blocking(move |context| run(context, arguments))
                .await?;
            Ok(after_edit(&context, edited).await)
        },
    )
}

async fn after_edit(context: &Context, edited: Edited) -> Reply {
    let (editor, mut reply) = (&context.editor, edited.reply);
    if edited.wrote && edited.skips_refresh {
        editor.count_edit();
    } else if edited.wrote {
        let is_scheduled = editor.note_edit();
        reply = reply.with_datum("scheduledRefresh", is_scheduled && !edited.awaits_verdict);
    }
    if !edited.awaits_verdict || !reply.is_success() {
        return reply;
    }
    let done = reply.message().to_owned();
    if editor.link.presence().status() == Status::NoEditor {
        let message = format!("{done} No Editor is attached to compile it; check_scripts can.");
        return reply.with("message", message);
    }
    // The edit is already saved, so it does not matter if the job has been cancelled.
    let _ = context.start_waiting();
    let verdict = compiling::verdict(context, Refresh::default()).await;
    let message = match verdict.is_success() {
        true => format!("{done} {}", verdict.message()),
        false => format!("{done} The file is saved. {}", verdict.message()),
    };
    verdict.with_data_of(reply).with_message(message)
}
