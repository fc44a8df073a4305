//! Finds the calls that assets make by method name: UnityEvents and animation events.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::classes::{Classes, Lineage};
use super::content::Form;
use super::fields::PRESET;
use super::file::{AssetFile, Document, MONO_BEHAVIOUR};
use super::found::{Found, Kind, Place, Use};
use super::object::Object;
use super::part::Part;
use super::reader::{Loaded, Reader};
use super::summary::Summary;
use super::yaml::{Node, may_name};
use super::{managed, uses};
use crate::csharp::syntax::declarations::Signature;
use crate::project::guid::Guid;
use crate::reply::Failure;

const CALLS: &str = "m_PersistentCalls.m_Calls";

/// A listener of a UnityEvent that names a method.
pub struct Call<'r> {
    owner: Object<'r>,
    /// The listener's property path.
    property: String,
    offset: usize,
    pub method: String,
    /// A `PersistentListenerMode`.
    pub mode: String,
    /// It is `None` if the listener has no target, or a prefab instance has removed the target.
    pub target: Option<Summary>,
    /// The target's script.
    pub script: Option<Guid>,
    /// In a preset, these are the listener's stored values by name.
    preset_values: BTreeMap<String, String>,
}

impl<'r> Call<'r> {
    fn read(owner: Object<'r>, property: String, offset: usize) -> Option<Self> {
        let field = |name| format!("{property}.{name}");
        let (list, index) = property.strip_suffix(']')?.rsplit_once(".data[")?;
        let size = owner
            .text(&format!("{list}.size"))
            .and_then(|it| it.parse::<usize>().ok());
        // Unity keeps the overrides of listeners that are gone.
        let is_listed = match size {
            Some(size) => index.parse().is_ok_and(|index: usize| index < size),
            None => managed::node_at(owner.base(), &property).is_some(),
        };
        (is_listed && !owner.is_removed()).then_some(())?;
        let method = owner
            .text(&field("m_MethodName"))
            .filter(|it| !it.is_empty())?;
        // If the target cannot be found, the reference is broken or points into a file that cannot be read.
        let path = field("m_Target");
        let target = match &owner.source {
            None => match owner.base().fields().link(&path) {
                Some(reference) => Some(owner.reader.summary_at(&owner.loaded, reference)?),
                None => None,
            },
            Some(_) if owner.link(&path).is_none() => None,
            Some(_) => Some(Summary::of(&owner.follow(&path)?)),
        };
        let target = target.filter(|it| !it.is_removed);
        Some(Self {
            method,
            mode: owner.text(&field("m_Mode")).unwrap_or_default(),
            script: target.and_then(Summary::script),
            target,
            owner,
            property,
            offset,
            preset_values: BTreeMap::new(),
        })
    }

    /// A preset lists values by property path. It cannot store a target in a scene, so a listener without a
    /// target is normal there, and is left out.
    fn in_preset(reader: &'r Reader<'r>, loaded: &Rc<Loaded>, preset: Document) -> Vec<Self> {
        let mut listeners = BTreeMap::<_, BTreeMap<String, Node>>::new();
        for list in ["m_Properties", "m_CoupledProperties"] {
            for item in preset
                .fields()
                .get(list)
                .into_iter()
                .flat_map(Node::children)
            {
                let path = item.text_of("propertyPath").unwrap_or_default();
                if let Some((_, call)) = path.split_once(CALLS)
                    && let Some((_, name)) = call.split_once("].")
                {
                    let listener = path[..path.len() - name.len() - 1].to_owned();
                    listeners
                        .entry((list, listener))
                        .or_default()
                        .insert(name.to_owned(), item);
                }
            }
        }
        let read = |((_, property), items): ((_, String), BTreeMap<String, Node>)| {
            let name = items.get("m_MethodName")?.get("value")?;
            let target =
                reader.summary_at(loaded, items.get("m_Target")?.link("objectReference")?)?;
            let value_of = |item: Node| item.text_of("value").unwrap_or_default().into_owned();
            let preset_values =
                BTreeMap::from_iter(items.into_iter().map(|it| (it.0, value_of(it.1))));
            Some(Self {
                owner: Object::written(reader, loaded, preset),
                property,
                offset: name.offset(),
                method: Some(name.text().into_owned()).filter(|it| !it.is_empty())?,
                mode: preset_values.get("m_Mode").cloned().unwrap_or_default(),
                target: Some(target),
                script: target.script(),
                preset_values,
            })
        };
        listeners.into_iter().filter_map(read).collect()
    }

