//! Builds a subcommand's positionals and flags from the tool's schema and the table, and reads a command line with them.

use std::io::IsTerminal;

use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Value, json};

use super::table::{Item, Shape, Subcommand};
use super::values;
use crate::cli::call::{GLOBAL_FLAGS, expand, help_of};
use crate::cli::output::Format;
use crate::reply::Object;

pub struct Flags {
    /// The schemas of the arguments that the action takes.
    properties: Object,
    items: Vec<Item>,
}

impl Flags {
    pub fn new(subcommand: &Subcommand, properties: Object) -> Self {
        let applies = |item: &&Item| {
            item.is_positional() || item.arguments().all(|it| properties.contains_key(it))
        };
        let mut items = Vec::from_iter(subcommand.items.iter().filter(applies).cloned());
        let positionals = items.iter().filter(|it| it.is_positional());
        let mut taken = Vec::from_iter(positionals.flat_map(|it| it.paths.clone()));
        taken.push("action".to_owned());
        for (argument, node) in properties.iter().filter(|it| !taken.contains(it.0)) {
            let flag = Item {
                name: argument.replace('_', "-"),
                paths: vec![argument.clone()],
                ..Item::default()
            };
            let negation = (node["type"] == "boolean").then(|| Item {
                name: format!("no-{}", flag.name),
                value: Some("false"),
                ..flag.clone()
            });
            items.extend([flag].into_iter().chain(negation));
        }

        let reserved = GLOBAL_FLAGS.iter().filter_map(|it| it.strip_prefix("--"));
        let mut names = Vec::from_iter(reserved.chain(["help", "format"]).map(str::to_owned));
        let mut shorts = Vec::new();
        items.retain_mut(|item| {
            item.short = item.short.filter(|it| !shorts.contains(it));
            shorts.extend(item.short);
            let is_new = !names.contains(&item.name);
            names.push(item.name.clone());
            is_new
        });
        Self { properties, items }
    }

    pub fn command(&self, name: String) -> clap::Command {
        let has_short_f = self.items.iter().any(|it| it.short == Some("f"));
        let format = clap::arg!(--format <FORMAT>).value_parser(clap::value_parser!(Format));
        let shown = (self.items.iter()).filter(|it| it.shape != Shape::DefaultValue);
        clap::Command::new(name)
            .no_binary_name(true)
            .disable_help_flag(true)
            .args(shown.map(|item| self.argument(item)))
            .arg(format.short((!has_short_f).then_some('f')).hide(true))
            .arg(clap::arg!(--help).action(ArgAction::Help).hide(true))
    }

    /// Returns null for a place inside an argument, whose type is then guessed from the value.
    fn node(&self, item: &Item) -> &Value {
        let node = item.paths.first().and_then(|it| self.properties.get(it));
        node.unwrap_or(&Value::Null)
    }

    fn argument(&self, item: &Item) -> Arg {
        let node = self.node(item);
        let help = match (item.shape, item.value, item.paths.first()) {
            (Shape::SkipsQuestion, ..) => "Do not ask first".to_owned(),
            (_, _, None) => "Has no effect".to_owned(),
            (Shape::File, _, Some(path)) => format!("Reads {path} from this file"),
            (_, Some(value), Some(path)) => format!("Sets {path} to {value}"),
            (_, _, Some(path)) if node.is_null() => format!("Sets {path}"),
            _ => help_of(node),
        };
        let argument = Arg::new(item.name.clone()).help(help);
        if item.is_positional() {
            let argument = (argument.required(!item.is_optional)).allow_negative_numbers(true);
            return match item.shape {
                Shape::KeyAndValue => argument.value_names(["KEY", "VALUE"]).num_args(2),
                Shape::Assignment | Shape::RemainingWords => argument.num_args(1..),
                _ => argument,
            };
        }
        let letter = item.short.and_then(|it| it.parse::<char>().ok());
        let flag = argument.long(item.name.clone()).short(letter);
        if item.value.is_some() || item.shape == Shape::SkipsQuestion {
            return flag.action(ArgAction::SetTrue);
        }
        let kind = node["type"].as_str().unwrap_or("value");
        let flag = flag
            .action(ArgAction::Append)
            .value_name(kind.to_uppercase());
        match item.shape {
            Shape::KeyAndValue => (flag.value_names(["KEY", "VALUE"])).allow_hyphen_values(true),
            // Without `=`, the flag would take a positional that follows it as its value.
            _ if kind == "boolean" => (flag.num_args(0..=1))
                .require_equals(true)
                .default_missing_value("true"),
            _ if node["is_guessed"] == true => (flag.num_args(0..=1))
                .allow_negative_numbers(true)
                .default_missing_value("true"),
            _ => flag.allow_hyphen_values(true),
        }
    }

