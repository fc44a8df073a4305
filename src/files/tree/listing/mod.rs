//! Reads a folder's entries and their stamps, in the fastest way that each system offers.

#[cfg(any(target_os = "macos", test))]
mod bulk;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(any(target_os = "macos", test))]
mod self_check;
#[cfg(windows)]
mod windows;

use std::fs::{DirEntry, FileType};
use std::io;
use std::path::Path;

#[cfg(target_os = "macos")]
pub use self::macos::read;
#[cfg(not(any(target_os = "macos", windows)))]
pub use self::read_one_by_one as read;
#[cfg(windows)]
pub use self::windows::{read, stamp_behind_hard_link, stamp_if_hard_linked, stamp_of_folder};
use crate::files::stamp::Stamp;

/// Tells from an entry's name whether its stamp is wanted.
type NeedsStamp = fn(&str) -> bool;

#[derive(PartialEq)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub stamp: Option<Stamp>,
    /// This is known only together with the stamp, and never on Windows.
    pub has_hard_links: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// A symbolic link or a junction.
    Link,
    Other,
}

impl From<FileType> for Kind {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_symlink() => Self::Link,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

/// The ordinary listing, which works everywhere. On Unix it costs a system call for each stamp.
pub fn read_one_by_one(folder: &Path, needs_stamp: NeedsStamp) -> io::Result<Vec<Entry>> {
    let describe = |entry: DirEntry| {
        let kind = Kind::from(entry.file_type().ok()?);
        let name = (entry.file_name().into_string())
            .unwrap_or_else(|name| name.to_string_lossy().into_owned());
        let is_wanted = kind == Kind::File && needs_stamp(&name);
        let metadata = is_wanted.then(|| entry.metadata().ok()).flatten();
        #[cfg(unix)]
        let has_hard_links =
            (metadata.as_ref()).is_some_and(|it| std::os::unix::fs::MetadataExt::nlink(it) > 1);
        #[cfg(not(unix))]
        let has_hard_links = false;
        Some(Entry {
            name,
            kind,
            stamp: metadata.as_ref().map(Stamp::of),
            has_hard_links,
        })
    };
    let entries = std::fs::read_dir(folder)?.flatten();
    Ok(entries.filter_map(describe).collect())
}

/// On Unix a listing already has the right stamp for a file with several names.
#[cfg(not(windows))]
pub fn stamp_behind_hard_link(_folder: &Path, _name: &str) -> Option<Stamp> {
    None
}

#[cfg(not(windows))]
pub fn stamp_if_hard_linked(_: &std::fs::File) -> Option<Stamp> {
    None
}

#[cfg(not(windows))]
pub fn stamp_of_folder(folder: &Path) -> Option<Stamp> {
    Some(Stamp::of(&folder.metadata().ok()?))
}

/// Whether the folder and these files in it still have these stamps. This saves reading the folder.
#[cfg(target_os = "linux")]
pub fn confirms<'a>(
    folder: &Path,
    own: Stamp,
    mut files: impl Iterator<Item = (&'a str, Stamp)>,
) -> bool {
    use std::time::{Duration, UNIX_EPOCH};

    use rustix::fs::{AtFlags, Mode, OFlags, Stat, fstat, open, statat};

    let time = |seconds: i64, nanoseconds: u32| {
        UNIX_EPOCH.checked_add(Duration::new(seconds.try_into().ok()?, nanoseconds))
    };
    let stamp_of = |status: Stat| Stamp {
        size: status.st_size as u64,
        changed: time(status.st_mtime, status.st_mtime_nsec as u32),
        status_changed: time(status.st_ctime, status.st_ctime_nsec as u32),
        inode: status.st_ino,
    };
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    open(folder, flags, Mode::empty()).is_ok_and(|opened| {
        fstat(&opened).map(stamp_of) == Ok(own)
            && files.all(|(name, stamp)| {
                statat(&opened, name, AtFlags::SYMLINK_NOFOLLOW).map(stamp_of) == Ok(stamp)
            })
    })
}

/// Windows and macOS give all stamps with the listing, which is faster than asking for each.
#[cfg(not(target_os = "linux"))]
pub fn confirms<'a>(_: &Path, _: Stamp, _: impl Iterator<Item = (&'a str, Stamp)>) -> bool {
    false
}
