//! Chooses the values that a record keeps in attributes: links, images, dates and data.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{Column, Table};
use super::page::{Page, link};
use super::pick::{Pick, Role, by_merit, letters};
use super::shape::{Shape, distinct, share};
use super::typing::Typing;
use super::words::{self, among};
use crate::html::Element;

/// The last words of the `data-` attributes that hold a record's facts, and not the settings of a script.
const DATA: &str = "id sku asin isbn price url href link permalink rating score name title brand category date \
    timestamp year lat lng lon latitude longitude";

/// One column for each place in the record that has such elements.
fn places<'a, 't>(
    table: &'a Table<'_, 't>,
    has: impl Fn(Element<'t>) -> bool,
    bonus: impl Fn(&Column<'t>) -> f64,
) -> Vec<&'a Column<'t>> {
    let merit = |column: &Column<'t>| {
        let (with, all) = (column.elements().filter(|cell| has(*cell)).count(), column.elements().count());
        let is_usable = with >= table.items.len().min(2) && column.coherence > 0.0 && !column.is_shared();
        is_usable.then(|| column.merit() + bonus(column) - share(all - with, column.cells.len()))
    };
    let mut taken: FxHashSet<usize> = FxHashSet::default();
    let mut columns = by_merit(table, merit);
    columns.retain(|column| {
        let is_new =
            !column.elements().any(|cell| taken.contains(&cell.index())) && table.expression(column, None).is_some();
        taken.extend(column.elements().filter(|_| is_new).map(Element::index));
        is_new
    });
    columns
}

/// Links that differ between records, each target once.
pub fn links<'a, 't>(table: &'a Table<'_, 't>, title: Option<&Column<'t>>) -> Vec<Pick<'a, 't>> {
    let mut links: Vec<Pick> = Vec::new();
    // Of several links to one place, the title's will outlast a thumbnail's or a "read more".
    let bonus = |column: &Column<'t>| if title.is_some_and(|title| is_on(column, title)) { 0.1 } else { 0.0 };
    for column in places(table, |cell| link(cell).is_some(), bonus) {
        let Some(pick) = Pick::new(table, column, Role::Link, Some("href")) else { continue };
        let is_repeat = links.iter().any(|earlier| pick.agreement(earlier, |own, other| own == other) >= 0.8);
        if !is_repeat && pick.variety() > 0.2 && pick.fill() >= if table.items[0].name() == "tr" { 0.15 } else { 0.3 } {
            links.push(pick);
        }
    }
    links
}

/// Whether the links are mostly around, or inside, the other column's cells.
pub fn is_on<'t>(links: &Column<'t>, other: &Column<'t>) -> bool {
    let pairs = links.cells.iter().zip(&other.cells).filter_map(|(link, cell)| link.zip(*cell));
    pairs.filter(|(link, cell)| link.contains(*cell) || cell.contains(*link)).count() * 2 > links.cells.len()
}

/// Whether a link shares, buys or votes, and does not lead to more about the record.
pub fn is_action(pick: &Pick) -> bool {
    let acts = |href: &&str| {
        let (path, query) = href.split_once('?').unwrap_or((href, ""));
        let steps = path.rsplit('/').take(3).filter(|step| step.len() < 16);
        href.starts_with('#')
            || href.starts_with("mailto:")
            || href.starts_with("tel:")
            || query.contains("=http")
            || query.contains("add-to-cart")
            || steps.into_iter().any(|step| words::mentions(step, words::ACTIONS))
    };
    pick.texts().filter(acts).count() * 2 > pick.texts().count()
}

pub fn images<'a, 't>(table: &'a Table<'_, 't>) -> Vec<Pick<'a, 't>> {
    let badges = badges(table);
    let shows = |cell: Element<'t>| match cell.name() {
        "img" => !badges.contains(&cell.index()),
        name => name != "a" && !picture_attributes(cell).is_empty(),
    };
    let mut images: Vec<Pick> =
        places(table, shows, |_| 0.0).into_iter().filter_map(|column| image(table, column)).collect();
    let is_icon = |pick: &Pick| {
        pick.model().attribute("width").and_then(|width| width.parse::<u32>().ok()).is_some_and(|width| width <= 32)
    };
    images.retain(|pick| pick.variety() > 0.25 && pick.fill() >= 0.25 && !is_icon(pick));
    images.retain(|pick| !pick.cells().any(|cell| badges.contains(&cell.index())));
    images.sort_by_key(|pick| (pick.fill() < 0.5, pick.variety() < 0.7, pick.model().name() == "source", pick.place()));
    images.truncate(1);
    images
}

