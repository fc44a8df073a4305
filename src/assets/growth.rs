//! Tests that work grows no faster than the project. They count the work, and do not time it.

use std::cell::Cell;

use super::check;
use super::excerpt;
use super::found::Found;
use super::index::{Deadline, SharedIndex};
use super::reader::{MAX_HELD_BYTES, Reader};
use super::target::Target;
use crate::project::guid::Guid;
use crate::project::{Workspace, scratch_project};

thread_local! {
    static BYTES_LOADED: Cell<usize> = const { Cell::new(0) };
    /// The number of scripts and classes that class searches have examined.
    static CANDIDATES: Cell<usize> = const { Cell::new(0) };
}

pub fn count_bytes(count: usize) {
    BYTES_LOADED.set(BYTES_LOADED.get() + count);
}

pub fn count_candidates(count: usize) {
    CANDIDATES.set(CANDIDATES.get() + count);
}

fn guid(number: usize) -> String {
    format!("{number:016x}abcdef0123456789")
}

/// Each file's GUID is derived from its position in the list.
fn ask(files: &[(String, String)], question: impl FnOnce(&Reader)) {
    let (_folder, project) = scratch_project(&[]);
    for (number, (name, text)) in files.iter().enumerate() {
        let write = |name: &str, text: &str| {
            std::fs::write(project.root().join("Assets").join(name), text).unwrap();
        };
        write(name, text);
        write(
            &format!("{name}.meta"),
            &format!("guid: {}\n", guid(number)),
        );
    }
    let shared = Workspace::new(&project).cache::<SharedIndex>();
    let deadline = Deadline::default();
    let index = shared.current(&deadline).unwrap();
    BYTES_LOADED.set(0);
    CANDIDATES.set(0);
    question(&Reader::new(&index, &deadline));
}

#[test]
fn a_member_search_grows_with_the_number_of_classes() {
    let base = "class Base : MonoBehaviour { public Stats stats; } [Serializable] class Stats { public int size; }";
    // `#` stands for the script's number.
    for shape in [
        "class Heir# : Base {}",
        "[Serializable] class Data# : Stats {} class Heir# : MonoBehaviour { public Data# data; }",
        "class Heir# : MonoBehaviour { public Data data; [Serializable] public class Data : Stats {} }",
        "namespace Game# { class Middle : Base {} class Heir# : Middle {} }",
    ] {
        let work = |count: usize| {
            let mut files = vec![("Base.cs".to_owned(), base.to_owned())];
            let script = |it: usize| (format!("Heir{it}.cs"), shape.replace('#', &it.to_string()));
            files.extend((1..=count).map(script));
            let asset = format!(
                "--- !u!114 &1\nMonoBehaviour:\n  m_Script: {{fileID: 11500000, guid: {}}}\n  stats: {{size: 1}}\n  data: {{size: 1}}\n",
                guid(count)
            );
            files.push(("Last.asset".to_owned(), asset));
            ask(&files, |reader| {
                let (target, mut found) =
                    (Target::resolve(reader, "Stats").unwrap(), Found::new(0..0));
                target.member_uses(reader, "size", &mut found).unwrap();
                assert_eq!(found.total, 1, "{shape}");
            });
            CANDIDATES.get()
        };
        let (small, large) = (work(20), work(200));
        assert!(large <= 15 * small, "{small} and {large} for {shape}");
    }
}

#[test]
fn a_check_does_not_read_large_assets_again_for_each_user() {
    let object = "--- !u!114 &1\nMonoBehaviour:\n  size: 1\n";
    let large = format!(
        "{object}  data: {}\n",
        "x".repeat(MAX_HELD_BYTES * 33 / 128)
    );
    let reference = |it| format!("{object}  font: {{fileID: 1, guid: {}}}\n", guid(it));
    let listener = |it| {
        format!(
            "{object}  m_PersistentCalls:\n    m_Calls:\n    - m_Target: {{fileID: 1, guid: {}}}\n      m_MethodName: Run\n",
            guid(it)
        )
    };
    let instance = |it| {
        format!(
            "--- !u!1001 &1\nPrefabInstance:\n  m_Modification:\n    m_Modifications:\n    - target: {{fileID: 1, guid: {0}}}\n      \
             propertyPath: font\n      objectReference: {{fileID: 1, guid: {0}}}\n  m_SourcePrefab: {{fileID: 100100000, guid: {0}}}\n",
            guid(it)
        )
    };
    let shapes: [&dyn Fn(usize) -> String; 3] = [&reference, &listener, &instance];
    for user in shapes {
        let mut files =
            Vec::from_iter((0..50).map(|it| (format!("Large{it}.prefab"), large.clone())));
        files.extend((0..500).map(|it| (format!("User{it:03}.prefab"), user(it % 50))));
        ask(&files, |reader| {
            let report = check::run(reader, &[], 0..10).unwrap();
            assert!(report.findings.is_empty(), "{:?}", report.findings);
        });
        let size: usize = files.iter().map(|it| it.1.len()).sum();
        assert!(
            BYTES_LOADED.get() <= 3 * size,
            "{} of {size} bytes for {}",
            BYTES_LOADED.get(),
            user(0)
        );
    }
}

