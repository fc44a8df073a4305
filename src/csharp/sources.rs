//! Detects changes to scripts on disk, whichever program made them.
//!
//! A call must see a write that ended just before it, so every request checks all scripts. On Linux and Windows
//! the watcher proves which folders are unchanged, and only the others are scanned.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::compile::player_settings;
use super::inputs::{Input, Inputs};
use crate::files::stamp::Stamp;
use crate::files::tree::{Interest, Notes, Tree, has_extension};
use crate::files::{forward_slashes, text};
use crate::project::packages::read_json;
use crate::project::{Cache, Project, Workspace};

const CODE: [&str; 8] = [
    "cs",
    "asmdef",
    "asmref",
    "rsp",
    "dll",
    "ruleset",
    "globalconfig",
    "additionalfile",
];
/// These files count only in certain folders, which `is_in_expected_folder` knows.
const SETTINGS: [&str; 4] = [
    "manifest.json",
    "packages-lock.json",
    "package.json",
    "ProjectSettings.asset",
];

pub struct Sources {
    root: PathBuf,
    tree: Tree<CompilerInput>,
    /// The result of the last scan, and a hash of everything that it saw, including the files' times.
    last_scan: Option<(Arc<Inputs>, u64)>,
    /// The tree's revision and the local packages at the last scan, if that scan could read every file.
    fully_read: Option<(u64, Vec<String>)>,
    /// Whether the last scan could read every file, and the watcher would report a change to any root folder.
    is_all_watched: bool,
}

#[derive(Default)]
struct CompilerInput {
    content: Option<u64>,
}

impl Notes for CompilerInput {
    const MUST_SEE_EVERY_EDIT: bool = true;

    fn interest_in(name: &str) -> Interest {
        let is_input = match name.strip_suffix(".meta") {
            // Definitions refer to each other by GUID, and a DLL's platforms are import settings.
            Some(asset) => has_extension(asset, &["asmdef", "dll"]),
            None => has_extension(name, &CODE) || SETTINGS.contains(&name),
        };
        match is_input {
            true => Interest::Content,
            false => Interest::None,
        }
    }
}

impl Cache for Mutex<Sources> {
    fn empty(workspace: &Workspace) -> Self {
        Self::new(Sources::new(workspace))
    }
}

impl Sources {
    fn new(workspace: &Workspace) -> Self {
        Self {
            root: workspace.project().root().to_owned(),
            tree: workspace.tree(),
            last_scan: None,
            fully_read: None,
            is_all_watched: false,
        }
    }

    /// The result of the last scan, if the watcher proves that it is still right. Touches no file, and
    /// does not wait.
    pub fn unchanged(&mut self) -> Option<Arc<Inputs>> {
        self.last_scan_if(Tree::is_current_at_once)
    }

    fn last_scan_if(
        &mut self,
        is_current: fn(&mut Tree<CompilerInput>) -> bool,
    ) -> Option<Arc<Inputs>> {
        let (inputs, _) = self.last_scan.as_ref()?;
        (self.is_all_watched && is_current(&mut self.tree)).then(|| inputs.clone())
    }

    /// Includes every write that ended before the call.
    pub fn current(&mut self) -> Arc<Inputs> {
        self.last_scan_if(Tree::is_current)
            .unwrap_or_else(|| self.scan())
    }

    fn scan(&mut self) -> Arc<Inputs> {
        let packages = self.walk();
        let state = Some((self.tree.revision(), packages.clone()));
        if let Some((inputs, _)) = self.last_scan.as_ref().filter(|_| self.fully_read == state) {
            return inputs.clone();
        }
        let (mut hasher, mut has_read_all) = (DefaultHasher::new(), true);
        for (path, folder) in &mut self.tree.folders {
            let files = folder.files.iter_mut();
            for file in files.filter(|it| is_in_expected_folder(path, &it.name, &packages)) {
                if file.notes.content.is_none() {
                    file.notes.content = hash_of(&folder.place.join(&*file.name));
                    // Another program may have locked the file, so the next scan tries again.
                    folder.is_current &= file.notes.content.is_some();
                    has_read_all &= file.notes.content.is_some();
                }
                (path, &file.name, file.stamp(), file.notes.content).hash(&mut hasher);
            }
        }
        self.is_all_watched &= has_read_all;
        self.fully_read = state.filter(|_| has_read_all);
        let seen = hasher.finish();
        let inputs = match self.last_scan.take() {
            Some((inputs, seen_before)) if seen_before == seen => inputs,
            _ => Arc::new(self.inputs(&packages)),
        };
        self.last_scan = Some((inputs.clone(), seen));
        inputs
    }

