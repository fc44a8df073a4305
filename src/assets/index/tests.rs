use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::project::scratch_project;

fn guid(number: u8) -> String {
    format!("{number:02x}").repeat(15) + "ab"
}

fn snapshot(index: &mut Index) -> Vec<String> {
    index.update(&Deadline::default()).unwrap();
    let describe = |it: Entry| {
        let asset = it.facts().guid.and_then(|it| index.path_of(it));
        format!("{} {:?} {asset:?}", it.path(), it.facts().mentions)
    };
    for wanted in (1..4).map(|it| [Guid::parse(guid(it)).unwrap()]) {
        let users = index.entries().filter(|it| it.uses_of(&wanted) > 0);
        assert!(
            users
                .map(|it| it.path())
                .eq(index.users_of(&wanted).map(|it| it.path()))
        );
    }
    index.entries().map(describe).collect()
}

fn write(file: &Path, text: String) {
    let _ = fs::create_dir_all(file.parent().unwrap());
    let _ = fs::write(file, text);
}

#[test]
fn a_stopped_update_goes_on_later() {
    let (_folder, project) = scratch_project(&[("Assets/A/b.txt", guid(1).as_bytes())]);
    let (mut index, deadline) = (
        Index::new(&Workspace::with_watching(&project, true)),
        Deadline::default(),
    );
    deadline.stop.cancel();
    assert_eq!(index.update(&deadline).unwrap_err().code, "cancelled");
    assert_eq!(
        snapshot(&mut index),
        [format!("Assets/A/b.txt [({}, 1)] None", guid(1))]
    );
}

#[cfg(unix)]
#[test]
fn changes_that_hide_from_a_watcher_or_from_time_stamps_are_seen() {
    for watches in [true, false] {
        let (_folder, project) = scratch_project(&[]);
        let at = |path: &str| project.root().join(path);
        let rewrite = |number| {
            for path in [
                "Outside/soft.txt",
                "Outside/hard.txt",
                "Outside/Folder/c.txt",
                "Assets/Own/d.txt",
            ] {
                write(&at(path), guid(number));
                let file = fs::File::options().write(true).open(at(path)).unwrap();
                file.set_modified(std::time::UNIX_EPOCH).unwrap();
            }
        };
        rewrite(1);
        for folder in ["Assets/Soft", "Assets/Hard"] {
            fs::create_dir(at(folder)).unwrap();
        }
        std::os::unix::fs::symlink(at("Outside/soft.txt"), at("Assets/Soft/a.txt")).unwrap();
        std::os::unix::fs::symlink(at("Outside/Folder"), at("Assets/Linked")).unwrap();
        std::os::unix::fs::symlink(".", at("Assets/Loop")).unwrap();
        fs::hard_link(at("Outside/hard.txt"), at("Assets/Hard/b.txt")).unwrap();

        let mut index = Index::new(&Workspace::with_watching(&project, watches));
        let before = snapshot(&mut index);
        assert_eq!(before.len(), 4);
        // The kernel's clock for file times is coarse, so this writes until the time has changed.
        let changed =
            |path| std::os::unix::fs::MetadataExt::ctime_nsec(&at(path).metadata().unwrap());
        let first = changed("Assets/Own/d.txt");
        while changed("Outside/soft.txt") == first
            || fs::read(at("Outside/soft.txt")).unwrap() != guid(2).as_bytes()
        {
            rewrite(2);
        }
        let expected = Vec::from_iter(before.iter().map(|it| it.replace(&guid(1), &guid(2))));
        assert_eq!(snapshot(&mut index), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_change_that_an_overflow_swallowed_is_seen() {
    let (_folder, project) =
        scratch_project(&[("Assets/Noise/a", b""), ("Assets/Quiet/b.txt", b"")]);
    let mut index = Index::new(&Workspace::with_watching(&project, true));
    snapshot(&mut index);
    let limit = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    for _ in 0..limit.trim().parse::<usize>().unwrap().min(100_000) {
        fs::write(project.root().join("Assets/Noise/a"), "x").unwrap();
    }
    write(&project.root().join("Assets/Quiet/b.txt"), guid(1));
    assert!(snapshot(&mut index)[1].contains(&guid(1)));
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn after_any_changes_it_equals_a_new_index(
        watches: bool,
        rounds in prop::collection::vec(prop::collection::vec((0..6, "[ab](/[ab]){0,2}", "[ab](/[ab])?", 1..4u8), 1..5), 8),
    ) {
        let (_folder, project) = scratch_project(&[]);
        let at = |path: &str| project.root().join("Assets").join(path);
        let mut index = Index::new(&Workspace::with_watching(&project, watches));
        for changes in rounds {
            for (kind, path, other, number) in changes {
                match kind {
                    0 | 1 => write(&at(&format!("{path}/x.txt")), guid(number)),
                    2 => write(&at(&format!("{path}.meta")), format!("guid: {}", guid(number))),
                    3 => _ = fs::remove_dir_all(at(&path)),
                    _ => {
                        for (from, to) in [(&*path, "spare"), (&other, &path), ("spare", &other)] {
                            let _ = fs::rename(at(from), at(to));
                        }
                    }
                }
            }
            prop_assert_eq!(snapshot(&mut index), snapshot(&mut Index::new(&Workspace::with_watching(&project, false))));
        }
    }
}
