//! Sends one command's calls to its project. It waits until each call ends, and Ctrl-C cancels the call.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use once_cell::sync::OnceCell;
use rmcp::model::{ClientRequest, ReadResourceRequest, ReadResourceRequestParams, Tool};
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::choice::Choice;
use super::connection::Waiter;
use super::gateway::{Fault, Gateway, field, pending_job};
use super::{Globals, output};
use crate::dispatch::Role;
use crate::project::instances::Instance;
use crate::reply::{Code, Failure, Object, Reply};
use crate::server::content::envelope_of;
use crate::tools::registry;

/// The wait is short, so that the job's id is known by the time someone presses Ctrl-C.
const WAIT: Duration = Duration::from_secs(1);
const FOLLOW_SECONDS: f64 = 0.25;
const MAX_PROGRESS_CHARS: usize = 70;
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const EXIT_INTERRUPTED: i32 = 130;

pub struct Session {
    pub choice: Choice,
    gateway: Gateway,
    deadline: Option<Instant>,
    verbose: bool,
    logs_progress: bool,
    follows_jobs: bool,
    interrupted: OnceCell<CancellationToken>,
}

impl Session {
    pub fn open(globals: &Globals) -> anyhow::Result<Self> {
        let limit = globals.timeout.map(Duration::from_secs);
        Ok(Self {
            choice: globals.choice()?,
            gateway: Gateway::new("unity-mcp", Some(WAIT)),
            deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
            verbose: globals.verbose,
            logs_progress: false,
            follows_jobs: true,
            interrupted: OnceCell::new(),
        })
    }

    /// For a call that keeps its own time limit, and takes so long that even a log should show its progress.
    pub fn for_long_call(self) -> Self {
        Self {
            deadline: None,
            logs_progress: !std::io::stderr().is_terminal(),
            ..self
        }
    }

    /// Replaces the time limit of `--timeout`.
    pub fn waiting_at_most(self, seconds: u64) -> Self {
        Self {
            deadline: Instant::now().checked_add(Duration::from_secs(seconds)),
            ..self
        }
    }

    /// Makes a call return its "pending" reply, and leave the job running.
    pub fn leaving_jobs(self) -> Self {
        Self {
            follows_jobs: false,
            ..self
        }
    }

    /// Calls a tool, waits for its job to end, and returns the whole reply.
    pub async fn call(&self, tool: &str, arguments: Value) -> anyhow::Result<Value> {
        if self.verbose {
            eprintln!("{}: {tool} {arguments}", self.choice.project.instance_id());
        }
        let given = arguments.as_object().cloned().unwrap_or_default();
        if let Err(refusal) = self.choice.admit(tool, &given) {
            return Ok(Reply::from(refusal).into_value());
        }
        let interrupted = self.interrupted.get_or_try_init(on_interrupt)?;
        anyhow::ensure!(!interrupted.is_cancelled(), "interrupted");
        let began = Instant::now();
        let once = async |tool: &str, arguments: Value| {
            let arguments: Object = serde_json::from_value(arguments).unwrap_or_default();
            self.gateway
                .call(&self.choice.project, tool, arguments, &Waiter::default())
                .await
        };
        let mut result = once(tool, arguments).await;
        let mut is_cancelling = false;
        let mut shown_dialog = Value::Null;
        let mut next_log_line = began;
        while self.follows_jobs
            && let Some(job) = pending_job(&result).map(str::to_owned)
        {
            let data = field(&result, "data");
            // Progress shows only on a terminal, but a script or an agent must learn of a question too.
            if data["dialog"]["is_progress"] == false && data["dialog"] != shown_dialog {
                shown_dialog = data["dialog"].clone();
                output::warn(data["waiting_for"].as_str().unwrap_or_default());
            }
            let doing = data["progress"].as_str().or(data["waiting_for"].as_str());
            let progress = format!(
                "{} s  {}",
                began.elapsed().as_secs(),
                doing.unwrap_or_default()
            );
            show_progress(&progress);
            if self.logs_progress && Instant::now() >= next_log_line {
                next_log_line = Instant::now() + LOG_INTERVAL;
                eprintln!("{}", progress.replace(char::is_control, ""));
            }
            if self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
            {
                show_progress("");
                let message = match Instance::of(&self.choice.project) {
                    Some(_) => format!("The timeout has passed, but the job is still running. Follow it with `unity-mcp jobs get {job}`."),
                    None => "The timeout has passed. With no Editor, the job ran in this program, so it has stopped.".to_owned(),
                };
                return Ok(Reply::from(
                    Failure::new(Code::Timeout, message).with_data(data.clone()),
                )
                .into_value());
            }
            if interrupted.is_cancelled() && !std::mem::replace(&mut is_cancelling, true) {
                let cancelled = once(
                    registry().name_of(Role::CancelsJob),
                    json!({ "job_id": job }),
                )
                .await;
                if field(&cancelled, "code") == Code::JobRunning.as_str() {
                    eprintln!(
                        "\nThe job cannot be stopped. Press Ctrl-C again to leave it running."
                    );
                }
            }
            result = once(
                registry().name_of(Role::GetsJob),
                json!({ "job_id": job, "wait_seconds": FOLLOW_SECONDS }),
            )
            .await;
        }
        show_progress("");
        Ok(envelope_of(&result).into_owned())
    }

