//! `cargo xtask dist-check`: runs the end-to-end tests that need a release's tarball.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::tarball_path;
use super::toolchain::Toolchain;
use crate::checks::e2e;
use crate::files::workspace_root;
use crate::process::{self, capture};

const TARBALL_VARIABLE: &str = "UNITY_MCP_TARBALL";

pub fn run(tarball: Option<&Path>) -> Result<()> {
    let tarball = tarball.map_or_else(|| Ok(tarball_path()), std::path::absolute)?;
    ensure!(
        tarball.is_file(),
        "there is no {}; run `cargo xtask dist`",
        tarball.display()
    );
    which::which("wine")
        .context("Wine is needed. On Debian or Ubuntu, run `sudo apt-get install wine wine64`")?;
    let mut tests = e2e(&["--ignored", "package::"]);
    process::run(tests.env(TARBALL_VARIABLE, tarball))
}

/// The tarball on trial.
pub fn tarball() -> PathBuf {
    std::env::var_os(TARBALL_VARIABLE).map_or_else(tarball_path, PathBuf::from)
}

/// Compiles a file of `tests/wine/` into a Windows program or library.
pub fn compile_for_windows(source: &str, options: &[&str], output: &Path) -> Result<()> {
    let root = workspace_root();
    capture(
        Toolchain::prepare()?
            .zig()
            .args([
                "cc",
                "-target",
                "x86_64-windows-gnu",
                "-O2",
                "-Wall",
                "-Werror",
                "-I",
            ])
            .arg(root.join("bindings"))
            .arg(root.join("tests/wine").join(source))
            .args(options)
            .arg("-o")
            .arg(output),
    )
    .map(drop)
}
