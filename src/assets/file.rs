//! A scene, prefab, `.meta` or other YAML asset, split into documents that are parsed when needed.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::content;
use super::headers::headers;
use super::lines::Lines;
use super::yaml::{Fault, Node, Reference, Tree};
use crate::project::guid::Guid;

pub const GAME_OBJECT: u32 = 1;
pub const MONO_BEHAVIOUR: u32 = 114;
pub const TRANSFORMS: [u32; 2] = [4, 224];
const PREFAB_INSTANCE: u32 = 1001;

/// An object's id without its sign bit, which Unity clears in the ids of a nested prefab's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub i64);

impl Key {
    pub fn of(id: i64) -> Self {
        Self(id & i64::MAX)
    }
}

struct Section {
    id: i64,
    class: u32,
    is_stub: bool,
    body: Range<usize>,
    tree: OnceCell<Tree>,
    /// Maps a target and a property path to the node of that override in a prefab instance.
    overrides: OnceCell<BTreeMap<(Key, String), u32>>,
    /// The nodes of the overrides that set a name.
    names: OnceCell<Box<[u32]>>,
}

pub struct AssetFile {
    pub path: String,
    pub text: String,
    sections: Vec<Section>,
    by_id: OnceCell<HashMap<Key, usize>>,
    /// The id that this file gives each part of an instance, by the instance and the part's id in the prefab.
    stubs: OnceCell<HashMap<(Key, Key), i64>>,
    /// For each GameObject, the documents that name it as their owner.
    components: OnceCell<HashMap<Key, Vec<usize>>>,
    lines: Lines,
    /// This is set if `text` has only some of the file's documents.
    coverage: Option<Coverage>,
}

/// What an excerpt has of its file.
pub struct Coverage {
    /// It has every document with one of these ids, and every stub of such an instance.
    ids: HashSet<Key>,
    /// The offset of each document in the excerpt, and the number of lines before it in the file.
    starts: Vec<(usize, usize)>,
    is_exceeded: Cell<bool>,
}

impl Coverage {
    pub fn new(ids: HashSet<Key>, starts: Vec<(usize, usize)>) -> Self {
        Self {
            ids,
            starts,
            is_exceeded: Cell::new(false),
        }
    }
}

impl AssetFile {
    pub fn new(path: String, text: String) -> Self {
        let section = |class, id, is_stub, start| Section {
            id,
            class,
            is_stub,
            body: start..text.len(),
            tree: OnceCell::new(),
            overrides: OnceCell::new(),
            names: OnceCell::new(),
        };
        let headers = Vec::from_iter(headers(text.as_bytes()));
        let mut sections = Vec::with_capacity(headers.len() + 1);
        sections.extend(content::is_meta(&path).then(|| section(0, 0, false, 0)));
        for it in headers {
            if let Some(earlier) = sections.last_mut() {
                earlier.body.end = it.line.start;
            }
            sections.push(section(it.class, it.id, it.is_stub, it.line.end));
        }
        Self {
            by_id: OnceCell::new(),
            path,
            text,
            sections,
            stubs: OnceCell::new(),
            components: OnceCell::new(),
            lines: Lines::default(),
            coverage: None,
        }
    }

    pub fn excerpt(path: String, text: String, coverage: Coverage) -> Self {
        Self {
            coverage: Some(coverage),
            ..Self::new(path, text)
        }
    }

    /// Whether every lookup so far has given what the whole file would give.
    pub fn has_sufficed(&self) -> bool {
        !(self.coverage.as_ref()).is_some_and(|it| it.is_exceeded.get())
    }

    /// Every lookup calls this with the id that it depends on, or with `None` if it depends on all documents.
    fn note_lookup(&self, id: Option<i64>) {
        if let Some(coverage) = &self.coverage
            && !id.is_some_and(|it| coverage.ids.contains(&Key::of(it)))
        {
            coverage.is_exceeded.set(true);
        }
    }

