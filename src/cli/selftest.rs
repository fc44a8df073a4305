//! The command `unity-mcp selftest`, which runs a scenario for each action of each tool in a scratch project.

mod budget;
mod client;
mod needs;
mod pattern;
mod perform;
mod report;
mod runner;
mod scenario;
mod scratch;
mod sources;
mod step;
mod values;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use self::report::{Report, Verdict};
use self::runner::{Runner, Settings};
use self::scenario::Scenario;
use self::scratch::Scratch;
use super::output::{Format, print_line};
use super::{Globals, block_on};

const DEFAULT_STEP_SECONDS: u32 = 120;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the scenarios whose names start with these words, such as "manage_scene save"
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Skip the scenarios whose names start with these words. May be repeated
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Print the scenarios' names, and start no Editor
    #[arg(long)]
    list: bool,
    /// Open Unity's window, and add the scenarios that batch mode cannot show
    #[arg(long)]
    window: bool,
    /// Add the scenarios that download packages
    #[arg(long)]
    network: bool,
    /// An installed version of Unity, or its program [default: UNITY_EDITOR, else this project's version, else the newest]
    #[arg(long, value_name = "VERSION OR PROGRAM")]
    unity: Option<String>,
    /// The package to test [default: the one that this program came from, or this project's]
    #[arg(long, value_name = "FOLDER")]
    package: Option<PathBuf>,
    /// Add another package to the scratch project. May be repeated
    #[arg(long, value_name = "NAME@VERSION OR FOLDER")]
    with_package: Vec<String>,
    /// Run the scenarios in this folder instead of the package's own
    #[arg(long, value_name = "FOLDER")]
    scenarios: Option<PathBuf>,
    /// Where to write the report [default: a new file in the temporary folder]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Do not delete the scratch project at the end
    #[arg(long)]
    keep: bool,
}

impl Options {
    fn reason_to_skip(&self, scenario: &Scenario) -> Option<String> {
        if self.skip.iter().any(|it| scenario.is_named_by(it)) {
            return Some("--skip names it".to_owned());
        }
        (scenario.needs.iter()).find_map(|needs| needs.unmet_by_options(self))
    }
}

pub fn run(globals: &Globals, options: &Options) -> anyhow::Result<bool> {
    let own_project = globals.named_folder()?;
    let package = sources::package(options, own_project.as_ref())?;
    let scenarios = choose_scenarios(options, &package)?;
    if options.list {
        list(globals.format(), &scenarios);
        return Ok(true);
    }
    let install = sources::unity(options, own_project.as_ref())?;
    let scratch = Scratch::create(options.keep)?;
    isolate(&scratch, &install.program);
    let interrupted = CancellationToken::new();
    let interrupt = interrupted.clone();
    ctrlc::set_handler(move || interrupt.cancel())?;

    scratch.write_settings(install.version.as_deref())?;
    scratch.add_packages(&package, &options.with_package)?;
    let to_run = (scenarios.iter()).filter(|it| options.reason_to_skip(it).is_none());
    scratch.add_scripts(to_run.flat_map(|it| &it.fixtures))?;
    let mut report = Report::begin(options.report.as_deref(), globals.format(), scenarios.len())?;
    eprintln!(
        "Testing {} with {} in {}",
        package.display(),
        install.program.display(),
        scratch.project.root().display()
    );

    let step_seconds = (globals.timeout).map(|it| it.try_into().unwrap_or(u32::MAX));
    let settings = Settings {
        install,
        batch: !options.window,
        verbose: globals.verbose,
        step_limit: Duration::from_secs(step_seconds.unwrap_or(DEFAULT_STEP_SECONDS).into()),
    };
    let mut runner = Runner::new(&scratch.project, settings);
    let outcome = block_on(async {
        let running = run_all(&mut runner, &scenarios, options, &mut report);
        let finished = interrupted.run_until_cancelled(running).await;
        finished.unwrap_or_else(|| Err(anyhow::anyhow!("it was interrupted")))
    });
    let unity = format!(
        "Unity {} {}",
        runner.unity_version.as_deref().unwrap_or("(unknown)"),
        if options.window {
            "with a window"
        } else {
            "in batch mode"
        }
    );
    if outcome.is_err() {
        report.add_log("the run stopped", runner.editor_log.as_deref());
    }
    drop(runner);

    let stopped_by = outcome.err().map(|error| format!("{error:#}"));
    let is_success = report.finish(&scratch.project, &unity, stopped_by);
    scratch.close();
    is_success
}

fn choose_scenarios(options: &Options, package: &Path) -> anyhow::Result<Vec<Scenario>> {
    let mut all = match &options.scenarios {
        Some(folder) => scenario::in_folder(folder)?,
        None => scenario::in_package(package)?,
    };
    for filter in options.filters.iter().chain(&options.skip) {
        ensure!(
            all.iter().any(|it| it.is_named_by(filter)),
            "no scenario's name starts with '{filter}'; --list prints the names"
        );
    }
    if !options.filters.is_empty() {
        all.retain(|it| options.filters.iter().any(|filter| it.is_named_by(filter)));
    }
    // These come last, because a new Editor and its compiler take long to warm up.
    all.sort_by_key(Scenario::manages_process);
    Ok(all)
}

fn list(format: Format, scenarios: &[Scenario]) {
    let rows = (scenarios.iter()).flat_map(|it| it.names().map(|named| (&it.tool, named)));
    if format == Format::Text {
        return rows.for_each(|(_, (_, name))| print_line(&name));
    }
    let describe = |(tool, (action, name))| json!({ "name": name, "tool": tool, "action": action });
    format.print(&rows.map(describe).collect());
}

/// Keeps this process, and every Editor that it or a scenario starts, out of the user's own folder.
#[expect(unsafe_code, reason = "no safe function sets an environment variable")]
fn isolate(scratch: &Scratch, unity: &Path) {
    // SAFETY: the program has not started a second thread yet, so nothing else reads the environment.
    unsafe {
        std::env::set_var("UNITY_MCP_HOME", scratch.user_folder());
        std::env::set_var("UNITY_EDITOR", unity);
    }
}

async fn run_all(
    runner: &mut Runner,
    scenarios: &[Scenario],
    options: &Options,
    report: &mut Report,
) -> anyhow::Result<()> {
    for scenario in scenarios {
        let (verdict, took) = match options.reason_to_skip(scenario) {
            Some(reason) => (Verdict::Skipped { reason }, Duration::ZERO),
            None => runner.run(scenario).await?,
        };
        let log = runner.editor_log.as_deref();
        report.add(&scenario.name(), verdict, took, log);
    }
    runner.quit_editor().await;
    Ok(())
}
