//! Records declarations during the walk over a syntax tree.

use std::collections::HashSet;

use tree_sitter::Node;

use super::enums::enumeration;
use super::parts::{assigned, attributes, modifiers};
use super::type_names::{arguments_of, without_arguments};
use super::{Class, Enumeration, Field, GlobalUsings, MAX_LISTED, Signature};
use crate::csharp::syntax::aliases::{AliasScope, Aliases};
use crate::csharp::syntax::nodes::{children, field, of_kind, spelling};
use crate::csharp::syntax::outline::Type;
use crate::reply::cut;

const MAX_INITIALIZER_BYTES: usize = 200;

/// What the walk over the tree collects. Each class or member is stored with the end of its type's span.
#[derive(Default)]
pub struct Notes {
    pub(super) classes: Vec<(usize, Class)>,
    pub(super) fields: Vec<(usize, Field)>,
    /// The flag says whether the property is static.
    pub(super) setters: Vec<(usize, Signature, bool)>,
    pub(super) unserialized: Vec<(usize, String)>,
    /// The name of each class, field and property, and an offset inside it.
    pub(super) names: Vec<(usize, String, usize)>,
    /// Where each static method starts.
    pub(super) static_methods: HashSet<usize>,
    /// Where each public method starts.
    pub(super) public_methods: HashSet<usize>,
    pub(super) enums: Vec<Enumeration>,
    pub(super) usings: Vec<String>,
    pub(super) globals: GlobalUsings,
    pub(super) aliases: Aliases,
}

impl Notes {
    pub fn at_using(&mut self, node: Node, text: &str, reach: AliasScope) {
        let parts = children(node);
        let Some(target) = parts.iter().rfind(|it| it.is_named() && !it.is_extra()) else {
            return;
        };
        let target = spelling(*target, text);
        let is_global = parts.iter().any(|it| it.kind() == "global");
        if parts.iter().any(|it| it.kind() == "=") {
            let name = field(node, "name", text);
            (self.globals.aliases).extend(is_global.then(|| (name.clone(), target.clone())));
            self.aliases.add(name, &target, reach);
        } else {
            let target = without_arguments(&self.aliases.expand(&target, node.start_byte()));
            (self.globals.namespaces).extend(is_global.then(|| target.clone()));
            self.usings.push(target);
        }
    }

    pub fn at_type(&mut self, node: Node, text: &str, declared: &Type) {
        match node.kind() {
            "interface_declaration" => return,
            "enum_declaration" => return self.enums.push(enumeration(node, text, declared)),
            _ => {}
        }
        let parts = children(node);
        let bases = of_kind(&parts, "base_list").flat_map(children);
        let mut bases = bases.filter(|it| it.is_named() && !it.is_extra());
        let attributes = attributes(&parts, text);
        let base =
            (bases.next()).map(|it| self.aliases.expand(&spelling(it, text), it.start_byte()));
        let class = Class {
            name: declared.name.clone(),
            path: declared.path.clone(),
            full_name: declared.full_name(),
            base: base.as_deref().map(without_arguments),
            base_arguments: arguments_of(base.as_deref().unwrap_or_default()),
            is_partial: modifiers(&parts, text).any(|it| it == "partial"),
            is_concrete: declared.type_parameters == 0
                && !modifiers(&parts, text).any(|it| it == "abstract" || it == "static"),
            is_serializable: attributes.iter().any(|it| it.name == "Serializable"),
            moved_from: (attributes.iter().filter(|it| it.name == "MovedFrom"))
                .flat_map(|it| it.strings.iter().cloned())
                .take(3)
                .collect(),
            ..Class::default()
        };
        self.names
            .push((declared.span.end, class.name.clone(), declared.span.end - 1));
        self.classes.push((declared.span.end, class));
    }

    pub fn at_method(&mut self, node: Node, text: &str) {
        for modifier in modifiers(&children(node), text) {
            match modifier.as_str() {
                "static" => _ = self.static_methods.insert(node.start_byte()),
                "public" => _ = self.public_methods.insert(node.start_byte()),
                _ => {}
            }
        }
    }

    /// Records a field or property declaration.
    pub fn at_member(&mut self, node: Node, text: &str, owner: usize) {
        let parts = children(node);
        let is = |names: &[&str]| modifiers(&parts, text).any(|it| names.contains(&it.as_str()));
        let variables = of_kind(&parts, "variable_declaration").next();
        let type_name = field(variables.unwrap_or(node), "type", text);
        let type_name = self.aliases.expand(&type_name, node.start_byte());
        let declarators = match variables {
            Some(variables) => Vec::from_iter(of_kind(&children(variables), "variable_declarator")),
            None => vec![node],
        };
        let names = declarators.iter().map(|it| {
            (
                owner,
                field(*it, "name", text),
                it.end_byte().saturating_sub(1),
            )
        });
        self.names.extend(names);
        let mut attributes = attributes(&parts, text);
        let mut has_storage = !is(&["static", "const", "readonly"]);
        if variables.is_none() {
            let accessors = Vec::from_iter(
                of_kind(&parts, "accessor_list")
                    .flat_map(children)
                    .map(children),
            );
            let has_setter = accessors
                .iter()
                .flatten()
                .any(|it| spelling_is(*it, text, "set"));
            if has_setter {
                let setter = Signature {
                    name: format!("set_{}", field(node, "name", text)),
                    parameters: vec![type_name.clone()],
                };
                self.setters.push((owner, setter, is(&["static"])));
            }
            // Only an automatic property has a field, which is read-only unless there is a setter.
            let is_a_body = |it: &Node| matches!(it.kind(), "block" | "arrow_expression_clause");
            has_storage &= has_setter && !accessors.iter().flatten().any(is_a_body);
            attributes.retain(|it| it.targets_field);
        }
        let has = |name| attributes.iter().any(|it| it.name == name);
        let is_marked = has("SerializeField")
            || has("SerializeReference")
            || (variables.is_some() && is(&["public"]));
        if !is_marked || !has_storage || has("NonSerialized") {
            let names = declarators
                .iter()
                .map(|it| (owner, field(*it, "name", text)));
            return self.unserialized.extend(names);
        }
        let former = attributes
            .iter()
            .filter(|it| it.name == "FormerlySerializedAs");
        let former = former.filter_map(|it| it.strings.first().cloned());
        let nameless = Field {
            former_names: former.take(MAX_LISTED).collect(),
            is_by_reference: has("SerializeReference"),
            ..Field::default().with_type(&type_name)
        };
        let named = |declarator: Node| Field {
            name: match variables {
                Some(_) => field(declarator, "name", text),
                None => format!("<{}>k__BackingField", field(declarator, "name", text)),
            },
            initializer: cut(assigned(declarator, text), MAX_INITIALIZER_BYTES),
            ..nameless.clone()
        };
        self.fields
            .extend(declarators.into_iter().map(|it| (owner, named(it))));
    }
}

fn spelling_is(node: Node, text: &str, word: &str) -> bool {
    text.get(node.byte_range()) == Some(word)
}
