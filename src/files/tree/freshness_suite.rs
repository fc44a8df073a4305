//! One suite for every way of noticing changes. `cargo test` runs it with this system's watcher and with none,
//! and `cargo xtask freshness` runs it in a Windows build under Wine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files::tree::{Interest, Notes, Tree, Watcher, has_extension};

/// Makes a link, at the second path, to the folder at the first.
pub type LinkFolder = fn(&Path, &Path);

#[derive(Default)]
pub struct Text(Option<String>);

impl Notes for Text {
    const MUST_SEE_EVERY_EDIT: bool = true;

    fn interest_in(name: &str) -> Interest {
        match has_extension(name, &["cs"]) {
            true => Interest::Content,
            false => Interest::None,
        }
    }
}

/// A project, with a cache of its scripts' texts that is kept as the server keeps its own.
pub struct Project {
    root: PathBuf,
    pub tree: Tree<Text>,
    is_watched: bool,
    texts: BTreeMap<String, String>,
}

impl Project {
    pub fn open(root: &Path, watcher: Option<Watcher>) -> Self {
        Self {
            root: root.to_owned(),
            is_watched: watcher.is_some(),
            tree: Tree::new(root, watcher),
            texts: BTreeMap::new(),
        }
    }

    /// Does what a call does first. Returns the number of scripts that it had to read.
    pub fn refresh(&mut self) -> usize {
        if self.tree.is_current() {
            return 0;
        }
        let place_of = |name| dunce::canonicalize(self.root.join(name)).ok();
        let roots = ["Assets", "Packages"].map(|it| Some((it.to_owned(), place_of(it)?)));
        let (revision, mut read) = (self.tree.revision(), 0);
        self.tree.update(roots.into_iter().flatten(), || true);
        if revision == self.tree.revision() {
            return 0;
        }
        self.texts.clear();
        for (path, folder) in &mut self.tree.folders {
            for file in &mut folder.files {
                let text = file.notes.0.get_or_insert_with(|| {
                    read += 1;
                    fs::read_to_string(folder.place.join(&*file.name)).unwrap()
                });
                self.texts
                    .insert(format!("{path}/{}", file.name), text.clone());
            }
        }
        read
    }

    fn at(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.at(from), self.at(to)).unwrap();
    }

    #[track_caller]
    fn assert_fresh(&mut self) {
        self.refresh();
        let mut on_disk = BTreeMap::new();
        for root in ["Assets", "Packages"] {
            self.read_all(root, &mut on_disk);
        }
        assert_eq!(self.texts, on_disk);
    }

    /// Also requires that the watcher, if there is one, has not given up.
    #[track_caller]
    fn assert_fresh_and_watched(&mut self) {
        self.assert_fresh();
        // Windows may report a folder once more, when a listing makes it update the folder's times.
        let is_quiet = |_| {
            self.refresh();
            self.tree.is_current()
        };
        assert_eq!((0..3).any(is_quiet), self.is_watched);
    }

    fn read_all(&self, folder: &str, texts: &mut BTreeMap<String, String>) {
        for entry in fs::read_dir(self.at(folder)).into_iter().flatten() {
            let name = entry.unwrap().file_name();
            let path = format!("{folder}/{}", name.display());
            if self.at(&path).is_dir() {
                self.read_all(&path, texts);
            } else if path.ends_with(".cs") {
                texts.insert(path.clone(), fs::read_to_string(self.at(&path)).unwrap());
            }
        }
    }
}

