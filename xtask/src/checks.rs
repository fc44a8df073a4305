//! `cargo xtask test`: every lint, then every test.

use std::env;
use std::process::Command;
use std::thread::available_parallelism;
use std::time::Instant;

use anyhow::Result;

use crate::files::{remove_folder, target_folder, visible_files, workspace_root};
use crate::process::{cargo, run};
use crate::stand_in::StandIn;
use crate::{lint_csharp, metas, sdk_clients};

pub fn run_all() -> Result<()> {
    step("The stand-in Editor", || StandIn::build().map(drop))?;
    step("rustfmt", check_formatting)?;
    step("clippy", || {
        run(&mut cargo(&[
            "clippy",
            "--workspace",
            "--all-targets",
            "--",
            "-D",
            "warnings",
        ]))
    })?;
    step(".meta files", metas::check)?;
    step("C# lint", lint_csharp::run)?;
    step("MCP SDK clients", || sdk_clients::prepare()?.lint())?;
    step("Tests", run_tests)?;
    step("docs/tools.md", || run(&mut reference_test()))
}

/// The long versions of the fault tests, and then the reload tests on .NET.
pub fn soak() -> Result<()> {
    step("Faults", || {
        run(&mut e2e(&[
            "faults::",
            "--ignored",
            "--nocapture",
            "--test-threads=1",
        ]))
    })?;
    step("Reloads on .NET", || {
        run(e2e(&["reloads::"]).env("UNITY_MCP_TEST_ON_DOTNET", "1"))
    })
}

fn check_formatting() -> Result<()> {
    // rustfmt does not follow a module that a macro declares, as those of the tools are.
    let tools = visible_files(&workspace_root().join("src/tools"), "rs")?;
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    crate::dialogs::check_formatting()?;
    run(Command::new("rustfmt")
        .args(["--check", "--edition", "2024"])
        .args(tools))
}

/// Rewrites the server's list of C# tools, and `docs/tools.md`, which says what the tests ran.
pub fn write_reference() -> Result<()> {
    run(e2e(&["each_editor_tool_asks_for_an_editor"]).env("UNITY_MCP_WRITE_REFERENCE", "1"))?;
    run_tests()?;
    run(reference_test().env("UNITY_MCP_WRITE_REFERENCE", "1"))
}

pub fn conformance() -> Result<()> {
    run(&mut e2e(&["--nocapture", "conformance::"]))
}

fn run_tests() -> Result<()> {
    remove_folder(&target_folder().join("tmp").join("coverage"))?;
    // Many tests wait for an Editor or a timer, so one thread for each core would leave the cores idle.
    let threads = env::var("RUST_TEST_THREADS")
        .or_else(|_| available_parallelism().map(|cores| (cores.get() + 1).to_string()))?;
    run(cargo(&["test", "--workspace"]).env("RUST_TEST_THREADS", threads))
}

fn reference_test() -> Command {
    e2e(&["--ignored", "reference::"])
}

pub(crate) fn e2e(arguments: &[&str]) -> Command {
    let mut command = cargo(&["test", "--workspace", "--test", "e2e", "--"]);
    command.args(arguments);
    command
}

fn step(name: &str, action: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("== {name}");
    let start = Instant::now();
    action()?;
    eprintln!("== {name}: passed in {} s", start.elapsed().as_secs());
    Ok(())
}
