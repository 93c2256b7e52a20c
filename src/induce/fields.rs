//! Puts a list's fields together: the title, its link, and the rest in the order of the record.

use regex::Regex;

use super::columns::{Column, Table};
use super::field::{Field, make_names_unique};
use super::naming::{self, title_score};
use super::page::{Page, link};
use super::pick::{Pick, Role};
use super::records::Records;
use super::shape::Shape;
use super::typing::Typing;
use super::words::{self, among, snake_case};
use super::{attributes, texts};
use crate::html::{Element, Expression};

const MOST_FIELDS: usize = 16;
const MOST_OTHER_LINKS: usize = 4;

pub fn choose<'t>(page: &Page<'t>, records: &Records<'t>) -> Vec<Field> {
    let table = Table::new(page, records, &[]);
    let mut picks = texts::choose(&table);
    let mut data = attributes::data(&table);
    picks.iter_mut().for_each(|pick| restore_cut_text(pick, &mut data));
    let has_title = picks.iter().any(|pick| pick.shape() == Shape::Text && pick.fill() > 0.8 && pick.variety() > 0.5);
    picks.sort_by_key(Pick::place);
    let shown_title = has_title.then(|| title(page, &picks)).flatten().map(|at| picks[at].column);
    let look =
        |pick: &Pick<'_, 't>| [pick.model(), page.core(pick.model())].map(|it| (page[it].tag_path, page[it].family));
    let lists: Vec<_> = picks.iter().filter(|pick| pick.field.all).flat_map(look).collect();
    let links = attributes::links(&table, shown_title).into_iter();
    let is_listed = |link: &Pick<'_, 't>| {
        look(link).iter().any(|it| lists.contains(it))
            && !shown_title.is_some_and(|title| attributes::is_on(link.column, title))
    };
    picks.extend(links.filter(|link| !is_listed(link)));
    picks.extend(attributes::images(&table));
    for pick in data {
        let has_title = has_title || picks.iter().any(|it| it.role == Role::Attribute && it.shape() == Shape::Text);
        if !attributes::is_redundant(&pick, &picks, has_title) {
            picks.push(pick);
        }
    }
    picks.sort_by_key(Pick::place);
    let (mut links, mut picks): (Vec<Pick>, Vec<Pick>) = picks.into_iter().partition(|pick| pick.role == Role::Link);
    let has_title = title(page, &picks).inspect(|at| picks[..=*at].rotate_right(1)).is_some();
    let title = picks.first().filter(|_| has_title).map(|pick| pick.column);
    name(page, records, &mut picks, has_title);
    let main = main_link(page, title, &links).map(|at| links.remove(at));
    let others: Vec<Field> = links.iter().filter_map(|link| other_link(page, link, main.as_ref(), &picks)).collect();
    let most = MOST_FIELDS.max(if records.items[0].name() == "tr" { records.items[0].child_count() + 4 } else { 0 });
    while picks.len() > most {
        let worth =
            |pick: &Pick| pick.fill() + pick.variety().min(0.3) + if pick.role == Role::Attribute { 0.0 } else { 0.4 };
        let least = (1..picks.len()).rev().min_by(|a, b| worth(&picks[*a]).total_cmp(&worth(&picks[*b])));
        picks.remove(least.unwrap_or_default());
    }
    picks[usize::from(has_title)..]
        .sort_by_key(|pick| (pick.role == Role::Image, pick.role == Role::Attribute && pick.field.name != "date"));
    let mut fields: Vec<Field> = picks.into_iter().map(|pick| pick.field).collect();
    if let Some(main) = main {
        let is_key = title.is_some_and(|title| attributes::is_on(main.column, title));
        fields.insert(usize::from(has_title), Field { name: "url".into(), is_key, ..main.field });
    } else if let Some(stand_in) =
        fields.iter_mut().find(|field| field.typing == Some(Typing::Url) && field.name != "image")
    {
        stand_in.name = "url".into();
    }
    fields.extend(others.into_iter().take(MOST_OTHER_LINKS));
    fields.iter_mut().for_each(|field| read(page, &records.items, field));
    fields.retain(|field| field.fill() > 0.0);
    for field in fields.iter_mut().skip(2).filter(|field| field.name != "price") {
        let is_unnamed = among(&field.name, "text label count subtitle badge") && !field.from[0].starts_with("td");
        field.is_incidental = is_unnamed || field.from[0].contains(" + ");
    }
    make_names_unique(&mut fields);
    fields.iter_mut().for_each(|field| field.infer_type(page.is_english()));
    fields
}