    /// Updates the tree, and returns the paths of the local packages that the manifest refers to.
    fn walk(&mut self) -> Vec<String> {
        let root = self.root.clone();
        loop {
            let own = ["Assets", "Packages", "ProjectSettings"].map(|it| (it, root.join(it)));
            // A link's target can change without an event in any watched folder.
            self.is_all_watched = !own.iter().any(|(_, place)| place.is_symlink());
            let mut roots = Vec::from_iter(own.iter().filter_map(|(name, place)| {
                Some((name.to_string(), dunce::canonicalize(place).ok()?))
            }));
            let (named, mut packages) = (local_packages(&root), Vec::new());
            for folder in &named {
                let place = dunce::canonicalize(folder).ok();
                self.is_all_watched &= place.is_some() && !folder.is_symlink();
                if let Some(place) = place {
                    let path = forward_slashes(place.strip_prefix(&root).unwrap_or(&place));
                    packages.push(path.clone());
                    roots.push((path, place));
                }
            }
            self.tree.update(roots, || true);
            // If the manifest changed just before the walk, the walk consumed the watcher's event for it. So
            // the manifest is read again.
            if local_packages(&root) == named {
                return packages;
            }
        }
    }

    fn inputs(&self, packages: &[String]) -> Inputs {
        let files = self.tree.folders.iter().flat_map(|(path, folder)| {
            let files = folder.files.iter();
            let files = files.filter(move |it| is_in_expected_folder(path, &it.name, packages));
            files.map(move |file| {
                let stamp = file.stamp();
                let input = Input {
                    content: file.notes.content.or(Some(hash_of_stamp(stamp))),
                    modified: (stamp.changed).and_then(|it| it.duration_since(UNIX_EPOCH).ok()),
                    stamp,
                };
                (format!("{path}/{}", file.name), input)
            })
        });
        // Player Settings without any field that affects the compiler count as a missing file.
        let nothing = Some(short_hash(""));
        let matters = |(path, input): &(String, Input)| {
            path != player_settings::FILE || input.content != nothing
        };
        Inputs::new(files.filter(matters).collect())
    }
}

/// The folders that `file:` entries of the manifest name, whether or not they exist.
pub fn local_packages(project_root: &Path) -> Vec<PathBuf> {
    let packages = project_root.join("Packages");
    let manifest = read_json(&packages.join("manifest.json")).unwrap_or_default();
    let sources = manifest["dependencies"].as_object().into_iter().flatten();
    let places =
        sources.filter_map(|(_, it)| Some(packages.join(it.as_str()?.strip_prefix("file:")?)));
    // An entry that names a file is a tarball, which Unity unpacks into its cache.
    places.filter(|place| !place.is_file()).collect()
}

fn is_in_expected_folder(folder: &str, name: &str, local_packages: &[String]) -> bool {
    match name {
        "manifest.json" | "packages-lock.json" => folder == "Packages",
        "ProjectSettings.asset" => folder == "ProjectSettings",
        "package.json" => {
            let is_embedded = matches!(folder.rsplit_once('/'), Some(("Packages", _)));
            is_embedded || local_packages.iter().any(|it| it == folder)
        }
        _ => {
            let inside = folder.strip_prefix("Assets/StreamingAssets");
            !inside.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        }
    }
}

/// Returns `None` if the file cannot be read at the moment.
fn hash_of(file: &Path) -> Option<u64> {
    match text::read_bytes(file) {
        Ok(bytes) if file.ends_with(player_settings::FILE) => {
            let text = text::decode(&bytes);
            Some(short_hash(
                player_settings::for_the_compiler(&text).concat(),
            ))
        }
        Ok(bytes) => Some(short_hash(bytes)),
        // Only a DLL is this large.
        Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => hash_in_pieces(file).ok(),
        Err(_) => None,
    }
}

fn hash_in_pieces(file: &Path) -> std::io::Result<u64> {
    let mut reader = BufReader::with_capacity(1 << 20, std::fs::File::open(file)?);
    let mut hash = Sha256::new();
    while let piece @ [_, ..] = reader.fill_buf()? {
        let length = piece.len();
        hash.update(piece);
        reader.consume(length);
    }
    Ok(short_hash(hash.finalize()))
}

fn hash_of_stamp(stamp: Stamp) -> u64 {
    let modified = (stamp.changed).and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    short_hash(format!(
        "{} {}",
        stamp.size,
        modified.unwrap_or_default().as_nanos()
    ))
}

/// These hashes are stored, so they must be the same in every release.
fn short_hash(bytes: impl AsRef<[u8]>) -> u64 {
    let digest = Sha256::digest(bytes);
    u64::from_le_bytes(std::array::from_fn(|at| digest[at]))
}

