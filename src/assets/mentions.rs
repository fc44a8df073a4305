//! Finds every GUID in a file, in any spelling, without parsing the file.
//!
//! Hashes and short blobs look like GUIDs too. They do no harm, since no asset has them.

use memchr::memmem;

use crate::project::guid::{Guid, are_hex_digits, is_hex_digit};

/// Any run of 32 digits covers one whole block, and a block is tested in a few instructions.
const BLOCK: usize = 16;
/// This is more bytes than lie between a GUID and either end of its `{fileID: …, guid: …, type: …}`.
const REFERENCE_REACH: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention {
    pub guid: Guid,
    pub at: usize,
    /// The mention only identifies a part of a prefab, and the instance refers to that prefab anyway.
    pub is_bookkeeping: bool,
}

/// The GUIDs in a text. The hexadecimal ones come first.
pub fn in_text(text: &[u8]) -> impl Iterator<Item = Mention> {
    let mentions = hexadecimal(text).map(|(at, guid)| Mention {
        guid,
        at,
        is_bookkeeping: is_bookkeeping(text, at),
    });
    mentions.chain(decimal(text))
}

fn hexadecimal(text: &[u8]) -> impl Iterator<Item = (usize, Guid)> {
    let (blocks, _) = text.as_chunks::<BLOCK>();
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let first = next + blocks[next..].iter().position(are_hex_digits)?;
            next = first
                + blocks[first..]
                    .iter()
                    .take_while(|it| are_hex_digits(it))
                    .count();
            let digits_before = text[..first * BLOCK].iter().rev();
            let start = first * BLOCK - digits_before.take_while(|it| is_hex_digit(**it)).count();
            let end = start + Guid::DIGITS;
            if !text.get(end).is_some_and(|it| is_hex_digit(*it))
                && let Some(guid) = text.get(start..end).and_then(Guid::parse)
            {
                return Some((start, guid));
            }
        }
    })
}

/// Finds GUIDs that are written as `Value:` with the integers `x`, `y`, `z` and `w` under it.
fn decimal(text: &[u8]) -> impl Iterator<Item = Mention> {
    const KEY: &str = "Value:";
    memmem::find_iter(text, KEY).filter_map(|at| {
        let mut rest = &text[at + KEY.len()..];
        let mut words = [0; 4];
        for (word, name) in words.iter_mut().zip([b"x: ", b"y: ", b"z: ", b"w: "]) {
            let gap = (rest.iter()).position(|it| !it.is_ascii_whitespace() && !b"{,".contains(it));
            rest = rest[gap?..].strip_prefix(name)?;
            let digits = rest.iter().take_while(|it| it.is_ascii_digit()).count();
            *word = std::str::from_utf8(&rest[..digits]).ok()?.parse().ok()?;
            rest = &rest[digits..];
        }
        Some(Mention {
            guid: Guid::from_words(words),
            at,
            is_bookkeeping: false,
        })
    })
}

fn before(text: &[u8], at: usize) -> &[u8] {
    &text[at.saturating_sub(REFERENCE_REACH)..at]
}

fn is_bookkeeping(text: &[u8], at: usize) -> bool {
    let before = before(text, at);
    let key = before[..memchr::memrchr(b'{', before).unwrap_or(0)].trim_ascii_end();
    // A script may have a field called `target` too.
    let is_an_override = || {
        let after = &text[at..text.len().min(at + REFERENCE_REACH)];
        let next = memchr::memchr(b'}', after).map(|end| text[at + end + 1..].trim_ascii_start());
        next.is_some_and(|it| it.starts_with(b"propertyPath:"))
    };
    key.ends_with(b"CorrespondingSourceObject:")
        || key.ends_with(b"m_PrefabParentObject:")
        || (key.ends_with(b"target:") && is_an_override())
}

/// Whether the GUID at `at` certainly refers to an asset: it follows a `fileID` in YAML, JSON or a URL, or it
/// is an Addressables or assembly reference.
pub fn is_reference(text: &[u8], at: usize) -> bool {
    let before = before(text, at);
    let key_end = before.iter().rposition(|it| !b"\\\":= ".contains(it));
    let key = &before[..key_end.map_or(0, |end| end + 1)];
    (key.ends_with(b"guid") && memmem::find(before, b"fileID").is_some())
        || key.ends_with(b"m_AssetGUID")
        || before.ends_with(b"\"GUID:")
}

/// The header of a binary asset lists the files that it uses. Each entry has an empty string, the GUID, a
/// type of 2 or 3, and an empty path.
pub fn in_binary_head(head: &[u8]) -> impl Iterator<Item = Mention> {
    const MOST_ZEROS: usize = 5;
    head.windows(22).enumerate().filter_map(|(at, entry)| {
        let [0, stored @ .., 2 | 3, 0, 0, 0, 0] = entry else {
            return None;
        };
        let is_random = stored.iter().filter(|it| **it == 0).count() <= MOST_ZEROS;
        is_random.then_some(Mention {
            guid: Guid::from_stored(stored.try_into().ok()?),
            at,
            is_bookkeeping: false,
        })
    })
}

#[cfg(test)]
mod tests;