/// Reads a text that the page cuts short with an ellipsis from the attribute that has all of it.
fn restore_cut_text<'a, 't>(pick: &mut Pick<'a, 't>, data: &mut Vec<Pick<'a, 't>>) {
    let completes = |cut: &str, whole: &str| whole.starts_with(cut.trim_end_matches(['.', '…', ' ']));
    let is_cut = |cut: &str, whole: &str| cut.ends_with(['.', '…']) && cut != whole && completes(cut, whole);
    let is_whole = |whole: &Pick| pick.agreement(whole, completes) >= 0.9 && pick.agreement(whole, is_cut) > 0.0;
    let wholes = (0..data.len()).filter(|at| is_whole(&data[*at]));
    if let Some(at) = wholes.min_by_key(|at| data[*at].attribute.as_deref() != Some("title")) {
        let whole = data.remove(at);
        (pick.field, pick.values) = (whole.field, whole.values);
    }
}

/// `picks` are in the order of the record.
fn title<'t>(page: &Page<'t>, picks: &[Pick<'_, 't>]) -> Option<usize> {
    let eligible = picks.iter().enumerate().filter(|(_, pick)| pick.role != Role::Image && pick.fill() > 0.5);
    // Of two that look alike, the earlier is the title.
    let scores = eligible.map(|(at, pick)| (at, title_score(page, pick) - 0.15 * at.min(6) as f64));
    scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

fn name<'t>(page: &Page<'t>, records: &Records<'t>, picks: &mut [Pick<'_, 't>], has_title: bool) {
    let headers = naming::headers(page, records);
    let mut used: Vec<String> = Vec::new();
    for (at, pick) in picks.iter_mut().enumerate() {
        let header = naming::header_name(pick, records, &headers).filter(|_| pick.role == Role::Text);
        let own = if pick.role == Role::Image { "image".into() } else { naming::name(page, pick) };
        let markup = naming::markup_name(page, pick.model()).filter(|name| name.text == own);
        let is_known = markup.as_ref().is_some_and(|name| name.is_known);
        let name = match header {
            Some(header) if !used.contains(&header) => header,
            Some(header) if markup.is_none() => format!("{header}_{own}"),
            _ if at == 0 && has_title && naming::is_wordy(page, pick) && (!is_known || own == "date") => {
                if pick.length() > 150.0 { "text".into() } else { "title".into() }
            }
            _ if at > 0 && among(&own, "title name") && used.iter().any(|name| among(name, "title name")) => {
                "subtitle".into()
            }
            _ => own,
        };
        if let Some(label) = naming::inner_label(pick).filter(|_| pick.role == Role::Text) {
            pick.field.regex = Some(format!(r"^(?:{}:\s*)?(.+)", regex::escape(label)));
        }
        if pick.role == Role::Attribute && pick.shape() == Shape::Address {
            pick.field.typing = Some(Typing::Url);
        }
        used.push(name.clone());
        pick.field.name = name;
    }
    for at in 1..picks.len() {
        let is_namesake = |other: &&Pick| other.field.name == picks[at].field.name && other.role == picks[at].role;
        let word = picks[..at]
            .iter()
            .find(is_namesake)
            .and_then(|other| naming::distinction(page, picks[at].model(), other.model()));
        if let Some(word) = word {
            let name = &mut picks[at].field.name;
            if let Some(meaning) = words::meaning(&word) {
                *name = meaning.into();
            } else if !among(name, "text label count description tag") && *name != word {
                *name = format!("{word}_{name}");
            }
        }
    }
    if !used.iter().any(|name| name == "price")
        && let Some(only) = picks.iter_mut().find(|pick| pick.field.name == "old_price" && pick.fill() > 0.8)
    {
        only.field.name = "price".into();
    }
    // Of a date for machines and one for people, the first gets the plain name.
    let exact: Vec<String> =
        picks.iter().filter(|pick| pick.role == Role::Attribute).map(|pick| pick.field.name.clone()).collect();
    for pick in picks.iter_mut().skip(1).filter(|pick| pick.role == Role::Text && exact.contains(&pick.field.name)) {
        pick.field.name.push_str("_text");
    }
}

