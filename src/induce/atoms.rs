//! The simple selectors that describe one element, each with a cost: the lower, the likelier it is to last.

use super::page::{Page, is_heading};
use super::shape::{self, Shape};
use super::words::{self, ClassKind, among};
use crate::html::{Element, is_generated_name};

pub const TEST_IDS: &str = "data-testid data-test data-test-id data-qa data-cy data-component data-automation \
    data-automation-id data-hook data-field data-role data-e2e";

#[derive(Clone, Debug)]
pub struct Atom {
    pub css: String,
    pub cost: f64,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    /// Says what the element is.
    Name,
    Style,
    /// Depends on a text or a link, which may be this record's alone.
    Content,
    Position,
}

fn atom(css: impl Into<String>, cost: f64, kind: Kind) -> Atom {
    Atom { css: css.into(), cost, kind }
}

/// A CSS string.
pub fn quote(text: &str) -> String {
    let mut quoted = String::new();
    _ = cssparser::serialize_string(text, &mut quoted);
    quoted
}

pub fn escape(name: &str) -> String {
    let mut escaped = String::new();
    _ = cssparser::serialize_identifier(name, &mut escaped);
    escaped
}

/// What the element is, wherever it stands. Cheapest first.
pub fn identity<'t>(page: &Page<'t>, element: Element<'t>) -> Vec<Atom> {
    let tag = escape(element.name());
    let tag_cost = match element.name() {
        "img" | "h1" => 0.8,
        "time" | "article" | "cite" | "address" | "blockquote" | "main" | "dt" | "dd" | "del" => 1.1,
        _ if is_heading(element) || tag.contains('-') => 1.1,
        "div" | "span" => 2.6,
        "a" => 2.0,
        _ => 1.7,
    };
    let mut atoms = vec![atom(&tag, tag_cost, Kind::Tag)];
    for (order, (name, class)) in page.classes(element).take(24).enumerate() {
        let is_known = class.words.last().is_some_and(|word| words::meaning(word).is_some())
            || class
                .words
                .iter()
                .rev()
                .take(2)
                .any(|word| among(word, "item card tile product post result listing event job"));
        let doubt = if name.contains(|c: char| c.is_ascii_digit()) { 1.2 } else { 0.0 }
            + if name.contains("--") || name.starts_with('-') { 0.4 } else { 0.0 }
            + if is_known { 0.0 } else { 0.25 }
            + order.min(4) as f64 * 0.04
            + name.len() as f64 * 0.003;
        let css = format!(".{}", escape(name));
        match class.kind {
            ClassKind::Named => {
                atoms.push(atom(format!("{tag}{css}"), 0.95 + doubt, Kind::Name));
                atoms.push(atom(css, 0.8 + doubt, Kind::Name));
            }
            ClassKind::Module(part) => atoms.push(atom(format!("[class*={}]", quote(part)), 1.3, Kind::Name)),
            ClassKind::Utility if !css.contains('\\') => {
                // Type and colour say more about a value than its margins do.
                let is_telling =
                    ["font-", "line-", "text-", "bg-", "truncate", "grid"].iter().any(|it| name.starts_with(it));
                atoms.push(atom(format!("{tag}{css}"), if is_telling { 3.2 } else { 3.7 }, Kind::Style));
            }
            ClassKind::Generated => atoms.push(atom(css, 14.0, Kind::Style)),
            ClassKind::Utility | ClassKind::State => {}
        }
    }
    for (name, value) in element.attributes().take(24) {
        attribute_atoms(&tag, name, &value, &mut atoms);
    }
    atoms.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    atoms
}

