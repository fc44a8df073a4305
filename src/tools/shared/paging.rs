//! The one spelling of paging for new tools: a call takes `cursor` and `page_size`, and its reply
//! has `data.total` and `data.next_cursor`, which is null on the last page.

use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json};

use crate::reply::{Code, Failure, Reply};

const MAX_PAGE_SIZE: usize = 1000;
/// A page ends with the item that crosses this size. Even then the whole reply is within every client's
/// limit.
const DEFAULT_PAGE_BYTES: usize = 8000;
pub const MAX_PAGE_BYTES: usize = 40_000;
const BULK_PAGE_SIZE: usize = 10_000;
const BULK_PAGE_BYTES: usize = 2_000_000;

pub struct Page {
    pub items: Range<usize>,
    pub bytes: usize,
}

impl Page {
    pub fn new(
        cursor: Option<usize>,
        size: Option<usize>,
        default: usize,
    ) -> Result<Self, Failure> {
        let bytes = size.map_or(DEFAULT_PAGE_BYTES, |_| MAX_PAGE_BYTES);
        let (start, size) = (cursor.unwrap_or(0), size.unwrap_or(default));
        if size == 0 {
            let message = format!("Argument 'page_size' must be from 1 to {MAX_PAGE_SIZE}.");
            return Err(Failure::new(Code::InvalidArgument, message));
        }
        Ok(Self {
            items: start..start.saturating_add(size.min(MAX_PAGE_SIZE)),
            bytes,
        })
    }

    /// Makes the page much larger for a program that wants everything, since each page repeats the
    /// search.
    pub fn in_bulk_if(self, in_bulk: Option<bool>) -> Self {
        match in_bulk {
            Some(true) => Self {
                items: self.items.start..self.items.start.saturating_add(BULK_PAGE_SIZE),
                bytes: BULK_PAGE_BYTES,
            },
            _ => self,
        }
    }

    /// Returns as many of the page's items as fit in a reply, and at least one.
    pub fn fitting(&self, items: impl IntoIterator<Item = impl Serialize>) -> Vec<Value> {
        let mut used = 0;
        let fits = |item: &Value| {
            let fits = used < self.bytes;
            used += item.to_string().len();
            fits
        };
        items
            .into_iter()
            .map(|it| json!(it))
            .take_while(fits)
            .collect()
    }
}

/// Adds `total` and `next_cursor`.
pub fn paged(reply: Reply, start: usize, shown: usize, total: usize) -> Reply {
    let next = Some(start.saturating_add(shown)).filter(|it| *it < total && shown > 0);
    let message = match next {
        Some(next) => format!(
            "{} This page has {shown}. Pass cursor {next} for more.",
            reply.message()
        ),
        None => reply.message().to_owned(),
    };
    (reply.with_message(message).with_datum("total", total))
        .with_datum("next_cursor", next.map(|it| it.to_string()))
}
