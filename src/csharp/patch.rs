//! Compiles the edited and the traced methods into patches for the assemblies that the Editor has loaded.
//!
//! The worker's `Patch/` does the work. A patch is the whole difference between Unity's build and the scripts, so a newer
//! one replaces an older one.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::compile::solution::Solution;
use super::diagnostic::Diagnostic;
use super::worker::Answer;
use crate::reply::{Code, Failure};

pub struct ChangedScript {
    /// As the compiler settings spell it.
    pub path: String,
    /// The bytes that Unity compiled.
    pub compiled: Vec<u8>,
    pub current: Vec<u8>,
}

/// Names one method or accessor. If several traces name the same one, the last counts.
#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    pub id: u32,
    /// A type's name, which may be qualified.
    pub target: String,
    /// A name such as `Jump`, `Jump(int)` or `get_Speed`.
    pub member: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Errors(Vec<Diagnostic>),
    Refused(Vec<Refusal>),
    /// One for each assembly that has an edited, new or traced method.
    Patches(Vec<Patch>),
}

/// Says why a change needs a real compile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    pub member: String,
    pub path: String,
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Patch {
    /// The name of the patch's own assembly, which changes with its content.
    pub name: String,
    /// The library, in Base64.
    pub assembly: String,
    /// Its portable PDB, in Base64.
    pub symbols: String,
    /// The name of the script assembly that it patches.
    pub target: String,
    /// The MVID of the build that it was compiled against. The tokens mean nothing in another.
    pub module_id: String,
    pub methods: Vec<Redirection>,
    /// The new private methods, which exist only in the patch.
    pub added: Vec<String>,
}

/// A method of the loaded assembly, and the static method that takes its place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Redirection {
    pub member: String,
    pub path: String,
    pub line: usize,
    /// The original's metadata token.
    pub token: i32,
    pub replacement_type: String,
    pub replacement_name: String,
    /// False if the method is only traced.
    pub edited: bool,
    pub trace: Option<u32>,
    /// Says what goes on running the former code, such as a coroutine that has started.
    pub note: Option<String>,
}

/// Blocks until the compiler has answered. Fails if a trace names no method, or several.
pub fn compile(
    solution: &Solution,
    scripts: &[ChangedScript],
    traces: &[Trace],
    stop: &CancellationToken,
) -> Result<Outcome, Failure> {
    let (mut compiled, mut current, mut refusals) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    // A script that the Editor does not compile, such as one for another platform, changes nothing in it.
    let uncompiled = solution.uncompiled_scripts();
    for script in scripts.iter().filter(|it| !uncompiled.contains(&it.path)) {
        let path = &script.path;
        if (solution.assemblies().iter()).any(|it| it.sources.contains(path)) {
            compiled.insert(path, BASE64_STANDARD.encode(&script.compiled));
            current.insert(path.clone(), script.current.clone());
        } else {
            let path = solution.asset_path(path);
            refusals.push(Refusal {
                message: format!("'{path}' is in no assembly that Unity has built."),
                member: path.clone(),
                kind: "not_built".to_owned(),
                path,
            });
        }
    }
    if !refusals.is_empty() {
        return Ok(Outcome::Refused(refusals));
    }

    let outputs = (solution.assemblies().iter()).map(|it| (&it.name, &it.output));
    let outputs = BTreeMap::from_iter(outputs);
    let arguments = json!({ "compiled": compiled, "outputs": outputs, "traces": traces });
    match solution.ask_about(current, "patch", arguments, stop)? {
        Answer::Ok(outcome) => Ok(with_asset_paths(outcome, solution)),
        Answer::Refused { reason, message } if reason == "ambiguous" => {
            Err(Failure::new(Code::Ambiguous, message))
        }
        Answer::Refused { message, .. } => Err(Failure::new(Code::NotFound, message)),
    }
}

fn with_asset_paths(mut outcome: Outcome, solution: &Solution) -> Outcome {
    let paths: Vec<&mut String> = match &mut outcome {
        Outcome::Errors(errors) => errors.iter_mut().flat_map(|it| &mut it.file).collect(),
        Outcome::Refused(refusals) => refusals.iter_mut().map(|it| &mut it.path).collect(),
        Outcome::Patches(patches) => {
            let methods = patches.iter_mut().flat_map(|it| &mut it.methods);
            methods.map(|it| &mut it.path).collect()
        }
    };
    for path in paths {
        *path = solution.asset_path(path);
    }
    outcome
}