fn attribute_atoms(tag: &str, name: &str, value: &str, atoms: &mut Vec<Atom>) {
    let test = |sign: &str, value: &str| format!("[{}{sign}={}]", escape(name), quote(value));
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_plain = (1..=40).contains(&value.len()) && !has_digit && !is_generated_name(value);
    let stem = &value[..value.find(|c: char| c.is_ascii_digit()).unwrap_or(0)];
    let has_stem =
        stem.len() >= 4 && stem.ends_with(['-', '_']) && !is_generated_name(stem) && !stem.starts_with("radix");
    match name {
        "itemprop" if is_plain => atoms.push(atom(test("", value), 0.7, Kind::Name)),
        "itemtype" => atoms.extend(value.rfind('/').map(|at| atom(test("$", &value[at..]), 1.3, Kind::Name))),
        "id" if is_plain => atoms.push(atom(format!("#{}", escape(value)), 0.85, Kind::Name)),
        _ if among(name, TEST_IDS) && is_plain => atoms.push(atom(test("", value), 0.75, Kind::Name)),
        _ if (name == "id" || among(name, TEST_IDS)) && has_stem => atoms.push(atom(test("^", stem), 2.2, Kind::Name)),
        "headers" | "data-label" | "data-th" | "slot" | "property" if is_plain => {
            atoms.push(atom(format!("{tag}{}", test("", value)), 1.4, Kind::Name));
        }
        "role" | "rel" | "name" if is_plain => atoms.push(atom(format!("{tag}{}", test("", value)), 2.0, Kind::Style)),
        "title" | "aria-label" if is_plain => atoms.push(atom(format!("{tag}{}", test("", value)), 2.5, Kind::Content)),
        "title" | "aria-label" | "datetime" => atoms.push(atom(format!("{tag}[{name}]"), 3.0, Kind::Style)),
        "href" => {
            let path = value.split(['?', '#']).next().unwrap_or_default();
            let path = path.split_once("//").map_or(path, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
            let is_word =
                |part: &&str| part.len() > 1 && part.chars().all(|c| c.is_ascii_alphabetic() || ".-_".contains(c));
            let mut link =
                |sign, part: String| atoms.push(atom(format!("{tag}{}", test(sign, &part)), 2.4, Kind::Content));
            if let Some((scheme @ ("mailto" | "tel"), _)) = value.split_once(':') {
                link("^", format!("{scheme}:"));
            } else if let Some((folders, last)) = path.rsplit_once('/') {
                folders.split('/').skip(1).take(2).filter(is_word).for_each(|folder| link("*", format!("/{folder}/")));
                if is_word(&last) {
                    link(if value.ends_with(last) { "$" } else { "*" }, format!("/{last}"));
                }
            } else if is_word(&path) && value.contains('?') {
                link("^", format!("{path}?"));
            }
        }
        _ if name.starts_with("data-") && !is_generated_name(name) && !name.starts_with("data-astro") => {
            let is_identity = name.ends_with("id") || value.is_empty();
            atoms.push(atom(format!("{tag}[{}]", escape(name)), if is_identity { 2.3 } else { 3.1 }, Kind::Style));
            if is_plain && !among(value, "true false") {
                atoms.push(atom(test("", value), 2.4, Kind::Content));
            }
        }
        _ => {}
    }
}

/// Where the element stands among its siblings.
pub fn position<'t>(page: &Page<'t>, element: Element<'t>) -> Vec<Atom> {
    let tag = escape(element.name());
    let (number, of) = page[element].of_type;
    if matches!(element.name(), "td" | "th") {
        let nth = atom(format!("{tag}:nth-child({})", element.position()), 1.6, Kind::Position);
        let last = element.next_sibling().is_none().then(|| atom(format!("{tag}:last-child"), 2.2, Kind::Position));
        return std::iter::once(nth).chain(last).collect();
    }
    let nth = if number == 1 { format!("{tag}:first-of-type") } else { format!("{tag}:nth-of-type({number})") };
    let mut atoms = vec![atom(nth, 4.0 + 0.1 * number.min(9) as f64, Kind::Position)];
    if number == of {
        atoms.push(atom(format!("{tag}:last-of-type"), 4.15, Kind::Position));
    }
    if number + 1 == of && number > 1 {
        atoms.push(atom(format!("{tag}:nth-last-of-type(2)"), 5.0, Kind::Position));
    }
    if element.next_sibling().is_none() {
        atoms.push(atom(":last-child", 4.4, Kind::Position));
    }
    if element.classes().next().is_none() && of > 1 {
        atoms.push(atom(format!("{tag}:not([class])"), 3.9, Kind::Style));
    }
    atoms
}

/// The element by its label or unit, or by what comes just before it. These hold when an optional value is missing.
pub fn landmarks<'t>(page: &Page<'t>, element: Element<'t>) -> Vec<Atom> {
    let tag = escape(element.name());
    let mut atoms = Vec::new();
    if (1..80).contains(&page[element].text_length) && page[element].text_owners <= 2 {
        let text = page.text(element);
        let unit = (page.shape(element) == Shape::Number).then(|| shape::skeleton(text)).filter(|unit| unit.len() > 1);
        let sign = text.chars().find(|c| "$€£¥".contains(*c)).map(String::from);
        if let Some(mark) = shape::label(text).map(|label| format!("{label}:")).or(unit).or(sign) {
            atoms.push(atom(format!("{tag}:contains({})", quote(&mark)), 3.4, Kind::Content));
        }
    }
    let Some(before) = element.previous_sibling() else { return atoms };
    if (2..=24).contains(&page[before].text_length) && !page.text(before).contains(|c: char| c.is_ascii_digit()) {
        let css = format!("{}:contains({}) + {tag}", escape(before.name()), quote(page.text(before)));
        atoms.push(atom(css, if before.name() == "dt" { 1.5 } else { 3.3 }, Kind::Content));
    }
    if let Some(mark) = identity(page, before).into_iter().find(|mark| mark.cost < 2.1 && mark.kind != Kind::Content) {
        atoms.push(atom(format!("{} + {tag}", mark.css), 2.3 + mark.cost, Kind::Style));
    }
    atoms
}
