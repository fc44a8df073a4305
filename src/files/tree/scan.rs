//! Updates the folders for which no watcher vouches. Nearly all of that time is spent in system calls, so a
//! large job is shared between threads.

use std::sync::LazyLock;

use parking_lot::Mutex;

use super::folder::{Change, Folder, Notes, Progress};

/// Starting a thread costs about as much as the stamps of 50 files.
const FILES_PER_THREAD: usize = 500;
/// Opening a folder costs about as much as the stamps of this many files.
const FOLDER_COST: usize = 3;
const MAX_THREADS: usize = 4;

/// This is asked only once, because on Linux the answer takes several file reads.
pub static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub fn update_all<N: Notes>(
    folders: Vec<&mut Folder<N>>,
    may_continue: &(impl Fn() -> bool + Sync),
) -> Change {
    let cost: usize = folders.iter().map(|it| it.files.len() + FOLDER_COST).sum();
    let threads = (cost / FILES_PER_THREAD).min(MAX_THREADS).min(*CORES);
    let (waiting, greatest) = (Mutex::new(folders.into_iter()), Mutex::new(Change::None));
    let take_next = || waiting.lock().next();
    let work = || {
        let mut change = Change::None;
        while let Some(folder) = take_next().filter(|_| may_continue()) {
            change = change.max(folder.update());
            folder.progress = Progress::Updated;
        }
        let mut greatest = greatest.lock();
        *greatest = change.max(*greatest);
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If no more threads can be started, this one does all the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    greatest.into_inner()
}
