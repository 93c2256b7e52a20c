//! Finds the items and fields of a `dom` spec again.

use rustc_hash::FxHashSet;

use super::assign::{Assignment, Offer, Wanted, assign};
use super::options::{self, Reading, expression};
use super::portrait::Portrait;
use super::{Doubt, Relocation, signs};
use crate::diagnostic::quoted;
use crate::html::{Element, Scope, Selector};
use crate::induce::columns::Table;
use crate::induce::page::{Page, link, subtree};
use crate::induce::pick::{Pick, by_merit};
use crate::induce::records::{Records, has};
use crate::induce::region::Region;
use crate::induce::shape::{hash, share};
use crate::induce::{Hints, attributes, dom, empty, items, rank, single, texts};
use crate::spec::{Field, Placed, Reader};

const LISTS_TRIED: usize = 6;
/// Two lists this close are a toss-up.
const LIST_MARGIN: f64 = 0.03;

/// Records on a page.
type Side<'p, 't> = (&'p Page<'t>, &'p Records<'t>);

pub fn relocate<'o, 'n>(
    reader: &Reader,
    selector: Option<&Placed<Selector>>,
    old: &Page<'o>,
    new: &Page<'n>,
) -> Relocation {
    let Some(selector) = selector else {
        return whole_page(&reader.fields, old, new, old.tree.root(), new.tree.root());
    };
    let spans_sibling =
        reader.fields.iter().flat_map(|field| &field.from).filter_map(expression).any(|it| it.scope() == Scope::Next);
    let before = Records { items: old.tree.select(selector), spans_sibling };
    let still = new.tree.select(selector);
    if reader.single
        && let Some(&item) = before.items.first()
    {
        let Some(root) = still.first().copied().or_else(|| signs::counterpart(old, new, item)) else {
            return Relocation::doubtful(&selector.place, "nothing on the page is enough like the record");
        };
        let mut relocation = whole_page(&reader.fields, old, new, item, root);
        if let Some(selection) = items::select(new, &[root]).filter(|_| still.is_empty()) {
            relocation.edit(&selector.place, selection.css);
        }
        return relocation;
    }
    let mut lists: Vec<(Option<String>, Records, f64)> = Vec::new();
    if !still.is_empty() {
        let spans_sibling = spans_sibling || Records::new(new, still.clone()).spans_sibling;
        lists.push((None, Records { items: still, spans_sibling }, 0.3));
    }
    for (css, records, standing) in likely_lists(old, &before, new) {
        if lists.iter().all(|(_, other, _)| other.items != records.items) {
            lists.push((Some(css), records, standing));
        }
    }
    let first_text = before.items.first().and_then(|item| old.within(*item).find(|it| !old[*it].own_text.is_empty()));
    let old_path = first_text.map(|it| old[it].tag_path);
    let attempts = lists.iter().map(|(css, records, standing)| {
        let assignment = fields(&reader.fields, (old, &before), (new, records));
        let counts = (records.items.len(), before.items.len());
        let is_in_place = records
            .items
            .iter()
            .take(5)
            .flat_map(|it| new.within(*it).take(100))
            .any(|it| Some(new[it].tag_path) == old_path);
        let worth = assignment.likeness
            + standing
            + 0.12 * f64::from(is_in_place)
            + 0.15 * share(counts.0.min(counts.1), counts.0.max(counts.1));
        (worth, css, records, assignment)
    });
    let mut attempts: Vec<_> = attempts.collect();
    attempts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some((worth, css, records, assignment)) = attempts.pop() else {
        return Relocation::doubtful(&selector.place, "the page has no list of records");
    };
    let is_apart = |other: &Records<'n>| {
        other.items.iter().all(|it| records.holder(*it).is_none())
            && records.items.iter().all(|it| other.holder(*it).is_none())
    };
    if let Some((_, Some(other), ..)) = attempts.iter().find(|it| it.0 > worth - LIST_MARGIN && is_apart(it.2))
        && let Some(css) = css
    {
        return Relocation::doubtful(&selector.place, format!("the list could be either `{css}` or `{other}`"));
    }
    if let Some(reason) = unfit((old, &before), (new, records)).filter(|_| css.is_some() && !assignment.has_old_records)
    {
        return Relocation::doubtful(&selector.place, reason);
    }
    let mut relocation = assignment.relocation;
    css.iter().for_each(|css| relocation.edit(&selector.place, css));
    relocation.append(signs::next_page(reader, old, new, records));
    relocation
}

/// Why a list with new content may be the page's suggestions, and not its results.
fn unfit<'o, 'n>(old: Side<'_, 'o>, new: Side<'_, 'n>) -> Option<String> {
    let known: FxHashSet<&str> = empty::denials(old.0).collect();
    let in_records = |text: &str| new.1.items.iter().take(200).any(|item| new.0.text(*item).contains(text));
    if let Some(denial) = empty::denials(new.0).find(|text| !known.contains(text) && !in_records(text)) {
        return Some(format!("the page seems to have no results: it says {}", quoted(denial)));
    }
    let was = old.1.items.first().map_or(Region::Content, |item| old.0[*item].region);
    (new.0[new.1.items[0]].region > was.max(Region::Outside))
        .then(|| "the page has no list like the old one, outside its sidebars and menus".into())
}

