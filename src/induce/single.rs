//! Candidate specs for a page that is one record: from examples, or from its microdata and Open Graph tags.

use serde_json::json;

use super::atoms::quote;
use super::examples::Example;
use super::field::{Field, make_names_unique, record_fields};
use super::fields::read;
use super::naming::own_name;
use super::page::Page;
use super::region::Region;
use super::{Candidate, items};
use crate::html::Element;

const META: &[(&str, &str)] = &[
    ("title", "og:title"),
    ("description", "og:description"),
    ("description", "description"),
    ("url", "og:url"),
    ("image", "og:image"),
    ("price", "product:price:amount"),
    ("price", "og:price:amount"),
    ("currency", "product:price:currency"),
    ("currency", "og:price:currency"),
    ("author", "author"),
    ("author", "article:author"),
    ("date", "article:published_time"),
];

pub fn by_example<'t>(page: &Page<'t>, examples: &[Example<'t>]) -> Option<Candidate> {
    let field = |example: &Example<'t>| {
        let mut sightings = example.sightings.clone();
        sightings.sort_by_key(|it| (it.fit, it.attribute.is_some(), page[it.element].region));
        let options = sightings.iter().take(8).filter_map(|sighting| {
            let (css, cost) = selector(page, sighting.element, false)?;
            // A breadcrumb repeats the title, but is not it.
            let cost = cost + 20.0 * sighting.penalty() + 4.0 * (1.0 - page[sighting.element].region.weight());
            let expression = sighting.attribute.map_or(css.clone(), |name| format!("{css}@{name}"));
            Some((cost, sighting.field(page, example, expression)))
        });
        options.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, field)| field)
    };
    let fields = examples.iter().map(field).collect::<Option<Vec<_>>>()?;
    Some(candidate(page, fields, examples.len(), 1000.0, false))
}

/// A selector whose first match is the element, and its cost. For its text, a wrapper with the same text will do.
pub fn selector<'t>(page: &Page<'t>, element: Element<'t>, is_for_text: bool) -> Option<(String, f64)> {
    if page[element].is_unread {
        return Some((meta_selector(element)?, 3.0));
    }
    let wrappers = element.ancestors().take(2).take_while(|it| is_for_text && page.core(*it) == page.core(element));
    let options = std::iter::once(element)
        .chain(wrappers)
        .filter_map(|it| items::select(page, &[it]).filter(|found| found.matches[0] == it));
    options.map(|found| (found.css, found.cost)).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn meta_selector(meta: Element) -> Option<String> {
    ["property", "name", "itemprop"]
        .iter()
        .find_map(|key| Some(format!("meta[{key}={}]", quote(&meta.attribute(key)?))))
}

pub fn from_markup(page: &Page) -> Option<Candidate> {
    let mut fields = microdata(page);
    if page.select("h1").len() == 1 && !fields.iter().any(|field| matches!(&*field.name, "title" | "name")) {
        fields.insert(0, Field::new("title", "h1"));
    }
    for (name, property) in META {
        let found = ["property", "name"]
            .into_iter()
            .map(|key| format!("meta[{key}={}]", quote(property)))
            .find(|css| !page.select(css).is_empty());
        let is_taken = fields.iter().any(|field| field.name == *name || (*name == "title" && field.name == "name"));
        fields.extend(found.filter(|_| !is_taken).map(|css| Field::new(*name, format!("{css}@content"))));
    }
    fields.sort_by_key(|field| !matches!(&*field.name, "title" | "name"));
    let score = 12.0 * fields.len() as f64;
    Some(candidate(page, fields, 1, score, true)).filter(|candidate| candidate.rows > 0)
}

/// The properties of the page's fullest microdata item.
fn microdata<'t>(page: &Page<'t>) -> Vec<Field> {
    let is_main = |scope: &Element<'t>| {
        let kind = scope.attribute("itemtype").unwrap_or_default();
        page[*scope].region <= Region::Outside && !kind.ends_with("List") && !kind.ends_with("WebPage")
    };
    let properties = |scope: &Element<'t>| -> Vec<Element<'t>> {
        scope
            .descendants()
            .filter(|it| it.attribute("itemprop").is_some() && it.attribute("itemscope").is_none())
            .collect()
    };
    let scopes = page.select("[itemscope]:not([itemprop])").into_iter().filter(is_main).take(20);
    let Some(scope) = scopes.max_by_key(|scope| (page[*scope].has_landmark, properties(scope).len())) else {
        return Vec::new();
    };
    let mut fields: Vec<Field> = Vec::new();
    for element in properties(&scope).into_iter().take(40) {
        let owner = element.ancestors().find(|it| it.attribute("itemscope").is_some()).filter(|owner| *owner != scope);
        let Some(name) = own_name(page, element).map(|name| name.text) else { continue };
        let name = match owner.and_then(|owner| own_name(page, owner)).map(|name| name.text) {
            Some(owner) if owner == "review" || owner.ends_with("element") => continue,
            Some(owner) if name == "name" => owner,
            _ => name,
        };
        let source = ["content", "datetime", "src", "href"]
            .into_iter()
            .find(|it| element.attribute(it).is_some() && (*it != "href" || name == "url" || element.name() == "link"));
        if fields.len() < 16 && fields.iter().all(|field| field.name != name) {
            let css = selector(page, element, false).map(|(css, _)| css);
            fields.extend(css.map(|css| Field::new(name, source.map_or(css.clone(), |it| format!("{css}@{it}")))));
        }
    }
    fields
}

fn candidate(page: &Page, all: Vec<Field>, required: usize, score: f64, is_typed: bool) -> Candidate {
    let mut fields: Vec<Field> = Vec::new();
    for mut field in all {
        read(page, &[page.tree.root()], &mut field);
        if is_typed {
            field.infer_type(page.is_english());
        }
        if !is_typed || (field.fill() > 0.0 && fields.iter().all(|other| other.values != field.values)) {
            fields.push(field);
        }
    }
    make_names_unique(&mut fields);
    let keys = vec![("kind", json!("dom")), ("fields", record_fields(&fields, required)), ("single", json!(true))];
    Candidate::new(keys, score, "the page", &fields)
}
