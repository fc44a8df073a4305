//! Searches the assets for data that changed scripts can no longer read, and describes each loss.

mod members;
mod names;
mod opaque_uses;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::assemblies::Assemblies;
use super::change::{Change, ChangedClass};
use super::notes::{self, Allowed};
use super::opaque::{OpaqueFile, Stores};
use super::types::Types;
use super::{Loss, MAX_LOSSES};
use crate::assets::classes::Lineage;
use crate::assets::found::Found;
use crate::assets::index::is_within;
use crate::assets::names::stem;
use crate::assets::part::Part;
use crate::assets::reader::Reader;
use crate::assets::uses;
use crate::files::tree::has_extension;
use crate::project::guid::Guid;
use crate::reply::Failure;

const MAX_NAMED_FILES: usize = 5;

pub struct Review<'r> {
    reader: &'r Reader<'r>,
    changes: Rc<[Change]>,
    before: Types<'r>,
    after: Types<'r>,
    allowed: Allowed,
    assemblies: OnceCell<Assemblies>,
    opaque: OnceCell<Vec<OpaqueFile>>,
    /// The asset or folder that is being deleted. Data inside it does not count as lost.
    deleted: Option<String>,
    losses: Vec<Loss>,
}

impl<'r> Review<'r> {
    pub fn new(reader: &'r Reader<'r>, changes: &[Change], allowed: Allowed) -> Self {
        let changes = Rc::<[_]>::from(Change::with_global_usings(reader, changes));
        Self {
            reader,
            before: Types::new(reader, changes.iter().map(|it| (&*it.path, &it.before))),
            after: Types::new(reader, changes.iter().map(|it| (&*it.path, &it.after))),
            changes,
            allowed,
            assemblies: OnceCell::new(),
            opaque: OnceCell::new(),
            deleted: None,
            losses: Vec::new(),
        }
    }

    /// If the time runs out, `losses` still has what was found until then.
    pub fn run(mut self, losses: &mut Vec<Loss>) -> Result<(), Failure> {
        let changes = self.changes.clone();
        let outcome = changes.iter().try_for_each(|it| self.judge_change(it));
        *losses = self.losses;
        outcome.and(self.reader.deadline.check())
    }

    pub fn run_deletion(mut self, path: &str, losses: &mut Vec<Loss>) -> Result<(), Failure> {
        self.deleted = Some(path.to_owned());
        let index = self.reader.index;
        let is_a_script = |guid: &Guid| {
            index
                .path_of(*guid)
                .is_some_and(|it| has_extension(it, &["cs"]))
        };
        let (scripts, others): (Vec<_>, Vec<_>) =
            index.guids_within(path).into_iter().partition(is_a_script);
        let search = |it: &Self, found: &mut Found| {
            it.find_users(&scripts, found);
            it.find_unsaved_users(&others, found);
            it.count_opaque_users_of_assets(&others, found);
            uses::of_assets(it.reader, &others, Some(path), found)
        };
        let remedy = "Change those assets first; find_references lists the places.";
        // A script that no asset refers to may still hold a base class, or a part of a class, that is in use.
        if self.judge_file(path, search, remedy)? {
            self.changes = Rc::default();
        }
        self.run(losses)
    }

