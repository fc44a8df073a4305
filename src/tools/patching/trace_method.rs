//! `trace_method` records the calls of a method, with no edit and no reload.

use std::sync::atomic::{AtomicU32, Ordering};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::applying::{Versions, apply, require_no_tests, send};
use crate::dispatch::{Call, Context, Extension, Family, RustTool, no_editor};
use crate::editor::patches::{Patched, Trace};
use crate::reply::{Code, Failure, Object, Outcome, Reply, quoted};
use crate::tools::shared::paging::Page;

const NAME: &str = "trace_method";
/// The C# command that returns the recorded calls.
const READ_COMMAND: &str = "hot_reload.traces";
const MAX_TRACES: usize = 16;
const MAX_NAME_BYTES: usize = 1000;
/// The Editor keeps this many calls of each trace.
const KEPT_CALLS: usize = 200;
const PAGE_SIZE: usize = 25;

pub fn register(family: &mut Family) {
    let tool = RustTool::action(
        NAME,
        "Record a method's calls, with arguments, result and frame, with no edit or reload. \
         A reload ends every trace, so start the game first.",
        trace_method,
    )
    .read_only_when(|it| it.get("action").is_some_and(|action| action == "read"));
    family.add(tool.runs_code().unlisted());
    family.add_extension(Extension::of(READ_COMMAND).internal(|| no_editor(NAME)));
}

#[derive(Default)]
struct LastId(AtomicU32);

#[derive(Deserialize, JsonSchema)]
struct TraceMethod {
    /// The default is start.
    action: Option<Action>,
    /// Such as Player.Jump, or Game.Player.Jump(int) for one overload. Without it, read takes the only trace and stop ends all.
    method: Option<String>,
    /// For read: how many calls (default 25).
    page_size: Option<usize>,
    /// For read: an earlier reply's next_cursor or last_call, to get the calls after it.
    cursor: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Start,
    Read,
    Stop,
}

async fn trace_method(context: Context, arguments: TraceMethod) -> Outcome {
    context.require_editor(NAME)?;
    let method = arguments.method.as_deref().map(str::trim);
    let reply = match arguments.action.unwrap_or(Action::Start) {
        Action::Start => start(&context, method).await,
        Action::Read => read(&context, method, arguments.cursor, arguments.page_size).await,
        Action::Stop => stop(&context, method).await,
    }?;
    context.editor.scan_scripts().await;
    Ok(reply.with_some("stale_code", context.editor.stale_code()))
}

async fn start(context: &Context, method: Option<&str>) -> Outcome {
    let Some(method) = method else {
        let message = "Argument 'method' is required for the action 'start'.";
        return Err(Failure::new(Code::MissingArgument, message));
    };
    let (target, member) = split(method)?;
    require_no_tests(context)?;
    let _turn = context.editor.catch_up().await?;
    let versions = Versions::now(context).await?;
    let mut wanted = in_force(context);
    if let Some(known) = wanted.traces.iter().find(|it| has_name(it, method)) {
        let message = format!("{} is already traced.", known.full_name);
        return Ok(Reply::success(message, traced(&wanted)));
    }
    if wanted.traces.len() == MAX_TRACES {
        let message = format!("At most {MAX_TRACES} methods can be traced. Stop one first.");
        return Err(Failure::new(Code::TooLarge, message));
    }
    wanted.traces.push(Trace {
        id: context.state::<LastId>().0.fetch_add(1, Ordering::Relaxed) + 1,
        target: target.to_owned(),
        member: member.to_owned(),
        full_name: method.to_owned(),
    });
    let patched = apply(context, own_call(), versions, wanted).await?.patched;
    let message = format!(
        "Tracing {}. The action read gives the latest {KEPT_CALLS} calls, until the action stop or a reload.",
        patched.traces.last().map_or(method, |it| &it.full_name)
    );
    Ok(Reply::success(message, traced(&patched)))
}

