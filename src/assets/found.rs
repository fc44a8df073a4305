//! The result of a search: each use that was found, and its place.

use std::ops::Range;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::content;
use super::file::{Document, GAME_OBJECT, Override};
use super::object::Object;
use super::reader::{Loaded, Reader};
use super::yaml::Node;
use crate::reply::cut;

const MAX_TEXT_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Reference,
    /// A component or asset of that script.
    Script,
    /// A component whose class is not among the project's scripts.
    Component,
    /// A reference to a folder that holds the asset.
    Folder,
    LoadByName,
    /// Code that passes a method's name to `SendMessage` or a relative.
    CallByName,
    PrefabInstance,
    Value,
    Override,
    EventCall,
    AnimationEvent,
    AnimationCurve,
    ManagedReference,
}

/// A location in a file. Details that the file does not give are left out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Place {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The id is text, because it can be larger than JSON readers hold exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object_id: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Use {
    #[serde(flatten)]
    pub place: Place,
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

pub fn shortened(text: String) -> String {
    cut(&text, MAX_TEXT_BYTES)
}

impl Place {
    pub fn file(path: String) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// A property of an object, written at `offset` of the object's file.
    pub fn on(object: &Object, property: Option<String>, offset: usize) -> Self {
        let file = &object.loaded.file;
        let is_an_object = !content::is_meta(&file.path);
        let is_whole_node =
            object.base().class() == GAME_OBJECT || object.unread_prefab().is_some();
        Self {
            path: file.path.clone(),
            line: Some(file.line_of(offset)),
            game_object: object.hierarchy_path().map(shortened),
            component: (is_an_object && !is_whole_node).then(|| shortened(object.type_name())),
            property: property.filter(|it| !it.is_empty()).map(shortened),
            object_id: is_an_object.then(|| object.id.to_string()),
        }
    }
}

impl Use {
    /// The use that a node of a document stands for. In a prefab instance, its place is the part that the
    /// node overrides.
    pub fn at(reader: &Reader, loaded: &Rc<Loaded>, document: Document, node: Node) -> Self {
        let fields = document.fields();
        let mut property = Some(node.path_from(fields));
        let (object, kind) = if document.prefab().is_some() {
            let root = || reader.instance_root(loaded, document);
            let root = || root().game_object().unwrap_or_else(root);
            match std::iter::successors(Some(node), |it| it.parent()).find_map(Override::read) {
                Some(change) => {
                    let part = reader.part(loaded, document, change.target);
                    property = Some(change.path);
                    (part.unwrap_or_else(root), Kind::Override)
                }
                None if node.key().ends_with("Prefab") => {
                    property = None;
                    (root(), Kind::PrefabInstance)
                }
                None => (root(), Kind::Override),
            }
        } else {
            let part = document
                .is_stub()
                .then(|| reader.object(loaded, document.id()));
            let object = part
                .flatten()
                .unwrap_or_else(|| Object::written(reader, loaded, document));
            let is_script = property.as_deref() == Some("m_Script");
            (
                object,
                if is_script {
                    Kind::Script
                } else {
                    Kind::Reference
                },
            )
        };
        Self {
            place: Place::on(&object, property, node.offset()),
            kind,
            value: None,
        }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn holding(self, value: &str) -> Self {
        let value = (!value.is_empty()).then(|| shortened(value.to_owned()));
        Self { value, ..self }
    }
}

/// Counts every use, and describes only those on the page.
pub struct Found {
    pub page: Range<usize>,
    /// The page ends early once this many more bytes of JSON have been described.
    room: usize,
    pub total: usize,
    pub uses: Vec<Use>,
    pub files: IndexSet<String>,
    /// Damaged files, in which a use after the damage may have been missed.
    pub damaged: IndexSet<String>,
    /// Binary files that this kind of search cannot read.
    pub binary: IndexSet<String>,
    /// Files with an override that may be a use, each with the prefab that fails [`Reader::is_sound`] and so hides
    /// what the override belongs to.
    pub unsound: IndexMap<String, String>,
}

impl Found {
    pub fn new(page: Range<usize>) -> Self {
        Self {
            page,
            room: usize::MAX,
            total: 0,
            uses: Vec::new(),
            files: IndexSet::new(),
            damaged: IndexSet::new(),
            binary: IndexSet::new(),
            unsound: IndexMap::new(),
        }
    }

    /// Spares the work of describing uses for which a reply of this size has no room.
    pub fn within_bytes(self, room: usize) -> Self {
        Self { room, ..self }
    }

    /// Adds uses that `total` has already counted.
    pub fn add_described(&mut self, uses: Vec<Use>) {
        let sizes = uses.iter().flat_map(serde_json::to_vec).map(|it| it.len());
        self.room = self.room.saturating_sub(sizes.sum());
        self.uses.extend(uses);
        if self.room == 0 {
            self.page.end = self.page.end.min(self.total);
        }
    }

    pub fn note_damage(&mut self, document: Document) {
        self.damaged
            .extend(document.fault().map(|_| document.file.path.clone()));
    }

    pub fn note_unsound_prefab(&mut self, reader: &Reader, instance: Document) {
        let prefab = instance.prefab().filter(|it| !reader.is_sound(*it));
        if let Some(prefab) = prefab.and_then(|it| reader.index.path_of(it)) {
            (self.unsound).insert(instance.file.path.clone(), prefab.to_owned());
        }
    }

    /// Each file of `unsound`, and why it was not examined.
    pub fn hidden_overrides(&self) -> impl Iterator<Item = (&String, String)> {
        self.unsound.iter().map(|(path, prefab)| {
            let reason = format!(
                "it overrides a field of that name in '{prefab}', whose nested prefabs form a circle, or are too many or too deep"
            );
            (path, reason)
        })
    }

    pub fn add(&mut self, path: &str, describe: impl FnOnce() -> Use) {
        self.uses
            .extend(self.page.contains(&self.total).then(describe));
        self.total += 1;
        if self.files.last().is_none_or(|it| it != path) {
            self.files.insert(path.to_owned());
        }
    }
}
