//! Redirects methods that Mono has compiled in this process, for hot reload.
//!
//! A method's code is changed only once. Its prologue gets a jump to a stub, and the stub jumps through a pointer,
//! its slot. The slot first leads to a copy of the prologue, which carries on in the method, so the method behaves
//! as before. Everything that can fail happens up to there. Applying or removing a patch then only sets slots.
#![allow(unsafe_code)]

#[cfg(any(test, target_arch = "aarch64"))]
#[cfg_attr(not(target_arch = "aarch64"), allow(dead_code))]
mod arm64;
pub(crate) mod memory;
pub(crate) mod stubs;
#[cfg(all(windows, target_arch = "x86_64"))]
mod windows_threads;
#[cfg(target_arch = "x86_64")]
mod x64;

use std::collections::HashMap;

#[cfg(target_arch = "aarch64")]
use self::arm64 as cpu;
use self::stubs::{RESUME_OFFSET, SLOT_OFFSET, Stubs};
#[cfg(target_arch = "x86_64")]
use self::x64 as cpu;

/// Why a method cannot be redirected, as the rest of a sentence about it.
pub type Reason = &'static str;

pub(crate) const UNKNOWN_PROLOGUE: Reason =
    "its machine code does not start as Mono's usually does, so another tool may have patched it";
pub(crate) const NO_ROOM: Reason =
    "there is no free memory where a jump from its first instructions can land";
const NOT_WRITABLE: Reason = "its machine code cannot be written to";

/// The redirections of one domain.
#[derive(Default)]
pub struct Detours {
    domain: String,
    by_entry: HashMap<usize, Detour>,
    stubs: Stubs,
}

struct Detour {
    stub: usize,
    jump: Jump,
}

/// The bytes that were written into a method.
struct Jump {
    address: usize,
    code: Vec<u8>,
}

impl Detours {
    /// Forgets an earlier domain's methods without touching them, because their code has been freed.
    pub fn enter_domain(&mut self, domain: &str) {
        if self.domain != domain {
            domain.clone_into(&mut self.domain);
            self.by_entry.clear();
            self.stubs.free_all();
        }
    }

    /// Makes a method ready for [`Self::redirect_only`]. What the method does stays the same.
    ///
    /// # Safety
    /// `entry` is the start of a compiled method, which lives until the next domain is entered.
    pub unsafe fn prepare(&mut self, entry: usize) -> Result<(), Reason> {
        if let Some(Detour { jump, .. }) = self.by_entry.get(&entry) {
            // SAFETY: The jump lies in the method.
            let code = unsafe { memory::read(jump.address, jump.code.len()) };
            return (code == jump.code).then_some(()).ok_or(UNKNOWN_PROLOGUE);
        }
        if !entry.is_multiple_of(cpu::METHOD_ALIGNMENT) {
            return Err(UNKNOWN_PROLOGUE);
        }
        // SAFETY: The caller passes a method, whose memory is executable already.
        if !unsafe { memory::make_writable(entry) } {
            return Err(NOT_WRITABLE);
        }
        // SAFETY: The caller passes a method, which is aligned and writable.
        let detour = unsafe { cpu::install(entry, &mut self.stubs) }?;
        self.by_entry.insert(entry, detour);
        Ok(())
    }

    /// Sends each prepared method to its replacement in `replacements`, or to its own code if it has none.
    ///
    /// # Safety
    /// Each replacement is called as its method is, and lives until the next domain is entered.
    pub unsafe fn redirect_only(&self, replacements: &HashMap<usize, usize>) {
        for (entry, Detour { stub, .. }) in &self.by_entry {
            let target = replacements.get(entry).copied();
            // SAFETY: The slot is ours and aligned, and the caller vouches for the replacement.
            unsafe { memory::store(stub + SLOT_OFFSET, target.unwrap_or(stub + RESUME_OFFSET)) };
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod x64_tests;
