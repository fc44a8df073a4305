//! Describes one type or member, from Unity's XML files or from a package's source.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::api::{self, Entry, is_called};
use super::editor_files::EditorFiles;
use super::markup::{attribute, code, elements, first_text, prose};
use super::package_api::{self, Scripts};
use super::package_files::PackageFiles;
use super::page::{Article, EXAMPLE_MARK};
use crate::reply::{Code, Failure, Outcome, Reply, cut, quoted, suggestion};

const MAX_LISTED: usize = 300;
const MAX_SIGNATURES: usize = 30;
const MAX_EXAMPLES: usize = 2;
const MAX_TEXT_BYTES: usize = 5000;
/// Unity's scripting reference leaves these out of its page names.
const ROOT_NAMESPACES: [&str; 2] = ["UnityEngine.", "UnityEditor."];

pub fn describe(
    editor: Result<EditorFiles, Failure>,
    packages: &[PackageFiles],
    class: &str,
    member: Option<&str>,
) -> Outcome {
    let class = class.split('<').next().unwrap_or(class).trim();
    let mut entries = Vec::new();
    let mut other_types = BTreeSet::new();
    for file in editor.iter().flat_map(EditorFiles::api) {
        api::each_in(&file, |id, comment| {
            if is_called(id.type_name, class) {
                entries.push(id.entry(comment, None));
            } else if id.member.is_none() {
                other_types.insert(api::last_part(id.type_name).to_owned());
            }
        });
    }
    entries.extend(package_api::entries(
        packages,
        class,
        Scripts::NamedAfterTheType,
    ));
    if entries.is_empty() {
        entries = package_api::entries(packages, class, Scripts::All);
    }
    if entries.is_empty() {
        editor?;
        let nearest = suggestion(class, other_types.iter().map(String::as_str));
        let remedy = match other_types.is_empty() {
            true => {
                " This install of Unity has no XML documentation. unity_reflect gives signatures."
            }
            false => " The action lookup searches by words.",
        };
        let message = format!("No type {} is documented.{nearest}{remedy}", quoted(class));
        return Err(Failure::new(Code::NotFound, message));
    }

    let type_name = choose_type(&entries, class)?;
    entries.retain(|it| it.type_name == type_name);
    let members = IndexSet::<&str>::from_iter(entries.iter().filter_map(|it| it.member.as_deref()));
    // The XML lacks the messages that Unity sends, such as MonoBehaviour.Update.
    let has_page = |member: &str| {
        let is_name = member.chars().all(|it| it.is_ascii_alphanumeric());
        let file = |editor| reference_file(editor, &page_name(&type_name, Some(member)));
        is_name && editor.as_ref().ok().and_then(file).is_some()
    };
    let member = match member.map(|it| (it, choose_member(&members, &type_name, it))) {
        Some((wanted, Err(_))) if has_page(wanted) => Some(wanted),
        other => other.map(|it| it.1).transpose()?,
    };
    let chosen = Vec::from_iter(entries.iter().filter(|it| it.member.as_deref() == member));
    let mut data = from_comments(&chosen);
    data["class_name"] = type_name.as_str().into();
    if member.is_none() {
        data["members"] = members.iter().take(MAX_LISTED).copied().collect();
        data["member_count"] = members.len().into();
    }
    match (&entries[0].package, editor) {
        (Some(package), _) => data["package"] = package.as_str().into(),
        (None, Ok(editor)) => {
            add_reference_page(&mut data, &editor, &page_name(&type_name, member))
        }
        (None, Err(_)) => {}
    }
    let name = Vec::from_iter([type_name.as_str()].into_iter().chain(member)).join(".");
    Ok(Reply::success(
        format!("The documentation of {name}."),
        data,
    ))
}

/// Of several types with one name, it takes the one directly in Unity's own namespace, such as `UnityEngine.Object`.
fn choose_type(entries: &[Entry], class: &str) -> Result<String, Failure> {
    let names = BTreeSet::from_iter(entries.iter().map(|it| it.type_name.as_str()));
    let mut preferred = [""]
        .iter()
        .chain(&ROOT_NAMESPACES)
        .map(|it| format!("{it}{class}"));
    let preferred =
        preferred.find_map(|name| names.iter().find(|it| it.eq_ignore_ascii_case(&name)));
    let only = names.first().filter(|_| names.len() == 1);
    preferred
        .or(only)
        .map(|it| (*it).to_owned())
        .ok_or_else(|| {
            let names = Vec::from_iter(names.iter().copied().take(MAX_SIGNATURES));
            let message = format!(
                "Several types have that name. Give one of: {}.",
                names.join(", ")
            );
            Failure::new(Code::Ambiguous, message).with_data(json!({ "candidates": names }))
        })
}

