//! The commands `unity-mcp GROUP SUBCOMMAND …`, as in MCP for Unity's CLI. They come from the tools' schemas and from
//! `groups/table.txt`.

mod flags;
mod table;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeSet;
use std::io::IsTerminal;

use anyhow::{bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches};
use regex::Regex;
use serde_json::{Value, json};

use self::flags::Flags;
use self::table::{GROUPS, Group, NO_TOOL, Subcommand};
use super::call::{flags_in, properties_of};
use super::output::print_line;
use super::session::Session;
use super::{Globals, editor};
use crate::reply::{Code, Object, suggestion};

/// This group also has commands of its own, so the table's rows are added to it one by one.
const EDITOR: &str = "editor";
const WORDS: &str = "ARGUMENTS";

/// A group and the words after it. They are read only once the tool's schema has been fetched.
pub struct Invocation {
    group: &'static Group,
    words: Vec<String>,
    /// How many of the words clap has left unread at the end of the command line.
    pub unread: usize,
}

/// Adds the groups to the program, or else the table's subcommands to `editor`.
pub struct Commands<const IN_EDITOR: bool>(pub Invocation);

impl<const IN_EDITOR: bool> Commands<IN_EDITOR> {
    fn names() -> BTreeSet<&'static str> {
        match Group::named(EDITOR).filter(|_| IN_EDITOR) {
            Some(editor) => editor.spelt_out().collect(),
            None => (GROUPS.iter().map(|it| it.name).filter(|it| *it != EDITOR)).collect(),
        }
    }

    pub fn summary() -> String {
        let names = Vec::from_iter(Self::names()).join(", ");
        match IN_EDITOR {
            true => format!("More commands: {names}."),
            false => format!("Groups of commands, each of which lists its own: {names}."),
        }
    }
}

impl<const IN_EDITOR: bool> clap::Subcommand for Commands<IN_EDITOR> {
    fn augment_subcommands(parent: clap::Command) -> clap::Command {
        let commands = Self::names().into_iter().map(|name| {
            let about = match IN_EDITOR {
                true => "A short form of manage_editor".to_owned(),
                false => format!("`unity-mcp {name}` lists the subcommands, and each has --help"),
            };
            let words = Arg::new(WORDS).num_args(0..).trailing_var_arg(true);
            let command = clap::Command::new(name).about(about).hide(true);
            command.arg(words.allow_hyphen_values(true))
        });
        parent.subcommands(commands)
    }

    fn augment_subcommands_for_update(parent: clap::Command) -> clap::Command {
        Self::augment_subcommands(parent)
    }

    fn has_subcommand(name: &str) -> bool {
        Self::names().contains(name)
    }
}

