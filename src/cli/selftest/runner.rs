//! Runs scenarios one after the other in one Editor, and replaces that Editor if it crashes or hangs.

use std::env::consts::OS;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::timeout;

use super::budget::Cost;
use super::client::Client;
use super::pattern::{Mismatch, shortened};
use super::perform::{Performer, delete, no_answer_within};
use super::report::{Failure, Verdict};
use super::scenario::Scenario;
use super::values::Values;
use crate::editor::process::{self, Install, LaunchOptions};
use crate::files::forward_slashes;
use crate::project::Project;
use crate::project::instances::Instance;

/// The preparation may include a compile and a reload.
const PREPARATION_LIMIT: Duration = Duration::from_secs(300);
const QUIT_LIMIT: Duration = Duration::from_secs(30);

/// Dropping it kills the Editor.
pub struct Runner {
    project: Project,
    settings: Settings,
    client: Client,
    /// Whether the Editor has answered every call since it started.
    is_responsive: bool,
    /// Whether the last scenario may have changed files that Unity has not imported.
    has_changed_files: bool,
    scenario_count: usize,
    pub unity_version: Option<String>,
    pub editor_log: Option<PathBuf>,
}

pub struct Settings {
    pub install: Install,
    pub batch: bool,
    pub verbose: bool,
    pub step_limit: Duration,
}

enum Preparation {
    Ready(Values),
    Skipped(String),
}

impl Runner {
    pub fn new(project: &Project, settings: Settings) -> Self {
        Self {
            project: project.clone(),
            client: Client::new(project, settings.verbose),
            is_responsive: false,
            has_changed_files: false,
            scenario_count: 0,
            unity_version: settings.install.version.clone(),
            editor_log: None,
            settings,
        }
    }

    /// Also gives the time that the scenario's own steps took. Fails only if no Editor can be started.
    pub async fn run(&mut self, scenario: &Scenario) -> anyhow::Result<(Verdict, Duration)> {
        let is_reused = self.is_responsive && Instance::of(&self.project).is_some();
        if !is_reused {
            self.start_editor().await?;
        }
        let mut prepared = self.prepare(scenario).await;
        if prepared.is_err() && is_reused {
            // What the previous scenario left behind is not this one's fault.
            self.start_editor().await?;
            prepared = self.prepare(scenario).await;
        }
        let began = Instant::now();
        let failure = match prepared {
            Ok(Preparation::Skipped(reason)) => {
                return Ok((Verdict::Skipped { reason }, Duration::ZERO));
            }
            Ok(Preparation::Ready(values)) => self.perform(scenario, values).await,
            Err(Mismatch { expected, seen }) => anyhow::bail!(
                "a new Editor could not be prepared for '{}': expected {expected}, but saw {seen}",
                scenario.name()
            ),
        };
        Ok((
            failure.map_or(Verdict::Passed, Verdict::Failed),
            began.elapsed(),
        ))
    }

    /// Lets Unity end its helper processes and give back its licence, which a kill would not.
    pub async fn quit_editor(&self) {
        if self.is_responsive && Instance::of(&self.project).is_some() {
            let quit = json!({ "action": "quit", "unsaved": "discard" });
            let _ = timeout(QUIT_LIMIT, self.client.data("manage_editor_process", quit)).await;
        }
    }

    async fn start_editor(&mut self) -> anyhow::Result<()> {
        process::kill(&self.project);
        // A script that does not compile would stop the start, and a scene's backup would bring up a dialog.
        for leftover in ["Assets/Selftest", "Temp"] {
            let _ = delete(&self.project.root().join(leftover));
        }
        let options = LaunchOptions {
            install: Some(self.settings.install.clone()),
            batch: self.settings.batch,
            ..LaunchOptions::default()
        };
        let show = |progress: String| eprintln!("{progress}");
        let launched = process::launch(&self.project, options, &show).await;
        let launched = launched.map_err(|failure| {
            self.editor_log = failure.data["log"].as_str().map(PathBuf::from);
            anyhow::anyhow!(failure.to_string().replace("data.log_end", "The report"))
        })?;
        self.unity_version = launched.instance.unity_version;
        self.editor_log = launched.log;
        self.client = Client::new(&self.project, self.settings.verbose);
        self.is_responsive = true;
        Ok(())
    }

    async fn prepare(&mut self, scenario: &Scenario) -> Result<Preparation, Mismatch> {
        self.scenario_count += 1;
        let (client, mut values) = (&self.client, self.given_values());
        let preparing = async {
            let name = format!("Case{}", self.scenario_count);
            let reset = client.rig(json!({ "action": "reset", "name": name }));
            let mut reset = reset.await?;
            values.set("dir", reset["folder"].take());
            if self.has_changed_files || reset["deleted_scripts"] == true {
                let refresh = json!({ "allow_data_loss": true });
                client.data("refresh_unity", refresh).await?;
            }
            let version = self.unity_version.as_deref().unwrap_or_default();
            for needs in &scenario.needs {
                if let Some(reason) = needs.unmet_by_editor(client, version, &values).await? {
                    return Ok(Preparation::Skipped(reason));
                }
            }
            // If this is broken, the Console's own scenario says so.
            let _ = (client.data("read_console", json!({ "action": "clear" }))).await;
            Ok(Preparation::Ready(values))
        };
        let prepared = timeout(PREPARATION_LIMIT, preparing).await;
        prepared.unwrap_or_else(|_| Err(no_answer_within(PREPARATION_LIMIT)))
    }

    fn given_values(&self) -> Values {
        let build_target = match OS {
            "windows" => "StandaloneWindows64",
            "macos" => "StandaloneOSX",
            _ => "StandaloneLinux64",
        };
        let mut values = Values::default();
        values.set("project", forward_slashes(self.project.root()));
        values.set("unity", self.unity_version.clone());
        values.set("batch", self.settings.batch);
        values.set("build_target", build_target);
        values
    }

    /// Gives the first failure.
    async fn perform(&mut self, scenario: &Scenario, values: Values) -> Option<Failure> {
        let mut performer = Performer {
            client: &self.client,
            project_folder: self.project.root(),
            default_limit: self.settings.step_limit,
            values,
            cost: Cost::default(),
            has_timed_out: false,
        };
        let steps = scenario.steps.iter().chain(&scenario.finally);
        let (mut failure, mut last) = (None, (0, &Value::Null));
        for (index, written) in steps.enumerate() {
            let is_final = index >= scenario.steps.len();
            if performer.has_timed_out || (failure.is_some() && !is_final) {
                continue;
            }
            last = (index, written);
            if let Err(mismatch) = performer.perform(written).await {
                failure.get_or_insert_with(|| failure_at(last, mismatch));
            }
        }
        if let Some(budget) = scenario.budget.filter(|_| failure.is_none()) {
            eprintln!("'{}' took {}.", scenario.name(), performer.cost);
            let overrun = performer.cost.require_within(budget).err();
            failure = overrun.map(|mismatch| failure_at(last, mismatch));
        }
        self.is_responsive = !performer.has_timed_out;
        self.has_changed_files = failure.is_some() || scenario.changes_files();
        // With no Editor, some tools still answer from this process, which must not hide a crash.
        if failure.is_none() && !scenario.ends_editor() && Instance::of(&self.project).is_none() {
            let gone = Mismatch::new("the Editor is still running", "it has gone");
            return Some(failure_at(last, gone));
        }
        failure
    }
}

fn failure_at((index, written): (usize, &Value), mismatch: Mismatch) -> Failure {
    Failure {
        step: index + 1,
        doing: shortened(written.to_string()),
        mismatch,
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        process::kill(&self.project);
    }
}
