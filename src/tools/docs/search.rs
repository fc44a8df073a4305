//! Finds the types, members and pages that have every word of a query.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::api::{self, last_part};
use super::editor_files::EditorFiles;
use super::markup::first_text;
use super::package_files::PackageFiles;
use crate::files::text;
use crate::reply::cut;

const MAX_HITS: usize = 8;
const MAX_SUMMARY_BYTES: usize = 160;

/// How well something matches. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeName,
    InName,
    InText,
}

pub struct Search {
    query: String,
    words: Vec<String>,
    /// The best hits so far. Of two that fit equally, the one with the shorter name is the more general.
    hits: BTreeMap<(Fit, usize, String), Value>,
}

impl Search {
    pub fn new(query: &str) -> Self {
        let lower = query.to_ascii_lowercase();
        let words = lower.split(|it: char| !it.is_alphanumeric());
        Self {
            query: query.to_owned(),
            words: words
                .filter(|it| !it.is_empty())
                .map(str::to_owned)
                .collect(),
            hits: BTreeMap::new(),
        }
    }

    /// `name` and `text` are in lower case.
    fn offer(&mut self, name: &str, text: &str, hit: impl FnOnce() -> Value) {
        let letters = || name.chars().filter(|it| it.is_alphanumeric());
        let fit = match &self.words {
            words if words.is_empty() => return,
            words
                if !words
                    .iter()
                    .all(|it| name.contains(it) || text.contains(it)) =>
            {
                return;
            }
            words if letters().eq(words.concat().chars()) => Fit::WholeName,
            words if words.iter().all(|it| name.contains(it)) => Fit::InName,
            _ => Fit::InText,
        };
        let worst = (self.hits.keys().nth(MAX_HITS - 1)).map(|it| (it.0, it.1));
        if worst.is_some_and(|worst| worst <= (fit, name.len())) {
            return;
        }
        let hit = hit();
        let parts = [
            "source",
            "package",
            "class_name",
            "member_name",
            "slug",
            "page",
        ];
        let identity = Value::from_iter(parts.map(|it| hit[it].clone())).to_string();
        if self.hits.keys().all(|it| it.2 != identity) {
            self.hits.insert((fit, name.len(), identity), hit);
        }
        if self.hits.len() > MAX_HITS {
            self.hits.pop_last();
        }
    }

    pub fn has_hits(&self) -> bool {
        !self.hits.is_empty()
    }

    pub fn into_result(self) -> Value {
        json!({ "query": self.query, "hits": Value::from_iter(self.hits.into_values()) })
    }
}

fn offer(searches: &mut [Search], name: &str, text: &str, hit: impl Fn() -> Value) {
    let (name, text) = (name.to_ascii_lowercase(), text.to_ascii_lowercase());
    searches
        .iter_mut()
        .for_each(|it| it.offer(&name, &text, &hit));
}

/// The manual is searched by the names of its pages, because its text is hundreds of megabytes of HTML.
pub fn in_editor(searches: &mut [Search], editor: &EditorFiles) {
    for file in editor.api() {
        api::each_in(&file, |id, comment| {
            let name = format!(
                "{}.{}",
                last_part(id.type_name),
                id.member.unwrap_or_default()
            );
            let summary = comment.split("</summary>").next().unwrap_or_default();
            offer(searches, &name, summary, || {
                let summary = cut(&first_text(comment, "summary"), MAX_SUMMARY_BYTES);
                let mut hit = json!({ "source": "script_ref", "class_name": id.type_name });
                if let Some(member) = id.entry("", None).member {
                    hit["member_name"] = member.into();
                }
                hit["summary"] = summary.into();
                hit
            });
        });
    }
    for (slug, _) in editor.manual() {
        let name = slug.strip_prefix("class-").unwrap_or(&slug);
        offer(
            searches,
            name,
            "",
            || json!({ "source": "manual", "slug": slug }),
        );
    }
}

pub fn in_package(searches: &mut [Search], package: &PackageFiles) {
    for (page, file) in &package.pages {
        let bytes = text::read_bytes(file).unwrap_or_default();
        let markdown = text::decode(&bytes);
        let headings = markdown.lines().filter(|line| line.starts_with('#'));
        let headings = Vec::from_iter(headings.map(|it| it.trim_matches(['#', ' '])));
        let title = cut(headings.first().unwrap_or(&""), MAX_SUMMARY_BYTES);
        offer(
            searches,
            page,
            &headings.join(" "),
            || json!({ "source": "package", "package": package.name, "page": page, "title": title }),
        );
    }
    for script in &package.scripts {
        let file = script.file_name().unwrap_or_default().to_string_lossy();
        let name = file.split('.').next().unwrap_or_default();
        offer(
            searches,
            name,
            "",
            || json!({ "source": "package_api", "package": package.name, "class_name": name }),
        );
    }
}
