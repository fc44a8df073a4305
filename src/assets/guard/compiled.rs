//! Keeps a copy of each script as Unity last compiled it, so that the guard can check the changes that other
//! programs have made since.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::watch;

use super::assemblies::{Assemblies, AssemblyMove, DEFINITIONS, guid_beside};
use super::change::Change;
use super::notes::{self, Allowed};
use super::recovery::Version;
use super::{Findings, MAX_LOSSES};
use crate::assets::names::stem;
use crate::assets::unsaved::Extent;
use crate::csharp::script::Script;
use crate::csharp::syntax::declarations::Declarations;
use crate::files::tree::{Interest, Notes, Tree, has_extension};
use crate::files::{atomic, text};
use crate::project::guid::Guid;
use crate::project::packages::Packages;
use crate::project::{Cache, Project, Workspace};
use crate::reply::Failure;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Compiled {
    /// The hash of the script's bytes. It is also the name of the copy.
    sha256: String,
    guid: Option<String>,
    assembly: Option<String>,
}

/// The compiled scripts, by their paths as Unity spells them.
type Listing = BTreeMap<String, Compiled>;

struct OnDisk {
    place: PathBuf,
    sha256: Option<String>,
    assembly: Option<String>,
}

/// A script's hash, which the tree keeps for as long as the file is unchanged.
#[derive(Default)]
struct KnownHash(Option<String>);

impl Notes for KnownHash {
    fn interest_in(name: &str) -> Interest {
        match has_extension(name, &["cs"]) || has_extension(name, &DEFINITIONS) {
            true => Interest::Content,
            false => Interest::None,
        }
    }
}

pub struct CompiledScripts {
    workspace: Workspace,
    /// The start time of a successful compile whose scripts have not been copied yet.
    due: Mutex<Option<SystemTime>>,
    /// Whether a compile has yet to be searched for the losses that it caused.
    is_reviewing: watch::Sender<bool>,
    /// The losses that Unity has compiled, and that no reply has reported.
    unreported: Mutex<Findings>,
    state: Arc<Mutex<State>>,
}

struct State {
    tree: Tree<KnownHash>,
    /// The versions that the last comparison parsed, by their hashes.
    parsed: HashMap<String, Arc<Version>>,
}

impl Cache for Mutex<State> {
    fn empty(workspace: &Workspace) -> Self {
        Self::new(State {
            tree: workspace.tree(),
            parsed: HashMap::new(),
        })
    }
}

impl CompiledScripts {
    /// This does not access the disk.
    pub fn of(workspace: &Workspace) -> Self {
        Self {
            workspace: workspace.clone(),
            due: Mutex::new(None),
            is_reviewing: watch::Sender::new(false),
            unreported: Mutex::default(),
            state: workspace.cache(),
        }
    }

    /// Records that Unity has compiled the scripts as they were at `start`, and copies them in the
    /// background.
    pub fn note_compile(self: &Arc<Self>, start: SystemTime) {
        self.is_reviewing.send_modify(|it| {
            *self.due.lock() = Some(start);
            *it = true;
        });
        let scripts = self.clone();
        let thread = std::thread::Builder::new().spawn(move || drop(scripts.up_to_date()));
        // If the thread cannot be started, the next comparison does its work.
        if thread.is_err() {
            self.is_reviewing.send_replace(false);
        }
    }

    /// Returns the copy whose SHA-256 starts with each of `hashes`, where there is one.
    pub fn copies_with(&self, hashes: &[[u8; 8]]) -> Vec<Option<Vec<u8>>> {
        let (project, _state) = (self.workspace.project(), self.up_to_date());
        let listing = load_listing(project);
        let by_start: HashMap<&str, &String> = (listing.values())
            .filter_map(|it| Some((it.sha256.get(..16)?, &it.sha256)))
            .collect();
        let copy = |start: &[u8; 8]| {
            let sha256 = *by_start.get(hex::encode(start).as_str())?;
            let bytes = text::read_bytes(&copy_file(project, sha256)).ok()?;
            (hash(&bytes) == *sha256).then_some(bytes)
        };
        hashes.iter().map(copy).collect()
    }

    /// Waits until the last compile has been searched for losses.
    pub async fn reviewed(&self) {
        let _ = self.is_reviewing.subscribe().wait_for(|it| !it).await;
    }

    /// Describes the losses that Unity has compiled since the last call of this method, unless they were allowed.
    pub fn take_unreported(&self) -> Option<Value> {
        let findings = std::mem::take(&mut *self.unreported.lock());
        let message = "Unity has compiled scripts by itself that make assets lose data. The files keep the data \
                       until they are next saved, so mend the scripts before you save a scene or an asset.";
        (!findings.losses.is_empty()).then(|| {
            json!({"message": message, "losses": findings.descriptions(), "assets": findings.assets()})
        })
    }

