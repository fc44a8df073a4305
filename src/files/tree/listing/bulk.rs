//! Parses the buffer that macOS's `getattrlistbulk` fills. The code is portable, so that any system can test it.
//!
//! A record has its length, five masks that say which attributes it holds, an error code if the masks say so, and
//! then the attributes in the order of their bits. Values are aligned to four bytes only.

use std::ffi::CStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Entry, Kind, NeedsStamp};
use crate::files::stamp::Stamp;

const NAME: u32 = 0x1;
const OBJECT_TYPE: u32 = 0x8;
const MODIFIED: u32 = 0x400;
const STATUS_CHANGED: u32 = 0x800;
const FILE_ID: u32 = 0x0200_0000;
pub const ERROR: u32 = 0x2000_0000;
const RETURNED_MASKS: u32 = 0x8000_0000;
const LINK_COUNT: u32 = 0x1;
const DATA_LENGTH: u32 = 0x200;

pub const COMMON_ATTRIBUTES: u32 =
    RETURNED_MASKS | ERROR | NAME | OBJECT_TYPE | MODIFIED | STATUS_CHANGED | FILE_ID;
pub const FILE_ATTRIBUTES: u32 = LINK_COUNT | DATA_LENGTH;

/// Returns `None` if any record is cut short, reports an error or lacks an attribute.
pub fn parse(mut buffer: &[u8], count: usize, needs_stamp: NeedsStamp) -> Option<Vec<Entry>> {
    let next = |_| {
        let length = Fields(buffer).u32()? as usize;
        let (record, rest) = buffer.split_at_checked(length)?;
        buffer = rest;
        parse_record(Fields(record), needs_stamp)
    };
    (0..count).map(next).collect()
}

fn parse_record(mut fields: Fields, needs_stamp: NeedsStamp) -> Option<Entry> {
    let [_length, common, _volume, _folder, file, _fork] = [(); 6].map(|()| fields.u32());
    let has_failed = common? & ERROR != 0 && fields.u32()? != 0;
    if has_failed || common? | ERROR | RETURNED_MASKS != COMMON_ATTRIBUTES {
        return None;
    }
    let name = fields.text()?;
    let kind = match fields.u32()? {
        1 => Kind::File,
        2 => Kind::Folder,
        5 => Kind::Link,
        _ => Kind::Other,
    };
    let mut entry = Entry {
        name,
        kind,
        stamp: None,
        has_hard_links: false,
    };
    if kind == Kind::File && needs_stamp(&entry.name) {
        file.filter(|it| *it == FILE_ATTRIBUTES)?;
        let (changed, status_changed, inode) = (fields.time()?, fields.time()?, fields.u64()?);
        entry.has_hard_links = fields.u32()? > 1;
        entry.stamp = Some(Stamp {
            size: fields.u64()?,
            changed: Some(changed),
            status_changed: Some(status_changed),
            inode,
        });
    }
    Some(entry)
}

/// The part of a record that has not been read yet.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const LENGTH: usize>(&mut self) -> Option<[u8; LENGTH]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.take().map(u64::from_le_bytes)
    }

    /// Returns `None` for a time before 1970 too.
    fn time(&mut self) -> Option<SystemTime> {
        let seconds = Duration::from_secs(self.u64()?);
        UNIX_EPOCH.checked_add(seconds.checked_add(Duration::from_nanos(self.u64()?))?)
    }

    /// A text is stored after the other values. Its field gives the distance to it, and its length.
    fn text(&mut self) -> Option<String> {
        let from_field = self.0;
        let (distance, length) = (self.u32()? as usize, self.u32()? as usize);
        let text = CStr::from_bytes_until_nul(from_field.get(distance..)?.get(..length)?);
        Some(text.ok()?.to_string_lossy().into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lays a record out as getattrlistbulk(2) describes it. Only a file has file attributes.
    fn record(name: &str, object_type: u32) -> Vec<u8> {
        let is_file = object_type == 1;
        let file_mask = if is_file { 0x201 } else { 0 };
        let mut words = vec![0, 0xA200_0C09, 0, 0, file_mask, 0, 0];
        words.extend([if is_file { 64 } else { 52 }, name.len() as u32 + 1]);
        words.extend([object_type, 100, 0, 5, 0, 200, 0, 6, 0, 77, 1]);
        words.extend([2, 1234, 0].into_iter().filter(|_| is_file));
        let mut bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(name.bytes());
        bytes.resize((bytes.len() + 1).next_multiple_of(8), 0);
        bytes[0] = bytes.len() as u8;
        bytes
    }

    #[test]
    fn records_give_names_kinds_and_the_stamps_that_are_wanted() {
        let listed = [
            ("Tür.cs", 1),
            ("Art", 2),
            ("Link", 5),
            ("Pipe", 7),
            ("a.png", 1),
        ];
        let buffer = listed.map(|(name, kind)| record(name, kind)).concat();
        let entries = parse(&buffer, 5, |name| name.ends_with(".cs")).unwrap();
        assert!(entries.iter().map(|it| &it.name).eq(listed.map(|it| it.0)));
        let kinds = [
            Kind::File,
            Kind::Folder,
            Kind::Link,
            Kind::Other,
            Kind::File,
        ];
        assert!(entries.iter().map(|it| it.kind).eq(kinds));
        let stamp = Stamp {
            size: 1234,
            changed: Some(UNIX_EPOCH + Duration::new(100, 5)),
            status_changed: Some(UNIX_EPOCH + Duration::new(200, 6)),
            inode: (1 << 32) + 77,
        };
        assert!(entries[0].stamp == Some(stamp) && entries[0].has_hard_links);
        assert!(entries[1..].iter().all(|it| it.stamp.is_none()));
    }

    /// The kernel leaves the error code out when there is no error, but still reserves its room before the name.
    #[test]
    fn a_record_with_no_error_code_gives_the_same_entry() {
        let with_code = record("A.cs", 1);
        let mut without = with_code.clone();
        without[7] &= !0x20;
        without[24..92].rotate_left(4);
        without[24] += 4;
        let [with_code, without] = [with_code, without].map(|it| parse(&it, 1, |_| true));
        assert!(without.is_some() && without == with_code);
    }

    #[test]
    fn a_record_that_is_not_whole_is_refused() {
        let whole = record("A.cs", 1);
        for length in 0..whole.len() {
            assert!(parse(&whole[..length], 1, |_| true).is_none(), "{length}");
        }
        for (fault, at, byte) in [
            ("no length", 0, 0),
            ("no status change time", 5, 0x04),
            ("no size", 17, 0),
            ("an error", 24, 13),
            ("a name outside the record", 28, 200),
        ] {
            let mut broken = whole.clone();
            broken[at] = byte;
            assert!(parse(&broken, 1, |_| true).is_none(), "{fault}");
        }
    }
}
