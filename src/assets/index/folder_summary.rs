//! Keeps a summary of each folder's files, so that a search looks only into the folders that can matter.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{Entry, Folder, Index, entries_in};
use crate::project::guid::Guid;

pub struct FolderSummary {
    /// The sorted hashes of the GUIDs that the files mention.
    mentions: Box<[u32]>,
    has_loads: bool,
    has_unreadable_files: bool,
}

fn hash(guid: Guid) -> u32 {
    FixedState::default().hash_one(guid) as u32
}

impl FolderSummary {
    pub fn of(folder: &Folder) -> Self {
        let facts = || folder.files.iter().flat_map(|it| &it.notes.facts);
        let mut mentions = Vec::from_iter(facts().flat_map(|it| &it.mentions).map(|it| hash(it.0)));
        mentions.sort_unstable();
        mentions.dedup();
        Self {
            mentions: mentions.into(),
            has_loads: facts().any(|it| !it.loads.is_empty()),
            has_unreadable_files: facts().any(|it| it.form.obstacle().is_some()),
        }
    }

    /// `hashes` must be sorted.
    fn may_mention(&self, hashes: &[u32]) -> bool {
        let mut lists = [&self.mentions, hashes];
        lists.sort_by_key(|it| it.len());
        let [shorter, longer] = lists;
        shorter.iter().any(|it| longer.binary_search(it).is_ok())
    }
}

impl Index {
    /// The files that mention any of `guids`, which must be sorted.
    pub fn users_of(&self, guids: &[Guid]) -> impl Iterator<Item = Entry<'_>> {
        let mut hashes = Vec::from_iter(guids.iter().copied().map(hash));
        hashes.sort_unstable();
        self.entries_where(move |it| it.may_mention(&hashes))
            .filter(|it| it.uses_of(guids) > 0)
    }

    /// The files that load an asset by its name or path.
    pub fn files_with_loads(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries_where(|it| it.has_loads)
            .filter(|it| !it.facts().loads.is_empty())
    }

    pub(super) fn unreadable_files(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries_where(|it| it.has_unreadable_files)
            .filter(|it| it.facts().form.obstacle().is_some())
    }

    fn entries_where(
        &self,
        may_matter: impl Fn(&FolderSummary) -> bool,
    ) -> impl Iterator<Item = Entry<'_>> {
        (self.tree.folders.iter())
            .filter(move |(path, _)| self.summaries.get(*path).is_some_and(&may_matter))
            .flat_map(entries_in)
    }
}
