//! Renames a method, or a property's setter, in the listeners of UnityEvents.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::{Edited, Planner};
use crate::assets::events::{self, Call};
use crate::assets::found::Found;
use crate::assets::index::Entry;
use crate::assets::managed::classes_in;
use crate::assets::part::Part;
use crate::assets::reader::Loaded;
use crate::assets::uses;
use crate::assets::yaml::may_name;
use crate::project::guid::Guid;
use crate::reply::Failure;

/// A listener can call these with the name of a method as its text.
const CALLS_BY_NAME: [&str; 6] = [
    "SendMessage",
    "SendMessageUpwards",
    "BroadcastMessage",
    "StartCoroutine",
    "StopCoroutine",
    "CancelInvoke",
];

/// One written `m_MethodName`. Prefab instances share it, and each may give the listener another target.
struct MethodName {
    loaded: Rc<Loaded>,
    calls_ours: bool,
    calls_another: bool,
    /// Whether a listener with no target records the renamed method's class.
    is_meant_for_ours: bool,
}

struct Search<'s> {
    planner: &'s Planner<'s>,
    old: &'s str,
    new: &'s str,
    family: Vec<Part>,
    /// The scripts of `family`, sorted.
    scripts: Vec<Guid>,
    searched: HashSet<String>,
    /// By file and offset.
    names: BTreeMap<(String, usize), MethodName>,
}

impl Planner<'_> {
    pub(super) fn rename_listeners(&self, old: &str, new: &str) -> Result<(), Failure> {
        if !self.symbol.is_static
            && !self
                .parts
                .iter()
                .any(|it| self.classes.lineage(it).is_unity_object)
        {
            return Ok(());
        }
        let (reader, mut found) = (self.reader, Found::new(0..0));
        let family = Vec::from_iter(self.parts.iter().flat_map(|it| self.classes.family(it)));
        let mut search = Search {
            planner: self,
            old,
            new,
            scripts: self.classes.scripts_of(&family),
            family,
            searched: HashSet::new(),
            names: BTreeMap::new(),
        };
        let mut files = uses::holders(reader, &search.scripts, true, &mut found);
        let class_names = Vec::from_iter(search.family.iter().map(|it| it.name.as_str()));
        files.extend(reader.index.naming_types(&class_names));
        search.in_files(files);
        for (_, unsaved) in &reader.unsaved {
            search.in_file(unsaved);
        }

        // A name may be written in a prefab that does not use the script, and whose other instances call other classes.
        let prefabs = search
            .names
            .iter()
            .filter(|it| it.1.calls_ours || it.1.is_meant_for_ours);
        let prefabs = Vec::from_iter(
            prefabs
                .map(|it| it.0.0.clone())
                .filter(|it| it.ends_with(".prefab")),
        );
        let guids = Vec::from_iter(prefabs.iter().filter_map(|it| reader.index.guid_of(it)));
        search.in_files(
            prefabs
                .iter()
                .filter_map(|it| reader.index.entry(it))
                .collect(),
        );
        if !guids.is_empty() {
            search.in_files(uses::holders(reader, &guids, false, &mut found));
        }

        for ((_, offset), name) in &search.names {
            let loaded = &name.loaded;
            let Some(node) = loaded
                .file
                .document_at(*offset)
                .map(|it| it.node_at(*offset))
            else {
                continue;
            };
            if name.calls_ours && name.calls_another {
                let reason = "A listener calls this method or another of the same name, depending on the prefab \
                              instance or on the event's arguments. Choose its method again after the rename.";
                self.leave((loaded, node), reason, true);
            } else if name.calls_ours || (name.is_meant_for_ours && !name.calls_another) {
                self.edit((loaded, node), Edited::EventCalls, true, |it| {
                    it.reword(loaded, node, new)
                });
            }
        }
        self.list_unreadable_listeners(old, &found);
        reader.deadline.check()
    }
}

