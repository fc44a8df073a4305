//! The scratch project that the scenarios run in. It has a copy of the package, and a user folder of its own.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::scenario::Fixture;
use crate::cli::output::warn;
use crate::files::atomic;
use crate::project::packages::read_json;
use crate::project::{Project, settings};

const RIG_SOURCE: &str = include_str!("SelftestRig.cs");
/// A newer Editor replaces these with the versions that it comes with.
const PACKAGES: [(&str, &str); 2] = [
    ("com.unity.test-framework", "1.1.33"),
    ("com.unity.ugui", "1.0.0"),
];
/// A new project has the Input System turned off. Unity gives the other settings their defaults.
const BOTH_KINDS_OF_INPUT: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!129 &1\n\
                                   PlayerSettings:\n  serializedVersion: 23\n  activeInputHandler: 2\n";
/// Every supported Editor has these built-in modules.
const MODULES: [&str; 15] = [
    "ai",
    "animation",
    "audio",
    "director",
    "imageconversion",
    "imgui",
    "jsonserialize",
    "particlesystem",
    "physics",
    "physics2d",
    "screencapture",
    "terrain",
    "tilemap",
    "ui",
    "uielements",
];

/// Dropping it deletes the folder.
pub struct Scratch {
    folder: TempDir,
    is_kept: bool,
    pub project: Project,
}

impl Scratch {
    pub fn create(keep: bool) -> anyhow::Result<Self> {
        let folder = (tempfile::Builder::new().prefix("umcp-"))
            .disable_cleanup(keep)
            .tempdir()
            .context("cannot make a folder for the scratch project")?;
        let root = folder.path().join("Selftest");
        fs::create_dir_all(root.join("Assets"))?;
        let project = Project::open(&root)?;
        Ok(Self {
            folder,
            is_kept: keep,
            project,
        })
    }

    /// Deletes the folder, or says where it stays.
    pub fn close(self) {
        let folder = self.folder.path();
        if self.is_kept {
            return eprintln!(
                "The scratch project is in {}",
                self.project.root().display()
            );
        }
        // Unity's helper processes hold files open for a moment after it has gone.
        if let Err(error) = atomic::despite_readers(|| fs::remove_dir_all(folder)) {
            warn(&format!(
                "{} could not be deleted: {error}",
                folder.display()
            ));
        }
    }

    /// Takes the place of the user's own folder, which holds their tokens and their list of Editors.
    pub fn user_folder(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub fn write_settings(&self, unity_version: Option<&str>) -> anyhow::Result<()> {
        // The TCP port is shared with the user's own Editors.
        self.write(settings::FILE, &json!({ "tcp": false }).to_string())?;
        fs::create_dir_all(self.project.root().join("ProjectSettings"))?;
        if let Some(version) = unity_version {
            let line = format!("m_EditorVersion: {version}\n");
            self.write("ProjectSettings/ProjectVersion.txt", &line)?;
        }
        Ok(())
    }

    /// `others` are folders, or names with versions as in `com.unity.timeline@1.6.5`.
    pub fn add_packages(&self, ours: &Path, others: &[String]) -> anyhow::Result<()> {
        let modules = MODULES.map(|name| (format!("com.unity.modules.{name}"), "1.0.0"));
        let mut dependencies = Value::from_iter(modules);
        for (name, version) in PACKAGES {
            dependencies[name] = version.into();
        }
        self.embed(ours)?;
        for package in others {
            match package.split_once('@') {
                Some((name, version)) if !Path::new(package).is_dir() => {
                    dependencies[name] = version.into();
                    if name == "com.unity.inputsystem" {
                        self.write("ProjectSettings/ProjectSettings.asset", BOTH_KINDS_OF_INPUT)?;
                    }
                }
                _ => self.embed(package.as_ref())?,
            }
        }
        let manifest = json!({ "dependencies": dependencies });
        self.write("Packages/manifest.json", &format!("{manifest:#}\n"))
    }

    /// The fixtures are there before the Editor starts, so that one compile serves them all.
    pub fn add_scripts<'a>(
        &self,
        fixtures: impl Iterator<Item = &'a Fixture>,
    ) -> anyhow::Result<()> {
        self.write("Assets/SelftestRig/Editor/SelftestRig.cs", RIG_SOURCE)?;
        let folder = self.project.root().join("Assets/Fixtures");
        let mut sources = std::collections::HashMap::new();
        for Fixture { name, source } in fixtures {
            match sources.insert(name, source) {
                None => copy(source, &folder.join(name))?,
                Some(other) => ensure!(
                    other == source,
                    "{} and {} would be the same fixture; rename one",
                    other.display(),
                    source.display()
                ),
            }
        }
        Ok(())
    }

    /// A package is copied, because Unity may write into the folder of a local one.
    fn embed(&self, package: &Path) -> anyhow::Result<()> {
        let about = read_json(&package.join("package.json")).unwrap_or_default();
        let name = about["name"].as_str().with_context(|| {
            format!(
                "{} is neither a package's folder nor NAME@VERSION",
                package.display()
            )
        })?;
        let packages = self.project.root().join("Packages");
        copy(package, &inside(&packages, name)?)
    }

    fn write(&self, path: &str, text: &str) -> anyhow::Result<()> {
        let path = self.project.root().join(path);
        atomic::write(&path, text.as_bytes()).with_context(|| atomic::unwritable(&path))
    }
}

/// Joins the two, if `relative` names something below `folder`.
pub fn inside(folder: &Path, relative: impl AsRef<Path>) -> anyhow::Result<PathBuf> {
    let relative = relative.as_ref();
    let mut parts = relative.components().peekable();
    ensure!(
        parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_))),
        "'{}' is not a path inside {}",
        relative.display(),
        folder.display()
    );
    Ok(folder.join(relative))
}

/// Copies a file, or a folder's files.
fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    let entries = WalkDir::new(from).follow_links(true).into_iter();
    for entry in entries.filter_entry(|it| it.file_name() != ".git") {
        let entry = entry?;
        let mut copy = to.to_owned();
        copy.extend(entry.path().strip_prefix(from)?);
        if let Some(folder) = copy.parent().filter(|_| entry.file_type().is_file()) {
            (fs::create_dir_all(folder).and_then(|()| fs::copy(entry.path(), &copy)))
                .with_context(|| format!("cannot copy {}", entry.path().display()))?;
        }
    }
    Ok(())
}
