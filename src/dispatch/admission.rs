//! Checks that a call's tool exists and that the call may use it, whichever route the call came by.

use serde_json::json;

use super::{Call, Dispatcher, Reach, Registry, Role, Tool};
use crate::csharp::diagnostic::{CompileStatus, Verdict};
use crate::csharp::editor_log::{self, LoggedErrors};
use crate::editor::catalogue::{Command, Kind};
use crate::editor::presence::Status;
use crate::project::settings::{self, OpenToAll, Settings};
use crate::project::wsl;
use crate::reply::{Code, Failure, Object, quoted, suggestion};

impl Dispatcher {
    /// Returns the arguments as the handler will get them.
    pub fn admit(&self, call: &Call) -> Result<(Tool, Object), Failure> {
        let settings = self.settings.current();
        let tool = (self.find(&call.tool))
            .filter(|tool| call.reach == Reach::Everything || tool.is_handler())
            .ok_or_else(|| self.unknown_tool(call))?;
        if let Tool::Editor(command) = &tool
            && call.reach == Reach::WithoutToken
            && !is_open_without_token(command, &settings)
        {
            return Err(token_required());
        }
        let arguments = permit(self.registry, &settings, &tool, call)?;
        if matches!(tool, Tool::Editor(_)) {
            self.require_editor(tool.switch().1)?;
        }
        if matches!(&tool, Tool::Editor(command) if command.built_in && command.kind == Kind::Tool)
            && !tool.only_reads(&arguments)
            && !tool.is_urgent(&arguments)
            && let Some(exclusive) = self.exclusive_job()
        {
            return Err((exclusive.refuse)(&exclusive.job, &call.tool));
        }
        Ok((tool, arguments))
    }

    pub fn require_editor(&self, tool: &str) -> Result<(), Failure> {
        match self.editor.link.presence().status() {
            Status::NoEditor => Err(no_editor(tool)),
            _ => Ok(()),
        }
    }

    /// Adds likely causes to an error about a missing Editor. For example, the package does not load if the
    /// scripts fail to compile when the project opens.
    pub(super) fn explain_absence(&self, mut refusal: Failure) -> Failure {
        if !matches!(refusal.code, Code::NoEditor | Code::UnknownTool)
            || self.editor.link.presence().status() != Status::NoEditor
        {
            return refusal;
        }
        refusal
            .message
            .extend(wsl::advice(&self.project).map(|advice| format!(" {advice}")));
        match editor_log::compile_errors(&self.project) {
            LoggedErrors::None => {}
            LoggedErrors::Outdated => {
                refusal.message += " Unity's last compile failed, but files have changed since. \
                     If Unity is in Safe Mode, ask the user to click its window so that it compiles again, \
                     or restart it with manage_editor_process.";
            }
            LoggedErrors::Current(errors) => {
                let verdict = Verdict::new(CompileStatus::Failed, errors);
                refusal.message += &format!(
                    " Unity may be in Safe Mode, where no package runs, because its log has \
                     {} (data.compile lists them all). The script tools work without the Editor.",
                    verdict.describe_errors()
                );
                refusal.data["compile"] = verdict.to_value();
            }
        }
        refusal
    }

