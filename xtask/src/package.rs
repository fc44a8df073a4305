//! Puts the Unity package and the native library together.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{
    copy_file, copy_folder, package_folder, remove_folder, target_folder, workspace_root,
};
use crate::process::{cargo, run};

pub(crate) const PACKAGE_NAME: &str = "dev.unitymcp.native";
pub(crate) const NATIVE_FOLDER: &str = "Native~";
pub(crate) const SCENARIOS_FOLDER: &str = "Scenarios~";

/// The library and the CLI of one build.
#[derive(Debug)]
pub struct Binaries {
    pub library: PathBuf,
    pub cli: PathBuf,
}

impl Binaries {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self {
            library: folder.join(library_file_name()),
            cli: folder.join(cli_file_name()),
        }
    }

    pub(crate) fn copy_to(&self, places: &Self) -> Result<()> {
        fs::create_dir_all(
            places
                .library
                .parent()
                .context("the library has no folder")?,
        )?;
        copy_file(&self.library, &places.library)?;
        copy_file(&self.cli, &places.cli)
    }
}

/// Copies the package to `destination`, with `binaries` for this system and no others.
pub fn stage(binaries: &Binaries, destination: &Path) -> Result<()> {
    stage_sources(destination)?;
    binaries.copy_to(&Binaries {
        library: library_path(destination),
        cli: cli_path(destination),
    })
}

/// Like [`stage`], for a test. The program is large and no test changes it, so it is a hard link where that is possible.
pub fn stage_for_test(binaries: &Binaries, destination: &Path) -> Result<()> {
    stage_sources(destination)?;
    let (library, cli) = (library_path(destination), cli_path(destination));
    fs::create_dir_all(library.parent().context("the library has no folder")?)?;
    copy_file(&binaries.library, &library)?;
    fs::hard_link(&binaries.cli, &cli).or_else(|_| copy_file(&binaries.cli, &cli))
}

pub(crate) fn stage_sources(destination: &Path) -> Result<()> {
    copy_folder(&package_folder(), destination)?;
    // The Rust tools' scenarios are kept beside those tools, and the self-test reads them from the package.
    for family in fs::read_dir(workspace_root().join("src/tools"))? {
        let scenarios = family?.path().join("scenarios");
        if scenarios.is_dir() {
            copy_folder(&scenarios, &destination.join(SCENARIOS_FOLDER))?;
        }
    }
    remove_folder(&destination.join(NATIVE_FOLDER))
}

/// Where the package in the folder `package` keeps the CLI for this system.
pub fn cli_path(package: &Path) -> PathBuf {
    library_path(package).with_file_name(cli_file_name())
}

/// Where the package in the folder `package` looks for its library on this system.
pub fn library_path(package: &Path) -> PathBuf {
    let cpu = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    package
        .join(NATIVE_FOLDER)
        .join(format!("{OS}-{cpu}"))
        .join(library_file_name())
}

pub fn generate_bindings() -> Result<()> {
    run(&mut cargo(&["run", "--package", "bindings"]))
}

pub(crate) fn build(release: bool) -> Result<Binaries> {
    let (profile, folder) = if release {
        ("release", "release")
    } else {
        ("dev", "debug")
    };
    run(&mut cargo(&[
        "build",
        "--package",
        "unity-mcp",
        "--profile",
        profile,
    ]))?;
    Ok(Binaries::in_folder(&target_folder().join(folder)))
}

fn cli_file_name() -> String {
    format!("unity-mcp{EXE_SUFFIX}")
}

fn library_file_name() -> String {
    format!("{DLL_PREFIX}unity_mcp_native{DLL_SUFFIX}")
}
