//! Reads a file, detects its format from its content, and extracts the facts that the index keeps.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use foldhash::{HashMap, HashMapExt};
use memchr::memmem;

use super::loads::{self, Load};
use super::mentions::{self, Mention};
use super::recorded_types;
use crate::files::text;
use crate::files::tree::has_extension;
use crate::project::guid::{Guid, declared_guid};

/// This is several times the size of the largest scenes that are kept as text.
pub const MAX_FILE_BYTES: u64 = 512 * 1024 * 1024;
const MAX_DISTINCT_GUIDS: usize = 1_000_000;
pub const LFS_POINTER: &[u8] = b"version https://git-lfs";
/// Of a larger file only the head is read at first, because its format may make the rest needless.
const MAX_BYTES_AT_ONCE: u64 = 256 * 1024;
const HEAD_BYTES: u64 = 4096;
/// Files with these extensions are never opened, because their references are in their `.meta`.
const MEDIA: [&str; 38] = [
    "png", "jpg", "jpeg", "tga", "tif", "tiff", "psd", "psb", "exr", "hdr", "bmp", "gif", "dds",
    "fbx", "obj", "blend", "dae", "max", "ma", "mb", "glb", "wav", "ogg", "mp3", "aif", "aiff",
    "flac", "mp4", "mov", "webm", "ttf", "otf", "dll", "so", "dylib", "a", "pdf", "zip",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Unity's YAML, or a `.meta`.
    Yaml,
    Text,
    /// An asset in Unity's binary format.
    Binary,
    /// Media and other data that cannot refer to assets.
    Data,
    LfsPointer,
    Unreadable(Box<str>),
}

impl Form {
    /// Why the file's references cannot be known, if they cannot.
    pub fn obstacle(&self) -> Option<&str> {
        match self {
            Self::LfsPointer => Some("it is a Git LFS pointer; run `git lfs pull`"),
            Self::Unreadable(cause) => Some(cause),
            _ => None,
        }
    }
}

pub fn is_media(name: &str) -> bool {
    has_extension(name, &MEDIA)
}

pub fn is_meta(name: &str) -> bool {
    name.ends_with(".meta")
}

/// A reusable buffer for one file. It holds text as UTF-8, and only the header of a binary asset.
#[derive(Default)]
pub struct Content {
    buffer: Vec<u8>,
    length: usize,
}

impl Content {
    /// `size` comes from the folder listing, which has already checked that this is a regular file.
    pub fn read(&mut self, place: &Path, size: u64) -> Form {
        self.read_sized(place, |_| size)
    }

    /// Works like `read`, but asks for the size once the file is open.
    pub fn read_sized(&mut self, place: &Path, size_of: impl FnOnce(&File) -> u64) -> Form {
        self.length = 0;
        let read = File::open(place).and_then(|file| {
            let size = size_of(&file);
            self.try_read(file, place, size)
        });
        read.unwrap_or_else(|error| {
            self.length = 0;
            Form::Unreadable(format!("it cannot be read: {error}").into())
        })
    }

    fn try_read(&mut self, mut file: File, place: &Path, size: u64) -> io::Result<Form> {
        let is_small = size <= MAX_BYTES_AT_ONCE;
        self.fill(&mut file, if is_small { size } else { HEAD_BYTES })?;
        let head = self.bytes();
        if head.starts_with(LFS_POINTER) {
            return Ok(Form::LfsPointer);
        }
        if let Some(head_size) = binary_head_size(head, size) {
            self.fill(&mut file, head_size)?;
            return Ok(Form::Binary);
        }
        let has_bom = encoding_rs::Encoding::for_bom(head).is_some();
        if !has_bom && memchr::memchr(0, &head[..head.len().min(1024)]).is_some() {
            return Ok(Form::Data);
        }
        self.fill(&mut file, size)?;
        if has_bom {
            self.buffer = text::decode(self.bytes()).into_owned().into_bytes();
            self.length = self.buffer.len();
        }
        let start = self.bytes().trim_ascii_start();
        let is_yaml = start.starts_with(b"%YAML") || start.starts_with(b"--- !u!");
        let is_meta = place.extension().is_some_and(|it| it == "meta");
        Ok(if is_yaml || is_meta {
            Form::Yaml
        } else {
            Form::Text
        })
    }