    pub fn document(&self, number: usize) -> Document<'_> {
        Document { file: self, number }
    }

    pub fn documents(&self) -> impl ExactSizeIterator<Item = Document<'_>> {
        self.note_lookup(None);
        (0..self.sections.len()).map(|number| self.document(number))
    }

    pub fn instances(&self) -> impl Iterator<Item = Document<'_>> {
        self.documents().filter(|it| it.prefab().is_some())
    }

    pub fn find(&self, id: i64) -> Option<Document<'_>> {
        self.note_lookup(Some(id));
        let by_id = self.by_id.get_or_init(|| {
            let numbered = self.sections.iter().enumerate().rev();
            numbered.map(|(at, it)| (Key::of(it.id), at)).collect()
        });
        by_id.get(&Key::of(id)).map(|at| self.document(*at))
    }

    pub fn document_at(&self, offset: usize) -> Option<Document<'_>> {
        let after = self.sections.partition_point(|it| it.body.start <= offset);
        Some(self.document(after.checked_sub(1)?))
    }

    /// This file's id for the part that has the id `source` in the instance's prefab.
    pub fn id_of_part(&self, instance: i64, source: i64) -> i64 {
        self.note_lookup(Some(instance));
        let stubs = self.stubs.get_or_init(|| {
            let stubs = (0..self.sections.len())
                .map(|number| self.document(number))
                .filter_map(|it| Some((it.stands_for()?, it.id())));
            stubs
                .map(|((instance, source), id)| ((Key::of(instance.id()), Key::of(source)), id))
                .collect()
        });
        let stub = stubs.get(&(Key::of(instance), Key::of(source)));
        stub.copied().unwrap_or(Key::of(instance ^ source).0)
    }

    /// This parses the whole file, so use it only for GameObjects that do not list their components, such as
    /// stubs.
    pub fn components_on(&self, game_object: i64) -> impl Iterator<Item = Document<'_>> {
        let components = self.components.get_or_init(|| {
            let mut components = HashMap::<_, Vec<_>>::default();
            for document in self.documents().filter(|it| !it.is_stub()) {
                if let Some(owner) = document.fields().link("m_GameObject") {
                    components
                        .entry(Key::of(owner.id))
                        .or_default()
                        .push(document.number);
                }
            }
            components
        });
        let numbers = components.get(&Key::of(game_object)).into_iter().flatten();
        numbers.map(|it| self.document(*it))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        let line_of = |offset| self.lines.of(self.text.as_bytes(), offset);
        let starts = self.coverage.as_ref().map_or(&[][..], |it| &it.starts);
        match starts[..starts.partition_point(|it| it.0 <= offset)].last() {
            Some(&(start, lines_before)) => lines_before + 1 + line_of(offset) - line_of(start),
            None => line_of(offset),
        }
    }
}

/// The id of the instance that a stub with these fields belongs to.
pub fn instance_named_by(fields: Node) -> Option<i64> {
    let link = (fields.link("m_PrefabInstance")).or_else(|| fields.link("m_PrefabInternal"));
    Some(link?.id)
}

/// One object as it is written in its file.
#[derive(Clone, Copy)]
pub struct Document<'f> {
    pub file: &'f AssetFile,
    pub number: usize,
}