    pub fn place(&self) -> Place {
        Place::on(&self.owner, Some(self.property.clone()), self.offset)
    }

    /// The file, object and property where the listener was first written. Its copies in prefab instances
    /// have the same origin.
    pub fn origin(&self) -> (String, i64, String) {
        let base = self.owner.base();
        (base.file.path.clone(), base.id(), self.property.clone())
    }

    /// The file and offset at which the method's name is written. For a listener in a prefab instance, that
    /// may be in the prefab.
    pub fn method_name_at(&self) -> Option<(Rc<Loaded>, usize)> {
        if !self.preset_values.is_empty() {
            return Some((self.owner.loaded.clone(), self.offset));
        }
        let (path, mut object) = (format!("{}.m_MethodName", self.property), &self.owner);
        while let Some(source) = &object.source {
            if let Some(change) = object.document().override_of(source.id, &path) {
                return Some((object.loaded.clone(), change.node.get("value")?.offset()));
            }
            object = source;
        }
        let name = managed::node_at(object.document(), &path)?;
        Some((object.loaded.clone(), name.offset()))
    }

    pub fn as_use(&self) -> Use {
        Use {
            place: self.place(),
            kind: Kind::EventCall,
            value: None,
        }
    }

    /// One of the listener's stored values, such as `m_CallState`.
    pub fn setting(&self, name: &str) -> Option<String> {
        let in_preset = self.preset_values.get(name).cloned();
        in_preset.or_else(|| self.owner.text(&format!("{}.{name}", self.property)))
    }

    /// The script that has the event, and the event's property path.
    pub fn event(&self) -> Option<(Guid, &str)> {
        let (path, _) = self.property.split_once(CALLS)?;
        Some((self.owner.script()?, path.trim_end_matches('.')))
    }

    pub fn fits(&self, method: &Signature) -> bool {
        let takes = |names: [&str; 2]| match &method.parameters[..] {
            // A name of one letter may be a type parameter.
            [only] => names.contains(&only.trim_start_matches("System.")) || only.len() == 1,
            _ => false,
        };
        method.name == self.method
            && match self.mode.as_str() {
                "1" => method.parameters.is_empty(),
                "2" => matches!(&method.parameters[..], [only] if !is_primitive(only)),
                "3" => takes(["int", "Int32"]),
                "4" => takes(["float", "Single"]),
                "5" => takes(["string", "String"]),
                "6" => takes(["bool", "Boolean"]),
                _ => true,
            }
    }

    pub fn is_served_by(&self, class: &Lineage) -> bool {
        class.methods().any(|it| self.fits(it))
    }

    /// Whether the listener still finds its method after a change. In some modes the event's type decides the
    /// parameters, so they must stay as they were.
    pub fn survives(&self, before: &Lineage, after: &Lineage) -> bool {
        let is_exact = matches!(self.mode.as_str(), "1" | "3" | "4" | "5" | "6");
        let mut fitting = after.methods().filter(|it| self.fits(it));
        fitting.any(|now| is_exact || before.methods().any(|earlier| earlier == now))
    }
}

/// Whether the name is a C# keyword for a number, a Boolean or text.
pub fn is_primitive(type_name: &str) -> bool {
    matches!(
        type_name,
        "bool"
            | "byte"
            | "char"
            | "double"
            | "float"
            | "int"
            | "long"
            | "short"
            | "string"
            | "uint"
            | "ulong"
    )
}

