//! Brings the index up to date with the disk. An update can be stopped, and the next one resumes it.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde_json::Value;

use super::folder_summary::FolderSummary;
use super::{Deadline, File, Folder, Gap, Index};
use crate::assets::blocks::{self, Blocks};
use crate::assets::content::{self, Content, Facts, Form};
use crate::files::tree::{CORES, has_extension};
use crate::project::packages::Packages;
use crate::reply::Failure;

const MAX_READERS: usize = 8;
const FILES_PER_BATCH: usize = 32;

impl Index {
    pub(super) fn update(&mut self, deadline: &Deadline) -> Result<(), Failure> {
        let roots = self.roots();
        let names_changed = self.tree.update(roots, || deadline.check().is_ok());
        self.guids_are_stale |= names_changed;
        self.revision += u64::from(names_changed);
        if names_changed {
            self.words = Default::default();
            (self.summaries).retain(|path, _| self.tree.folders.contains_key(path));
        }
        self.read_files(deadline);
        deadline.check()?;
        for (path, folder) in &mut self.tree.folders {
            if std::mem::take(&mut folder.has_changed_files) {
                self.summaries
                    .insert(path.clone(), FolderSummary::of(folder));
            }
        }
        if std::mem::take(&mut self.guids_are_stale) {
            self.collect_guids();
        }
        Ok(())
    }

    fn roots(&mut self) -> Vec<(String, PathBuf)> {
        self.absent_packages.clear();
        let packages = Packages::of(&self.project).unwrap_or_else(|error| {
            let reason = format!("{error:#}");
            let path = "Packages/manifest.json".to_owned();
            self.absent_packages.push(Gap { path, reason });
            Packages::listing(&self.project, Value::Null)
        });
        let path_of = |name: &str| format!("Packages/{name}");
        self.absent_packages
            .extend(packages.absent.iter().map(|name| Gap {
                path: path_of(name),
                reason: "the package is not on disk; open the project in Unity".to_owned(),
            }));
        let cached = packages.on_disk.iter().filter(|it| it.is_cached);
        self.cached_packages = cached.map(|it| it.name.clone()).collect();

        let own = ["Assets", "ProjectSettings"]
            .into_iter()
            .filter_map(|name| {
                let place = dunce::canonicalize(self.project.root().join(name));
                Some((name.to_owned(), place.ok()?))
            });
        let packages = (packages.on_disk.into_iter()).map(|it| (path_of(&it.name), it.folder));
        own.chain(packages).collect()
    }

    fn read_files(&mut self, deadline: &Deadline) {
        let folders = self.tree.folders.values_mut();
        let mut changed = Vec::from_iter(folders.filter(|it| it.has_changed_files));
        let mut batches = Vec::new();
        for Folder { place, files, .. } in changed.iter_mut().map(|it| &mut **it) {
            for file in files.iter().filter(|it| is_unread(it)) {
                self.guids_are_stale |= content::is_meta(&file.name);
                if has_extension(&file.name, &["cs"]) {
                    self.words = Default::default();
                }
            }
            let chunks = files.chunks_mut(FILES_PER_BATCH);
            let unread = chunks.filter(|files| files.iter().any(is_unread));
            batches.extend(unread.map(|files| (place.as_path(), files)));
        }
        if batches.is_empty() {
            return;
        }
        self.revision += 1;
        // One core is left to the Editor.
        let readers = (*CORES - 1).min(MAX_READERS).min(batches.len());
        let batches = Mutex::new(batches.into_iter());
        let work = || {
            let mut content = Content::default();
            let next_batch = || batches.lock().next().filter(|_| deadline.check().is_ok());
            while let Some((place, files)) = next_batch() {
                let unread = files.iter_mut().filter(|it| is_unread(it));
                unread.for_each(|file| read(file, place, &mut content));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..readers {
                // If no more threads can be started, this one does all the work.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        drop(batches);
        for folder in changed {
            folder.is_current &= !folder.files.iter().any(can_change_unreported);
        }
    }

    fn collect_guids(&mut self) {
        self.assets.clear();
        self.duplicates.clear();
        for (path, folder) in &self.tree.folders {
            for file in &folder.files {
                if let Some(guid) = file.notes.facts.as_ref().and_then(|it| it.guid)
                    && let Some(name) = folder.asset_of(&file.name)
                {
                    let asset: Box<str> = [path, "/", name].concat().into();
                    match self.assets.contains_key(&guid) {
                        true => self.duplicates.push((guid, asset)),
                        false => drop(self.assets.insert(guid, asset)),
                    }
                }
            }
        }
    }
}

fn is_unread(file: &File) -> bool {
    file.notes.facts.is_none()
}

fn can_change_unreported(file: &File) -> bool {
    let form = file.notes.facts.as_ref().map(|it| &it.form);
    file.is_linked() || matches!(form, Some(Form::Unreadable(_)))
}

fn read(file: &mut File, folder: &Path, content: &mut Content) {
    if content::is_media(&file.name) {
        file.notes.facts = Some(Facts::none(Form::Data));
        return;
    }
    let form = content.read_sized(&folder.join(&*file.name), |opened| {
        file.check_for_hard_links(opened);
        file.size()
    });
    // Another program may have locked the file briefly, so the next update reads it again.
    file.is_settled &= !matches!(form, Form::Unreadable(_));
    let bytes = content.bytes();
    // The offsets in a text that had to be decoded are not those in its file.
    let needs_blocks = form == Form::Yaml
        && bytes.len() >= blocks::MIN_FILE_BYTES
        && bytes.len() as u64 == file.size()
        && !content::is_meta(&file.name);
    let mut mentions = Vec::new();
    let note = |it| mentions.extend(needs_blocks.then_some(it));
    file.notes.facts = Some(Facts::of(&file.name, form, bytes, note));
    file.notes.blocks = needs_blocks.then(|| Box::new(Blocks::of(bytes, mentions)));
}
