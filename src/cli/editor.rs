//! The `unity-mcp editor …` commands. They are short forms of common calls, as in MCP for Unity's CLI.

use std::ffi::OsString;
use std::time::Instant;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::call::json_object;
use super::output::Format;
use super::session::Session;
use super::{Globals, editor_process, groups};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Process(editor_process::Command),
    #[command(flatten)]
    Derived(groups::Commands<true>),
    /// Enter Play mode. Fails with the reason if Unity refuses
    Play,
    /// Pause the game, or resume it
    Pause,
    /// Leave Play mode
    Stop,
    /// Read or clear the Console
    Console {
        /// error, warning or log. May be repeated
        #[arg(long = "type")]
        types: Vec<String>,
        /// How many of the newest messages to show, or "all"
        #[arg(long, short = 'n')]
        count: Option<String>,
        /// Show only the messages that contain this text
        #[arg(long)]
        filter: Option<String>,
        /// Add stack traces
        #[arg(long, short)]
        stacktrace: bool,
        /// Clear the Console instead of reading it
        #[arg(long)]
        clear: bool,
    },
    /// Import and compile what changed. Fails if the scripts do not compile
    Refresh {
        /// if_dirty or force
        #[arg(long)]
        mode: Option<String>,
        /// Has no effect
        #[arg(long, hide = true)]
        scope: Option<String>,
        /// Compile even if no script changed
        #[arg(long)]
        compile: bool,
        /// Do not wait for the result of the compile
        #[arg(long)]
        no_wait: bool,
        /// Compile even if scenes or assets lose data
        #[arg(long)]
        allow_data_loss: bool,
    },
    /// Compile, run tests and wait for the results. Fails unless they pass
    Tests {
        /// EditMode or PlayMode
        #[arg(long, short)]
        mode: Option<String>,
        /// The full name of a test or class. May be repeated, like the other filters
        #[arg(long)]
        test: Vec<String>,
        /// A regular expression for full names
        #[arg(long)]
        group: Vec<String>,
        /// A regular expression for categories
        #[arg(long)]
        category: Vec<String>,
        /// An assembly, without .dll
        #[arg(long)]
        assembly: Vec<String>,
        /// Let a PlayMode run save assets that have unsaved changes
        #[arg(long)]
        save_assets: bool,
        /// Compile even if scenes or assets lose data
        #[arg(long)]
        allow_data_loss: bool,
        /// List passed and skipped tests too
        #[arg(long)]
        details: bool,
        /// List skipped tests too
        #[arg(long)]
        failed_only: bool,
        /// Start the run and print its job, for poll-test
        #[arg(long = "async")]
        is_async: bool,
        /// Stop waiting after this many seconds. The run goes on
        #[arg(long, short, value_name = "SECONDS")]
        wait: Option<u64>,
        /// Cancel the run that is under way, and start none
        #[arg(long)]
        clear_stuck: bool,
    },
    /// Print a test run's results, or its progress if it has not ended in time
    PollTest {
        job: String,
        #[arg(long, short, value_name = "SECONDS", default_value_t = 30)]
        wait: u64,
        /// List passed and skipped tests too
        #[arg(long)]
        details: bool,
        /// List skipped tests too
        #[arg(long)]
        failed_only: bool,
    },
    /// Run a menu item, such as "File/Save Project"
    Menu { path: String },
    /// Run a tool that the project defines
    CustomTool {
        name: String,
        /// A JSON object, or @FILE
        #[arg(long, short, default_value = "{}")]
        params: String,
        // `--port` is declared again without `-p`, because `-p` means `--params` here.
        #[arg(long, hide = true)]
        port: Option<u16>,
    },
}

