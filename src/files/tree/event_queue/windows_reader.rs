//! Reads the changes below one folder with `ReadDirectoryChangesW`.
#![expect(unsafe_code, reason = "the standard library cannot watch a folder")]

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::ptr::{NonNull, null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_NOTIFY_ENUM_DIR, GetLastError, WAIT_OBJECT_0, WAIT_TIMEOUT,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ACTION_MODIFIED, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OVERLAPPED, FILE_LIST_DIRECTORY,
    FILE_NOTIFY_CHANGE_ATTRIBUTES, FILE_NOTIFY_CHANGE_CREATION, FILE_NOTIFY_CHANGE_DIR_NAME,
    FILE_NOTIFY_CHANGE_FILE_NAME, FILE_NOTIFY_CHANGE_LAST_WRITE, FILE_NOTIFY_CHANGE_SECURITY,
    FILE_NOTIFY_CHANGE_SIZE, ReadDirectoryChangesW,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Threading::{CreateEventW, SetEvent, WaitForMultipleObjects};

/// This has room for about 2,000 events. Windows keeps a buffer of the same size between two reads.
const BUFFER_BYTES: usize = 256 * 1024;
const EVERYTHING_BUT_READING: u32 = FILE_NOTIFY_CHANGE_FILE_NAME
    | FILE_NOTIFY_CHANGE_DIR_NAME
    | FILE_NOTIFY_CHANGE_ATTRIBUTES
    | FILE_NOTIFY_CHANGE_SIZE
    | FILE_NOTIFY_CHANGE_LAST_WRITE
    | FILE_NOTIFY_CHANGE_CREATION
    | FILE_NOTIFY_CHANGE_SECURITY;

pub struct Event {
    /// The path is relative to the folder.
    pub path: String,
    pub is_name_change: bool,
}

pub enum Outcome {
    Events(Vec<Event>),
    Overflow,
    /// The reader was told to stop, or the folder is gone.
    Ended,
}

/// A Windows event object, which one thread sets and another waits for.
pub struct Signal(OwnedHandle);

impl Signal {
    pub fn new() -> Option<Self> {
        // SAFETY: The pointers may be null. The result is null, or a handle that nothing else owns.
        let handle = unsafe { HandleOrNull::from_raw_handle(CreateEventW(null(), 1, 0, null())) };
        handle.try_into().ok().map(Self)
    }

    pub fn set(&self) {
        // SAFETY: The handle is open.
        unsafe { SetEvent(self.0.as_raw_handle()) };
    }
}

/// The memory to which Windows writes while a read is pending.
struct Request {
    overlapped: OVERLAPPED,
    words: Vec<u32>,
}

/// This cannot move to another thread, because Windows cancels a read when the thread that began it ends.
pub struct Reader {
    folder: File,
    completed: Signal,
    request: NonNull<Request>,
    is_pending: bool,
}

impl Reader {
    /// Every change after this returns is reported.
    pub fn start(folder: &Path) -> Option<Self> {
        // By default, other programs may still write to the folder, rename it and delete it.
        let mut options = File::options();
        options
            .access_mode(FILE_LIST_DIRECTORY)
            .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED);
        let mut reader = Self {
            folder: options.open(folder).ok()?,
            completed: Signal::new()?,
            request: NonNull::from(Box::leak(Box::new(Request {
                overlapped: OVERLAPPED::default(),
                words: vec![0; BUFFER_BYTES / 4],
            }))),
            is_pending: false,
        };
        reader.begin_read().then_some(reader)
    }

    /// Returns no events if none comes in time. The next read has begun by the time that this returns.
    pub fn next(&mut self, stop: &Signal, patience: Duration) -> Outcome {
        let signals = [stop, &self.completed].map(|it| it.0.as_raw_handle());
        // SAFETY: Both handles are open.
        match unsafe { WaitForMultipleObjects(2, signals.as_ptr(), 0, patience.as_millis() as u32) }
        {
            WAIT_TIMEOUT => return Outcome::Events(Vec::new()),
            signal if signal == WAIT_OBJECT_0 + 1 => {}
            _ => return Outcome::Ended,
        }
        let events = match self.finish_read() {
            Ok(0) | Err(ERROR_NOTIFY_ENUM_DIR) => None,
            // SAFETY: No read is pending, so Windows does not write to the request.
            Ok(bytes) => parse(&unsafe { self.request.as_ref() }.words, bytes),
            Err(_) => return Outcome::Ended,
        };
        match self.begin_read() {
            true => events.map_or(Outcome::Overflow, Outcome::Events),
            false => Outcome::Ended,
        }
    }

    fn begin_read(&mut self) -> bool {
        let request = self.request.as_ptr();
        // SAFETY: No read is pending. The request is aligned, and `drop` frees it only after the read has ended.
        self.is_pending = unsafe {
            (*request).overlapped = OVERLAPPED {
                hEvent: self.completed.0.as_raw_handle(),
                ..OVERLAPPED::default()
            };
            ReadDirectoryChangesW(
                self.folder.as_raw_handle(),
                (*request).words.as_mut_ptr().cast(),
                BUFFER_BYTES as u32,
                1,
                EVERYTHING_BUT_READING,
                null_mut(),
                &raw mut (*request).overlapped,
                None,
            ) != 0
        };
        self.is_pending
    }

    /// Waits for the pending read to end, and returns the number of its bytes or its error code.
    fn finish_read(&mut self) -> Result<usize, u32> {
        self.is_pending = false;
        let (folder, mut bytes) = (self.folder.as_raw_handle(), 0);
        // SAFETY: The handle is open, and the request is that of its last read.
        unsafe {
            let overlapped = &raw const (*self.request.as_ptr()).overlapped;
            match GetOverlappedResult(folder, overlapped, &mut bytes, 1) {
                0 => Err(GetLastError()),
                _ => Ok(bytes as usize),
            }
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if self.is_pending {
            // SAFETY: The handle is open, and null stands for all of its requests.
            unsafe { CancelIoEx(self.folder.as_raw_handle(), null()) };
            let _ = self.finish_read();
        }
        // SAFETY: The request came from a box, and no read is pending.
        drop(unsafe { Box::from_raw(self.request.as_ptr()) });
    }
}

/// Reads a chain of `FILE_NOTIFY_INFORMATION` records. Wine aligns them to two bytes only.
fn parse(words: &[u32], length: usize) -> Option<Vec<Event>> {
    let bytes = words.iter().flat_map(|it| it.to_le_bytes()).take(length);
    let (bytes, mut events) = (Vec::from_iter(bytes), Vec::new());
    let mut record = bytes.as_slice();
    loop {
        let header: &[[u8; 4]; 3] = record.as_chunks().0.first_chunk()?;
        let [next, action, name_length] = header.map(u32::from_le_bytes);
        let name = record[size_of_val(header)..].get(..name_length as usize)?;
        let name = name.as_chunks().0.iter().copied().map(u16::from_le_bytes);
        events.push(Event {
            path: String::from_utf16_lossy(&Vec::from_iter(name)),
            is_name_change: action != FILE_ACTION_MODIFIED,
        });
        match next {
            0 => return Some(events),
            next => record = record.get(next as usize..)?,
        }
    }
}
