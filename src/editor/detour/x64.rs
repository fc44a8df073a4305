//! Puts a jump into an x86-64 prologue while other threads run it.
//!
//! A jump takes five bytes, and most instructions of a prologue are shorter. Another thread may have stopped between
//! two of them, so only the bytes of one instruction are replaced. The bytes after it stay, and also serve as the high
//! bytes of the jump's distance. That limits where the stub can be.

use std::ops::RangeInclusive;

use super::stubs::{self, SLOT_OFFSET, Stubs};
use super::{Detour, Jump, NO_ROOM, Reason, UNKNOWN_PROLOGUE, memory};

/// Mono aligns methods so. The first 16 bytes are then in one cache line, where a write is atomic.
pub const METHOD_ALIGNMENT: usize = 16;

/// `push rbp; mov rbp, rsp`
const OPEN_FRAME: [u8; 4] = [0x55, 0x48, 0x8B, 0xEC];
const POP_RBP: u8 = 0x5D;
const CALL: u8 = 0xE8;
const JUMP: u8 = 0xE9;
const JUMP_SIZE: usize = 5;
const JUMP_THROUGH_POINTER: [u8; 2] = [0xFF, 0x25];
/// A REX prefix, which does nothing to a jump but moves it on by one byte.
const PADDING: u8 = 0x40;

/// An optional `push rbp; mov rbp, rsp`, and then `sub rsp, N`.
struct Prologue {
    entry: usize,
    head: Vec<u8>,
    /// Where `sub rsp, N` starts and ends.
    reserve: std::ops::Range<usize>,
}

/// A way to replace the `length` bytes at `offset` with a jump that has `padding` prefixes.
struct Site {
    offset: usize,
    length: usize,
    padding: usize,
}

/// # Safety
/// `entry` is the aligned start of a method whose code is writable.
pub unsafe fn install(entry: usize, stubs: &mut Stubs) -> Result<Detour, Reason> {
    // SAFETY: An aligned block lies within one page.
    let head = unsafe { memory::read(entry, METHOD_ALIGNMENT) };
    let prologue = Prologue::parse(entry, head).ok_or(UNKNOWN_PROLOGUE)?;
    for site in prologue.sites() {
        if let Some(detour) = prologue.plan(&site, stubs) {
            // SAFETY: The jump replaces bytes of one instruction, and its stub is ready.
            unsafe { replace(detour.jump.address, &detour.jump.code) };
            return Ok(detour);
        }
    }
    #[cfg(windows)]
    if prologue.has_frame() {
        // SAFETY: The caller upholds this function's safety contract.
        return unsafe { install_over_two_instructions(&prologue, stubs) };
    }
    Err(NO_ROOM)
}

/// Replaces `mov rbp, rsp` and the start of `sub rsp, N`, which lets the stub be anywhere near. New callers
/// spin before the first of them until no thread stands between the two.
///
/// # Safety
/// The prologue opens a frame, and is writable.
#[cfg(windows)]
unsafe fn install_over_two_instructions(
    prologue: &Prologue,
    stubs: &mut Stubs,
) -> Result<Detour, Reason> {
    const JUMP_TO_ITSELF: [u8; 2] = [0xEB, 0xFE];
    let site = Site {
        offset: 1,
        length: JUMP_SIZE,
        padding: 0,
    };
    let detour = prologue.plan(&site, stubs).ok_or(NO_ROOM)?;
    let Jump { address, code } = &detour.jump;
    // SAFETY: This changes bytes of one instruction.
    unsafe { replace(*address, &JUMP_TO_ITSELF) };
    let is_clear = super::windows_threads::wait_until_none_is_at(prologue.entry + OPEN_FRAME.len());
    // SAFETY: Either no thread can run the second instruction any more, or only the first is put back.
    unsafe { replace(*address, if is_clear { code } else { &OPEN_FRAME[1..] }) };
    is_clear
        .then_some(detour)
        .ok_or("another thread did not leave its first instructions")
}

