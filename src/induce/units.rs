//! Tells an element that holds one value from one that only groups several.

use super::naming::own_name;
use super::page::{Page, is_emphasis, is_heading};
use super::shape::{self, Shape, distinct};
use super::words::among;
use crate::html::{Element, Node};

/// Values that pages often split over several elements.
const COMPOUNDS: &str = "title name price date dates time location address author authors salary";

/// Whether the element's text reads as one value.
pub fn is_unit<'t>(page: &Page<'t>, cell: Element<'t>) -> bool {
    let core = page.core(cell);
    let facts = &page[core];
    // In a heading, what stands beside the link is a badge or a date, and no part of the title.
    let is_title_link = |it: Element<'t>| {
        it.name() == "a"
            && page[it].text_length > facts.own_text.len() * 2
            && page[it].text_length * 3 > facts.text_length
    };
    if is_heading(core)
        && core.children().filter(|it| it.name() == "a").count() == 1
        && core.children().any(is_title_link)
    {
        return false;
    }
    if !facts.own_text.is_empty() || core.children().all(|child| is_emphasis(child) || page[child].text_length == 0) {
        return true;
    }
    let commas = core.nodes().filter(|node| matches!(node, Node::Text(text) if text.trim() == ",")).count();
    if commas > 0 && commas + 1 == core.child_count() {
        return true;
    }
    if facts.text_length > 200 {
        return false;
    }
    let chain = || std::iter::once(core).chain(core.ancestors().take(3).take_while(|it| page.core(*it) == core));
    let named = core.children().filter_map(|it| own_name(page, it)).filter(|name| name.is_known);
    if distinct(named.map(|name| name.text)) > 1 && is_heading(core) {
        return false;
    }
    if chain().any(|it| is_heading(it) || it.name() == "time") {
        return true;
    }
    let amounts = page.text(core).matches(['$', '€', '£']).count();
    if facts.has_heading || amounts > 1 || core.descendants().any(|it| page[it].is_struck && !facts.is_struck) {
        return false;
    }
    let is_compound = |it| own_name(page, it).is_some_and(|name| among(&name.text, COMPOUNDS));
    if facts.text_owners > 2 && chain().any(|it| own_name(page, it).is_some_and(|name| name.text == "title")) {
        return false;
    }
    let has_whole = core.descendants().any(|it| {
        page[it].text_length > 0
            && (is_compound(it) || page.shape(it) == Shape::Price)
            && page.shape(it) == page.shape(core)
            && page.shape(it) != Shape::Text
    });
    let is_split_price = page.shape(core) == Shape::Price && shape::skeleton(page.text(core)).chars().count() <= 3;
    let is_split_date = page.shape(core) == Shape::Date && facts.text_length <= 16;
    let is_place = chain().any(|it| own_name(page, it).is_some_and(|name| among(&name.text, "location address")));
    let is_names = core.children().all(|child| child.name() == "a" || page[child].text_length == 0);
    !has_whole
        && (is_split_price
            || is_split_date
            || (chain().any(is_compound)
                && (facts.text_owners <= 4 || is_names || (is_place && facts.text_owners <= 7))))
}
