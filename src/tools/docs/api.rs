//! The documentation of types and members, as the XML files beside Unity's libraries hold it.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::markup::{elements, pattern, unescaped};
use crate::files::text;

/// One type, or one overload of a member.
pub struct Entry {
    /// The full name of the type, or of the member's type.
    pub type_name: String,
    pub member: Option<String>,
    pub signature: String,
    /// The XML that describes it.
    pub comment: String,
    pub package: Option<String>,
}

/// Calls `visit` with the id and the XML of each entry. An id looks like `M:UnityEngine.Object.Destroy(UnityEngine.Object)`.
pub fn each_in(file: &Path, mut visit: impl FnMut(Id, &str)) {
    let Ok(bytes) = text::read_bytes(file) else {
        return;
    };
    for (attributes, comment) in elements(&text::decode(&bytes), "member") {
        if let Some(id) = attributes.split('"').nth(1).and_then(Id::parse) {
            visit(id, comment);
        }
    }
}

pub struct Id<'a> {
    pub type_name: &'a str,
    pub member: Option<&'a str>,
    /// The parameter types in brackets. It is `()` for a method with none, and empty for other members.
    parameters: &'a str,
}

impl<'a> Id<'a> {
    fn parse(id: &'a str) -> Option<Self> {
        let (kind, rest) = id.split_once(':')?;
        let (name, parameters) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
        let (type_name, member) = match kind {
            "T" => (name, None),
            // Unity writes `?` for an interface, and with parameters for an event or an operator.
            "?" if parameters.is_empty() => (name, None),
            "M" | "P" | "F" | "E" | "?" => name.rsplit_once('.').map(|it| (it.0, Some(it.1)))?,
            _ => return None,
        };
        Some(Self {
            type_name: without_arity(type_name),
            member: member.map(without_arity),
            parameters: if parameters.is_empty() && kind == "M" {
                "()"
            } else {
                parameters
            },
        })
    }

    pub fn entry(&self, comment: &str, package: Option<&str>) -> Entry {
        static NAMESPACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:[0-9A-Za-z_]+\.)+"));
        let owner = last_part(self.type_name);
        let member = self.member.map(|it| if it == "#ctor" { owner } else { it });
        let parameters = NAMESPACES.replace_all(self.parameters, "");
        let parameters = unescaped(&parameters).replace(',', ", ");
        Entry {
            type_name: self.type_name.to_owned(),
            member: member.map(str::to_owned),
            signature: format!("{}{parameters}", member.unwrap_or(owner)),
            comment: comment.to_owned(),
            package: package.map(str::to_owned),
        }
    }
}

/// Unity writes a generic type's number of parameters as `_1`, and the compiler with a backtick.
fn without_arity(name: &str) -> &str {
    let bare = name.trim_end_matches(|it: char| it.is_ascii_digit());
    match bare.len() + 1 == name.len() && bare.ends_with(['`', '_']) {
        true => bare.trim_end_matches(['`', '_']),
        false => name,
    }
}

pub fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Whether `wanted` is the full name, or its end from a dot on.
pub fn is_called(full_name: &str, wanted: &str) -> bool {
    let start = full_name.len().checked_sub(wanted.len());
    let parts = start.and_then(|start| full_name.split_at_checked(start));
    parts.is_some_and(|(before, end)| {
        end.eq_ignore_ascii_case(wanted) && (before.is_empty() || before.ends_with('.'))
    })
}
