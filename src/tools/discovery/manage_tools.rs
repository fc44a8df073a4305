//! `manage_tools` finds the tools that `tools/list` leaves out, and adds whole groups to that list.

mod narrowing;
mod search;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::dispatch::{
    Context, Family, GroupChoices, OptionalPackages, Role, RustResource, RustTool, Tool, schema,
};
use crate::reply::{Code, Failure, Outcome, Reply, quoted, suggestion};

const MAX_FOUND: usize = 100;

pub fn register(family: &mut Family) {
    let tool = RustTool::control(
        "manage_tools",
        "Find the tools that are not listed (materials, settings, builds, packages, menus and more), \
         and describe any tool with its unlisted arguments. execute_custom_tool runs any of them.",
        manage_tools,
    );
    family.add(tool.read_only().with_role(Role::ManagesToolList));
    family.add_resource(RustResource::new(
        "mcpforunity://tool-groups",
        "tool_groups",
        "The groups of tools that manage_tools can add to the list.",
        |context: Context, _| async move { Some(View::of(&context).list_groups()) },
    ));
}

#[derive(Deserialize, JsonSchema)]
struct ManageTools {
    action: Action,
    /// For search: words to look for. Leave it out to see every tool.
    query: Option<String>,
    /// For describe: the tools whose arguments to show.
    tools: Option<Vec<String>>,
    /// For activate and deactivate: the group to list or hide.
    group: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Search,
    Describe,
    ListGroups,
    Activate,
    Deactivate,
    Reset,
    Sync,
}

async fn manage_tools(context: Context, arguments: ManageTools) -> Outcome {
    let ManageTools {
        action,
        query,
        tools,
        group,
    } = arguments;
    let is_about_a_group = matches!(action, Action::Activate | Action::Deactivate);
    for (name, is_given, applies) in [
        ("query", query.is_some(), action == Action::Search),
        ("tools", tools.is_some(), action == Action::Describe),
        ("group", group.is_some(), is_about_a_group),
    ] {
        if is_given && !applies {
            let message = format!("Argument '{name}' does not apply to this action. Leave it out.");
            return Err(Failure::new(Code::InvalidArgument, message));
        }
    }
    let view = View::of(&context);
    match action {
        Action::Search => Ok(view.search(&query.unwrap_or_default())),
        Action::Describe => view.describe(&tools.unwrap_or_default()),
        Action::Activate | Action::Deactivate => {
            view.choose(&group.unwrap_or_default(), action == Action::Activate)
        }
        Action::ListGroups => Ok(view.list_groups()),
        Action::Reset => {
            context
                .group_choices
                .change(&context.caller.session, BTreeMap::clear);
            let reply = Reply::new(true).with("message", "The list is the default one again.");
            Ok(reply
                .with("reset", true)
                .with("default_groups", view.names(true)))
        }
        Action::Sync => Ok(Reply::new(true)
            .with("message", "The list always follows the Editor's switches.")
            .with("synced", true)
            .with("enabled_groups", view.names(true))
            .with("disabled_groups", view.names(false))
            .with(
                "enabled_tool_count",
                view.all.iter().filter(|it| view.lists(it)).count(),
            )
            .with("total_tool_count", view.all.len())),
    }
}

/// The tools as one client sees them.
struct View<'a> {
    all: Vec<Tool>,
    optional_packages: OptionalPackages,
    choices: &'a GroupChoices,
    client: &'a str,
}

impl<'a> View<'a> {
    fn of(context: &'a Context) -> Self {
        let settings = context.settings.current();
        let mut all = context.tools();
        all.retain(|tool| tool.is_enabled(&settings) && !tool.is_resource());
        Self {
            all,
            optional_packages: context.registry.optional_packages,
            choices: &context.group_choices,
            client: &context.caller.session,
        }
    }

    fn lists(&self, tool: &Tool) -> bool {
        self.choices.lists(tool, self.client)
    }

