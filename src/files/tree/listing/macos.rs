//! Lists a folder with `getattrlistbulk`, which gives the stamps of hundreds of files in one system call.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use super::self_check::SelfCheck;
use super::{Entry, NeedsStamp, bulk};

const _: () = assert!(
    bulk::COMMON_ATTRIBUTES & !bulk::ERROR
        == libc::ATTR_CMN_RETURNED_ATTRS
            | libc::ATTR_CMN_NAME
            | libc::ATTR_CMN_OBJTYPE
            | libc::ATTR_CMN_MODTIME
            | libc::ATTR_CMN_CHGTIME
            | libc::ATTR_CMN_FILEID
        && bulk::FILE_ATTRIBUTES == libc::ATTR_FILE_LINKCOUNT | libc::ATTR_FILE_DATALENGTH
);

static SELF_CHECK: SelfCheck = SelfCheck::new();

pub fn read(folder: &Path, needs_stamp: NeedsStamp) -> io::Result<Vec<Entry>> {
    SELF_CHECK.read(folder, needs_stamp, || read_in_bulk(folder, needs_stamp))
}

#[expect(unsafe_code, reason = "no safe wrapper of this system call exists")]
fn read_in_bulk(folder: &Path, needs_stamp: NeedsStamp) -> Option<Vec<Entry>> {
    #[repr(align(8))]
    struct Page([u8; 32 * 1024]);

    let mut options = File::options();
    options.read(true).custom_flags(libc::O_DIRECTORY);
    let opened = options.open(folder).ok()?;
    let mut request = libc::attrlist {
        bitmapcount: libc::ATTR_BIT_MAP_COUNT,
        reserved: 0,
        commonattr: bulk::COMMON_ATTRIBUTES,
        volattr: 0,
        dirattr: 0,
        fileattr: bulk::FILE_ATTRIBUTES,
        forkattr: 0,
    };
    let (mut page, mut entries) = (Page([0; _]), Vec::new());
    loop {
        let (request, length) = ((&raw mut request).cast(), page.0.len());
        let buffer = page.0.as_mut_ptr().cast();
        // SAFETY: The descriptor is open, the request is whole, and the buffer has the stated length.
        let count =
            unsafe { libc::getattrlistbulk(opened.as_raw_fd(), request, buffer, length, 0) };
        match usize::try_from(count).ok()? {
            0 => return Some(entries),
            count => entries.extend(bulk::parse(&page.0, count, needs_stamp)?),
        }
    }
}