/// `scratch` must be an empty folder.
pub fn run(scratch: &Path, is_watched: bool, link_folder: LinkFolder) {
    let open = |name: &str| {
        let root = scratch.join(name).join("Project");
        let project = Project::open(&root, is_watched.then(Watcher::default));
        project.write("Library/Cache", "");
        for path in ["A", "One/B", "One/Deep/C", "Tür mit langem Namen/D"] {
            project.write(&format!("Assets/{path}.cs"), "old");
        }
        project
    };
    let mut projects = ["files", "folders", "links", "flood", "removal"].map(open);
    projects[1].write("Assets/Art/Picture.png", "");
    // Only a stamp that has aged is trusted, so a younger one would hide faults. No event tells of that age.
    std::thread::sleep(crate::files::stamp::COARSEST_CLOCK.mul_f32(1.05));
    for project in &mut projects {
        assert_eq!(project.refresh(), 4);
        project.assert_fresh_and_watched();
        assert_eq!(project.refresh(), 0);
    }
    let [files, folders, links, flood, removal] = projects;
    a_hard_link_is_noticed_when_its_file_is_read(&scratch.join("read"), is_watched);
    changes_to_files_are_seen(files);
    changes_to_folders_are_seen(folders);
    changes_behind_links_are_seen(links, link_folder);
    a_flood_of_changes_hides_none(flood);
    the_project_can_be_replaced_and_keeps_no_trace(removal);
}

fn changes_to_files_are_seen(mut project: Project) {
    let file = project.at("Assets/One/Deep/C.cs");
    let time = file.metadata().unwrap().modified().unwrap();
    project.write("Assets/One/Deep/C.cs", "new");
    let edited = fs::File::options().write(true).open(&file);
    edited.unwrap().set_modified(time).unwrap();
    assert_eq!(project.refresh(), 1, "only the edited script is read");
    project.assert_fresh_and_watched();

    project.write("Assets/Tür mit langem Namen/New.cs", "added");
    project.assert_fresh_and_watched();
    project.write("Library/Saved", "new");
    project.rename("Library/Saved", "Assets/A.cs");
    project.assert_fresh_and_watched();
    project.rename("Assets/One/B.cs", "Assets/One/b.cs");
    project.assert_fresh_and_watched();
    fs::remove_file(file).unwrap();
    project.assert_fresh_and_watched();
    for round in 0..200 {
        project.write("Assets/A.cs", &format!("{round:03}"));
        project.assert_fresh();
    }
}

fn changes_to_folders_are_seen(mut project: Project) {
    // A tool that unpacks an archive restores the times of its folders.
    let art = project.at("Assets/Art");
    let time = art.metadata().unwrap().modified().unwrap();
    project.write("Assets/Art/First.cs", "in a folder that had no script");
    open_folder(&art).set_modified(time).unwrap();
    project.assert_fresh_and_watched();

    project.write("../Twin/B.cs", "new");
    project.write("../Twin/Deep/C.cs", "new");
    project.rename("Assets/One", "../Gone");
    project.rename("../Twin", "Assets/One");
    project.assert_fresh_and_watched();
    project.write("Assets/One/Deep/C.cs", "in another folder of that name");
    project.assert_fresh_and_watched();

    project.write("Packages/new/Runtime/E.cs", "in a new root");
    project.assert_fresh_and_watched();
    project.write("Packages/new/Runtime/E.cs", "edited there");
    project.assert_fresh_and_watched();
    project.rename("Assets/One", "Assets/Two");
    project.assert_fresh_and_watched();
    // Wine goes on reporting a renamed folder under its old name.
    if cfg!(not(windows)) {
        project.write("Assets/Two/Deep/C.cs", "in a renamed folder");
        project.assert_fresh_and_watched();
    }
    for folder in ["Packages", "Assets/Two", "Library"] {
        fs::remove_dir_all(project.at(folder)).unwrap();
        project.assert_fresh_and_watched();
    }
}

fn open_folder(folder: &Path) -> fs::File {
    let mut options = fs::File::options();
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;

        use windows_sys::Win32::Storage::FileSystem as system;
        options
            .access_mode(system::FILE_WRITE_ATTRIBUTES)
            .custom_flags(system::FILE_FLAG_BACKUP_SEMANTICS);
    }
    options.read(true).open(folder).unwrap()
}

