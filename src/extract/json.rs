//! Rows from JSON: a whole response, or the blocks that a page embeds.

use std::collections::HashSet;

use serde_json::Value;

use super::record::{Item, Place, is_blank};
use super::{Extraction, Page, Unreadable, page};
use crate::spec::{Origin, Path, Placed, Reader, as_text};

/// What endpoints write under `error` when there is none.
const CALM: [&str; 9] = ["", "0", "200", "false", "none", "no error", "null", "ok", "success"];

pub fn parse(body: &[u8]) -> Result<Value, serde_json::Error> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(body).0)
}

/// What a path is tried on.
pub enum Roots {
    Response(Value),
    Embedded {
        /// An array of every block, with top-level arrays and `@graph` members spread out.
        members: Value,
        /// The blocks that spreading changed, as written.
        wrappers: Vec<Value>,
    },
}

impl Roots {
    pub fn of(reader: &Reader, page: Page) -> Result<(Self, Extraction), Unreadable> {
        if reader.query.is_none() {
            return Ok((Self::Response(parse(page.body).map_err(Unreadable::NotJson)?), Extraction::default()));
        }
        let (extraction, blocks) = page::scan(reader, page, None)?;
        let (mut members, mut wrappers) = (vec![], vec![]);
        for block in blocks.iter().filter_map(|block| serde_json::from_str::<Value>(block).ok()) {
            if block.is_array() || block.get("@graph").is_some() {
                wrappers.push(block.clone());
            }
            spread(block, &mut members);
        }
        Ok((Self::Embedded { members: members.into(), wrappers }, extraction))
    }

    /// The values that paths start from, for showing which paths exist.
    pub fn documents(&self) -> &[Value] {
        match self {
            Self::Response(root) => std::slice::from_ref(root),
            Self::Embedded { members, .. } => members.as_array().map_or(&[], Vec::as_slice),
        }
    }

    pub fn items(&self, path: &Path) -> Option<Vec<&Value>> {
        self.search(|root| path.items(root))
    }

    /// Embedded JSON is searched as one array of members, then member by member, then block by block as written.
    fn search<'v>(&'v self, find: impl Fn(&'v Value) -> Option<Vec<&'v Value>>) -> Option<Vec<&'v Value>> {
        let in_each = |roots: &'v [Value]| {
            roots.iter().filter_map(&find).reduce(|mut all, more| {
                all.extend(more);
                all
            })
        };
        match self {
            Self::Response(root) => find(root),
            // No block at all is a missing path, not an empty list.
            Self::Embedded { .. } if self.documents().is_empty() => None,
            Self::Embedded { members, wrappers } => {
                find(members).or_else(|| in_each(self.documents())).or_else(|| in_each(wrappers))
            }
        }
    }

    fn sign(&self, sign: &Option<Placed<Origin>>) -> Option<&Value> {
        let Origin::Json(path) = &sign.as_ref()?.value else { return None };
        let found = self.search(|root| Some(path.find(root)).filter(|found| !found.is_empty()))?;
        found.last().copied().filter(|value| !is_blank(value) && **value != false)
    }

    /// What the top of a response says went wrong: in `errors` or `error`, or by a false `ok` or `success`.
    fn reported_error(&self) -> Option<String> {
        let Self::Response(root) = self else { return None };
        let is_calm = |value: &Value| CALM.contains(&as_text(value).trim().to_lowercase().as_str());
        let says_something = |error: &&Value| match error {
            Value::Object(members) if members.get("code").is_some_and(is_calm) => false,
            Value::Object(members) => members.values().any(|member| member.is_string() && !is_calm(member)),
            Value::String(_) => !is_calm(error),
            other => **other == true,
        };
        let stated =
            root["errors"].get(0).or_else(|| [&root["errors"], &root["error"]].into_iter().find(says_something));
        let denial = || ["ok", "success"].into_iter().find(|key| root[key] == false);
        match (stated, root["message"].as_str()) {
            (Some(error), _) if *error != true => Some(as_text(error.get("message").unwrap_or(error))),
            (Some(_), message) => Some(message.unwrap_or("error: true").into()),
            (None, message) => denial().map(|key| message.map_or(format!("{key}: false"), String::from)),
        }
    }
}

pub fn spread(value: Value, members: &mut Vec<Value>) {
    match value {
        Value::Array(items) => items.into_iter().for_each(|item| spread(item, members)),
        Value::Object(mut object) if object.contains_key("@graph") => {
            let graph = object.shift_remove("@graph").unwrap_or_default();
            if object.keys().any(|key| key != "@context") {
                members.push(object.into());
            }
            spread(graph, members);
        }
        other => members.push(other),
    }
}

pub fn rows(reader: &Reader, path: &Path, page: Page, wanted: Option<usize>) -> Result<Extraction, Unreadable> {
    let (roots, mut found) = Roots::of(reader, page)?;
    let items = roots.items(path);
    found.reported_error = roots.reported_error();
    // An endpoint that reports an error has not said that there are no results.
    found.says_empty |= items.as_ref().is_some_and(Vec::is_empty) && found.reported_error.is_none();
    found.next = roots.sign(&reader.signs.next).cloned();
    found.says_more = roots.sign(&reader.signs.more).is_some_and(|more| !matches!(&*as_text(more), "0" | "false"));
    for item in items.into_iter().flatten() {
        if wanted.is_some_and(|wanted| found.rows.len() >= wanted) {
            break;
        }
        let place =
            Place { base: page.url, fetched_at: page.fetched_at, absolute_urls: false, item_index: found.items };
        found.rows.extend(place.record(&reader.fields, Item::Json(item), &mut found.tally));
        found.items += 1;
    }
    Ok(found)
}

/// The existing paths that are most like `wanted`. With `lists_only`, those that lead to arrays.
pub fn nearest_paths(roots: &[Value], wanted: &str, lists_only: bool) -> Vec<String> {
    const MOST_PATHS: usize = 2000;
    let mut paths: Vec<(String, &Value)> = roots.iter().take(50).map(|root| (String::new(), root)).collect();
    let mut next = 0;
    while let Some((path, value)) = paths.get(next).cloned().filter(|_| paths.len() < MOST_PATHS) {
        let members = value.as_object().into_iter().flatten().map(|(key, member)| (key.as_str(), member));
        for (key, member) in members.chain(value.get(0).map(|first| ("0", first))).take(MOST_PATHS) {
            paths.push((if path.is_empty() { key.into() } else { format!("{path}.{key}") }, member));
        }
        next += 1;
    }
    if lists_only && paths.iter().any(|(_, value)| value.is_array()) {
        paths.retain(|(_, value)| value.is_array());
    }
    let last = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
    let likeness = |path: &str| strsim::sorensen_dice(path, wanted) + strsim::jaro_winkler(&last(path), &last(wanted));
    let mut ranked: Vec<_> = paths.into_iter().map(|(path, _)| (likeness(&path), path)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = HashSet::new();
    let ranked = ranked.into_iter().map(|(_, path)| if path.is_empty() { ".".into() } else { path });
    ranked.filter(|path| (lists_only || path != ".") && seen.insert(path.clone())).take(4).collect()
}
