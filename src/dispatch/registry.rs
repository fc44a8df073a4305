//! What the families of tools have declared. It is built once, and needs no running server.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::OptionalPackages;
use super::{Dispatcher, Extension, Role, RustResource, RustTool};
use crate::editor::job::Job;
use crate::reply::{Failure, Object};

/// Everything that one folder of `src/tools/` offers.
pub struct Family {
    group: &'static str,
    tools: Vec<RustTool>,
    resources: Vec<RustResource>,
    extensions: Vec<Extension>,
    exclusive_jobs: Vec<FindExclusiveJob>,
    state_sections: Vec<StateSection>,
}

type FindExclusiveJob = fn(&Dispatcher) -> Option<ExclusiveJob>;
/// The name of a field of the Editor's state resource, and the function that gives its value.
type StateSection = (&'static str, fn(&Dispatcher) -> Value);

/// A job that has the Editor to itself, as a test run does. Built-in tools change nothing meanwhile.
pub struct ExclusiveJob {
    pub job: Arc<Job>,
    /// What the state resource calls this phase.
    pub phase: &'static str,
    /// Completes the sentence "The Editor is".
    pub activity: &'static str,
    /// Makes the refusal for a call to the named tool.
    pub refuse: fn(&Job, &str) -> Failure,
}

impl Family {
    /// The family's unlisted tools belong to `group`. Its listed ones belong to `core`.
    pub fn new(group: &'static str) -> Self {
        Self {
            group,
            tools: Vec::new(),
            resources: Vec::new(),
            extensions: Vec::new(),
            exclusive_jobs: Vec::new(),
            state_sections: Vec::new(),
        }
    }

    pub fn add(&mut self, mut tool: RustTool) {
        if tool.unlisted {
            tool.group = self.group;
        }
        self.tools.push(tool);
    }

    pub fn add_resource(&mut self, resource: RustResource) {
        self.resources.push(resource);
    }

    pub fn add_extension(&mut self, extension: Extension) {
        self.extensions.push(extension);
    }

    pub fn add_exclusive_job(&mut self, find: FindExclusiveJob) {
        self.exclusive_jobs.push(find);
    }

    /// Adds a field to the Editor's state resource.
    pub fn add_state_section(&mut self, name: &'static str, report: fn(&Dispatcher) -> Value) {
        self.state_sections.push((name, report));
    }
}

pub struct Registry {
    tools: IndexMap<&'static str, RustTool>,
    resources: Vec<RustResource>,
    extensions: Vec<Extension>,
    exclusive_jobs: Vec<FindExclusiveJob>,
    state_sections: Vec<StateSection>,
    editor_tools: &'static str,
    pub optional_packages: OptionalPackages,
}

impl Registry {
    /// `editor_tools` names the package's C# tools, one on each line.
    pub fn new(
        families: Vec<Family>,
        editor_tools: &'static str,
        optional_packages: OptionalPackages,
    ) -> Self {
        let mut registry = Self {
            tools: IndexMap::new(),
            resources: Vec::new(),
            extensions: Vec::new(),
            exclusive_jobs: Vec::new(),
            state_sections: Vec::new(),
            editor_tools,
            optional_packages,
        };
        for family in families {
            for tool in family.tools {
                let name = tool.name;
                assert!(
                    registry.tools.insert(name, tool).is_none(),
                    "two tools are called {name}"
                );
            }
            registry.resources.extend(family.resources);
            registry.extensions.extend(family.extensions);
            registry.exclusive_jobs.extend(family.exclusive_jobs);
            registry.state_sections.extend(family.state_sections);
        }
        registry
    }

    pub fn state_sections(&self) -> &[StateSection] {
        &self.state_sections
    }

    /// Returns the name of the tool that plays `role`.
    pub fn name_of(&self, role: Role) -> &'static str {
        let tool = self.tools().find(|tool| tool.role == Some(role));
        tool.expect("one tool declares each role").name
    }

    /// Whether a call goes to the tool that plays `role`, directly or through a wrapper.
    pub fn calls(&'static self, role: Role, tool: &str, arguments: &Object) -> bool {
        let tool = self.find(&self.unwrapped(tool, arguments).0);
        tool.is_some_and(|tool| tool.role == Some(role))
    }

    /// Whether the tool asks about a job that exists already, or cancels one.
    pub fn follows_a_job(&self, tool: &str) -> bool {
        self.find(tool).is_some_and(|tool| tool.follows_a_job)
    }

    /// Whether a call is safe to repeat, because it only reads and never reaches the Editor's main
    /// thread. Any call there could crash the Editor.
    pub fn needs_no_key(&'static self, tool: &str, arguments: &Object) -> bool {
        let (tool, arguments) = self.unwrapped(tool, arguments);
        self.find(&tool).is_some_and(|tool| {
            !tool.uses_main_thread && (tool.read_only || (tool.only_reads)(&arguments))
        })
    }

    pub fn tools(&self) -> impl Iterator<Item = &RustTool> {
        self.tools.values()
    }

    pub(super) fn find(&self, name: &str) -> Option<&RustTool> {
        self.tools.get(name)
    }

    pub(super) fn resources(&self) -> &[RustResource] {
        &self.resources
    }

    pub(super) fn exclusive_jobs(&self) -> impl Iterator<Item = FindExclusiveJob> {
        self.exclusive_jobs.iter().copied()
    }

    pub(super) fn extensions_of(&self, command: &str) -> impl Iterator<Item = &Extension> {
        (self.extensions.iter()).filter(move |it| it.command == command)
    }

    /// Whether clients cannot call this C# command, because it is a part of a Rust tool.
    pub(super) fn is_internal(&self, command: &str) -> bool {
        self.tools.contains_key(command)
            || self.extensions_of(command).any(|it| it.internal.is_some())
    }

    /// Whether the package has a C# tool of this name. A project that was never opened in Unity has
    /// no catalogue that could tell.
    pub(super) fn is_editor_tool(&self, name: &str) -> bool {
        self.editor_tools.lines().any(|known| known == name)
    }
}
