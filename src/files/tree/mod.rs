//! Walks folders as Unity's importer sees them, and keeps their listings up to date with the disk.

mod event_queue;
mod folder;
#[cfg(all(test, unix))]
mod freshness_suite;
mod listing;
mod scan;
pub(super) mod volume;
mod watcher;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use self::event_queue::Watch;
use self::folder::{Change, Progress};
pub use self::folder::{File, Folder, Interest, Notes, has_extension, is_hidden, is_plugin_folder};
pub use self::scan::CORES;
use self::watcher::Subscription;
pub use self::watcher::Watcher;

pub struct Tree<N> {
    /// The folders, by their paths as Unity spells them.
    pub folders: BTreeMap<String, Folder<N>>,
    /// The first update takes this and subscribes to it.
    watcher: Option<Watcher>,
    subscription: Option<Subscription>,
    /// The folder that holds the roots. It is watched to notice a root that appears or disappears.
    base: PathBuf,
    base_watch: Option<Watch>,
    is_current: bool,
    /// The roots of the last walk, or `None` if a folder may have been replaced since.
    walked_roots: Option<Vec<(String, PathBuf)>>,
    /// The links to folders that the last walk met.
    links: Vec<Link>,
    revision: u64,
}

struct Link {
    path: String,
    place: PathBuf,
    target: PathBuf,
}

struct PendingFolder {
    path: String,
    place: PathBuf,
    /// Whether the parent has changed, in which case the path may now lead to another folder.
    may_be_replaced: bool,
}

impl<N: Notes> Tree<N> {
    /// With no watcher, every update lists the folders again.
    pub fn new(base: &Path, watcher: Option<Watcher>) -> Self {
        Self {
            folders: BTreeMap::new(),
            watcher,
            subscription: None,
            base: base.to_owned(),
            base_watch: None,
            is_current: false,
            walked_roots: None,
            links: Vec::new(),
            revision: 0,
        }
    }

    /// A number that changes whenever an update adds or removes an entry, or drops the notes on a file.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the watcher proves that an update would find no change. On Windows this waits for the watcher.
    pub fn is_current(&mut self) -> bool {
        if self.is_current {
            self.take_events();
        }
        self.is_current
    }

    /// Like [`Self::is_current`], but returns false where the proof would mean waiting or touching a file.
    pub fn is_current_at_once(&mut self) -> bool {
        event_queue::ANSWERS_AT_ONCE && self.is_current()
    }

    fn take_events(&mut self) {
        let Some(subscription) = &self.subscription else {
            return;
        };
        let changed = subscription.changed();
        if changed.as_ref().is_some_and(HashSet::is_empty) {
            return;
        }
        self.is_current = false;
        self.walked_roots.take_if(|_| changed.is_none());
        let had_event = |own: Watch| changed.as_ref().is_none_or(|it| it.contains(&own));
        for folder in self.folders.values_mut() {
            if folder.watch.is_some_and(had_event) {
                (folder.is_current, folder.progress) = (false, Progress::Reported);
            }
        }
    }

    /// Lists again the folders that may have changed, and returns whether any file or folder was added or removed.
    ///
    /// Each root is a path as Unity spells it, and its place on disk with links resolved. If `may_continue`
    /// stops the update, the next one finishes it.
    pub fn update(
        &mut self,
        roots: impl IntoIterator<Item = (String, PathBuf)>,
        may_continue: impl Fn() -> bool + Sync,
    ) -> bool {
        if let Some(watcher) = self.watcher.take() {
            self.subscription = watcher.subscribe(&self.base);
        }
        self.take_events();
        self.base_watch = (self.subscription.as_ref()).and_then(|it| it.watch_base(&self.base));
        let roots = Vec::from_iter(roots);
        if self.walked_roots.is_some() && !self.reported_folders_are_in_place() {
            self.walked_roots = None;
        }
        let will_walk = self.walked_roots.is_none();
        let is_left_to_walk = |it: &Folder<N>| will_walk && it.progress == Progress::Reported;
        let outdated =
            (self.folders.values_mut()).filter(|it| !it.is_current && !is_left_to_walk(it));
        let mut change = scan::update_all(outdated.collect(), &may_continue);
        if change == Change::Subfolders || !self.has_same_layout(&roots) {
            change = change.max(self.walk(&roots, &may_continue));
            self.walked_roots = Some(roots);
        }
        change = change.max(self.update_other_names(&may_continue));
        self.is_current = self.base_watch.is_some();
        for folder in self.folders.values_mut() {
            folder.progress = Progress::Waiting;
            self.is_current &= folder.is_current;
        }
        self.revision += u64::from(change != Change::None);
        change >= Change::FileNames
    }

    fn watch(&self, place: &Path) -> Option<Watch> {
        self.subscription.as_ref()?.watch(place)
    }

    /// A folder that can be reached in two ways is listed under only one of its paths, so the other may be missing.
    fn is_same_folder(&self, path: &str) -> bool {
        (self.folders.get(path)).is_none_or(|it| it.watch == self.watch(&it.place))
    }

