//! A page, and perhaps examples, to ranked candidate specs. Rows come first, then columns.
//!
//! `groups` finds repeated elements, `records` cleans them and `rank` orders them. `items` writes a selector for
//! a list, and `columns` finds everything that can be read from its records, from which `fields` or `examples`
//! chooses. `json` does the same for JSON.

mod atoms;
mod attributes;
mod census;
mod columns;
mod dom;
mod embedded;
mod empty;
mod examples;
mod field;
mod fields;
mod groups;
mod items;
mod json;
mod naming;
mod outline;
mod page;
mod paging;
mod paths;
mod pick;
mod profile;
mod prose;
mod rank;
mod records;
mod region;
mod relocate;
mod shape;
mod single;
mod structure;
mod texts;
mod typing;
mod units;
mod words;

use serde_json::{Map, Value};
use url::Url;

pub use empty::empty_selector;
pub use outline::{outline, outline_json};
pub use relocate::{Doubt, Edit, Relocation, relocate};

use crate::diagnostic::{Diagnostic, codes, count, quoted};
use crate::html::Tree;
use field::Field;
use page::Page;

const MOST_CANDIDATES: usize = 5;
/// A list that scores less is about as likely to be a menu as the page's content.
const WEAK: f64 = 40.0;

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Its words guide the ranking.
    pub task: Option<String>,
    /// Field names, and their values in one record.
    pub examples: Vec<(String, String)>,
    pub single: bool,
    /// The input values, such as the search words.
    pub inputs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    /// The keys of a spec that concern extraction.
    pub keys: Map<String, Value>,
    pub score: f64,
    pub rows: usize,
    /// It is in a sidebar or the like, or the page says that it found nothing.
    is_doubtful: bool,
    /// One line for a person who is choosing.
    pub summary: String,
}

impl Candidate {
    fn new(keys: Vec<(&str, Value)>, score: f64, place: &str, fields: &[Field]) -> Self {
        let rows = fields.first().map_or(0, |field| field.values.len());
        let names: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
        let first = fields.first().and_then(|field| field.values.iter().flatten().next());
        let first = first.map(|value| format!(", starting with {}", quoted(value))).unwrap_or_default();
        let summary = format!("{} at `{place}` ({}){first}", count(rows, "row"), names.join(", "));
        Self {
            keys: keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect(),
            score,
            rows,
            is_doubtful: false,
            summary,
        }
    }
}

/// Candidates for a page, best first.
pub fn from_html(tree: &Tree, url: &Url, hints: &Hints) -> Result<Vec<Candidate>, Vec<Diagnostic>> {
    let page = Page::new(tree, Some(url));
    let sources = embedded::sources(&page);
    let mut in_json: Vec<Candidate> =
        sources.iter().flat_map(|(css, root)| json::candidates(root, Some(css), hints)).collect();
    let mut candidates = match (hints.examples.is_empty(), hints.single) {
        (true, false) => dom::lists(&page, hints),
        (true, true) => single::from_markup(&page).into_iter().collect(),
        (false, single) => match examples::locate(&page, &hints.examples) {
            Ok(examples) if single => single::by_example(&page, &examples).into_iter().collect(),
            Ok(examples) => dom::by_example(&page, hints, &examples),
            Err(missing) if in_json.is_empty() => return Err(missing),
            Err(_) => Vec::new(),
        },
    };
    // What a page shows is what its user asks for. Its scripts hold much else, so they must be far better to win.
    if !hints.single {
        let shown = candidates.iter().map(|candidate| candidate.score).fold(0.0, f64::max);
        let ceiling =
            if shown >= WEAK * 2.0 || (shown > 0.0 && !hints.examples.is_empty()) { shown * 0.5 } else { f64::MAX };
        in_json.iter_mut().for_each(|candidate| candidate.score = (candidate.score * 0.5).min(ceiling));
    }
    candidates.extend(in_json);
    ranked(candidates, hints)
}

/// Candidates for a JSON response, best first. Their scores can be compared with another response's.
pub fn from_json(value: &Value, _url: &Url, hints: &Hints) -> Result<Vec<Candidate>, Vec<Diagnostic>> {
    let missing = if hints.examples.is_empty() { Vec::new() } else { json::missing_examples(value, hints) };
    if missing.is_empty() { ranked(json::candidates(value, None, hints), hints) } else { Err(missing) }
}

/// Whether the runner-up is near, or the best is weak.
pub fn is_close(candidates: &[Candidate]) -> bool {
    let Some(best) = candidates.first() else { return false };
    best.score < WEAK || best.is_doubtful || candidates.get(1).is_some_and(|next| next.score > best.score * 0.7)
}

fn ranked(mut candidates: Vec<Candidate>, hints: &Hints) -> Result<Vec<Candidate>, Vec<Diagnostic>> {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates.truncate(MOST_CANDIDATES);
    if !candidates.is_empty() {
        return Ok(candidates);
    }
    let (message, help) = match (hints.examples.is_empty(), hints.single) {
        (true, false) => (
            "the page has no list of records, menus aside",
            "add --single if it is one record, or show a record with --example FIELD=VALUE",
        ),
        (true, true) => {
            ("the page does not describe itself in its markup", "name each value with --example FIELD=VALUE")
        }
        (false, false) => (
            "no list on the page has all the examples",
            "take them from one record, or add --single if the page is one record",
        ),
        (false, true) => ("no selector tells the examples from the rest of the page", "write the spec by hand"),
    };
    Err(vec![Diagnostic::error(&codes::NOTHING_TO_MINT, message).help(help)])
}
