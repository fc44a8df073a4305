//! Finds where assets store a serialized field's values.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::classes::Classes;
use super::content::is_meta;
use super::file::{Document, MONO_BEHAVIOUR};
use super::found::{Found, Kind, Use, shortened};
use super::object::Object;
use super::part::Part;
use super::reader::{Loaded, Reader};
use super::routes::Routes;
use super::yaml::{self, Node, Step};
use super::{managed, managed_uses, uses};
use crate::project::guid::Guid;
use crate::reply::Failure;

const ANIMATION_CLIP: u32 = 74;
pub const PRESET: u32 = 181_963_792;

/// One place where an asset stores a field, or something inside it.
pub struct Stored<'s> {
    /// A value in a preset counts as an override here, because it has the same form.
    pub kind: Kind,
    /// The value, the override, or the curve's attribute.
    pub node: Node<'s>,
    /// For an override or a curve, this is the path from the field to the value that it sets.
    pub inner_path: Vec<Step<'s>>,
    pub loaded: &'s Rc<Loaded>,
    /// The script of the object that has the field, unless the field lies deeper inside that object.
    pub script: Option<Guid>,
    pub document: Document<'s>,
    /// Whether the route passes a generic class. Its fields are unknown, so the value may be another field's.
    pub is_guessed: bool,
    /// The property path of an override or a curve, and where it names the field.
    path: &'s str,
    names: Vec<Range<usize>>,
}

impl Stored<'_> {
    /// The name of the field each time that the path of an override or a curve has it.
    pub fn names_in_path(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|it| &self.path[it.clone()])
    }

    pub fn path_with_name(&self, name: &str) -> String {
        let mut path = self.path.to_owned();
        for range in self.names.iter().rev() {
            path.replace_range(range.clone(), name);
        }
        path
    }
}

pub fn values_of(
    reader: &Reader,
    classes: &Classes,
    class: &Part,
    names: &[String],
    found: &mut Found,
) -> Result<(), Failure> {
    if Routes::find(classes, class, names).may_be_managed {
        managed_uses::note_binary_assets(reader, found);
    }
    values_where(reader, classes, class, names, &|_| true, found)
}

pub fn values_where(
    reader: &Reader,
    classes: &Classes,
    class: &Part,
    names: &[String],
    is_wanted: &dyn Fn(&Stored) -> bool,
    found: &mut Found,
) -> Result<(), Failure> {
    let routes = Routes::find(classes, class, names);
    let scripts = Vec::from_iter(routes.scripts.keys().copied());
    let mut files = uses::holders(reader, &scripts, false, found);
    if routes.may_be_managed {
        let holders: HashSet<String> = files.iter().map(|it| it.path()).collect();
        let entries = reader.index.entries();
        files = Vec::from_iter(
            entries.filter(|it| it.facts().has_managed_objects || holders.contains(&it.path())),
        );
    }
    let is_worth_parsing = |it: &Document| names.iter().any(|name| yaml::may_name(it.text(), name));
    for loaded in reader.load_with_unsaved(files) {
        for document in loaded.file.documents().filter(is_worth_parsing) {
            reader.deadline.check()?;
            found.note_damage(document);
            let mut search = Search {
                reader,
                routes: &routes,
                names,
                is_wanted,
                loaded: &loaded,
                document,
                found,
            };
            match document.class() {
                MONO_BEHAVIOUR => search.in_object(),
                _ if is_meta(&loaded.file.path) => search.in_object(),
                ANIMATION_CLIP => search.in_clip(),
                PRESET => search.in_preset(),
                _ => search.in_overrides(),
            }
        }
    }
    reader.deadline.check()
}

struct Search<'s> {
    reader: &'s Reader<'s>,
    routes: &'s Routes,
    names: &'s [String],
    is_wanted: &'s dyn Fn(&Stored) -> bool,
    loaded: &'s Rc<Loaded>,
    document: Document<'s>,
    found: &'s mut Found,
}

