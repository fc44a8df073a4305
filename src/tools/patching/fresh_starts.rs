//! Has Unity compile the patched edits before a game starts or a player is built. The reload that begins a game
//! would otherwise bring back the code from before them.

use futures_util::FutureExt;
use serde_json::Value;

use crate::dispatch::{Context, Extension, Family};
use crate::editor::freshness::Refresh;
use crate::editor::presence::{FLAG_COMPILE_FAILED, FLAG_PLAYING};
use crate::reply::{Code, Failure, Object};

pub fn register(family: &mut Family) {
    let playing = Extension::of("manage_editor").prepared_by(|context, arguments| {
        let starts = has_action(arguments, &["play"]) && !is_playing(context);
        compile_if(starts, context).boxed()
    });
    let playtest = Extension::of("play_game").prepared_by(|context, arguments| {
        let restarts = arguments.get("restart") == Some(&Value::Bool(true))
            || arguments.get("scene").is_some_and(Value::is_string);
        compile_if(restarts || !is_playing(context), context).boxed()
    });
    let building = Extension::of("manage_build").prepared_by(|context, arguments| {
        let starts = has_action(arguments, &["build", "batch"]) && !is_playing(context);
        compile_if(starts, context).boxed()
    });
    for extension in [playing, playtest, building] {
        family.add_extension(extension);
    }
}

fn has_action(arguments: &Object, actions: &[&str]) -> bool {
    (arguments.get("action").and_then(Value::as_str)).is_some_and(|it| actions.contains(&it))
}

fn is_playing(context: &Context) -> bool {
    context.editor.link.presence().has(FLAG_PLAYING)
}

async fn compile_if(starts: bool, context: &Context) -> Result<(), Failure> {
    let editor = &context.editor;
    if !starts || editor.patched_scripts().is_none() {
        return Ok(());
    }
    drop(editor.compile(Refresh::default()).await?);
    if editor.patched_scripts().is_none() {
        return Ok(());
    }
    let (code, cause) = match editor.link.presence().has(FLAG_COMPILE_FAILED) {
        true => (Code::CompileFailed, "the scripts have errors"),
        false => (Code::StaleCode, "Unity has not reloaded"),
    };
    let message = format!(
        "Nothing was started. The edits that hot_reload applied must be compiled first, and {cause}. Call refresh_unity."
    );
    Err(Failure::new(code, message))
}