    /// Fails if compiling the scripts on disk would cause a data loss that has not been allowed. `outcome` is
    /// the sentence that says what was not done.
    pub fn require_no_loss(&self, outcome: &str) -> Result<(), Failure> {
        let how_to_proceed = "To accept the loss, call refresh_unity with allow_data_loss: true.";
        self.findings()
            .refusal(outcome, how_to_proceed)
            .map_or(Ok(()), Err)
    }

    /// Allows every loss that the scripts on disk would cause, and returns a sentence for each.
    pub fn allow_losses(&self) -> Vec<String> {
        let findings = self.findings();
        findings.allow(&self.workspace);
        findings.descriptions()
    }

    fn findings(&self) -> Findings {
        let changes = self.up_to_date().changes(self.workspace.project(), None);
        self.review(&changes, Some(Extent::Scripts))
    }

    fn review(&self, changes: &[Change], extent: Option<Extent>) -> Findings {
        let allowed = || Allowed::load(self.workspace.project());
        Findings::of_changes(&self.workspace, changes, extent, allowed)
    }

    fn up_to_date(&self) -> MutexGuard<'_, State> {
        let (project, mut state) = (self.workspace.project(), self.state.lock());
        let due = self.due.lock().take();
        if let Some(start) = due {
            // The Editor is not asked, because it is reloading, which drops the unsaved values anyway.
            let found = self
                .review(&state.changes(project, Some(start)), None)
                .losses;
            let losses = &mut self.unreported.lock().losses;
            losses.retain(|old| found.iter().all(|it| it.key != old.key));
            losses.extend(found);
            losses.truncate(MAX_LOSSES);
        }
        (self.is_reviewing).send_modify(|it| *it = self.due.lock().is_some());
        // If the disk is full, the older copies stay, and the next compile tries again.
        if let Some(start) = due
            && state.copy_scripts(project, start).is_ok()
        {
            notes::forget_before(&self.workspace, start);
        }
        state
    }
}

impl State {
    /// Scans for the scripts that the user can change, and returns them by path.
    fn scan(&mut self, project: &Project) -> BTreeMap<String, OnDisk> {
        let packages =
            Packages::of(project).unwrap_or_else(|_| Packages::listing(project, Value::Null));
        let packages = packages.on_disk.into_iter().filter(|it| !it.is_cached);
        let assets = dunce::canonicalize(project.root().join("Assets")).ok();
        let roots = (assets.map(|it| ("Assets".to_owned(), it)).into_iter())
            .chain(packages.map(|it| (format!("Packages/{}", it.name), it.folder)));
        self.tree.update(roots, || true);

        let definitions = self.tree.folders.iter().flat_map(|(path, folder)| {
            let files = (folder.files.iter()).filter(|it| has_extension(&it.name, &DEFINITIONS));
            files.map(move |it| (format!("{path}/{}", it.name), folder.place.join(&*it.name)))
        });
        let assemblies = Assemblies::read(definitions);

        let mut scripts = BTreeMap::new();
        for (path, folder) in &mut self.tree.folders {
            for file in (folder.files.iter_mut()).filter(|it| has_extension(&it.name, &["cs"])) {
                let place = folder.place.join(&*file.name);
                if file.notes.0.is_none() {
                    file.notes.0 = text::read_bytes(&place).ok().map(|it| hash(&it));
                }
                let sha256 = file.notes.0.clone();
                let path = format!("{path}/{}", file.name);
                let assembly = assemblies.of(&path).map(str::to_owned);
                scripts.insert(
                    path,
                    OnDisk {
                        place,
                        sha256,
                        assembly,
                    },
                );
            }
        }
        scripts
    }

    /// A script that has changed since `start` keeps its older copy.
    fn copy_scripts(&mut self, project: &Project, start: SystemTime) -> io::Result<()> {
        let earlier = load_listing(project);
        let mut listing = Listing::new();
        for (path, script) in self.scan(project) {
            let known = earlier.get(&path);
            let is_copied = known.is_some_and(|it| {
                Some(&it.sha256) == script.sha256.as_ref()
                    && it.guid.is_some()
                    && it.assembly == script.assembly
            });
            let copy = if is_copied {
                None
            } else {
                copy_script(project, &script, start)?
            };
            listing.extend(copy.or(known.cloned()).map(|it| (path, it)));
        }
        if listing != earlier {
            atomic::write(&listing_file(project), &serde_json::to_vec(&listing)?)?;
            let wanted: HashSet<&str> = listing.values().map(|it| it.sha256.as_str()).collect();
            for old in earlier
                .values()
                .filter(|it| !wanted.contains(it.sha256.as_str()))
            {
                // A copy that cannot be deleted only takes up disk space.
                let _ = std::fs::remove_file(copy_file(project, &old.sha256));
            }
        }
        Ok(())
    }

