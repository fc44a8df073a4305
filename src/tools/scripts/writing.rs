//! The options and the reply that all writing script tools share.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::editing::Edited;
use crate::csharp::script::review::Strictness;
use crate::csharp::script::store::{Revision, Write};
use crate::dispatch::Context;
use crate::project::address::AssetPath;
use crate::reply::{Code, Failure, Object, Reply, cut, quoted};
use crate::tools::shared::warnings;

pub const MAX_EDITS: usize = 10_000;
const MAX_ECHOED_EDITS: usize = 50;
const MAX_ECHOED_BYTES: usize = 300;
const APPLY_MODES: [&str; 2] = ["atomic", "sequential"];
/// Only `strict` changes the check here. Clients of MCP for Unity also send the others.
const VALIDATION_LEVELS: [&str; 5] = ["basic", "standard", "comprehensive", "strict", "syntax"];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// "immediate" waits for the compiler and returns data.compile. "none" is for hot_reload.
    refresh: Option<String>,
    /// Check and return the diff, but write nothing.
    preview: Option<bool>,
    /// Write even if that adds a syntax error.
    #[schemars(extend("x-unlisted" = true))]
    allow_syntax_errors: Option<bool>,
    /// "strict" also refuses new warnings.
    #[schemars(extend("x-unlisted" = true))]
    validate: Option<String>,
    /// "sequential": each script_apply_edits edit sees the one before.
    #[schemars(extend("x-unlisted" = true))]
    #[serde(rename = "applyMode")]
    apply_mode: Option<String>,
    /// Same as preview.
    #[schemars(extend("x-unlisted" = true))]
    debug_preview: Option<bool>,
    /// Ignored.
    #[schemars(extend("x-unlisted" = true))]
    #[expect(dead_code, reason = "clients of MCP for Unity send it")]
    force_sentinel_reload: Option<bool>,
    #[serde(skip)]
    allows_data_loss: bool,
}

fn is(option: Option<&String>, value: &str) -> bool {
    option.is_some_and(|given| given.eq_ignore_ascii_case(value))
}

fn require_one_of(name: &str, option: Option<&String>, choices: &[&str]) -> Result<(), Failure> {
    match option {
        Some(given) if !choices.iter().any(|choice| is(option, choice)) => {
            let message = format!(
                "Argument 'options.{name}' is {}. Give one of: {}.",
                quoted(given),
                choices.join(", ")
            );
            Err(Failure::new(Code::InvalidArgument, message))
        }
        _ => Ok(()),
    }
}

pub fn is_preview(arguments: &Object) -> bool {
    let options = arguments.get("options");
    options.is_some_and(|it| it["preview"] == true || it["debug_preview"] == true)
}

impl Options {
    /// Checks a call's `options`, and combines them with its `allow_data_loss`.
    pub fn of_call(options: Option<Self>, allow_data_loss: Option<bool>) -> Result<Self, Failure> {
        let options = options.unwrap_or_default();
        require_one_of("applyMode", options.apply_mode.as_ref(), &APPLY_MODES)?;
        require_one_of("validate", options.validate.as_ref(), &VALIDATION_LEVELS)?;
        Ok(Self {
            allows_data_loss: allow_data_loss == Some(true),
            ..options
        })
    }

    pub fn is_sequential(&self) -> bool {
        is(self.apply_mode.as_ref(), "sequential")
    }

    fn previews(&self) -> bool {
        self.preview == Some(true) || self.debug_preview == Some(true)
    }

    pub fn write<'w>(&self, context: &'w Context, path: &'w AssetPath) -> Write<'w> {
        let strictness = if self.allow_syntax_errors == Some(true) {
            Strictness::Unchecked
        } else if is(self.validate.as_ref(), "strict") {
            Strictness::Warnings
        } else {
            Strictness::Errors
        };
        Write {
            project: &context.project,
            path,
            strictness,
            preview: self.previews(),
            guard: Box::new(warnings::guard(
                context,
                self.allows_data_loss,
                self.previews(),
            )),
            has_stopped: &context.editor.has_stopped,
        }
    }

    /// `changes` says whether the call changes the file, or would if it were not a preview.
    pub fn answer(
        &self,
        path: &AssetPath,
        message: String,
        mut data: Value,
        changes: bool,
    ) -> Edited {
        data["uri"] = path.uri().into();
        data["path"] = path.to_string().into();
        data["scheduledRefresh"] = false.into();
        let message = match self.previews() {
            true => {
                data["preview"] = true.into();
                format!("This is a preview: '{path}' was left alone.")
            }
            false => message,
        };
        let waits = ["immediate", "sync"]
            .iter()
            .any(|it| is(self.refresh.as_ref(), it));
        Edited {
            reply: Reply::success(message, data),
            wrote: changes && !self.previews(),
            awaits_verdict: waits && !self.previews(),
            skips_refresh: is(self.refresh.as_ref(), "none"),
        }
    }

    pub fn answer_edit(
        &self,
        context: &Context,
        path: &AssetPath,
        revision: &Revision,
        count: usize,
        mut data: Value,
    ) -> Edited {
        let Revision {
            before,
            after,
            changes,
            warnings,
        } = revision;
        // This is always the hash of the file as it is on disk, so that the next edit can use it.
        data["sha256"] = if self.previews() { before } else { after }.sha256().into();
        if revision.changes_nothing() {
            data["editsApplied"] = 0.into();
            data["no_op"] = true.into();
            data["evidence"] = json!({"reason": "identical_content"});
            return self.answer(
                path,
                format!("The edits leave '{path}' as it is."),
                data,
                false,
            );
        }
        data["editsApplied"] = count.into();
        data["diff"] = changes.diff(before.text(), after.text()).into();
        let edits = if count == 1 { "edit" } else { "edits" };
        let message = format!("Applied {count} {edits} to '{path}'.");
        let mut edited = self.answer(path, message, data, true);
        edited.reply = warnings::add(context, edited.reply, warnings.clone());
        edited
    }
}

pub fn check_count(edits: usize) -> Result<(), Failure> {
    let message =
        format!("Argument 'edits' must hold from 1 to {MAX_EDITS} edits, but it holds {edits}.");
    match edits {
        1..=MAX_EDITS => Ok(()),
        _ => Err(Failure::new(Code::InvalidArgument, message)),
    }
}

/// Builds `normalizedEdits`, which shows how the edits were understood. Long texts are shortened, because the
/// caller already has them.
pub fn echo(edits: impl Iterator<Item = Object>) -> Value {
    let shorten = |(name, value): (String, Value)| match value.as_str() {
        Some(text) => (name, cut(text, MAX_ECHOED_BYTES).into()),
        None => (name, value),
    };
    let edits = edits.take(MAX_ECHOED_EDITS);
    edits
        .map(|edit| edit.into_iter().map(shorten).collect::<Value>())
        .collect()
}

pub fn with_echo(mut failure: Failure, echo: &Value) -> Failure {
    failure.data["normalizedEdits"] = echo.clone();
    failure
}

/// Says which edit failed.
pub fn in_edit(index: usize, mut failure: Failure) -> Failure {
    failure.message = format!("edits[{index}]: {}", failure.message);
    failure.data["editIndex"] = index.into();
    failure
}
