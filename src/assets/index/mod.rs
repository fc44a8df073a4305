//! The index of the project's files: the GUID of each, and the GUIDs that each mentions.
//!
//! It lives in the workspace's memory. The first search builds it, and every later search brings it up to date.

mod folder_summary;
mod update;
mod word_index;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use self::folder_summary::FolderSummary;
use self::word_index::WordIndex;
use super::blocks::Blocks;
use super::content::{self, Content, Facts, Form};
use super::unsaved::{self, Extent, UnsavedFile};
use super::words::{ScriptFacts, Words};
use crate::files::spelling;
use crate::files::tree::{self, Interest, Notes, Tree};
use crate::project::guid::Guid;
use crate::project::{Cache, Project, Workspace};
use crate::reply::{Code, Failure};

const LOCK_WAIT_STEP: Duration = Duration::from_millis(100);

/// When a search must stop: at a given time, or as soon as its call is cancelled.
#[derive(Default)]
pub struct Deadline {
    pub stop: CancellationToken,
    pub time: Option<Instant>,
}

impl Deadline {
    pub fn check(&self) -> Result<(), Failure> {
        match self.stop.is_cancelled() || self.time.is_some_and(|it| Instant::now() > it) {
            true => Err(Failure::new(Code::Cancelled, "The search was stopped.")),
            false => Ok(()),
        }
    }
}

/// A file, folder or package whose references could not be read.
#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    pub path: String,
    pub reason: String,
}

/// The workspace's index. One search at a time can use it.
pub struct SharedIndex {
    index: Mutex<Index>,
    unsaved: Mutex<Option<Arc<unsaved::Source>>>,
}

impl Cache for SharedIndex {
    fn empty(workspace: &Workspace) -> Self {
        Self {
            index: Mutex::new(Index::new(workspace)),
            unsaved: Mutex::new(None),
        }
    }
}

impl SharedIndex {
    pub fn get_unsaved_from(&self, source: Arc<unsaved::Source>) {
        *self.unsaved.lock() = Some(source);
    }

    pub fn unsaved(&self, extent: Extent) -> Vec<UnsavedFile> {
        let source = self.unsaved.lock().clone();
        source.map(|it| it(extent)).unwrap_or_default()
    }

    /// Locks the index and brings it up to date, so that it has every change made before the call.
    pub fn current(&self, deadline: &Deadline) -> Result<MutexGuard<'_, Index>, Failure> {
        let mut index = loop {
            match self.index.try_lock_for(LOCK_WAIT_STEP) {
                Some(held) => break held,
                None => deadline.check()?,
            }
        };
        index.update(deadline)?;
        Ok(index)
    }
}

pub struct Index {
    pub project: Project,
    pub tree: Tree<Findings>,
    /// The assets whose GUID an earlier asset already has.
    pub duplicates: Vec<(Guid, Box<str>)>,
    /// Grows whenever an update finds that a file has changed.
    pub revision: u64,
    words: WordIndex,
    /// The summaries by the paths of their folders. A folder that has never had a file has none.
    summaries: foldhash::HashMap<String, FolderSummary>,
    assets: foldhash::HashMap<Guid, Box<str>>,
    guids_are_stale: bool,
    absent_packages: Vec<Gap>,
    cached_packages: HashSet<String>,
}

pub type Folder = tree::Folder<Findings>;
pub type File = tree::File<Findings>;

#[derive(Default)]
pub struct Findings {
    /// This is `None` until the file has been read.
    pub facts: Option<Facts>,
    /// Only a large YAML file has this table.
    pub blocks: Option<Box<Blocks>>,
    /// Only searches for classes need these facts, so the first such search reads them.
    pub script: OnceCell<Box<ScriptFacts>>,
}

impl Notes for Findings {
    fn interest_in(name: &str) -> Interest {
        match name {
            _ if name.ends_with(".tmp") => Interest::None,
            _ if content::is_media(name) => Interest::Name,
            _ => Interest::Content,
        }
    }
}

/// A file and the folder that it is in.
#[derive(Clone, Copy)]
pub struct Entry<'i> {
    pub folder_path: &'i str,
    pub folder: &'i Folder,
    pub file: &'i File,
}

impl<'i> Entry<'i> {
    pub fn path(&self) -> String {
        format!("{}/{}", self.folder_path, self.file.name)
    }

    pub fn place(&self) -> PathBuf {
        self.folder.place.join(&*self.file.name)
    }

