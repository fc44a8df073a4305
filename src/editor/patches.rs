//! Remembers what `hot_reload` and `trace_method` have put into the loaded code. A patch lasts no longer than
//! its script domain.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Editor;
use super::output::Report;

#[derive(Clone, Default)]
pub struct Patched {
    /// The fingerprint of the scripts that the patched code equals. It is `None` if methods are only traced.
    pub scripts: Option<u64>,
    /// The text that each edited script had when it was patched.
    pub texts: BTreeMap<String, Vec<u8>>,
    /// The assemblies that have a redirected method.
    pub assemblies: Vec<String>,
    /// The full names of the methods whose bodies were edited.
    pub edited: Vec<String>,
    pub traces: Vec<Trace>,
}

#[derive(Clone)]
pub struct Trace {
    pub id: u32,
    /// The type and the member, as the caller named them.
    pub target: String,
    pub member: String,
    pub full_name: String,
}

#[derive(Default)]
pub struct Patches {
    proposed: Mutex<Arc<Patched>>,
    /// The patch in force, with the generation of the domain that applied it.
    applied: Mutex<Option<(Option<u32>, Arc<Patched>)>>,
}

impl Patched {
    pub fn is_empty(&self) -> bool {
        self.scripts.is_none() && self.traces.is_empty()
    }
}

impl Editor {
    /// Returns the patch in force, if there is one.
    pub fn patched(&self) -> Option<Arc<Patched>> {
        let (generation, patched) = self.patches.applied.lock().clone()?;
        (generation == self.link.generation() && !patched.is_empty()).then_some(patched)
    }

    /// Returns the fingerprint of the scripts whose edits are patched in.
    pub fn patched_scripts(&self) -> Option<u64> {
        self.patched()?.scripts
    }

    /// Describes the patch that is about to be sent. It counts from the moment when the Editor reports it, so
    /// neither a reload nor a cancelled call can make this record wrong.
    pub fn propose_patch(&self, patched: Arc<Patched>) {
        *self.patches.proposed.lock() = patched;
    }

    pub(super) fn follow_patches(&self, report: &Report) {
        let applied = match report {
            Report::PatchApplied => {
                let proposed = std::mem::take(&mut *self.patches.proposed.lock());
                Some((self.link.generation(), proposed))
            }
            Report::PatchRemoved => None,
            _ => return,
        };
        *self.patches.applied.lock() = applied;
    }
}