/// The link on the title, or else the likeliest to lead to the record's own page.
fn main_link<'t>(page: &Page<'t>, title: Option<&Column<'t>>, links: &[Pick<'_, 't>]) -> Option<usize> {
    let worth = |at: &usize| {
        let link = &links[*at];
        let is_on_title = title.is_some_and(|title| attributes::is_on(link.column, title));
        let standing = if is_on_title {
            2.0
        } else if attributes::is_action(link) || is_one_of_many(page, link) {
            -2.0
        } else {
            0.0
        };
        standing + link.fill() + link.variety() - 0.02 * *at as f64
    };
    (0..links.len()).max_by(|a, b| worth(a).total_cmp(&worth(b))).filter(|at| worth(at) > 0.9)
}

/// Whether the link stands in a run of authors or tags.
fn is_one_of_many<'t>(page: &Page<'t>, links: &Pick<'_, 't>) -> bool {
    let model = links.model();
    let folder =
        |it: Element<'t>| link(it).map(|href| page.resolve(&href).split(['/', '?']).take(4).collect::<String>());
    let is_peer = |it: Element<'t>| {
        page[it].family == page[model].family && page[it].text_length > 0 && folder(it) == folder(model)
    };
    let has_peer = |cell: &Element<'t>| cell.next_sibling().into_iter().chain(cell.previous_sibling()).any(is_peer);
    links.cells().filter(has_peer).count() * 4 > links.cells().count()
        && links.cells().any(|cell| page.text(cell) != page.text(model))
}

/// A further link, if something says what it leads to.
fn other_link<'t>(
    page: &Page<'t>,
    link: &Pick<'_, 't>,
    main: Option<&Pick<'_, 't>>,
    picks: &[Pick<'_, 't>],
) -> Option<Field> {
    let is_part_of_main = main.is_some_and(|main| link.agreement(main, |own, main| own.starts_with(main)) > 0.6);

    if is_part_of_main || is_one_of_many(page, link) || attributes::is_action(link) {
        return None;
    }
    let labelled = picks
        .iter()
        .filter(|pick| pick.role == Role::Text)
        .find(|pick| pick.is_within(link) || (link.is_within(pick) && page[pick.model()].text_owners == 1));
    let name = match labelled {
        Some(pick)
            if pick.shape() != Shape::Text || pick.field.name.starts_with("text") || pick.field.name == "label" =>
        {
            return None;
        }
        Some(pick) => pick.field.name.clone(),
        None => {
            let text = page.text(link.model());
            snake_case(text).filter(|_| text.len() < 16 && link.cells().all(|cell| page.text(cell) == text))?
        }
    };
    Some(Field { name: format!("{name}_url"), ..link.field.clone() })
}

/// Fills in the field's value for every item, as a run would read it.
pub fn read<'t>(page: &Page<'t>, items: &[Element<'t>], field: &mut Field) {
    let expressions: Vec<Expression> = field.from.iter().filter_map(|from| Expression::parse(from).ok()).collect();
    let regex = field.regex.as_deref().and_then(|regex| Regex::new(regex).ok());
    let value = |item: &Element<'t>| {
        let value = expressions.iter().find_map(|it| page.value(it.find(*item)?, it.attribute()))?;
        let Some(regex) = &regex else { return Some(value.into_owned()) };
        regex.captures(&value).and_then(|found| found.get(1).or(found.get(0))).map(|found| found.as_str().to_owned())
    };
    field.values = items.iter().map(value).collect();
}