    pub fn facts(&self) -> &'i Facts {
        (self.file.notes.facts.as_ref()).expect("an update reads every file")
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        tree::has_extension(&self.file.name, extensions)
    }

    pub fn read(&self) -> (Form, Content) {
        let mut content = Content::default();
        (content.read(&self.place(), self.file.size()), content)
    }

    /// The first call for a script reads it.
    pub fn script_facts(&self) -> &'i ScriptFacts {
        self.file.notes.script.get_or_init(|| {
            Box::new(ScriptFacts {
                words: Words::of(self.read().1.bytes()),
                declarations: OnceCell::new(),
            })
        })
    }

    /// Counts the file's uses of any of `guids`, which must be sorted.
    pub fn uses_of(&self, guids: &[Guid]) -> usize {
        let mentions = &self.facts().mentions;
        if guids.len() > mentions.len() {
            let used = mentions
                .iter()
                .filter(|it| guids.binary_search(&it.0).is_ok());
            return used.map(|it| it.1 as usize).sum();
        }
        let found = (guids.iter()).flat_map(|guid| mentions.binary_search_by_key(guid, |it| it.0));
        found.map(|at| mentions[at].1 as usize).sum()
    }
}

impl Index {
    fn new(workspace: &Workspace) -> Self {
        Self {
            project: workspace.project().clone(),
            tree: workspace.tree(),
            duplicates: Vec::new(),
            revision: 0,
            words: WordIndex::default(),
            summaries: Default::default(),
            assets: Default::default(),
            guids_are_stale: false,
            absent_packages: Vec::new(),
            cached_packages: HashSet::new(),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.tree.folders.iter().flat_map(entries_in)
    }

    pub fn entry(&self, path: &str) -> Option<Entry<'_>> {
        let (folder_path, name) = path.rsplit_once('/')?;
        let (folder_path, folder) = self.tree.folders.get_key_value(folder_path)?;
        Some(Entry {
            folder_path,
            folder,
            file: folder.file(name)?,
        })
    }

    pub fn path_of(&self, guid: Guid) -> Option<&str> {
        self.assets.get(&guid).map(|path| &**path)
    }

    /// Returns the real spelling of a path, which may be given in any letter case and Unicode form.
    pub fn spelling_of(&self, path: &str) -> Option<String> {
        let folder = |path: &str| {
            let in_any_case = || {
                self.tree
                    .folders
                    .iter()
                    .find(|it| spelling::compare_loosely(it.0, path).is_eq())
            };
            self.tree.folders.get_key_value(path).or_else(in_any_case)
        };
        let inside = path.rsplit_once('/').and_then(|(outer, name)| {
            let (outer, folder) = folder(outer)?;
            Some(format!("{outer}/{}", folder.spelling_of(name)?))
        });
        inside.or_else(|| Some(folder(path)?.0.clone()))
    }

    pub fn guid_of(&self, path: &str) -> Option<Guid> {
        self.entry(&self.spelling_of(&format!("{path}.meta"))?)?
            .facts()
            .guid
    }

    /// The GUIDs of the asset or folder and of everything inside it, sorted.
    pub fn guids_within(&self, path: &str) -> Vec<Guid> {
        let mut guids = Vec::from_iter(self.guid_of(path));
        if self.tree.folders.contains_key(path) {
            let inside = self.entries().filter(|it| is_within(it.folder_path, path));
            guids.extend(inside.filter_map(|it| it.facts().guid));
        }
        guids.sort_unstable();
        guids.dedup();
        guids
    }

    pub fn is_in_cached_package(&self, path: &str) -> bool {
        let name = path
            .strip_prefix("Packages/")
            .and_then(|it| it.split('/').next());
        name.is_some_and(|name| self.cached_packages.contains(name))
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let gap = |path: String, reason: &str| Gap {
            path,
            reason: reason.to_owned(),
        };
        let folders = (self.tree.folders.iter())
            .filter_map(move |(path, it)| it.obstacle.as_ref().map(|why| gap(path.clone(), why)));
        let files = (self.unreadable_files())
            .filter_map(move |it| it.facts().form.obstacle().map(|why| gap(it.path(), why)));
        self.absent_packages
            .iter()
            .cloned()
            .chain(folders)
            .chain(files)
    }

    /// Whether the index is complete enough to be sure that a GUID it lacks belongs to no asset.
    pub fn knows_every_guid(&self) -> bool {
        let hides_guids = |gap: Gap| content::is_meta(&gap.path) || self.entry(&gap.path).is_none();
        !self.gaps().any(hides_guids)
    }
}

fn entries_in<'i>(
    (folder_path, folder): (&'i String, &'i Folder),
) -> impl Iterator<Item = Entry<'i>> {
    folder.files.iter().map(move |file| Entry {
        folder_path,
        folder,
        file,
    })
}

pub fn is_within(path: &str, folder: &str) -> bool {
    (path.strip_prefix(folder)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[cfg(test)]
mod tests;
