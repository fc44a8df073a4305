//! A table of the blocks of a large YAML file, by which a search reads only the documents that it needs.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::quality::FixedState;
use memchr::memmem;

use super::file::{self, Key};
use super::headers::headers;
use super::mentions::Mention;
use super::yaml::Tree;
use crate::project::guid::Guid;

/// A smaller file is read whole. Both sizes are lower in tests, so that small files have several blocks.
pub const MIN_FILE_BYTES: usize = if cfg!(test) { 1 << 10 } else { 256 << 10 };
/// A block is a run of whole documents, and ends with the first one that takes it past this size.
const BLOCK_BYTES: usize = if cfg!(test) { 256 } else { 4 << 10 };

/// The table takes about a hundredth of the file's size, because it keeps only short hashes. So a lookup may
/// give too many blocks, but never too few.
pub struct Blocks {
    /// The last item marks the end of the file.
    starts: Box<[Start]>,
    /// The ids of each block's documents, and of the instances that its stubs belong to.
    ids: Box<[ShortHash]>,
    guids: Box<[ShortHash]>,
}

type ShortHash = [u8; 2];

/// Where a block starts in the file and in the lists of hashes.
#[derive(Default)]
struct Start {
    offset: u32,
    lines_before: u32,
    ids: u32,
    guids: u32,
}

fn short_hash(key: impl Hash) -> ShortHash {
    (FixedState::default().hash_one(key) as u16).to_ne_bytes()
}

impl Blocks {
    pub fn of(yaml: &[u8], mut mentions: Vec<Mention>) -> Self {
        mentions.sort_by_key(|it| it.at);
        let mut mentions = mentions.into_iter().peekable();
        let (mut ids, mut guids) = (Vec::new(), Vec::new());
        let mut starts = vec![Start::default()];
        let (mut start, mut lines_before) = (0, 0);
        let mut documents = headers(yaml).peekable();
        while let Some(header) = documents.next() {
            let end = documents.peek().map_or(yaml.len(), |it| it.line.start);
            ids.push(short_hash(Key::of(header.id)));
            let instance = (header.is_stub).then(|| instance_of_stub(&yaml[header.line.end..end]));
            ids.extend(instance.flatten().map(short_hash));
            if end - start < BLOCK_BYTES && end < yaml.len() {
                continue;
            }
            let first = guids.len();
            while let Some(mention) = mentions.next_if(|it| it.at < end) {
                // An instance names its prefab once for each override.
                let hash = short_hash(mention.guid);
                guids.extend((guids[first..].last() != Some(&hash)).then_some(hash));
            }
            lines_before += memchr::memchr_iter(b'\n', &yaml[start..end]).count();
            start = end;
            starts.push(Start {
                offset: start as u32,
                lines_before: lines_before as u32,
                ids: ids.len() as u32,
                guids: guids.len() as u32,
            });
        }
        Self {
            starts: starts.into(),
            ids: ids.into(),
            guids: guids.into(),
        }
    }

    /// The numbers of the blocks that may have a document with this id, or a stub of that instance.
    pub fn with_id(&self, id: Key) -> Vec<usize> {
        self.with_hash(&self.ids, short_hash(id), |it| it.ids)
    }

    /// The numbers of the blocks that may mention the GUID.
    pub fn with_guid(&self, guid: Guid) -> Vec<usize> {
        self.with_hash(&self.guids, short_hash(guid), |it| it.guids)
    }

    fn with_hash(
        &self,
        all: &[ShortHash],
        hash: ShortHash,
        first: fn(&Start) -> u32,
    ) -> Vec<usize> {
        let (finder, mut blocks, mut from) = (memmem::Finder::new(&hash), Vec::new(), 0);
        while let Some(length) = finder.find(all[from..].as_flattened()) {
            let at = from + length / size_of::<ShortHash>();
            // The two bytes may belong to two neighbours.
            if all[at] == hash {
                blocks.push(self.starts.partition_point(|it| first(it) as usize <= at) - 1);
            }
            from = at + 1;
        }
        blocks.dedup();
        blocks
    }

    pub fn range_of(&self, block: usize) -> Range<usize> {
        self.starts[block].offset as usize..self.starts[block + 1].offset as usize
    }

    pub fn lines_before(&self, block: usize) -> usize {
        self.starts[block].lines_before as usize
    }
}

/// `body` is the text after the stub's header.
pub fn instance_of_stub(body: &[u8]) -> Option<Key> {
    let text = String::from_utf8_lossy(body);
    let tree = Tree::parse(&text, 0..text.len());
    let root = tree.node(&text, 0);
    file::instance_named_by(root.children().next().unwrap_or(root)).map(Key::of)
}
