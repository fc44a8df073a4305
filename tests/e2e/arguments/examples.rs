//! A client that validates arguments must be able to send what the docs and the descriptions show.

use std::collections::BTreeMap;
use std::io::{Seek, Write};

use regex::Regex;
use serde_json::{Value, json};
use xtask::workspace_root;

use crate::harness::{Editor, Project};

/// Each tool's schema, by the tool's name.
type Schemas = BTreeMap<String, Value>;

/// A value that at least one of the schemas must admit.
struct Example {
    place: String,
    schemas: Vec<Value>,
    value: Value,
}

#[test]
fn every_example_in_the_docs_and_descriptions_fits_the_served_schema() {
    let schemas = served_schemas();
    let mut examples = Vec::new();
    for (tool, schema) in &schemas {
        add_described(tool, schema, &mut examples);
    }
    let described = examples.len();
    let docs = std::fs::read_dir(workspace_root().join("docs")).unwrap();
    let pages = docs.map(|entry| entry.unwrap().path());
    for page in pages.chain([workspace_root().join("README.md")]) {
        // The reference only repeats the descriptions.
        if page.extension().is_some_and(|it| it == "md") && !page.ends_with("tools.md") {
            let text = std::fs::read_to_string(&page).unwrap();
            add_documented(&page.display().to_string(), &text, &schemas, &mut examples);
        }
    }
    let documented = examples.len() - described;
    assert!(
        described > 30 && documented > 8,
        "{described}, {documented}"
    );

    let faults: Vec<_> = (examples.iter().zip(objections(&examples)))
        .filter_map(|(it, objection)| {
            Some(format!("{} shows {}: {}", it.place, it.value, objection?))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn served_schemas() -> Schemas {
    let project = Project::with_every_package();
    let _editor = Editor::start(&project);
    let client = project.client();
    let found = client.data("manage_tools", json!({"action": "search"}));
    let describe = |tool: &Value| {
        let asked = json!({"action": "describe", "tools": [tool["name"]]});
        let schema = client.data("manage_tools", asked)["tools"][0]["inputSchema"].take();
        (tool["name"].as_str().unwrap().to_owned(), schema)
    };
    found["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

/// The validator is Python's `jsonschema`, which comes with the MCP SDK.
fn objections(examples: &[Example]) -> Vec<Option<String>> {
    let pairs = Value::from_iter(examples.iter().map(|it| json!([it.schemas, it.value])));
    let mut input = tempfile::tempfile().unwrap();
    write!(input, "{pairs}").unwrap();
    input.rewind().unwrap();
    let mut validator = xtask::sdk_clients::prepare().unwrap().schema_validator();
    let output = validator.stdin(input).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

/// An example in a description may show the whole argument, or one item of a list.
fn add_described(place: &str, node: &Value, examples: &mut Vec<Example>) {
    let description = node["description"].as_str().unwrap_or_default();
    let asks_for_text = node["type"] == "string" || node["items"]["type"] == "string";
    let asks_for_text = asks_for_text && description.contains("text");
    for value in values_shown_in(description) {
        let schemas = [node, &node["items"]]
            .into_iter()
            .filter(|it| it.is_object());
        examples.push(Example {
            place: place.to_owned(),
            schemas: schemas.cloned().collect(),
            value: match value {
                value if asks_for_text && !value.is_string() => value.to_string().into(),
                value => value,
            },
        });
    }
    for (name, inner) in node["properties"].as_object().into_iter().flatten() {
        add_described(&format!("{place}.{name}"), inner, examples);
    }
    if node["items"].is_object() {
        add_described(&format!("{place}[]"), &node["items"], examples);
    }
}

/// Descriptions sketch values, as in `[x,y,z]` or "a list of names". This gives a real value for each sketch.
fn values_shown_in(description: &str) -> Vec<Value> {
    let sketch = Regex::new(concat!(
        r#"(?i)"[^"]*"|\B\[[^\[\]]*\]|\{.*\}|#RRGGBB|\bnull\b"#,
        r"|(?:^|\ba )list of\b|\ban object with\b|\ba number\b|\bany JSON\b"
    ));
    let real = |sketch: &str| match sketch.to_lowercase().as_str() {
        "list of" | "a list of" => json!([]),
        "a number" | "any json" => json!(1),
        "#rrggbb" => json!("#FF0000"),
        _ => serde_json::from_str(sketch).unwrap_or_else(|_| match sketch.starts_with('[') {
            true => sketch.split(',').map(|_| 1).collect(),
            false => json!({}),
        }),
    };
    let sketch = sketch.unwrap();
    sketch
        .find_iter(description)
        .map(|it| real(it.as_str()))
        .collect()
}

/// The docs show whole calls in JSON blocks, and single arguments as `name: value`.
fn add_documented(place: &str, text: &str, schemas: &Schemas, examples: &mut Vec<Example>) {
    let mut add = |schemas: Vec<&Value>, value: &Value| {
        if !schemas.is_empty() {
            examples.push(Example {
                place: place.to_owned(),
                schemas: schemas.into_iter().cloned().collect(),
                value: value.clone(),
            });
        }
    };
    let blocks = Regex::new(r"(?s)```json\s+(.*?)```").unwrap();
    for block in blocks.captures_iter(text) {
        let Ok(Value::Object(call)) = block[1].parse() else {
            continue;
        };
        let has_all = |schema: &&Value| {
            call.keys()
                .all(|name| schema["properties"][name].is_object())
        };
        let tools = schemas.values().filter(has_all).collect();
        let call = Value::Object(call);
        add(tools, &call);
        for step in call["commands"].as_array().into_iter().flatten() {
            let schema = &schemas[step["tool"].as_str().unwrap()];
            // A reference is resolved only by the server.
            let given = step["params"].as_object().unwrap().iter();
            for (name, value) in given.filter(|(_, value)| value["$from"].is_null()) {
                add(vec![schema["properties"].get(name).expect(name)], value);
            }
        }
    }
    let pairs = Regex::new(r"`(\w+): ([^`]+)`").unwrap();
    for pair in pairs.captures_iter(text) {
        if let Ok(value) = pair[2].parse() {
            let nodes = schemas
                .values()
                .filter_map(|it| it["properties"].get(&pair[1]));
            add(nodes.collect(), &value);
        }
    }
}
