//! Turns a group into records: without its headers and adverts, and joined to the siblings that continue them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::are_alike;
use super::page::{Page, is_emphasis, is_heading, link};
use super::shape::{Shape, hash, share, spread};
use super::words::{self, among};
use crate::html::Element;

/// How much of a record is looked at. Records are far smaller; the limit keeps whole sections cheap.
pub const ELEMENTS_READ: usize = 400;

#[derive(Clone)]
pub struct Records<'t> {
    pub items: Vec<Element<'t>>,
    /// Each record goes on in its next sibling, as a `dt` does in its `dd`.
    pub spans_sibling: bool,
}

impl<'t> Records<'t> {
    pub fn new(page: &Page<'t>, items: Vec<Element<'t>>) -> Self {
        Self { spans_sibling: spans_sibling(page, &items), items }
    }

    /// The item, and the sibling that continues it.
    pub fn parts(&self, item: Element<'t>) -> impl Iterator<Item = Element<'t>> + use<'t> {
        std::iter::once(item).chain(item.next_sibling().filter(|_| self.spans_sibling))
    }

    /// The elements of a record's part, without the records inside it, such as the replies to a comment.
    pub fn own_elements(&self, page: &Page<'t>, part: Element<'t>) -> impl Iterator<Item = Element<'t>> {
        let following = move |element: &Element<'t>| {
            let mut next = page.tree.element(element.index() + 1).filter(|it| part.contains(*it))?;
            while has(&self.items, next) {
                next =
                    page.tree.element(next.index() + next.descendants().len() + 1).filter(|it| part.contains(*it))?;
            }
            Some(next)
        };
        std::iter::successors(Some(part), following).filter(|element| !page[*element].is_unread)
    }

    /// The first record that holds another.
    pub fn nest(&self) -> Option<Element<'t>> {
        self.items.windows(2).find(|pair| pair[0].contains(pair[1])).map(|pair| pair[0])
    }

    pub fn text_length(&self, page: &Page<'t>) -> usize {
        self.items.iter().flat_map(|item| self.parts(*item)).map(|part| page[part].text_length).sum()
    }

    /// The index of the record that the element is in.
    pub fn holder(&self, element: Element<'t>) -> Option<usize> {
        let at = self.items.partition_point(|item| item.index() <= element.index()).checked_sub(1)?;
        self.parts(self.items[at]).any(|part| part.contains(element)).then_some(at)
    }
}

pub fn has(sorted: &[Element], element: Element) -> bool {
    sorted.binary_search_by_key(&element.index(), |member| member.index()).is_ok()
}

fn spans_sibling<'t>(page: &Page<'t>, items: &[Element<'t>]) -> bool {
    let tail =
        |item: &Element<'t>| item.next_sibling().filter(|next| page[*next].text_length > 0 && !has(items, *next));
    let tails: Vec<Element> = items.iter().filter_map(tail).collect();
    let Some(&model) = tails.get(tails.len() / 2) else { return false };
    let is_prose = matches!(model.name(), "p" | "dd");
    // A date over each event is a section's heading, even on a page where every section has one event.
    let is_date = |item: &Element<'t>| page.shape(*item) == Shape::Date && page[*item].text_owners <= 2;
    if is_heading(model) || (!is_prose && page[model].text_owners > 2 && items.iter().take(5).all(is_date)) {
        return false;
    }
    let is_like = |other: Element<'t>| are_alike(page, model, other) || (is_prose && other.name() == model.name());
    if share(tails.iter().filter(|tail| is_like(**tail)).count(), items.len()) < 0.85 {
        return false;
    }
    // A date that heads several events is not the start of one, and a `dd` is not the start of the next `dt`.
    let heads_several = tails.iter().filter_map(|tail| tail.next_sibling()).filter(|after| !has(items, *after));
    let is_a_tail = items[0].previous_sibling().is_some_and(is_like) && items.last().and_then(tail).is_none();
    let repeats =
        heads_several.filter(|after| is_like(*after) && page[*after].text_length * 3 > page[model].text_length);
    !is_a_tail && (is_prose || repeats.count() == 0)
}

/// An element of a record that holds something.
pub struct Slot<'t> {
    /// Its counterparts in other records have the same.
    pub key: u64,
    /// How many elements before it in the record have the same path.
    pub repeat: usize,
    pub element: Element<'t>,
}
pub fn slots<'t>(page: &Page<'t>, root: Element<'t>) -> Vec<Slot<'t>> {
    let mut paths: Vec<u64> = Vec::new();
    let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
    let mut slots = Vec::new();
    for element in page.within(root).take(ELEMENTS_READ) {
        paths.truncate(element.depth() - root.depth());
        let cell = matches!(element.name(), "td" | "th").then(|| element.position()).filter(|_| element != root);
        let path = hash((paths.last(), element.name(), cell));
        paths.push(path);
        let has_text = !page[element].own_text.is_empty() && !is_inside_text(page, element);
        if has_text || element.name() == "img" || link(element).is_some() {
            // A picture's link and a title's are two columns.
            let path = hash((path, has_text));
            let repeat = seen.entry(path).and_modify(|n| *n += 1).or_default();
            slots.push(Slot { key: hash((path, *repeat)), repeat: *repeat, element });
        }
    }
    slots
}

