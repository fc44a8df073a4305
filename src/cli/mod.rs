//! The `unity-mcp` program.

mod assets;
mod call;
mod choice;
mod chosen_groups;
mod connection;
mod crash_reports;
mod diff;
mod doctor;
mod editor;
mod editor_process;
mod gateway;
mod groups;
mod launcher;
mod output;
mod overview;
#[cfg(test)]
mod pinned;
mod playtest;
mod rename;
mod roots;
mod screened_input;
mod selftest;
mod serve;
mod session;
mod setup;
mod supervision;
mod unused;
mod workspace;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::{CommandFactory, Parser, Subcommand};

use self::choice::Choice;
use self::output::Format;
use crate::project::{Project, instances};
use crate::reply::{Code, Failure, Reply};

/// Work with the Unity Editor from a shell, and connect MCP clients to it.
#[derive(Parser)]
#[command(name = "unity-mcp", version, disable_help_flag = true)]
#[command(after_help = groups::Commands::<false>::summary())]
struct Arguments {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
struct Globals {
    /// The Unity project [default: the one that contains this folder, else the only running Editor's]
    #[arg(long, global = true, env = "UNITY_MCP_PROJECT")]
    project: Option<PathBuf>,
    /// A running Editor, by Name@hash, name or the start of its hash
    #[arg(long, short, global = true, env = "UNITY_MCP_INSTANCE")]
    instance: Option<String>,
    /// A running Editor, by its HTTP port. For `serve`, the port to listen on
    #[arg(long, short, global = true, env = "UNITY_MCP_HTTP_PORT")]
    port: Option<u16>,
    /// The server's host, which must be this machine
    #[arg(long, short, global = true, env = "UNITY_MCP_HOST")]
    host: Option<String>,
    /// Stop waiting for a job after this many seconds [default: wait until it ends]
    #[arg(long, short, global = true, env = "UNITY_MCP_TIMEOUT")]
    timeout: Option<u64>,
    /// How to print the result [default: text]
    #[arg(long, short, global = true, env = "UNITY_MCP_FORMAT")]
    format: Option<Format>,
    /// Show each call on standard error
    #[arg(long, short, global = true)]
    verbose: bool,
    /// Print help
    #[arg(long, global = true, action = clap::ArgAction::Help)]
    help: Option<bool>,
}

#[derive(Subcommand)]
enum Command {
    /// Call any tool: `call TOOL --some-arg VALUE`. `call TOOL --help` shows its arguments
    Call {
        #[arg(trailing_var_arg = true, value_name = "TOOL AND ARGUMENTS")]
        words: Vec<String>,
    },
    /// Launch or quit the Editor, and short forms of common calls
    #[command(subcommand, after_help = groups::Commands::<true>::summary())]
    Editor(editor::Command),
    #[command(flatten)]
    Group(groups::Commands<false>),
    /// Call a tool with its arguments as JSON
    Raw { tool: String, json: Vec<String> },
    /// List the uses of an asset, script, field or method. Needs no Editor
    Refs(assets::Refs),
    /// Look for missing scripts, broken references and the like, and fail if there are any. Needs no Editor
    Check(assets::Check),
    /// List the assets that nothing uses, largest first. Needs no Editor
    Unused(unused::Options),
    /// Say what changed in a scene or prefab, by object and value. Works as git's external diff. Needs no Editor
    Diff(diff::Options),
    /// Rename a type or a member in code and in assets. Needs no Editor
    Rename(rename::Rename),
    /// Play saved playtests, each in a new Play session, and fail if one does
    Playtest(playtest::Options),
    /// Show what the Editor is doing. Fails if no server is running
    Status,
    /// List the running Editors
    Instances,
    /// Show the running Editors
    #[command(subcommand)]
    Instance(InstanceCommand),
    /// Show the tools that the project defines
    #[command(subcommand, visible_alias = "custom_tool")]
    Tool(ToolCommand),
    /// List, follow or cancel jobs
    Jobs {
        #[command(subcommand)]
        command: Option<overview::Jobs>,
    },
    /// Connect MCP clients to Unity. With no CLIENT, connects every installed client
    Setup(setup::Options),
    /// Print the skill that teaches an agent to use these tools. `setup` installs it
    Skill,
    /// Check the package, the server and the clients, and say how to fix each fault
    Doctor {
        /// Also write the findings and the server's log into one file, to attach to a bug report
        #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "unity-mcp-report.txt")]
        report: Option<PathBuf>,
    },
    /// Try every action of every tool on your own Unity, in a scratch project
    Selftest(selftest::Options),
    /// Serve MCP on standard input and output. This is what MCP clients start
    Stdio,
    /// Serve a project's file tools with no Editor. Stops when an Editor opens the project
    Serve {
        /// The folder that holds Assets
        folder: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
enum InstanceCommand {
    /// List them
    List,
    /// Print the Editor that commands from this folder go to
    Current,
}

#[derive(Subcommand)]
enum ToolCommand {
    /// List them
    List,
}

impl Globals {
    fn format(&self) -> Format {
        self.format.unwrap_or_default()
    }

    fn selector(&self) -> Option<String> {
        let instance = self.instance.clone().filter(|text| !text.is_empty());
        instance.or(self.port.map(|port| port.to_string()))
    }

    /// Returns the project that `--project` or the working directory names. A selector takes priority over
    /// the working directory.
    fn named_folder(&self) -> anyhow::Result<Option<Project>> {
        match (&self.project, self.selector()) {
            (Some(folder), _) => Project::open(folder).map(Some),
            (None, Some(_)) => Ok(None),
            (None, None) => Ok(std::env::current_dir()
                .ok()
                .and_then(|here| Project::around(&here))),
        }
    }

    fn project(&self) -> anyhow::Result<Project> {
        Ok(self.choice()?.require_certain()?)
    }

    fn choice(&self) -> anyhow::Result<Choice> {
        let selector = self.selector();
        let Some(project) = self.named_folder()? else {
            return Ok(match selector {
                Some(selector) => Choice::certain(instances::choose(Some(&selector))?),
                None => Choice::among_running_editors()?,
            });
        };
        ensure!(
            selector.is_none() || instances::choose(selector.as_deref())?.id() == project.id(),
            "--project names one project, and --instance or --port another; give only one of them"
        );
        Ok(Choice::certain(project))
    }
}

/// The words of a call are read only once the tool's schema is known, so the global flags among them are moved out first.
fn parse(line: Vec<OsString>) -> Arguments {
    let arguments = Arguments::parse_from(&line);
    let (unread, kept) = match &arguments.command {
        Command::Call { words } => (words.len(), Vec::new()),
        Command::Group(groups::Commands(it))
        | Command::Editor(editor::Command::Derived(groups::Commands(it))) => {
            (it.unread, it.own_short_flags())
        }
        _ => return arguments,
    };
    Arguments::parse_from(call::hoist_global_flags(line, unread, &kept))
}

pub fn run() -> ExitCode {
    let arguments = parse(editor::respell_console_flags(std::env::args_os().collect()));
    let wants_json =
        arguments.globals.format() == Format::Json && !matches!(arguments.command, Command::Stdio);
    let error = match execute(&arguments.globals, arguments.command) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => return ExitCode::FAILURE,
        Err(error) => error,
    };
    if wants_json {
        let failure = error
            .downcast()
            .unwrap_or_else(|error| Failure::new(Code::CliError, format!("{error:#}")));
        Format::Json.print(&Reply::from(failure).into_value());
    } else {
        eprintln!("unity-mcp: {error:#}");
    }
    ExitCode::FAILURE
}

/// Returns whether the command succeeded. If it failed, it has already printed the reason.
fn execute(globals: &Globals, command: Command) -> anyhow::Result<bool> {
    ensure!(
        (globals.host.as_deref())
            .is_none_or(|host| ["127.0.0.1", "localhost", "::1", ""].contains(&host)),
        "the server answers only on its own machine; run this there, without --host or UNITY_MCP_HOST"
    );
    match command {
        Command::Call { words } => block_on(call::run(globals, &words)),
        Command::Editor(command) => block_on(editor::run(globals, command)),
        Command::Group(command) => block_on(groups::run(globals, command.0)),
        Command::Raw { tool, json } => block_on(editor::raw(globals, &tool, &json)),
        Command::Refs(options) => block_on(assets::refs(globals, options)),
        Command::Check(options) => block_on(assets::check(globals, options)),
        Command::Unused(options) => block_on(unused::run(globals, options)),
        Command::Diff(options) => block_on(diff::run(globals, options)),
        Command::Rename(options) => block_on(rename::run(globals, options)),
        Command::Playtest(options) => block_on(playtest::run(globals, options)),
        Command::Status => block_on(overview::status(globals)),
        Command::Instances | Command::Instance(InstanceCommand::List) => {
            Ok(overview::instances(globals.format()))
        }
        Command::Instance(InstanceCommand::Current) => {
            globals
                .format()
                .print(&globals.choice()?.project.instance_id().into());
            Ok(true)
        }
        Command::Tool(ToolCommand::List) => block_on(overview::custom_tools(globals)),
        Command::Jobs { command } => block_on(overview::jobs(
            globals,
            command.unwrap_or(overview::Jobs::List),
        )),
        Command::Setup(options) => setup::run(globals, &options),
        Command::Skill => Ok(setup::print_skill(globals.format())),
        Command::Doctor { report } => block_on(doctor::run(globals, report)),
        Command::Selftest(options) => selftest::run(globals, &options),
        Command::Stdio => block_on(launcher::run(globals)).map(|()| true),
        Command::Serve { folder } => serve::run(globals, folder).map(|()| true),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "unity-mcp", &mut script);
            output::print_line(&String::from_utf8_lossy(&script));
            Ok(true)
        }
    }
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = crate::server::runtime()?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be cancelled, and must not keep the program alive.
    runtime.shutdown_background();
    outcome
}

/// Comes before anything reads a project that no server looks after.
fn recover_change(project: &crate::project::Project) {
    if let Some(notice) = crate::project::changes::recover(project) {
        eprintln!("unity-mcp: {notice}");
    }
}
