//! Trusts a fast way of listing folders only after its first results have matched ordinary listings.

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::{Entry, NeedsStamp, read_one_by_one};

/// This many folders with stamps must match. A folder without any proves too little.
const MATCHES_NEEDED: usize = 8;

pub struct SelfCheck {
    matches: AtomicUsize,
    has_failed: AtomicBool,
}

impl SelfCheck {
    pub const fn new() -> Self {
        Self {
            matches: AtomicUsize::new(0),
            has_failed: AtomicBool::new(false),
        }
    }

    /// Gives the ordinary listing if `read_fast` returns `None`, is still being checked, or has been wrong.
    pub fn read(
        &self,
        folder: &Path,
        needs_stamp: NeedsStamp,
        read_fast: impl Fn() -> Option<Vec<Entry>>,
    ) -> io::Result<Vec<Entry>> {
        let read_slowly = || read_one_by_one(folder, needs_stamp);
        if self.has_failed.load(Relaxed) {
            return read_slowly();
        }
        if self.matches.load(Relaxed) >= MATCHES_NEEDED {
            return read_fast().map_or_else(read_slowly, Ok);
        }
        let before = sorted(read_slowly()?);
        let Some(fast) = read_fast().map(sorted) else {
            return Ok(before);
        };
        if fast == before {
            let has_stamps = fast.iter().any(|it| it.stamp.is_some());
            self.matches.fetch_add(has_stamps.into(), Relaxed);
        } else if sorted(read_slowly()?) == before {
            // The folder did not change in between, so the fast listing is wrong.
            self.has_failed.store(true, Relaxed);
            tracing::warn!(
                "The fast listing of {} differs from the ordinary one, so it is switched off.",
                folder.display()
            );
        }
        Ok(before)
    }
}

fn sorted(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_listing_is_used_only_if_it_has_been_right() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        std::fs::write(folder.join("A.cs"), "a").unwrap();
        let right = || read_one_by_one(folder, |_| true).ok();
        let (empty, unsupported) = (|| Some(Vec::new()), || None);
        let overtaken = || {
            std::fs::write(folder.join("A.cs"), "longer")
                .ok()
                .and(empty())
        };
        for was_wrong in [false, true] {
            let check = SelfCheck::new();
            let count = |fast: &dyn Fn() -> _| check.read(folder, |_| true, fast).unwrap().len();
            assert_eq!(count(if was_wrong { &empty } else { &overtaken }), 1);
            (0..MATCHES_NEEDED).for_each(|_| assert_eq!(count(&right), 1));
            assert_eq!(count(&unsupported), 1);
            assert_eq!(count(&empty), usize::from(was_wrong));
        }
    }
}
