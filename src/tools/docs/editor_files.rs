//! Finds the documentation in an install of Unity.

use std::path::{Path, PathBuf};

use crate::dispatch::Context;
use crate::editor::process::Install;
use crate::reply::{Code, Failure, quoted};

/// On macOS, Unity 6.3 and later keep `Managed` in the second of these.
const SCRIPTING_FOLDERS: [&str; 2] = ["", "Resources/Scripting"];

pub struct EditorFiles {
    pub version: Option<String>,
    /// `Editor/Data`, or `Unity.app/Contents` on macOS.
    contents: PathBuf,
}

impl EditorFiles {
    /// Takes the running Editor's install, or else the project's. `version` may be the start of one, such as `6000.0`.
    pub fn find(context: &Context, version: Option<&str>) -> Result<Self, Failure> {
        let running = context.editor.link.presence().info.clone().and_then(|it| {
            Some(Install {
                program: it.program?,
                version: Some(it.unity_version),
            })
        });
        let own = running.map_or_else(|| Install::for_project(&context.project), Ok);
        let Some(wanted) = version else {
            return own.map(Self::of);
        };
        let installs = Vec::from_iter(own.into_iter().chain(Install::all()));
        let fits = |install: &&Install| {
            let rest = install
                .version
                .as_ref()
                .and_then(|it| it.strip_prefix(wanted));
            rest.is_some_and(|it| !it.starts_with(|next: char| next.is_ascii_digit()))
        };
        installs.iter().find(fits).cloned().map(Self::of).ok_or_else(|| {
            let message = format!(
                "Unity {} is not installed, and only installed documentation is read. Leave version out to use the project's.",
                quoted(wanted)
            );
            Failure::new(Code::UnityNotFound, message)
        })
    }

    fn of(install: Install) -> Self {
        let program = dunce::canonicalize(&install.program).unwrap_or(install.program);
        let is_bundle = |it: &&Path| it.extension().is_some_and(|it| it == "app");
        Self {
            version: install.version,
            contents: match program.ancestors().take(4).find(is_bundle) {
                Some(bundle) => bundle.join("Contents"),
                None => program.with_file_name("Data"),
            },
        }
    }

    /// The XML files of the modules come first. Those in `Managed` itself repeat most of them.
    pub fn api(&self) -> Vec<PathBuf> {
        let managed = SCRIPTING_FOLDERS.map(|it| self.contents.join(it).join("Managed"));
        let folders = managed
            .into_iter()
            .flat_map(|it| [it.join("UnityEngine"), it]);
        folders.flat_map(|it| files_in(&it, "xml")).collect()
    }

    /// Returns `Manual` or `ScriptReference`, if Unity Hub's Documentation module is installed. On macOS it lies beside the app.
    pub fn offline(&self, part: &str) -> Option<PathBuf> {
        let places = self.contents.ancestors().take(3);
        let mut folders = places.map(|it| it.join("Documentation/en").join(part));
        folders.find(|it| it.is_dir())
    }

    /// The manual's pages, by the names that they have in its addresses.
    pub fn manual(&self) -> Vec<(String, PathBuf)> {
        let files = self.offline("Manual").map(|it| files_in(&it, "html"));
        let named = |file: PathBuf| Some((file.file_stem()?.to_str()?.to_owned(), file));
        files.into_iter().flatten().filter_map(named).collect()
    }

    pub fn url(&self, page: &str) -> String {
        let version = self.version.as_deref().and_then(|it| it.rsplit_once('.'));
        let folder = version.map(|(stream, _)| format!("{stream}/Documentation/"));
        format!(
            "https://docs.unity3d.com/{}{page}.html",
            folder.unwrap_or_default()
        )
    }
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files = Vec::from_iter(entries.map(|it| it.path()));
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.sort();
    files
}