/// Returns the listeners that a file defines, and those whose target or method it overrides.
pub fn calls_in<'r>(reader: &'r Reader<'r>, loaded: &Rc<Loaded>) -> Vec<Call<'r>> {
    let mut calls = Vec::new();
    for document in loaded
        .file
        .documents()
        .filter(|it| it.text().contains("m_PersistentCalls"))
        .take_while(|_| reader.deadline.check().is_ok())
    {
        if document.class() == PRESET {
            calls.extend(Call::in_preset(reader, loaded, document));
            continue;
        }
        let fields = document.fields();
        let names = fields.descendants().filter(|it| it.key() == "m_MethodName");
        calls.extend(names.filter_map(|name| {
            let owner = Object::written(reader, loaded, document);
            Call::read(owner, name.parent()?.path_from(fields), name.offset())
        }));
        let mut seen = BTreeSet::new();
        calls.extend(document.overrides().filter_map(|change| {
            let (listener, field) = change.path.rsplit_once('.')?;
            let is_new = listener.contains(CALLS)
                && matches!(field, "m_MethodName" | "m_Target")
                && seen.insert((change.target, listener.to_owned()));
            let owner = is_new.then(|| reader.part(loaded, document, change.target))??;
            Call::read(owner, listener.to_owned(), change.node.offset())
        }));
    }
    calls
}

/// Finds the listeners that `is_wanted` accepts and whose target is of the class or of a subclass.
pub fn listeners_of(
    reader: &Reader,
    classes: &Classes,
    class: &Part,
    is_wanted: impl Fn(&Call) -> bool,
    found: &mut Found,
) -> Result<(), Failure> {
    let scripts = classes.scripts_of(&classes.family(class));
    for loaded in reader.load_with_unsaved(uses::holders(reader, &scripts, true, found)) {
        for call in calls_in(reader, &loaded) {
            if call
                .script
                .is_some_and(|it| scripts.binary_search(&it).is_ok())
                && is_wanted(&call)
            {
                found.add(&loaded.file.path, || call.as_use());
            }
        }
    }
    reader.deadline.check()
}

/// For each event of a clip or of a model's `.meta`, the node that names the method.
pub fn animation_events(file: &AssetFile) -> impl Iterator<Item = (Document<'_>, Node<'_>)> {
    let documents = file
        .documents()
        .filter(|it| it.class() != MONO_BEHAVIOUR && it.text().contains("functionName: "));
    documents.flat_map(|document| {
        let names = document
            .fields()
            .descendants()
            .filter(|it| it.key() == "functionName");
        let is_an_event = |it: &Node| {
            it.parent()
                .and_then(Node::parent)
                .is_some_and(|list| matches!(&*list.key(), "m_Events" | "events"))
        };
        names.filter(is_an_event).map(move |it| (document, it))
    })
}

/// An animation event has no target: it goes to any script on the animated GameObject.
pub fn animation_events_named(
    reader: &Reader,
    method: &str,
    found: &mut Found,
) -> Result<(), Failure> {
    let binary = reader
        .index
        .entries()
        .filter(|it| it.facts().form == Form::Binary);
    let clips = binary.filter(|it| it.has_extension(&["anim"]));
    found.binary.extend(clips.map(|it| it.path()));
    let files = (reader.index.entries()).filter(|it| it.facts().has_animation_events);
    let may_name_it = |it: &Rc<Loaded>| may_name(&it.file.text, method);
    for loaded in reader.load_with_unsaved(files).filter(may_name_it) {
        for (document, name) in animation_events(&loaded.file).filter(|it| it.1.text() == method) {
            let describe =
                || Use::at(reader, &loaded, document, name).of_kind(Kind::AnimationEvent);
            found.add(&loaded.file.path, describe);
        }
    }
    reader.deadline.check()
}
