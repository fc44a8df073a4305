//! `debug_request_context` tells a client which server it has reached, and how that server sees it.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::dispatch::{Context, Family, RustTool};
use crate::reply::Reply;

pub fn register(family: &mut Family) {
    let tool = RustTool::control(
        "debug_request_context",
        "Show which server and project answer this connection, and the session that the server sees.",
        |context: Context, _: NoArguments| async move { Ok(describe(&context)) },
    );
    family.add(tool.read_only().unlisted());
}

#[derive(Deserialize, JsonSchema)]
struct NoArguments {}

fn describe(context: &Context) -> Reply {
    let instance = context.project.instance_id();
    let data = json!({
        "server": {
            "version": env!("CARGO_PKG_VERSION"),
            "pid": std::process::id(),
            "instance": instance,
            "editor": context.editor.link.presence().status(),
        },
        "request_context": {
            "client_id": context.caller.name,
            "session_id": Some(&context.caller.session).filter(|it| !it.is_empty()),
        },
    });
    Reply::success(format!("The server of {instance} has answered."), data)
}
