//! `cargo xtask bench`: each figure is taken beside its yardstick, in one run.

mod big_project;
mod calls;
mod chart;
mod client;
mod cost;
mod echo;
mod editor;
mod footprint;
mod freshness;
mod growth;
mod headlines;
mod http;
mod patching;
mod peer;
mod process;
mod refactoring;
mod references;
mod reloads;
mod server;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};

use self::editor::Installation;
use self::headlines::Headlines;
use crate::files::workspace_root;
use crate::package::{self, Binaries};
use crate::process::cargo;
use crate::programs;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Suite {
    /// The time of a call, and calls a second, beside MCP for Unity and an HTTP echo.
    Calls,
    /// What a call's freshness check costs in the Windows build, under Wine.
    Freshness,
    /// Start, memory and idle ticks.
    Footprint,
    /// Calls lost or repeated over 200 reloads.
    Losses,
    /// What the package adds to a reload.
    Reload,
    /// From an edit to its effect with hot_reload, beside a compile and a reload.
    Patching,
    /// find_references beside ripgrep.
    References,
    /// What ten times the input costs, and whether the limits on time and memory hold.
    Growth,
    /// A warm check_scripts beside a new compiler process.
    Checks,
    /// rename_symbol beside ripgrep, and what ten times the project costs the refactoring tools.
    Refactoring,
    /// Not a measurement: the process that `calls` starts as its limit.
    #[value(hide = true)]
    Echo,
}

impl Suite {
    fn has_headline(self) -> bool {
        !matches!(
            self,
            Self::Losses | Self::Growth | Self::Checks | Self::Refactoring | Self::Echo
        )
    }
}

#[derive(Args)]
pub struct Options {
    /// [default: all]
    suites: Vec<Suite>,
    /// Take the library and the program from this folder, and build nothing.
    #[arg(long, value_name = "FOLDER")]
    binaries: Option<PathBuf>,
    /// Measure only the headline ratios.
    #[arg(long)]
    quick: bool,
    /// Redraw the bars of the README's chart that this run measures.
    #[arg(long)]
    chart: bool,
}

/// What is measured side by side.
struct Subjects {
    cli: PathBuf,
    installation: Installation,
    peer: PathBuf,
}

impl Subjects {
    fn prepare(binaries: &Binaries) -> Result<Self> {
        Ok(Self {
            cli: binaries.cli.clone(),
            installation: Installation::new(binaries)?,
            peer: peer::install()?,
        })
    }
}

pub fn run(options: &Options) -> Result<()> {
    let (suites, binaries) = (options.suites.as_slice(), options.binaries.as_deref());
    if suites == [Suite::Echo] {
        return echo::serve();
    }
    if cfg!(debug_assertions) && binaries.is_none() {
        // The client and the echo are in this program, and unoptimised they would blur every figure.
        let mut optimised = cargo(&["run", "--release", "--package", "xtask", "--"]);
        return crate::process::run(optimised.args(std::env::args_os().skip(1)));
    }
    let binaries =
        binaries.map_or_else(|| package::build(true), |it| Ok(Binaries::in_folder(it)))?;
    let subjects = || Subjects::prepare(&binaries);
    let headlines = &mut Headlines {
        is_quick: options.quick,
        ratios: Default::default(),
    };
    let is_wanted = |suite: &&Suite| match suites {
        [] => !options.quick || suite.has_headline(),
        named => named.contains(suite),
    };
    for suite in Suite::value_variants().iter().filter(is_wanted) {
        match suite {
            Suite::Calls => calls::run(&subjects()?, headlines)?,
            Suite::Freshness => freshness::run(headlines)?,
            Suite::Footprint => footprint::run(&subjects()?, headlines)?,
            Suite::Losses => reloads::count_losses(&subjects()?)?,
            Suite::Reload => reloads::time(&subjects()?, headlines)?,
            Suite::Patching => patching::run(&binaries, headlines)?,
            Suite::References => {
                println!();
                references::run(&binaries.cli, headlines)?;
            }
            Suite::Growth => growth::run(&binaries.cli)?,
            Suite::Checks => refactoring::checks::run(&binaries.cli)?,
            Suite::Refactoring => refactoring::run(&binaries.cli)?,
            Suite::Echo => {}
        }
        // After each suite, so that a later one that fails loses nothing.
        if options.chart {
            chart::update(&workspace_root().join(chart::PATH), &headlines.ratios)?;
        }
    }
    headlines.print();
    Ok(())
}

fn ripgrep() -> Result<PathBuf> {
    programs::on_path(&["rg"], &["--version"])
        .map_or_else(|| programs::conda_program("rg", "ripgrep"), Ok)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    let decimals = match milliseconds {
        ..1.0 => 3,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{milliseconds:.decimals$} ms")
}

/// Starts a Markdown table. `columns` has bars between the names.
fn print_heading(columns: &str) {
    let rule = "---|".repeat(columns.split('|').count());
    println!("\n| {columns} |\n|{rule}");
}
