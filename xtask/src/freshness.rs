//! `cargo xtask freshness`: the freshness suite on the Windows watcher and scan, under Wine.

use std::fs;

use anyhow::{Result, ensure};

use crate::dialogs::{WINDOWS_COMPILER, WindowsTests};
use crate::process::capture;
use crate::wine::Wine;

pub fn run() -> Result<()> {
    print!("{}", run_program("test")?);
    Ok(())
}

pub(crate) fn can_run() -> bool {
    let is_installed = |program| which::which(program).is_ok();
    cfg!(target_os = "linux") && is_installed("wine") && is_installed(WINDOWS_COMPILER)
}

/// Runs the program in `tests/wine/freshness-tests/`, and returns what it printed.
pub(crate) fn run_program(task: &str) -> Result<String> {
    ensure!(
        can_run(),
        "this needs Linux, Wine and MinGW. On Debian or Ubuntu, run \
         `sudo apt-get install wine wine64 gcc-mingw-w64-x86-64`"
    );
    eprintln!("Building the Windows test program. The first build takes about a minute.");
    let tests = WindowsTests::build("freshness-tests")?;
    let scratch = tempfile::tempdir()?;
    let wine = Wine::install(scratch.path().join("wine"), |library| {
        Ok(fs::copy(&tests.random_library, library).map(drop)?)
    })?;
    let folder = format!("Z:{}/files", scratch.path().display()).replace('/', "\\");
    capture(wine.tool("wine").arg(&tests.program).args([task, &folder]))
}
