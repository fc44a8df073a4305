//! Maps and writes executable memory.

use std::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::system::{make_writable, map_at};

/// # Safety
/// The bytes are mapped.
pub unsafe fn read(address: usize, length: usize) -> Vec<u8> {
    (address..address + length)
        // SAFETY: The caller upholds this function's safety contract. Mono may write next to the prologue meanwhile.
        .map(|byte| unsafe { with_exposed_provenance::<u8>(byte).read_volatile() })
        .collect()
}

/// # Safety
/// The bytes are writable code that no thread runs.
pub unsafe fn write(address: usize, code: &[u8]) {
    let target = with_exposed_provenance_mut::<u8>(address);
    // SAFETY: The caller upholds this function's safety contract.
    edit(address, code.len(), || unsafe {
        target.copy_from_nonoverlapping(code.as_ptr(), code.len());
    });
}

/// Sets a pointer that other threads are jumping through.
///
/// # Safety
/// `address` is aligned, and lies in a block from [`map_at`].
pub unsafe fn store(address: usize, value: usize) {
    // SAFETY: The caller upholds this function's safety contract.
    let slot = unsafe { AtomicUsize::from_ptr(with_exposed_provenance_mut(address)) };
    edit(address, size_of::<usize>(), || {
        slot.store(value, Ordering::SeqCst)
    });
}

/// Runs `change`, which writes to these bytes of code, and then makes the processor see them.
pub fn edit(address: usize, length: usize, change: impl FnOnce()) {
    // On Apple silicon a thread can either write Mono's code or run it, so no C# may run in between.
    #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
    // SAFETY: It changes only this thread's rights, which are put back below.
    unsafe {
        libc::pthread_jit_write_protect_np(0);
    }
    change();
    #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
    // SAFETY: A thread that came from managed code had these rights.
    unsafe {
        libc::pthread_jit_write_protect_np(1);
    }
    flush_instructions(address, length);
}

/// This processor keeps its instruction cache up to date by itself.
#[cfg(target_arch = "x86_64")]
fn flush_instructions(_address: usize, _length: usize) {}

#[cfg(all(target_arch = "aarch64", target_os = "macos"))]
fn flush_instructions(address: usize, length: usize) {
    unsafe extern "C" {
        /// It is part of libSystem.
        fn sys_icache_invalidate(start: *mut libc::c_void, length: usize);
    }
    // SAFETY: The bytes were just written, so they are mapped.
    unsafe { sys_icache_invalidate(with_exposed_provenance_mut(address), length) }
}

/// No cache line is shorter than an instruction, so these steps reach each line.
#[cfg(all(target_arch = "aarch64", not(target_os = "macos")))]
fn flush_instructions(address: usize, length: usize) {
    for word in (address..address + length).step_by(4) {
        // SAFETY: The bytes were just written, so they are mapped. Linux lets a program use these instructions.
        unsafe {
            std::arch::asm!("dc cvau, {0}", "dsb ish", "ic ivau, {0}", "dsb ish", "isb", in(reg) word, options(nostack));
        }
    }
}

#[cfg(unix)]
mod system {
    use std::ptr::with_exposed_provenance_mut;

    const ALL_RIGHTS: i32 = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
    #[cfg(target_os = "macos")]
    const FLAGS: i32 = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
    #[cfg(not(target_os = "macos"))]
    const FLAGS: i32 = libc::MAP_PRIVATE | libc::MAP_ANON;

    /// Maps executable memory at exactly this address, if it is free.
    pub fn map_at(address: usize, length: usize) -> bool {
        let wanted = with_exposed_provenance_mut(address);
        // SAFETY: Without `MAP_FIXED` the address is a hint, so no mapping is replaced.
        let mapped = unsafe { libc::mmap(wanted, length, ALL_RIGHTS, FLAGS, -1, 0) };
        if mapped != wanted && mapped != libc::MAP_FAILED {
            // SAFETY: It was mapped just now, and nothing uses it.
            unsafe { libc::munmap(mapped, length) };
        }
        mapped.expose_provenance() == address
    }

    /// # Safety
    /// `address` is in executable memory.
    pub unsafe fn make_writable(address: usize) -> bool {
        // Mono maps its code with `MAP_JIT` there, which is writable and whose rights cannot be changed.
        if cfg!(target_os = "macos") {
            return true;
        }
        // SAFETY: Neither call takes a right away.
        unsafe {
            let page = address - address % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::mprotect(with_exposed_provenance_mut(page), 1, ALL_RIGHTS) == 0
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ptr::with_exposed_provenance;

    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_RESERVE, PAGE_EXECUTE_READWRITE, VirtualAlloc, VirtualProtect,
    };

    /// Maps executable memory at exactly this address, if it is free.
    pub fn map_at(address: usize, length: usize) -> bool {
        let (wanted, kind) = (with_exposed_provenance(address), MEM_RESERVE | MEM_COMMIT);
        // SAFETY: Reserving fails where any of the memory is in use.
        let mapped = unsafe { VirtualAlloc(wanted, length, kind, PAGE_EXECUTE_READWRITE) };
        mapped.expose_provenance() == address
    }

    /// # Safety
    /// `address` is in executable memory.
    pub unsafe fn make_writable(address: usize) -> bool {
        let (code, mut before) = (with_exposed_provenance(address), 0);
        // SAFETY: It takes no right away.
        unsafe { VirtualProtect(code, 1, PAGE_EXECUTE_READWRITE, &mut before) != 0 }
    }
}
