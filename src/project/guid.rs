//! The identity that an asset's `.meta` gives it.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guid([u8; 16]);

impl Guid {
    pub const DIGITS: usize = 32;

    pub fn parse(digits: impl AsRef<[u8]>) -> Option<Self> {
        let digits: &[u8; Self::DIGITS] = digits.as_ref().try_into().ok()?;
        // A scan parses millions of GUIDs, so this avoids a branch for each digit.
        let nibble = |at: usize| (digits[at] & 0xF) + 9 * (digits[at] >> 6 & 1);
        are_hex_digits(digits).then(|| {
            Self(std::array::from_fn(|at| {
                nibble(2 * at) << 4 | nibble(2 * at + 1)
            }))
        })
    }

    /// Reads the form that binary assets store, in which the nibbles of each byte are swapped.
    pub fn from_stored(bytes: [u8; 16]) -> Self {
        Self(bytes.map(|byte| byte.rotate_left(4)))
    }

    /// Reads the four integers that the Entities package writes.
    pub fn from_words(words: [u32; 4]) -> Self {
        Self::from_stored(std::array::from_fn(|at| {
            words[at / 4].to_le_bytes()[at % 4]
        }))
    }

    /// Whether this is the null GUID, or that of a file that comes with Unity and has no `.meta`.
    pub fn is_built_in(self) -> bool {
        self.0[..8] == [0; 8] && self.0[9..] == [0; 7]
    }
}

/// The GUID that the text of a `.meta` file gives its asset.
pub fn declared_guid(meta: &[u8]) -> Option<Guid> {
    let mut lines = meta.split(|it| b"\r\n".contains(it));
    let value = lines.find_map(|line| line.strip_prefix(b"guid:"))?;
    value.split(|it| !is_hex_digit(*it)).find_map(Guid::parse)
}

#[inline]
pub fn is_hex_digit(byte: u8) -> bool {
    (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6)
}

#[inline]
pub fn are_hex_digits<const N: usize>(bytes: &[u8; N]) -> bool {
    // The compiler turns a fold of bytes into vector instructions, but not a fold of Booleans.
    (bytes.iter()).fold(0, |others, it| others | u8::from(!is_hex_digit(*it))) == 0
}

impl fmt::Display for Guid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Guid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