/// The last time that a script or a package may have changed. Folders count too, because deleting or moving a
/// script changes only its folder's time.
pub fn last_change(project: &Project) -> Option<SystemTime> {
    let mut sources = Sources::new(&Workspace::with_watching(project, false));
    sources.walk();
    let folders = sources.tree.folders.iter();
    // Unity writes the project's settings whenever it quits.
    let folders = folders.filter(|(path, _)| *path != "ProjectSettings");
    let times = folders.flat_map(|(_, folder)| {
        let own = folder.place.metadata().and_then(|it| it.modified()).ok();
        (folder.files.iter().map(|it| it.stamp().changed)).chain([own])
    });
    times.max().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::atomic;
    use crate::project::scratch_project;

    #[test]
    fn only_what_the_compiler_reads_changes_the_fingerprint() {
        for watches in [true, false] {
            let (_folder, project) =
                scratch_project(&[("Assets/A.cs", b"a"), ("Assets/Art/F.png", b"")]);
            #[cfg(unix)]
            {
                std::os::unix::fs::symlink(".", project.root().join("Assets/Loop")).unwrap();
                let art = std::fs::File::open(project.root().join("Assets/Art")).unwrap();
                art.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            }
            let mut sources = Sources::new(&Workspace::with_watching(&project, watches));
            let mut last = sources.scan().fingerprint();
            let mut changed = || std::mem::replace(&mut last, sources.scan().fingerprint()) != last;
            for (path, counts) in [
                ("Assets/A.cs", true),
                ("Assets/New/B.asmdef", true),
                ("Packages/p/C.cs", true),
                ("Assets/A.cs", false),
                ("Assets/A.cs.meta", false),
                ("Assets/New/B.asmdef.meta", true),
                ("Packages/manifest.json", true),
                ("Packages/p/package.json", true),
                ("Assets/Art/manifest.json", false),
                ("Assets/StreamingAssets/H.cs", false),
                ("Assets/Samples~/D.cs", false),
                ("Assets/.E.cs", false),
                ("Assets/Art/G.cs", true),
            ] {
                atomic::write(&project.root().join(path), b"changed").unwrap();
                assert_eq!(changed(), counts, "{path}");
            }
            std::fs::remove_dir_all(project.root().join("Assets/New")).unwrap();
            assert!(changed());
        }
    }

    #[test]
    fn a_large_library_is_compared_by_its_content() {
        let mut bytes = vec![0; 17 << 20];
        let (_folder, project) = scratch_project(&[("Assets/Big.dll", &bytes)]);
        let file = project.root().join("Assets/Big.dll");
        let time = file.metadata().unwrap().modified().unwrap();
        let mut sources = Sources::new(&Workspace::new(&project));
        let before = sources.scan();
        *bytes.last_mut().unwrap() = 1;
        atomic::write(&file, &bytes).unwrap();
        let swapped = std::fs::File::options().write(true).open(&file).unwrap();
        swapped.set_modified(time).unwrap();
        let after = sources.scan();
        assert!(after.hidden_changes_since(&before).eq(["Assets/Big.dll"]));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_scan_stands_only_while_nothing_can_have_changed() {
        use std::fs::{create_dir_all, hard_link, rename, write};

        let (_folder, project) = scratch_project(&[("Assets/A/B/C.cs", b""), ("Far/D.cs", b"")]);
        let at = |path: &str| project.root().join(path);
        let mut sources = Sources::new(&Workspace::new(&project));
        let mut last = sources.scan();
        let mut assert_seen = |is_reusable: bool| {
            assert!(sources.unchanged().is_none());
            let scan = sources.scan();
            assert_ne!(scan.fingerprint(), last.fingerprint());
            assert_eq!(sources.unchanged().is_some(), is_reusable);
            last = scan;
        };
        write(at("Assets/A/B/C.cs"), "in place").unwrap();
        assert_seen(true);
        create_dir_all(at("Packages/new")).unwrap();
        write(at("Packages/new/E.cs"), "").unwrap();
        assert_seen(true);

        rename(at("Assets/A"), at("Far/A")).unwrap();
        create_dir_all(at("Assets/A/B")).unwrap();
        assert_seen(true);
        write(at("Assets/A/B/C.cs"), "in another folder of that name").unwrap();
        assert_seen(true);

        for link in [hard_link::<PathBuf, PathBuf>, std::os::unix::fs::symlink] {
            link(at("Far/D.cs"), at("Assets/D.cs")).unwrap();
            assert_seen(false);
            let longer = std::fs::read_to_string(at("Far/D.cs")).unwrap() + "more";
            write(at("Far/D.cs"), longer).unwrap();
            assert_seen(false);
            std::fs::remove_file(at("Assets/D.cs")).unwrap();
            assert_seen(true);
        }
    }
}
