//! Reads the block and flow styles that Unity writes. Anchors, tags and block scalars are plain text.

use std::ops::Range;

use super::{Fault, Kind, Slot, Tree};

/// Bounds the recursion. Unity stops serializing at ten levels of classes.
const MAX_DEPTH: usize = 100;
const MAX_SLOTS: usize = 8_000_000;
const USUAL_BYTES_PER_SLOT: usize = 10;
/// A long document may be one long value.
const MAX_EXPECTED_SLOTS: usize = 1024;

type Parsed<T = ()> = Result<T, &'static str>;

/// The position of a value in the text and in the tree.
#[derive(Clone, Copy)]
struct Position {
    start: usize,
    label: usize,
    parent: usize,
    depth: usize,
}

struct Parser<'t> {
    /// The file, up to the document's end.
    bytes: &'t [u8],
    at: usize,
    line_start: usize,
    slots: Vec<Slot>,
}

pub fn parse(text: &str, body: Range<usize>) -> Tree {
    let expected_slots = (body.len() / USUAL_BYTES_PER_SLOT).min(MAX_EXPECTED_SLOTS);
    let mut parser = Parser {
        bytes: &text.as_bytes()[..body.end],
        at: body.start,
        line_start: body.start,
        slots: Vec::with_capacity(expected_slots),
    };
    let outcome = parser.document();
    let (at, mut slots) = (parser.at, parser.slots);
    let count = slots.len() as u32;
    let unfinished = slots.iter_mut().filter(|it| it.end == 0);
    unfinished.for_each(|slot| slot.end = count);
    slots.shrink_to_fit();
    let fault = outcome.err().map(|cause| Fault { at, cause });
    Tree { slots, fault }
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Parser<'_> {
    fn document(&mut self) -> Parsed {
        let root = Position {
            start: self.at,
            label: 0,
            parent: 0,
            depth: 0,
        };
        while self.next_content() == Some(0)
            && [&b"---"[..], b"%YAML"]
                .iter()
                .any(|it| self.bytes[self.at..].starts_with(it))
        {
            self.at = self.line_end();
        }
        let column = self.next_content().unwrap_or(0);
        self.block_map(root, column)?;
        match self.next_content() {
            Some(_) if self.bytes[self.at..].trim_ascii_end() != b"..." => {
                Err("this line does not fit in")
            }
            _ => Ok(()),
        }
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    fn is_blank(&self, at: usize) -> bool {
        self.bytes.get(at).is_none_or(u8::is_ascii_whitespace)
    }

    fn is_at_item(&self) -> bool {
        self.peek() == Some(b'-') && self.is_blank(self.at + 1)
    }

    fn line_end(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', &self.bytes[self.at..])
            .map_or(self.bytes.len(), |length| self.at + length)
    }

    /// Returns the offset of the line's end, or of the start of its comment.
    fn text_end(&self) -> usize {
        let ends = memchr::memchr3_iter(b'\n', b'\r', b'#', &self.bytes[self.at..]);
        let mut ends = ends.map(|length| self.at + length);
        (ends.find(|at| self.bytes[*at] != b'#' || self.is_blank(at - 1)))
            .unwrap_or(self.bytes.len())
    }

    fn skip_blanks(&mut self) {
        while let Some(byte) = self.peek().filter(u8::is_ascii_whitespace) {
            self.at += 1;
            if is_break(byte) {
                self.line_start = self.at;
            }
        }
    }

    /// Skips whitespace and comments, and returns the column of the next content.
    fn next_content(&mut self) -> Option<usize> {
        self.skip_blanks();
        while self.peek()? == b'#' {
            self.at = self.line_end();
            self.skip_blanks();
        }
        Some(self.at - self.line_start)
    }

    fn open(&mut self, position: Position, kind: Kind) -> Parsed<usize> {
        if position.depth > MAX_DEPTH {
            return Err("values are nested more than 100 deep");
        }
        if self.slots.len() >= MAX_SLOTS {
            return Err("the object has more than 8 million values");
        }
        self.slots.push(Slot {
            kind,
            start: position.start as u32,
            label: position.label as u32,
            text: 0..0,
            parent: position.parent as u32,
            end: 0,
        });
        Ok(self.slots.len() - 1)
    }

    fn close(&mut self, slot: usize) -> Parsed {
        self.slots[slot].end = self.slots.len() as u32;
        Ok(())
    }

    fn scalar(&mut self, position: Position, text: Range<usize>) -> Parsed {
        let slot = self.open(position, Kind::Scalar)?;
        self.slots[slot].text = text.start as u32..text.end as u32;
        self.close(slot)
    }

    fn inside(&self, outer: Position, parent: usize, label: usize) -> Position {
        Position {
            start: self.at,
            label,
            parent,
            depth: outer.depth + 1,
        }
    }

    /// Returns the offset of the colon after the key that starts here.
    fn key_end(&self) -> Option<usize> {
        let is_separator = |at: &usize| self.bytes.get(*at) == Some(&b':') && self.is_blank(at + 1);
        match self.peek()? {
            b'{' | b'[' => None,
            b'"' | b'\'' => self.quote_end().filter(is_separator),
            _ => memchr::memchr3_iter(b':', b'\n', b'\r', &self.bytes[self.at..])
                .map(|length| self.at + length)
                .take_while(|at| self.bytes[*at] == b':')
                .find(is_separator),
        }
    }

    fn quote_end(&self) -> Option<usize> {
        let (quote, mut at) = (self.peek()?, self.at + 1);
        loop {
            at += memchr::memchr2(quote, b'\\', self.bytes.get(at..)?)?;
            match (quote, &self.bytes[at..]) {
                (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
                (_, [b'\\', ..]) => at += 1,
                _ => return Some(at + 1),
            }
        }
    }

    fn block_map(&mut self, position: Position, column: usize) -> Parsed {
        let slot = self.open(position, Kind::Map)?;
        while self.next_content() == Some(column) {
            let Some(colon) = self.key_end().filter(|_| !self.is_at_item()) else {
                break;
            };
            let entry = self.inside(position, slot, colon);
            self.at = colon + 1;
            let line = self.line_start;
            match self.next_content() {
                Some(_) if self.line_start == line => self.inline(entry, column)?,
                Some(next) if next > column => self.block(entry, column)?,
                Some(next) if next == column && self.is_at_item() => {
                    self.block_list(entry, next)?
                }
                _ => self.scalar(entry, 0..0)?,
            }
        }
        self.close(slot)
    }

    fn block_list(&mut self, position: Position, column: usize) -> Parsed {
        let slot = self.open(position, Kind::List)?;
        let mut index = 0;
        while self.next_content() == Some(column) && self.is_at_item() {
            let item = self.inside(position, slot, index);
            (self.at, index) = (self.at + 1, index + 1);
            match self.next_content() {
                Some(next) if next > column => self.block(item, column)?,
                _ => self.scalar(item, 0..0)?,
            }
        }
        self.close(slot)
    }

    fn block(&mut self, position: Position, outer_column: usize) -> Parsed {
        let column = self.at - self.line_start;
        if self.is_at_item() {
            self.block_list(position, column)
        } else if self.key_end().is_some() {
            self.block_map(position, column)
        } else {
            self.inline(position, outer_column)
        }
    }

    fn inline(&mut self, position: Position, outer_column: usize) -> Parsed {
        if matches!(self.peek(), Some(b'{' | b'[' | b'"' | b'\'')) {
            return self.flow(position);
        }
        let start = self.at;
        loop {
            let end = self.text_end();
            self.at = end;
            let has_a_comment = self.peek() == Some(b'#');
            self.skip_blanks();
            if has_a_comment || self.peek().is_none() || self.at - self.line_start <= outer_column {
                return self.scalar(position, start..end);
            }
        }
    }

    fn flow(&mut self, position: Position) -> Parsed {
        let (kind, closer) = match self.peek() {
            Some(b'{') => (Kind::Map, b'}'),
            Some(b'[') => (Kind::List, b']'),
            _ => {
                let start = self.at;
                self.skip_flow_scalar(b",]}")?;
                return self.scalar(position, start..self.at);
            }
        };
        let (slot, start) = (self.open(position, kind)?, self.at);
        self.at += 1;
        for index in 0.. {
            self.skip_blanks();
            if self.peek() == Some(closer) {
                break;
            }
            let mut inner = self.inside(position, slot, index);
            if kind == Kind::Map {
                self.skip_flow_scalar(b":,]}")?;
                inner.label = self.at;
                self.expect(b':')?;
                self.skip_blanks();
            }
            self.flow(inner)?;
            self.skip_blanks();
            if self.peek() != Some(closer) {
                self.expect(b',')?;
            }
        }
        self.at += 1;
        self.slots[slot].text = start as u32..self.at as u32;
        self.close(slot)
    }

    fn skip_flow_scalar<const N: usize>(&mut self, terminators: &[u8; N]) -> Parsed {
        self.at = match self.peek() {
            Some(b'"' | b'\'') => self.quote_end().ok_or("a quote is never closed")?,
            _ => {
                let length = self.bytes[self.at..]
                    .iter()
                    .position(|it| terminators.contains(it));
                self.at + length.ok_or("a bracket is never closed")?
            }
        };
        Ok(())
    }

    fn expect(&mut self, byte: u8) -> Parsed {
        if self.peek() != Some(byte) {
            return Err("a bracket is never closed");
        }
        self.at += 1;
        Ok(())
    }
}
