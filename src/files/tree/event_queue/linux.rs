//! Linux queues an inotify event before the call that made the change returns. Reading the queue at the start
//! of a query therefore misses nothing, and needs no thread and no marker file.

use std::collections::HashSet;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::Watch;
use crate::files::tree::volume;

/// A program that never stops writing must not hold a query up.
const MAX_EVENTS: usize = 100_000;

pub struct EventQueue(OwnedFd);

impl EventQueue {
    pub fn open(_base: &Path) -> Option<Self> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
        queue.ok().map(Self)
    }

    /// Returns `None` if the folder cannot be watched, as when the user's quota of watches is used up.
    pub fn watch(&self, folder: &Path) -> Option<Watch> {
        let reading = WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE;
        let changes = WatchFlags::ALL_EVENTS.difference(reading);
        volume::keeps_folder_times(folder)
            .then(|| inotify::add_watch(&self.0, folder, changes).ok())?
    }

    pub fn watch_base(&self, base: &Path) -> Option<Watch> {
        self.watch(base)
    }

    pub fn forget(&self, watch: Watch) {
        // This fails harmlessly if the folder was deleted, because that removes its watch too.
        let _ = inotify::remove_watch(&self.0, watch);
    }

    /// The folders that have changed since the last call, or `None` if events were lost.
    pub fn changed(&self) -> Option<HashSet<Watch>> {
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        let mut events = inotify::Reader::new(&self.0, &mut buffer);
        let (mut changed, mut is_whole) = (HashSet::new(), true);
        for _ in 0..MAX_EVENTS {
            match events.next() {
                Ok(event) => {
                    is_whole &= !event.events().contains(ReadFlags::QUEUE_OVERFLOW);
                    changed.insert(event.wd());
                }
                Err(Errno::AGAIN) => return is_whole.then_some(changed),
                Err(Errno::INTR) => {}
                Err(_) => break,
            }
        }
        None
    }
}
