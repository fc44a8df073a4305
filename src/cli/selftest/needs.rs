//! What a scenario needs, and the reason for skipping it when that is missing.

use std::env::consts::OS;

use serde::Deserialize;
use serde_json::json;

use super::Options;
use super::client::Client;
use super::pattern::Mismatch;
use super::values::Values;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Needs {
    /// False means that the scenario needs batch mode.
    window: Option<bool>,
    graphics: bool,
    trash: bool,
    manual: bool,
    network: bool,
    system: Option<String>,
    unity: Option<String>,
    unity_before: Option<String>,
    package: Option<String>,
    build_module: Option<String>,
}

impl Needs {
    /// The reason that is known before an Editor starts.
    pub fn unmet_by_options(&self, options: &Options) -> Option<String> {
        if self.window == Some(true) && !options.window {
            return Some("it needs a window; add --window".to_owned());
        }
        if self.window == Some(false) && options.window {
            return Some("it needs batch mode; leave out --window".to_owned());
        }
        if self.network && !options.network {
            return Some("it needs the network; add --network".to_owned());
        }
        let other_system = self.system.as_ref().filter(|system| *system != OS);
        other_system.map(|system| format!("it runs only on {system}"))
    }

    pub async fn unmet_by_editor(
        &self,
        client: &Client,
        version: &str,
        values: &Values,
    ) -> Result<Option<String>, Mismatch> {
        let is_at_least = |wanted: &&String| numbers(version) >= numbers(wanted);
        if let Some(oldest) = self.unity.as_ref().filter(|it| !is_at_least(it)) {
            return Ok(Some(format!("it needs Unity {oldest} or later")));
        }
        if let Some(limit) = self.unity_before.as_ref().filter(is_at_least) {
            return Ok(Some(format!("it needs a Unity before {limit}")));
        }
        for (is_needed, action, thing) in [
            (self.graphics, "has_graphics", "a graphics device"),
            (self.trash, "has_trash", "a trash that Unity can use"),
            (
                self.manual,
                "has_manual",
                "Unity Hub's Documentation module",
            ),
        ] {
            if is_needed && client.rig(json!({ "action": action })).await?["installed"] != true {
                return Ok(Some(format!("it needs {thing}")));
            }
        }
        for (name, action, kind) in [
            (&self.package, "has_package", "package"),
            (&self.build_module, "has_build_module", "build module"),
        ] {
            let Some(name) = name else { continue };
            let name = values.fill_in_text(name)?;
            let answer = client.rig(json!({ "action": action, "name": name }));
            if answer.await?["installed"] != true {
                return Ok(Some(format!("it needs the {kind} {name}")));
            }
        }
        Ok(None)
    }
}

fn numbers(version: &str) -> Vec<u32> {
    let parts = version.split(|it: char| !it.is_ascii_digit());
    parts.map_while(|part| part.parse().ok()).collect()
}