impl<'f> Document<'f> {
    fn section(self) -> &'f Section {
        &self.file.sections[self.number]
    }

    pub fn id(self) -> i64 {
        self.section().id
    }

    pub fn class(self) -> u32 {
        self.section().class
    }

    pub fn is_transform(self) -> bool {
        TRANSFORMS.contains(&self.class())
    }

    /// A stub, which Unity marks as `stripped`, only gives an id to a part of a prefab instance.
    pub fn is_stub(self) -> bool {
        self.section().is_stub
    }

    /// Whether an earlier document has the same id, which happens after a bad merge.
    pub fn is_repeat(self) -> bool {
        self.file
            .find(self.id())
            .is_some_and(|it| it.number != self.number)
    }

    pub fn text(self) -> &'f str {
        &self.file.text[self.section().body.clone()]
    }

    pub fn offset(self) -> usize {
        self.section().body.start
    }

    pub fn tree(self) -> &'f Tree {
        let section = self.section();
        (section.tree).get_or_init(|| Tree::parse(&self.file.text, section.body.clone()))
    }

    pub fn fault(self) -> Option<Fault> {
        self.tree().fault
    }

    pub fn node_at(self, offset: usize) -> Node<'f> {
        self.tree().node_at(&self.file.text, offset)
    }

    /// The object's fields, which stand under its class's name. For a `.meta`, this is the whole document.
    pub fn fields(self) -> Node<'f> {
        let root = self.tree().node(&self.file.text, 0);
        let inner = root.children().next();
        (inner.filter(|_| !content::is_meta(&self.file.path))).unwrap_or(root)
    }

    /// In the `.meta` of an asset that a script imports, this holds that script and its fields.
    pub fn scripted_importer(self) -> Option<Node<'f>> {
        content::is_meta(&self.file.path).then(|| self.fields().get("ScriptedImporter"))?
    }

    /// The class's name, such as `Transform`. It is `MonoBehaviour` for any script.
    pub fn class_name(self) -> String {
        self.fields().key().into_owned()
    }

    /// Returns the prefab if this document is a prefab instance. Old prefab files use the same class to
    /// describe themselves.
    pub fn prefab(self) -> Option<Guid> {
        let fields = (self.class() == PREFAB_INSTANCE && !self.is_stub()).then(|| self.fields())?;
        (fields
            .link("m_SourcePrefab")
            .or_else(|| fields.link("m_ParentPrefab")))?
        .guid
    }

    /// For a stub, this returns its instance and its id in that instance's prefab.
    pub fn stands_for(self) -> Option<(Self, i64)> {
        let fields = self.is_stub().then(|| self.fields())?;
        let instance = self.file.find(instance_named_by(fields)?)?;
        let source = (fields.link("m_CorrespondingSourceObject"))
            .or_else(|| fields.link("m_PrefabParentObject"))?;
        instance.prefab().map(|_| (instance, source.id))
    }

    /// Returns the items in one of an instance's lists, such as `m_Modifications` or `m_RemovedComponents`.
    pub fn changes(self, list: &str) -> impl Iterator<Item = Node<'f>> + use<'f> {
        let list = self
            .fields()
            .get("m_Modification")
            .and_then(|it| it.get(list));
        list.into_iter().flat_map(Node::children)
    }

    pub fn overrides(self) -> impl Iterator<Item = Override<'f>> {
        self.changes("m_Modifications").filter_map(Override::read)
    }

    pub fn name_overrides(self) -> impl Iterator<Item = Override<'f>> {
        let numbers = self.section().names.get_or_init(|| {
            let names = self.overrides().filter(|it| it.path == "m_Name");
            names.map(|it| it.node.number).collect()
        });
        numbers
            .iter()
            .filter_map(move |it| Override::read(self.tree().node(&self.file.text, *it)))
    }

    fn override_table(self) -> &'f BTreeMap<(Key, String), u32> {
        self.section().overrides.get_or_init(|| {
            let keyed = |it: Override| ((Key::of(it.target), it.path), it.node.number);
            self.overrides().map(keyed).collect()
        })
    }

    pub fn override_of(self, target: i64, path: &str) -> Option<Override<'f>> {
        let number = self
            .override_table()
            .get(&(Key::of(target), path.to_owned()))?;
        Override::read(self.tree().node(&self.file.text, *number))
    }

    pub fn overrides_of(self, target: i64) -> impl Iterator<Item = Override<'f>> {
        let target = Key::of(target);
        let later = self.override_table().range((target, String::new())..);
        (later.take_while(move |(key, _)| key.0 == target)).filter_map(move |(_, number)| {
            Override::read(self.tree().node(&self.file.text, *number))
        })
    }
}

/// A value in which a prefab instance differs from its prefab.
pub struct Override<'f> {
    /// The object's id in the prefab.
    pub target: i64,
    pub path: String,
    pub node: Node<'f>,
}

impl<'f> Override<'f> {
    pub fn read(node: Node<'f>) -> Option<Self> {
        Some(Self {
            target: node.link("target")?.id,
            path: node.text_of("propertyPath")?.into_owned(),
            node,
        })
    }

    pub fn text(&self) -> String {
        self.node.text_of("value").unwrap_or_default().into_owned()
    }

    pub fn reference(&self) -> Option<Reference> {
        self.node.link("objectReference")
    }
}