pub async fn run(globals: &Globals, command: Command) -> anyhow::Result<bool> {
    let (tool, arguments) = match command {
        Command::Process(command) => {
            let reply = editor_process::run(globals, command).await?;
            return Ok(print_as_command(globals.format(), reply));
        }
        Command::Derived(command) => return groups::run(globals, command.0).await,
        Command::PollTest {
            job,
            wait,
            details,
            failed_only,
        } => {
            let arguments = json!({ "job_id": job, "include_details": details, "include_failed_tests": failed_only });
            let reply = poll_test(globals, arguments, wait).await?;
            return Ok(print_as_command(globals.format(), reply));
        }
        Command::Play => ("manage_editor", json!({ "action": "play" })),
        Command::Pause => ("manage_editor", json!({ "action": "pause" })),
        Command::Stop => ("manage_editor", json!({ "action": "stop" })),
        Command::Console {
            types,
            count,
            filter,
            stacktrace,
            clear,
        } => (
            "read_console",
            json!({
                "action": if clear { "clear" } else { "get" },
                "types": types, "count": count, "filter_text": filter, "include_stacktrace": stacktrace,
            }),
        ),
        Command::Refresh {
            mode,
            scope,
            compile,
            no_wait,
            allow_data_loss,
        } => (
            "refresh_unity",
            json!({
                "mode": mode, "scope": scope, "compile": compile.then_some("request"), "wait_for_ready": !no_wait,
                "allow_data_loss": allow_data_loss.then_some(true),
            }),
        ),
        Command::Tests {
            mode,
            test,
            group,
            category,
            assembly,
            save_assets,
            allow_data_loss,
            details,
            failed_only,
            is_async,
            wait,
            clear_stuck,
        } => {
            let session = match (Session::open(globals)?, wait) {
                (session, _) if is_async => session.leaving_jobs(),
                (session, Some(seconds)) => session.waiting_at_most(seconds),
                (session, None) => session,
            };
            let arguments = json!({
                "mode": mode, "test_names": test, "group_names": group, "category_names": category, "assembly_names": assembly,
                "save_assets": save_assets, "include_details": details, "include_failed_tests": failed_only,
                "allow_data_loss": allow_data_loss.then_some(true), "clear_stuck": clear_stuck.then_some(true),
            });
            let reply = session.call("run_tests", arguments).await?;
            return Ok(print_as_command(globals.format(), reply));
        }
        Command::Menu { path } => (
            "menu",
            json!({ "action": "execute", "parameters": { "menuItem": path } }),
        ),
        Command::CustomTool { name, params, .. } => {
            let reply = call_by_name(globals, &name, &params).await?;
            return Ok(globals.format().print_reply(&reply));
        }
    };
    let reply = Session::open(globals)?.call(tool, arguments).await?;
    Ok(print_as_command(globals.format(), reply))
}

/// The server limits each wait, so a longer one takes several calls.
async fn poll_test(globals: &Globals, mut arguments: Value, seconds: u64) -> anyhow::Result<Value> {
    let (session, began) = (Session::open(globals)?.leaving_jobs(), Instant::now());
    loop {
        let left = seconds as f64 - began.elapsed().as_secs_f64();
        arguments["wait_timeout"] = left.clamp(0.0, 1.0).into();
        let reply = session.call("get_test_job", arguments.clone()).await?;
        if reply["data"]["status"] != "running" || left <= 1.0 {
            return Ok(reply);
        }
    }
}

/// After `editor console`, MCP for Unity reads `-t` as `--type` and `-f` as `--filter`. They stay `--timeout` and
/// `--format` here if their value fits those.
pub fn respell_console_flags(mut line: Vec<OsString>) -> Vec<OsString> {
    let start = line.windows(2).position(|it| it == ["editor", "console"]);
    for at in start.map_or(0..0, |start| start..line.len() - 1) {
        let value = line[at + 1].to_string_lossy();
        line[at] = match line[at].to_str() {
            Some("-t") if value.parse::<u64>().is_err() => "--type".into(),
            Some("-f") if Format::from_str(&value, false).is_err() => "--filter".into(),
            _ => continue,
        };
    }
    line
}

pub async fn raw(globals: &Globals, tool: &str, words: &[String]) -> anyhow::Result<bool> {
    let reply = call_by_name(globals, tool, &words.join(" ")).await?;
    Ok(print_as_command(globals.format(), reply))
}

async fn call_by_name(globals: &Globals, tool: &str, parameters: &str) -> anyhow::Result<Value> {
    let arguments = match (tool, json_object(parameters)?) {
        ("execute_custom_tool", arguments) => arguments,
        (_, parameters) => json!({ "tool_name": tool, "parameters": parameters }),
    };
    Session::open(globals)?
        .call("execute_custom_tool", arguments)
        .await
}

/// Scripts that were written for MCP for Unity's CLI expect the reply of these commands under `result`.
pub fn print_as_command(format: Format, reply: Value) -> bool {
    if format != Format::Json {
        return format.print_reply(&reply);
    }
    let is_success = reply["success"] != false;
    let status = if is_success { "success" } else { "error" };
    format.print(&json!({ "status": status, "error": reply["error"], "result": reply }));
    is_success
}