    /// Records a loss if `search` finds any use. `describe` receives the phrase that lists the files.
    fn look_for(
        &mut self,
        key: String,
        search: impl FnOnce(&Self, &mut Found) -> Result<(), Failure>,
        describe: impl FnOnce(String) -> String,
    ) -> Result<bool, Failure> {
        if self.allowed.has(&key) || self.losses.iter().any(|it| it.key == key) {
            return Ok(true);
        }
        let mut found = Found::new(0..0);
        if self.losses.len() < MAX_LOSSES {
            search(self, &mut found)?;
        }
        let stays = |file: &&String| {
            let asset = file.strip_suffix(".meta").unwrap_or(file);
            (self.deleted.as_ref()).is_none_or(|it| !is_within(asset, it))
        };
        let assets = Vec::from_iter(found.files.iter().filter(stays).cloned());
        if assets.is_empty() {
            return Ok(false);
        }
        let is_unsaved = (self.reader.unsaved.iter()).any(|it| assets.contains(&it.0.path));
        let opaque = (self.opaque.get().into_iter().flatten())
            .map(|it| (&it.path, it.reason.clone()))
            .chain(found.hidden_overrides())
            .find(|(path, _)| found.files.contains(*path) && stays(path));
        // A scene that is searched on disk and in the Editor would count twice.
        let is_exact = assets.len() == found.files.len() && !is_unsaved && opaque.is_none();
        let mut files = in_files(&assets, is_exact.then_some(found.total));
        if is_unsaved {
            files.push_str(" (counting what is not saved yet)");
        }
        let mut description = describe(files);
        if let Some((path, reason)) = opaque {
            description +=
                &format!(" '{path}' counts because a use in it cannot be ruled out: {reason}.");
        }
        self.losses.push(Loss {
            key,
            description,
            assets,
        });
        Ok(true)
    }

    fn allows_all_in(&self, script: &str) -> bool {
        self.allowed.has(&notes::key_of_all(script))
    }

    /// Finds the files that refer directly to one of these scripts by GUID. `scripts` must be sorted.
    fn find_users(&self, scripts: &[Guid], found: &mut Found) {
        for entry in self.reader.index.entries() {
            let count = entry.uses_of(scripts);
            found.total += count;
            found.files.extend((count > 0).then(|| entry.path()));
        }
        self.find_unsaved_users(scripts, found);
    }

    fn find_unsaved_users(&self, assets: &[Guid], found: &mut Found) {
        for (scene, _) in self
            .reader
            .unsaved
            .iter()
            .filter(|it| it.0.uses_any(assets))
        {
            found.total += 1;
            found.files.insert(scene.path.clone());
        }
    }

    /// Judges a file or folder that is being deleted.
    fn judge_file(
        &mut self,
        path: &str,
        search: impl FnOnce(&Self, &mut Found) -> Result<(), Failure>,
        remedy: &str,
    ) -> Result<bool, Failure> {
        self.look_for(notes::key_of_all(path), search, |files| {
            format!("'{path}' is in use {files}, and those references break without it. {remedy}")
        })
    }

    /// Whether assets can hold objects of the class through its script.
    fn is_component(&self, class: &Part) -> bool {
        class.is_main() && self.before.classes.lineage(class).is_unity_object
    }

    fn judge_change(&mut self, change: &Change) -> Result<(), Failure> {
        let lost_guid = (change.lost_guid).filter(|it| self.reader.index.path_of(*it).is_none());
        let search = |it: &Self, found: &mut Found| {
            it.find_users(lost_guid.as_slice(), found);
            if (it.before.classes.in_script(&change.path)).any(|class| it.is_component(&class)) {
                it.count_opaque_users(Stores::Scripts, lost_guid.as_slice(), found);
            }
            Ok(())
        };
        let remedy = "Restore it with its .meta, or if it was moved, move the .meta along.";
        if self.allows_all_in(&change.path)
            || (lost_guid.is_some() && self.judge_file(&change.path, search, remedy)?)
        {
            return Ok(());
        }
        for class in change.classes() {
            self.judge_class(change, &class)?;
        }
        for (declared, numbers) in change.enums() {
            self.judge_enum(&change.path, declared, &numbers)?;
        }
        self.reader.deadline.check()
    }

