//! Turns the paths that Windows reports into the watches of the folders that have changed. The code is portable,
//! so that any system can test it.
//!
//! Paths are relative to the base, with backslashes. A report may spell a name in any letter case, or as its
//! short 8.3 alias.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Watch;

/// The watch that reports entries which appear in the base or disappear from it.
pub const BASE: Watch = 0;

#[derive(Default)]
pub struct WatchedPaths {
    /// The paths are in capitals, and end with a backslash.
    watches: BTreeMap<String, Watch>,
    paths: HashMap<Watch, String>,
    last_watch: Watch,
    changed: HashSet<Watch>,
    has_lost_events: bool,
}

impl WatchedPaths {
    pub fn get(&self, folder: &str) -> Option<Watch> {
        self.watches.get(&key_of(folder)).copied()
    }

    pub fn add(&mut self, folder: &str) -> Watch {
        *self
            .watches
            .entry(key_of(folder))
            .or_insert_with_key(|key| {
                self.last_watch = self.last_watch.checked_add(1).unwrap_or(BASE + 1);
                self.paths.insert(self.last_watch, key.clone());
                self.last_watch
            })
    }

    pub fn remove(&mut self, watch: Watch) {
        if let Some(key) = self.paths.remove(&watch) {
            self.watches.remove(&key);
        }
    }

    /// Notes that an entry was written to, or with `is_name_change` that it was added, removed or renamed.
    pub fn report(&mut self, path: &str, is_name_change: bool) {
        let key = key_of(path);
        let mut start = 0;
        for name in key.split_terminator('\\') {
            let end = start + name.len() + 1;
            if could_be_alias(name) && !self.watches.contains_key(&key[..end]) {
                // The alias may stand for any entry of its folder.
                self.changed.extend((start == 0).then_some(BASE));
                return self.end_watches_from(&key[..start]);
            }
            start = end;
        }
        let parent = key[..key.len() - 1].rfind('\\').map(|at| &key[..=at]);
        let parent = parent.map_or(is_name_change.then_some(BASE), |it| {
            self.watches.get(it).copied()
        });
        if is_name_change {
            self.changed.extend(parent);
            self.end_watches_from(&key);
        } else {
            // A folder is reported when its entries or its permissions change, which leaves its parent as it was.
            let own = self.watches.get(&key).copied();
            self.changed.extend(own.or(parent));
        }
    }

    /// A folder that is moved or replaced gives one event, and none for the folders inside it.
    fn end_watches_from(&mut self, key: &str) {
        let inside = (self.watches.range(key.to_owned()..)).take_while(|it| it.0.starts_with(key));
        for watch in Vec::from_iter(inside.map(|it| *it.1)) {
            self.remove(watch);
            self.changed.insert(watch);
        }
    }

    /// Ends every watch, because any folder may have been replaced unseen.
    pub fn lose_events(&mut self) {
        *self = Self {
            last_watch: self.last_watch,
            has_lost_events: true,
            ..Self::default()
        };
    }

    pub fn has_lost_events(&self) -> bool {
        self.has_lost_events
    }

    /// The folders that have changed since the last call, or `None` if events were lost.
    pub fn take_changed(&mut self) -> Option<HashSet<Watch>> {
        let changed = std::mem::take(&mut self.changed);
        (!std::mem::take(&mut self.has_lost_events)).then_some(changed)
    }
}

fn key_of(path: &str) -> String {
    path.to_uppercase() + "\\"
}

/// Whether the name has the form of `SCRIPT~1` or `PLAYER~2.CS`.
fn could_be_alias(name: &str) -> bool {
    let stem = name.split_once('.').map_or(name, |it| it.0);
    let number = stem.rsplit_once('~').unwrap_or_default().1;
    stem.chars().count() <= 8 && number.parse::<u32>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDERS: [&str; 5] = [
        "Assets",
        r"Assets\Tür",
        r"Assets\Tür\In",
        r"Assets\Türen",
        r"Far\Package",
    ];

    #[test]
    fn a_report_reaches_every_folder_that_it_can_concern_and_no_other() {
        let cases: [(&str, bool, &[Watch]); 12] = [
            (r"ASSETS\TÜR\a.cs", false, &[2]),
            (r"assets\tür\New.cs", true, &[2]),
            (r"Assets\Tür", false, &[2]),
            (r"Assets\Tür", true, &[1, 2, 3]),
            (r"Assets\Samples~\A.cs", true, &[]),
            ("Far", true, &[BASE, 5]),
            ("Library", false, &[]),
            (r"Library\Bee\a.dll", true, &[]),
            (r"Library\SCRIPT~1\a.dll", true, &[]),
            (r"Assets\Tür\PLAYER~1.CS", false, &[2, 3]),
            (r"Assets\TRE5A1~1\A.cs", false, &[1, 2, 3, 4]),
            (r"PROJEC~1\a.asset", false, &[BASE, 1, 2, 3, 4, 5]),
        ];
        for (path, is_name_change, expected) in cases {
            let mut paths = WatchedPaths::default();
            assert_eq!(FOLDERS.map(|it| paths.add(it)), [1, 2, 3, 4, 5]);
            paths.report(path, is_name_change);
            let expected = HashSet::from_iter(expected.iter().copied());
            assert_eq!(paths.take_changed(), Some(expected), "{path}");
            assert_eq!(paths.take_changed(), Some(HashSet::new()));
        }
    }

    #[test]
    fn a_path_gets_another_watch_once_its_folder_may_have_been_replaced() {
        let mut paths = WatchedPaths::default();
        let first = paths.add(r"Assets\A");
        assert_eq!(paths.get(r"assets\a"), Some(first));
        paths.report("Assets", true);
        let second = paths.add(r"Assets\A");
        paths.lose_events();
        assert!(paths.has_lost_events() && paths.take_changed().is_none());
        let third = paths.add(r"Assets\A");
        assert!(first != second && second != third && first != third);
    }
}
