//! Holds the redirections of hot reload. They belong to a domain, and so outlast a stop of the server.

use once_cell::sync::Lazy;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::editor::detour::Detours;

static DETOURS: Lazy<Mutex<Detours>> = Lazy::new(Mutex::default);

#[derive(Deserialize)]
pub struct Request {
    domain: String,
    redirections: Vec<Redirection>,
}

#[derive(Deserialize)]
struct Redirection {
    from: usize,
    to: usize,
}

/// # Safety
/// Each pair holds two compiled methods of the caller's domain, which are called in the same way.
pub unsafe fn set_all(request: &Request) -> Value {
    let mut detours = DETOURS.lock();
    detours.enter_domain(&request.domain);
    let mut failures = Vec::new();
    for (index, redirection) in request.redirections.iter().enumerate() {
        // SAFETY: The caller upholds this function's safety contract.
        if let Err(reason) = unsafe { detours.prepare(redirection.from) } {
            failures.push(json!({"index": index, "reason": reason}));
        }
    }
    if failures.is_empty() {
        let replacements = request.redirections.iter().map(|it| (it.from, it.to));
        // SAFETY: The caller upholds this function's safety contract.
        unsafe { detours.redirect_only(&replacements.collect()) };
    }
    json!({ "failures": failures })
}
