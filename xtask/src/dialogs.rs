//! `cargo xtask dialogs`: the tests on real dialogs, with GTK 3 under Xvfb and with Win32 under Wine.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::checks::e2e;
use crate::dist::toolchain::supply_std;
use crate::files::{target_folder, workspace_root};
use crate::process::{self, capture, cargo};

const WINDOWS_TARGET: &str = "x86_64-pc-windows-gnu";
pub(crate) const WINDOWS_COMPILER: &str = "x86_64-w64-mingw32-gcc";

pub fn run() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "these tests run only on Linux");
    for program in ["Xvfb", "wine", WINDOWS_COMPILER] {
        ensure!(
            which::which(program).is_ok(),
            "{program} is missing. On Debian or Ubuntu, run \
             `sudo apt-get install xvfb libgtk-3-0 wine wine64 gcc-mingw-w64-x86-64`"
        );
    }
    eprintln!("Building the Windows test program. The first build takes about a minute.");
    WindowsTests::build("win32-tests")?;
    process::run(&mut e2e(&["--ignored", "dialog"]))
}

pub(crate) fn check_formatting() -> Result<()> {
    for name in ["win32-tests", "freshness-tests"] {
        let manifest = format!("tests/wine/{name}/Cargo.toml");
        process::run(&mut cargo(&[
            "fmt",
            "--check",
            "--manifest-path",
            &manifest,
        ]))?;
    }
    Ok(())
}

/// A program in `tests/wine/`, and the library that it needs under Wine 8.
pub struct WindowsTests {
    pub program: PathBuf,
    pub random_library: PathBuf,
}

impl WindowsTests {
    pub fn build(name: &str) -> Result<Self> {
        let sources = workspace_root().join("tests").join("wine");
        let folder = target_folder().join("wine");
        let mut build = cargo(&["build", "--locked", "--target", WINDOWS_TARGET]);
        build
            .current_dir(sources.join(name))
            .env("CARGO_TARGET_DIR", &folder)
            // This lints as it builds. `cargo clippy` would compile the standard library a second time.
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
        supply_std(&mut build, WINDOWS_TARGET)?;
        capture(&mut build)?;

        let random_library = folder.join("bcryptprimitives.dll");
        capture(
            Command::new(WINDOWS_COMPILER)
                .arg(sources.join("bcryptprimitives.c"))
                .args(["-shared", "-o"])
                .arg(&random_library),
        )?;
        Ok(Self {
            program: folder
                .join(WINDOWS_TARGET)
                .join(format!("debug/{name}.exe")),
            random_library,
        })
    }
}