    fn unknown_tool(&self, call: &Call) -> Failure {
        let has_no_editor = self.editor.link.presence().status() == Status::NoEditor;
        if has_no_editor && self.registry.is_editor_tool(&call.tool) {
            return no_editor(&call.tool);
        }
        let resource = call.tool.strip_prefix(Command::RESOURCE_PREFIX);
        let (what, name) = match (resource, call.reach) {
            (Some(name), _) => ("resource", name),
            (None, Reach::Everything) => ("tool", call.tool.as_str()),
            (None, _) => ("handler with the prefix", call.tool.as_str()),
        };
        let catalogue = self.editor.link.catalogue.current();
        let problem = (catalogue.problems.iter()).find(|problem| problem.name == name);
        if problem.is_none()
            && call.reach == Reach::Everything
            && let Some(refusal) = self.registry.optional_packages.for_missing_tool(&call.tool)
        {
            return refusal;
        }
        let explanation = match problem {
            Some(problem) => format!(" {} declares it, but {}", problem.source, problem.message),
            None if has_no_editor => {
                format!(
                    " If it is written in C#, it needs an Editor, and none is attached. {HOW_TO_LAUNCH}"
                )
            }
            None if call.reach == Reach::Everything => {
                let tools = self.tools();
                let nearest = suggestion(name, tools.iter().map(Tool::name));
                let lister = self.registry.name_of(Role::ManagesToolList);
                format!("{nearest} {lister} lists them all.")
            }
            None => " Names are case-sensitive; Preferences > Unity MCP lists them.".to_owned(),
        };
        let message = format!("There is no {what} {}.{explanation}", quoted(name));
        Failure::new(Code::UnknownTool, message)
    }
}

/// Applies the user's settings to a call, and checks its arguments.
pub(super) fn permit(
    registry: &Registry,
    settings: &Settings,
    tool: &Tool,
    call: &Call,
) -> Result<Object, Failure> {
    if !tool.is_enabled(settings) {
        return Err(switched_off(tool.switch().1));
    }
    if tool.runs_code(registry) && !settings.allow_code_execution {
        let message = format!(
            "'{}' runs code that the caller sends, and the user has switched that off \
                 (Tools > Unity MCP > Allow Code Execution).",
            call.tool
        );
        return Err(Failure::new(Code::CodeExecutionDisabled, message));
    }
    let arguments = match tool {
        Tool::Editor(command) if call.unchecked && !command.typed => call.arguments.clone(),
        _ => tool.check(call.arguments.clone()).map_err(|refusal| {
            let packages = registry.optional_packages;
            (packages.for_missing_action(tool, &call.arguments))
                .unwrap_or_else(|| tool.with_compatible_code(refusal))
        })?,
    };
    if call.must_only_read {
        super::read_only::require(registry, tool, &arguments)?;
    }
    let is_control =
        matches!(tool, Tool::Rust(tool) if tool.role == Some(Role::RunsBatch) || !tool.is_action());
    if settings.read_only && !tool.only_reads(&arguments) && !is_control {
        let cause = settings
            .problem
            .clone()
            .unwrap_or_else(|| format!("The user can turn read_only off in {}.", settings::FILE));
        let message = format!(
            "'{}' may change the project, and the server is in read-only mode. {cause}",
            call.tool
        );
        return Err(Failure::new(Code::ReadOnly, message));
    }
    Ok(arguments)
}

pub fn is_open_without_token(command: &Command, settings: &Settings) -> bool {
    match (command.kind, settings.tcp_without_token) {
        (Kind::Handler, OpenToAll::Project) => !command.built_in,
        (Kind::Handler | Kind::ResourceHandler, OpenToAll::Project | OpenToAll::All) => true,
        _ => false,
    }
}

pub fn token_required() -> Failure {
    let message = "This needs the token. Add a \"token\" field with the token in the project's \
                   Library/UnityMcp/instance.json, or allow calls without a token in Preferences > Unity MCP.";
    Failure::new(Code::TokenRequired, message)
}

pub fn switched_off(name: &str) -> Failure {
    let message = format!(
        "'{name}' is switched off. The user can switch it on in Preferences > Unity MCP, or in {}.",
        settings::FILE
    );
    Failure::new(Code::ToolDisabled, message)
}

pub const HOW_TO_LAUNCH: &str = "Open the project in Unity: call manage_editor_process with the action \
                                 \"launch\", or run `unity-mcp editor launch`.";

pub fn no_editor(tool: &str) -> Failure {
    let message = format!(
        "'{tool}' runs in the Unity Editor, and no Editor is attached. {HOW_TO_LAUNCH} \
         If it is open already, check that the Unity MCP package is installed and its server is running."
    );
    Failure::new(Code::NoEditor, message).with_data(json!({ "reason": "no_unity_session" }))
}
