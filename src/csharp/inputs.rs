//! A snapshot of all the files that Unity's compiler reads.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::files::atomic;
use crate::files::stamp::{COARSEST_CLOCK, Stamp};
use crate::files::tree::has_extension;
use crate::project::Project;

const RECORD_FILE: &str = "compiled-inputs.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Input {
    /// A hash of the content. It is `None` if it is unknown which version of the file the compiler read.
    pub(super) content: Option<u64>,
    /// The modification time, counted from 1970.
    pub(super) modified: Option<Duration>,
    #[serde(skip)]
    pub(super) stamp: Stamp,
}

/// The inputs by their paths, which are relative to the project, or absolute for a package outside it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inputs {
    format_version: u32,
    pub(super) files: BTreeMap<String, Input>,
    #[serde(skip)]
    fingerprint: u64,
}

/// Whether a change to this file always needs a compile. For a DLL or a manifest, Unity decides.
pub fn is_script(path: &str) -> bool {
    has_extension(path, &["cs", "asmdef", "asmref", "rsp"])
}

impl Inputs {
    pub(super) fn new(files: BTreeMap<String, Input>) -> Self {
        let mut hasher = DefaultHasher::new();
        for (path, file) in &files {
            (path, file.content).hash(&mut hasher);
        }
        Self {
            format_version: FORMAT_VERSION,
            files,
            fingerprint: hasher.finish(),
        }
    }

    /// A hash that depends on the paths and the contents, and not on the times.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Lists the files that were added, deleted or changed since `earlier`.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = (self.files.keys()).filter(|path| !self.has_same(earlier, path));
        let gone = (earlier.files.keys()).filter(|path| !self.files.contains_key(*path));
        changed.chain(gone).map(String::as_str)
    }

    /// Returns the hash of a file's content, which is the first eight bytes of its SHA-256.
    pub fn content_of(&self, path: &str) -> Option<[u8; 8]> {
        Some(self.files.get(path)?.content?.to_le_bytes())
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    fn has_same(&self, other: &Self, path: &str) -> bool {
        let content = |inputs: &Self| inputs.files.get(path).map(|file| file.content);
        content(self) == content(other)
    }

    /// Lists the files whose content has changed while their modification time has not. Unity misses these.
    pub fn hidden_changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        let hidden = self.files.iter().filter(|(path, file)| {
            (earlier.files.get(*path))
                .is_some_and(|old| old.modified == file.modified && old.content != file.content)
        });
        hidden.map(|(path, _)| path.as_str())
    }

    /// The inputs that a compile starting now really reads, given the inputs of the compile before it.
    pub fn as_compiled_after(&self, earlier: &Self) -> Self {
        let mut files = self.files.clone();
        for path in self.hidden_changes_since(earlier) {
            files.insert(path.to_owned(), earlier.files[path]);
        }
        Self::new(files)
    }

    /// Marks the content of a script as unknown if it was written between this snapshot and `later`, even if
    /// its content was then restored.
    pub fn unless_written_before(&self, later: &Self) -> Self {
        self.forgetting(|path, file| {
            is_script(path) && (later.files.get(path)).is_some_and(|it| it.stamp != file.stamp)
        })
    }

    /// Marks the content of a file as unknown if it was written after `time`, unless `known` has the same
    /// content.
    pub fn unless_written_after(&self, time: SystemTime, known: Option<&Self>) -> Self {
        let now = SystemTime::now();
        self.forgetting(|path, file| {
            let written = file.stamp.status_changed.or(file.stamp.changed);
            written.is_some_and(|it| time < it && it <= now)
                && !known.is_some_and(|known| self.has_same(known, path))
        })
    }

    fn forgetting(&self, is_doubtful: impl Fn(&str, &Input) -> bool) -> Self {
        let mut files = self.files.clone();
        for (path, file) in &mut files {
            if is_doubtful(path, file) {
                *file = Input::default();
            }
        }
        Self::new(files)
    }

    /// The inputs of the last compile that a server in the Editor saw.
    pub fn recorded(project: &Project) -> Option<Self> {
        let bytes = std::fs::read(project.state_folder().join(RECORD_FILE)).ok()?;
        let record: Self = serde_json::from_slice(&bytes).ok()?;
        (record.format_version == FORMAT_VERSION).then(|| Self::new(record.files))
    }

    pub fn record(&self, project: &Project) -> io::Result<()> {
        let path = project.state_folder().join(RECORD_FILE);
        atomic::write(&path, &serde_json::to_vec(self)?)
    }
}

/// Updates a file's modification time, so that Unity's importer and its build system both read it again.
pub fn touch(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::access_mode(
        &mut options,
        windows_sys::Win32::Storage::FileSystem::FILE_WRITE_ATTRIBUTES,
    );
    #[cfg(not(windows))]
    options.read(true);
    let (before, file) = (path.metadata()?.modified()?, options.open(path)?);
    file.set_modified(SystemTime::now())?;
    if path.metadata()?.modified()? == before {
        file.set_modified(before + COARSEST_CLOCK)?;
    }
    Ok(())
}