    fn judge_class(&mut self, change: &Change, changed: &ChangedClass) -> Result<(), Failure> {
        let class = Part {
            script: change.path.as_str().into(),
            declarations: change.before.clone(),
            number: changed.before,
        };
        let here = changed.after.map(|number| Part {
            script: class.script.clone(),
            declarations: change.after.clone(),
            number,
        });
        let successor = here.clone().or_else(|| self.moved(change, &class));
        // A member may have moved to a base class or to another part.
        let before = self.before.classes.lineage(&class);
        let after = successor.as_ref().map(|it| self.after.classes.lineage(it));
        let after = after.unwrap_or_default();

        let is_another_kind =
            (engine_base(&before).zip(engine_base(&after))).is_some_and(|(old, new)| old != new);
        let has_lost_its_base = before.is_unity_object
            && successor.is_some()
            && (!after.is_unity_object || is_another_kind);
        if self.judge_script(&class, here.as_ref(), has_lost_its_base)? && here.is_none() {
            return Ok(());
        }
        if self.before.classes.may_be_managed(&class) {
            self.judge_names(change, &class, successor.as_ref())?;
        }

        let is_serializable =
            |it: &Lineage| it.is_unity_object || it.parts.iter().any(|it| it.is_serializable);
        let is_stored = is_serializable(&after) || !is_serializable(&before) || has_lost_its_base;
        self.judge_fields(
            &class,
            &before.parts,
            if is_stored { &after.parts } else { &[] },
        )?;
        if before.is_unity_object {
            self.judge_methods(&class, &before, &after)?;
        }
        self.reader.deadline.check()
    }

    /// Guesses what a class has become: a class of the same name elsewhere, or else the most similar new
    /// class in this script.
    fn moved(&self, change: &Change, class: &Part) -> Option<Part> {
        let renamed = || {
            let old_paths: HashSet<_> = change.before.classes.iter().map(|it| &it.path).collect();
            let old_fields: HashSet<_> = class.fields.iter().map(|it| &it.name).collect();
            let shared_fields = |it: &Part| {
                it.fields
                    .iter()
                    .filter(|it| old_fields.contains(&it.name))
                    .count()
            };
            (self.after.classes.in_script(&change.path))
                .filter(|it| it.is_serializable && !old_paths.contains(&it.path))
                .max_by_key(shared_fields)
        };
        let marked = (self.after.classes.in_script(&change.path))
            .filter(|it| it.moved_from.contains(&class.name));
        let namesakes = self.after.classes.named(&class.name).into_iter();
        // Among equal candidates the last one wins, so a class with `MovedFrom` beats one that only has the
        // same name.
        (namesakes.chain(marked))
            .max_by_key(|it| it.full_name == class.full_name)
            .or_else(renamed)
    }

    /// If `has_lost_its_base` is true, the subclasses are affected too.
    fn judge_script(
        &mut self,
        class: &Part,
        successor: Option<&Part>,
        has_lost_its_base: bool,
    ) -> Result<bool, Failure> {
        let (name, path, classes) = (&class.name, &class.script, &self.before.classes);
        let is_found = successor.is_some_and(|it| {
            (it.name == *name || it.name == stem(path)) && (it.is_concrete || !class.is_concrete)
        });
        let scripts = match has_lost_its_base {
            true => classes.scripts_of(&classes.family(class)),
            false if is_found => return Ok(false),
            false => classes.scripts_of(std::slice::from_ref(class)),
        };
        if scripts.is_empty() {
            return Ok(false);
        }
        self.look_for(
            format!("class {}", class.full_name),
            |it, found| {
                it.find_users(&scripts, found);
                if has_lost_its_base || it.is_component(class) {
                    it.count_opaque_users(Stores::Scripts, &scripts, found);
                }
                Ok(())
            },
            |files| format!(
                "The class {name} is in use {files}, which would show a missing script. Keep it in '{path}', derived from \
                 the same Unity class, and neither abstract nor generic."
            ),
        )
    }
}

fn engine_base(lineage: &Lineage) -> Option<&str> {
    let bases = lineage.parts.iter().filter_map(|it| it.base.as_deref());
    (bases.map(|it| it.trim_start_matches("UnityEngine.")))
        .find(|it| matches!(*it, "MonoBehaviour" | "ScriptableObject"))
}

/// Gives a phrase such as "in 'A', 'B' and 3 more (7 places)".
fn in_files(files: &[String], places: Option<usize>) -> String {
    let named = Vec::from_iter(
        files
            .iter()
            .take(MAX_NAMED_FILES)
            .map(|it| format!("'{it}'")),
    );
    let more = match files.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let places = match places {
        None => String::new(),
        Some(1) => " (1 place)".to_owned(),
        Some(count) => format!(" ({count} places)"),
    };
    format!("in {}{more}{places}", named.join(", "))
}
