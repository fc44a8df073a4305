//! Keeps a process running on the Roslyn that the Editor bundles, so that a compile pays neither for starting the
//! compiler nor for files that have not changed. The process's own source is in `host/`.

mod process;
mod program;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::process::{Interruption, POLL_INTERVAL, Process};
use super::compile::compiler::Compiler;
use super::compile::unavailable;
use crate::project::{Cache, Project, Workspace};
use crate::reply::{Failure, quoted};

/// A request says all that its answer depends on, so any worker can take it.
pub struct Request<'a> {
    /// One of the names in `host/Requests.cs`.
    pub name: &'a str,
    pub arguments: Value,
    pub editor_contents: &'a Path,
    /// Each assembly comes after those that it refers to.
    pub assemblies: Vec<AssemblyPlan>,
    /// Bytes that stand in for the files at these paths, which need not exist.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// Starts again with each assembly.
    pub time_limit: Duration,
}

#[derive(Serialize)]
pub struct AssemblyPlan {
    pub name: String,
    pub response_file: String,
    /// The assemblies of the same request that it refers to.
    pub dependencies: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message<T> {
    /// Names the assembly that the worker has reached.
    Progress(String),
    Result(T),
    /// Holds the exception.
    Fault(String),
}

/// The result of a request that the worker may refuse.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer<T> {
    Ok(T),
    Refused { reason: String, message: String },
}

/// A project's worker, which starts with the first request and takes one at a time.
#[derive(Default)]
pub struct Worker(Mutex<Option<Running>>);

struct Running {
    compiler: Compiler,
    process: Process,
}

impl Cache for Worker {
    fn empty(_: &Workspace) -> Self {
        Self::default()
    }
}

impl Request<'_> {
    /// Blocks until the project's worker is free and has answered. `progress` gets the name of each assembly.
    pub fn send<T: DeserializeOwned>(
        &self,
        workspace: &Workspace,
        stop: &CancellationToken,
        progress: impl Fn(&str),
    ) -> Result<T, Failure> {
        let worker = workspace.cache::<Worker>();
        while !stop.is_cancelled() {
            if let Some(mut slot) = worker.0.try_lock_for(POLL_INTERVAL) {
                return self.send_to(&mut slot, workspace.project(), stop, progress);
            }
        }
        Err(self.no_result(None, &Interruption::Stopped))
    }

    /// Like `send`, but starts another worker for this one request if the project's is busy.
    pub fn send_at_once<T: DeserializeOwned>(
        &self,
        workspace: &Workspace,
        stop: &CancellationToken,
    ) -> Result<T, Failure> {
        let (worker, project) = (workspace.cache::<Worker>(), workspace.project());
        let mut slot = worker.0.try_lock();
        self.send_to(
            slot.as_deref_mut().unwrap_or(&mut None),
            project,
            stop,
            |_| (),
        )
    }

    /// Only a worker that has answered goes back into the slot. Any other is killed as it is dropped.
    fn send_to<T: DeserializeOwned>(
        &self,
        slot: &mut Option<Running>,
        project: &Project,
        stop: &CancellationToken,
        progress: impl Fn(&str),
    ) -> Result<T, Failure> {
        let compiler = Compiler::find(self.editor_contents)?;
        let line = self.to_line(project);
        let mut warm = slot.take().filter(|it| it.compiler == compiler);
        let mut may_rebuild = true;
        loop {
            let was_warm = warm.is_some();
            let process = match warm.take() {
                Some(running) => running.process,
                None => program::start(&compiler, project, stop)?,
            };
            process.send(line.clone());
            let mut assembly = None;
            let interruption = loop {
                let message = match process.receive(self.time_limit, stop) {
                    Ok(message) => serde_json::from_slice(&message),
                    Err(interruption) => break interruption,
                };
                match message.unwrap_or_else(|error| Message::Fault(error.to_string())) {
                    Message::Progress(name) => progress(assembly.insert(name)),
                    Message::Result(result) => {
                        *slot = Some(Running { compiler, process });
                        return Ok(result);
                    }
                    Message::Fault(exception) => {
                        let fault = format!("it failed with {}", quoted(&exception));
                        return Err(self.no_result(assembly, &fault));
                    }
                }
            };
            // A worker that ends before it begins was idle for too long, or else its build is damaged.
            let never_began = assembly.is_none() && matches!(interruption, Interruption::Ended(_));
            if !never_began || !(was_warm || may_rebuild) {
                return Err(self.no_result(assembly, &interruption));
            }
            if !was_warm {
                program::discard(&compiler, project);
                may_rebuild = false;
            }
        }
    }

    fn to_line(&self, project: &Project) -> Vec<u8> {
        let contents = self.contents.iter();
        let contents = contents.map(|(path, bytes)| (path, BASE64_STANDARD.encode(bytes)));
        let request = json!({
            "name": self.name,
            "arguments": self.arguments,
            "root": project.root().to_string_lossy(),
            "editor_contents": self.editor_contents.to_string_lossy(),
            "assemblies": self.assemblies,
            "contents": BTreeMap::from_iter(contents),
        });
        format!("{request}\n").into_bytes()
    }

    fn no_result(&self, assembly: Option<String>, fault: &dyn std::fmt::Display) -> Failure {
        let first = self.assemblies.first().map_or("the scripts", |it| &it.name);
        no_result(assembly.as_deref().unwrap_or(first), fault)
    }
}

fn no_result(subject: &str, fault: &dyn std::fmt::Display) -> Failure {
    let explanation = format!(
        "Unity's compiler gave no result for {subject}: {fault}. Call refresh_unity to compile in the Editor instead."
    );
    unavailable("compiler_failed", explanation)
}
