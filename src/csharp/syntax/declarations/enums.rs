//! Reads an enum, and works out the values of its members.

use std::collections::HashMap;

use tree_sitter::Node;

use super::Enumeration;
use super::parts::{assigned, attributes};
use crate::csharp::syntax::nodes::{children, field, of_kind, spelling};
use crate::csharp::syntax::outline::Type;

pub(super) fn enumeration(node: Node, text: &str, declared: &Type) -> Enumeration {
    let literal = |digits: &str| match digits.trim().strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16).ok(),
        None => digits.trim().parse().ok(),
    };
    let listed = node
        .child_by_field_name("body")
        .map(children)
        .unwrap_or_default();
    let (mut next, mut earlier) = (Some(0), HashMap::new());
    let members = of_kind(&listed, "enum_member_declaration").map(|member| {
        let written = assigned(member, text);
        let term = |term: &str| {
            let bare = term
                .trim()
                .strip_prefix('(')
                .and_then(|it| it.strip_suffix(')'));
            let term = bare.unwrap_or(term).trim();
            match term.split_once("<<") {
                Some((bits, places)) => {
                    literal(bits)?.checked_shl(literal(places)?.try_into().ok()?)
                }
                None if term == "~0" => Some(-1),
                None => literal(term).or_else(|| *earlier.get(term)?),
            }
        };
        let number = match written {
            "" => next,
            _ => written
                .split('|')
                .try_fold(0, |bits, it| Some(bits | term(it)?)),
        };
        earlier.insert(field(member, "name", text), number);
        next = number.and_then(|it| it.checked_add(1));
        (field(member, "name", text), number)
    });
    let parts = children(node);
    let base = of_kind(&parts, "base_list")
        .next()
        .map(|it| spelling(it, text));
    Enumeration {
        name: declared.name.clone(),
        path: declared.path.clone(),
        full_name: declared.full_name(),
        base: base.unwrap_or_default().trim_matches([':', ' ']).to_owned(),
        is_flags: attributes(&parts, text).iter().any(|it| it.name == "Flags"),
        members: members.collect(),
    }
}
