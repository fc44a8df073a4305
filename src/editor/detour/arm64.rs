//! Puts a jump into an arm64 prologue while other threads run it. One aligned instruction is written at once.

use std::ptr::with_exposed_provenance_mut;
use std::sync::atomic::{AtomicU32, Ordering};

use super::stubs::{self, SLOT_OFFSET, STUB_SIZE, Stubs};
use super::{Detour, Jump, NO_ROOM, Reason, UNKNOWN_PROLOGUE, memory};

pub const METHOD_ALIGNMENT: usize = 4;

/// `b` reaches 128 MB. The margin lets the stub jump back.
const REACH: isize = (128 << 20) - STUB_SIZE as isize;

/// `ldr x16, slot; br x16`. A call may overwrite x16, so it holds no argument.
const DISPATCH: [u32; 2] = [0x5800_0010 | (SLOT_OFFSET as u32 / 4) << 5, 0xD61F_0200];

/// # Safety
/// `entry` is the aligned start of a method whose code is writable.
pub unsafe fn install(entry: usize, stubs: &mut Stubs) -> Result<Detour, Reason> {
    // SAFETY: The caller upholds this function's safety contract.
    let word = unsafe { AtomicU32::from_ptr(with_exposed_provenance_mut(entry)) };
    let first = word.load(Ordering::Relaxed);
    if !starts_a_method(first) {
        return Err(UNKNOWN_PROLOGUE);
    }
    let resume = |address| bytes_of([first, branch(address + 4, entry + 4)]);
    let window = stubs::window(entry, -REACH, REACH);
    let stub = stubs
        .add(&window, &bytes_of(DISPATCH), resume)
        .ok_or(NO_ROOM)?;
    let jump = branch(entry, stub);
    memory::edit(entry, 4, || word.store(jump, Ordering::SeqCst));
    let code = jump.to_le_bytes().to_vec();
    Ok(Detour {
        stub,
        jump: Jump {
            address: entry,
            code,
        },
    })
}

/// Mono opens a frame with one of three instructions, by its size. Each also works at another address.
fn starts_a_method(instruction: u32) -> bool {
    let pushes_frame = instruction & 0xFFC0_7FFF == 0xA980_7BFD; // stp x29, x30, [sp, #-N]!
    let reserves_stack = instruction & 0xFF80_03FF == 0xD100_03FF; // sub sp, sp, #N
    let loads_frame_size = instruction & 0xFFE0_001F == 0xD280_0010; // movz x16, #N
    pushes_frame || reserves_stack || loads_frame_size
}

fn branch(from: usize, to: usize) -> u32 {
    0x1400_0000 | (to.wrapping_sub(from) >> 2) as u32 & 0x03FF_FFFF
}

fn bytes_of(instructions: [u32; 2]) -> Vec<u8> {
    instructions.map(u32::to_le_bytes).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected words are what LLVM's assembler gives.
    #[test]
    fn instructions_are_encoded_and_recognised() {
        assert_eq!(DISPATCH, [0x5800_01D0, 0xD61F_0200]);
        assert_eq!(branch(0x1000, 0x2000), 0x1400_0400);
        assert_eq!(branch(0x2000, 0x1000), 0x17FF_FC00);
        for prologue in [0xA9BE_7BFD, 0xD110_03FF, 0xD284_0010] {
            assert!(starts_a_method(prologue));
        }
        // Another tool's jumps, and `adrp`, which depends on its address.
        for other in [0x1400_0400, 0x5800_01D0, 0x9000_0010] {
            assert!(!starts_a_method(other));
        }
    }
}
