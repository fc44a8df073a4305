//! Takes apart the name of a type, as a script writes it.

use std::sync::Arc;

use super::MAX_LISTED;

pub(super) fn arguments_of(type_name: &str) -> Arc<[String]> {
    let arguments = type_name.split(['<', ',', '>']).skip(1).take(MAX_LISTED);
    arguments.map(without_arguments).collect()
}

pub(super) fn without_arguments(type_name: &str) -> String {
    let name = type_name
        .split(['<', '[', '?', '('])
        .next()
        .unwrap_or_default();
    name.trim_start_matches("global::").to_owned()
}

pub(super) fn element_type(type_name: &str) -> String {
    let listed = type_name
        .split_once('<')
        .filter(|(outer, _)| *outer == "List" || outer.ends_with(".List"));
    without_arguments(listed.map_or(type_name, |(_, inner)| inner.trim_end_matches(['>', '?'])))
}
