//! Builds tool schemas in the small subset of JSON Schema that every client accepts.
//!
//! A node has one `type`, and may have `description`, `default`, a string `enum`, `items`,
//! `properties` and `required`. These steer argument checking and are not published:
//! `additionalProperties` (unless it opens a whole tool), `format: "float"`, and the `x-` keywords below.
//!
//! There is no `anyOf` and no list of types, because some providers of Gemini models refuse the whole
//! request over either. An argument that takes several types is a string, and takes JSON as text.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::reply::Object;

/// The node takes any JSON, though it has to be published with one type.
pub const ANY_VALUE: &str = "x-any-value";
/// The object may also be given as an array of its properties, in order: a vector, say.
pub const FROM_ARRAY: &str = "x-from-array";

/// The values of `action` that the argument applies to. With any other it is refused.
pub const ACTIONS: &str = "x-actions";
/// The actions in `ACTIONS` cannot do without the argument.
pub const NEEDED: &str = "x-needed";
/// Null is a value of the argument, such as "no object".
pub const KEEPS_NULL: &str = "x-keeps-null";
/// The argument belongs to one of the package's tools, not to a project's own tool.
pub const OWN: &str = "x-own";
/// Another name that the argument is accepted under, in snake_case or in camelCase.
pub const ALIAS: &str = "x-alias";
/// The argument is accepted, and left out of `tools/list` until its tool's group is activated.
const UNLISTED: &str = "x-unlisted";
/// The keywords that `tools/list` shows in place of the node's own, because it leaves out some actions.
const WHEN_LISTED: &str = "x-listed";
/// Names the object in which the caller may also put the tool's other arguments.
pub const NESTED_IN: &str = "x-nested-in";

const PUBLISHED: [&str; 5] = ["type", "description", "default", "enum", "required"];

pub fn of<Arguments: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings
        .into_generator()
        .into_root_schema_for::<Arguments>();
    let mut schema = schema.to_value();
    simplify(&mut schema);
    mark_as_own(&mut schema);
    if let Some(root) = schema.as_object_mut() {
        root.shift_remove("description");
    }
    schema
}

/// schemars spells `Option<T>` as "T or null", but here null just means "not given".
fn simplify(node: &mut Value) {
    if *node == true {
        *node = json!({});
    }
    let Value::Object(fields) = node else { return };
    fields.retain(|_, value| !value.is_null());
    if let Some(Value::Array(types)) = fields.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        fields.insert("type".to_owned(), only.unwrap_or_default());
    }
    if let Some(Value::Array(choices)) = fields.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = fields.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if !fields.contains_key("type") {
        fields.insert("type".to_owned(), "object".into());
        fields.insert(ANY_VALUE.to_owned(), true.into());
    }
    if let Some(items) = fields.get_mut("items") {
        simplify(items);
    }
    if let Some(Value::Object(properties)) = fields.get_mut("properties") {
        properties.values_mut().for_each(simplify);
    }
}

pub fn mark_as_own(node: &mut Value) {
    let Value::Object(fields) = node else { return };
    fields.insert(OWN.to_owned(), true.into());
    if let Some(items) = fields.get_mut("items") {
        mark_as_own(items);
    }
    if let Some(Value::Object(properties)) = fields.get_mut("properties") {
        properties.values_mut().for_each(mark_as_own);
    }
}

/// Whether the tool takes any arguments, because it declares none and reads them itself.
pub fn is_open(root: &Value) -> bool {
    root["additionalProperties"] == true
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    ListedArguments,
    EveryArgument,
    WithActions,
}

pub fn published(root: &Value) -> Object {
    shown_root(root, Detail::ListedArguments)
}

pub fn with_every_argument(root: &Value) -> Object {
    shown_root(root, Detail::EveryArgument)
}

/// Like [`published`], but with the unlisted arguments too, and with the actions that each applies
/// to.
pub fn in_full(root: &Value) -> Object {
    shown_root(root, Detail::WithActions)
}

fn shown_root(root: &Value, detail: Detail) -> Object {
    let mut fields = shown(root, detail);
    // Some clients refuse to send an argument that the schema does not have.
    if let Some(holder) = root[NESTED_IN].as_str()
        && detail != Detail::ListedArguments
        && let Some(Value::Object(arguments)) = fields.get_mut("properties")
    {
        let description = "May hold any of the action's arguments.";
        let node = json!({"type": "object", "description": description, "properties": {}});
        arguments.entry(holder).or_insert(node);
    }
    if is_open(root) {
        fields.insert("additionalProperties".to_owned(), true.into());
    }
    fields
}

fn shown(node: &Value, detail: Detail) -> Object {
    let shorter = (node.get(WHEN_LISTED)).filter(|_| detail == Detail::ListedArguments);
    let value_of = |keyword| shorter.and_then(|it| it.get(keyword)).or(node.get(keyword));
    let mut fields: Object = PUBLISHED
        .into_iter()
        .filter_map(|keyword| Some((keyword.to_owned(), value_of(keyword)?.clone())))
        .filter(|(keyword, value)| keyword != "description" || value != "")
        .collect();
    if detail == Detail::WithActions
        && let Some(actions) = actions_of(node)
    {
        let lead = if node[NEEDED] == true {
            "Needed by"
        } else {
            "For"
        };
        let description = node["description"].as_str().unwrap_or_default();
        let description = format!("{description} ({lead}: {})", actions.join(", "));
        fields.insert("description".to_owned(), description.into());
    }
    if node["type"] == "object" {
        let properties = properties(node)
            .filter(|(_, inner)| detail != Detail::ListedArguments || inner[UNLISTED] != true)
            .map(|(name, inner)| (name.clone(), shown(inner, detail).into()));
        fields.insert("properties".to_owned(), Value::Object(properties.collect()));
    } else if node["type"] == "array" {
        fields.insert("items".to_owned(), shown(&node["items"], detail).into());
    }
    fields
}

/// Returns the actions that the argument applies to, or `None` if it applies to all.
pub fn actions_of(node: &Value) -> Option<Vec<&str>> {
    Some(
        node[ACTIONS]
            .as_array()?
            .iter()
            .filter_map(Value::as_str)
            .collect(),
    )
}

/// Whether the action takes the argument. With no action, every argument counts.
pub fn applies_to(node: &Value, action: Option<&str>) -> bool {
    (action.zip(actions_of(node))).is_none_or(|(action, own)| own.contains(&action))
}

pub fn properties(node: &Value) -> impl Iterator<Item = (&String, &Value)> {
    node["properties"].as_object().into_iter().flatten()
}

/// Whether two names differ only as snake_case and camelCase do.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let letters = name.bytes().filter(|letter| *letter != b'_');
        letters.map(|letter| letter.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

pub fn is_required(node: &Value, property: &str) -> bool {
    (node["required"].as_array()).is_some_and(|names| names.iter().any(|name| name == property))
}
