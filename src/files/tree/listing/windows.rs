//! Lists a folder with each entry's time of last change, which the standard library does not give.
#![expect(unsafe_code, reason = "the standard library lacks these calls")]

use std::fs::File;
use std::io;
use std::mem::offset_of;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use windows_sys::Win32::Foundation::ERROR_NO_MORE_FILES;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_DIRECTORY, FILE_ATTRIBUTE_REPARSE_POINT, FILE_BASIC_INFO,
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FULL_DIR_INFO as Record, FILE_ID_INFO,
    FILE_INFO_BY_HANDLE_CLASS, FILE_READ_ATTRIBUTES, FILE_STANDARD_INFO, FileBasicInfo,
    FileFullDirectoryInfo, FileIdInfo, FileStandardInfo, GetFileInformationByHandleEx,
};

use super::{Entry, Kind, NeedsStamp, read_one_by_one};
use crate::files::stamp::Stamp;

/// Windows counts time in steps of 100 ns since 1601.
const STEPS_BEFORE_1970: i64 = 116_444_736_000_000_000;
/// The bit of a reparse tag that marks a link. Other reparse points, such as cloud files, stand for themselves.
const NAME_SURROGATE: u32 = 0x2000_0000;

pub fn read(folder: &Path, needs_stamp: NeedsStamp) -> io::Result<Vec<Entry>> {
    read_in_pages(folder, needs_stamp).map_or_else(|| read_one_by_one(folder, needs_stamp), Ok)
}

fn read_in_pages(folder: &Path, needs_stamp: NeedsStamp) -> Option<Vec<Entry>> {
    #[repr(align(8))]
    struct Page([u8; 16 * 1024]);

    let mut options = File::options();
    options.read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    let opened = options.open(folder).ok()?;
    let (mut page, mut entries) = (Page([0; _]), Vec::new());
    loop {
        // SAFETY: Any bytes are a valid page.
        if let Err(error) = unsafe { query(&opened, FileFullDirectoryInfo, &mut page) } {
            return (error.raw_os_error() == Some(ERROR_NO_MORE_FILES as i32)).then_some(entries);
        }
        let mut record = &page.0[..];
        loop {
            let entry = parse(record, needs_stamp)?;
            if !matches!(&*entry.name, "." | "..") {
                entries.push(entry);
            }
            match u32::from_le_bytes(field(record, offset_of!(Record, NextEntryOffset))?) {
                0 => break,
                next => record = record.get(next as usize..)?,
            }
        }
    }
}

fn parse(record: &[u8], needs_stamp: NeedsStamp) -> Option<Entry> {
    let number = |at| field(record, at).map(u32::from_le_bytes);
    let long = |at| field(record, at).map(i64::from_le_bytes);
    let name = record.get(offset_of!(Record, FileName)..)?;
    let name = name.get(..number(offset_of!(Record, FileNameLength))? as usize)?;
    let name = char::decode_utf16(name.as_chunks().0.iter().copied().map(u16::from_le_bytes));
    let name = String::from_iter(name.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)));

    let attributes = number(offset_of!(Record, FileAttributes))?;
    // This field holds the tag of a reparse point. One with no tag is not known to stand for itself.
    let tag = number(offset_of!(Record, EaSize))?;
    let is_link =
        attributes & FILE_ATTRIBUTE_REPARSE_POINT != 0 && (tag == 0 || tag & NAME_SURROGATE != 0);
    let kind = match (is_link, attributes & FILE_ATTRIBUTE_DIRECTORY != 0) {
        (true, _) => Kind::Link,
        (false, true) => Kind::Folder,
        (false, false) => Kind::File,
    };
    let stamp = stamp(
        long(offset_of!(Record, EndOfFile))?,
        long(offset_of!(Record, LastWriteTime))?,
        long(offset_of!(Record, ChangeTime))?,
    );
    Some(Entry {
        stamp: needs_stamp(&name).then_some(stamp),
        name,
        kind,
        has_hard_links: false,
    })
}

/// The true stamp of a file that has several names, or `None` for any other file. NTFS updates a folder's
/// listing only for the name through which a file was written.
pub fn stamp_behind_hard_link(folder: &Path, name: &str) -> Option<Stamp> {
    let mut options = File::options();
    options.access_mode(FILE_READ_ATTRIBUTES);
    stamp_if_hard_linked(&options.open(folder.join(name)).ok()?)
}

pub fn stamp_if_hard_linked(file: &File) -> Option<Stamp> {
    let (mut sizes, mut times) = (FILE_STANDARD_INFO::default(), FILE_BASIC_INFO::default());
    // SAFETY: This structure belongs to this class.
    unsafe { query(file, FileStandardInfo, &mut sizes) }.ok()?;
    if sizes.NumberOfLinks <= 1 {
        return None;
    }
    // SAFETY: This structure belongs to this class.
    unsafe { query(file, FileBasicInfo, &mut times) }.ok()?;
    Some(stamp(
        sizes.EndOfFile,
        times.LastWriteTime,
        times.ChangeTime,
    ))
}

/// The modification time alone is not enough, because tools that copy or unpack a folder restore it.
pub fn stamp_of_folder(folder: &Path) -> Option<Stamp> {
    let mut options = File::options();
    options
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    let opened = options.open(folder).ok()?;
    let (mut times, mut identity) = (FILE_BASIC_INFO::default(), FILE_ID_INFO::default());
    // SAFETY: This structure belongs to this class.
    unsafe { query(&opened, FileBasicInfo, &mut times) }.ok()?;
    // SAFETY: This structure belongs to this class.
    unsafe { query(&opened, FileIdInfo, &mut identity) }.ok()?;
    // NTFS uses the lower half. ReFS has a folder's number in the upper half.
    let id = u128::from_le_bytes(identity.FileId.Identifier);
    Some(Stamp {
        inode: id as u64 ^ ((id >> 64) as u64).rotate_left(32),
        ..stamp(0, times.LastWriteTime, times.ChangeTime)
    })
}

/// # Safety
///
/// What Windows writes for `class` must be a valid `T`.
unsafe fn query<T>(file: &File, class: FILE_INFO_BY_HANDLE_CLASS, into: &mut T) -> io::Result<()> {
    let (buffer, length) = (std::ptr::from_mut(into).cast(), size_of::<T>() as u32);
    // SAFETY: The handle is open, and the buffer has the stated length.
    match unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), class, buffer, length) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn field<const LENGTH: usize>(record: &[u8], at: usize) -> Option<[u8; LENGTH]> {
    record.get(at..)?.first_chunk().copied()
}

fn stamp(size: i64, written: i64, status_changed: i64) -> Stamp {
    Stamp {
        size: size as u64,
        changed: time(written),
        status_changed: time(status_changed),
        inode: 0,
    }
}

/// A file system that does not keep a time gives zero for it.
fn time(steps: i64) -> Option<SystemTime> {
    let distance = steps.abs_diff(STEPS_BEFORE_1970);
    let distance = Duration::new(distance / 10_000_000, (distance % 10_000_000) as u32 * 100);
    match steps {
        ..=0 => None,
        1..STEPS_BEFORE_1970 => UNIX_EPOCH.checked_sub(distance),
        _ => UNIX_EPOCH.checked_add(distance),
    }
}
