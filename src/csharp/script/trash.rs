//! Keeps deleted scripts in the user's own folder, one folder for each deletion.
//!
//! They are not kept in `Library/`, which people delete freely, and are never removed.

use std::io;
use std::path::{Path, PathBuf};

use crate::files::atomic::{self, despite_readers};
use crate::files::draft::Draft;
use crate::files::{backups, text};

/// Copies a script and its `.meta` into a new folder in `trash`, removes the originals, and returns that
/// folder. Returns `None` if the script no longer contains `known`, because another program has saved it.
pub fn discard(
    trash: &Path,
    script: &Path,
    known: &[u8],
    meta: Option<&Path>,
) -> io::Result<Option<PathBuf>> {
    let mut entry = backups::dated_folder_in(trash)?;
    let folder = entry.path().to_owned();
    let copy_of = |file: &Path| folder.join(file.file_name().unwrap_or_default());
    // The script is copied and not moved, because the trash is often on another volume.
    Draft::new(&copy_of(script), known, None)?.create()?;
    if let Some(meta) = meta {
        Draft::new(&copy_of(meta), &text::read_bytes(meta)?, None)?.create()?;
    }

    // An IDE takes no lock. Once the file has another name, no save can come between the comparison and the removal.
    let (beside, script) = atomic::prepare_destination(script)?;
    let take = |name: &Path| despite_readers(|| std::fs::rename(&script, name));
    let mut taken = atomic::unimported_name()
        .make_in(beside, take)?
        .into_temp_path();
    entry.disable_cleanup(true);
    let with_copies = |error: io::Error| {
        let message = format!("{error}; copies are in {}", folder.display());
        io::Error::new(error.kind(), message)
    };
    if text::read_bytes(&taken).ok().as_deref() != Some(known) {
        taken.disable_cleanup(true);
        if let Err(failed) = taken.persist_noclobber(&script) {
            std::fs::copy(&failed.path, copy_of(&script))?;
            std::fs::remove_file(&failed.path)?;
            return Err(with_copies(failed.error));
        }
        entry.disable_cleanup(false);
        return Ok(None);
    }
    drop(taken);
    // If a save has created the script again, it needs the `.meta` with its GUID.
    if script.exists() {
        return Ok(None);
    }
    if let Some(meta) = meta {
        despite_readers(|| std::fs::remove_file(meta)).map_err(with_copies)?;
    }
    Ok(Some(folder))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::scratch_project;

    #[test]
    fn a_save_that_lands_after_the_script_was_read_is_left_in_place() {
        let (_folder, project) =
            scratch_project(&[("Assets/A.cs", b"saved"), ("Assets/A.cs.meta", b"guid")]);
        let [trash, script, meta] =
            ["trash", "Assets/A.cs", "Assets/A.cs.meta"].map(|it| project.root().join(it));
        let files_in = |folder: &Path| folder.read_dir().unwrap().count();

        assert_eq!(
            discard(&trash, &script, b"read", Some(&meta)).unwrap(),
            None
        );
        assert_eq!(std::fs::read(&script).unwrap(), b"saved");
        assert_eq!(
            (files_in(script.parent().unwrap()), files_in(&trash)),
            (2, 0)
        );

        let kept = discard(&trash, &script, b"saved", Some(&meta))
            .unwrap()
            .unwrap();
        assert_eq!(std::fs::read(kept.join("A.cs")).unwrap(), b"saved");
        assert_eq!(
            (files_in(script.parent().unwrap()), files_in(&kept)),
            (0, 2)
        );
    }
}