    fn fill(&mut self, file: &mut File, up_to: u64) -> io::Result<()> {
        if up_to > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than {limit} MiB")));
        }
        let end = up_to as usize;
        if let Some(missing) = end.checked_sub(self.buffer.len()) {
            self.buffer.try_reserve_exact(missing)?;
            self.buffer.resize(end, 0);
        }
        while self.length < end {
            match file.read(&mut self.buffer[self.length..end]) {
                Ok(0) => break,
                Ok(count) => self.length += count,
                // Mono sends signals to every thread, which can interrupt a read.
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.length = self.length.min(end);
        Ok(())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    pub fn into_text(mut self) -> String {
        self.buffer.truncate(self.length);
        text_from(self.buffer)
    }
}

/// Replaces what is not UTF-8. For valid text this is much faster than `String::from_utf8_lossy`.
pub fn text_from(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
}

/// Returns the offset of the first object, if the header is that of Unity's binary format.
fn binary_head_size(head: &[u8], size: u64) -> Option<u64> {
    let number = |at: usize, width: usize| {
        let digits = head.get(at..at + width)?.iter();
        Some(digits.fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
    };
    let (stated_size, objects) = match number(8, 4)? {
        9..=21 => (number(4, 4)?, number(12, 4)?),
        22..=99 => (number(24, 8)?, number(32, 8)?),
        _ => return None,
    };
    (stated_size == size && objects <= size).then_some(objects)
}

pub struct Facts {
    pub form: Form,
    /// In a `.meta` file, this is the GUID of its asset.
    pub guid: Option<Guid>,
    /// The GUIDs that the file mentions, sorted, with the number of uses of each.
    pub mentions: Box<[(Guid, u32)]>,
    pub has_animation_events: bool,
    pub has_managed_objects: bool,
    /// Whether it holds a Visual Scripting graph.
    pub has_graph: bool,
    /// The sorted hashes of the words in the type names that its listeners and scripts record.
    pub type_words: Box<[u32]>,
    /// The assets that the file loads by name or path.
    pub loads: Box<[Load]>,
}

impl Facts {
    pub fn none(form: Form) -> Self {
        Self {
            form,
            guid: None,
            mentions: Box::default(),
            has_animation_events: false,
            has_managed_objects: false,
            has_graph: false,
            type_words: Box::default(),
            loads: Box::default(),
        }
    }

    /// `note` receives each mention that is counted.
    pub fn of(name: &str, form: Form, bytes: &[u8], mut note: impl FnMut(Mention)) -> Self {
        let guid = is_meta(name).then(|| declared_guid(bytes)).flatten();
        let mut counts = HashMap::new();
        for mention in mentions_in(&form, bytes, guid) {
            note(mention);
            *counts.entry(mention.guid).or_insert(0) += u32::from(!mention.is_bookkeeping);
            if counts.len() > MAX_DISTINCT_GUIDS {
                let cause = format!("it holds more than {MAX_DISTINCT_GUIDS} different GUIDs");
                return Self::none(Form::Unreadable(cause.into()));
            }
        }
        // A file that only names parts of a prefab still uses that prefab.
        let counts = counts.into_iter().map(|(guid, uses)| (guid, uses.max(1)));
        let mut mentions: Box<[_]> = counts.collect();
        mentions.sort_unstable();
        let may_hold_scripts = form == Form::Yaml && !has_extension(name, &["mat", "anim", "meta"]);
        Self {
            has_graph: may_hold_scripts && memmem::find(bytes, b"_json: ").is_some(),
            type_words: match may_hold_scripts {
                true => recorded_types::words_in(bytes),
                false => Box::default(),
            },
            has_animation_events: form == Form::Yaml
                && !has_extension(name, &["unity", "prefab", "mat"])
                && memmem::find(bytes, b"functionName: ").is_some(),
            has_managed_objects: form == Form::Yaml
                && !has_extension(name, &["mat", "anim"])
                && may_hold_managed_objects(bytes),
            loads: loads::in_file(name, bytes),
            form,
            guid,
            mentions,
        }
    }
}

/// The GUIDs that a file mentions, except those of Unity's own files, and except `own`, which is the GUID
/// that a `.meta` declares.
pub fn mentions_in<'b>(
    form: &Form,
    bytes: &'b [u8],
    own: Option<Guid>,
) -> impl Iterator<Item = Mention> + use<'b> {
    let (text, head): (&[u8], &[u8]) = match form {
        Form::Yaml | Form::Text => (bytes, &[]),
        Form::Binary => (&[], bytes),
        _ => (&[], &[]),
    };
    let all = mentions::in_text(text).chain(mentions::in_binary_head(head));
    all.filter(move |it| !it.guid.is_built_in() && Some(it.guid) != own)
}

/// Whether the YAML may hold objects of `[SerializeReference]` fields. This text search does no parsing.
pub fn may_hold_managed_objects(yaml: &[u8]) -> bool {
    let has = |marker: &str| memchr::memmem::find(yaml, marker.as_bytes()).is_some();
    has("{class: ") || has("managedReferences[")
}