fn changes_behind_links_are_seen(mut project: Project, link_folder: LinkFolder) {
    // Only on Unix does a listing say which files are one and the same.
    if cfg!(unix) {
        let first_name = project.at("Assets/Tür mit langem Namen/D.cs");
        fs::hard_link(first_name, project.at("Assets/Second.cs")).unwrap();
        for text in ["through a new name", "and once more"] {
            project.write("Assets/Second.cs", text);
            project.assert_fresh();
        }
        fs::remove_file(project.at("Assets/Second.cs")).unwrap();
        project.assert_fresh_and_watched();
    }

    project.write("../Far/Inner/F.cs", "old");
    project.write("../G.cs", "old");
    link_folder(&project.at("../Far"), &project.at("Assets/One/Far"));
    fs::hard_link(project.at("../G.cs"), project.at("Assets/G.cs")).unwrap();
    project.assert_fresh();
    for path in ["../Far/Inner/F.cs", "../Far/New/H.cs", "../G.cs"] {
        project.write(path, "new");
        project.assert_fresh();
    }
    project.rename("../Far", "../Former");
    project.write("../Far/Inner/F.cs", "in another target");
    project.assert_fresh();
    project.write("../Far/Inner/F.cs", "edited there");
    project.assert_fresh();
    let unrelated = &project.tree.folders["Assets/One/Deep"];
    assert_eq!(unrelated.is_current, project.is_watched);
}

/// This uses the tree as the asset index does, which opens a file only to read it.
fn a_hard_link_is_noticed_when_its_file_is_read(root: &Path, is_watched: bool) {
    #[derive(Default)]
    struct Asset;

    impl Notes for Asset {
        fn interest_in(_: &str) -> Interest {
            Interest::Content
        }
    }

    let (assets, far) = (root.join("Assets"), root.join("Far.mat"));
    fs::create_dir_all(&assets).unwrap();
    fs::write(&far, "old").unwrap();
    fs::hard_link(&far, assets.join("A.mat")).unwrap();
    let mut tree = Tree::<Asset>::new(root, is_watched.then(Watcher::default));
    let roots = [("Assets".to_owned(), dunce::canonicalize(&assets).unwrap())];
    tree.update(roots.clone(), || true);
    let folder = tree.folders.get_mut("Assets").unwrap();
    folder.files[0].check_for_hard_links(&fs::File::open(assets.join("A.mat")).unwrap());
    folder.is_current &= !folder.files[0].is_linked();
    for text in ["longer", "longer still"] {
        fs::write(&far, text).unwrap();
        tree.update(roots.clone(), || true);
        let file = &tree.folders["Assets"].files[0];
        assert!(file.is_linked() && file.size() == text.len() as u64);
    }
}

fn a_flood_of_changes_hides_none(mut project: Project) {
    // These are more events than inotify can queue.
    let [first, second] = ["a", "b"].map(|it| format!("Assets/One/{}", it.repeat(100)));
    project.write(&first, "");
    for _ in 0..4200 {
        project.rename(&first, &second);
        project.rename(&second, &first);
    }
    project.write("Assets/One/Deep/C.cs", "new");
    project.assert_fresh_and_watched();

    // These are enough scripts for a scan to use threads.
    for script in 0..1100 {
        project.write(&format!("Assets/{}/{script}.cs", script % 20), "old");
    }
    project.assert_fresh_and_watched();
    project.write("Assets/19/19.cs", "new");
    project.assert_fresh_and_watched();
}

fn the_project_can_be_replaced_and_keeps_no_trace(mut project: Project) {
    let count = |folder| fs::read_dir(project.at(folder)).unwrap().count();
    assert_eq!([".", "Library", "Assets"].map(count), [2, 1, 3]);
    let former = project.root.with_file_name("Former");
    fs::rename(&project.root, &former).unwrap();
    project.write("Assets/A.cs", "in another project");
    project.assert_fresh();
    project.write("Assets/A.cs", "edited there");
    project.assert_fresh();
    fs::remove_dir_all(former).unwrap();
}

#[cfg(test)]
mod tests {
    fn run(is_watched: bool) {
        let scratch = tempfile::tempdir().unwrap();
        super::run(scratch.path(), is_watched, |target, link| {
            std::os::unix::fs::symlink(target, link).unwrap();
        });
    }

    #[test]
    fn a_scan_sees_every_change() {
        run(false);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn inotify_sees_every_change() {
        run(true);
    }
}