    fn groups(&self) -> BTreeMap<&str, Vec<&Tool>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (group, tool) in self
            .all
            .iter()
            .filter_map(|tool| Some((tool.group()?, tool)))
        {
            groups.entry(group).or_default().push(tool);
        }
        groups
    }

    fn names(&self, are_listed: bool) -> Value {
        let groups = self.groups().into_iter();
        let wanted =
            groups.filter(|(_, tools)| tools.iter().any(|it| self.lists(it)) == are_listed);
        wanted.map(|(name, _)| name).collect()
    }

    fn search(&self, query: &str) -> Reply {
        let found = search::ranked(&self.all, query);
        let shown = found.iter().take(MAX_FOUND).map(|tool| {
            json!({
                "name": tool.name(), "description": tool.description(), "listed": self.lists(tool),
                "actions": tool.schema()["properties"]["action"]["enum"],
            })
        });
        let message = match found.len() {
            0 => "No tool has any of these words. Leave query out to see every tool.".to_owned(),
            total => format!(
                "{} of {total} matching tools. describe gives their arguments, or for \"TOOL ACTION\" those of one action.",
                shown.len()
            ),
        };
        let mut data = json!({ "tools": Value::from_iter(shown) });
        for (tool, package) in self.optional_packages.whole_tools() {
            if self.all.iter().all(|it| it.name() != tool) && search::is_named(tool, query) {
                data["need_a_package"][tool] = package.into();
            }
        }
        Reply::success(message, data)
    }

    fn describe(&self, names: &[String]) -> Outcome {
        if names.is_empty() || names.len() > MAX_FOUND {
            let message =
                format!("Argument 'tools' must name 1 to {MAX_FOUND} tools. search finds them.");
            return Err(Failure::new(Code::InvalidArgument, message));
        }
        let described = names.iter().map(|wanted| {
            let mut words = wanted.split_whitespace();
            let name = words.next().unwrap_or_default();
            let tool = self.all.iter().find(|tool| tool.name() == name).ok_or_else(|| {
                let nearest = suggestion(name, self.all.iter().map(Tool::name));
                let unknown = Failure::new(Code::UnknownTool, format!("There is no tool {}.{nearest}", quoted(name)));
                self.optional_packages.for_missing_tool(name).unwrap_or(unknown)
            })?;
            let narrowed = narrowing::to_actions(tool.schema(), &Vec::from_iter(words))?;
            Ok(json!({
                "name": name, "description": tool.description(), "group": tool.group(), "listed": self.lists(tool),
                "read_only": tool.is_read_only(), "inputSchema": schema::in_full(&narrowed),
            }))
        });
        let described = described.collect::<Result<Value, Failure>>()?;
        Ok(Reply::success(
            "Call them directly or with execute_custom_tool.",
            json!({ "tools": described }),
        ))
    }

    fn list_groups(&self) -> Reply {
        let groups = self.groups().into_iter().map(|(name, tools)| {
            let listed = tools.iter().filter(|tool| self.lists(tool)).count();
            json!({
                "name": name,
                "description": format!("{listed} of its {} tools are listed.", tools.len()),
                "enabled": listed > 0,
                "default_enabled": tools.iter().any(|tool| tool.is_listed_by_default()),
                "tools": Value::from_iter(tools.iter().map(|tool| tool.name())),
                "tool_count": tools.len(),
            })
        });
        Reply::new(true)
            .with("total_groups", groups.len())
            .with("groups", Value::from_iter(groups))
            .with("note", "A tool can be called whether or not it is listed.")
    }

    fn choose(&self, group: &str, is_on: bool) -> Outcome {
        let (group, groups) = (group.trim().to_lowercase(), self.groups());
        let Some(tools) = groups.get(group.as_str()) else {
            let known = Value::from_iter(groups.keys().copied());
            let message = format!(
                "There is no group {}. Give 'group' as one of {known}.",
                quoted(&group)
            );
            return Err(Failure::new(Code::UnknownGroup, message));
        };
        self.choices.change(self.client, |chosen| {
            chosen.insert(group.clone(), is_on);
        });
        let (field, message) = if is_on {
            let message = format!(
                "The tools of '{group}' are on your list, with all their arguments. If your client does not \
                 show the change, describe gives their arguments and execute_custom_tool runs them."
            );
            ("activated", message)
        } else {
            (
                "deactivated",
                format!("The tools of '{group}' are off your list."),
            )
        };
        Ok(Reply::new(true)
            .with("message", message)
            .with(
                "tools",
                Value::from_iter(tools.iter().map(|tool| tool.name())),
            )
            .with(field, group))
    }
}
