//! Ranks the groups of a page by how much each looks like the list that the page exists to show.

use std::borrow::Cow;

use super::Hints;
use super::groups;
use super::page::{Page, is_heading, link};
use super::profile::Profile;
use super::records::{Records, has, without_strays};
use super::region::Region;
use super::shape::{Shape, share, spread};
use super::{naming, words};
use crate::html::Element;

/// How many groups are cleaned and compared with each other.
const FINALISTS: usize = 24;

pub struct List<'t> {
    pub records: Records<'t>,
    /// The group before strays were taken out.
    pub members: Vec<Element<'t>>,
    pub score: f64,
    profile: Profile,
}

/// The best lists among those whose members pass the test, best first.
pub fn lists<'t>(page: &Page<'t>, hints: &Hints, is_wanted: impl Fn(&Records<'t>) -> bool) -> Vec<List<'t>> {
    let mut rough: Vec<(List, f64)> = Vec::new();
    for group in groups::find(page) {
        let records = Records::new(page, group.members.clone());
        if is_wanted(&records) {
            rough.push((List::new(page, records, group.members, group.cohesion), group.cohesion));
        }
    }
    rough.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
    rough.truncate(FINALISTS);
    let cleaned = rough.into_iter().map(|(list, cohesion)| {
        let records = Records::new(page, without_strays(page, &list.members));
        let weight = cohesion * relevance(page, &records, hints);
        List::new(page, records, list.members, weight)
    });
    let mut lists: Vec<List> = cleaned.collect();
    let factors: Vec<f64> = lists.iter().map(|list| standing(page, list, &lists)).collect();
    lists.iter_mut().zip(factors).for_each(|(list, factor)| list.score *= factor);
    lists.sort_by(|a, b| b.score.total_cmp(&a.score));
    lists
}

/// Marks a list down when it only wraps, continues or fills the records of another.
fn standing<'t>(page: &Page<'t>, list: &List<'t>, all: &[List<'t>]) -> f64 {
    let own = &list.records;
    let continues = |head: &List<'t>| {
        let follows = |item: &&Element<'t>| item.previous_sibling().is_some_and(|it| has(&head.records.items, it));
        head.records.spans_sibling && share(own.items.iter().filter(follows).count(), own.items.len()) > 0.9
    };
    if all.iter().any(|other| wraps(page, list, other) || is_body(page, other, list)) {
        0.25
    } else if all.iter().any(continues) {
        0.5
    } else {
        1.0
    }
}

/// Whether the outer list is the rows or sections that hold the inner list's records.
fn wraps<'t>(page: &Page<'t>, outer: &List<'t>, inner: &List<'t>) -> bool {
    let (own, profile) = (&outer.records, &inner.profile);
    let are_cells = profile.are_cells || (inner.records.items[0].name() == "td" && profile.columns() < 2.9);
    let is_record = profile.columns() >= 1.9 && profile.regularity >= 0.6 && !are_cells;
    if !is_record || inner.records.items[0].depth() <= own.items[0].depth() || is_body(page, outer, inner) {
        return false;
    }
    let length =
        |records: &Records<'t>, item: Element<'t>| records.parts(item).map(|it| page[it].text_length).sum::<usize>();
    let (mut held, mut lengths) = (0, vec![0; own.items.len()]);
    for (at, item) in inner.records.items.iter().filter_map(|item| Some((own.holder(*item)?, *item))) {
        held += 1;
        lengths[at] += length(&inner.records, item);
    }
    // One section that holds something else must not hide that the others only wrap.
    let filled = own.items.iter().zip(&lengths).filter(|(item, inside)| **inside * 10 >= length(own, **item) * 7);
    held * 2 >= own.items.len() * 3
        && (share(lengths.iter().sum(), own.text_length(page)) >= 0.7 || share(filled.count(), own.items.len()) >= 0.7)
}

/// Whether the inner list is the paragraphs or bullets of dated posts, each of which has a linked title of its own.
fn is_body<'t>(page: &Page<'t>, posts: &List<'t>, inner: &List<'t>) -> bool {
    let has_title = |post: &Element<'t>| {
        page.within(*post).take(40).find(|it| is_heading(*it)).is_some_and(|title| {
            let is_linked = page[title].link_length > 0 || title.parent().and_then(link).is_some();
            is_linked && page.shape(title) == Shape::Text && inner.records.holder(title).is_none()
        })
    };
    posts.profile.has_figure
        && !inner.profile.has_figure
        && spread(&posts.records.items, 8).iter().all(has_title)
        && spread(&inner.records.items, 8).iter().all(|item| posts.records.holder(*item).is_some())
}

