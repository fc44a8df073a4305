//! A tool of either kind: one that runs in Rust, or a C# command that runs in the Editor.

use std::sync::Arc;

use serde_json::Value;

use super::declaration::CORE_GROUP;
use super::{Registry, RustTool, arguments};
use crate::editor::catalogue::{Command, Kind, is_among};
use crate::project::settings::{Section, Settings};
use crate::reply::{Code, Failure, Object};

/// Gemini CLI adds this argument to every tool for its own scheduler, and then sends it on.
pub const SCHEDULING_HINT: &str = "wait_for_previous";

#[derive(Clone)]
pub enum Tool {
    Rust(&'static RustTool),
    Editor(Arc<Command>),
}

impl Tool {
    pub fn name(&self) -> &str {
        match self {
            Self::Rust(tool) => tool.name,
            Self::Editor(command) => &command.name,
        }
    }

    pub fn description(&self) -> &str {
        match self {
            Self::Rust(tool) => tool.description,
            Self::Editor(command) => &command.description,
        }
    }

    pub fn schema(&self) -> &Value {
        match self {
            Self::Rust(tool) => &tool.schema,
            Self::Editor(command) => &command.schema,
        }
    }

    pub fn is_read_only(&self) -> bool {
        match self {
            Self::Rust(tool) => tool.read_only,
            Self::Editor(command) => command.read_only,
        }
    }

    pub fn only_reads(&self, arguments: &Object) -> bool {
        self.is_read_only()
            || match self {
                Self::Rust(tool) => (tool.only_reads)(arguments),
                Self::Editor(command) => is_among(&command.read_only_actions, arguments),
            }
    }

    pub fn is_undoable(&self, arguments: &Object) -> bool {
        matches!(self, Self::Editor(command) if is_among(&command.undoable_actions, arguments))
    }

    pub fn is_urgent(&self, arguments: &Object) -> bool {
        matches!(self, Self::Editor(command) if is_among(&command.urgent_actions, arguments))
    }

    pub fn is_resource(&self) -> bool {
        matches!(self, Self::Editor(command) if command.uri.is_some())
    }

    /// Control tools have no group, so that no client can hide them from itself.
    pub fn group(&self) -> Option<&str> {
        match self {
            Self::Rust(tool) if !tool.is_action() => None,
            Self::Rust(tool) => Some(tool.group),
            Self::Editor(command) => Some(command.group.as_deref().unwrap_or(CORE_GROUP)),
        }
    }

    pub fn is_listed_by_default(&self) -> bool {
        match self {
            Self::Rust(tool) => !tool.unlisted,
            Self::Editor(command) => !command.unlisted,
        }
    }

    pub fn declares(&self, argument: &str) -> bool {
        self.schema()["properties"].get(argument).is_some()
    }

    /// Returns the arguments as the handler will get them. Built-in tools take each in snake_case or in camelCase.
    pub fn check(&self, mut given: Object) -> Result<Object, Failure> {
        if !self.declares(SCHEDULING_HINT) {
            given.shift_remove(SCHEDULING_HINT);
        }
        if !matches!(self, Self::Editor(command) if !command.built_in) {
            given = arguments::spell_as_declared(self.schema(), given)?;
        }
        arguments::check(self.schema(), arguments::lift_nested(self.schema(), given)?)
    }

    /// Returns only the call's `action`, in its declared spelling, for decisions that are made before the
    /// full check.
    pub fn action_in(&self, given: &Object) -> Object {
        let action = given.get("action");
        let spelt = arguments::action_named(self.schema(), action).map(Value::String);
        let action = spelt.or_else(|| action.cloned());
        Object::from_iter(action.map(|it| ("action".to_owned(), it)))
    }

    pub fn runs_code(&self, registry: &Registry) -> bool {
        match self {
            Self::Rust(tool) => tool.runs_code,
            Self::Editor(command) => {
                command.runs_code || registry.extensions_of(&command.name).any(|it| it.runs_code)
            }
        }
    }

    /// Claude Code reads these from a tool's `_meta`.
    pub fn client_hints(&self) -> Object {
        let Self::Editor(command) = self else {
            return Object::new();
        };
        let size = command.max_result_chars.filter(|chars| *chars > 0);
        let hints = [
            (
                "anthropic/alwaysLoad",
                command.always_load.then_some(Value::Bool(true)),
            ),
            ("anthropic/maxResultSizeChars", size.map(Value::from)),
        ];
        (hints.into_iter())
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect()
    }

    pub fn is_handler(&self) -> bool {
        matches!(self, Self::Editor(command) if matches!(command.kind, Kind::Handler | Kind::ResourceHandler))
    }

    /// Returns the section and the name under which the settings switch this tool on or off.
    pub fn switch(&self) -> (Section, &str) {
        match self {
            Self::Editor(command) if command.uri.is_some() => {
                (Section::Resources, command.own_name())
            }
            _ => (Section::Tools, self.name()),
        }
    }

    pub fn is_enabled(&self, settings: &Settings) -> bool {
        let by_default = !matches!(self, Self::Editor(command) if !command.enabled_by_default);
        let (section, name) = self.switch();
        settings.switch(section, name).unwrap_or(by_default)
    }

    /// Callers of UnityMCP's typed methods expect the same code for every bad argument.
    pub fn with_compatible_code(&self, refusal: Failure) -> Failure {
        match self {
            Self::Editor(command)
                if command.kind == Kind::Method && refusal.code.as_str().ends_with("_argument") =>
            {
                Failure::new(Code::InvalidParams, refusal.message)
            }
            _ => refusal,
        }
    }
}