impl Search<'_> {
    fn in_files(&mut self, files: Vec<Entry>) {
        let reader = self.planner.reader;
        for entry in files
            .into_iter()
            .take_while(|_| reader.deadline.check().is_ok())
        {
            if let Some(loaded) = self
                .searched
                .insert(entry.path())
                .then(|| reader.load(entry))
                .flatten()
            {
                self.in_file(&loaded);
            }
        }
    }

    fn in_file(&mut self, loaded: &Rc<Loaded>) {
        let (planner, file) = (self.planner, &loaded.file);
        if ![self.old, self.new, "].m_Target"]
            .iter()
            .any(|it| may_name(&file.text, it))
        {
            return;
        }
        let is_suspect = |text: &str| text.contains("m_MethodName") && may_name(text, self.old);
        if file
            .documents()
            .any(|it| is_suspect(it.text()) && it.fault().is_some())
        {
            planner.list_damaged(&file.path, true);
        }
        for call in events::calls_in(planner.reader, loaded) {
            let is_on_ours = call
                .script
                .is_some_and(|it| self.scripts.binary_search(&it).is_ok());
            let note = |reason| planner.leave_file(&file.path, call.place().line, reason, false);
            if call.method == self.old {
                self.add(&call, is_on_ours);
            } else if call.method == self.new
                && is_on_ours
                && self.receivers(&call, call.script) == (false, false)
            {
                note(
                    "A listener already has the new name, and calls nothing. After the rename it may call the method.",
                );
            } else if CALLS_BY_NAME.contains(&&*call.method)
                && call.setting("m_Arguments.m_StringArgument").as_deref() == Some(self.old)
            {
                note(
                    "A listener passes the old name as text, and the class that receives it is unknown.",
                );
            }
        }
    }

    fn add(&mut self, call: &Call, is_on_ours: bool) {
        let Some((loaded, offset)) = call.method_name_at() else {
            return;
        };
        let (ours, another) = match self.receivers(call, call.script) {
            _ if !is_on_ours => (false, call.target.is_some()),
            // The listener is broken already, and still follows the method that it names.
            (false, false) => (true, false),
            receivers => receivers,
        };
        let recorded = call
            .setting("m_TargetAssemblyTypeName")
            .filter(|_| call.target.is_none());
        let recorded = recorded.and_then(|it| classes_in(&it).next());
        let recorded = self
            .family
            .iter()
            .find(|it| Some(&it.full_name) == recorded.as_ref());
        let is_meant_for_ours =
            recorded.is_some_and(|it| self.receivers_in(call, it) == (true, false));
        let name = self
            .names
            .entry((loaded.file.path.clone(), offset))
            .or_insert(MethodName {
                loaded,
                calls_ours: false,
                calls_another: false,
                is_meant_for_ours: false,
            });
        name.calls_ours |= ours;
        name.calls_another |= another;
        name.is_meant_for_ours |= is_meant_for_ours;
    }

    fn receivers(&self, call: &Call, script: Option<Guid>) -> (bool, bool) {
        let class = script.and_then(|it| self.planner.classes.main_of(it));
        class.map_or((false, false), |it| self.receivers_in(call, &it))
    }

    /// Says whether the listener may reach the renamed method, and whether it may reach another one. A
    /// subclass can hide a method, and a base class can have an overload that keeps its name.
    fn receivers_in(&self, call: &Call, class: &Part) -> (bool, bool) {
        let (mut seen, mut receivers) = (Vec::new(), (false, false));
        let lineage = self.planner.classes.lineage(class);
        for part in &lineage.parts {
            let is_ours = self
                .planner
                .parts
                .iter()
                .any(|it| it.full_name == part.full_name);
            for method in part.methods.iter().filter(|it| call.fits(it)) {
                if !seen.contains(&method) {
                    seen.push(method);
                    *(if is_ours {
                        &mut receivers.0
                    } else {
                        &mut receivers.1
                    }) = true;
                }
            }
        }
        receivers
    }
}
