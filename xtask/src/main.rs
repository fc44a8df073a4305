use std::path::PathBuf;

use clap::Parser;
use xtask::{
    api_check, bench, checks, clients, dialogs, dist, editor, freshness, fuzz, install,
    lint_csharp, metas, package, pinned, selftest,
};

/// Chores for Unity MCP Native.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Set up what is missing, then run every lint and test.
    Test,
    /// Run the official MCP conformance suite against the stand-in Editor.
    Conformance,
    /// Run Codex, Gemini CLI and OpenCode against the stand-in Editor, offline. Needs Linux.
    Clients,
    /// Read and answer real dialogs: GTK 3 under Xvfb, and Win32 under Wine. Needs Linux.
    Dialogs,
    /// Test the Windows file watcher and scan under Wine. Needs Linux.
    Freshness,
    /// Run the long fault tests: 1,000 reloads under load, 200 kills, and the .NET host.
    Soak,
    /// Compile all C# with the .NET analyzers, and check its whitespace.
    LintCsharp,
    /// Check the stand-in and the package against the API of each supported Unity version.
    ApiCheck {
        /// The checker, with internal.tsv beside it.
        check_path: PathBuf,
    },
    /// Write missing .meta files and remove orphaned ones.
    Metas,
    /// Run the tests, and rewrite docs/tools.md from the catalogue and from what they ran.
    Reference,
    /// Accept a change to what users rely on: rewrite tests/pinned/ and docs/errors.md.
    Pin,
    /// Regenerate the C# bindings and the C header.
    Bindings,
    /// Run the stand-in Editor with the package.
    Editor {
        /// A folder with an Assets folder [default: a scratch copy of the sample].
        project: Option<PathBuf>,
        /// Build the native library with optimisations.
        #[arg(long)]
        release: bool,
        /// Milliseconds between ticks when nothing wakes the Editor.
        #[arg(long, default_value_t = 100)]
        tick_ms: u32,
    },
    /// Run `unity-mcp selftest` from the working tree, in the stand-in Editor or in UNITY_EDITOR.
    Selftest {
        /// Take the library and the program from this folder instead of building them.
        #[arg(long, value_name = "FOLDER")]
        binaries: Option<PathBuf>,
        /// For `unity-mcp selftest`, such as a filter.
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Measure a release build beside its yardsticks.
    Bench(bench::Options),
    /// Fuzz our parsers with libFuzzer, one after the other. Needs a C++ compiler, on Linux or macOS.
    Fuzz {
        #[arg(value_parser = fuzz::TARGETS, default_values = fuzz::TARGETS)]
        targets: Vec<String>,
        /// For each target.
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
    /// Build for this machine and put the package into a Unity project.
    Install { project: PathBuf },
    /// Build for Windows, macOS and Linux, and write the package's tarball into dist/.
    Dist {
        /// Also commit the package to the `upm` branch of this local repository.
        #[arg(long, value_name = "REPOSITORY")]
        upm: Option<PathBuf>,
    },
    /// Run a release's tarball in the stand-in Editor and under Wine.
    DistCheck {
        /// [default: the one in dist/]
        tarball: Option<PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test => checks::run_all(),
        Task::Conformance => checks::conformance(),
        Task::Clients => clients::run(),
        Task::Dialogs => dialogs::run(),
        Task::Freshness => freshness::run(),
        Task::Soak => checks::soak(),
        Task::LintCsharp => lint_csharp::run(),
        Task::ApiCheck { check_path } => api_check::run(&check_path),
        Task::Metas => metas::repair(),
        Task::Reference => checks::write_reference(),
        Task::Pin => pinned::accept(),
        Task::Bindings => package::generate_bindings(),
        Task::Editor {
            project,
            release,
            tick_ms,
        } => editor::run(project.as_deref(), release, tick_ms),
        Task::Selftest {
            binaries,
            arguments,
        } => selftest::run(binaries.as_deref(), &arguments),
        Task::Bench(options) => bench::run(&options),
        Task::Fuzz { targets, seconds } => fuzz::run(&targets, seconds),
        Task::Install { project } => install::run(&project),
        Task::Dist { upm } => dist::run(upm.as_deref()),
        Task::DistCheck { tarball } => dist::trial::run(tarball.as_deref()),
    }
}
