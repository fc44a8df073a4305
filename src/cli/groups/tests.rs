//! Holds the table to the pinned catalogue, so that renaming an action or an argument cannot break a command unseen.

use std::collections::{BTreeMap, BTreeSet};

use super::table::{GROUPS, Subcommand};

const CATALOGUE: [&str; 2] = [
    include_str!("../../../tests/pinned/csharp-tools.txt"),
    include_str!("../../../tests/pinned/rust-tools.txt"),
];

/// Returns the values of a fact such as `enum=a,b` in a pinned line.
fn fact<'a>(line: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let values = line.split(' ').find_map(|it| it.strip_prefix(name))?;
    Some(values.split(',').collect())
}

#[test]
fn every_row_names_actions_and_arguments_that_exist() {
    let lines = CATALOGUE.iter().flat_map(|text| text.lines());
    let arguments = BTreeMap::from_iter(lines.filter_map(|line| line.split_once(": ")));
    let actions_of = |tool: &str| {
        let line = arguments.get(format!("{tool}.action").as_str());
        line.and_then(|it| fact(it, "enum=")).unwrap_or_default()
    };
    let takes = |subcommand: &Subcommand, argument: &str| {
        // A tool that takes its arguments inside `properties` too need not declare that.
        argument == "properties"
            || arguments
                .get(format!("{}.{argument}", subcommand.tool).as_str())
                .is_some_and(|line| match (fact(line, "actions="), &subcommand.action) {
                    (Some(actions), Some(action)) => actions.contains(&action.as_str()),
                    _ => true,
                })
    };

    let mut faults = BTreeSet::new();
    for group in GROUPS.iter() {
        let derived = actions_of(group.tool).into_iter();
        let names = derived.map(|it| it.replace('_', "-"));
        let names = names.chain(group.spelt_out().map(str::to_owned));
        let mut all = Vec::from_iter(names.map(|name| group.subcommand(&name)));
        all.retain(|it| it.reason_for_absence.is_none());
        for Subcommand { tool, action, .. } in &all {
            let unknown = action
                .as_deref()
                .filter(|it| !actions_of(tool).contains(it));
            faults.extend(unknown.map(|action| format!("{tool} has no action {action}")));
        }
        for row in &group.rows {
            for item in row.items() {
                let mut matching = all.iter().filter(|it| row.matches(&it.name));
                if !matching.any(|it| item.arguments().all(|argument| takes(it, argument))) {
                    let (group, names) = (group.name, &row.subcommands);
                    faults.insert(format!("{group} {names:?} takes no {:?}", item.paths));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
