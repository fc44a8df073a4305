//! Calls to C# commands. This is the only place that tries one again after a script reload.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Call, Context, Dispatcher, Tool};
use crate::editor::NotStarted;
use crate::editor::catalogue::{Command, Kind, is_valid_name};
use crate::editor::freshness::Turn;
use crate::editor::link::Lane;
use crate::editor::presence::Status;
use crate::reply::{Code, Failure, Object, Outcome, Reply};

/// A call that has passed admission, and is ready to be sent to the Editor.
pub struct EditorCall {
    pub command: Arc<Command>,
    pub arguments: Object,
    /// Keeps later calls waiting until this one is in the Editor's queue.
    turn: Option<Turn>,
}

impl EditorCall {
    pub fn new(command: Arc<Command>, arguments: Object) -> Self {
        Self {
            command,
            arguments,
            turn: None,
        }
    }

    /// Sends the call once, with no guard, interceptor or retry.
    pub async fn send(self, context: &Context) -> Result<Reply, NotStarted> {
        (context.editor)
            .run(context.job(), &self.command, self.arguments, self.turn)
            .await
    }
}

impl Context {
    /// Runs a C# command as a step of this call's job, with the checks that a client's call gets.
    /// It uses the code that is loaded. To compile changed scripts first, call `Editor::catch_up`.
    pub async fn call_editor(&self, command: &str, arguments: Object) -> Outcome {
        let call = Call::new(command.to_owned(), arguments);
        let mut extensions = self.registry.extensions_of(command);
        let when_missing = extensions.find_map(|it| it.internal);
        self.send_until_started(&call, when_missing, None).await
    }

    /// Runs a client's call to a C# tool, once the Editor has compiled all earlier edits.
    pub(super) async fn run_editor_tool(&self, call: &Call) -> Outcome {
        let tool = self.find(&call.tool);
        let is_urgent = tool.is_some_and(|it| it.is_urgent(&it.action_in(&call.arguments)));
        let mut extensions = self.registry.extensions_of(&call.tool);
        if let Some(prepare) = extensions.find_map(|it| it.preparation)
            && let Ok((_, arguments)) = self.admit(call)
        {
            prepare(self, &arguments).await?;
        }
        let mut turn = None;
        match (self.may_be_in_csharp(call), is_urgent) {
            (true, false) => turn = Some(self.editor.catch_up().await?),
            (true, true) => drop(self.editor.scan_scripts().await),
            (false, _) => {}
        }
        self.send_until_started(call, None, turn).await
    }

    /// A reload can change a command while its call is queued. Nothing has run then, so the call is
    /// checked against the new definition and sent again. `when_missing` marks an internal command.
    async fn send_until_started(
        &self,
        call: &Call,
        when_missing: Option<fn() -> Failure>,
        mut turn: Option<Turn>,
    ) -> Outcome {
        loop {
            let mut ready = match when_missing {
                Some(refusal) => self.internal_call(call).ok_or_else(refusal)?,
                None => self.admit_once_loaded(call).await?,
            };
            let command = ready.command.clone();
            if let Some(outcome) = hold_back(&command, &ready.arguments) {
                return outcome;
            }
            self.run_guards(Lane::Calls, &ready).await?;
            ready.turn = turn.take();
            let stale = self.editor.stale_code();
            let interceptor =
                (self.registry.extensions_of(&command.name)).find_map(|it| it.interceptor);
            let sent = match interceptor {
                Some(intercept) => intercept(self, ready).await,
                None => ready.send(self).await,
            };
            match sent {
                Ok(mut reply) => {
                    if command.built_in && command.kind == Kind::Tool && when_missing.is_none() {
                        reply = reply.with_short_message();
                    }
                    return Ok(reply.with_some("stale_code", stale));
                }
                Err(NotStarted::Refused(refusal)) => {
                    return Err(Tool::Editor(command).with_compatible_code(refusal));
                }
                Err(NotStarted::Redefined) => {}
            }
        }
    }

    fn internal_call(&self, call: &Call) -> Option<EditorCall> {
        let catalogue = self.editor.link.catalogue.current();
        let command = catalogue.commands.get(&call.tool)?.clone();
        Some(EditorCall::new(command, call.arguments.clone()))
    }

    /// A refusal is final only when no reload is under way, since that may bring a new definition.
    async fn admit_once_loaded(&self, call: &Call) -> Result<EditorCall, Failure> {
        loop {
            match self.admit(call) {
                Ok((Tool::Editor(command), arguments)) => {
                    return Ok(EditorCall::new(command, arguments));
                }
                Ok((Tool::Rust(tool), _)) => {
                    unreachable!("'{}' does not run in the Editor", tool.name)
                }
                Err(_) if self.may_be_redefined(call) => {}
                Err(refusal) => return Err(self.explain_stale_code(call, refusal)),
            }
            self.editor.link.settled().await;
        }
    }

    pub(super) async fn run_guards(&self, lane: Lane, call: &EditorCall) -> Result<(), Failure> {
        for extension in self.registry.extensions_of(&call.command.name) {
            if let Some(guard) = extension.guard {
                guard(self, lane, call).await?;
            }
        }
        Ok(())
    }
}

impl Dispatcher {
    fn may_be_in_csharp(&self, call: &Call) -> bool {
        self.registry.find(&call.tool).is_none()
            && (is_valid_name(&call.tool) || call.tool.starts_with(Command::RESOURCE_PREFIX))
    }

    /// A call that is sent just after a script was saved may be for a tool that is still compiling.
    pub(super) fn may_be_redefined(&self, call: &Call) -> bool {
        let editor = self.editor.link.presence();
        editor.is_in_transition()
            && editor.status() != Status::NoEditor
            && self.may_be_in_csharp(call)
    }

    /// A call may also be for a tool in a script that Unity has not seen yet.
    pub(super) async fn may_be_uncompiled(&self, call: &Call) -> bool {
        self.may_be_in_csharp(call)
            && self.editor.is_behind().await
            && self.editor.link.observe().await.status() != Status::Blocked
    }

    /// The tool or argument that a caller misses may be in code that has not been loaded.
    pub(super) fn explain_stale_code(&self, call: &Call, mut refusal: Failure) -> Failure {
        if self.may_be_in_csharp(call)
            && let Some(stale) = self.editor.stale_code()
        {
            refusal.message = format!("{refusal} {}", stale.message);
        }
        refusal
    }
}

/// A destructive method does nothing until it is confirmed.
fn hold_back(command: &Command, arguments: &Object) -> Option<Outcome> {
    let is_set = |flag: &str| arguments.get(flag) == Some(&Value::Bool(true));
    if !command.destructive {
        None
    } else if is_set("dry_run") {
        let data = json!({ "dry_run": true, "arguments": arguments });
        Some(Ok(Reply::success("Nothing was run.", data)))
    } else {
        let message = format!(
            "'{}' is destructive. Send it again with confirm: true.",
            command.name
        );
        (!is_set("confirm")).then(|| Err(Failure::new(Code::ConfirmationRequired, message)))
    }
}
