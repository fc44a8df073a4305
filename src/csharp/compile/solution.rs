//! A project's editable assemblies as they are on disk, for questions that only the compiler can answer.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::plan::Plan;
use super::saved::{Assembly, Settings};
use super::{NOT_CHECKED, freshness, request};
use crate::csharp::sources::Sources;
use crate::project::Workspace;
use crate::reply::{Code, Failure};

pub struct Solution {
    workspace: Workspace,
    settings: Settings,
    plan: Plan,
}

impl Solution {
    /// Fails if no compiler settings are saved, or if they are out of date.
    pub fn load(workspace: &Workspace) -> Result<Self, Failure> {
        let project = workspace.project();
        let settings = Settings::load(project).map_err(not_analysed)?;
        freshness::ensure_unchanged(project, &settings, None).map_err(not_analysed)?;
        let on_disk = workspace.cache::<Mutex<Sources>>().lock().current();
        Ok(Self {
            workspace: workspace.clone(),
            plan: Plan::of_editable(project, &settings, &on_disk).map_err(not_analysed)?,
            settings,
        })
    }

    /// Each assembly comes after those that it refers to.
    pub fn assemblies(&self) -> &[Assembly] {
        &self.plan.assemblies
    }

    /// The editable scripts that Unity does not compile for the Editor, such as those of another platform.
    pub fn uncompiled_scripts(&self) -> &[String] {
        &self.plan.uncompiled_scripts
    }

    pub fn read_only_folders(&self) -> Vec<&str> {
        let packages = self.settings.packages.iter().filter(|it| !it.editable);
        packages.map(|it| it.folder.as_str()).collect()
    }

    /// The path as Unity shows it, with `Packages/<name>` for a package's folder.
    pub fn asset_path(&self, path: &str) -> String {
        self.settings.asset_path(path)
    }

    /// Blocks until the worker has answered the request of this name.
    pub fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Value,
        stop: &CancellationToken,
    ) -> Result<T, Failure> {
        self.ask_about(BTreeMap::new(), name, arguments, stop)
    }

    /// Like `ask`, with bytes that stand in for the files at these paths.
    pub fn ask_about<T: DeserializeOwned>(
        &self,
        contents: BTreeMap<String, Vec<u8>>,
        name: &str,
        arguments: Value,
        stop: &CancellationToken,
    ) -> Result<T, Failure> {
        let project = self.workspace.project();
        let (settings, assemblies) = (&self.settings, self.assemblies());
        let request = request::for_assemblies(name, project, settings, assemblies);
        let mut request = request.map_err(not_analysed)?;
        request.arguments = arguments;
        request.contents.extend(contents);
        (request.send(&self.workspace, stop, |_| ())).map_err(not_analysed)
    }
}

fn not_analysed(failure: Failure) -> Failure {
    let explanation = failure.message.trim_start_matches(NOT_CHECKED);
    let message = format!("This needs Unity's C# compiler, which could not be used.{explanation}");
    Failure::new(Code::CompilerUnavailable, message).with_data(failure.data)
}
