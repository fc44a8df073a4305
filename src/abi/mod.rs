//! The functions that the library exports to C#. They only convert arguments and forward the call.
//! `cargo xtask bindings` generates their C# declarations.
//!
//! Text is UTF-8, passed as a pointer and a length. Rust never calls into C#, and never keeps a pointer after
//! a call returns, except to the methods that it redirects.
#![allow(unsafe_code)]
#![allow(
    clippy::missing_safety_doc,
    reason = "clippy cannot see the sections through #[ffi]"
)]

mod border;
mod host;
mod redirect;

use interoptopus::inventory::RustInventory;
use interoptopus::{constant, ffi, function};

pub use self::border::{Buffer, Status};
use self::border::{borrow, give, guard, respond};
use crate::editor::presence;
use crate::editor::waker::Order;

/// Increase this whenever the exports or the JSON that they carry change.
#[ffi]
pub const ABI_VERSION: u32 = 3;

/// C# calls this before any other export. Its name and signature must never change.
#[ffi]
pub fn umcp_abi_version() -> u32 {
    ABI_VERSION
}

/// Ends every job, closes the ports and stops the threads. It does nothing if no server is running. A newer
/// package calls this on an older library, so its name and signature must never change.
#[ffi]
pub fn umcp_shutdown() {
    guard(|| {
        host::stop();
        Status::Ok
    });
}

/// Starts the server unless it runs already. Takes `{project, cli}` and replies `{url, is_new, notices}`.
///
/// # Safety
/// `request` points to `length` bytes, and `reply` is writable.
#[ffi]
pub unsafe fn umcp_start(request: *const u8, length: u32, reply: *mut Buffer) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { respond(request, length, reply, host::start) }
}

/// Applies `{project, changes}` to the settings file and replies with the settings.
///
/// # Safety
/// `request` points to `length` bytes, and `reply` is writable.
#[ffi]
pub unsafe fn umcp_settings(request: *const u8, length: u32, reply: *mut Buffer) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { respond(request, length, reply, host::settings) }
}

/// Answers a request `{project, op, …}` from the Editor's windows, even while the server is stopped.
///
/// # Safety
/// `request` points to `length` bytes, and `reply` is writable.
#[ffi]
pub unsafe fn umcp_control(request: *const u8, length: u32, reply: *mut Buffer) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { respond(request, length, reply, host::control) }
}

/// Tells whether a file has changed since a time, without reading it. Takes `{project, file, since}` and replies
/// `{state}`, even while the server is stopped.
///
/// # Safety
/// `request` points to `length` bytes, and `reply` is writable.
#[ffi]
pub unsafe fn umcp_file_state(request: *const u8, length: u32, reply: *mut Buffer) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { respond(request, length, reply, host::file_state) }
}

/// Sends calls of some methods to others, in place of all earlier redirections. Takes
/// `{domain, redirections: [{from, to}]}` and replies `{failures: [{index, reason}]}`. A failure changes nothing.
///
/// # Safety
/// `request` points to `length` bytes, and `reply` is writable. Each pair holds the addresses of two compiled
/// methods that are called in the same way. `domain` changes only once the earlier domain's code has been unloaded.
#[ffi]
pub unsafe fn umcp_redirect(request: *const u8, length: u32, reply: *mut Buffer) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { respond(request, length, reply, |it| Ok(redirect::set_all(&it))) }
}

/// Attaches a new C# domain in place of the previous one. Returns the generation number that identifies the
/// new domain, or 0 if no server is running.
#[ffi]
pub fn umcp_attach() -> u32 {
    let mut generation = 0;
    guard(|| {
        host::with_link(|link| {
            generation = link.attach();
            Status::Ok
        })
    });
    generation
}

/// Reports that the domain is about to be unloaded. Its `umcp_wait` call returns at once.
#[ffi]
pub fn umcp_detach(generation: u32) -> Status {
    guard(|| {
        host::with_link(|link| {
            link.detach(generation);
            Status::Ok
        })
    })
}

