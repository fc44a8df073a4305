//! Takes a call from its name and arguments to its reply. It knows no transport and no family of
//! tools: what it needs to know about a tool, it reads in the [`Registry`].

mod activity;
mod admission;
pub mod arguments;
pub mod batch;
mod call;
mod caller;
mod context;
mod declaration;
mod editor_calls;
mod extension;
pub mod follow;
pub mod in_place;
pub mod instances;
mod keys;
mod listing;
mod memory_budget;
mod optional_packages;
mod placeholders;
mod prompts;
pub mod publishing;
mod read_only;
mod registry;
mod resources;
pub mod schema;
mod short_names;
pub mod status;
mod switches;
mod tool;
mod wrappers;

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use self::activity::Activity;
use self::short_names::listed_name;
use crate::assets::index::SharedIndex;
use crate::editor::{Editor, unsaved_scenes};
use crate::project::settings::SettingsFile;
use crate::project::{Project, Workspace};

pub use self::admission::{HOW_TO_LAUNCH, no_editor, switched_off, token_required};
pub use self::caller::{Call, Caller, Departure, Reach};
pub use self::context::{Context, FILE_TOOL_THREADS};
pub use self::declaration::{Role, RustTool, typed};
pub use self::editor_calls::EditorCall;
pub use self::extension::Extension;
pub use self::keys::KEY_ARGUMENT;
pub use self::listing::{GroupChoices, ListChanges, Listing};
pub use self::memory_budget::{MemoryBudget, Reservation, VALUE_BYTES};
pub use self::optional_packages::OptionalPackages;
pub use self::registry::{ExclusiveJob, Family, Registry};
pub use self::resources::{REPLY_PARTS, RustResource};
pub use self::switches::switches;
pub use self::tool::Tool;

/// Serves the tools, resources and prompts of one project.
pub struct Dispatcher {
    pub project: Project,
    pub settings: SettingsFile,
    pub editor: Arc<Editor>,
    pub workspace: Workspace,
    pub activity: Activity,
    pub group_choices: GroupChoices,
    pub registry: &'static Registry,
    file_threads: Arc<Semaphore>,
    /// Limits the memory that the arguments of open jobs take.
    argument_budget: MemoryBudget,
    family_states: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Dispatcher {
    pub fn new(registry: &'static Registry, project: Project, editor: Editor) -> Self {
        let (workspace, editor) = (editor.workspace.clone(), Arc::new(editor));
        workspace
            .cache::<SharedIndex>()
            .get_unsaved_from(unsaved_scenes::source(&editor));
        Self {
            settings: SettingsFile::of(&project),
            workspace,
            project,
            editor,
            activity: Activity::default(),
            group_choices: GroupChoices::default(),
            registry,
            file_threads: Arc::new(Semaphore::new(FILE_TOOL_THREADS)),
            argument_budget: MemoryBudget::default(),
            family_states: Mutex::default(),
        }
    }

    /// Returns a family's state, which is created on first use and lasts as long as the server.
    /// The type is the key, so a family that keeps the type private also keeps its state private.
    pub fn state<State: Default + Send + Sync + 'static>(&self) -> Arc<State> {
        let mut states = self.family_states.lock();
        let state = states
            .entry(TypeId::of::<State>())
            .or_insert_with(|| Arc::new(State::default()));
        state
            .clone()
            .downcast()
            .expect("each state is stored under its own type")
    }

    /// Returns the job that has the Editor to itself at this moment, if there is one.
    pub fn exclusive_job(&self) -> Option<ExclusiveJob> {
        self.registry.exclusive_jobs().find_map(|find| find(self))
    }

    /// Returns every tool that can be called, whether or not it is listed or switched on.
    pub fn tools(&self) -> Vec<Tool> {
        let catalogue = self.editor.link.catalogue.current();
        let commands = (catalogue.commands.values())
            .filter(|command| !self.registry.is_internal(&command.name));
        (self.registry.tools().map(Tool::Rust))
            .chain(commands.cloned().map(Tool::Editor))
            .collect()
    }

    fn find(&self, name: &str) -> Option<Tool> {
        if let Some(tool) = self.registry.find(name) {
            return Some(Tool::Rust(tool));
        }
        let catalogue = self.editor.link.catalogue.current();
        let shortened = || (catalogue.commands.values()).find(|it| listed_name(&it.name) == name);
        let command = catalogue.commands.get(name).or_else(shortened).cloned();
        command
            .filter(|_| !self.registry.is_internal(name))
            .map(Tool::Editor)
    }
}

#[cfg(test)]
mod tests;
