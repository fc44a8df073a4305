//! Finds where the project's code declares and uses its types and members, and plans their renaming.
//!
//! Declarations come from syntax alone. Uses and renames come from the compiler, through the worker's `Symbols/` and
//! `Rename/`.

pub mod query;
pub mod rename;
pub mod scripts;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::compile::solution::Solution;
pub use super::syntax::symbols::Kind;
use super::worker::Answer;
use crate::reply::{Code, Failure, cut};

const MAX_NAME_BYTES: usize = 4096;
const MAX_REFUSAL_BYTES: usize = 2000;

/// A type, or one of its members.
pub struct Subject<'a> {
    /// A type's name, which may be qualified, or a script's path as Unity shows it.
    pub target: &'a str,
    pub member: Option<&'a str>,
}

/// A place that spells a symbol's name, and that may or may not mean the symbol.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unresolved {
    pub path: String,
    pub line: usize,
    pub text: String,
    pub reason: String,
}

#[derive(Deserialize)]
pub struct CodeUse {
    pub path: String,
    pub line: usize,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Uses {
    /// The symbol's full name.
    pub display: String,
    /// One for each line that uses the symbol. Declarations are left out.
    pub uses: Vec<CodeUse>,
    pub unresolved: Vec<Unresolved>,
}

/// Blocks until the compiler has bound every place that spells the name.
pub fn uses(
    solution: &Solution,
    subject: &Subject,
    stop: &CancellationToken,
) -> Result<Uses, Failure> {
    let mut found: Uses = ask(solution, "find_uses", subject, json!({}), stop)?;
    let unresolved = found.unresolved.iter_mut().map(|it| &mut it.path);
    for path in (found.uses.iter_mut().map(|it| &mut it.path)).chain(unresolved) {
        *path = solution.asset_path(path);
    }
    Ok(found)
}

fn ask<T: DeserializeOwned>(
    solution: &Solution,
    request: &str,
    subject: &Subject,
    mut arguments: Value,
    stop: &CancellationToken,
) -> Result<T, Failure> {
    let target = subject.target.trim();
    let member = subject.member.map(str::trim).filter(|it| !it.is_empty());
    if target.is_empty() || target.len().max(member.map_or(0, str::len)) > MAX_NAME_BYTES {
        let message = "Name a type or a script in 'target', and one of its members in 'member'.";
        return Err(Failure::new(Code::InvalidArgument, message));
    }
    // The worker knows a package's script by its place on disk.
    let mut scripts = solution.assemblies().iter().flat_map(|it| &it.sources);
    let script = (target.starts_with("Packages/"))
        .then(|| scripts.find(|it| solution.asset_path(it) == target))
        .flatten();
    arguments["target"] = json!(script.map_or(target, String::as_str));
    arguments["member"] = json!(member);
    arguments["uncompiled_scripts"] = json!(solution.uncompiled_scripts());
    match solution.ask(request, arguments, stop)? {
        Answer::Ok(answer) => Ok(answer),
        Answer::Refused { reason, message } => {
            let message = cut(&message, MAX_REFUSAL_BYTES);
            Err(match reason.as_str() {
                "not_found" => Failure::new(Code::NotFound, message),
                "ambiguous" => Failure::new(Code::Ambiguous, message),
                "invalid_argument" => Failure::new(Code::InvalidArgument, message),
                _ => Failure::new(
                    Code::RenameRefused,
                    format!("Nothing was changed. {message}"),
                )
                .with_data(json!({ "reason": reason })),
            })
        }
    }
}
