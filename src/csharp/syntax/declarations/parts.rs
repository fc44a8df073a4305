//! Reads the modifiers, attributes and initializer of one declaration.

use tree_sitter::Node;

use crate::csharp::syntax::nodes::{children, field, of_kind, spelling};

/// The code after the `=` of a variable, a property or an enum's member.
pub(super) fn assigned<'t>(node: Node, text: &'t str) -> &'t str {
    let sign = of_kind(&children(node), "=").next();
    let code = sign.and_then(|it| text.get(it.end_byte()..node.end_byte()));
    code.unwrap_or_default().trim_end_matches(';').trim()
}

pub(super) fn modifiers(parts: &[Node], text: &str) -> impl Iterator<Item = String> {
    of_kind(parts, "modifier").map(|it| spelling(it, text))
}

pub(super) struct Attribute {
    /// The attribute's name, without its namespace and without the suffix `Attribute`.
    pub(super) name: String,
    /// Its string and `nameof` arguments.
    pub(super) strings: Vec<String>,
    /// Whether the attribute's list begins with `field:`.
    pub(super) targets_field: bool,
}

pub(super) fn attributes(parts: &[Node], text: &str) -> Vec<Attribute> {
    let read = |node: Node, targets_field| {
        let name = field(node, "name", text);
        let name = name.rsplit(['.', ':']).next().unwrap_or_default();
        let written = text.get(node.byte_range()).unwrap_or_default();
        Attribute {
            name: name.trim_end_matches("Attribute").to_owned(),
            strings: strings_in(written).map(str::to_owned).collect(),
            targets_field,
        }
    };
    let lists = of_kind(parts, "attribute_list").map(children);
    let of_lists = lists.flat_map(|list| {
        let targets_field =
            of_kind(&list, "attribute_target_specifier").any(|it| spelling(it, text) == "field:");
        Vec::from_iter(of_kind(&list, "attribute").map(|it| read(it, targets_field)))
    });
    of_lists.collect()
}

fn strings_in(attribute: &str) -> impl Iterator<Item = &str> {
    let named = attribute.split("nameof(").skip(1);
    let named = named.filter_map(|it| it.split(')').next()?.rsplit('.').next());
    attribute.split('"').skip(1).step_by(2).chain(named)
}
