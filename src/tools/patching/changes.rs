//! Finds the scripts that differ from the loaded code, and the text that each had when it was compiled.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::csharp::inputs::Inputs;
use crate::csharp::patch::ChangedScript;
use crate::dispatch::Context;
use crate::files::text;
use crate::files::tree::has_extension;
use crate::reply::{Code, Failure};

const MAX_SCRIPTS: usize = 200;
const MAX_REFUSALS_SHOWN: usize = 20;
const MAX_REFUSALS_TOLD: usize = 3;

/// The text of scripts, by their paths.
pub type Texts = BTreeMap<String, Vec<u8>>;

/// Reads the scripts that have been edited. Fails if any other input of the compiler has changed.
pub fn edits(context: &Context, on_disk: &Inputs, loaded: &Inputs) -> Result<Texts, Failure> {
    let paths = Vec::from_iter(on_disk.changes_since(loaded));
    let obstacle = |path: &&str| {
        let (kind, what) = match (loaded.contains(path), on_disk.contains(path)) {
            (false, _) => ("added_file", "The file is new."),
            (_, false) => ("deleted_file", "The file was deleted or moved."),
            _ if has_extension(path, &["cs"]) => return None,
            _ => ("compiler_input", "It changes how scripts are compiled."),
        };
        Some(refusal(path, kind, what))
    };
    let mut refusals = Vec::from_iter(paths.iter().filter_map(obstacle));
    if let Some(profile) = context.editor.changed_profile() {
        let what = "The active build profile has changed.";
        refusals.push(refusal(&profile, "compiler_input", what));
    }
    if refusals.is_empty() && paths.len() > MAX_SCRIPTS {
        let what = format!("More than {MAX_SCRIPTS} scripts have changed.");
        refusals.push(refusal("The project", "too_many_scripts", &what));
    }
    if !refusals.is_empty() {
        return Err(needs_reload(refusals));
    }
    let read = |path: &str| {
        let is_as_scanned = |bytes: &Vec<u8>| {
            (on_disk.content_of(path)).is_some_and(|it| Sha256::digest(bytes).starts_with(&it))
        };
        let bytes = text::read_bytes(&context.project.root().join(path));
        let bytes = bytes.ok().filter(is_as_scanned).ok_or_else(|| {
            let message = format!(
                "Nothing was changed, because '{path}' is being written or cannot be read. Try again."
            );
            Failure::new(Code::StaleFile, message)
        })?;
        Ok((path.to_owned(), bytes))
    };
    paths.into_iter().map(read).collect()
}

/// Pairs the loaded text of each script with the text that it is to run. That is its entry in `wanted`, or else
/// the loaded text, whatever is on disk.
pub fn scripts(
    context: &Context,
    wanted: &Texts,
    on_disk: &Inputs,
    loaded: &Inputs,
) -> Result<Vec<ChangedScript>, Failure> {
    let is_other_edit = |path: &&str| {
        has_extension(path, &["cs"]) && loaded.contains(path) && !wanted.contains_key(*path)
    };
    let others = on_disk.changes_since(loaded).filter(is_other_edit);
    let paths = Vec::from_iter(wanted.keys().map(String::as_str).chain(others));
    let hash = |path: &&str| loaded.content_of(path).unwrap_or_default();
    let copies =
        (context.editor.losses.scripts).copies_with(&Vec::from_iter(paths.iter().map(hash)));
    let pair = |(path, copy): (&str, Option<Vec<u8>>)| {
        let what = "The text that Unity compiled is not known, because the file changed during or just after the compile.";
        let copy =
            copy.ok_or_else(|| needs_reload(vec![refusal(path, "unknown_baseline", what)]))?;
        Ok(ChangedScript {
            path: path.to_owned(),
            current: wanted.get(path).unwrap_or(&copy).clone(),
            compiled: copy,
        })
    };
    paths.into_iter().zip(copies).map(pair).collect()
}

pub fn refusal(member: &str, kind: &str, reason: &str) -> Value {
    json!({"member": member, "kind": kind, "reason": reason})
}

/// Each of the `refusals` has a `member`, a `kind` and a `reason`.
pub fn needs_reload(mut refusals: Vec<Value>) -> Failure {
    let total = refusals.len();
    refusals.truncate(MAX_REFUSALS_SHOWN);
    let mut message = "Nothing was changed.".to_owned();
    for refusal in refusals.iter().take(MAX_REFUSALS_TOLD) {
        let [member, reason] =
            ["member", "reason"].map(|it| refusal[it].as_str().unwrap_or_default());
        message += &match reason.contains(member) {
            true => format!(" {reason}"),
            false => format!(" {member}: {reason}"),
        };
    }
    if total > MAX_REFUSALS_TOLD {
        message += &format!(" There are {total} such obstacles.");
    }
    message += " refresh_unity compiles and reloads, which loses the state of a running game.";
    Failure::new(Code::NeedsReload, message)
        .with_data(json!({"refusals": refusals, "total": total}))
}
