//! A reader and a response to rows, and the gates that say whether the rows can be trusted.

pub mod cause;
pub mod convert;
mod diagnose;
mod gates;
mod json;
mod moved;
mod nearest;
mod page;
mod record;
mod table;
mod trace;

use jiff::Timestamp;
use serde_json::Value;
use url::Url;

pub use diagnose::{diagnose, with_paths};
pub use gates::{Fault, Strictness, Verdict, twin_fields};
pub use json::{Roots, parse as parse_json, spread as spread_embedded};
pub use moved::{is_same_record, is_sent_home};
pub use record::Tally;
pub use table::{Row, Table};
pub use trace::Trace;

use crate::html::{Excess, Route};
use crate::spec::{Items, Reader};

/// A response, as far as extraction cares.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    /// The final URL, which links are resolved against.
    pub url: &'a Url,
    pub content_type: Option<&'a str>,
    pub body: &'a [u8],
    /// What "an hour ago" is counted from.
    pub fetched_at: Timestamp,
    pub max_depth: usize,
}

#[derive(Debug, Default)]
pub struct Extraction {
    pub rows: Vec<Row>,
    /// How many items there were, those with no value at all included.
    pub items: usize,
    pub tally: Tally,
    /// How the HTML was read; a JSON response has no route.
    pub route: Option<Route>,
    /// The reader has an `expect_selector`, and the page lacks it.
    pub is_unexpected: bool,
    pub says_empty: bool,
    /// The next page's link or cursor.
    pub next: Option<Value>,
    /// The reader has a `while` sign, and the page shows it.
    pub says_more: bool,
    /// What a JSON endpoint says went wrong.
    pub reported_error: Option<String>,
}

/// Why a response could not be read at all.
#[derive(Debug)]
pub enum Unreadable {
    TooDeep(Excess),
    Binary,
    NotJson(serde_json::Error),
}

/// Reads a page. With `wanted`, reading stops at that many rows.
pub fn extract(reader: &Reader, page: Page, wanted: Option<usize>) -> Result<Extraction, Unreadable> {
    if is_binary(page.body) {
        return Err(Unreadable::Binary);
    }
    let wanted = if reader.single { Some(1) } else { wanted };
    match &reader.items {
        Items::Elements(_) => page::rows(reader, page, wanted),
        Items::Json { path, .. } => json::rows(reader, path, page, wanted),
    }
}

/// Whether the start of a page already holds `wanted` rows, and the rest could not change the result.
pub fn has_enough(reader: &Reader, start: Page, wanted: usize) -> bool {
    matches!(reader.items, Items::Elements(_)) && page::has_enough(reader, start, wanted)
}

/// Whether the bytes are neither markup nor text, by the control bytes that browsers look for.
pub fn is_binary(body: &[u8]) -> bool {
    let start = body[..body.len().min(1024)].trim_ascii_start();
    !matches!(start.first(), Some(b'<' | b'{' | b'['))
        && encoding_rs::Encoding::for_bom(body).is_none()
        && start.iter().any(|byte| matches!(byte, 0..=8 | 0x0b | 0x0e..=0x1a | 0x1c..=0x1f))
}