/// The icons that recur among the records, such as one for "accessible". They say something of a record, but are not
/// its picture.
fn badges(table: &Table) -> FxHashSet<usize> {
    let mut by_address: FxHashMap<_, FxHashSet<usize>> = FxHashMap::default();
    for cell in table.columns.iter().flat_map(Column::elements).filter(|cell| cell.name() == "img") {
        // With a second address, the icon is only a placeholder.
        let is_icon = |address: &Cow<str>| words::mentions(address, "icon icons badge badges");
        if let Some(address) = cell.attribute("src").filter(|it| is_icon(it) && picture_attributes(cell).len() == 1) {
            by_address.entry(address).or_default().insert(cell.index());
        }
    }
    by_address.into_values().filter(|cells| cells.len() > 2).flatten().collect()
}

pub fn is_picture_file(address: &str) -> bool {
    [".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif"].iter().any(|ending| address.contains(ending))
}

/// The attributes that name a picture, the plainest first.
fn picture_attributes<'t>(element: Element<'t>) -> Vec<&'t str> {
    let holds = |name: &str, value: &str| match name {
        _ if value.starts_with("data:") || value.starts_with(['{', '[']) => false,
        "src" | "data-src" | "data-original" | "data-lazy-src" if element.name() == "img" => true,
        "srcset" | "data-srcset" | "poster" => true,
        "style" => value.contains("url("),
        _ => name.starts_with("data-") && is_picture_file(value),
    };
    let mut names: Vec<&str> = element.attributes().filter(|(name, value)| holds(name, value)).map(|it| it.0).collect();
    names.sort_by_key(|name| (*name != "src", name.contains("srcset"), *name != "data-src"));
    names
}

pub fn image<'a, 't>(table: &'a Table<'_, 't>, column: &'a Column<'t>) -> Option<Pick<'a, 't>> {
    let mut names: Vec<&str> = column.elements().flat_map(picture_attributes).collect();
    names.sort_by_key(|name| (name.contains("srcset"), *name != "data-src"));
    let sources = table.values(column, Some("src"));
    let is_lazy = |name: &&str| {
        // Where a page loads its images late, `src` is missing, inline or the same placeholder in several records.
        let late = table.values(column, Some(name));
        let pairs: Vec<_> = late.iter().zip(&sources).filter(|(late, _)| late.is_some()).collect();
        let is_inline = |source: &Option<Cow<str>>| source.as_ref().is_none_or(|source| source.starts_with("data:"));
        pairs.iter().any(|pair| is_inline(pair.1))
            || distinct(pairs.iter().map(|it| it.1)) < distinct(pairs.iter().map(|it| it.0))
    };
    let name = names.into_iter().filter(|name| *name != "src").find(is_lazy).unwrap_or("src");
    let mut pick = Pick::new(table, column, Role::Image, Some(name))?;
    if name != "src" && name != "style" && pick.texts().count() < column.elements().count() {
        pick.field.from.extend(table.expression(column, Some("src")));
        pick.values
            .iter_mut()
            .zip(sources)
            .filter(|(value, _)| value.is_none())
            .for_each(|(value, source)| *value = source);
    }
    pick.field.regex = match name {
        "style" => Some(r#"url\(['"]?([^'")]+)"#.into()),
        _ => name.contains("srcset").then(|| r"^\S+".into()),
    };
    pick.field.typing = (name != "src").then_some(Typing::Url);
    Some(pick)
}

/// Every attribute that may hold a fact. The caller drops those that repeat a text.
pub fn data<'a, 't>(table: &'a Table<'_, 't>) -> Vec<Pick<'a, 't>> {
    let page = table.page;
    let mut picks = Vec::new();
    for column in
        places(table, |cell| cell.attributes().any(|(name, value)| is_data(page, cell, name, &value)), |_| 0.0)
    {
        let mut names: Vec<&str> = Vec::new();
        for cell in column.elements() {
            let found = cell.attributes().filter(|(name, value)| is_data(page, cell, name, value));
            found.for_each(|(name, _)| {
                if !names.contains(&name) {
                    names.push(name)
                }
            });
        }
        for mut pick in names.into_iter().filter_map(|name| Pick::new(table, column, Role::Attribute, Some(name))) {
            if pick.attribute.as_deref() == Some("class") {
                let Some(regex) = varying_end(&pick) else { continue };
                pick.field.regex = Some(regex);
            }
            picks.extend((pick.variety() > 0.0 && pick.fill() >= 0.5).then_some(pick));
        }
    }
    picks
}

fn is_data<'t>(page: &Page<'t>, element: Element<'t>, name: &str, value: &str) -> bool {
    if value.is_empty() || value.len() > 300 || value.starts_with(['{', '[', '<']) {
        return false;
    }
    match name {
        "content" => element.attribute("itemprop").is_none_or(|name| !among(&name, "position bestRating worstRating")),
        "datetime" | "title" | "alt" | "aria-label" => true,
        "value" => matches!(element.name(), "data" | "meter" | "progress"),
        // `stars stars-4`
        "class" => page[element].text_length == 0 && page.has_word(element, "rating stars star"),
        "src" => matches!(element.name(), "audio" | "video" | "source"),
        // A custom element's attributes are its data.
        _ if element.name().contains('-') && !name.starts_with("data-") => {
            words::field_name(name).is_some_and(|name| name.1)
        }
        _ => {
            let parts = name.strip_prefix("data-").map(words::split).unwrap_or_default();
            let is_plumbing = |word: &String| {
                among(word, "test testid tracking track analytics hovercard event ga gtm react modal component")
            };
            parts.last().is_some_and(|last| among(last, DATA)) && !parts.iter().any(is_plumbing)
        }
    }
}

