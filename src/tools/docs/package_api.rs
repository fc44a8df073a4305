//! The documentation of a package's types. Packages come as source, so it is in their `///` comments.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::api::{self, Entry, is_called, last_part};
use super::package_files::PackageFiles;
use crate::csharp::symbols::scripts::outline;
use crate::files::document::Document;
use crate::files::positions::Text;
use crate::files::text;

const KEYWORDS: [&str; 4] = ["class", "struct", "interface", "enum"];
const MAX_LINES_OF_ATTRIBUTES: usize = 20;

/// Which scripts to read. Nearly every type is in a file of its own name, and reading all others takes seconds.
#[derive(Clone, Copy, PartialEq)]
pub enum Scripts {
    NamedAfterTheType,
    All,
}

pub fn entries(packages: &[PackageFiles], wanted: &str, scripts: Scripts) -> Vec<Entry> {
    let name = last_part(wanted);
    let is_candidate = |script: &&PathBuf| {
        let file = script.file_name().unwrap_or_default().to_string_lossy();
        scripts == Scripts::All || file.split('.').next().is_some_and(|it| is_called(it, name))
    };
    let mut found = Vec::new();
    for package in packages {
        for script in package.scripts.iter().filter(is_candidate) {
            found.extend(in_script(script, &package.name, wanted, scripts));
        }
        for file in &package.library_docs {
            api::each_in(file, |id, comment| {
                if is_called(id.type_name, wanted) {
                    found.push(id.entry(comment, Some(&package.name)));
                }
            });
        }
    }
    found
}

fn in_script(script: &Path, package: &str, wanted: &str, scripts: Scripts) -> Vec<Entry> {
    let bytes = text::read_bytes(script).unwrap_or_default();
    let declares = |keyword: &&str| {
        memmem::find(
            &bytes,
            format!("{keyword} {}", last_part(wanted)).as_bytes(),
        )
        .is_some()
    };
    if scripts == Scripts::All && !KEYWORDS.iter().any(declares) {
        return Vec::new();
    }
    let document = Document::new(bytes);
    let declarations = outline(&document).unwrap_or_default().into_iter();
    let entries = declarations.filter_map(|it| {
        let is_type = it.kind.is_type();
        let (type_name, member) = match is_type {
            true if it.container.is_empty() => (it.name, None),
            true => (format!("{}.{}", it.container, it.name), None),
            false => (it.container, Some(it.name)),
        };
        let comment = comment_above(&document.text, it.line);
        let has = |modifier: &str| it.signature.split(' ').any(|word| word == modifier);
        let is_hidden = has("private") || has("internal") || (comment.is_empty() && !is_type);
        let is_shown = has("public") || has("protected") || !is_hidden;
        (is_shown && is_called(&type_name, wanted)).then(|| Entry {
            type_name,
            member,
            signature: it.signature,
            comment,
            package: Some(package.to_owned()),
        })
    });
    entries.collect()
}

/// Attributes, directives and plain comments may lie between a declaration and its documentation.
fn comment_above(text: &Text, line: usize) -> String {
    let above = (1..line).rev().map(|number| text.line(number).trim());
    let is_between = |(count, line): &(usize, &str)| {
        let is_attribute = line.starts_with('[') && !line.ends_with([';', '}', ',']);
        let is_aside = line.is_empty() || line.starts_with('#') || line.starts_with("//");
        (is_attribute || is_aside) && !line.starts_with("///") && *count < MAX_LINES_OF_ATTRIBUTES
    };
    let comment = above.enumerate().skip_while(is_between);
    let comment = comment.map_while(|(_, line)| line.strip_prefix("///"));
    let mut lines = Vec::from_iter(comment.map(|it| it.strip_prefix(' ').unwrap_or(it)));
    lines.reverse();
    lines.join("\n")
}
