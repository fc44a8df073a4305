//! Finds out whether a thread of this process stands at an instruction.

use std::os::windows::io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{ERROR_INVALID_PARAMETER, GetLastError, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::{
    CONTEXT, CONTEXT_CONTROL_AMD64, GetThreadContext,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentThreadId, OpenThread, ResumeThread, SuspendThread, THREAD_GET_CONTEXT,
    THREAD_SUSPEND_RESUME, THREAD_SYNCHRONIZE, WaitForSingleObject,
};

const PATIENCE: Duration = Duration::from_secs(2);

#[repr(align(16))]
struct AlignedContext(CONTEXT);

/// Returns true once each thread has been seen elsewhere. The caller keeps threads from arriving at `address`.
pub fn wait_until_none_is_at(address: usize) -> bool {
    // Mono's collector suspends the threads that it knows. If this ran on one of them, the two could suspend each other.
    let watcher = std::thread::Builder::new().spawn(move || {
        let deadline = Instant::now() + PATIENCE;
        let mut unseen = other_threads()?;
        loop {
            unseen.retain(|&thread| !is_elsewhere(thread, address));
            if unseen.is_empty() || Instant::now() > deadline {
                return Some(unseen.is_empty());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    watcher.is_ok_and(|watcher| matches!(watcher.join(), Ok(Some(true))))
}

fn other_threads() -> Option<Vec<u32>> {
    // SAFETY: The snapshot is a new handle, and the entry states its own size.
    unsafe {
        let snapshot =
            HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
        let snapshot = OwnedHandle::try_from(snapshot).ok()?;
        let mut entry = THREADENTRY32 {
            dwSize: size_of::<THREADENTRY32>() as u32,
            ..Default::default()
        };
        let mut threads = Vec::new();
        let mut has_entry = Thread32First(snapshot.as_raw_handle(), &mut entry);
        while has_entry != 0 {
            if entry.th32OwnerProcessID == std::process::id()
                && entry.th32ThreadID != GetCurrentThreadId()
            {
                threads.push(entry.th32ThreadID);
            }
            has_entry = Thread32Next(snapshot.as_raw_handle(), &mut entry);
        }
        // The caller's thread is always one of them.
        (!threads.is_empty()).then_some(threads)
    }
}

/// A thread that has ended is elsewhere too.
fn is_elsewhere(id: u32, address: usize) -> bool {
    let rights = THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_SYNCHRONIZE;
    let mut context = AlignedContext(CONTEXT {
        ContextFlags: CONTEXT_CONTROL_AMD64,
        ..Default::default()
    });
    // SAFETY: The handle is new. Nothing is allocated or locked while the thread is suspended.
    unsafe {
        let Ok(owned) =
            OwnedHandle::try_from(HandleOrNull::from_raw_handle(OpenThread(rights, 0, id)))
        else {
            return GetLastError() == ERROR_INVALID_PARAMETER;
        };
        let thread = owned.as_raw_handle();
        if SuspendThread(thread) == u32::MAX {
            return WaitForSingleObject(thread, 0) == WAIT_OBJECT_0;
        }
        let is_read = GetThreadContext(thread, &mut context.0) != 0;
        ResumeThread(thread);
        is_read && context.0.Rip != address as u64
    }
}
