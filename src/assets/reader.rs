//! Loads the files that one query needs, and finds objects in them by id.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::content::Form;
use super::file::{AssetFile, Document, GAME_OBJECT, Key};
use super::hierarchy::Links;
use super::index::{Deadline, Entry, Index};
use super::object::Object;
use super::summary::Summaries;
use super::unsaved::UnsavedFile;
use super::yaml::Reference;
use crate::project::guid::Guid;

/// A prefab that exceeds either limit counts as unreadable. This bounds every walk through nested prefabs.
const MAX_NESTING: usize = 32;
const MAX_EXPANDED_OBJECTS: usize = 2_000_000;
/// The total size of the files that stay loaded. It is lower in tests, so that small files reach it.
pub const MAX_HELD_BYTES: usize = if cfg!(test) { 256 << 10 } else { 128 << 20 };
/// The total size of the files that stay loaded for good, because they were needed again after they had been dropped.
const MAX_KEPT_BYTES: usize = 2 * MAX_HELD_BYTES;

/// A loaded file and the lookup tables that are built from it.
pub struct Loaded {
    pub file: AssetFile,
    pub links: Links,
    parts: OnceCell<foldhash::HashMap<Key, usize>>,
}

impl Loaded {
    pub fn new(path: String, text: String) -> Rc<Self> {
        Self::of(AssetFile::new(path, text))
    }

    pub fn of(file: AssetFile) -> Rc<Self> {
        Rc::new(Self {
            file,
            links: Links::default(),
            parts: OnceCell::new(),
        })
    }
}

/// The size of a prefab once all its nested prefabs are expanded.
#[derive(Clone, Copy)]
struct Expansion {
    depth: usize,
    objects: usize,
    is_whole: bool,
}

pub struct Reader<'i> {
    pub index: &'i Index,
    pub deadline: &'i Deadline,
    /// Only the guard against data loss reads these.
    pub unsaved: Vec<(UnsavedFile, Rc<Loaded>)>,
    files: RefCell<HashMap<String, Option<Rc<Loaded>>>>,
    held_bytes: Cell<usize>,
    evicted: RefCell<HashSet<String>>,
    kept: RefCell<HashMap<String, Rc<Loaded>>>,
    kept_bytes: Cell<usize>,
    pub(super) summaries: RefCell<HashMap<Guid, Summaries>>,
    /// The value is `None` for a prefab that contains itself or exceeds the limits.
    expansions: RefCell<HashMap<Guid, Option<Expansion>>>,
}

impl<'i> Reader<'i> {
    pub fn new(index: &'i Index, deadline: &'i Deadline) -> Self {
        Self {
            index,
            deadline,
            unsaved: Vec::new(),
            files: RefCell::default(),
            held_bytes: Cell::new(0),
            evicted: RefCell::default(),
            kept: RefCell::default(),
            kept_bytes: Cell::new(0),
            summaries: RefCell::default(),
            expansions: RefCell::default(),
        }
    }

    pub fn with_unsaved(mut self, scenes: Vec<UnsavedFile>) -> Self {
        self.unsaved.extend(scenes.into_iter().map(|mut scene| {
            let loaded = Loaded::new(scene.path.clone(), std::mem::take(&mut scene.yaml));
            (scene, loaded)
        }));
        self
    }

