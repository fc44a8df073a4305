//! Describes the parts of a script that assets depend on: its classes, their serialized fields, and the
//! methods that events can call.

mod assembling;
mod enums;
mod notes;
mod parts;
mod type_names;

use std::collections::HashMap;
use std::sync::Arc;

pub(super) use self::notes::Notes;
use self::type_names::{arguments_of, element_type, without_arguments};
pub use super::aliases::GlobalUsings;

/// The limit for one field's former names, and for its type arguments.
const MAX_LISTED: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub classes: Vec<Class>,
    pub enums: Vec<Enumeration>,
    /// The namespaces and types of its `using` directives.
    pub usings: Vec<String>,
    /// Its `global using` directives, which apply to every script of its assembly.
    pub globals: GlobalUsings,
    /// Whether [`Self::with_globals`] has been applied.
    pub has_seen_globals: bool,
    /// Whether the script parsed with no error that could hide a member.
    pub is_whole: bool,
}

/// A class or struct, or one part of a partial one.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    /// The class's name within its namespace, such as `Outer.Inner`.
    pub path: String,
    pub full_name: String,
    /// The first name after the colon, without type arguments or aliases. It may be an interface.
    pub base: Option<String>,
    /// These are `Key` and `Item` for the base `Table<Key, Item>`.
    pub base_arguments: Arc<[String]>,
    pub is_partial: bool,
    /// Whether the class is neither abstract, static nor generic.
    pub is_concrete: bool,
    pub is_serializable: bool,
    /// The strings in its `[MovedFrom]`: an earlier namespace, assembly or name.
    pub moved_from: Vec<String>,
    pub fields: Vec<Field>,
    /// The names of the fields and properties that Unity does not serialize.
    pub unserialized: Vec<String>,
    pub methods: Vec<Signature>,
    /// The subset of `methods` that is static or generic, so that Unity cannot call it on an object.
    pub static_methods: Vec<Signature>,
    /// The subset of `methods` that is not public, without the setters.
    pub hidden_methods: Vec<Signature>,
    /// By a member's name or the class's own, the symbols of which the project must define one to compile it.
    pub needed_symbols: HashMap<String, Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enumeration {
    pub name: String,
    /// The enum's name within its namespace.
    pub path: String,
    pub full_name: String,
    /// The integer type that follows its name. It is empty if there is none.
    pub base: String,
    pub is_flags: bool,
    /// Each member's name and value. The value is `None` if only a compiler could work it out.
    pub members: Vec<(String, Option<i64>)>,
}

/// A field that Unity serializes if its type allows. Fields that are declared together share the `Arc`
/// values.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// The name as asset files spell it. For a property, that is `<Name>k__BackingField`.
    pub name: String,
    pub former_names: Arc<[String]>,
    /// The type as it is written, without blanks or aliases. It is empty if the type is unknown.
    pub type_name: Arc<str>,
    /// The code after `=`, cut if it is long. It is empty if there is none.
    pub initializer: String,
    /// This is `Item` for the types `Item`, `Item[]` and `List<Item>`.
    pub element_type: Arc<str>,
    /// These are `Key` and `Item` for the type `Table<Key, Item>`.
    pub type_arguments: Arc<[String]>,
    pub is_by_reference: bool,
}

/// A method, or a property's `set_Name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<String>,
}

impl Field {
    pub fn of_unknown_type(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// The name as the code spells it.
    pub fn declared_name(&self) -> &str {
        let property = self
            .name
            .strip_prefix('<')
            .and_then(|it| it.split('>').next());
        property.unwrap_or(&self.name)
    }

    fn with_type(self, type_name: &str) -> Self {
        Self {
            type_name: type_name.into(),
            element_type: element_type(type_name).into(),
            type_arguments: arguments_of(type_name),
            ..self
        }
    }

    pub fn stored_names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(self.former_names.iter())
    }
}

impl Declarations {
    /// Returns the declarations as they read under the `global using` directives of their assembly.
    pub fn with_globals(&self, globals: &GlobalUsings) -> Self {
        let (mut seen, aliases) = (self.clone(), globals.as_aliases());
        let expand = |type_name: &str| aliases.expand(type_name, 0);
        seen.has_seen_globals = true;
        seen.usings.extend(globals.namespaces.iter().cloned());
        for class in &mut seen.classes {
            class.base = (class.base.as_ref()).map(|it| without_arguments(&expand(it)));
            for field in &mut class.fields {
                *field = field.clone().with_type(&expand(&field.type_name));
            }
            let methods = [
                &mut class.methods,
                &mut class.static_methods,
                &mut class.hidden_methods,
            ];
            for parameter in methods
                .into_iter()
                .flatten()
                .flat_map(|it| &mut it.parameters)
            {
                *parameter = expand(parameter);
            }
        }
        seen
    }

    /// Finds the class that Unity associates with the file: the one named like the file, or else the only one
    /// that has a base type.
    pub fn main_class(&self, file_stem: &str) -> Option<usize> {
        let outermost = || (self.classes.iter().enumerate()).filter(|(_, it)| it.path == it.name);
        let mut derived = outermost().filter(|(_, it)| it.base.is_some());
        let only = derived.next().filter(|_| derived.next().is_none());
        let named = outermost().find(|(_, it)| it.name == file_stem);
        named.or(only).map(|(number, _)| number)
    }
}