/// The page's best lists and those with the old texts, each with a selector and a bonus for its rank.
fn likely_lists<'o, 'n>(old: &Page<'o>, before: &Records<'o>, new: &Page<'n>) -> Vec<(String, Records<'n>, f64)> {
    let Some(&model) = before.items.first() else { return Vec::new() };
    let parts = before.items.iter().flat_map(|item| old.within(*item));
    let old_texts: FxHashSet<&str> = parts.map(|it| &*old[it].own_text).filter(|text| text.len() > 12).collect();
    let seen_again: Vec<Element> = new.elements().filter(|it| old_texts.contains(&*new[*it].own_text)).collect();
    let has_old_texts = |records: &Records<'n>| {
        let holders: FxHashSet<usize> = seen_again.iter().filter_map(|it| records.holder(*it)).collect();
        holders.len() * 2 > before.items.len().min(records.items.len())
    };
    // What the old selector passed over, such as an advert, is passed over again.
    let alike = old.elements().filter(|it| old[*it].tag_path == old[model].tag_path);
    let (wanted, unwanted): (Vec<Element>, Vec<Element>) = alike.partition(|it| has(&before.items, *it));
    let [wanted, unwanted] =
        [wanted, unwanted].map(|all| all.iter().map(|it| hash(old.text(*it))).collect::<FxHashSet<u64>>());
    let best = rank::lists(new, &Hints::default(), |_| true);
    let top = best.first().map_or(1.0, |list| list.score);
    let familiar = if seen_again.len() > 1 { rank::lists(new, &Hints::default(), has_old_texts) } else { Vec::new() };
    let lists =
        best.into_iter().take(LISTS_TRIED).filter(|list| list.score > top * 0.1).chain(familiar.into_iter().take(2));
    let selected = lists.filter_map(|list| {
        let is_record = |member: &Element<'n>| {
            let text = hash(new.text(*member));
            wanted.contains(&text) || (has(&list.records.items, *member) && !unwanted.contains(&text))
        };
        let items: Vec<Element> = list.members.iter().copied().filter(is_record).collect();
        let (css, records, exactness) =
            dom::selected(new, &Records::new(new, Some(items).filter(|it| !it.is_empty())?))?;
        Some((css, records, 0.15 * list.score / top + exactness - 1.0))
    });
    selected.collect()
}

fn fields<'o, 'n>(fields: &[Field], old: Side<'_, 'o>, new: Side<'_, 'n>) -> Assignment {
    let table = Table::new(new.0, new.1, &[]);
    let (wanted, readings, unproven) = all_wanted(fields, (old.0, &old.1.items), (new.0, &table.items));
    let columns = by_merit(&table, |column| (column.coherence > 0.0).then(|| column.merit()));
    let penalised = columns.iter().map(|column| {
        let purity = column.coherence / share(column.elements().count(), column.cells.len());
        (column.cells.clone(), 0.15 * (1.0 - purity) + 0.004 * column.cost())
    });
    let (sources, offers): (Vec<_>, Vec<Offer>) = options::offers(new.0, &table.items, penalised, &readings)
        .into_iter()
        .map(|(at, reading, offer)| ((columns[at], reading), offer))
        .unzip();
    let write = |wanted: &Wanted, offer: usize| {
        let (column, reading) = &sources[offer];
        if !wanted.field.all {
            return table.expression(column, reading.attribute.as_deref());
        }
        let (peers, suffix) = (table.peers(column), reading.attribute.as_ref().map(|name| format!("@{name}")));
        Some(table.plural_expression(column, &peers)? + suffix.as_deref().unwrap_or_default())
    };
    let mut assignment = assign(&wanted, &unread(old, &readings), &offers, write);
    assignment.relocation.unproven.extend(unproven);
    for (at, it) in wanted.iter().enumerate() {
        let kept = || it.field.from.iter().filter_map(expression).next().map(|it| Reading::new(it, &table.items));
        let Some(now) = assignment.moves[at].map(|offer| sources[offer].1.clone()).or_else(kept) else { continue };
        assignment.relocation.append(inside(it.field, (old.0, &readings[at]), (new.0, &now)));
    }
    assignment
}

/// The fields that had values, where each was, and a note on each of the rest.
fn all_wanted<'f, 'o, 'n>(
    fields: &'f [Field],
    old: (&Page<'o>, &[Element<'o>]),
    new: (&Page<'n>, &[Element<'n>]),
) -> (Vec<Wanted<'f>>, Vec<Reading<'o>>, Vec<Doubt>) {
    let (mut wanted, mut readings, mut unproven) = (Vec::new(), Vec::new(), Vec::new());
    for field in fields.iter().filter(|field| !field.from.is_empty()) {
        match options::wanted(field, old, new) {
            Some((it, reading)) => {
                wanted.push(it);
                readings.push(reading);
            }
            None => unproven.push(Doubt {
                place: field.origin_place().into(),
                reason: format!("`{}` has no value in the fixture to go by", field.name),
            }),
        }
    }
    (wanted, readings, unproven)
}

