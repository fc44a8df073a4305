//! Checks the commands and prompts that the Editor's scripts publish, and makes the catalogue of them.

use std::sync::Arc;

use serde_json::Value;

use super::{KEY_ARGUMENT, Registry, arguments, schema};
use crate::editor::catalogue::{
    Catalogue, Command, Kind, NAME_RULE, Problem, Prompt, is_valid_name,
};
use crate::reply::quoted;

/// Builds the catalogue from what the scripts found, leaving out each faulty command. It also
/// returns the positions in `found` of the accepted commands. Of two with one name, the later wins.
pub fn catalogue(
    registry: &Registry,
    found: Vec<Command>,
    prompts: Vec<Prompt>,
    problems: Vec<Problem>,
) -> (Catalogue, Vec<usize>) {
    let mut accepted = Vec::new();
    let mut catalogue = Catalogue {
        problems,
        ..Catalogue::default()
    };
    for (position, command) in found.into_iter().enumerate() {
        let (name, source) = (command.own_name().to_owned(), command.source.clone());
        let mut report = |message: String| {
            let (name, source) = (name.clone(), source.clone());
            catalogue.problems.push(Problem {
                name,
                source,
                message,
            });
        };
        let Some(command) = accept(registry, command, &mut report) else {
            continue;
        };
        accepted.push(position);
        let same_address = |other: &Arc<Command>| other.uri.is_some() && other.uri == command.uri;
        let rival = (catalogue
            .commands
            .values()
            .find(|other| same_address(other)))
        .map(|rival| rival.name.clone())
        .and_then(|name| catalogue.commands.shift_remove(&name));
        let namesake = (catalogue.commands).insert(command.name.clone(), Arc::new(command));
        for earlier in rival.into_iter().chain(namesake).filter(|it| !it.built_in) {
            report(replaced(&earlier.source));
        }
    }
    for prompt in prompts {
        let (name, source) = (prompt.name.clone(), prompt.source.clone());
        let fault = match is_valid_name(&name) {
            true => (catalogue.prompts.insert(name.clone(), prompt)).map(|it| replaced(&it.source)),
            false => Some(format!("its name must be {NAME_RULE}. Rename it.")),
        };
        catalogue.problems.extend(fault.map(|message| Problem {
            name,
            source,
            message,
        }));
    }
    (catalogue, accepted)
}

/// Returns the command with its schema ready for checking calls, or `None` if it is faulty.
pub(super) fn accept(
    registry: &Registry,
    mut command: Command,
    report: &mut impl FnMut(String),
) -> Option<Command> {
    if let Some(fault) = fault(registry, &command) {
        report(fault);
        return None;
    }
    convert_defaults(&mut command.schema, report);
    // The package generates every handler's schema, even for a handler that the project defines.
    if command.built_in || command.kind == Kind::Handler {
        schema::mark_as_own(&mut command.schema);
    }
    Some(command)
}

fn replaced(source: &str) -> String {
    format!("{source} has the same name and is replaced. Rename one of them.")
}

fn fault(registry: &Registry, command: &Command) -> Option<String> {
    if let Some(uri) = &command.uri {
        if registry.resources().iter().any(|own| own.uri == uri) {
            return Some("its address belongs to a built-in resource. Change it.".to_owned());
        }
        if !uri.contains(':') || uri.contains(char::is_whitespace) {
            return Some("its address is not a URI. Give one such as unity://my-data.".to_owned());
        }
    }
    if command.kind == Kind::ResourceHandler {
        return None;
    }
    // A built-in command of that name is the part of the Rust tool that runs in the Editor.
    if registry.find(&command.name).is_some() && !command.built_in {
        return Some("its name belongs to a built-in tool. Rename it.".to_owned());
    }
    if !is_valid_name(&command.name) {
        return Some(format!("its name must be {NAME_RULE}. Rename it."));
    }
    let (name, _) = schema::properties(&command.schema)
        .find(|(name, _)| !is_valid_name(name) || *name == KEY_ARGUMENT)?;
    Some(format!(
        "its parameter {} must be {NAME_RULE}, and not {KEY_ARGUMENT}. Rename it.",
        quoted(name)
    ))
}

/// `ToolParameter.DefaultValue` is text, whatever the parameter's type.
fn convert_defaults(schema: &mut Value, report: &mut impl FnMut(String)) {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (name, node) in properties.into_iter().flatten() {
        convert_defaults(node, report);
        if let Some(items) = node.get_mut("items") {
            convert_defaults(items, report);
        }
        let Some(text) = node
            .as_object_mut()
            .and_then(|node| node.shift_remove("default"))
        else {
            continue;
        };
        let is_blank = text == "" || text == "null";
        match arguments::convert(node, text, name) {
            Ok(value) => node["default"] = value,
            Err(_) if is_blank => {}
            Err(failure) => report(format!("a DefaultValue is ignored. {failure}")),
        }
    }
}