    pub async fn tools(&self) -> Result<Vec<Tool>, Failure> {
        let mut listed = self
            .ask(ClientRequest::ListToolsRequest(Default::default()))
            .await?;
        Ok(serde_json::from_value(listed["tools"].take()).unwrap_or_default())
    }

    /// Fetches the description of a tool that `tools/list` leaves out.
    pub async fn describe(&self, tool: &str) -> Option<Tool> {
        let arguments =
            serde_json::from_value(json!({ "action": "describe", "tools": [tool] })).ok()?;
        let result = self
            .gateway
            .call_server(
                &self.choice.project,
                registry().name_of(Role::ManagesToolList),
                arguments,
                &Waiter::default(),
            )
            .await;
        serde_json::from_value(field(&result, "data")["tools"][0].clone()).ok()
    }

    /// Reads a resource. Contents that are not already a reply object are returned as the `data` of one.
    pub async fn resource(&self, uri: &str) -> anyhow::Result<Value> {
        let read = self
            .ask(ReadResourceRequest::new(ReadResourceRequestParams::new(uri)).into())
            .await?;
        let last = read["contents"].as_array().and_then(|all| all.last());
        let envelope = last.and_then(|it| serde_json::from_str::<Value>(it["text"].as_str()?).ok());
        let envelope = envelope.filter(|it| it["success"].is_boolean());
        Ok(envelope.unwrap_or_else(|| json!({ "success": true, "data": read["contents"] })))
    }

    async fn ask(&self, request: ClientRequest) -> Result<Value, Failure> {
        let answer = self
            .gateway
            .ask(&self.choice.project, request, &Waiter::default())
            .await;
        Ok(json!(answer.map_err(Fault::into_failure)?))
    }
}

/// The first Ctrl-C cancels the job, and the second exits the program.
fn on_interrupt() -> anyhow::Result<CancellationToken> {
    let interrupted = CancellationToken::new();
    let seen = interrupted.clone();
    ctrlc::set_handler(move || match seen.is_cancelled() {
        true => std::process::exit(EXIT_INTERRUPTED),
        false => seen.cancel(),
    })?;
    Ok(interrupted)
}

fn show_progress(text: &str) {
    let mut terminal = std::io::stderr();
    if terminal.is_terminal() {
        let printable = text.chars().filter(|letter| !letter.is_control());
        let line: String = printable.take(MAX_PROGRESS_CHARS).collect();
        let _ = write!(terminal, "\r{line:MAX_PROGRESS_CHARS$}\r");
    }
}
