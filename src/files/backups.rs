//! Keeps copies of the files that tools overwrite.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::text;

/// How many of a file's latest copies are kept, besides its first.
const MAX_LATEST: usize = 20;

/// Copies `file` into a new folder below `store`, and returns that folder. Copies with one `name` are those of one file.
pub fn keep(store: &Path, name: &str, file: &Path) -> io::Result<PathBuf> {
    let history = store.join(&text::sha256(name)[..16]);
    let folder = dated_folder_in(&history)?;
    let mut copy = File::create_new(folder.path().join(file.file_name().unwrap_or_default()))?;
    io::copy(&mut File::open(file)?, &mut copy)?;
    copy.sync_all()?;
    let folder = folder.keep();
    thin_out(&history, &folder);
    Ok(folder)
}

/// The folder's name starts with the time, so that such folders sort by age.
pub fn dated_folder_in(parent: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(parent)?;
    let now = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f-");
    (tempfile::Builder::new().prefix(&now.to_string())).tempdir_in(parent)
}

/// The first copy stays, because a long run of edits must not push out the user's original.
fn thin_out(history: &Path, newest: &Path) {
    let entries = fs::read_dir(history).into_iter().flatten().flatten();
    let paths = entries.map(|it| it.path());
    let mut older = Vec::from_iter(paths.filter(|it| it.is_dir() && it != newest));
    older.sort();
    for folder in older.iter().skip(1).rev().skip(MAX_LATEST - 1) {
        let _ = fs::remove_dir_all(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_first_copy_and_its_latest_ones() {
        let scratch = tempfile::tempdir().unwrap();
        let [store, file] = ["store", "Photo.jpg"].map(|it| scratch.path().join(it));
        let keep_version = |name: &str, version: u8| {
            fs::write(&file, [version]).unwrap();
            keep(&store, name, &file).unwrap().join("Photo.jpg")
        };
        let namesake = keep_version("Assets/Other/Photo.jpg", 99);
        let copies = Vec::from_iter((0..23).map(|it| keep_version("Assets/Photo.jpg", it)));

        let left = copies.iter().flat_map(fs::read).flatten();
        assert!(left.eq([0].into_iter().chain(3..23)));
        assert_eq!(fs::read(namesake).unwrap(), [99]);
    }
}
