//! Text, atomic writes, and walking and watching folders. Nothing here knows what a file means.

pub mod atomic;
pub mod backups;
pub mod document;
pub mod draft;
pub mod git;
pub mod jsonc;
pub mod last_change;
pub mod pattern;
pub mod positions;
pub mod spelling;
pub mod stamp;
pub mod text;
pub mod text_file;
pub mod transaction;
pub mod tree;
pub mod user_file;
#[cfg(windows)]
pub mod windows_user;

use std::path::Path;

/// Formats a path with forward slashes, as Unity does.
pub fn forward_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