/// A seeded hierarchy of objects and instances of the prefab `guid(0)`, of which a few use `guid(1)`.
fn scene(random: &mut fastrand::Rng, is_damaged: bool) -> String {
    let (prefab, used) = (guid(0), guid(1));
    let (mut documents, mut nodes) = (Vec::new(), vec![0]);
    for id in (10..3000).step_by(10) {
        let father = match is_damaged && random.u8(..8) == 0 {
            true => random.i64(1..3000),
            false => nodes[random.usize(..nodes.len())],
        };
        let skin = match random.u8(..20) {
            0 => format!("{{fileID: 1, guid: {used}}}"),
            _ => "{fileID: 0}".to_owned(),
        };
        let (node, script) = (id + 1, id + 2);
        nodes.push(node);
        if random.bool() {
            documents.extend([
                format!("--- !u!1 &{id}\nGameObject:\n  m_Component:\n  - component: {{fileID: {node}}}\n  m_Name: Own {id}\n"),
                format!("--- !u!4 &{node}\nTransform:\n  m_GameObject: {{fileID: {id}}}\n  m_Father: {{fileID: {father}}}\n"),
            ]);
        } else {
            let instance = id + 3;
            let stub = |header: String, source| {
                format!(
                    "--- !u!{header}:\n  m_CorrespondingSourceObject: {{fileID: {source}, guid: {prefab}}}\n  m_PrefabInstance: {{fileID: {instance}}}\n"
                )
            };
            documents.extend([
                format!(
                    "--- !u!1001 &{instance}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {father}}}\n    \
                     m_Modifications:\n    - target: {{fileID: 1, guid: {prefab}}}\n      propertyPath: m_Name\n      value: Copy {id}\n      \
                     objectReference: {skin}\n  m_SourcePrefab: {{fileID: 100100000, guid: {prefab}}}\n"
                ),
                stub(format!("1 &{id} stripped\nGameObject"), 1),
                stub(format!("4 &{node} stripped\nTransform"), 2),
            ]);
        }
        // A bad merge repeats an id.
        let script = if is_damaged && random.u8(..8) == 0 {
            father
        } else {
            script
        };
        documents.push(format!("--- !u!114 &{script}\nMonoBehaviour:\n  m_GameObject: {{fileID: {id}}}\n  skin: {skin}\n"));
    }
    random.shuffle(&mut documents);
    format!("%YAML 1.1\n{}", documents.concat())
}

#[test]
fn a_search_reads_a_sound_scene_only_in_part_and_gives_what_the_whole_gives() {
    let prefab = "--- !u!1 &1\nGameObject:\n  m_Component:\n  - component: {fileID: 2}\n  m_Name: Root\n\
                  --- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n  m_Father: {fileID: 0}\n";
    let search = |scene: String| {
        let files = [
            ("A.prefab", prefab.to_owned()),
            ("B.mat", String::new()),
            ("C.unity", scene),
        ];
        let mut found = Found::new(1..100);
        ask(&files.map(|it| (it.0.to_owned(), it.1)), |reader| {
            let target = Target::resolve(reader, "Assets/B.mat").unwrap();
            target.uses(reader, &mut found).unwrap();
        });
        assert!(found.uses.len() > 3);
        (serde_json::json!(found.uses), BYTES_LOADED.get())
    };
    for seed in 0..18 {
        let (is_damaged, line_end) = (seed % 2 == 1, ["\n", "\r\n", "\r"][seed % 3]);
        let scene = scene(&mut fastrand::Rng::with_seed(seed as u64), is_damaged);
        let scene = scene.replace('\n', line_end);
        // A file with a byte order mark is always read whole.
        let (expected, whole) = search(format!("\u{feff}{scene}"));
        let (uses, part) = search(scene);
        assert_eq!(uses, expected, "seed {seed}");
        assert!(
            is_damaged || part < whole / 10,
            "seed {seed}: {part} of {whole} bytes"
        );
    }
}

#[test]
fn a_scene_that_was_saved_after_it_was_indexed_is_not_read_in_part() {
    let scene = scene(&mut fastrand::Rng::with_seed(0), false);
    ask(&[("C.unity".to_owned(), scene.clone())], |reader| {
        let entry = reader.index.entry("Assets/C.unity").unwrap();
        let used = [Guid::parse(guid(1)).unwrap()];
        assert!(excerpt::around(entry, &used).is_some());
        // Every block still starts at a document, but the table lacks the new one.
        let longer = scene + "--- !u!1 &5\nGameObject:\n  m_Name: New\n";
        std::fs::write(entry.place(), longer).unwrap();
        assert!(excerpt::around(entry, &used).is_none());
    });
}
