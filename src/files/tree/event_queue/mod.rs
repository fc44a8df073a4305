//! Reports which folders have changed, on systems that can do so reliably.
//!
//! The watcher of macOS reports late and out of order, so there nothing is watched and every folder is listed
//! again.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(windows, test))]
mod watched_paths;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_reader;

#[cfg(target_os = "linux")]
pub use self::linux::EventQueue;
#[cfg(not(any(target_os = "linux", windows)))]
pub use self::unsupported::EventQueue;
#[cfg(windows)]
pub use self::windows::EventQueue;

/// Identifies a watched folder. It stays the same only for as long as a path leads to the same folder.
pub type Watch = i32;

/// Whether asking for the changes neither waits nor touches a file.
pub const ANSWERS_AT_ONCE: bool = cfg!(target_os = "linux");

#[cfg(not(any(target_os = "linux", windows)))]
mod unsupported {
    use std::collections::HashSet;
    use std::path::Path;

    use super::Watch;

    pub enum EventQueue {}

    impl EventQueue {
        pub fn open(_base: &Path) -> Option<Self> {
            None
        }

        pub fn watch(&self, _: &Path) -> Option<Watch> {
            match *self {}
        }

        pub fn watch_base(&self, _: &Path) -> Option<Watch> {
            match *self {}
        }

        pub fn forget(&self, _: Watch) {
            match *self {}
        }

        pub fn changed(&self) -> Option<HashSet<Watch>> {
            match *self {}
        }
    }
}
