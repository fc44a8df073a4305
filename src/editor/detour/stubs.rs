//! Finds room for stubs at addresses that a jump can reach.

use std::ops::RangeInclusive;

use super::memory;

/// A stub has the code that jumps through the slot, then the code that resumes the method, and then the slot.
pub const RESUME_OFFSET: usize = 16;
pub const SLOT_OFFSET: usize = 56;
pub const STUB_SIZE: usize = 64;

/// Windows hands out addresses in steps of this size.
pub const BLOCK_SIZE: usize = 64 * 1024;
const MOST_BLOCKS_TRIED: usize = 4096;

/// Blocks are never unmapped, because a thread may be in one. The next domain uses them again.
#[derive(Default)]
pub struct Stubs {
    blocks: Vec<Block>,
}

struct Block {
    start: usize,
    is_taken: [bool; BLOCK_SIZE / STUB_SIZE],
}

impl Stubs {
    pub fn free_all(&mut self) {
        for block in &mut self.blocks {
            block.is_taken.fill(false);
        }
    }

    /// Writes a stub that starts within `window`, and whose slot resumes the method. `resume` gets its own address.
    pub fn add(
        &mut self,
        window: &RangeInclusive<usize>,
        dispatch: &[u8],
        resume: impl FnOnce(usize) -> Vec<u8>,
    ) -> Option<usize> {
        let known = self.blocks.iter_mut().find_map(|block| block.take(window));
        let stub = known.or_else(|| self.take_from_new_block(window))?;
        let resume = resume(stub + RESUME_OFFSET);
        let mut code = [0; STUB_SIZE];
        code[..dispatch.len()].copy_from_slice(dispatch);
        code[RESUME_OFFSET..][..resume.len()].copy_from_slice(&resume);
        code[SLOT_OFFSET..].copy_from_slice(&(stub + RESUME_OFFSET).to_ne_bytes());
        // SAFETY: The stub is in one of our blocks, and no jump leads to it yet.
        unsafe { memory::write(stub, &code) };
        Some(stub)
    }

    /// Searches outwards from the window's middle, so that the block also suits the method's neighbours.
    fn take_from_new_block(&mut self, window: &RangeInclusive<usize>) -> Option<usize> {
        let first = window.start().next_multiple_of(STUB_SIZE) / BLOCK_SIZE;
        let numbers = first.max(1)..=window.end() / BLOCK_SIZE;
        let middle = first.midpoint(*numbers.end());
        let count = numbers.clone().count();
        let stride = count.div_ceil(MOST_BLOCKS_TRIED).max(1);
        let start = (0..=count / 2)
            .step_by(stride)
            .flat_map(|distance| [middle + distance, middle.wrapping_sub(distance + 1)])
            .filter(|number| numbers.contains(number))
            .map(|number| number * BLOCK_SIZE)
            .find(|&start| memory::map_at(start, BLOCK_SIZE))?;
        self.blocks.push(Block {
            start,
            is_taken: [false; _],
        });
        self.blocks.last_mut()?.take(window)
    }
}

impl Block {
    fn take(&mut self, window: &RangeInclusive<usize>) -> Option<usize> {
        let address = |index| self.start + index * STUB_SIZE;
        let index = (0..self.is_taken.len())
            .find(|&index| !self.is_taken[index] && window.contains(&address(index)))?;
        self.is_taken[index] = true;
        Some(address(index))
    }
}

/// The addresses from `origin + lowest` to `origin + highest`. Those below zero become zero, where nothing is mapped.
pub fn window(origin: usize, lowest: isize, highest: isize) -> RangeInclusive<usize> {
    origin.saturating_add_signed(lowest)..=origin.saturating_add_signed(highest)
}
