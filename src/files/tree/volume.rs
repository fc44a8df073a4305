//! Checks whether the timestamps of the file system under a folder can be trusted.
//!
//! FAT32 and exFAT do not update a folder's modification time when an entry is added or removed, and network
//! drives report it late. Only file systems that are known to update it are trusted.

use std::path::Path;

/// Whether the folder is on ext, XFS, Btrfs, F2FS, ZFS, bcachefs, tmpfs or overlayfs. Others, such
/// as NFS or WSL's drives, can also change without this kernel knowing.
#[cfg(target_os = "linux")]
pub fn keeps_folder_times(folder: &Path) -> bool {
    const LOCAL: [u32; 8] = [
        0xEF53, 0x58465342, 0x9123683E, 0xF2F52010, 0x2FC12FC1, 0xCA451A4E, 0x01021994, 0x794C7630,
    ];
    rustix::fs::statfs(folder).is_ok_and(|volume| LOCAL.contains(&(volume.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub fn keeps_folder_times(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|volume| {
        let name = volume.f_fstypename.map(|letter| letter as u8);
        name.starts_with(b"apfs\0") || name.starts_with(b"hfs\0")
    })
}

#[cfg(windows)]
pub fn keeps_folder_times(folder: &Path) -> bool {
    matches!(local_file_system(folder).as_deref(), Some("NTFS" | "ReFS"))
}

/// The name of the folder's file system, or `None` on a network drive.
#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "the standard library does not name a file system"
)]
pub fn local_file_system(folder: &Path) -> Option<String> {
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::AsRawHandle;
    use std::ptr::null_mut;

    use windows_sys::Win32::Storage::FileSystem::{
        FILE_FLAG_BACKUP_SEMANTICS, GetVolumeInformationByHandleW,
    };

    let is_shared = |real: std::path::PathBuf| real.to_string_lossy().starts_with(r"\\?\UNC\");
    if folder.canonicalize().map_or(true, is_shared) {
        return None;
    }
    let mut options = std::fs::File::options();
    options
        .access_mode(0)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    let opened = options.open(folder).ok()?;
    let mut name = [0u16; 32];
    // SAFETY: The handle is open, the buffer has the stated length, and the rest may be null.
    let has_answered = unsafe {
        GetVolumeInformationByHandleW(
            opened.as_raw_handle(),
            null_mut(),
            0,
            null_mut(),
            null_mut(),
            null_mut(),
            name.as_mut_ptr(),
            name.len() as u32,
        )
    };
    let name = String::from_utf16_lossy(&name);
    (has_answered != 0).then(|| name.trim_end_matches('\0').to_owned())
}

/// Returns the time at which each file in a folder last changed in any way. Links are left out, because a
/// link's target has a time of its own.
#[cfg(windows)]
pub fn change_times(folder: &Path) -> std::collections::HashMap<String, std::time::SystemTime> {
    use super::listing::{self, Kind};

    let entries = listing::read(folder, |_| true).into_iter().flatten();
    (entries.filter(|it| it.kind != Kind::Link))
        .filter_map(|it| Some((it.name, it.stamp?.status_changed?)))
        .collect()
}
