//! Keeps copies of the files that tools overwrite.
//!
//! A store has a history folder for each file, and a history has a dated folder for each copy.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::TempDir;

use super::text;

/// How many of a file's latest copies are kept, besides its first.
const MAX_LATEST: usize = 20;
/// The room for all the copies in a store, apart from the newest one of each file.
const MAX_OLDER_BYTES: u64 = 1 << 30;
/// Measuring a store visits every copy, so it is done at the first copy and then once for this many bytes.
const BYTES_PER_MEASUREMENT: u64 = MAX_OLDER_BYTES / 16;

static UNMEASURED_BYTES: AtomicU64 = AtomicU64::new(BYTES_PER_MEASUREMENT);

/// Copies `file` into a folder below `store`, and returns that folder. Copies with one `name` are those of one file.
pub fn keep(store: &Path, name: &str, file: &Path) -> io::Result<PathBuf> {
    let history = store.join(&text::sha256(name)[..16]);
    let copy_in = |folder: &Path| folder.join(file.file_name().unwrap_or_default());
    let earlier = sorted_folders_in(&history);
    // A call that fails leaves the file as it was, and its retries must not push out other copies.
    if let Some(newest) = earlier.last()
        && have_same_bytes(file, &copy_in(newest)).unwrap_or(false)
    {
        return Ok(newest.clone());
    }
    let folder = dated_folder_in(&history)?;
    let mut copy = File::create_new(copy_in(folder.path()))?;
    let size = io::copy(&mut File::open(file)?, &mut copy)?;
    copy.sync_all()?;
    let folder = folder.keep();

    // The first copy stays, because a long run of edits must not push out the user's original.
    for surplus in earlier.iter().skip(1).rev().skip(MAX_LATEST - 1) {
        let _ = fs::remove_dir_all(surplus);
    }
    if UNMEASURED_BYTES.fetch_add(size, Ordering::Relaxed) + size >= BYTES_PER_MEASUREMENT {
        UNMEASURED_BYTES.store(0, Ordering::Relaxed);
        shrink_to(MAX_OLDER_BYTES, store, &folder);
    }
    Ok(folder)
}

/// The folder's name starts with the time, so that such folders sort by age.
pub fn dated_folder_in(parent: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(parent)?;
    let now = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f-");
    (tempfile::Builder::new().prefix(&now.to_string())).tempdir_in(parent)
}

/// Removes the oldest copies until the rest fit, and first copies last. The newest copy of each file neither counts
/// nor goes. `just_made` is given because its name does not sort last if the clock was set back.
fn shrink_to(max_bytes: u64, store: &Path, just_made: &Path) {
    let mut older = Vec::new();
    for history in sorted_folders_in(store) {
        let mut copies = sorted_folders_in(&history);
        let newest = copies.iter().position(|it| it == just_made);
        match newest {
            Some(at) => drop(copies.remove(at)),
            None => drop(copies.pop()),
        }
        older.extend(copies.into_iter().enumerate().map(|(at, it)| (at == 0, it)));
    }
    older.sort_by_cached_key(|(is_first, it)| (*is_first, it.file_name().map(ToOwned::to_owned)));
    let sizes = Vec::from_iter(older.iter().map(|(_, folder)| bytes_in(folder)));
    let mut total: u64 = sizes.iter().sum();
    for ((_, folder), size) in older.iter().zip(sizes) {
        if total > max_bytes && fs::remove_dir_all(folder).is_ok() {
            total -= size;
        }
    }
}

fn entries_in(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn sorted_folders_in(parent: &Path) -> Vec<PathBuf> {
    let folders = entries_in(parent).filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut paths = Vec::from_iter(folders.map(|it| it.path()));
    paths.sort();
    paths
}

fn bytes_in(folder: &Path) -> u64 {
    let files = entries_in(folder).flat_map(|it| it.metadata());
    files.map(|it| it.len()).sum()
}

/// Compares piece by piece, because a scene or a texture can have hundreds of megabytes.
fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    let (mut one, mut other) = (
        BufReader::new(File::open(one)?),
        BufReader::new(File::open(other)?),
    );
    loop {
        let (left, right) = (one.fill_buf()?, other.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left == right);
        }
        one.consume(length);
        other.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the folder with the copy.
    fn keep_version(scratch: &TempDir, name: &str, content: &[u8]) -> PathBuf {
        let [store, file] = ["store", "Photo.jpg"].map(|it| scratch.path().join(it));
        fs::write(&file, content).unwrap();
        keep(&store, name, &file).unwrap()
    }

    fn what_is_left(folders: &[PathBuf]) -> Vec<u8> {
        let copies = folders.iter().map(|it| it.join("Photo.jpg"));
        copies.flat_map(fs::read).flatten().collect()
    }

    #[test]
    fn a_file_keeps_its_first_copy_and_its_latest_ones() {
        let scratch = tempfile::tempdir().unwrap();
        let namesake = keep_version(&scratch, "Assets/Other/Photo.jpg", &[99]);
        let copies = (0..23).map(|it| keep_version(&scratch, "Assets/Photo.jpg", &[it]));

        let left = what_is_left(&Vec::from_iter(copies));
        assert!(left.into_iter().eq([0].into_iter().chain(3..23)));
        assert_eq!(what_is_left(&[namesake]), [99]);
    }

    #[test]
    fn only_a_file_that_has_changed_is_copied_again() {
        let scratch = tempfile::tempdir().unwrap();
        let long = vec![7; 20_000];
        let [longer, changed] = [[7], [8]].map(|end| [&long[..], &end].concat());
        let folders =
            [&long, &long, &longer, &changed, &long].map(|it| keep_version(&scratch, "A", it));
        let is_reused = folders.windows(2).map(|it| it[0] == it[1]);
        assert!(is_reused.eq([true, false, false, false]));
    }

    #[test]
    fn a_full_store_drops_old_copies_then_first_ones_and_never_a_files_newest() {
        let scratch = tempfile::tempdir().unwrap();
        let names = ["A", "B", "B", "A", "A", "C", "B"].into_iter().zip(0..);
        let copies = Vec::from_iter(names.map(|(name, it)| keep_version(&scratch, name, &[it])));
        for (max_bytes, expected) in [
            (4, &[0, 1, 2, 3, 4, 5, 6][..]),
            (3, &[0, 1, 3, 4, 5, 6]),
            (1, &[1, 4, 5, 6]),
        ] {
            shrink_to(max_bytes, &scratch.path().join("store"), &copies[6]);
            assert_eq!(what_is_left(&copies), expected);
        }
        // After the clock was set back, the newest copy has an early name.
        shrink_to(0, &scratch.path().join("store"), &copies[1]);
        assert_eq!(what_is_left(&copies), [1, 4, 5]);
    }
}