    /// Loads the YAML files one by one until the deadline passes, and then yields the unsaved files.
    pub fn load_with_unsaved<'e>(
        &self,
        entries: impl IntoIterator<Item = Entry<'e>>,
    ) -> impl Iterator<Item = Rc<Loaded>> {
        let in_time = (entries.into_iter()).take_while(|_| self.deadline.check().is_ok());
        let unsaved = self.unsaved.iter().map(|it| it.1.clone());
        in_time.filter_map(|it| self.load(it)).chain(unsaved)
    }

    /// Returns `None` unless the file is YAML.
    pub fn load(&self, entry: Entry) -> Option<Rc<Loaded>> {
        let path = (entry.facts().form == Form::Yaml).then(|| entry.path())?;
        let mut files = self.files.borrow_mut();
        if let Some(known) = files.get(&path) {
            return known.clone();
        }
        if let Some(kept) = self.kept.borrow().get(&path) {
            return Some(kept.clone());
        }
        if self.held_bytes.get() > MAX_HELD_BYTES {
            self.evicted
                .borrow_mut()
                .extend(files.drain().map(|it| it.0));
            self.held_bytes.set(0);
        }
        let (form, content) = entry.read();
        let size = content.bytes().len();
        #[cfg(test)]
        super::growth::count_bytes(size);
        let loaded = (form == Form::Yaml).then(|| Loaded::new(path.clone(), content.into_text()));
        let is_worth_keeping =
            self.kept_bytes.get() + size <= MAX_KEPT_BYTES && self.evicted.borrow().contains(&path);
        if let Some(loaded) = loaded.as_ref().filter(|_| is_worth_keeping) {
            self.kept_bytes.update(|it| it + size);
            self.kept.borrow_mut().insert(path, loaded.clone());
        } else {
            self.held_bytes.update(|it| it + size);
            files.insert(path, loaded.clone());
        }
        loaded
    }

    pub fn load_asset(&self, guid: Guid) -> Option<Rc<Loaded>> {
        self.load(self.index.entry(self.index.path_of(guid)?)?)
    }

    /// Loads an instance's prefab. Returns `None` for a model, and for a prefab that is missing or fails
    /// `is_sound`.
    pub fn prefab_of(&self, instance: Document) -> Option<Rc<Loaded>> {
        let guid = instance.prefab()?;
        self.expand(guid, 0).and_then(|_| self.load_asset(guid))
    }

    /// Whether the asset and all its nested prefabs can be read, so that an id that is not found certainly
    /// does not exist.
    pub fn knows_all_of(&self, guid: Guid) -> bool {
        self.expand(guid, 0).is_some_and(|it| it.is_whole)
    }

    /// Returns false for a prefab that contains itself or is past the limits.
    pub fn is_sound(&self, guid: Guid) -> bool {
        self.expand(guid, 0).is_some()
    }

    /// The paths of the prefabs that this reader has needed and that fail `is_sound`, in order.
    pub fn unsound_prefabs(&self) -> Vec<String> {
        let expansions = self.expansions.borrow();
        let unsound = expansions.iter().filter(|it| it.1.is_none());
        let paths = unsound.filter_map(|(guid, _)| self.index.path_of(*guid));
        let mut paths = Vec::from_iter(paths.map(|path| path.to_string()));
        paths.sort();
        paths
    }

    pub fn has_instances(&self, guid: Guid) -> bool {
        self.expand(guid, 0).is_none_or(|it| it.depth > 0)
    }

    fn expand(&self, guid: Guid, level: usize) -> Option<Expansion> {
        if let Some(known) = self.expansions.borrow().get(&guid) {
            return *known;
        }
        self.expansions.borrow_mut().insert(guid, None);
        let loaded = self.load_asset(guid);
        let mut own = Expansion {
            depth: 0,
            objects: loaded.as_ref().map_or(0, |it| it.file.documents().len()),
            is_whole: loaded.is_some(),
        };
        for instance in loaded.iter().flat_map(|it| it.file.instances()) {
            let inner = self.expand(
                instance.prefab().filter(|_| level < MAX_NESTING)?,
                level + 1,
            )?;
            own.depth = own.depth.max(inner.depth + 1);
            own.objects = own.objects.saturating_add(inner.objects);
            own.is_whole &= inner.is_whole;
        }
        let own =
            Some(own).filter(|it| it.depth <= MAX_NESTING && it.objects <= MAX_EXPANDED_OBJECTS);
        self.expansions.borrow_mut().insert(guid, own);
        own
    }

    pub fn object(&self, loaded: &Rc<Loaded>, id: i64) -> Option<Object<'_>> {
        let Some(document) = loaded.file.find(id) else {
            // A part of an instance needs no stub, because its id is the XOR of its source's id and the
            // instance's id.
            let instance = loaded
                .file
                .document(*self.parts_in(loaded).get(&Key::of(id))?);
            return self.part(loaded, instance, id ^ instance.id());
        };
        let Some((instance, source)) = document.stands_for() else {
            return Some(Object::written(self, loaded, document));
        };
        // The contents of a model are unknown, so its instance represents all its GameObjects.
        let is_a_node = document.is_transform() || document.class() == GAME_OBJECT;
        self.part(loaded, instance, source).or_else(|| {
            Some(match is_a_node {
                true => self.instance_root(loaded, instance),
                false => Object::written(self, loaded, document),
            })
        })
    }

    /// Maps the id that each part of an instance has in this file to the index of that instance's document.
    fn parts_in<'l>(&self, loaded: &'l Loaded) -> &'l foldhash::HashMap<Key, usize> {
        loaded.parts.get_or_init(|| {
            let mut parts = foldhash::HashMap::default();
            for instance in loaded.file.instances() {
                let Some(prefab) = self
                    .prefab_of(instance)
                    .filter(|_| parts.len() < MAX_EXPANDED_OBJECTS)
                else {
                    continue;
                };
                let written = prefab.file.documents().map(Document::id);
                let ids = written.chain(self.parts_in(&prefab).keys().map(|it| it.0));
                parts.extend(ids.map(|id| (Key::of(id ^ instance.id()), instance.number)));
            }
            self.held_bytes
                .update(|it| it + parts.capacity() * size_of::<(Key, usize)>());
            parts
        })
    }

    /// The instance's copy of the object that has the id `source` in its prefab.
    pub fn part(&self, loaded: &Rc<Loaded>, instance: Document, source: i64) -> Option<Object<'_>> {
        let inner = self.object(&self.prefab_of(instance)?, source)?;
        Some(inner.within(loaded, instance))
    }

    /// Returns the instance's root Transform, or the instance itself if its prefab cannot be read.
    pub fn instance_root(&self, loaded: &Rc<Loaded>, instance: Document) -> Object<'_> {
        let root = self
            .prefab_of(instance)
            .and_then(|it| self.roots(&it).into_iter().next());
        match root {
            Some(root) => root.within(loaded, instance),
            None => Object::written(self, loaded, instance),
        }
    }

    /// The object that a reference in `from` leads to.
    pub fn follow(&self, from: &Rc<Loaded>, reference: Reference) -> Option<Object<'_>> {
        match reference.guid {
            Some(guid) => self.object(&self.load_asset(guid)?, reference.id),
            None => self.object(from, reference.id),
        }
    }
}