    /// Rewrites what clap cannot read: short flags of several letters, and vectors that are given as several words.
    pub fn respell(&self, words: &[String]) -> Vec<String> {
        let mut line = Vec::new();
        let mut rest = words;
        while let [word, after @ ..] = rest {
            rest = after;
            let is_named = |item: &&Item| match word.strip_prefix("--") {
                Some(long) => item.name == long,
                None => item.short.is_some() && item.short == word.strip_prefix('-'),
            };
            let Some(item) = self.items.iter().find(is_named) else {
                line.push(word.clone());
                continue;
            };
            let most = match self.node(item)["type"].as_str() {
                _ if item.shape != Shape::ByType || item.value.is_some() => 0,
                Some("array" | "object") | None if item.name.contains("color") => 4,
                Some("array" | "object") | None => 3,
                Some(_) => 0,
            };
            let numbers = rest.iter().take(most);
            let count = numbers.take_while(|it| it.parse::<f64>().is_ok()).count();
            if count > 1 {
                line.push(format!("--{}={}", item.name, rest[..count].join(",")));
                rest = &rest[count..];
            } else if item.short.is_some_and(|it| it.len() > 1) {
                line.push(format!("--{}", item.name));
            } else {
                line.push(word.clone());
            }
        }
        line
    }

    pub fn must_ask(&self, given: &ArgMatches) -> bool {
        (self.items.iter()).any(|it| it.shape == Shape::SkipsQuestion && !given.get_flag(&it.name))
    }

    pub fn arguments(&self, given: &ArgMatches) -> anyhow::Result<Value> {
        let mut arguments = json!({});
        let (defaults, flags): (Vec<_>, Vec<_>) =
            (self.items.iter()).partition(|it| it.shape == Shape::DefaultValue);
        for item in flags.into_iter().filter(|it| !it.paths.is_empty()) {
            let value = match item.value {
                Some(_) if !given.get_flag(&item.name) => None,
                Some(value) => match value.strip_prefix('<') {
                    Some(other) => (arguments.as_object_mut()).and_then(|it| it.remove(other)),
                    None => Some(values::guess(value)),
                },
                None => (given.get_many::<String>(&item.name))
                    .map(|words| Vec::from_iter(words.map(String::as_str)))
                    .map(|words| values::read(item, self.node(item), &words))
                    .transpose()?,
            };
            let Some(value) = value else { continue };
            let paths = match item.shape {
                Shape::NumbersOrOther if value.is_number() || value[0].is_number() => {
                    &item.paths[..1]
                }
                Shape::PathOrName if value.as_str().is_some_and(|it| it.contains(['/', '\\'])) => {
                    &item.paths[..1]
                }
                Shape::NumbersOrOther | Shape::PathOrName => &item.paths[1..],
                _ => &item.paths[..],
            };
            for path in paths {
                values::set(&mut arguments, path, value.clone());
            }
        }
        for item in defaults {
            let value = match item.value.unwrap_or_default() {
                _ if values::is_set(&arguments, &item.paths[0]) => continue,
                "@-" if std::io::stdin().is_terminal() => continue,
                "@-" => match expand("@-")? {
                    piped if piped.is_empty() => continue,
                    piped => piped.into(),
                },
                value => values::guess(value),
            };
            values::set(&mut arguments, &item.paths[0], value);
        }
        Ok(arguments)
    }
}