/// How well the list fits the task and the inputs, as a factor of 1 or more.
fn relevance<'t>(page: &Page<'t>, records: &Records<'t>, hints: &Hints) -> f64 {
    let first = records.items[0];
    let sample = spread(&records.items, 12);
    let mut factor = 1.0;
    let inputs = words::keywords(&hints.inputs.join(" "));
    if !inputs.is_empty() {
        let mentions = |item: &&Element<'t>| words::keyword_share(&inputs, page.text(**item)) > 0.0;
        factor += 0.6 * share(sample.iter().filter(mentions).count(), sample.len());
    }
    let keywords = words::keywords(hints.task.as_deref().unwrap_or_default());
    if !keywords.is_empty() {
        let mut labels: Vec<Cow<str>> = Vec::new();
        let around = || std::iter::once(first).chain(first.ancestors().take(3).filter(|it| it.name() != "body"));
        for element in around().chain(page.within(first).take(60)) {
            labels.extend(
                ["class", "id", "itemtype", "aria-label", "data-testid"]
                    .map(|it| element.attribute(it))
                    .into_iter()
                    .flatten(),
            );
        }
        let before =
            around().filter_map(|it| it.previous_sibling()).find(|it| (1..120).contains(&page[*it].text_length));
        labels.extend(before.map(|heading| page.text(heading).into()));
        let in_text = sample.iter().map(|item| words::keyword_share(&keywords, page.text(*item))).sum::<f64>();
        factor *= 1.0 + 5.0 * words::keyword_share(&keywords, &labels.join(" ")).sqrt() + in_text / sample.len() as f64;
    }
    factor
}

/// What a list of so many records is worth before its content is weighed. Lists in JSON use the same scale.
pub fn size_factor(rows: usize) -> f64 {
    let rows = rows as f64;
    let few = ((rows - 1.0) / 4.0).clamp(0.0, 1.0).sqrt();
    few * rows.min(40.0).powf(0.6) * (1.0 + 0.2 * (rows / 40.0).max(1.0).ln())
}

impl<'t> List<'t> {
    fn new(page: &Page<'t>, records: Records<'t>, members: Vec<Element<'t>>, weight: f64) -> Self {
        let profile = Profile::new(page, &records);
        let item = records.items[records.items.len() / 2];
        let surroundings = || std::iter::once(item).chain(item.ancestors().take(2));
        let is_declared = item.name() == "article" || item.attribute("itemscope").is_some();
        // What comes before the page's heading is its menus and banners.
        let last = records.items[records.items.len() - 1];
        let is_early = page.heading.is_some_and(|heading| last.index() < heading.index() && !last.contains(heading));
        let signs = [
            (profile.has_heading, 1.25),
            (profile.has_figure, 1.25),
            (profile.links >= 0.7, 1.4),
            (is_declared, 1.2),
            (surroundings().any(|element| page.has_word(element, words::PRIMARY)), 1.2),
            // One text and its link make a menu; one text alone, the paragraphs of an article.
            (profile.texts < 1.4 && profile.images < 0.5 && profile.length < 30.0, 0.5),
            (profile.columns() < 1.5, 0.4),
            (profile.are_cells, 0.3),
            (profile.has_price, 1.3),
            (profile.is_submenu(), 0.3),
            (records.items.len() > 3 && naming::header_row(page, &records).is_some(), 1.5),
            (is_early, 0.4),
            (
                matches!(item.name(), "p" | "td" | "span" | "option" | "label" | "button") && profile.columns() < 2.9,
                0.5,
            ),
        ];
        let signs: f64 = signs.iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product();
        // A card may call itself a `promo` or a `menu-item`, so its own class counts only half.
        let region = (page[item].region.weight() * item.parent().map_or(1.0, |it| page[it].region.weight())).sqrt();
        let content = (profile.length.min(300.0) + 4.0).powf(0.45) * profile.columns().min(7.0).powf(0.8);
        let score = size_factor(records.items.len()) * content * profile.regularity.powf(1.5) * signs * region * weight;
        Self { records, members, score, profile }
    }

    /// Whether the records are only ways to other parts of the site.
    pub fn is_menu(&self, page: &Page<'t>) -> bool {
        let (profile, item) = (&self.profile, self.records.items[0]);
        let region = item.parent().map_or(Region::Content, |parent| page[parent].region);
        if profile.has_figure || (profile.linked < 0.65 && profile.length >= 60.0) {
            return false;
        }
        let is_bare = profile.texts < 1.4 && profile.images < 0.5 && profile.length < 24.0;
        let is_content = item.ancestors().any(|it| Region::is_main(it) || it.name() == "article")
            || item.ancestors().take(2).any(|it| page.has_word(it, words::PRIMARY))
            || (self.records.items.len() >= 30 && self.records.items.iter().all(|it| it.parent() == item.parent()));
        // A class such as `filter-content` may mislead, so it condemns only records with little in them.
        let is_furniture = region == Region::Furniture && profile.texts < 2.4 && profile.images < 0.5;
        region == Region::Navigation
            || is_furniture
            || profile.is_submenu()
            || (is_bare && (!is_content || region >= Region::Secondary))
    }
}
