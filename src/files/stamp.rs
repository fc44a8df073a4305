//! A file's size and times, which show that it is unchanged without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// The coarsest clock that a file system may have. Two changes within one of its steps get the same time.
pub const COARSEST_CLOCK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default, Hash, PartialEq)]
pub struct Stamp {
    pub size: u64,
    pub changed: Option<SystemTime>,
    /// The time of the last change of any kind. It reveals an edit even if the program restored the old
    /// modification time. On Windows, [`Stamp::of`] cannot give it.
    pub status_changed: Option<SystemTime>,
    pub(super) inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (inode, status_changed) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = u64::try_from(metadata.ctime()).ok();
            let age = seconds.map(|it| Duration::new(it, metadata.ctime_nsec() as u32));
            let time = age.and_then(|it| SystemTime::UNIX_EPOCH.checked_add(it));
            (metadata.ino(), time)
        };
        #[cfg(not(unix))]
        let (inode, status_changed) = (0, None);
        Self {
            size: metadata.len(),
            changed: metadata.modified().ok(),
            status_changed,
            inode,
        }
    }

    /// Whether the stamp is old enough that the next change is sure to give another one.
    pub fn is_settled(&self, now: SystemTime) -> bool {
        let latest = self.changed.max(self.status_changed);
        let age = latest.and_then(|it| now.duration_since(it).ok());
        age.is_some_and(|age| age > COARSEST_CLOCK)
    }
}
