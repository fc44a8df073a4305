//! Handles requests from the package's C# code. They arrive only through the ABI, never over the network.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Server, identity};
use crate::dispatch::{in_place, status, switches};
use crate::editor::catalogue::{Command, LastCatalogue};
use crate::editor::presence::Status;
use crate::files::text_file::TextFile;
use crate::files::{backups, forward_slashes};
use crate::project::Project;
use crate::project::settings::SettingsFile;
use crate::reply::{Code, Failure, Object, Reply};
use crate::setup::{self, Scope, Setup};
use crate::tools::registry;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Control {
    Status,
    Switches,
    Token,
    RenewToken,
    CancelJob {
        job_id: String,
    },
    Clients,
    SetUpClients {
        clients: Vec<String>,
        cli: PathBuf,
    },
    RemoveClients {
        clients: Vec<String>,
    },
    IsOnPath,
    AddToPath {
        cli: PathBuf,
    },
    RemoveFromPath,
    AdmitCall {
        command: Box<Command>,
        arguments: Object,
    },
    ReadText {
        file: TextFile,
    },
    WriteText {
        file: TextFile,
        text: String,
    },
    BackUp {
        name: String,
        path: PathBuf,
    },
}

impl Control {
    pub fn run(self, project: &Project, server: Option<&Server>) -> anyhow::Result<Value> {
        let catalogue = || match server {
            Some(server) => server.dispatcher.editor.link.catalogue.current(),
            None => LastCatalogue::open(&project.state_folder()).current(),
        };
        let settings = || SettingsFile::of(project).current();
        Ok(match self {
            Self::Status => {
                let mut status = server.map_or_else(stopped, running);
                status["problems"] = json!(catalogue().problems);
                if let (Value::Array(notices), Some(problem)) =
                    (&mut status["notices"], &settings().problem)
                {
                    notices.push(problem.as_str().into());
                }
                status
            }
            Self::Switches => switches(registry(), &catalogue(), &settings()),
            Self::Token => json!({ "token": identity::token(project)? }),
            Self::RenewToken => {
                let token = identity::renew_token(project)?;
                server.map(Server::apply_settings).transpose()?;
                json!({ "token": token })
            }
            Self::CancelJob { job_id } => {
                let jobs = &server
                    .context("the server is not running")?
                    .dispatcher
                    .editor
                    .jobs;
                let job = jobs.by_id(&job_id).context("that job is no longer known")?;
                jobs.cancel(&job);
                json!({ "state": job.state() })
            }
            Self::Clients => json!(setup::overview::rows()?),
            Self::SetUpClients { clients, cli } => {
                let setup = Setup::new(Scope::User)?;
                json!(setup.add(&setup.targets(&clients)?, &cli)?)
            }
            Self::RemoveClients { clients } => {
                let setup = Setup::new(Scope::User)?;
                json!(setup.remove(&setup.targets(&clients)?))
            }
            Self::IsOnPath => json!(setup::path::is_added()?),
            Self::AddToPath { cli } => json!(setup::path::add(&cli)?),
            Self::RemoveFromPath => json!(setup::path::remove()?),
            Self::AdmitCall { command, arguments } => {
                in_place::admit(registry(), &settings(), *command, arguments)
                    .map_or_else(refusal, |it| json!({ "arguments": it }))
            }
            Self::ReadText { file } => file.read().map_or_else(refusal, |it| json!({ "text": it })),
            Self::WriteText { file, text } => {
                file.write(&text).map_or_else(refusal, |()| json!({}))
            }
            Self::BackUp { name, path } => back_up(project, &name, &path),
        })
    }
}

fn back_up(project: &Project, name: &str, path: &Path) -> Value {
    let keep = |home: PathBuf| Ok(backups::keep(&home.join("replaced"), name, path)?);
    match project.user_folder().and_then(keep) {
        Ok(folder) => json!({ "folder": forward_slashes(&folder) }),
        Err(error) => {
            let message = format!(
                "'{name}' was not changed, because no copy of it could be kept: {error:#}. \
                 Check that the file can be read, and that Unity MCP's user folder is writable and has room."
            );
            refusal(Failure::new(Code::IoError, message))
        }
    }
}

/// A tool passes this on to its caller, so it keeps its code.
fn refusal(failure: Failure) -> Value {
    Reply::from(failure).into_value()
}

fn stopped() -> Value {
    json!({
        "running": false, "url": null, "tcp_port": null, "udp_port": null,
        "editor": Status::NoEditor, "description": "The server is stopped.",
        "notices": [], "clients": [], "jobs": [], "calls": [],
    })
}

fn running(server: &Server) -> Value {
    let (dispatcher, addresses) = (&server.dispatcher, server.addresses());
    // This request comes from the main thread, so that thread cannot be blocked.
    let mut editor = dispatcher.editor.link.presence().clone();
    editor.hear();
    json!({
        "running": true,
        "url": addresses.url,
        "tcp_port": addresses.tcp_port,
        "udp_port": addresses.udp_port,
        "editor": editor.status(),
        "description": status::describe(dispatcher, &editor),
        "notices": Value::from_iter(addresses.notices.into_iter().flatten()),
        "clients": dispatcher.activity.clients(),
        "jobs": status::open_jobs(dispatcher),
        "calls": dispatcher.activity.calls(),
    })
}
