//! Refuses a script change or a deletion that would make assets lose data.

pub(super) mod assemblies;
mod change;
pub mod compiled;
mod conversions;
pub(super) mod defaults;
mod notes;
pub(super) mod opaque;
mod recovery;
mod reverts;
mod review;
pub mod sprites;
mod switched_off;
pub(super) mod types;

use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use serde_json::json;

use self::assemblies::{Assemblies, AssemblyMove};
use self::change::Change;
use self::notes::Allowed;
use self::recovery::Version;
use self::review::Review;
use super::index::{Deadline, SharedIndex, is_within};
use super::reader::Reader;
use super::unsaved::Extent;
use crate::csharp::script::store::LossGuard;
use crate::csharp::script::{Script, refusal};
use crate::csharp::syntax::declarations::Declarations;
use crate::files::text;
use crate::files::transaction::{Move, Relocation};
use crate::project::Workspace;
use crate::reply::{Code, Failure};

/// This is well within a client's time-out. What has been indexed by then is kept for the next call.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_LOSSES: usize = 20;
/// The starts of the keys of those losses that a new name can cause.
const LOSSES_BY_NAME: [&str; 6] = [
    "values ",
    "curves ",
    "listeners ",
    "animation events ",
    "class ",
    "name ",
];
const MAX_LOSSES_IN_MESSAGE: usize = 3;
const MAX_LISTED_ASSETS: usize = 50;

/// Something that assets store, and that the new code cannot read.
struct Loss {
    /// Identifies the loss in the same way in every review, so that the user need allow it only once.
    key: String,
    /// Says what is lost, where, and how to keep it.
    description: String,
    assets: Vec<String>,
}

#[derive(Default)]
struct Findings {
    losses: Vec<Loss>,
    /// The scripts that were reviewed.
    scripts: Vec<String>,
    ran_out_of_time: bool,
}

impl Findings {
    /// With no `extent`, the Editor is not asked for its unsaved changes.
    fn gather(
        workspace: &Workspace,
        extent: Option<Extent>,
        search: impl FnOnce(&Reader, &mut Self) -> Result<(), Failure>,
    ) -> Self {
        let index = workspace.cache::<SharedIndex>();
        let unsaved = extent.map(|it| index.unsaved(it));
        let deadline = Deadline {
            time: Some(Instant::now() + TIME_LIMIT),
            ..Deadline::default()
        };
        let mut findings = Self::default();
        let outcome = index.current(&deadline).and_then(|index| {
            let reader = Reader::new(&index, &deadline).with_unsaved(unsaved.unwrap_or_default());
            search(&reader, &mut findings)
        });
        findings.ran_out_of_time = outcome.is_err();
        findings
    }

    /// The project is not searched at all if the changes take nothing away.
    fn of_changes(
        workspace: &Workspace,
        changes: &[Change],
        extent: Option<Extent>,
        allowed: impl Fn() -> Allowed,
    ) -> Self {
        let as_compiled = |it| switched_off::remove(workspace.project(), it);
        let changes = &Vec::from_iter(changes.iter().map(as_compiled));
        if !changes.iter().any(Change::may_lose_data) {
            return Self::default();
        }
        let allowed = allowed();
        let is_allowed = |it: &Change| allowed.has(&notes::key_of_all(&it.path));
        if changes
            .iter()
            .all(|it| is_allowed(it) || !it.may_lose_data())
        {
            return Self::default();
        }
        let search = |reader: &Reader, findings: &mut Self| {
            Review::new(reader, changes, allowed).run(&mut findings.losses)
        };
        Self {
            scripts: changes.iter().map(|it| it.path.clone()).collect(),
            ..Self::gather(workspace, extent, search)
        }
    }

    fn is_cut_short(&self) -> bool {
        self.ran_out_of_time || self.losses.len() >= MAX_LOSSES
    }

    fn descriptions(&self) -> Vec<String> {
        let ending = match self.ran_out_of_time {
            true => {
                "There was no time to search all scenes and assets. The files that were read are remembered, so try again."
            }
            false => "More may be affected. Call find_references for each member to list its uses.",
        };
        let losses = self.losses.iter().map(|it| it.description.clone());
        (losses.chain(self.is_cut_short().then(|| ending.to_owned()))).collect()
    }