fn is_inside_text(page: &Page, element: Element) -> bool {
    is_emphasis(element) && element.parent().is_some_and(|parent| !page[parent].own_text.is_empty())
}

/// The members that are records like the rest.
pub fn without_strays<'t>(page: &Page<'t>, members: &[Element<'t>]) -> Vec<Element<'t>> {
    let sample = spread(members, 24);
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    sample.iter().flat_map(|item| slots(page, *item)).for_each(|slot| *counts.entry(slot.key).or_default() += 1);
    let usual: FxHashSet<u64> =
        counts.into_iter().filter(|(_, n)| share(*n, sample.len()) >= 0.7).map(|c| c.0).collect();
    let is_whole = |member: &Element<'t>| {
        let found = slots(page, *member).iter().filter(|slot| usual.contains(&slot.key)).count();
        // A wrapper more or less changes every key, so a record with the same parts in other places stays too.
        let is_like =
            |other: &Element<'t>| page[*other].structure.likeness(page[*member].structure) >= 0.5 && other != member;
        // Posts differ in their bodies.
        let is_post = |it: &Element<'t>| {
            page[*it].has_heading
                && page[*it].text_length > 200
                && page[*it].family != 0
                && it.attribute("class") == member.attribute("class")
        };
        let is_long = || sample.iter().map(|it| page[*it].text_length).sum::<usize>() > 600 * sample.len();
        usual.is_empty()
            || (is_post(member) && sample.iter().all(is_post) && is_long())
            || share(found, usual.len()) >= 0.5
            || (page[*member].text_owners * 2 > usual.len()
                && sample.iter().filter(|it| is_like(it)).count() * 3 > sample.len())
    };
    let (mut kept, odd): (Vec<Element>, Vec<Element>) = members.iter().copied().partition(is_whole);
    // One in thirty that lacks some parts, but has the class of the rest and a link, is a record of a rare kind.
    let is_rare = |it: &Element<'t>| {
        page[*it].family != 0
            && page[*it].link_length > 12
            && kept.iter().take(2).any(|other| other.attribute("class") == it.attribute("class"))
    };
    if odd.len() * 20 <= members.len() && odd.iter().all(is_rare) {
        kept = members.to_vec();
    }
    if kept.len() > 3 {
        // Each section of a table may repeat the header.
        let first = kept[0];
        let differs = |row: &Element<'t>| {
            page[*row].text_length != page[first].text_length || page.text(*row) != page.text(first)
        };
        let rest: Vec<Element> = kept.iter().copied().filter(differs).collect();
        if rest.len() > 1 && is_header(page, first, &rest) {
            kept = rest;
        }
    }
    kept.retain(|row| row.name() != "tr" || row.children().any(|cell| cell.name() == "td"));
    let organic: Vec<Element> = kept.iter().copied().filter(|member| advert_mark(page, *member).is_none()).collect();
    let kept = if organic.len() * 2 > kept.len() { organic } else { kept };
    if kept.len() >= 2 { kept } else { members.to_vec() }
}

/// Whether a row names the columns of the rows after it, though it may be made of ordinary cells.
pub fn is_header<'t>(page: &Page<'t>, row: Element<'t>, rows: &[Element<'t>]) -> bool {
    let is_label = |cell: Element| cell.name() == "th" || cell.attribute("role").as_deref() == Some("columnheader");
    let has_digit = |row: &Element<'t>| page.text(*row).contains(|c: char| c.is_ascii_digit());
    let has_link = |row: &Element<'t>| row.descendants().any(|element| link(element).is_some());
    let sample = spread(rows, 20);
    let sets_apart = |test: &dyn Fn(&Element<'t>) -> bool| !test(&row) && sample.iter().all(test);
    let is_terse = row.children().all(|cell| page[cell].text_length <= 40 && !is_heading(cell));
    let looks_like_labels = || {
        if row.name() == "tr" {
            sets_apart(&has_digit) || (sets_apart(&has_link) && !has_digit(&row))
        } else {
            sets_apart(&has_digit) && !has_link(&row) && row.child_count() > 2
        }
    };
    row.child_count() > 1 && (row.children().all(is_label) || (is_terse && looks_like_labels()))
}

/// The element of a record that shows it to be paid for.
pub fn advert_mark<'t>(page: &Page<'t>, item: Element<'t>) -> Option<Element<'t>> {
    page.within(item).take(ELEMENTS_READ).find(|&element| {
        let text = &page[element].own_text;
        let is_label = text.len() <= 16 && page[element].text_owners == 1 && element.name() != "td";
        let is_marked = |(name, value): (&str, std::borrow::Cow<str>)| {
            name.starts_with("data-")
                && value != "false"
                && (words::mentions(name, "sponsored promoted")
                    || (value.len() < 30 && words::mentions(&value, "sponsored")))
        };
        (is_label && among(&text.to_lowercase(), words::ADVERT_LABELS))
            || page.has_word(element, if element == item { words::ADVERT } else { "sponsored promoted" })
            || element.attributes().any(is_marked)
            || element.attribute("rel").is_some_and(|rel| rel.contains("sponsored"))
    })
}
