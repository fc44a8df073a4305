//! Reads the few documents of a large file that mention some GUIDs, and those that say where these objects are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::blocks::{Blocks, instance_of_stub};
use super::content;
use super::file::{AssetFile, Coverage, Key};
use super::headers::headers;
use super::index::Entry;
use super::mentions;
use super::reader::Loaded;
use super::yaml::Tree;
use crate::files::stamp::Stamp;
use crate::project::guid::Guid;

/// Past either limit it is quicker to read the whole file.
const MAX_USES: usize = 100;
const MAX_DOCUMENTS: usize = 2000;
/// The links that lead from an object to its GameObject, its Transform and its ancestors.
const LINKS: [&str; 6] = [
    "m_GameObject",
    "m_Component.Array.data[0].component",
    "m_Father",
    "m_Modification.m_TransformParent",
    "m_PrefabInstance",
    "m_PrefabInternal",
];

/// Returns `None` if the file has to be read whole. An answer from the excerpt holds only while
/// [`AssetFile::has_sufficed`]. `guids` must be sorted.
pub fn around(entry: Entry, guids: &[Guid]) -> Option<Rc<Loaded>> {
    let table =
        (entry.file.notes.blocks.as_deref()).filter(|_| entry.uses_of(guids) <= MAX_USES)?;
    let mut excerpt = Excerpt {
        file: File::open(entry.place()).ok()?,
        table,
        blocks: HashMap::default(),
        chosen: BTreeMap::new(),
        wanted: Vec::new(),
    };
    let is_wanted = |guid: &Guid| guids.binary_search(guid).is_ok();
    let used = entry.facts().mentions.iter().map(|it| it.0);
    for block in used.filter(is_wanted).flat_map(|it| table.with_guid(it)) {
        excerpt.choose(block, |_, text| {
            mentions::in_text(text).any(|it| is_wanted(&it.guid))
        })?;
    }
    let mut ids = HashSet::default();
    while let Some(id) = excerpt.wanted.pop() {
        if ids.insert(id) {
            for block in table.with_id(id) {
                excerpt.choose(block, |it, _| it.id == id || it.instance == Some(id))?;
            }
        }
    }
    // The table fits only the file that was indexed. This check comes last, to notice a save during the read too.
    let (now, indexed) = (
        Stamp::of(&excerpt.file.metadata().ok()?),
        entry.file.stamp(),
    );
    let is_as_indexed = now.size == indexed.size && now.changed == indexed.changed;
    is_as_indexed.then(|| Loaded::of(excerpt.join(entry.path(), ids)))
}

struct Excerpt<'t> {
    file: File,
    table: &'t Blocks,
    /// The blocks that have been read, by number.
    blocks: HashMap<usize, Block>,
    /// By offset in the file, the number of lines before each document, and its text.
    chosen: BTreeMap<usize, (usize, String)>,
    /// The ids that the chosen documents lead to.
    wanted: Vec<Key>,
}

struct Block {
    bytes: Vec<u8>,
    documents: Vec<Span>,
}

/// A document in a block.
struct Span {
    id: Key,
    /// The instance that a stub belongs to.
    instance: Option<Key>,
    range: Range<usize>,
}

impl Block {
    /// Returns `None` if the file has changed since it was indexed, and no document starts here any more.
    fn read(file: &File, range: Range<usize>) -> Option<Self> {
        let mut bytes = vec![0; range.len()];
        read_exact_at(file, &mut bytes, range.start as u64).ok()?;
        let (mut documents, mut end) = (Vec::new(), bytes.len());
        for header in Vec::from_iter(headers(&bytes)).into_iter().rev() {
            let instance = (header.is_stub).then(|| instance_of_stub(&bytes[header.line.end..end]));
            documents.push(Span {
                id: Key::of(header.id),
                instance: instance.flatten(),
                range: header.line.start..end,
            });
            end = header.line.start;
        }
        (end == 0 || range.start == 0).then_some(Self { bytes, documents })
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_exact_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Read::read_exact(&mut file, bytes)
}

impl Excerpt<'_> {
    fn choose(&mut self, number: usize, is_wanted: impl Fn(&Span, &[u8]) -> bool) -> Option<()> {
        let range = self.table.range_of(number);
        if !self.blocks.contains_key(&number) {
            (self.blocks).insert(number, Block::read(&self.file, range.clone())?);
        }
        let block = &self.blocks[&number];
        for span in &block.documents {
            let (offset, bytes) = (
                range.start + span.range.start,
                &block.bytes[span.range.clone()],
            );
            if is_wanted(span, bytes) && !self.chosen.contains_key(&offset) {
                let text = content::text_from(bytes.to_vec());
                self.wanted.extend(ids_to_place(span, &text));
                let breaks = memchr::memchr_iter(b'\n', &block.bytes[..span.range.start]);
                let lines_before = self.table.lines_before(number) + breaks.count();
                self.chosen.insert(offset, (lines_before, text));
            }
        }
        (self.chosen.len() <= MAX_DOCUMENTS).then_some(())
    }

    fn join(self, path: String, ids: HashSet<Key>) -> AssetFile {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for (lines_before, document) in self.chosen.into_values() {
            starts.push((text.len(), lines_before));
            text += &document;
        }
        AssetFile::excerpt(path, text, Coverage::new(ids, starts))
    }
}

/// The ids of the documents that are needed next to tell where this one is in the hierarchy.
fn ids_to_place(span: &Span, text: &str) -> Vec<Key> {
    let tree = Tree::parse(text, 0..text.len());
    let Some(fields) = tree.node(text, 0).children().next() else {
        return Vec::new();
    };
    let linked = LINKS.iter().filter_map(|it| fields.link(it));
    let is_of_an_instance = span.instance.is_some() || fields.get("m_Modification").is_some();
    let own = is_of_an_instance.then_some(span.id);
    linked.map(|it| Key::of(it.id)).chain(own).collect()
}