/// Registers the domain's commands. Takes `{generation, editor, commands, prompts, problems}` and replies
/// `{accepted, problems}`. `umcp_take` returns no step until this has been called.
///
/// # Safety
/// `request` points to `length` bytes, and `reply` is writable.
#[ffi]
pub unsafe fn umcp_publish(request: *const u8, length: u32, reply: *mut Buffer) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { respond(request, length, reply, host::publish) }
}

/// Reports a tick and takes the next step, `{command or operation, arguments}`, or returns `Idle`.
///
/// # Safety
/// `step` and `request` are writable.
#[ffi]
pub unsafe fn umcp_take(
    generation: u32,
    flags: u32,
    step: *mut u64,
    request: *mut Buffer,
) -> Status {
    if step.is_null() || request.is_null() {
        return Status::Failed;
    }
    guard(|| {
        host::with_link(|link| match link.take(generation, flags) {
            Ok(Some((id, bytes))) => {
                // SAFETY: Null was ruled out above, and the caller guarantees that the memory is writable.
                unsafe {
                    step.write(id);
                    request.write(give(bytes));
                }
                Status::Ok
            }
            Ok(None) => Status::Idle,
            Err(_) => Status::Detached,
        })
    })
}

/// Delivers the result of a step. It may be called from any thread.
///
/// # Safety
/// `answer` points to `length` bytes.
#[ffi]
pub unsafe fn umcp_complete(step: u64, answer: *const u8, length: u32) -> Status {
    guard(|| {
        // SAFETY: The caller upholds this function's safety contract.
        let answer = unsafe { borrow(answer, length) }.to_vec();
        host::with_link(|link| {
            link.complete(step, answer)
                .map_or(Status::Detached, |()| Status::Ok)
        })
    })
}

/// Receives an event such as a log entry or a compile result, as `{event, …}`. It may be called from any
/// thread.
///
/// # Safety
/// `report` points to `length` bytes.
#[ffi]
pub unsafe fn umcp_report(report: *const u8, length: u32) -> Status {
    // SAFETY: The caller upholds this function's safety contract.
    guard(|| host::report(unsafe { borrow(report, length) }))
}

/// Blocks for at most 100 ms. `Ok` means that the Editor's loop should be woken.
#[ffi]
pub fn umcp_wait(generation: u32) -> Status {
    guard(|| {
        host::with_link(|link| match link.waker.wait(generation) {
            Order::WakeEditor => Status::Ok,
            Order::Idle => Status::Idle,
            Order::Exit => Status::Detached,
        })
    })
}

/// Frees a reply or a request.
///
/// # Safety
/// `buffer` came from this copy of the library and is not used again.
#[ffi]
pub unsafe fn umcp_free(buffer: Buffer) {
    // SAFETY: The caller upholds this function's safety contract.
    unsafe { border::take_back(buffer) }
}

pub fn inventory() -> RustInventory {
    RustInventory::new()
        .register(constant!(ABI_VERSION))
        .register(constant!(presence::FLAG_COMPILING))
        .register(constant!(presence::FLAG_COMPILER_RUNNING))
        .register(constant!(presence::FLAG_COMPILE_FAILED))
        .register(constant!(presence::FLAG_IMPORTING))
        .register(constant!(presence::FLAG_PLAYING))
        .register(constant!(presence::FLAG_PAUSED))
        .register(constant!(presence::FLAG_CHANGING_PLAY_MODE))
        .register(constant!(presence::FLAG_FOCUSED))
        .register(constant!(presence::FLAG_IN_BATCH))
        .register(constant!(presence::FLAG_TESTING))
        .register(function!(umcp_abi_version))
        .register(function!(umcp_shutdown))
        .register(function!(umcp_start))
        .register(function!(umcp_settings))
        .register(function!(umcp_control))
        .register(function!(umcp_file_state))
        .register(function!(umcp_redirect))
        .register(function!(umcp_attach))
        .register(function!(umcp_detach))
        .register(function!(umcp_publish))
        .register(function!(umcp_take))
        .register(function!(umcp_complete))
        .register(function!(umcp_report))
        .register(function!(umcp_wait))
        .register(function!(umcp_free))
        .validate()
}

#[cfg(test)]
mod tests;
