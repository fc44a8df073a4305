//! One folder's listing, and what is known of each file in it.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::SystemTime;

use super::event_queue::Watch;
use super::listing::{self, Entry, Kind};
use super::volume;
use crate::files::spelling::compare_loosely;
use crate::files::stamp::Stamp;

/// Whether Unity's importer skips a file or folder of this name.
pub fn is_hidden(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".") || name.ends_with(b"~") || name.eq_ignore_ascii_case(b"cvs")
}

pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    (extensions.iter()).any(|it| extension.eq_ignore_ascii_case(it))
}

/// Unity imports such a folder as one plug-in, and nothing inside it.
pub fn is_plugin_folder(name: &str) -> bool {
    let kinds = ["androidlib", "bundle", "framework", "plugin", "xcframework"];
    has_extension(name, &kinds)
}

/// What the user of a tree remembers about each file. A change to the file resets it to the default.
pub trait Notes: Default + Send {
    /// Some file systems cannot reveal an edit that keeps a file's length and time. If this is true, the
    /// notes on files there are dropped at every listing.
    const MUST_SEE_EVERY_EDIT: bool = false;

    fn interest_in(name: &str) -> Interest;
}

#[derive(PartialEq)]
pub enum Interest {
    None,
    /// Only the file's existence matters.
    Name,
    Content,
}

#[derive(Default)]
pub struct Folder<N> {
    /// The folder's place on disk, with links resolved.
    pub place: PathBuf,
    /// Both `files` and `folders` are sorted by name.
    pub files: Vec<File<N>>,
    pub folders: Vec<Subfolder>,
    pub obstacle: Option<String>,
    /// Whether the listing can be trusted until the watcher reports a change.
    pub is_current: bool,
    /// An update sets this when it adds or removes a file, or drops the notes on one. The tree's user may reset it.
    pub has_changed_files: bool,
    pub(super) watch: Option<Watch>,
    pub(super) progress: Progress,
    /// Whether an entry is a link, whose target can change while the folder's own stamp stays the same.
    has_links: bool,
    /// The inodes of the hard-linked files that are new here or have changed, until the tree takes them.
    new_hard_links: Vec<u64>,
    /// The folder's own stamp at the last listing, if any later change to its entries is sure to alter it.
    listed_at: Option<Stamp>,
    /// Whether every new entry changes the folder's stamp, and every edit changes the file's stamp. The file
    /// system is asked only once.
    has_reliable_stamp: Option<bool>,
}

/// Where a folder stands in the tree's next or running update.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Progress {
    #[default]
    Waiting,
    /// The watcher has reported it, so its path may now lead to another folder.
    Reported,
    Updated,
}

/// What an update found. Each kind includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    #[default]
    None,
    /// The notes on a file were dropped.
    Content,
    FileNames,
    Subfolders,
}

#[derive(PartialEq)]
pub struct Subfolder {
    pub name: String,
    pub is_link: bool,
}

pub struct File<N> {
    pub name: Box<str>,
    pub notes: N,
    /// Whether the file's next change is sure to change its stamp.
    pub is_settled: bool,
    /// Whether the file has a name elsewhere, through which it can change with no event in this folder.
    is_linked: bool,
    stamp: Stamp,
}

impl<N> File<N> {
    pub fn size(&self) -> u64 {
        self.stamp.size
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn is_linked(&self) -> bool {
        self.is_linked
    }

    /// A listing on Windows does not show hard links, and may have an outdated size for one. Call this with the
    /// open file before reading it. If it is then linked, its folder must no longer count as current.
    pub fn check_for_hard_links(&mut self, opened: &std::fs::File) {
        if let Some(stamp) = listing::stamp_if_hard_linked(opened) {
            self.mark_as_linked(stamp, SystemTime::now());
        }
    }

    fn mark_as_linked(&mut self, stamp: Stamp, now: SystemTime) {
        (self.stamp, self.is_settled, self.is_linked) = (stamp, stamp.is_settled(now), true);
    }
}

impl<N: Notes> Folder<N> {
    pub fn file(&self, name: &str) -> Option<&File<N>> {
        let found = self.files.binary_search_by(|it| in_order(&it.name, name));
        found.ok().map(|at| &self.files[at])
    }

    /// Finds the entry with that name. Falls back to one that differs only in letter case or Unicode form,
    /// because some systems ignore those differences.
    pub fn spelling_of(&self, name: &str) -> Option<&str> {
        let find = |order: fn(&str, &str) -> Ordering| {
            let file = self.files.binary_search_by(|it| order(&it.name, name));
            let folder = || self.folders.binary_search_by(|it| order(&it.name, name));
            (file.ok().map(|at| &*self.files[at].name))
                .or_else(|| Some(self.folders[folder().ok()?].name.as_str()))
        };
        find(in_order).or_else(|| find(compare_loosely))
    }

