//! Finds a spec's list and fields again on a page that has changed, by their likeness to what it read before.

mod assign;
mod dom;
mod json;
mod options;
mod portrait;
mod signs;

use serde::Serialize;

use super::page::Page;
use crate::extract::{self, Unreadable};
use crate::html::{Tree, decode};
use crate::spec::{Items, Reader};

/// New text for one string of the spec.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    /// A JSON pointer.
    pub place: String,
    pub text: String,
}

/// Why something could not be found again.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// A JSON pointer into the spec.
    pub place: String,
    pub reason: String,
}

#[derive(Debug, Default)]
pub struct Relocation {
    pub edits: Vec<Edit>,
    /// With any of these, the edits are not to be trusted.
    pub doubts: Vec<Doubt>,
    /// Optional parts that were left as they are, because nothing on the new page shows what they should be.
    pub unproven: Vec<Doubt>,
}

impl Relocation {
    fn doubtful(place: &str, reason: impl Into<String>) -> Self {
        Self { doubts: vec![Doubt { place: place.into(), reason: reason.into() }], ..Self::default() }
    }

    fn edit(&mut self, place: &str, text: impl Into<String>) {
        self.edits.push(Edit { place: place.into(), text: text.into() });
    }

    fn append(&mut self, other: Self) {
        self.edits.extend(other.edits);
        self.doubts.extend(other.doubts);
        self.unproven.extend(other.unproven);
    }
}

/// `old` is a response that the reader reads well.
pub fn relocate(reader: &Reader, old: extract::Page, new: extract::Page) -> Result<Relocation, Unreadable> {
    let tree = |page: extract::Page| {
        Tree::parse(&decode(page.body, page.content_type), page.max_depth).map_err(Unreadable::TooDeep)
    };
    if let Items::Json { embedded: None, path } = &reader.items {
        let json = |page: extract::Page| extract::parse_json(page.body).map_err(Unreadable::NotJson);
        return Ok(json::response(reader, path, &json(old)?, &json(new)?));
    }
    let trees = (tree(old)?, tree(new)?);
    let (old, new) = (Page::new(&trees.0, Some(old.url)), Page::new(&trees.1, Some(new.url)));
    let mut relocation = match &reader.items {
        Items::Json { embedded: Some(scripts), path } => json::embedded(reader, scripts, path, &old, &new),
        Items::Json { embedded: None, .. } => Relocation::default(),
        Items::Elements(selector) => dom::relocate(reader, selector.as_ref(), &old, &new),
    };
    relocation.append(signs::expected(reader, &old, &new));
    Ok(relocation)
}