impl<const IN_EDITOR: bool> clap::FromArgMatches for Commands<IN_EDITOR> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let missing = || clap::Error::new(ErrorKind::MissingSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(missing)?;
        let group = Group::named(if IN_EDITOR { EDITOR } else { name }).ok_or_else(missing)?;
        let mut words = Vec::from_iter(matches.get_many(WORDS).into_iter().flatten().cloned());
        let unread = words.len();
        if IN_EDITOR {
            words.insert(0, name.to_owned());
        }
        Ok(Self(Invocation {
            group,
            words,
            unread,
        }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Invocation {
    /// The short flags that mean something else after this subcommand than before the group.
    pub fn own_short_flags(&self) -> Vec<String> {
        let subcommand = self.group.split(&self.words);
        let items = subcommand.into_iter().flat_map(|(it, _)| it.items);
        Vec::from_iter(items.filter_map(|item| Some(format!("-{}", item.short?))))
    }
}

pub async fn run(globals: &Globals, invocation: Invocation) -> anyhow::Result<bool> {
    let group = invocation.group;
    let Some((subcommand, words)) = group.split(&invocation.words) else {
        let properties = match Session::open(globals) {
            Ok(session) => schema_of(&session, group.tool).await,
            Err(_) => None,
        };
        print_line(&format!(
            "Usage: unity-mcp {} SUBCOMMAND [--help]\n\nSubcommands: {}",
            group.name,
            Vec::from_iter(subcommands(group, properties.as_ref())).join(", ")
        ));
        return Ok(true);
    };
    let name = format!("unity-mcp {} {}", group.name, subcommand.name);
    if let Some(reason) = subcommand.reason_for_absence {
        bail!(
            "this package has no `{} {}`. {reason}",
            group.name,
            subcommand.name
        );
    }

    if subcommand.tool == NO_TOOL {
        refuse_name(group, &subcommand.name, None);
    }

    let session = Session::open(globals)?;
    let properties = schema_of(&session, subcommand.tool).await;
    let known = (properties.as_ref()).and_then(|all| for_action(all, &subcommand));
    let is_misspelt = properties.is_some()
        && known.is_none()
        && group.spelt_out().all(|it| it != subcommand.name);
    let flags = Flags::new(
        &subcommand,
        known.unwrap_or_else(|| guessed(&subcommand, words)),
    );
    let parsed = flags
        .command(name.clone())
        .try_get_matches_from(flags.respell(words));
    let given = match parsed {
        Ok(given) => given,
        Err(_) if is_misspelt => refuse_name(group, &subcommand.name, properties.as_ref()),
        Err(usage) => usage.exit(),
    };

    let mut arguments = flags.arguments(&given)?;
    if let Some(action) = &subcommand.action {
        arguments["action"] = action.as_str().into();
    }
    if flags.must_ask(&given) {
        confirm(&format!("{name} {}", words.join(" ")))?;
    }
    // An action that the catalogue lacks is sent too, because the server knows whether a missing package has it.
    let reply = session.call(subcommand.tool, arguments).await?;
    if is_misspelt && reply["code"] == Code::InvalidArgument.as_str() {
        refuse_name(group, &subcommand.name, properties.as_ref());
    }
    let format = given.get_one("format").copied().unwrap_or(globals.format());
    Ok(editor::print_as_command(format, reply))
}

fn refuse_name(group: &Group, name: &str, properties: Option<&Object>) -> ! {
    let names = Vec::from_iter(subcommands(group, properties));
    let nearest = suggestion(name, names.iter().map(String::as_str));
    let message = format!(
        "there is no subcommand '{name}'.{nearest} They are: {}\n",
        names.join(", ")
    );
    clap::Error::raw(ErrorKind::InvalidSubcommand, message).exit()
}

async fn schema_of(session: &Session, tool: &str) -> Option<Object> {
    session.describe(tool).await.as_ref().map(properties_of)
}

fn actions_in(properties: &Object) -> impl Iterator<Item = &str> {
    let actions = properties
        .get("action")
        .and_then(|it| it["enum"].as_array());
    actions.into_iter().flatten().filter_map(Value::as_str)
}

/// Returns the table's subcommands, and the actions that none of them stands for.
fn subcommands(group: &Group, properties: Option<&Object>) -> BTreeSet<String> {
    let named = group.spelt_out().map(|name| group.subcommand(name));
    let named = Vec::from_iter(named.filter(|it| it.reason_for_absence.is_none()));
    let is_unnamed = |action: &&str| named.iter().all(|it| it.action.as_deref() != Some(action));
    let actions = properties.into_iter().flat_map(actions_in);
    let derived = actions.filter(is_unnamed).map(|it| it.replace('_', "-"));
    derived
        .chain(named.iter().map(|it| it.name.clone()))
        .collect()
}

/// Returns the arguments that apply to the subcommand's action, or `None` if the tool has no such action.
fn for_action(properties: &Object, subcommand: &Subcommand) -> Option<Object> {
    let mut own = properties.clone();
    let Some(action) = &subcommand.action else {
        return Some(own);
    };
    actions_in(properties).find(|it| it == action)?;
    // A published schema has no keyword for an argument's actions, so they end its description.
    let actions = Regex::new(r" ?\((?:Needed by|For): ([^()]*)\)$").ok()?;
    own.retain(|_, node| {
        let description = node["description"].as_str().unwrap_or_default().to_owned();
        node["description"] = actions.replace(&description, "").into();
        let found = actions.captures(&description);
        found.is_none_or(|it| it[1].split(", ").any(|it| it == action))
    });
    Some(own)
}

/// Stands in for the schema while the server does not have it, as before the Editor has loaded its scripts.
fn guessed(subcommand: &Subcommand, words: &[String]) -> Object {
    let mut properties = flags_in(words);
    let arguments = subcommand.items.iter().flat_map(|it| it.arguments());
    properties.extend(arguments.map(|it| (it.to_owned(), Value::Null)));
    for node in properties.values_mut() {
        *node = json!({ "is_guessed": true });
    }
    properties
}

fn confirm(command: &str) -> anyhow::Result<()> {
    let input = std::io::stdin();
    ensure!(
        input.is_terminal(),
        "this deletes something, and there is no terminal to ask on. Add --force"
    );
    eprint!("Run `{command}`? [y/N] ");
    let mut answer = String::new();
    input.read_line(&mut answer)?;
    ensure!(
        answer.trim_start().starts_with(['y', 'Y']),
        "nothing was deleted"
    );
    Ok(())
}
