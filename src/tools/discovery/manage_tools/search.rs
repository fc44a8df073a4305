//! Ranks tools by the whole words that they share with a query.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::dispatch::{Tool, schema};

const MAX_QUERY_WORDS: usize = 20;
/// Nearly every tool has these words, so they say nothing about which one is meant.
const STOP_WORDS: [&str; 16] = [
    "a", "an", "and", "by", "for", "how", "i", "in", "is", "it", "my", "of", "on", "or", "the",
    "to",
];

// What a word of the query is worth, by where the tool has it.
const IN_NAME: usize = 8;
const IN_ACTION_OR_GROUP: usize = 4;
const IN_DESCRIPTION: usize = 3;
const IN_ARGUMENTS: usize = 1;

/// Returns the tools that match, with the best first. An empty query matches all of them.
pub fn ranked<'a>(tools: &'a [Tool], query: &str) -> Vec<&'a Tool> {
    let query = query.trim();
    if query.is_empty() {
        return tools.iter().collect();
    }
    let wanted = words(query).filter(|word| !STOP_WORDS.contains(&word.as_str()));
    let wanted: BTreeSet<_> = wanted.take(MAX_QUERY_WORDS).map(forms).collect();
    let rank = |tool: &Tool| {
        (
            tool.name().eq_ignore_ascii_case(query),
            score(tool, &wanted),
        )
    };
    let mut found: Vec<_> = tools.iter().map(|tool| (rank(tool), tool)).collect();
    found.retain(|((is_named, score), _)| *is_named || *score > 0);
    found.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    found.into_iter().map(|(_, tool)| tool).collect()
}

/// Whether the query is empty or shares a word with the name.
pub fn is_named(name: &str, query: &str) -> bool {
    let present: HashSet<_> = words(name).flat_map(forms).collect();
    let mut wanted = words(query).take(MAX_QUERY_WORDS).flat_map(forms);
    query.trim().is_empty() || wanted.any(|form| present.contains(&form))
}

/// `wanted` has the forms of each word of the query.
fn score(tool: &Tool, wanted: &BTreeSet<Vec<String>>) -> usize {
    let actions = choices(&tool.schema()["properties"]["action"]);
    let places = [
        (IN_NAME, vec![tool.name()]),
        (IN_ACTION_OR_GROUP, actions.chain(tool.group()).collect()),
        (IN_DESCRIPTION, vec![tool.description()]),
        (IN_ARGUMENTS, texts_in(tool.schema())),
    ];
    let score_in = |(worth, texts): (usize, Vec<&str>)| {
        let present: HashSet<_> = texts.into_iter().flat_map(words).flat_map(forms).collect();
        let is_present = |forms: &&Vec<String>| forms.iter().any(|form| present.contains(form));
        worth * wanted.iter().filter(is_present).count()
    };
    places.into_iter().map(score_in).sum()
}

fn choices(node: &Value) -> impl Iterator<Item = &str> {
    (node["enum"].as_array().into_iter().flatten()).filter_map(Value::as_str)
}

/// Returns the names, descriptions and choices in a schema, without its keywords.
fn texts_in(node: &Value) -> Vec<&str> {
    let mut texts = Vec::from_iter(choices(node).chain(node["description"].as_str()));
    for (name, inner) in schema::properties(node) {
        texts.push(name);
        texts.extend(texts_in(inner));
    }
    texts.extend(node.get("items").into_iter().flat_map(texts_in));
    texts
}

/// Splits text into words in lower case. A name in camelCase counts both whole and by its parts. In
/// scripts that put no spaces between words, each character counts as one.
fn words(text: &str) -> impl Iterator<Item = String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let unspaced = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]";
        Regex::new(&format!(r"{unspaced}|[\w--_--{unspaced}]+")).expect("the pattern is valid")
    });
    WORD.find_iter(text).flat_map(|word| {
        let letters = Vec::from_iter(word.as_str().chars());
        let parts = letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase()));
        let parts = parts.filter(|part| part.len() < letters.len());
        let all = std::iter::once(&letters[..]).chain(parts);
        Vec::from_iter(all.map(|word| String::from_iter(word).to_lowercase()))
    })
}

/// Returns the word, and what it may be the English plural or -ing form of.
fn forms(word: String) -> Vec<String> {
    const ENDINGS: [(&str, &str); 8] = [
        ("s", ""),
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ing", ""),
        ("ing", "e"),
    ];
    let stems = ENDINGS.iter().filter_map(|(ending, replacement)| {
        Some([word.strip_suffix(ending)?, replacement].concat()).filter(|stem| stem.len() > 2)
    });
    let mut forms = Vec::from_iter(stems);
    forms.push(word);
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, text: &str) -> bool {
        let present: HashSet<_> = words(text).flat_map(forms).collect();
        (words(query).flat_map(forms)).any(|form| present.contains(&form))
    }

    #[test]
    fn a_word_matches_whole_words_in_any_number_and_spelling() {
        for (query, text) in [
            ("prefab", "manage_prefabs"),
            ("Meshes", "a mesh"),
            ("property", "Sets properties."),
            ("baking", "bake_start"),
            ("gameobjects", "a GameObject's id"),
            ("object", "a GameObject's id"),
            ("method_name", "methodName"),
            ("größe", "Die Größe"),
            ("prefab", "Prefabを作成する"),
            ("作成", "Prefabを作成する"),
        ] {
            assert!(finds(query, text), "{query} in {text}");
        }
        for (query, text) in [("ui", "build a GUID"), ("log", "dialog"), ("notes", "not")] {
            assert!(!finds(query, text), "{query} in {text}");
        }
    }
}
