//! Says which package to add for a built-in tool or action that Unity compiles only with that package.

use serde_json::{Value, json};

use super::Tool;
use crate::reply::{Code, Failure, Object};

/// A table in the form of `src/tools/optional_packages.txt`.
#[derive(Clone, Copy)]
pub struct OptionalPackages(pub &'static str);

struct Need {
    tool: &'static str,
    /// The starts of the actions' names. An empty list stands for the whole tool.
    actions: Vec<&'static str>,
    package: &'static str,
    oldest_version: &'static str,
}

impl OptionalPackages {
    /// The tools that do not exist at all without their package, each with that package.
    pub fn whole_tools(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        (self.needs().filter(|it| it.actions.is_empty())).map(|it| (it.tool, it.package))
    }

    /// Explains a tool that the Editor does not have.
    pub fn for_missing_tool(self, tool: &str) -> Option<Failure> {
        let need = (self.needs()).find(|it| it.tool == tool && it.actions.is_empty())?;
        Some(need.refusal(&format!("'{tool}'")))
    }

    /// Explains an action that the tool does not have. If it has others of the same package, the name is just wrong.
    pub fn for_missing_action(self, tool: &Tool, arguments: &Object) -> Option<Failure> {
        let action = arguments.get("action")?.as_str()?.to_ascii_lowercase();
        let present = tool.schema()["properties"]["action"]["enum"].as_array()?;
        let need = self.needs().find(|need| {
            need.tool == tool.name()
                && need.covers(&action)
                && !(present.iter().filter_map(Value::as_str)).any(|it| need.covers(it))
        })?;
        Some(need.refusal(&format!("That action of '{}'", need.tool)))
    }

    fn needs(self) -> impl Iterator<Item = Need> {
        let rows = self.0.lines().filter(|line| !line.starts_with('#'));
        rows.filter_map(|row| {
            let mut words = row.split_whitespace();
            Some(Need {
                tool: words.next()?,
                package: words.next()?,
                oldest_version: words.next()?,
                actions: words.collect(),
            })
        })
    }
}

impl Need {
    fn covers(&self, action: &str) -> bool {
        self.actions.iter().any(|start| action.starts_with(start))
    }

    fn refusal(&self, subject: &str) -> Failure {
        let (package, version) = (self.package, self.oldest_version);
        let message = format!(
            "{subject} needs the package {package}, version {version} or later. Add it with manage_packages. \
             If the project has it already, call refresh_unity to see whether a compile error is in the way."
        );
        Failure::new(Code::PackageMissing, message).with_data(json!({ "package": package }))
    }
}
