//! Lets several trees share one queue of file events, so that each folder is watched only once.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::event_queue::{EventQueue, Watch};

/// Clones share one queue, which is open only while some tree subscribes to it.
#[derive(Clone, Default)]
pub struct Watcher(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    queue: Option<EventQueue>,
    subscribers: HashMap<u64, Subscriber>,
    last_id: u64,
}

#[derive(Default)]
struct Subscriber {
    watches: HashSet<Watch>,
    /// The changes that have been read from the queue, and that this subscriber has not asked for yet.
    changed: HashSet<Watch>,
    has_lost_events: bool,
}

/// One tree's use of the watcher. It learns of every change, whichever tree reads the queue first.
pub(super) struct Subscription {
    shared: Arc<Mutex<Shared>>,
    id: u64,
}

impl Watcher {
    /// Returns `None` if this system has no exact watcher, or refuses to start one. All subscribers must name
    /// the same `base`.
    pub(super) fn subscribe(&self, base: &Path) -> Option<Subscription> {
        let mut shared = self.0.lock();
        if shared.queue.is_none() {
            shared.queue = Some(EventQueue::open(base)?);
        }
        shared.last_id += 1;
        let id = shared.last_id;
        shared.subscribers.insert(id, Subscriber::default());
        Some(Subscription {
            shared: self.0.clone(),
            id,
        })
    }
}

impl Shared {
    /// Stops watching the folder, unless a subscriber still wants it.
    fn release(&self, watch: Watch) {
        let is_wanted = (self.subscribers.values()).any(|it| it.watches.contains(&watch));
        if let Some(queue) = self.queue.as_ref().filter(|_| !is_wanted) {
            queue.forget(watch);
        }
    }
}

impl Subscription {
    /// Returns `None` if the folder cannot be watched.
    pub fn watch(&self, folder: &Path) -> Option<Watch> {
        self.add(|queue| queue.watch(folder))
    }

    /// Watches the folder that holds the roots, at least for entries that appear or disappear.
    pub fn watch_base(&self, base: &Path) -> Option<Watch> {
        self.add(|queue| queue.watch_base(base))
    }

    fn add(&self, start: impl FnOnce(&EventQueue) -> Option<Watch>) -> Option<Watch> {
        let mut shared = self.shared.lock();
        let watch = start(shared.queue.as_ref()?)?;
        shared.subscribers.get_mut(&self.id)?.watches.insert(watch);
        Some(watch)
    }

    pub fn forget(&self, watch: Watch) {
        let mut shared = self.shared.lock();
        if let Some(own) = shared.subscribers.get_mut(&self.id) {
            own.watches.remove(&watch);
        }
        shared.release(watch);
    }

    /// The folders that have changed since the last call, or `None` if events were lost.
    pub fn changed(&self) -> Option<HashSet<Watch>> {
        let mut shared = self.shared.lock();
        let changed = shared.queue.as_ref()?.changed();
        for subscriber in shared.subscribers.values_mut() {
            match &changed {
                Some(changed) => (subscriber.changed).extend(changed & &subscriber.watches),
                None => subscriber.has_lost_events = true,
            }
        }
        let own = shared.subscribers.get_mut(&self.id)?;
        let changed = std::mem::take(&mut own.changed);
        (!std::mem::take(&mut own.has_lost_events)).then_some(changed)
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut shared = self.shared.lock();
        let own = shared.subscribers.remove(&self.id).unwrap_or_default();
        if shared.subscribers.is_empty() {
            shared.queue = None;
        }
        for watch in own.watches {
            shared.release(watch);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn each_subscriber_learns_of_each_change_once_whatever_the_others_do() {
        let folder = tempfile::tempdir().unwrap();
        let change = || std::fs::write(folder.path().join("A.cs"), "a").unwrap();
        let watcher = Watcher::default();
        let [first, second, third] = [(); 3].map(|()| watcher.subscribe(folder.path()).unwrap());
        let watch = first.watch(folder.path()).unwrap();
        assert_eq!(second.watch(folder.path()), Some(watch));
        assert_eq!(third.watch(folder.path()), Some(watch));
        let (the_folder, nothing) = (Some(HashSet::from([watch])), Some(HashSet::new()));

        change();
        for subscription in [&first, &second, &third] {
            assert_eq!(subscription.changed(), the_folder);
            assert_eq!(subscription.changed(), nothing);
        }

        first.forget(watch);
        drop(second);
        assert_eq!(third.changed(), nothing);
        change();
        assert_eq!(first.changed(), nothing);
        assert_eq!(third.changed(), the_folder);
    }
}