    /// Whether no reported folder, and no folder directly inside one, has been replaced by another. Those
    /// folders can then be listed again with no walk through the rest.
    fn reported_folders_are_in_place(&self) -> bool {
        let is_in_place = |(path, folder): (&String, &Folder<N>)| {
            let mut inner = folder.folders.iter();
            self.is_same_folder(path)
                && inner.all(|it| self.is_same_folder(&format!("{path}/{}", it.name)))
        };
        let mut reported = (self.folders.iter()).filter(|it| it.1.progress == Progress::Reported);
        // Only a walk tries again to watch a folder that could not be watched.
        let is_all_watched = self.folders.values().all(|it| it.watch.is_some());
        reported.all(|it| is_all_watched && is_in_place(it))
    }

    /// A new hard link gives an event only in its own folder. This lists the folders with the file's other names.
    fn update_other_names(&mut self, may_continue: &(impl Fn() -> bool + Sync)) -> Change {
        let new_links = self
            .folders
            .values_mut()
            .flat_map(Folder::take_new_hard_links);
        let inodes = foldhash::HashSet::from_iter(new_links);
        if inodes.is_empty() {
            return Change::None;
        }
        let has_one = |it: &Folder<N>| it.files.iter().any(|it| inodes.contains(&it.stamp().inode));
        let mut others = Vec::from_iter(
            self.folders
                .values_mut()
                .filter(|it| it.is_current && has_one(it)),
        );
        others.iter_mut().for_each(|it| it.is_current = false);
        let change = scan::update_all(others, may_continue);
        // A subfolder that appeared just now is left to the next update.
        self.walked_roots.take_if(|_| change == Change::Subfolders);
        change
    }

    /// Whether the roots and links still lead to the folders that the last walk found. No event tells of that,
    /// because the folders above those are not watched.
    fn has_same_layout(&self, roots: &[(String, PathBuf)]) -> bool {
        self.walked_roots.as_deref() == Some(roots)
            && roots.iter().all(|(path, _)| self.is_same_folder(path))
            && (self.links.iter())
                .all(|it| target_of(&it.place) == it.target && self.is_same_folder(&it.path))
    }

    /// Follows the subfolders from the roots, and lists those that are new or were reported.
    fn walk(&mut self, roots: &[(String, PathBuf)], may_continue: impl Fn() -> bool) -> Change {
        let mut pending =
            VecDeque::from_iter(roots.iter().cloned().map(|(path, place)| PendingFolder {
                path,
                place,
                may_be_replaced: true,
            }));
        self.links.clear();
        let mut earlier = std::mem::take(&mut self.folders);
        let (mut seen, mut links) = (foldhash::HashSet::default(), VecDeque::new());
        let (mut change, mut replaced) = (Change::None, Vec::new());
        // Links come last, so that a folder that can be reached in two ways gets its real name.
        while let Some(next) = pending.pop_front().or_else(|| links.pop_front()) {
            if !seen.insert(next.place.as_os_str().to_owned()) {
                continue;
            }
            let known = earlier.remove(&next.path);
            if known.is_none() {
                change = Change::Subfolders;
            }
            let mut folder = known.unwrap_or_default();
            let mut is_another = folder.place.as_os_str() != next.place.as_os_str();
            // The watch starts before the listing, so that a change during the listing is not missed.
            if next.may_be_replaced || !folder.is_current || is_another {
                let watch = self.watch(&next.place);
                is_another |= folder.watch != watch;
                replaced.extend(folder.watch.filter(|it| Some(*it) != watch));
                folder.watch = watch;
            }
            folder.set_place(next.place);
            folder.is_current &= !is_another;
            let was_updated = folder.progress == Progress::Updated;
            let has_changed = !folder.is_current || was_updated;
            if has_changed && (is_another || !was_updated) && may_continue() {
                change = change.max(folder.update());
            }
            for inner in &folder.folders {
                let (mut queue, mut place) = (&mut pending, folder.place.join(&inner.name));
                let path = format!("{}/{}", next.path, inner.name);
                if inner.is_link {
                    let target = target_of(&place);
                    self.links.push(Link {
                        path: path.clone(),
                        place,
                        target: target.clone(),
                    });
                    (queue, place) = (&mut links, target);
                }
                queue.push_back(PendingFolder {
                    path,
                    place,
                    may_be_replaced: has_changed,
                });
            }
            self.folders.insert(next.path, folder);
        }
        replaced.extend(earlier.values().filter_map(|it| it.watch));
        self.forget_watches(replaced);
        match earlier.is_empty() {
            true => change,
            false => Change::Subfolders,
        }
    }

    fn forget_watches(&self, candidates: Vec<Watch>) {
        let Some(subscription) = self
            .subscription
            .as_ref()
            .filter(|_| !candidates.is_empty())
        else {
            return;
        };
        // A folder that was moved keeps its watch, so a candidate may still be in use.
        let in_use = self.folders.values().filter_map(|it| it.watch);
        let in_use: HashSet<Watch> = in_use.chain(self.base_watch).collect();
        let unused = candidates.into_iter().filter(|it| !in_use.contains(it));
        unused.for_each(|watch| subscription.forget(watch));
    }
}

fn target_of(link: &Path) -> PathBuf {
    dunce::canonicalize(link).unwrap_or_else(|_| link.to_owned())
}
