//! Renames a method in animation events. An event names no class, so its receiver has to be worked out.

use std::collections::{BTreeSet, HashSet};

use super::{Edited, Planner};
use crate::assets::events;
use crate::assets::file::{Document, MONO_BEHAVIOUR};
use crate::assets::found::Found;
use crate::assets::index::Entry;
use crate::assets::part::Part;
use crate::assets::uses;
use crate::assets::words::Role;
use crate::assets::yaml::may_name;
use crate::project::guid::Guid;
use crate::reply::Failure;

/// These lead from a clip to the component that plays it.
const PLAYERS: [&str; 4] = ["controller", "overridecontroller", "playable", "asset"];

/// The scripts that have a method of the event's name, and the files that can hold their components.
struct Receivers {
    scripts: Vec<Guid>,
    holders: HashSet<String>,
}

impl Planner<'_> {
    pub(super) fn rename_animation_events(&self) -> Result<(), Failure> {
        let (reader, old, new) = (self.reader, &self.symbol.name, &self.symbol.new_name);
        let own = Vec::from_iter(
            self.parts
                .iter()
                .filter(|it| self.may_receive(it, old))
                .cloned(),
        );
        if own.is_empty() {
            return Ok(());
        }
        let is_another = |it: &Part| self.parts.iter().all(|own| own.full_name != it.full_name);
        let mut others = self.classes.near(old, Role::Anywhere);
        others.retain(|it| is_another(it) && self.may_receive(it, old));
        let mut receivers = None;

        let files = (reader.index.entries()).filter(|it| it.facts().has_animation_events);
        for loaded in reader.load_with_unsaved(files) {
            let file = &loaded.file;
            if !may_name(&file.text, old) && !may_name(&file.text, new) {
                continue;
            }
            if file
                .documents()
                .any(|it| may_name(it.text(), old) && it.fault().is_some())
            {
                self.list_damaged(&file.path, true);
            }
            let mut reaches = others.is_empty().then_some((true, false));
            for (_, node) in events::animation_events(file) {
                let place = (&loaded, node);
                if node.text() == *new {
                    let reason = "An animation event already has the new name, so after the rename it may call the method too.";
                    self.leave(place, reason, false);
                }
                if node.text() != *old {
                    continue;
                }
                let reaches = *reaches.get_or_insert_with(|| {
                    let both = receivers
                        .get_or_insert_with(|| [&own, &others].map(|it| self.receivers(it)));
                    self.reached_by(file.path.trim_end_matches(".meta"), both)
                });
                match reaches {
                    (true, false) => self.edit(place, Edited::AnimationEvents, true, |it| {
                        it.reword(&loaded, node, new)
                    }),
                    (false, true) => {}
                    _ => {
                        let reason = format!(
                            "An animation event has the old name, and may be meant for {}, which has such a method too.",
                            others[0].full_name
                        );
                        self.leave(place, &reason, true);
                    }
                }
            }
        }
        self.list_unreadable_clips(old);
        reader.deadline.check()
    }

    /// An event goes to the components of the animated GameObject, and passes at most one argument.
    fn may_receive(&self, class: &Part, method: &str) -> bool {
        let mut methods = class
            .methods
            .iter()
            .filter(|it| !class.static_methods.contains(it));
        let is_a_component = || {
            let lineage = self.classes.lineage(class);
            let mut bases = lineage.parts.iter().filter_map(|it| it.base.as_deref());
            let others = [
                "ScriptableObject",
                "StateMachineBehaviour",
                "Editor",
                "EditorWindow",
            ];
            lineage.is_unity_object
                && !bases.any(|it| others.contains(&it.rsplit('.').next().unwrap_or(it)))
        };
        methods.any(|it| it.name == method && it.parameters.len() <= 1) && is_a_component()
    }

    fn receivers(&self, classes: &[Part]) -> Receivers {
        let family = Vec::from_iter(classes.iter().flat_map(|it| self.classes.family(it)));
        let scripts = self.classes.scripts_of(&family);
        let holders = uses::holders(self.reader, &scripts, false, &mut Found::new(0..0));
        Receivers {
            holders: holders.iter().map(Entry::path).collect(),
            scripts,
        }
    }

    /// Says for each group of receivers whether a scene or prefab that plays the clip has one of them.
    fn reached_by(&self, clip: &str, receivers: &[Receivers; 2]) -> (bool, bool) {
        let index = self.reader.index;
        let mut guids = BTreeSet::from_iter(index.guid_of(clip));
        let sorted = loop {
            let sorted = Vec::from_iter(guids.iter().copied());
            let users = index
                .entries()
                .filter(|it| it.uses_of(&sorted) > 0 && it.has_extension(&PLAYERS));
            guids.extend(users.filter_map(|it| index.guid_of(&it.path())));
            if guids.len() == sorted.len() {
                break sorted;
            }
        };
        let mut players = uses::holders(self.reader, &sorted, false, &mut Found::new(0..0));
        players.retain(|it| it.has_extension(&["unity", "prefab"]));
        let prefabs = HashSet::from_iter(players.iter().filter_map(|it| index.guid_of(&it.path())));
        let is_reached = |group: &Receivers| {
            players.iter().any(|it| match it.uses_of(&sorted) > 0 {
                true => group.holders.contains(&it.path()),
                false => {
                    it.uses_of(&group.scripts) > 0
                        && self.adds_component(*it, &group.scripts, &prefabs)
                }
            })
        };
        (is_reached(&receivers[0]), is_reached(&receivers[1]))
    }

    /// Whether the file adds a component of one of the scripts to an instance of one of the prefabs.
    fn adds_component(&self, file: Entry, scripts: &[Guid], prefabs: &HashSet<Guid>) -> bool {
        let Some(loaded) = self.reader.load(file) else {
            return true;
        };
        let is_added = |component: Document| {
            let script = component.fields().link("m_Script")?.guid?;
            let owner = loaded
                .file
                .find(component.fields().link("m_GameObject")?.id)?;
            Some(scripts.contains(&script) && prefabs.contains(&owner.stands_for()?.0.prefab()?))
        };
        let mut components = loaded
            .file
            .documents()
            .filter(|it| it.class() == MONO_BEHAVIOUR && !it.is_stub());
        components.any(|it| is_added(it) == Some(true))
    }
}
