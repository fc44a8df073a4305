//! Finds the scenario files and reads them. `docs/development/scenarios.md` describes their format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::budget::Cost;
use super::needs::Needs;
use super::scratch::inside;
use super::step::Step;
use crate::files::text;

/// Unity ignores a folder whose name ends in a tilde.
const FOLDER_IN_PACKAGE: &str = "Scenarios~";
const FIXTURES_FOLDER: &str = "Fixtures";

pub struct Scenario {
    pub tool: String,
    /// Empty for a tool that has no actions.
    pub actions: Vec<String>,
    title: String,
    pub needs: Vec<Needs>,
    pub budget: Option<Cost>,
    pub fixtures: Vec<Fixture>,
    /// The steps stay as they were written until their `${name}`s have values.
    pub steps: Vec<Value>,
    pub finally: Vec<Value>,
}

#[derive(Clone)]
pub struct Fixture {
    pub name: String,
    pub source: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    tool: String,
    #[serde(default)]
    needs: Needs,
    #[serde(default)]
    fixtures: Vec<String>,
    scenarios: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    action: Option<String>,
    #[serde(default)]
    actions: Vec<String>,
    title: String,
    #[serde(default)]
    needs: Needs,
    budget: Option<Cost>,
    steps: Vec<Value>,
    #[serde(default)]
    finally: Vec<Value>,
}

impl Scenario {
    /// The name under its first action, which reports use.
    pub fn name(&self) -> String {
        self.name_under(self.actions.first().map(String::as_str))
    }

    /// Each action that the scenario covers, with the scenario's name under it.
    pub fn names(&self) -> impl Iterator<Item = (Option<&str>, String)> {
        let actions = self.actions.iter().map(|action| Some(action.as_str()));
        (actions.chain(self.actions.is_empty().then_some(None)))
            .map(|action| (action, self.name_under(action)))
    }

    fn name_under(&self, action: Option<&str>) -> String {
        format!("{} - {}", self.subject(action), self.title)
    }

    fn subject(&self, action: Option<&str>) -> String {
        action.map_or(self.tool.clone(), |it| format!("{} {it}", self.tool))
    }

    pub fn manages_process(&self) -> bool {
        self.tool == "manage_editor_process"
    }

    pub fn ends_editor(&self) -> bool {
        self.manages_process() && self.actions.iter().any(|it| it == "quit")
    }

    /// Whether a step changes a file without telling Unity.
    pub fn changes_files(&self) -> bool {
        let mut steps = self.steps.iter().chain(&self.finally);
        steps.any(|step| {
            ["write", "edit", "delete"]
                .iter()
                .any(|kind| step.get(kind).is_some())
        })
    }

    /// Whether one of its names starts with the whole words of `filter`.
    pub fn is_named_by(&self, filter: &str) -> bool {
        let continues_a_word = |it: char| it.is_alphanumeric() || it == '_';
        self.names().any(|(_, name)| {
            (name.strip_prefix(filter.trim())).is_some_and(|it| !it.starts_with(continues_a_word))
        })
    }
}

pub fn in_package(package: &Path) -> anyhow::Result<Vec<Scenario>> {
    read_all(package, |file| {
        file.iter().any(|part| part == FOLDER_IN_PACKAGE)
    })
}

pub fn in_folder(folder: &Path) -> anyhow::Result<Vec<Scenario>> {
    read_all(folder, |_| true)
}

fn read_all(root: &Path, is_wanted: impl Fn(&Path) -> bool) -> anyhow::Result<Vec<Scenario>> {
    let mut all = Vec::new();
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|it| it.depth() == 0 || it.file_name() != FIXTURES_FOLDER) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "jsonc") && is_wanted(path.strip_prefix(root)?) {
            all.extend(read(&path).with_context(|| format!("cannot use {}", path.display()))?);
        }
    }
    ensure!(!all.is_empty(), "{} has no scenarios", root.display());
    let mut names = HashSet::new();
    for name in all.iter().map(Scenario::name) {
        ensure!(
            names.insert(name.clone()),
            "two scenarios are named '{name}'; change a title"
        );
    }
    // The sort is stable, so that a tool's scenarios stay in the order of its file.
    all.sort_by(|a, b| a.tool.cmp(&b.tool));
    Ok(all)
}

fn read(path: &Path) -> anyhow::Result<Vec<Scenario>> {
    let bytes = text::read_bytes(path)?;
    let json: Value =
        jsonc_parser::parse_to_serde_value(&text::decode(&bytes), &Default::default())?;
    let file: ScenarioFile = serde_path_to_error::deserialize(json)?;

    let folder = path.with_file_name(FIXTURES_FOLDER);
    let mut fixtures = Vec::new();
    for name in file.fixtures {
        let source = inside(&folder, &name)?;
        ensure!(source.exists(), "there is no fixture {}", source.display());
        fixtures.push(Fixture { name, source });
    }

    let mut scenarios = Vec::new();
    for entry in file.scenarios {
        let scenario = Scenario {
            tool: file.tool.clone(),
            actions: entry.action.into_iter().chain(entry.actions).collect(),
            title: entry.title,
            needs: vec![file.needs.clone(), entry.needs],
            budget: entry.budget,
            fixtures: fixtures.clone(),
            steps: entry.steps,
            finally: entry.finally,
        };
        check_steps(&scenario)?;
        scenarios.push(scenario);
    }
    Ok(scenarios)
}

fn check_steps(scenario: &Scenario) -> anyhow::Result<()> {
    let name = scenario.name();
    let parse = |(index, step)| {
        Step::parse(step).with_context(|| format!("step {} of '{name}'", index + 1))
    };
    let all_steps = scenario.steps.iter().chain(&scenario.finally).enumerate();
    let parsed = all_steps.map(parse).collect::<anyhow::Result<Vec<_>>>()?;
    for (action, _) in scenario.names() {
        ensure!(
            (parsed[..scenario.steps.len()].iter()).any(|it| it.exercises(&scenario.tool, action)),
            "'{name}' has no step that calls {} and expects it to succeed",
            scenario.subject(action)
        );
    }
    Ok(())
}
