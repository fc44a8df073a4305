//! Windows reports changes late, but in order. So a query creates a marker file, known as a cookie, and waits
//! for its event. Every earlier change has been reported by then.
//!
//! Only the base is held open, because Windows refuses to rename a folder while anything below it is open.
//! Folders outside the base or behind a junction are not watched.

use std::collections::HashSet;
use std::fs::File;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_REPARSE_POINT, FILE_ATTRIBUTE_TEMPORARY,
    FILE_FLAG_DELETE_ON_CLOSE,
};

use super::Watch;
use super::watched_paths::{BASE, WatchedPaths};
use super::windows_reader::{Outcome, Reader, Signal};
use crate::files::tree::volume;

/// Unity ignores a name that starts with a dot.
const COOKIE_PREFIX: &str = ".unity-mcp-cookie-";
/// Version control and code editors ignore this folder. If it is missing, the cookie goes into the base.
const COOKIE_FOLDER: &str = "Library";
const COOKIE_TIMEOUT: Duration = Duration::from_secs(1);
/// After a failure nothing is watched for this long, so that not every query waits for the time-out.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(60);
/// The base is closed after this long with no query, so that the folders above it can be renamed again.
const IDLE_LIMIT: Duration = Duration::from_secs(300);

pub struct EventQueue {
    /// The base, with links resolved and with the prefix `\\?\`.
    base: PathBuf,
    shared: Arc<Shared>,
    thread: Mutex<ThreadSlot>,
}

#[derive(Default)]
struct ThreadSlot {
    running: Option<ReaderThread>,
    failed_at: Option<Instant>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    progress: Condvar,
}

#[derive(Default)]
struct State {
    paths: WatchedPaths,
    is_reading: bool,
    awaited_cookie: Option<String>,
    last_query: Option<Instant>,
}

impl EventQueue {
    /// Returns `None` unless the base is on a local NTFS disk.
    pub fn open(base: &Path) -> Option<Self> {
        volume::local_file_system(base).filter(|it| it == "NTFS")?;
        Some(Self {
            base: base.canonicalize().ok()?,
            shared: Arc::default(),
            thread: Mutex::default(),
        })
    }

    /// Starts the reader if it is not running. Until then no other folder can be watched.
    pub fn watch_base(&self, _: &Path) -> Option<Watch> {
        let mut thread = self.thread.lock();
        let is_paused = (thread.failed_at).is_some_and(|it| it.elapsed() < PAUSE_AFTER_FAILURE);
        if !is_paused && !self.shared.state.lock().is_reading {
            thread.running = None;
            thread.running = ReaderThread::start(self.base.clone(), self.shared.clone());
            thread.failed_at = thread.running.is_none().then(Instant::now);
        }
        thread.running.as_ref().map(|_| BASE)
    }

    pub fn watch(&self, folder: &Path) -> Option<Watch> {
        let (base, folder) = (without_prefix(&self.base)?, without_prefix(folder)?);
        let relative = folder.strip_prefix(base).ok()?;
        let mut state = self.shared.state.lock();
        if !state.is_reading || relative.as_os_str().is_empty() {
            return None;
        }
        // Changes behind a junction or a mounted volume are not reported.
        let is_watched = |it: &Path| it.to_str().and_then(|it| state.paths.get(it)).is_some();
        let is_plain = (relative.ancestors())
            .take_while(|it| !it.as_os_str().is_empty() && !is_watched(it))
            .all(|it| is_plain_folder(&self.base.join(it)));
        let relative = relative.to_str().filter(|_| is_plain)?;
        Some(state.paths.add(relative))
    }

    pub fn forget(&self, watch: Watch) {
        self.shared.state.lock().paths.remove(watch);
    }

    /// The folders that have changed since the last call, or `None` if events may have been lost.
    pub fn changed(&self) -> Option<HashSet<Watch>> {
        let mut thread = self.thread.lock();
        if !self.catch_up() {
            (thread.running, thread.failed_at) = (None, Some(Instant::now()));
        }
        let mut state = self.shared.state.lock();
        state.paths.take_changed().filter(|_| state.is_reading)
    }

