//! Parses one document of Unity's YAML into a tree of ranges in the file's text.
//!
//! YAML libraries reject most of Unity's files, which have undeclared tags, `stripped` headers, and empty or
//! repeated keys. Scalars stay text, because a GUID or a name can look like a number.

mod parser;
mod scalar;

use std::borrow::Cow;
use std::ops::Range;

pub use self::scalar::write as write_scalar;
use crate::project::guid::Guid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Scalar,
    Map,
    List,
}

struct Slot {
    kind: Kind,
    /// Where the node starts. If it has a key, it starts at the key.
    start: u32,
    /// In a map, this is the offset at which the key ends. In a list, it is the item's index.
    label: u32,
    /// The range of a scalar with its quotes, or of a flow map or list with its brackets.
    text: Range<u32>,
    parent: u32,
    /// The index of the first slot after this node and all its descendants.
    end: u32,
}

/// If the document has a syntax error, the tree holds the nodes that come before it.
pub struct Tree {
    /// Each node comes before its descendants. The first is the root.
    slots: Vec<Slot>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub at: usize,
    pub cause: &'static str,
}

impl Tree {
    /// `text` must be shorter than 4 GiB.
    pub fn parse(text: &str, body: Range<usize>) -> Self {
        parser::parse(text, body)
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// Number 0 is the root.
    pub fn node<'t>(&'t self, text: &'t str, number: u32) -> Node<'t> {
        Node {
            slots: &self.slots,
            text,
            number,
        }
    }

    /// The innermost node that begins at or before `offset`.
    pub fn node_at<'t>(&'t self, text: &'t str, offset: usize) -> Node<'t> {
        let after = self.slots.partition_point(|it| it.start as usize <= offset);
        self.node(text, after.saturating_sub(1) as u32)
    }
}

/// A reference of the form `{fileID: …}`. It has a GUID if the object is in another file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference {
    pub id: i64,
    pub guid: Option<Guid>,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    slots: &'t [Slot],
    text: &'t str,
    pub number: u32,
}

impl<'t> Node<'t> {
    fn slot(self) -> &'t Slot {
        &self.slots[self.number as usize]
    }

    fn numbered(self, number: u32) -> Self {
        Self { number, ..self }
    }

    pub fn kind(self) -> Kind {
        self.slot().kind
    }

    pub fn offset(self) -> usize {
        self.slot().start as usize
    }

    pub fn parent(self) -> Option<Self> {
        (self.number > 0).then(|| self.numbered(self.slot().parent))
    }

    /// The key is empty for a node that is not in a map.
    pub fn key(self) -> Cow<'t, str> {
        match self.parent().map(Self::kind) {
            Some(Kind::Map) => scalar::read(&self.text[self.offset()..self.slot().label as usize]),
            _ => Cow::Borrowed(""),
        }
    }

    /// The text is empty unless the node is a scalar.
    pub fn text(self) -> Cow<'t, str> {
        let Range { start, end } = self.slot().text;
        match self.kind() {
            Kind::Scalar => scalar::read(&self.text[start as usize..end as usize]),
            _ => Cow::Borrowed(""),
        }
    }

    /// Where the key is written, with its quotes. The node must be in a map.
    pub fn key_range(self) -> Range<usize> {
        self.offset()..self.slot().label as usize
    }

    /// Where the value is written, with its quotes or brackets. A missing value has the empty range after
    /// its colon or dash.
    pub fn value_range(self) -> Range<usize> {
        let (start, end) = (
            self.slot().text.start as usize,
            self.slot().text.end as usize,
        );
        if end > 0 {
            return start..start + self.text[start..end].trim_ascii_end().len();
        }
        if let Some((first, last)) = self.children().next().zip(self.children().last()) {
            return first.offset()..last.value_range().end;
        }
        let mark = match self.parent().map(Self::kind) {
            Some(Kind::Map) => self.key_range().end,
            _ => self.offset(),
        };
        mark + 1..mark + 1
    }

    /// Whether this is a map or a list in brackets.
    pub fn is_flow(self) -> bool {
        self.kind() != Kind::Scalar && self.slot().text.end > 0
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |number| (number < self.slot().end).then(|| self.numbered(number));
        std::iter::successors(inside(self.number + 1), move |it| inside(it.slot().end))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.number + 1..self.slot().end).map(move |number| self.numbered(number))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        // Decoding changes a key with no quotes only if it has a line break, which leaves whitespace in it.
        let is_one_word = self.kind() == Kind::Map && !key.bytes().any(|it| it <= b' ');
        self.children().find(|child| {
            let written = is_one_word.then(|| &self.text.as_bytes()[child.key_range()]);
            match written {
                None | Some([b'"' | b'\'', ..]) => child.key() == key,
                Some(plain) => plain.trim_ascii_end() == key.as_bytes(),
            }
        })
    }

    pub fn text_of(self, key: &str) -> Option<Cow<'t, str>> {
        self.get(key).map(Self::text)
    }

    /// Finds a node by a serialized property path, such as `points.Array.data[2].x`.
    pub fn at(self, path: &str) -> Option<Self> {
        steps(path).try_fold(self, |node, step| match step {
            Step::Field(name) => node.get(name),
            Step::Item(index) => node.children().nth(index),
            Step::Size => None,
        })
    }

    /// Returns the node's serialized property path, relative to `outer`.
    pub fn path_from(self, outer: Self) -> String {
        let way = std::iter::successors(Some(self), |it| it.parent());
        let mut parts: Vec<Cow<str>> = (way.take_while(|it| it.number > outer.number))
            .map(|it| match it.parent().map(Self::kind) {
                Some(Kind::List) => format!("Array.data[{}]", it.slot().label).into(),
                _ => it.key(),
            })
            .collect();
        parts.reverse();
        parts.join(".")
    }

    pub fn reference(self) -> Option<Reference> {
        let id = self.children().next().filter(|it| it.key() == "fileID")?;
        Some(Reference {
            id: id.text().parse().ok()?,
            guid: self.text_of("guid").and_then(|it| Guid::parse(&*it)),
        })
    }

    /// The reference under `key`, unless it is null.
    pub fn link(self, key: &str) -> Option<Reference> {
        self.at(key)?.reference().filter(|it| it.id != 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'p> {
    Field(&'p str),
    Item(usize),
    Size,
}

/// Unity escapes every character that is not ASCII, so only such a name can be ruled out without parsing.
pub fn may_name(yaml: &str, name: &str) -> bool {
    !name.is_ascii() || yaml.contains(name)
}

/// The parts of a serialized property path.
pub fn steps(path: &str) -> impl Iterator<Item = Step<'_>> {
    let mut parts = path.split('.').peekable();
    let in_array = |part: &str| match part {
        "size" => Some(Step::Size),
        _ => (part.strip_prefix("data[")?.strip_suffix(']')?.parse().ok()).map(Step::Item),
    };
    std::iter::from_fn(move || {
        let part = parts.next()?;
        let step = parts
            .peek()
            .filter(|_| part == "Array")
            .and_then(|it| in_array(it));
        step.inspect(|_| _ = parts.next())
            .or(Some(Step::Field(part)))
    })
}

#[cfg(test)]
mod tests;