    /// With `until`, this leaves out the scripts that have changed after that time.
    fn changes(&mut self, project: &Project, until: Option<SystemTime>) -> Vec<Change> {
        let listing = load_listing(project);
        if listing.is_empty() {
            return Vec::new();
        }
        let scripts = self.scan(project);
        let added = scripts
            .iter()
            .filter(|(path, _)| !listing.contains_key(*path));
        let added: HashMap<String, _> =
            (added.filter_map(|it| Some((guid_beside(&it.1.place)?, it)))).collect();

        let mut known = std::mem::take(&mut self.parsed);
        let mut version = |sha256: &String, file: &Path| {
            let parse = || {
                Some(Arc::new(Version::of(&Script::new(
                    text::read_bytes(file).ok()?,
                ))))
            };
            let version = known
                .remove(sha256)
                .or_else(|| self.parsed.get(sha256).cloned())
                .or_else(parse)?;
            self.parsed.insert(sha256.clone(), version.clone());
            Some(version)
        };
        let mut change_of = |old_path: &String, old: &Compiled| {
            let moved = || added.get(old.guid.as_ref()?).copied();
            let now = scripts.get_key_value(old_path).or_else(moved);
            let assembly_now = now.and_then(|(_, it)| it.assembly.as_deref());
            let assembly = AssemblyMove::between(old.assembly.as_deref(), assembly_now);
            if assembly.is_none()
                && now.is_some_and(|(_, it)| it.sha256.as_ref().is_none_or(|it| *it == old.sha256))
            {
                return None;
            }
            if now
                .zip(until)
                .is_some_and(|((_, it), time)| has_changed_since(&it.place, time))
            {
                return None;
            }
            let before = version(&old.sha256, &copy_file(project, &old.sha256)).unwrap_or_default();
            let Some((path, script)) = now else {
                return Some(Change {
                    lost_guid: old.guid.as_deref().and_then(Guid::parse),
                    ..Change::new(old_path, before.declarations.clone(), Arc::default())
                });
            };
            let after = version(script.sha256.as_ref()?, &script.place)?;
            let earlier = match before.is_whole() {
                true => before.declarations.clone(),
                false => before.preceding(&after, old_path),
            };
            let after = after.following(&earlier);
            Some(Change {
                assembly,
                ..Change::new(path, as_if_at(earlier, old_path, path), after)
            })
        };
        (listing
            .iter()
            .filter_map(|(path, old)| change_of(path, old)))
        .collect()
    }
}

/// When a file has been renamed, this renames its main class too, so that it remains the main class.
pub(super) fn as_if_at(
    mut declarations: Arc<Declarations>,
    old_path: &str,
    path: &str,
) -> Arc<Declarations> {
    let main = declarations.main_class(stem(old_path));
    if let Some(main) = main.filter(|it| declarations.main_class(stem(path)) != Some(*it)) {
        let class = &mut Arc::make_mut(&mut declarations).classes[main];
        (class.name, class.path) = (stem(path).to_owned(), stem(path).to_owned());
    }
    declarations
}

/// Returns the script as Unity last compiled it.
pub(super) fn copy_of(project: &Project, script: &str) -> Option<Vec<u8>> {
    let compiled = load_listing(project).remove(script)?;
    text::read_bytes(&copy_file(project, &compiled.sha256)).ok()
}

/// Returns `None` if the script cannot be read, or has changed since `start`.
fn copy_script(
    project: &Project,
    script: &OnDisk,
    start: SystemTime,
) -> io::Result<Option<Compiled>> {
    let place = &script.place;
    let Ok(bytes) = text::read_bytes(place) else {
        return Ok(None);
    };
    if has_changed_since(place, start) {
        return Ok(None);
    }
    let sha256 = hash(&bytes);
    atomic::write(&copy_file(project, &sha256), &bytes)?;
    let guid = guid_beside(place);
    Ok(Some(Compiled {
        sha256,
        guid,
        assembly: script.assembly.clone(),
    }))
}

fn has_changed_since(place: &Path, time: SystemTime) -> bool {
    // A time in the future comes from another machine's clock, so it is ignored.
    let changed = place.metadata().ok().and_then(|it| last_change(&it));
    changed.is_none_or(|it| time < it && it <= SystemTime::now())
}

/// On Unix this uses the status change time, which also changes when an older file is moved into place.
fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let (seconds, nanos) = (
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec().try_into().ok()?,
        );
        SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanos))
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn listing_file(project: &Project) -> PathBuf {
    notes::folder(project).join("compiled.json")
}

fn copy_file(project: &Project, sha256: &str) -> PathBuf {
    notes::folder(project).join("compiled").join(sha256)
}

fn load_listing(project: &Project) -> Listing {
    let bytes = std::fs::read(listing_file(project)).unwrap_or_default();
    let mut listing: Listing = serde_json::from_slice(&bytes).unwrap_or_default();
    // The hashes become file names, so a damaged listing must not lead out of the folder.
    listing.retain(|_, it| it.sha256.bytes().all(|it| it.is_ascii_hexdigit()));
    listing
}
