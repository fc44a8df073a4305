//! Several tools of MCP for Unity take an action's arguments inside one object, such as `properties`.

use serde_json::Value;

use super::{action_named, unwrap_json_text};
use crate::dispatch::placeholders::is_placeholder;
use crate::dispatch::schema::{NESTED_IN, applies_to, is_same_name, properties};
use crate::reply::{Code, Failure, Object};

/// Moves the arguments in that object to the top level. Its other members stay only if the action takes it.
pub fn lift_nested(schema: &Value, mut given: Object) -> Result<Object, Failure> {
    let Some(holder) = schema[NESTED_IN].as_str() else {
        return Ok(given);
    };
    let nested = match given
        .shift_remove(holder)
        .map(|it| unwrap_json_text(it, '{'))
    {
        Some(Value::Object(nested)) => nested,
        Some(other) if !other.is_null() && !is_placeholder(&other) => {
            let message = format!("Argument '{holder}' must be an object of names and values.");
            return Err(Failure::new(Code::InvalidArgument, message));
        }
        _ => return Ok(given),
    };
    let action = action_named(schema, given.get("action"));
    let takes = |node: &Value| applies_to(node, action.as_deref());
    let keeps_rest = schema["properties"].get(holder).is_some_and(takes);

    let mut rest = Object::new();
    for (name, value) in nested {
        let declared = properties(schema)
            .filter(|(declared, _)| !["action", holder].contains(&declared.as_str()))
            .find(|(declared, node)| takes(node) && is_same_name(declared, &name));
        let name = match declared {
            Some((declared, _)) => declared.clone(),
            None if keeps_rest => {
                rest.insert(name, value);
                continue;
            }
            None => name,
        };
        match given.get(&name) {
            Some(outer) if value.is_null() || *outer == value => {}
            Some(outer) if !outer.is_null() && !is_placeholder(outer) => {
                let message = format!(
                    "Argument '{name}' has one value at the top level and another in '{holder}'. Give it once."
                );
                return Err(Failure::new(Code::InvalidArgument, message));
            }
            _ => drop(given.insert(name, value)),
        }
    }
    if !rest.is_empty() {
        given.insert(holder.to_owned(), rest.into());
    }
    Ok(given)
}
