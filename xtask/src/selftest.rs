//! `cargo xtask selftest`: the self-test of the working tree, on the stand-in Editor.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::csharp::Assembly;
use crate::files::{has_extension, package_folder, paths_under, read_text, workspace_root};
use crate::package::{Binaries, build, cli_path, stage};
use crate::stand_in::{self, StandIn};

/// `arguments` go to `unity-mcp selftest`.
pub fn run(binaries: Option<&Path>, arguments: &[String]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let package = scratch.path().join("package");
    let binaries = binaries.map_or_else(|| build(false), |it| Ok(Binaries::in_folder(it)))?;
    stage(&binaries, &package)?;
    let mut command = Command::new(cli_path(&package));
    command.arg("selftest").args(arguments);
    if std::env::var_os("UNITY_EDITOR").is_none() {
        command.arg("--unity");
        command.arg(StandIn::build()?.install(scratch.path())?);
        suit_stand_in(&mut command)?;
    }
    ensure!(command.status()?.success(), "the self-test failed");
    Ok(())
}

/// Adds the stand-in's packages, and skips the scenarios that only a real Editor can run.
pub fn suit_stand_in(selftest: &mut Command) -> Result<()> {
    // A run is over before optimizing the compiler's lukewarm methods could pay. The number is hexadecimal.
    selftest.env("DOTNET_TC_CallCountThreshold", "1000");
    for package in stand_in::packages()? {
        selftest.arg("--with-package").arg(package);
    }
    let list = read_text(&workspace_root().join("tests/e2e/selftest/not_on_stand_in.txt"))?;
    for line in list
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        selftest.args(["--skip", line]);
    }
    Ok(())
}

/// Compiles the scripts of the scratch project, where one error would stop the whole self-test.
pub(crate) fn compile_scripts(settings: Assembly) -> Result<PathBuf> {
    let root = workspace_root();
    let mut sources = paths_under(&root.join("src/tools"))?;
    sources.extend(paths_under(&package_folder())?);
    sources.retain(|path| has_extension(path, "cs") && path.iter().any(|part| part == "Fixtures"));
    sources.push(root.join("src/cli/selftest/SelftestRig.cs"));
    // As in Unity, where a private field may be used by the serializer alone.
    (settings.option("-nowarn:CS0169,CS0649")).compile("Selftest.dll", &sources)
}
