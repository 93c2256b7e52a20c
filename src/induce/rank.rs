//! Ranks the groups of a page by how much each looks like the list that the page exists to show.

use std::borrow::Cow;

use super::Hints;
use super::groups::{self, partition};
use super::page::{Page, is_heading, link};
use super::records::{Records, has, slots, without_strays};
use super::shape::{Shape, commonest, distinct, share, spread};
use super::words;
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

/// What a sample of the records holds.
#[derive(Default)]
struct Profile {
    /// Columns of text, links and images, each counted by how full and how varied it is.
    texts: f64,
    links: f64,
    images: f64,
    /// The characters in a record that are not the same in all.
    length: f64,
    /// The share of a record's parts that most others have too.
    regularity: f64,
    has_heading: bool,
    has_figure: bool,
    are_cells: bool,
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

/// Marks a list down when it only wraps, or only continues, the records of another.
fn standing<'t>(page: &Page<'t>, list: &List<'t>, all: &[List<'t>]) -> f64 {
    let own = &list.records;
    let wraps = |inner: &List<'t>| {
        let held = || inner.records.items.iter().filter(|item| own.holder(**item).is_some());
        let is_record = inner.profile.columns() >= 1.9 && inner.profile.regularity >= 0.6;
        let text = || held().flat_map(|item| inner.records.parts(*item)).map(|part| page[part].text_length).sum();
        let are_cells =
            inner.profile.are_cells || (inner.records.items[0].name() == "td" && inner.profile.columns() < 2.9);
        is_record
            && !are_cells
            && inner.records.items[0].depth() > own.items[0].depth()
            && held().count() * 2 >= own.items.len() * 3
            && share(text(), own.text_length(page)) >= 0.7
    };
    let continues = |head: &List<'t>| {
        let follows = |item: &&Element<'t>| item.previous_sibling().is_some_and(|it| has(&head.records.items, it));
        head.records.spans_sibling && share(own.items.iter().filter(follows).count(), own.items.len()) > 0.9
    };
    if all.iter().any(wraps) {
        0.25
    } else if all.iter().any(continues) {
        0.5
    } else {
        1.0
    }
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
            (matches!(item.name(), "p" | "td" | "span" | "option" | "label" | "button"), 0.5),
        ];
        let signs: f64 = signs.iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product();
        // A card may call itself a `promo` or a `menu-item`, so its own class counts only half.
        let region = (page[item].region.weight() * item.parent().map_or(1.0, |it| page[it].region.weight())).sqrt();
        let content = (profile.length.min(300.0) + 4.0).powf(0.45) * profile.columns().min(7.0).powf(0.8);
        let score = size_factor(records.items.len()) * content * profile.regularity.powf(1.5) * signs * region * weight;
        Self { records, members, score, profile }
    }
}

/// Whether the members are the unlike parts of several records: what each holds follows from its position.
fn are_cells<'t>(page: &Page<'t>, members: &[Element<'t>]) -> bool {
    let form = |member: &Element<'t>| {
        let texts = page.within(*member).take(30).filter(|it| !page[*it].own_text.is_empty());
        (page[*member].structure, texts.map(|it| page.shape(it)).collect::<Vec<_>>())
    };
    let sample = &members[..members.len().min(48)];
    if distinct(sample.iter().map(|member| member.parent())) < 4 {
        return false;
    }
    let positions = partition(sample.iter(), |member| member.position()).into_iter();
    let usual: Vec<_> =
        positions.filter(|same| same.len() > 3).filter_map(|same| commonest(same.into_iter().map(form))).collect();
    distinct(usual.iter().map(|(form, _)| form)) > 1
        && share(usual.iter().map(|(_, count)| count).sum(), sample.len()) >= 0.8
}

impl Profile {
    fn new<'t>(page: &Page<'t>, records: &Records<'t>) -> Self {
        let sample = spread(&records.items, 16);
        let parts = sample.iter().flat_map(|item| records.parts(*item).enumerate());
        let cells = parts.flat_map(|(part, root)| slots(page, root).into_iter().map(move |slot| (part, slot)));
        let mut profile = Self::default();
        let (mut usual, mut all, mut seen_links) = (0.0, 0.0, Vec::new());
        for column in partition(cells, |(part, slot)| (*part, slot.key)) {
            let elements = || column.iter().map(|(_, slot)| slot.element);
            let (first, repeat) = (column[0].1.element, column[0].1.repeat);
            let fill = share(column.len(), sample.len());
            // Further tags, paragraphs or menu entries are more of one column, and their number may vary.
            let novelty = if repeat > 0 && matches!(first.name(), "a" | "li" | "img") {
                0.1
            } else if repeat > 2 {
                0.2
            } else {
                1.0
            };
            all += fill * novelty;
            // What only one of two or three records has is not usual.
            let is_usual = fill >= 0.5 && column.len() > 1;
            usual += novelty * if is_usual { fill } else { fill * fill };
            let worth = |values: &[Cow<str>]| {
                let variety = share(distinct(values).saturating_sub(1), values.len().saturating_sub(1));
                if is_usual { novelty * share(values.len(), sample.len()) * (variety * 2.0).min(1.0) } else { 0.0 }
            };
            let texts: Vec<Cow<str>> =
                elements().map(|it| Cow::from(&page[it].own_text)).filter(|text| !text.is_empty()).collect();
            if distinct(&texts) > 1 || texts.len() == 1 {
                profile.length += share(texts.iter().map(|text| text.chars().count()).sum(), sample.len());
            }
            profile.texts += worth(&texts);
            if worth(&texts) > 0.3 {
                profile.has_heading |= std::iter::once(first).chain(first.ancestors().take(2)).any(is_heading);
                let shape = Shape::of_most(texts.iter().take(4).map(|text| &**text));
                profile.has_figure |= matches!(shape, Shape::Price | Shape::Date | Shape::Age);
            }
            let links: Vec<_> = elements().filter_map(link).filter(|href| !href.starts_with('#')).collect();
            if !links.is_empty() && !seen_links.contains(&links[0]) {
                profile.links += worth(&links);
                seen_links.push(links[0].clone());
            }
            // A lazy image's `src` is the same placeholder in every record.
            let pictures = elements().filter(|it| it.name() == "img");
            let pictures: Vec<_> =
                pictures.map(|it| it.attributes().map(|(_, value)| value).collect::<String>().into()).collect();
            profile.images += worth(&pictures);
            if let Some(alt) = first.attribute("alt").filter(|_| page[sample[0]].text_length == 0) {
                profile.length += alt.chars().count() as f64;
                profile.texts += worth(&pictures);
            }
        }
        profile.regularity = if all > 0.0 { usual / all } else { 0.0 };
        // Whole posts differ in their bodies, and are records all the same.
        if profile.has_heading && profile.links >= 0.7 && profile.texts >= 1.8 {
            profile.regularity = profile.regularity.max(0.75);
        }
        profile.are_cells = are_cells(page, &records.items);
        profile
    }

    fn columns(&self) -> f64 {
        self.texts + self.links.min(1.3) + self.images.min(1.0)
    }
}
