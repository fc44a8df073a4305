//! Finds the lines that start the documents of a YAML asset.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;

/// The line that starts a document, such as `--- !u!4 &123 stripped`.
pub struct Header {
    pub class: u32,
    pub id: i64,
    pub is_stub: bool,
    pub line: Range<usize>,
}

pub fn headers(yaml: &[u8]) -> impl Iterator<Item = Header> {
    const MARK: &str = "--- !u!";
    static FINDER: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new(MARK));
    let starts = FINDER.find_iter(yaml);
    let starts = starts.filter(|at| *at == 0 || b"\r\n".contains(&yaml[at - 1]));
    starts.filter_map(|start| {
        let length = memchr::memchr2(b'\r', b'\n', &yaml[start..]);
        let line = start..length.map_or(yaml.len(), |it| start + it);
        let (class, rest) = leading_number(yaml[start + MARK.len()..line.end].trim_ascii_start())?;
        let (id, rest) = leading_number(rest.strip_prefix(b"&")?)?;
        Some(Header {
            class: class.try_into().ok()?,
            id,
            is_stub: rest.split(u8::is_ascii_whitespace).next() == Some(b"stripped"),
            line,
        })
    })
}

/// Returns the first word as a number, and the text from the next word on. Every load of a file does this for
/// all its documents, and `str::parse` would first need the word's end and a check of its UTF-8.
fn leading_number(text: &[u8]) -> Option<(i64, &[u8])> {
    let unsigned = match text {
        [b'-' | b'+', rest @ ..] => rest,
        _ => text,
    };
    let (mut size, mut rest) = (0u64, unsigned);
    while let [digit @ b'0'..=b'9', later @ ..] = rest {
        size = size.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
        rest = later;
    }
    let number = match text.first()? {
        b'-' => 0i64.checked_sub_unsigned(size)?,
        _ => size.try_into().ok()?,
    };
    let is_a_word = rest.len() < unsigned.len() && rest.first().is_none_or(u8::is_ascii_whitespace);
    is_a_word.then(|| (number, rest.trim_ascii_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_with_a_class_and_an_id_starts_a_document() {
        for (words, expected) in [
            ("4 &12", Some((4, 12, false))),
            ("4 &-12 stripped\r", Some((4, -12, true))),
            (" 4 \t&+12  strippedness", Some((4, 12, false))),
            ("1 &9223372036854775807", Some((1, i64::MAX, false))),
            ("1 &-9223372036854775808", Some((1, i64::MIN, false))),
            ("1 &9223372036854775808", None),
            ("1 &99999999999999999999", None),
            ("4294967296 &1", None),
            ("-4 &1", None),
            ("4&1", None),
            ("4 & 1", None),
            ("4 &-", None),
            ("4 &1x", None),
            ("4\n&1", None),
            ("", None),
        ] {
            let yaml = format!("a: --- !u!1 &1\n--- !u!{words}\n");
            let found = headers(yaml.as_bytes()).map(|it| (it.class, it.id, it.is_stub));
            assert!(found.eq(expected), "{words:?}");
        }
    }
}
