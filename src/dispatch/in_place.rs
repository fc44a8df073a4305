//! Admits a call that a script in the Editor runs by itself, through `CommandRegistry`.

use std::sync::Arc;

use super::{Call, Registry, Tool, admission, publishing, schema};
use crate::editor::catalogue::{Command, is_among};
use crate::project::settings::Settings;
use crate::reply::{Code, Failure, Object};

const ALLOWS_LOSS: &str = "allow_data_loss";

/// Returns the arguments as the handler must get them. The script holds the main thread, so a call that needs the
/// server's help as it runs is refused. This works with no server.
pub fn admit(
    registry: &Registry,
    settings: &Settings,
    command: Command,
    arguments: Object,
) -> Result<Object, Failure> {
    let name = command.name.clone();
    let needs_server = |code: Code, cause: &str| {
        let message =
            format!("This call of '{name}' {cause}. Make it through an MCP client or the CLI.");
        Failure::new(code, message)
    };
    let command = publishing::accept(registry, command, &mut drop)
        .map(Arc::new)
        .filter(|_| !registry.is_internal(&name));
    let command = command.ok_or_else(|| needs_server(Code::UnknownTool, "cannot run in place"))?;
    let call = Call::unchecked(name.clone(), arguments);
    let arguments = admission::permit(registry, settings, &Tool::Editor(command.clone()), &call)?;
    if command.built_in && is_among(&command.polled_actions, &arguments) {
        return Err(needs_server(
            Code::Unsupported,
            "is a job that the server must follow",
        ));
    }

    let mut extensions = registry.extensions_of(&name);
    let is_watched = extensions.any(|it| {
        (it.guard.is_some() || it.interceptor.is_some())
            && !it.guards_itself.is_some_and(|when| when(&arguments))
    });
    let action = arguments.get("action").and_then(|it| it.as_str());
    let may_lose_data = command.schema["properties"]
        .get(ALLOWS_LOSS)
        .is_some_and(|node| schema::applies_to(node, action));
    let is_set = |flag: &str| arguments.get(flag).is_some_and(|it| it == true);
    if is_watched && may_lose_data && !is_set(ALLOWS_LOSS) && !is_set("preview") {
        let cause =
            "may lose data, which only the server can check, and does not have allow_data_loss";
        return Err(needs_server(Code::WouldLoseData, cause));
    }
    Ok(arguments)
}