fn choose_member<'a>(
    members: &IndexSet<&'a str>,
    owner: &str,
    wanted: &str,
) -> Result<&'a str, Failure> {
    let in_any_case = || members.iter().find(|it| it.eq_ignore_ascii_case(wanted));
    members.get(wanted).or_else(in_any_case).copied().ok_or_else(|| {
        let message = format!(
            "{owner} documents no member {}.{} An inherited member is documented in its base type, which unity_reflect names. \
             A message such as Update needs Unity Hub's Documentation module.",
            quoted(wanted),
            suggestion(wanted, members.iter().copied())
        );
        Failure::new(Code::NotFound, message)
    })
}

/// Overloads mostly repeat each other's text, so each distinct text is given once.
fn from_comments(overloads: &[&Entry]) -> Value {
    let texts = |names: &[&str]| {
        let all = overloads
            .iter()
            .flat_map(|it| names.iter().map(|name| first_text(&it.comment, name)));
        let distinct = IndexSet::<String>::from_iter(all.filter(|it| !it.is_empty()));
        cut(&Vec::from_iter(distinct).join("\n"), MAX_TEXT_BYTES)
    };
    let all = |name: &'static str| {
        overloads
            .iter()
            .flat_map(move |it| elements(&it.comment, name))
    };
    let mut parameters = IndexMap::<&str, String>::new();
    for (attributes, text) in all("param") {
        let known = parameters.entry(attribute(attributes)).or_default();
        if known.is_empty() {
            *known = cut(&prose(text), MAX_TEXT_BYTES / 10);
        }
    }
    let parameters = (parameters.into_iter().take(MAX_SIGNATURES))
        .map(|(name, description)| json!({ "name": name, "description": description }));
    let signatures = IndexSet::<&str>::from_iter(overloads.iter().map(|it| it.signature.as_str()));
    let examples = all("code").map(|it| cut(&code(it.1), MAX_TEXT_BYTES));
    json!({
        "found": true,
        "description": texts(&["summary", "remarks"]),
        "signatures": Value::from_iter(signatures.into_iter().take(MAX_SIGNATURES)),
        "parameters": Value::from_iter(parameters),
        "returns": texts(&["returns", "value"]),
        "examples": Value::from_iter(examples.filter(|it| !it.is_empty()).take(MAX_EXAMPLES)),
    })
}

fn page_name(owner: &str, member: Option<&str>) -> String {
    let short = ROOT_NAMESPACES.iter().find_map(|it| owner.strip_prefix(it));
    let short = short.unwrap_or(owner);
    match member {
        None => short.to_owned(),
        Some(member) if member == api::last_part(owner) => format!("{short}-ctor"),
        Some(member) if member.starts_with(char::is_lowercase) => format!("{short}-{member}"),
        Some(member) => format!("{short}.{member}"),
    }
}

fn reference_file(editor: &EditorFiles, page: &str) -> Option<PathBuf> {
    let file = editor
        .offline("ScriptReference")?
        .join(format!("{page}.html"));
    file.is_file().then_some(file)
}

/// The XML has only each description's first paragraph. The offline scripting reference has the rest, and examples.
fn add_reference_page(data: &mut Value, editor: &EditorFiles, page: &str) {
    data["url"] = editor.url(&format!("ScriptReference/{page}")).into();
    data["unity_version"] = json!(editor.version);
    let Some(Ok(article)) = reference_file(editor, page).map(|it| Article::read(&it)) else {
        return;
    };
    let described = Vec::from_iter(
        article
            .sections
            .iter()
            .filter(|it| it.heading == "Description"),
    );
    let lines = described.iter().flat_map(|it| it.content.lines());
    let lines = IndexSet::<&str>::from_iter(lines.filter(|it| *it != EXAMPLE_MARK));
    if !lines.is_empty() {
        data["description"] = cut(&Vec::from_iter(lines).join("\n"), MAX_TEXT_BYTES).into();
    }
    let examples = described.iter().flat_map(|it| &it.examples);
    data["examples"] = examples.take(MAX_EXAMPLES).cloned().collect();
}