/// A regex for the one word that follows what all the values start with.
fn varying_end(pick: &Pick) -> Option<String> {
    let first = pick.texts().next()?;
    let start = &first[..=first.rfind([' ', '-', '_'])?];
    let is_word = |rest: &str| !rest.is_empty() && rest.chars().all(char::is_alphanumeric);
    let mark = start.trim_end().rsplit(' ').next()?.to_owned() + if start.ends_with(' ') { " " } else { "" };
    pick.texts()
        .all(|value| value.strip_prefix(start).is_some_and(is_word))
        .then(|| format!(r"{}(\w+)$", regex::escape(&mark).replace(r"\-", "-")))
}

/// Whether an attribute adds nothing to the fields that are chosen already.
pub fn is_redundant(pick: &Pick, chosen: &[Pick], has_title: bool) -> bool {
    let name = pick.attribute.as_deref().unwrap_or_default();
    let overlaps = |own: &str, other: &str| {
        let (own, other) = (letters(own), letters(other));
        let number = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        own == other
            || (pick.shape() == Shape::Number && number(&own) == number(&other))
            || (other.len() > 5 && own.contains(&other))
            || (own.len() > 5 && other.contains(&own))
    };
    let is_id = |pick: &Pick| pick.attribute.as_deref().is_some_and(|name| name.ends_with("id"));
    let repeats = |other: &Pick| match other.role {
        _ if name == "datetime" || name == "src" => pick.repeats(other),
        _ if is_id(pick) => is_id(other) || pick.repeats(other),
        Role::Link => pick.shape() == Shape::Address,
        _ if pick.shape() == Shape::Address => {
            other.role == Role::Attribute && other.shape() == Shape::Address || pick.repeats(other)
        }
        Role::Image => false,
        Role::Text | Role::Attribute => pick.agreement(other, overlaps) >= 0.6,
    };
    // Tooltips and captions mostly say again what the record shows.
    let is_caption = matches!(name, "title" | "alt" | "aria-label");
    let is_fact = !matches!(pick.shape(), Shape::Text | Shape::Number)
        || (pick.shape() == Shape::Number && name != "alt")
        || pick.texts().all(is_rating);
    chosen.iter().any(repeats) || (is_caption && has_title && !is_fact) || (is_id(pick) && pick.variety() < 0.9)
}

pub fn is_rating(text: &str) -> bool {
    let first_number = text.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse::<u32>().ok());
    text.len() < 50
        && first_number.is_some_and(|number| number <= 10)
        && (words::mentions(text, "star stars rated rating") || text.contains("out of"))
}
