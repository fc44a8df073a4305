//! Lists the files of the project's packages that hold documentation.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files::forward_slashes;
use crate::files::tree::has_extension;
use crate::project::Project;
use crate::project::packages::{Package, Packages};
use crate::reply::{Code, Failure};

/// The Package Manager window looks for a package's manual in these folders.
const MANUAL_FOLDERS: [&str; 2] = ["Documentation~/", "Documentation/"];

#[derive(Default)]
pub struct PackageFiles {
    pub name: String,
    pub version: String,
    /// The pages of its manual and its readme, each by its path without the folder and the extension.
    pub pages: Vec<(String, PathBuf)>,
    pub scripts: Vec<PathBuf>,
    /// The XML files that lie beside a library of the same name.
    pub library_docs: Vec<PathBuf>,
}

impl PackageFiles {
    /// Lists every package, or only the one that is named.
    pub fn of(project: &Project, only: Option<&str>) -> Result<Vec<Self>, Failure> {
        let packages = Packages::of(project)
            .map_err(|error| Failure::new(Code::NotFound, format!("{error:#}. Repair it.")))?;
        let is_wanted = |it: &&Package| only.is_none_or(|name| it.name == name);
        let wanted = Vec::from_iter(packages.on_disk.iter().filter(is_wanted).map(Self::list));
        match only.filter(|_| wanted.is_empty()) {
            None => Ok(wanted),
            Some(name) => {
                let names = packages.on_disk.iter().map(|it| it.name.as_str());
                let message = format!(
                    "The project has no package {} on disk.{} Add it with manage_packages to read its documentation.",
                    crate::reply::quoted(name),
                    crate::reply::suggestion(name, names)
                );
                Err(Failure::new(Code::NotFound, message))
            }
        }
    }

    fn list(package: &Package) -> Self {
        let mut files = Self {
            name: package.name.clone(),
            version: package.version.clone(),
            ..Self::default()
        };
        let is_left_out =
            |name: &str| name.starts_with('.') || ["Tests", "Samples~"].contains(&name);
        let walk = WalkDir::new(&package.folder)
            .min_depth(1)
            .sort_by_file_name();
        let walk =
            (walk.into_iter()).filter_entry(|it| !is_left_out(&it.file_name().to_string_lossy()));
        for entry in walk.flatten().filter(|it| it.file_type().is_file()) {
            let file = entry.into_path();
            let path = forward_slashes(file.strip_prefix(&package.folder).unwrap_or(Path::new("")));
            let in_manual = MANUAL_FOLDERS.iter().find_map(|it| path.strip_prefix(it));
            let page = in_manual.or((path == "README.md").then_some(&path));
            if let Some(page) = page.and_then(|it| it.strip_suffix(".md")) {
                files.pages.push((page.to_owned(), file));
            } else if has_extension(&path, &["cs"]) && in_manual.is_none() {
                files.scripts.push(file);
            } else if has_extension(&path, &["xml"]) && file.with_extension("dll").is_file() {
                files.library_docs.push(file);
            }
        }
        files
    }
}
