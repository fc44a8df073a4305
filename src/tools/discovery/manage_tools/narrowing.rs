//! Cuts a tool's schema down to some of its actions, since the whole of a large tool costs thousands of tokens.

use serde_json::Value;

use crate::dispatch::schema::{ACTIONS, actions_of};
use crate::reply::{Code, Failure, quoted};

/// Keeps the actions whose names begin with one of `starts`, and their arguments.
pub fn to_actions(schema: &Value, starts: &[&str]) -> Result<Value, Failure> {
    let action = &schema["properties"]["action"];
    let all = action["enum"].as_array().into_iter().flatten();
    let all = Vec::from_iter(all.filter_map(Value::as_str));
    if let Some(start) = (starts.iter()).find(|it| !all.iter().any(|name| name.starts_with(*it))) {
        let message = format!(
            "No action of that tool starts with {}. Give its name alone, or add some of: {}.",
            quoted(start),
            all.join(", ")
        );
        return Err(Failure::new(Code::InvalidArgument, message));
    }
    let mut narrowed = schema.clone();
    let arguments = narrowed["properties"].as_object_mut();
    let Some(arguments) = arguments.filter(|_| !starts.is_empty()) else {
        return Ok(narrowed);
    };

    let is_kept = |name: &&str| starts.iter().any(|start| name.starts_with(start));
    arguments.retain(|_, node| {
        let Some(own) = actions_of(node) else {
            return true;
        };
        node[ACTIONS] = Value::from_iter(own.into_iter().filter(is_kept));
        node[ACTIONS].get(0).is_some()
    });
    arguments["action"]["enum"] = Value::from_iter(all.iter().copied().filter(is_kept));
    if let Some(description) = action["description"].as_str() {
        // An action's own description starts with its name and a colon.
        let mut is_wanted = true;
        let words = description.split(' ').filter(|word| {
            if let Some(name) = word.strip_suffix(':').filter(|name| all.contains(name)) {
                is_wanted = is_kept(&name);
            }
            is_wanted
        });
        arguments["action"]["description"] = Vec::from_iter(words).join(" ").into();
    }
    Ok(narrowed)
}