    /// The file or folder that a `.meta` describes.
    pub fn asset_of(&self, meta: &str) -> Option<&str> {
        self.spelling_of(meta.strip_suffix(".meta")?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let folders = self.folders.iter().map(|it| it.name.as_str());
        self.files.iter().map(|it| &*it.name).chain(folders)
    }

    /// A link or a root can come to lead elsewhere. The old place's stamp and file system say nothing of the new one.
    pub(super) fn set_place(&mut self, place: PathBuf) {
        if self.place.as_os_str() != place.as_os_str() {
            (self.place, self.listed_at, self.has_reliable_stamp) = (place, None, None);
        }
    }

    pub(super) fn take_new_hard_links(&mut self) -> Vec<u64> {
        std::mem::take(&mut self.new_hard_links)
    }

    /// Brings the listing up to date, and keeps the notes on unchanged files.
    pub(super) fn update(&mut self) -> Change {
        let now = SystemTime::now();
        // Without a watcher, the folder's own stamp saves listing it again.
        let can_use_stamp = self.watch.is_none() && !self.has_links && self.has_reliable_stamps();
        if can_use_stamp && self.is_as_listed() {
            return Change::None;
        }
        let own = can_use_stamp.then(|| self.own_stamp()).flatten();
        let earlier_files = std::mem::take(&mut self.files);
        let earlier_folders = std::mem::take(&mut self.folders);
        self.list(now);
        self.listed_at = own.filter(|it| it.is_settled(now) && self.obstacle.is_none());
        let change = self.keep_notes(earlier_files, now);
        self.has_changed_files |= change != Change::None;
        self.is_current = self.watch.is_some()
            && self.obstacle.is_none()
            && !self.has_links
            && !self.files.iter().any(|it| it.is_linked);
        match earlier_folders == self.folders {
            true => change,
            false => Change::Subfolders,
        }
    }

    /// Whether the stamps of the folder and its files prove that a listing would find nothing new.
    fn is_as_listed(&self) -> bool {
        // A file whose content does not matter has no stamp.
        let stamped = || (self.files.iter()).filter(|it| it.stamp != Stamp::default());
        let Some(own) = self.listed_at else {
            return false;
        };
        if !self.files.iter().all(|it| it.is_settled) {
            return false;
        }
        match stamped().next() {
            None => self.own_stamp() == Some(own),
            Some(_) => {
                listing::confirms(&self.place, own, stamped().map(|it| (&*it.name, it.stamp)))
            }
        }
    }

    fn keep_notes(&mut self, earlier_files: Vec<File<N>>, now: SystemTime) -> Change {
        let mut change = match earlier_files.len() == self.files.len() {
            true => Change::None,
            false => Change::FileNames,
        };
        let is_local =
            N::MUST_SEE_EVERY_EDIT && !self.files.is_empty() && self.has_reliable_stamps();
        let is_unchanged = |earlier: &File<N>, stamp: Stamp| {
            let shows_edits =
                !N::MUST_SEE_EVERY_EDIT || (is_local && stamp.status_changed.is_some());
            earlier.is_settled && earlier.stamp == stamp && shows_edits
        };
        let mut earlier_files = earlier_files.into_iter().peekable();
        for file in &mut self.files {
            let is_gone =
                |it: &File<N>| it.name != file.name && in_order(&it.name, &file.name).is_lt();
            while earlier_files.next_if(is_gone).is_some() {}
            let earlier = earlier_files.next_if(|it| it.name == file.name);
            let was_linked = earlier.as_ref().is_some_and(|it| it.is_linked);
            let is_known = earlier.as_ref().is_some_and(|it| it.stamp == file.stamp);
            if file.is_linked && !(was_linked && is_known) {
                self.new_hard_links.push(file.stamp.inode);
            }
            if (was_linked || (is_local && !is_known))
                && let Some(stamp) = listing::stamp_behind_hard_link(&self.place, &file.name)
            {
                file.mark_as_linked(stamp, now);
            }
            match earlier {
                Some(earlier) if is_unchanged(&earlier, file.stamp) => file.notes = earlier.notes,
                Some(_) => change = change.max(Change::Content),
                None => change = Change::FileNames,
            }
        }
        change
    }

    fn has_reliable_stamps(&mut self) -> bool {
        let ask = || volume::keeps_folder_times(&self.place);
        *self.has_reliable_stamp.get_or_insert_with(ask)
    }

    fn own_stamp(&self) -> Option<Stamp> {
        listing::stamp_of_folder(&self.place)
    }

    fn list(&mut self, now: SystemTime) {
        (self.has_links, self.obstacle) = (false, None);
        // On macOS each file system fills in a bulk listing itself, and only local ones are trusted with that.
        let read = match cfg!(target_os = "macos") && !self.has_reliable_stamps() {
            true => listing::read_one_by_one,
            false => listing::read,
        };
        match read(&self.place, |name| {
            N::interest_in(name) == Interest::Content
        }) {
            Ok(entries) => entries.into_iter().for_each(|entry| self.add(entry, now)),
            Err(error) => self.obstacle = Some(format!("the folder cannot be listed: {error}")),
        }
        self.files
            .sort_unstable_by(|a, b| in_order(&a.name, &b.name));
        self.files.shrink_to_fit();
        self.folders
            .sort_unstable_by(|a, b| in_order(&a.name, &b.name));
    }

    fn add(&mut self, mut entry: Entry, now: SystemTime) {
        if is_hidden(entry.name.as_ref()) {
            return;
        }
        let is_link = entry.kind == Kind::Link;
        self.has_links |= is_link;
        if is_link && let Ok(target) = self.place.join(&entry.name).metadata() {
            entry.kind = target.file_type().into();
            entry.stamp = Some(Stamp::of(&target));
        }
        let name = entry.name;
        if entry.kind == Kind::Folder {
            return self.folders.push(Subfolder { name, is_link });
        }
        let interest = N::interest_in(&name);
        if entry.kind != Kind::File || interest == Interest::None {
            return;
        }
        let stamp = entry.stamp.unwrap_or_default();
        self.files.push(File {
            name: name.into(),
            notes: N::default(),
            is_settled: interest == Interest::Name || stamp.is_settled(now),
            is_linked: entry.has_hard_links,
            stamp,
        });
    }
}

fn in_order(a: &str, b: &str) -> Ordering {
    compare_loosely(a, b).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests;