impl Prologue {
    fn parse(entry: usize, head: Vec<u8>) -> Option<Self> {
        let start = if head.starts_with(&OPEN_FRAME) {
            OPEN_FRAME.len()
        } else {
            0
        };
        let length = match head[start..] {
            [0x48, 0x83, 0xEC, ..] => 4,
            [0x48, 0x81, 0xEC, ..] => 7,
            _ => return None,
        };
        Some(Self {
            entry,
            head,
            reserve: start..start + length,
        })
    }

    fn has_frame(&self) -> bool {
        self.reserve.start > 0
    }

    /// The sites, with those first that leave the most choice for the stub.
    fn sites(&self) -> Vec<Site> {
        // A jump must not borrow bytes that Mono rewrites later, which are the addresses of calls.
        let most_padding = match self.head[self.reserve.end] {
            CALL | JUMP => 0,
            // `mov r32, imm32`
            0xB8..=0xBF => 2,
            _ => 1,
        };
        let (offset, length) = (self.reserve.start, self.reserve.len());
        let mut sites: Vec<_> = (0..=most_padding)
            .map(|padding| Site {
                offset,
                length,
                padding,
            })
            .collect();
        if self.has_frame() {
            sites.push(Site {
                offset: 1,
                length: OPEN_FRAME.len() - 1,
                padding: 0,
            });
        }
        sites
    }

    /// Writes a stub that a jump at `site` can reach, if there is room, and gives that jump.
    fn plan(&self, site: &Site, stubs: &mut Stubs) -> Option<Detour> {
        let stub = stubs.add(&self.reach(site), &self.dispatch(), |_| self.resume())?;
        let address = self.entry + site.offset;
        let distance = stub.wrapping_sub(address + site.padding + JUMP_SIZE) as u32;
        let mut code = [
            &[PADDING].repeat(site.padding),
            &[JUMP][..],
            &distance.to_le_bytes(),
        ]
        .concat();
        code.truncate(site.length);
        Some(Detour {
            stub,
            jump: Jump { address, code },
        })
    }

    fn reach(&self, site: &Site) -> RangeInclusive<usize> {
        let end = site.offset + site.padding + JUMP_SIZE;
        let borrowed = self
            .head
            .get(site.offset + site.length..end)
            .unwrap_or_default();
        let distance_with = |free: u8| {
            let mut bytes = [free; 4];
            bytes[4 - borrowed.len()..].copy_from_slice(borrowed);
            i32::from_le_bytes(bytes)
        };
        let (lowest, highest) = match borrowed {
            [] => (i32::MIN, i32::MAX),
            _ => (distance_with(0), distance_with(0xFF)),
        };
        stubs::window(self.entry + end, lowest as isize, highest as isize)
    }

    /// Undoes what ran before the jump, and jumps through the slot.
    fn dispatch(&self) -> Vec<u8> {
        let mut code = if self.has_frame() {
            vec![POP_RBP]
        } else {
            Vec::new()
        };
        code.extend(JUMP_THROUGH_POINTER);
        let to_slot = SLOT_OFFSET - (code.len() + 4);
        code.extend((to_slot as u32).to_le_bytes());
        code
    }

    /// Runs the prologue, and jumps to the instruction after it.
    fn resume(&self) -> Vec<u8> {
        let rest = (self.entry + self.reserve.end).to_le_bytes();
        [
            &self.head[..self.reserve.end],
            &JUMP_THROUGH_POINTER,
            &[0; 4],
            &rest,
        ]
        .concat()
    }
}

/// Writes up to eight bytes at once, and keeps the bytes after them even if Mono is rewriting those.
///
/// # Safety
/// The eight bytes at `address` are writable and lie in one cache line.
unsafe fn replace(address: usize, code: &[u8]) {
    let mut expected = 0_u64;
    loop {
        let mut bytes = expected.to_le_bytes();
        bytes[..code.len()].copy_from_slice(code);
        let found: u64;
        // SAFETY: The caller upholds this function's safety contract. `AtomicU64` would need an aligned address.
        unsafe {
            std::arch::asm!(
                "lock cmpxchg [{address}], {wanted}",
                address = in(reg) address,
                wanted = in(reg) u64::from_le_bytes(bytes),
                inout("rax") expected => found,
                options(nostack),
            );
        }
        if found == expected {
            return;
        }
        expected = found;
    }
}
