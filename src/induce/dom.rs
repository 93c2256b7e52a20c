//! Candidate specs for the lists in a page's elements.

use serde_json::json;

use super::examples::{self, Example};
use super::field::{Field, list_fields};
use super::page::Page;
use super::records::Records;
use super::region::Region;
use super::{Candidate, Hints, MOST_CANDIDATES, empty, fields, items, paging, rank};

/// Lists that score less than this share of the best are not worth their columns.
const LEAST_SHARE: f64 = 0.08;

pub fn lists<'t>(page: &Page<'t>, hints: &Hints) -> Vec<Candidate> {
    let mut lists = rank::lists(page, hints, |_| true);
    lists.retain(|list| !list.is_menu(page));
    let mut seen: Vec<Records> = Vec::new();
    let mut candidates: Vec<Candidate> = Vec::new();
    for list in lists.iter().take(MOST_CANDIDATES * 2) {
        if candidates.len() == MOST_CANDIDATES
            || candidates.first().is_some_and(|best| list.score < best.score * LEAST_SHARE)
        {
            break;
        }
        let Some((css, records, exactness)) = selected(page, &list.records) else { continue };
        // A card and the wrapper around it are one choice.
        let is_same = |other: &Records<'t>| {
            let pairs = || other.items.iter().zip(&records.items);
            other.items.len() == records.items.len()
                && pairs().all(|(one, other)| one.contains(*other) || other.contains(*one))
        };
        if !seen.iter().any(is_same) {
            let fields = fields::choose(page, &records);
            candidates
                .extend((!fields.is_empty()).then(|| candidate(page, &css, &records, &fields, list.score * exactness)));
            seen.push(records);
        }
    }
    candidates
}

pub fn by_example<'t>(page: &Page<'t>, hints: &Hints, examples: &[Example<'t>]) -> Vec<Candidate> {
    let has_examples = |records: &Records<'t>| examples::shown_record(records, examples).is_some();
    let mut candidates: Vec<Candidate> = Vec::new();
    for list in rank::lists(page, hints, has_examples).into_iter().take(MOST_CANDIDATES) {
        // The user's record is wanted even if it looks like a stray.
        let records = if has_examples(&list.records) { list.records } else { Records::new(page, list.members) };
        let Some((css, records, exactness)) = selected(page, &records) else { continue };
        let Some((fields, quality)) = examples::fields(page, &records, examples) else { continue };
        let candidate = candidate(page, &css, &records, &fields, (list.score + 1.0) * exactness * quality.powi(2));
        if candidates.iter().all(|other| other.keys != candidate.keys) {
            candidates.push(candidate);
        }
    }
    candidates
}

/// A selector for the records, the records that it really gives, and the share of those that were meant.
pub fn selected<'t>(page: &Page<'t>, records: &Records<'t>) -> Option<(String, Records<'t>, f64)> {
    let selection = items::for_records(page, &records.items, records.spans_sibling)?;
    let exactness = records.items.len() as f64 / selection.matches.len() as f64;
    Some((selection.css, Records { items: selection.matches, spans_sibling: records.spans_sibling }, exactness))
}

fn candidate<'t>(page: &Page<'t>, css: &str, records: &Records<'t>, fields: &[Field], score: f64) -> Candidate {
    let mut keys = vec![("kind", json!("dom")), ("item_selector", json!(css)), ("fields", list_fields(fields))];
    if let Some(next) = paging::next_page(page, records) {
        keys.push(("next_page", json!(next)));
        let identity = fields.iter().find(|field| field.is_key && field.is_unique());
        keys.extend(identity.map(|field| ("key", json!([field.name]))));
    }
    let is_aside = records.items[0].parent().is_some_and(|parent| page[parent].region >= Region::Secondary);
    let is_denied =
        empty::denials(page).any(|text| records.items.iter().take(200).all(|item| !page.text(*item).contains(text)));
    Candidate { is_doubtful: is_aside || is_denied, ..Candidate::new(keys, score, css, fields) }
}