    /// Builds the refusal, if there is anything to report. `outcome` says what was not done, and
    /// `how_to_proceed` says how to do it anyway.
    fn refusal(&self, outcome: &str, how_to_proceed: &str) -> Option<Failure> {
        let all = self.descriptions();
        let first = all.get(..all.len().min(MAX_LOSSES_IN_MESSAGE));
        let first = first.filter(|it| !it.is_empty())?;
        let more = match all.len() > first.len() {
            true => " data.losses has more.",
            false => "",
        };
        let is_by_name = |it: &Loss| LOSSES_BY_NAME.iter().any(|kind| it.key.starts_with(kind));
        let renaming = match self.losses.iter().any(is_by_name) {
            true => {
                " For a rename, keep the old name and call rename_symbol, which changes the assets too."
            }
            false => "",
        };
        let message = format!(
            "{outcome} {}{more}{renaming} {how_to_proceed}",
            first.join(" ")
        );
        let data = json!({"losses": all, "assets": self.assets()});
        Some(refusal(Code::WouldLoseData, message, data))
    }

    fn assets(&self) -> Vec<&String> {
        let assets: IndexSet<&String> = self.losses.iter().flat_map(|it| &it.assets).collect();
        assets.into_iter().take(MAX_LISTED_ASSETS).collect()
    }

    /// Remembers that these losses are allowed, so that they block no refresh and no later edit.
    fn allow(&self, workspace: &Workspace) {
        let scripts = self.scripts.iter().filter(|_| self.is_cut_short());
        let keys = self.losses.iter().map(|it| it.key.clone());
        notes::allow(
            workspace,
            keys.chain(scripts.map(|it| notes::key_of_all(it))),
        );
    }
}

/// Checks one call for data loss. If the call may proceed, each method returns the warnings for its reply.
#[derive(Clone, Copy)]
pub struct Guard<'g> {
    pub workspace: &'g Workspace,
    pub allows_loss: bool,
    /// The call changes nothing, so the guard must not record anything.
    pub preview: bool,
}

impl LossGuard for Guard<'_> {
    fn check_edit(&self, path: &str, old: &Script, new: &Script) -> Result<Vec<String>, Failure> {
        self.edit(path, old, new)
    }

    fn check_deletion(&self, path: &str) -> Result<Vec<String>, Failure> {
        self.deletion(path)
    }
}