impl Search<'_> {
    /// Adds the node if its property path leads through the field. The path starts at an object of `class`,
    /// unless it begins by naming a managed object of that class.
    fn add(
        &mut self,
        node: Node,
        kind: Kind,
        value: &str,
        (class, path): (&str, &str),
        script: Option<Guid>,
    ) {
        let inside = managed::split_path(path).map_or(path, |it| it.1);
        let (start, names) = (
            path.len() - inside.len(),
            self.routes.names_in(class, inside, true),
        );
        let Some(first) = names.first() else {
            return;
        };
        let after_field = inside[first.end..]
            .strip_prefix('.')
            .filter(|_| kind != Kind::Value);
        let is_own =
            start == 0 && first.start == 0 && (kind != Kind::Value || first.end == path.len());
        let stored = Stored {
            kind,
            node,
            inner_path: after_field.into_iter().flat_map(yaml::steps).collect(),
            loaded: self.loaded,
            script: script.filter(|_| is_own),
            document: self.document,
            is_guessed: names != self.routes.names_in(class, inside, false),
            path,
            names: names
                .iter()
                .map(|it| start + it.start..start + it.end)
                .collect(),
        };
        if !(self.is_wanted)(&stored) {
            return;
        }
        self.found.add(&self.loaded.file.path, || {
            let mut found = Use::at(self.reader, self.loaded, self.document, node).of_kind(kind);
            if self.document.class() == PRESET {
                found.kind = Kind::Value;
                found.place.property = node
                    .text_of("propertyPath")
                    .map(|it| shortened(it.into_owned()));
            }
            found.holding(value)
        });
    }

    fn in_object(&mut self) {
        let (routes, mut fields) = (self.routes, self.document.fields());
        let mut script = Object::written(self.reader, self.loaded, self.document).script();
        // A scripted importer keeps its fields in the `.meta`, after those of Unity.
        let mut first_own = 0;
        if let Some(importer) = self.document.scripted_importer() {
            (fields, script) = (importer, importer.link("script").and_then(|it| it.guid));
            first_own = importer.get("script").map_or(0, |it| it.number + 1);
        }
        let own = script.and_then(|it| Some((routes.scripts.get(&it)?.clone(), fields, script)));
        let managed = managed::objects_in(self.document)
            .filter_map(|(class, entry)| Some((class, entry.get("data")?, None)));
        for (class, top, script) in own.into_iter().chain(managed) {
            for node in routes.values_in(&class, top) {
                if node.number >= first_own {
                    self.add(
                        node,
                        Kind::Value,
                        &node.text(),
                        (&class, &node.path_from(top)),
                        script,
                    );
                }
            }
        }
    }

    fn in_overrides(&mut self) {
        for change in self.document.overrides() {
            if !self.names.iter().any(|it| change.path.contains(it)) {
                continue;
            }
            let Some(part) = self.reader.part(self.loaded, self.document, change.target) else {
                let is_the_field = |step| self.names.iter().any(|it| it == step);
                if change.path.split('.').any(is_the_field) {
                    self.found.note_unsound_prefab(self.reader, self.document);
                }
                continue;
            };
            let class = match managed::split_path(&change.path) {
                None => part
                    .script()
                    .and_then(|it| self.routes.scripts.get(&it).cloned()),
                Some((id, _)) => managed_type(&part, id),
            };
            if let Some(class) = class.filter(|_| !part.is_removed()) {
                self.add(
                    change.node,
                    Kind::Override,
                    &change.text(),
                    (&class, &change.path),
                    part.script(),
                );
            }
        }
    }

    /// A preset lists values by property path. Since Unity 6, it can also hold the values of a second
    /// component.
    fn in_preset(&mut self) {
        let (routes, fields) = (self.routes, self.document.fields());
        for (target, list) in [
            ("m_TargetType", "m_Properties"),
            ("m_CoupledType", "m_CoupledProperties"),
        ] {
            let script = fields
                .get(target)
                .and_then(|it| it.link("m_ManagedTypePPtr")?.guid);
            let properties = fields.get(list).into_iter().flat_map(Node::children);
            let properties = Vec::from_iter(properties.filter_map(|it| {
                Some((
                    it,
                    it.text_of("propertyPath")?,
                    it.text_of("value").unwrap_or_default(),
                ))
            }));
            let managed_types = properties.iter().filter_map(|(_, path, value)| {
                let (id, _) = managed::split_path(path).filter(|it| it.1.is_empty())?;
                Some((id, managed::overridden_class(value)?))
            });
            let managed_types: HashMap<_, _> = managed_types.collect();
            for (node, path, value) in &properties {
                let class = match managed::split_path(path) {
                    Some((id, _)) => managed_types.get(id),
                    None => script.and_then(|it| routes.scripts.get(&it)),
                };
                if let Some(class) = class {
                    self.add(*node, Kind::Override, value, (class, path), script);
                }
            }
        }
    }

    fn in_clip(&mut self) {
        let lists = ["m_FloatCurves", "m_PPtrCurves"].map(|it| self.document.fields().get(it));
        for curve in lists.into_iter().flatten().flat_map(Node::children) {
            if let Some(class) =
                (curve.link("script")).and_then(|it| self.routes.scripts.get(&it.guid?))
                && let Some(attribute) = curve.get("attribute")
            {
                let (path, script) = (
                    attribute.text(),
                    curve.link("script").and_then(|it| it.guid),
                );
                self.add(
                    attribute,
                    Kind::AnimationCurve,
                    &path,
                    (class, &path),
                    script,
                );
            }
        }
    }
}

fn managed_type(object: &Object, id: &str) -> Option<String> {
    let overridden = object.text(&format!("managedReferences[{id}]"));
    let overridden = overridden.and_then(|it| managed::overridden_class(&it));
    overridden.or_else(|| {
        let mut objects = managed::objects_in(object.base());
        Some(
            objects
                .find(|(_, entry)| entry.text_of("rid").is_some_and(|it| it == id))?
                .0,
        )
    })
}