    /// Waits until every earlier change has been reported or is known to be lost. Returns false on a failure.
    fn catch_up(&self) -> bool {
        static COOKIES: AtomicU64 = AtomicU64::new(0);
        let number = COOKIES.fetch_add(1, Ordering::Relaxed);
        let name = format!("{COOKIE_PREFIX}{}-{number}.tmp", std::process::id());
        {
            let mut state = self.shared.state.lock();
            if !state.is_reading {
                return true;
            }
            (state.awaited_cookie, state.last_query) = (Some(name.clone()), Some(Instant::now()));
        }
        let preferred = self.base.join(COOKIE_FOLDER);
        let is_created = (is_plain_folder(&preferred) && create_cookie(&preferred.join(&name)))
            || create_cookie(&self.base.join(&name));
        if !is_created {
            return false;
        }
        let is_behind = |it: &mut State| it.awaited_cookie.is_some() && !it.paths.has_lost_events();
        let mut state = self.shared.state.lock();
        (self.shared.progress).wait_while_for(&mut state, is_behind, COOKIE_TIMEOUT);
        !is_behind(&mut state)
    }
}

/// Windows deletes the file as soon as it is closed, even if this process is killed first.
fn create_cookie(path: &Path) -> bool {
    let mut options = File::options();
    options
        .write(true)
        .create_new(true)
        .attributes(FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_TEMPORARY)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    options.open(path).is_ok()
}

fn is_plain_folder(path: &Path) -> bool {
    (path.symlink_metadata())
        .is_ok_and(|it| it.is_dir() && it.file_attributes() & FILE_ATTRIBUTE_REPARSE_POINT == 0)
}

fn without_prefix(path: &Path) -> Option<&Path> {
    let text = path.to_str()?;
    Some(Path::new(text.strip_prefix(r"\\?\").unwrap_or(text)))
}

/// Takes events as they come, so that Unity's many writes to `Library` do not fill the buffer between queries.
struct ReaderThread {
    stop: Arc<Signal>,
    handle: Option<JoinHandle<()>>,
}

impl ReaderThread {
    /// Returns once changes are being recorded.
    fn start(base: PathBuf, shared: Arc<Shared>) -> Option<Self> {
        let (stop, (report_start, started)) = (Arc::new(Signal::new()?), mpsc::channel());
        let its_stop = stop.clone();
        let read = move || {
            let Some(mut reader) = Reader::start(&base) else {
                return;
            };
            let mut state = shared.state.lock();
            (state.is_reading, state.last_query) = (true, Some(Instant::now()));
            drop(state);
            let _ = report_start.send(());
            while shared.record(reader.next(&its_stop, IDLE_LIMIT / 10)) {}
        };
        let builder = std::thread::Builder::new().name("unity-mcp-watcher".into());
        let handle = Some(builder.spawn(read).ok()?);
        started.recv().ok().map(|()| Self { stop, handle })
    }
}

impl Drop for ReaderThread {
    fn drop(&mut self) {
        self.stop.set();
        let _ = self.handle.take().map(JoinHandle::join);
    }
}

impl Shared {
    /// Returns whether to go on reading.
    fn record(&self, outcome: Outcome) -> bool {
        let mut state = self.state.lock();
        let is_idle = state.last_query.is_some_and(|it| it.elapsed() > IDLE_LIMIT);
        state.is_reading = !is_idle && !matches!(outcome, Outcome::Ended);
        match outcome {
            Outcome::Events(events) if state.is_reading => {
                for event in events {
                    let name = event.path.rsplit('\\').next().unwrap_or_default();
                    if name.starts_with(COOKIE_PREFIX) {
                        state.awaited_cookie.take_if(|it| it == name);
                    } else {
                        state.paths.report(&event.path, event.is_name_change);
                    }
                }
            }
            _ => state.paths.lose_events(),
        }
        self.progress.notify_all();
        state.is_reading
    }
}