impl Guard<'_> {
    fn edit(&self, path: &str, old: &Script, new: &Script) -> Result<Vec<String>, Failure> {
        let (before, after) = (Version::of(old), Version::of(new));
        let earlier = self.members_before(path, &before, &after);
        let change = Change::new(path, earlier.clone(), after.following(&earlier));
        // A script with syntax errors is compared with an older version, and some of those losses may already
        // have been allowed.
        let allowed = || match before.is_whole() {
            true => Allowed::default(),
            false => Allowed::load(self.workspace.project()),
        };
        let findings =
            Findings::of_changes(self.workspace, &[change], Some(Extent::Scripts), allowed);
        let warnings = self.decide(
            findings,
            "Nothing was written, because assets would lose data.",
        )?;
        if !self.preview && before.is_whole() != after.is_whole() {
            let last_whole = before.is_whole().then_some(&old.document.bytes[..]);
            notes::keep_last_whole(self.workspace.project(), path, last_whole);
        }
        Ok(warnings)
    }

    /// Judges the deletion of a script, another asset or a folder, which must still exist.
    pub fn deletion(&self, path: &str) -> Result<Vec<String>, Failure> {
        let mut findings = Findings::gather(
            self.workspace,
            Some(Extent::AllAssets),
            |reader, findings| {
                let path = reader.index.spelling_of(path).unwrap_or(path.to_owned());
                let mut changes = self.deleted_scripts(reader, &path)?;
                let relocate = |it: String| (!is_within(&it, &path)).then_some(it);
                changes.extend(changes_of_assembly(reader, relocate)?);
                findings.scripts = changes.iter().map(|it| it.path.clone()).collect();
                Review::new(reader, &changes, Allowed::default())
                    .run_deletion(&path, &mut findings.losses)
            },
        );
        if findings.ran_out_of_time {
            findings.scripts.push(path.to_owned());
        }
        let (scripts, has_losses) = (findings.scripts.clone(), !findings.losses.is_empty());
        let warnings = self.decide(
            findings,
            "Nothing was deleted, because assets would lose data.",
        )?;
        if has_losses && !self.preview {
            notes::allow(
                self.workspace,
                scripts.iter().map(|it| notes::key_of_all(it)),
            );
        }
        Ok(warnings)
    }

    /// Judges moves of scripts, assembly definitions or folders, which must not have moved yet.
    pub fn moving(&self, moves: &[Move]) -> Result<Vec<String>, Failure> {
        let relocation = Relocation::of(moves);
        let findings =
            Findings::gather(self.workspace, Some(Extent::Scripts), |reader, findings| {
                let changes = changes_of_assembly(reader, |path| Some(relocation.apply(&path)))?;
                findings.scripts = changes.iter().map(|it| it.path.clone()).collect();
                Review::new(reader, &changes, Allowed::default()).run(&mut findings.losses)
            });
        self.decide(
            findings,
            "Nothing was moved, because assets would lose data.",
        )
    }

    fn deleted_scripts(&self, reader: &Reader, path: &str) -> Result<Vec<Change>, Failure> {
        let inside = (reader.index.entries()).filter(|it| is_within(it.folder_path, path));
        let files = reader.index.entry(path).into_iter().chain(inside);
        let mut changes = Vec::new();
        for script in files.filter(|it| it.has_extension(&["cs"])) {
            reader.deadline.check()?;
            let bytes = text::read_bytes(&script.place()).unwrap_or_default();
            let (path, before) = (script.path(), Version::of(&Script::new(bytes)));
            let members = self.members_before(&path, &before, &Version::default());
            changes.push(Change::new(&path, members, Arc::default()));
        }
        Ok(changes)
    }

    /// Returns what a script declares before a change, including the members that a syntax error hides from
    /// the parser.
    fn members_before(&self, path: &str, before: &Version, after: &Version) -> Arc<Declarations> {
        if before.is_whole() {
            return before.declarations.clone();
        }
        let remembered = notes::last_whole(self.workspace.project(), path)
            .or_else(|| compiled::copy_of(self.workspace.project(), path));
        match remembered {
            Some(bytes) => before.with_all_of(&Script::new(bytes).declarations()),
            None => before.preceding(after, path),
        }
    }

    fn decide(&self, findings: Findings, outcome: &str) -> Result<Vec<String>, Failure> {
        let how_to_proceed = "To accept the loss, repeat the call with allow_data_loss: true.";
        match findings.refusal(outcome, how_to_proceed) {
            Some(refusal) if !self.allows_loss => return Err(refusal),
            Some(_) if !self.preview => findings.allow(self.workspace),
            _ => {}
        }
        Ok(findings.descriptions())
    }
}

/// Returns the scripts that end up in another assembly. `relocate` returns each file's new path, or `None`
/// for a deleted file.
fn changes_of_assembly(
    reader: &Reader,
    relocate: impl Fn(String) -> Option<String>,
) -> Result<Vec<Change>, Failure> {
    let before = Assemblies::in_index(reader.index, Some);
    let after = Assemblies::in_index(reader.index, &relocate);
    let mut changes = Vec::new();
    for script in (reader.index.entries()).filter(|it| it.has_extension(&["cs"])) {
        let path = script.path();
        let later = relocate(path.clone()).and_then(|it| after.of(&it));
        let assembly = AssemblyMove::between(before.of(&path), later);
        if assembly.is_some() {
            reader.deadline.check()?;
            let bytes = text::read_bytes(&script.place()).unwrap_or_default();
            let members = Version::of(&Script::new(bytes)).declarations.clone();
            changes.push(Change {
                assembly,
                ..Change::new(&path, members.clone(), members)
            });
        }
    }
    Ok(changes)
}
