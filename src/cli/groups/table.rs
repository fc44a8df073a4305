//! Reads `table.txt`, whose first lines explain its notation.

use std::sync::LazyLock;

use regex::Regex;

pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| parse(include_str!("table.txt")));

/// This stands for the tool of a group that has only the table's subcommands.
pub const NO_TOOL: &str = "-";

pub struct Group {
    pub name: &'static str,
    pub tool: &'static str,
    sections: Vec<&'static str>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub subcommands: Vec<&'static str>,
    call: &'static str,
    items: &'static str,
}

/// What a subcommand calls, and the positionals and flags that the table gives it.
pub struct Subcommand {
    pub name: String,
    pub tool: &'static str,
    pub action: Option<String>,
    pub items: Vec<Item>,
    pub reason_for_absence: Option<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// The argument's type decides how the words are read.
    #[default]
    ByType,
    Text,
    File,
    CommaList,
    RemainingWords,
    SkipsQuestion,
    KeyAndValue,
    Assignment,
    MemberAssignment,
    NumbersOrOther,
    PathOrName,
    /// The item is no flag. It gives its argument a value if nothing else has.
    DefaultValue,
}

#[derive(Clone, Default)]
pub struct Item {
    pub name: String,
    pub is_optional: bool,
    pub short: Option<&'static str>,
    pub shape: Shape,
    /// The paths of the arguments that it feeds.
    pub paths: Vec<String>,
    pub value: Option<&'static str>,
}

fn parse(text: &'static str) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let heading = line.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let heading = Vec::from_iter(heading.unwrap_or_default().split(' '));
        let columns = Vec::from_iter(line.split('|').map(str::trim));
        if let [name, tool, ref sections @ ..] = heading[..] {
            groups.push(Group {
                name,
                tool,
                sections: sections.to_vec(),
                rows: Vec::new(),
            });
        } else if let ([subcommands, call, items], Some(group)) = (&columns[..], groups.last_mut())
        {
            group.rows.push(Row {
                subcommands: subcommands.split(' ').collect(),
                call,
                items,
            });
        }
    }
    groups
}

impl Group {
    pub fn named(name: &str) -> Option<&'static Self> {
        GROUPS.iter().find(|group| group.name == name)
    }

    /// The subcommands that the table names in full. One may come several times.
    pub fn spelt_out(&self) -> impl Iterator<Item = &'static str> {
        let names = self.rows.iter().flat_map(|row| &row.subcommands);
        names.copied().filter(|name| !name.ends_with('*'))
    }

    /// Returns the subcommand that the words start with, and the words after it.
    pub fn split<'a>(&self, words: &'a [String]) -> Option<(Subcommand, &'a [String])> {
        let (name, rest) = match words {
            [section, name, rest @ ..] if self.sections.contains(&section.as_str()) => {
                (format!("{section}-{name}"), rest)
            }
            [name, rest @ ..] => (name.clone(), rest),
            [] => return None,
        };
        let is_a_flag = name.starts_with('-') || name.contains("--");
        (!is_a_flag).then(|| (self.subcommand(&name.replace('_', "-")), rest))
    }

    pub fn subcommand(&self, name: &str) -> Subcommand {
        let rows = Vec::from_iter(self.rows.iter().filter(|row| row.matches(name)));
        let mut calls = rows.iter().map(|row| row.call);
        let call = calls.find(|call| !call.is_empty()).unwrap_or_default();
        let reason_for_absence = call.strip_prefix('!');
        let (tool, action) = match call.split_once('.') {
            _ if call.is_empty() || reason_for_absence.is_some() => {
                (self.tool, name.replace('-', "_"))
            }
            Some((tool, action)) => (tool, action.to_owned()),
            None => (self.tool, call.to_owned()),
        };
        Subcommand {
            name: name.to_owned(),
            tool,
            action: Some(action).filter(|it| !it.is_empty()),
            items: rows.iter().flat_map(|row| row.items()).collect(),
            reason_for_absence,
        }
    }
}

impl Row {
    pub fn matches(&self, name: &str) -> bool {
        (self.subcommands.iter()).any(|own| match own.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == *own,
        })
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.items.split_whitespace().map(Item::parse)
    }
}

impl Item {
    fn parse(text: &'static str) -> Self {
        static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
            let name = r"(?<name>\+[\w.]+|[\w-]+)(?<optional>\?)?(?<short>\*|/\w+)?";
            let rest = r"(?<shape>[$@,!]|\.\.\.|\{.\})?(:(?<paths>[\w.,]*))?(=(?<value>.*))?";
            Regex::new(&format!("^{name}{rest}$").replace(r"\w", "[0-9A-Za-z_]"))
                .expect("it is valid")
        });
        let found = NOTATION.captures(text).expect("a test reads every item");
        let part = |name: &str| found.name(name).map(|it| it.as_str());
        let name = part("name").unwrap_or_default();
        let shape = match part("shape").unwrap_or_default() {
            _ if name.starts_with('+') => Shape::DefaultValue,
            "$" => Shape::Text,
            "@" => Shape::File,
            "," => Shape::CommaList,
            "..." => Shape::RemainingWords,
            "!" => Shape::SkipsQuestion,
            "{2}" => Shape::KeyAndValue,
            "{=}" => Shape::Assignment,
            "{.}" => Shape::MemberAssignment,
            "{#}" => Shape::NumbersOrOther,
            "{/}" => Shape::PathOrName,
            _ => Shape::ByType,
        };
        let paths = match (part("paths"), shape) {
            (Some(paths), _) => paths.split_terminator(',').map(str::to_owned).collect(),
            (None, Shape::SkipsQuestion) => Vec::new(),
            (None, Shape::DefaultValue) => vec![name[1..].to_owned()],
            (None, _) => vec![name.to_lowercase().replace('-', "_")],
        };
        Self {
            name: name.to_owned(),
            is_optional: part("optional").is_some(),
            short: part("short").map(|it| it.strip_prefix('/').unwrap_or(&name[..1])),
            shape,
            paths,
            value: part("value"),
        }
    }

    pub fn is_positional(&self) -> bool {
        self.name.starts_with(|it: char| it.is_ascii_uppercase())
    }

    /// The names of the arguments that it feeds.
    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().filter_map(|path| path.split('.').next())
    }
}
