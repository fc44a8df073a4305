//! Redirects hand-made methods while threads call them. `tests/wine/win32-tests` also runs these checks on Windows.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::stubs::BLOCK_SIZE;
use super::{Detours, NO_ROOM, UNKNOWN_PROLOGUE, memory};

/// Each returns 1. They start as methods from Mono 6.12 do.
const SMALL_FRAME: &[u8] =
    b"\x55\x48\x8B\xEC\x48\x83\xEC\x30\x48\x89\x7D\xF8\xB8\x01\0\0\0\xC9\xC3";
const LARGE_FRAME: &[u8] = b"\x55\x48\x8B\xEC\x48\x81\xEC\xF0\0\0\0\xB8\x01\0\0\0\xC9\xC3";
const NO_FRAME: &[u8] = b"\x48\x83\xEC\x08\x4C\x89\x3C\x24\xB8\x01\0\0\0\x48\x83\xC4\x08\xC3";
const CONSTANT: &[u8] = b"\x48\x83\xEC\x08\xB8\x01\0\0\0\x48\x83\xC4\x08\xC3";
const METHOD_SPACING: usize = 32;

extern "C" fn replacement() -> u32 {
    2
}

fn call(entry: usize) -> u32 {
    // SAFETY: The tests pass only methods that `write_methods` has written.
    unsafe { std::mem::transmute::<usize, extern "C" fn() -> u32>(entry)() }
}

/// Where the jump at the start of a method lands.
fn stub_of(entry: usize) -> usize {
    // SAFETY: The methods are never unmapped.
    let distance = unsafe { memory::read(entry + 1, 4) }.try_into().unwrap();
    (entry + 5).wrapping_add_signed(i32::from_le_bytes(distance) as isize)
}

/// Maps a block at the first free address from `lowest` on, and fills it with methods.
fn write_methods(lowest: usize, bodies: &[&[u8]]) -> Vec<usize> {
    let mut starts = (lowest..).step_by(BLOCK_SIZE);
    let block = starts
        .find(|&start| memory::map_at(start, BLOCK_SIZE))
        .unwrap();
    let entries = (block..).step_by(METHOD_SPACING).zip(bodies);
    // SAFETY: The block is new, and holds them all.
    entries
        .map(|(entry, body)| unsafe {
            memory::write(entry, body);
            entry
        })
        .collect()
}

fn redirect(detours: &mut Detours, entries: &[usize]) {
    let target = replacement as *const () as usize;
    // SAFETY: The methods are never unmapped, and are called as the replacement is.
    unsafe {
        for &entry in entries {
            detours.prepare(entry).unwrap();
        }
        detours.redirect_only(
            &entries
                .iter()
                .map(|&entry| (entry, target))
                .collect::<HashMap<_, _>>(),
        );
    }
}

/// Redirects and restores each method while two other threads call it.
fn redirect_under_calls(entries: &[usize]) {
    let mut detours = Detours::default();
    let (current, calls, is_done) = (
        AtomicUsize::new(entries[0]),
        AtomicUsize::new(0),
        AtomicBool::new(false),
    );
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_done.load(SeqCst) {
                    let entry = current.load(SeqCst);
                    assert!((0..100).all(|_| matches!(call(entry), 1 | 2)));
                    calls.fetch_add(1, SeqCst);
                }
            });
        }
        while calls.load(SeqCst) == 0 {
            std::thread::yield_now();
        }
        let results = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            for &entry in entries {
                current.store(entry, SeqCst);
                redirect(&mut detours, &[entry]);
                assert_eq!(call(entry), 2);
                redirect(&mut detours, &[]);
                assert_eq!(call(entry), 1);
            }
        }));
        is_done.store(true, SeqCst);
        results.unwrap();
    });
}

#[cfg_attr(test, test)]
pub fn each_prologue_is_redirected_and_restored_under_calls() {
    let bodies = [SMALL_FRAME, LARGE_FRAME, NO_FRAME, CONSTANT].repeat(100);
    // On Linux Mono's code lies in the second gigabyte, where a long jump backwards has nowhere to land.
    for lowest in [0x4100_0000, 0x2000_0000_0000] {
        redirect_under_calls(&write_methods(lowest, &bodies));
    }
}

#[cfg_attr(test, test)]
pub fn unknown_code_is_refused_and_a_new_domain_reuses_the_stubs() {
    let foreign_jump = b"\xE9\0\0\0\0\xB8\x01\0\0\0\xC3";
    let entries = write_methods(0x2100_0000_0000, &[foreign_jump, NO_FRAME, NO_FRAME]);
    let mut detours = Detours::default();
    // SAFETY: The method is never unmapped.
    let prepared = unsafe { detours.prepare(entries[0]) };
    assert_eq!(prepared, Err(UNKNOWN_PROLOGUE));
    assert_eq!(call(entries[0]), 1);

    redirect(&mut detours, &entries[1..2]);
    let stub = stub_of(entries[1]);
    // SAFETY: No thread runs the method. Mono would reuse its memory like this, or another tool would patch it.
    unsafe {
        memory::write(entries[1], foreign_jump);
        assert_eq!(detours.prepare(entries[1]), Err(UNKNOWN_PROLOGUE));
    }
    detours.enter_domain("next");
    redirect(&mut detours, &entries[2..]);
    assert_eq!(stub_of(entries[2]), stub);
    assert_eq!((call(entries[1]), call(entries[2])), (1, 2));
}

#[cfg_attr(test, test)]
pub fn taken_memory_leads_to_the_second_way_or_to_a_refusal() {
    let entries = write_methods(0x2200_0000_0000, &[SMALL_FRAME; 20]);
    // These are the distances that the borrowed bytes allow.
    for (distance, length) in [
        (0x4800_0000_u32, 1 << 24),
        (0x8948_0000, 1 << 16),
        (0x8348_0000, 1 << 16),
    ] {
        let start = entries[0].wrapping_add_signed(distance as i32 as isize);
        assert!(memory::map_at(start, length + BLOCK_SIZE));
    }
    if cfg!(windows) {
        return redirect_under_calls(&entries);
    }
    // SAFETY: The method is never unmapped.
    let prepared = unsafe { Detours::default().prepare(entries[0]) };
    assert_eq!(prepared, Err(NO_ROOM));
    assert_eq!(call(entries[0]), 1);
}