async fn stop(context: &Context, method: Option<&str>) -> Outcome {
    let _turn = context.editor.take_turn().await;
    context.editor.link.settled().await;
    let mut wanted = in_force(context);
    if method.is_some() {
        let id = chosen(&wanted, method)?.id;
        wanted.traces.retain(|it| it.id != id);
    } else if std::mem::take(&mut wanted.traces).is_empty() {
        return Ok(Reply::success("No method is traced.", traced(&wanted)));
    }
    // Removing the last redirection needs no compiler, so it works whatever state the scripts are in.
    let applied = if wanted.traces.is_empty() && wanted.edited.is_empty() {
        wanted.assemblies.clear();
        send(context, own_call(), wanted, Vec::new()).await?
    } else {
        apply(context, own_call(), Versions::now(context).await?, wanted).await?
    };
    let message = "Stopped tracing, and dropped the recorded calls.";
    Ok(Reply::success(message, traced(&applied.patched)))
}

async fn read(
    context: &Context,
    method: Option<&str>,
    cursor: Option<u64>,
    page_size: Option<usize>,
) -> Outcome {
    let page = Page::new(None, page_size, PAGE_SIZE)?;
    let patched = in_force(context);
    let trace = chosen(&patched, method)?;
    let request = [
        ("trace", json!(trace.id.to_string())),
        ("since", json!(cursor.unwrap_or(0))),
        ("count", json!(KEPT_CALLS)),
    ];
    let request = Object::from_iter(request.map(|(name, value)| (name.to_owned(), value)));
    let mut reply = context.call_editor(READ_COMMAND, request).await?;
    let Some(traces) = reply.take_datum("traces") else {
        return Ok(reply);
    };
    let record = &traces[0];
    let kept = record["calls"].as_array().map_or(&[][..], Vec::as_slice);
    let calls = page.fitting(kept.iter().take(page.items.len()));
    let last_call = (calls.last().and_then(|it| it["call"].as_u64())).or(cursor);
    let next_cursor = last_call.filter(|_| calls.len() < kept.len());

    let (name, total) = (&trace.full_name, &record["total_calls"]);
    let mut message = format!("Calls of {name}: {total}. This page has {}.", calls.len());
    message.extend(next_cursor.map(|it| format!(" Pass cursor {it} for more.")));
    let data = json!({
        "method": name,
        "calls": calls,
        "total": total,
        "not_recorded": record["not_recorded"],
        "last_call": last_call,
        "next_cursor": next_cursor.map(|it| it.to_string()),
    });
    Ok(Reply::success(message, data))
}

fn own_call() -> Call {
    Call::new(NAME.to_owned(), Object::new())
}

fn in_force(context: &Context) -> Patched {
    Patched::clone(&context.editor.patched().unwrap_or_default())
}

/// Splits a name such as `Game.Player.Jump(System.Int32)` into the type and the member.
fn split(method: &str) -> Result<(&str, &str), Failure> {
    let name = method.split('(').next().unwrap_or_default();
    let dot = (name.rfind('.')).filter(|at| (1..name.len() - 1).contains(at));
    match dot.filter(|_| method.len() <= MAX_NAME_BYTES) {
        Some(at) => Ok((&method[..at], &method[at + 1..])),
        None => {
            let message = "Argument 'method' must name a type and its method, such as Player.Jump.";
            Err(Failure::new(Code::InvalidArgument, message))
        }
    }
}

/// Accepts the name that started the trace, and the full name that replies show.
fn has_name(trace: &Trace, method: &str) -> bool {
    method == format!("{}.{}", trace.target, trace.member) || method == trace.full_name
}

fn chosen<'a>(patched: &'a Patched, method: Option<&str>) -> Result<&'a Trace, Failure> {
    let is_meant = |trace: &&Trace| method.is_none_or(|it| has_name(trace, it));
    let found = Vec::from_iter(patched.traces.iter().filter(is_meant));
    let all = names(patched).join(", ");
    let (code, message) = match (found.as_slice(), method) {
        ([only], _) => return Ok(only),
        ([], Some(name)) if !all.is_empty() => (
            Code::NotFound,
            format!("{} is not traced. These are: {all}.", quoted(name)),
        ),
        ([], _) => (
            Code::NotFound,
            "No method is traced. A reload ends every trace, and entering Play mode usually reloads.".to_owned(),
        ),
        _ => (
            Code::Ambiguous,
            format!("Several methods are traced, so set 'method' to one of: {all}."),
        ),
    };
    Err(Failure::new(code, message))
}

fn names(patched: &Patched) -> Vec<&str> {
    patched
        .traces
        .iter()
        .map(|it| it.full_name.as_str())
        .collect()
}

fn traced(patched: &Patched) -> Value {
    json!({"traced": names(patched)})
}
