//! The path of a call: from a name and arguments, through the checks, to a job and its reply.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use serde_json::Value;

use super::declaration::Handler;
use super::{
    Call, Caller, Context, Departure, Dispatcher, KEY_ARGUMENT, RustTool, Tool, follow, instances,
    keys, switched_off,
};
use crate::editor::catalogue::Command;
use crate::editor::job::{Job, Key};
use crate::editor::jobs::{NewJob, queue_full};
use crate::project::settings::Section;
use crate::reply::{Code, Failure, Outcome, Reply};

impl Dispatcher {
    /// Always answers. A panic costs this call and no other.
    pub async fn call(self: &Arc<Self>, call: Call, caller: Caller) -> Reply {
        let (began, client) = (Instant::now(), caller.name.clone());
        let tool = self.registry.name_to_show(&call).to_owned();
        let is_resource = call.tool.starts_with(Command::RESOURCE_PREFIX);
        let outcome = AssertUnwindSafe(self.dispatch(call, caller))
            .catch_unwind()
            .await;
        let reply = outcome
            .unwrap_or_else(|panic| Err(Failure::from_panic(&*panic)))
            .unwrap_or_else(|refusal| self.explain_absence(refusal).into());
        // The client of a resource sees only its data.
        let reply = match is_resource {
            true => reply,
            false => reply.with_some("compiled_losses", self.editor.losses.take_compiled().await),
        };
        let open_job = (reply.text("_mcp_status").and(reply.text("job_id")))
            .and_then(|id| self.editor.jobs.by_id(id));
        if !reply.is_success() {
            self.log_failure(&tool, &reply, began);
        }
        (self.activity).note_call(&tool, client.as_deref(), began, &reply, open_job);
        reply
    }

    /// Unknown tool names and custom error codes can contain any text, so they must stay out of the log.
    fn log_failure(&self, tool: &str, reply: &Reply, began: Instant) {
        let catalogue = self.editor.link.catalogue.current();
        let is_known = self.registry.find(tool).is_some() || catalogue.commands.contains_key(tool);
        let is_word = |code: &&str| {
            code.len() <= 40 && code.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
        };
        let (tool, code) = (is_known.then_some(tool), reply.text("code").filter(is_word));
        let milliseconds = began.elapsed().as_millis() as u64;
        tracing::info!(tool, code, milliseconds, "A call failed.");
    }

    async fn dispatch(self: &Arc<Self>, mut call: Call, caller: Caller) -> Outcome {
        if caller.has_cancelled() {
            let message = "The call never started and had no effect, because it was cancelled.";
            return Err(Failure::new(Code::Cancelled, message));
        }
        let key = self.unwrap(&mut call)?;
        self.hand_over(&mut call)?;
        let tool = self.registry.find(&call.tool);
        // A quick read needs no job, unless the caller may come back for its result with a key.
        if tool.is_some_and(|it| !it.is_action() || (it.read_only && !it.slow && key.is_none())) {
            return run(Context::new(self, None, caller), call).await;
        }

        let key = key.map(|key| keys::bind(key, &call)).transpose()?;
        let waiter = (tool.and_then(|tool| tool.waiter.as_ref()))
            .and_then(|waiter| Some((waiter, self.admit(&call).ok()?.1)));
        // This comes before any refusal, so a retry gets the first result even if the tool is gone.
        let earlier = key.as_ref().map(|key| self.editor.jobs.join(key));
        let job = match earlier.transpose()?.flatten() {
            Some(job) => job,
            None => self.submit(call, key).await?,
        };
        if let Some((waiter, arguments)) = waiter {
            return waiter(Context::new(self, Some(job), caller), arguments).await;
        }
        let wait = caller
            .wait
            .unwrap_or_else(|| self.settings.current().wait());
        if follow::wait_for(self, &job, wait, &caller).await == Some(Departure::Cancelled) {
            self.editor.jobs.withdraw(&job);
        }
        match job.reply() {
            Some(reply) => Ok(reply),
            None => Ok(follow::report(self, &job).await),
        }
    }

    /// Replaces a wrapper's call with the call that it stands for, and takes out the arguments that
    /// every tool accepts. Returns the idempotency key.
    fn unwrap(&self, call: &mut Call) -> Result<Option<Value>, Failure> {
        loop {
            if let Some(selector) = instances::take_selector(&mut call.arguments)? {
                instances::require_own(&self.project, &selector)?;
            }
            let tool = self.find(&call.tool);
            let key = keys::remove(&mut call.arguments, tool.as_ref());
            let Some(Tool::Rust(RustTool {
                name,
                handler: Handler::Wrapper(unwrap),
                ..
            })) = tool
            else {
                return Ok(key);
            };
            if let Some(key) = key {
                call.arguments.insert(KEY_ARGUMENT.to_owned(), key);
            }
            *call = unwrap(self.admit(call)?.1)?;
            if call.tool == *name {
                let message =
                    format!("{name} cannot run itself. Name the tool that you want to run.");
                return Err(Failure::new(Code::InvalidArgument, message));
            }
        }
    }

    /// Redirects a call of a C# tool to the Rust tool that serves it. The C# tool's switch still applies.
    fn hand_over(&self, call: &mut Call) -> Result<(), Failure> {
        let handover = (self.registry.extensions_of(&call.tool)).find_map(|it| it.handover);
        let Some((tool, _)) = handover.filter(|(_, when)| when(self, &call.arguments)) else {
            return Ok(());
        };
        if self.settings.current().switch(Section::Tools, &call.tool) == Some(false) {
            return Err(switched_off(&call.tool));
        }
        // This drops the placeholders that a model sends for the arguments of other actions.
        if let Some(Ok(checked)) = self
            .find(&call.tool)
            .map(|it| it.check(call.arguments.clone()))
        {
            call.arguments = checked;
        }
        call.tool = tool.to_owned();
        Ok(())
    }

    async fn submit(self: &Arc<Self>, call: Call, key: Option<Key>) -> Result<Arc<Job>, Failure> {
        let reservation =
            (self.argument_budget.reserve_for(&call.arguments)).ok_or_else(queue_full)?;
        let read_only = match self.admit(&call) {
            Ok((tool, arguments)) => tool.only_reads(&arguments),
            Err(_) if self.may_be_redefined(&call) || self.may_be_uncompiled(&call).await => false,
            Err(refusal) => return Err(self.explain_stale_code(&call, refusal)),
        };
        if !read_only {
            self.editor.output.lock().console.note_change();
        }
        let new = NewJob {
            tool: call.tool.clone(),
            key,
            read_only,
        };
        let dispatcher = self.clone();
        self.editor.jobs.submit(new, |job| async move {
            let _reservation = reservation;
            let context = Context::new(&dispatcher, Some(job), Caller::default());
            let outcome = run(context, call).await;
            outcome.map_err(|refusal| dispatcher.explain_absence(refusal))
        })
    }
}

async fn run(context: Context, call: Call) -> Outcome {
    let registry = context.registry;
    match registry.find(&call.tool).map(|tool| &tool.handler) {
        Some(Handler::Action(work) | Handler::Control(work)) => {
            let (_, arguments) = context.admit(&call)?;
            work(context, arguments).await
        }
        Some(Handler::Wrapper(_)) => {
            unreachable!("a wrapper is replaced by its call before it runs")
        }
        None => context.run_editor_tool(&call).await,
    }
}