/// The old records' other texts and links.
fn unread<'t>(old: Side<'_, 't>, read: &[Reading<'t>]) -> Vec<Portrait> {
    let table = Table::new(old.0, old.1, &[]);
    let cells: Vec<Element> =
        read.iter().filter(|it| it.attribute.is_none()).flat_map(|it| it.cells.iter().flatten().copied()).collect();
    let is_read = |cell: Element<'t>| cells.iter().any(|other| other.contains(cell) || cell.contains(*other));
    let mut picks: Vec<Pick> = texts::choose(&table).into_iter().filter(|pick| !is_read(pick.model())).collect();
    let targets: Vec<_> = read
        .iter()
        .filter(|it| it.attribute.is_some())
        .flat_map(|it| it.cells.iter().flatten())
        .filter_map(|it| link(*it))
        .collect();
    picks.extend(
        attributes::links(&table, None)
            .into_iter()
            .filter(|pick| link(pick.model()).is_some_and(|href| !targets.contains(&href))),
    );
    let reading = |pick: Pick<'_, 't>| Reading { cells: pick.column.cells.clone(), attribute: pick.attribute };
    picks.into_iter().filter_map(|pick| reading(pick).portrait(old.0, &table.items)).collect()
}

/// What a field selects below its own element: the fields of a sub-record, and `without`.
fn inside<'o, 'n>(field: &Field, old: (&Page<'o>, &Reading<'o>), new: (&Page<'n>, &Reading<'n>)) -> Relocation {
    let before = Records { items: old.1.cells.iter().flatten().copied().collect(), spans_sibling: false };
    let now = Records { items: new.1.cells.iter().flatten().copied().collect(), spans_sibling: false };
    if now.items.is_empty() {
        return Relocation::default();
    }
    let mut relocation = signs::without(field, (old.0, &before.items), (new.0, &now.items));
    if !field.fields.is_empty() {
        relocation.append(fields(&field.fields, (old.0, &before), (new.0, &now)).relocation);
    }
    relocation
}

/// The fields of a page that is one record, where every element is a column of one cell.
fn whole_page<'o, 'n>(
    fields: &[Field],
    old: &Page<'o>,
    new: &Page<'n>,
    before: Element<'o>,
    now: Element<'n>,
) -> Relocation {
    let (wanted, readings, unproven) = all_wanted(fields, (old, &[before]), (new, &[now]));
    let is_shown = |it: &Element<'n>| !new[*it].is_unread || it.name() == "meta";
    let elements: Vec<Element> = subtree(now).filter(is_shown).filter(|it| new.core(*it) == *it).collect();
    let columns = elements.iter().map(|it| (vec![Some(*it)], 0.1 * (1.0 - new[*it].region.weight())));
    let (sources, offers): (Vec<Reading>, Vec<Offer>) =
        options::offers(new, &[now], columns, &readings).into_iter().map(|it| (it.1, it.2)).unzip();
    let is_read = |it: Element<'o>| {
        readings
            .iter()
            .filter_map(|reading| reading.cells[0])
            .any(|cell| cell.contains(it) || old[cell].text_length > 0 && old.text(cell) == old[it].own_text)
    };
    let texts = old.within(before).filter(|it| !old[*it].own_text.is_empty() && !is_read(*it)).take(400);
    let others: Vec<Portrait> =
        texts.filter_map(|it| Reading { cells: vec![Some(it)], attribute: None }.portrait(old, &[before])).collect();
    let write = |wanted: &Wanted, offer: usize| {
        let Reading { cells, attribute } = &sources[offer];
        let cell = cells[0]?;
        let is_peer = |it: &Element<'n>| new[*it].tag_path == new[cell].tag_path && new[*it].family == new[cell].family;
        let css = if wanted.field.all {
            let peers = |holder: Element<'n>| holder.descendants().filter(is_peer).collect::<Vec<_>>();
            items::select(
                new,
                &cell.ancestors().take(2).map(peers).find(|peers| peers.len() > 1).unwrap_or(vec![cell]),
            )?
            .css
        } else {
            single::selector(new, cell, attribute.is_none())?.0
        };
        Some(attribute.as_ref().map_or(css.clone(), |name| format!("{css}@{name}")))
    };
    let Assignment { mut relocation, moves, .. } = assign(&wanted, &others, &offers, write);
    relocation.unproven.extend(unproven);
    for (at, offer) in moves.into_iter().enumerate() {
        relocation.append(offer.map_or_else(Relocation::default, |offer| {
            inside(wanted[at].field, (old, &readings[at]), (new, &sources[offer]))
        }));
    }
    relocation
}
