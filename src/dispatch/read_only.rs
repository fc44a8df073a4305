//! The rule for calls that clients run without approval: they must not write.

use super::{Dispatcher, Registry, Tool};
use crate::reply::{Code, Failure, Object};

/// This is part of every admission, since a reload may change a tool while its call is queued.
pub(super) fn require(registry: &Registry, tool: &Tool, arguments: &Object) -> Result<(), Failure> {
    let advice = match tool {
        _ if tool.only_reads(arguments) => {
            let mut extensions = registry.extensions_of(tool.name());
            match extensions.find_map(|it| it.not_read_only?(arguments)) {
                Some(advice) => format!(" {advice}"),
                None => return Ok(()),
            }
        }
        Tool::Editor(command) if !command.read_only_actions.is_empty() => {
            format!(
                " Its reading actions are: {}.",
                command.read_only_actions.join(", ")
            )
        }
        _ => String::new(),
    };
    let message = format!(
        "This call of '{}' may change something, so execute_read_only did not run it. \
         Call the tool directly, or through execute_custom_tool.{advice}",
        tool.name()
    );
    Err(Failure::new(Code::NotReadOnly, message))
}

/// Returns the sentence that is added to a listed tool's description, so that a model learns how to
/// read without approval.
pub fn pointer(tool: &Tool) -> &'static str {
    match tool {
        Tool::Editor(command) if command.built_in && !command.read_only_actions.is_empty() => {
            " To only read, use execute_read_only."
        }
        _ => "",
    }
}

impl Dispatcher {
    /// Whether a call is safe in a project that may not be the intended one. A batch counts as a write.
    pub fn is_known_to_only_read(&self, tool: &str, arguments: &Object) -> bool {
        if let Some(call) = self.registry.inner_call(tool, arguments) {
            return call.must_only_read || self.is_known_to_only_read(&call.tool, &call.arguments);
        }
        self.find(tool).is_some_and(|tool| {
            let checked = tool.check(arguments.clone());
            require(self.registry, &tool, checked.as_ref().unwrap_or(arguments)).is_ok()
        })
    }
}
