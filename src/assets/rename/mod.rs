//! Plans what a rename changes in assets. It edits only the uses that are certain, and lists the others.

mod animation_events;
mod curves;
mod listeners;
mod other_formats;
mod types;
mod unreadable;
mod values;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Serialize;

use super::classes::Classes;
use super::edits::{Edits, is_editable};
use super::guard::opaque::OpaqueFile;
use super::part::Part;
use super::reader::{Loaded, Reader};
use super::yaml::Node;
use crate::csharp::symbols::rename::{CodeRename, Kind, Symbol};
use crate::reply::Failure;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Edited {
    Values,
    Overrides,
    EventCalls,
    AnimationCurves,
    AnimationEvents,
    ManagedReferences,
    TypeNames,
    /// Data that already had the new name, and that no field read.
    StaleRemoved,
}

/// The uses in one file that stay as they are for one reason.
#[derive(Serialize)]
pub struct Unresolved {
    pub path: String,
    /// The line of the first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub reason: String,
    /// Whether the rename breaks the use, so that it must not go ahead unasked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub loses_data: bool,
}

#[derive(Default)]
pub struct AssetRename {
    pub edits: Edits,
    pub counts: BTreeMap<Edited, usize>,
    /// By path and reason. Uses that were seen come before files that only may have one.
    pub unresolved: IndexMap<(String, String), Unresolved>,
    /// The files whose unsaved contents have a use that the rename would break.
    pub unsaved: Vec<String>,
}

pub fn plan(reader: &Reader, code: &CodeRename) -> Result<AssetRename, Failure> {
    let (classes, symbol) = (Classes::new(reader.index, reader.deadline), &code.symbol);
    let parts = symbol.types.iter().flat_map(|owner| {
        let (name, parts) = (
            owner.full_name(),
            owner.paths.iter().flat_map(|it| classes.in_script(it)),
        );
        parts.filter(move |it| it.full_name == name)
    });
    let planner = Planner {
        reader,
        symbol,
        parts: parts.collect(),
        keeps_old_name: code.added_attribute.is_some(),
        classes,
        opaque: OnceCell::new(),
        plan: RefCell::default(),
    };
    if let Some((old, new)) = symbol
        .stored_name
        .as_ref()
        .zip(symbol.new_stored_name.as_ref())
    {
        planner.rename_field(old, new)?;
    }
    let (old, new) = (&symbol.name, &symbol.new_name);
    match symbol.kind {
        Kind::Method => {
            planner.rename_listeners(old, new)?;
            planner.rename_animation_events()?;
        }
        Kind::Property if symbol.has_setter => {
            planner.rename_listeners(&format!("set_{old}"), &format!("set_{new}"))?;
        }
        _ if planner.is_a_type() => planner.rename_type()?,
        _ => {}
    }
    planner.list_other_formats()?;
    planner.list_unsound_prefabs();
    reader.deadline.check()?;
    let mut plan = planner.plan.into_inner();
    plan.unresolved
        .sort_by_cached_key(|_, it| it.line.is_none());
    Ok(plan)
}

struct Planner<'r> {
    reader: &'r Reader<'r>,
    classes: Classes<'r>,
    symbol: &'r Symbol,
    /// The renamed class, or each class that declares the renamed member.
    parts: Vec<Part>,
    /// Whether the code gets `FormerlySerializedAs` or `MovedFrom`.
    keeps_old_name: bool,
    opaque: OnceCell<Vec<OpaqueFile>>,
    plan: RefCell<AssetRename>,
}

impl Planner<'_> {
    fn is_a_type(&self) -> bool {
        use Kind::{Class, Delegate, Enum, Interface, Struct};
        matches!(
            self.symbol.kind,
            Class | Struct | Interface | Enum | Delegate
        )
    }

    /// Edits the use at `node` if its file can be written. `is_needed` says whether the use breaks otherwise.
    fn edit(
        &self,
        (loaded, node): (&Rc<Loaded>, Node),
        kind: Edited,
        is_needed: bool,
        edit: impl FnOnce(&mut Edits),
    ) {
        let path = &loaded.file.path;
        if self
            .reader
            .unsaved
            .iter()
            .any(|it| Rc::ptr_eq(&it.1, loaded))
        {
            let unsaved = &mut self.plan.borrow_mut().unsaved;
            unsaved.extend((is_needed && !unsaved.contains(path)).then(|| path.clone()));
        } else if is_editable(self.reader.index, path) {
            let mut plan = self.plan.borrow_mut();
            *plan.counts.entry(kind).or_default() += 1;
            edit(&mut plan.edits);
        } else {
            let reason = "It is in a package that is read-only or outside the project. Embed the package to have it changed.";
            self.leave((loaded, node), reason, is_needed);
        }
    }

    fn leave(&self, (loaded, node): (&Rc<Loaded>, Node), reason: &str, loses_data: bool) {
        let line = loaded.file.line_of(node.offset());
        self.leave_file(&loaded.file.path, Some(line), reason, loses_data);
    }

    fn leave_file(&self, path: &str, line: Option<usize>, reason: &str, loses_data: bool) {
        let mut plan = self.plan.borrow_mut();
        let known = plan.unresolved.entry((path.to_owned(), reason.to_owned()));
        let known = known.or_insert_with(|| Unresolved {
            path: path.to_owned(),
            line,
            reason: reason.to_owned(),
            loses_data,
        });
        known.loses_data |= loses_data;
    }
}
