//! Names a column from its markup, its table header, its label or the look of its values.

use super::atoms::TEST_IDS;
use super::attributes::is_rating;
use super::page::{Page, is_heading};
use super::pick::{Pick, Role};
use super::records::{Records, is_header};
use super::shape::{self, Shape, commonest, distinct};
use super::words::{self, ClassKind, among, snake_case};
use crate::html::{Element, is_generated_name};

pub struct Name {
    pub text: String,
    /// It is a word for a kind of data, and not only the last word of a class.
    pub is_known: bool,
}

/// What the element's own attributes call it.
pub fn own_name<'t>(page: &Page<'t>, element: Element<'t>) -> Option<Name> {
    if let Some(text) = element.attribute("itemprop").and_then(|it| snake_case(it.split(' ').next()?)) {
        let text = match &*text {
            "headline" => "title".into(),
            "rating_value" => "rating".into(),
            "date_published" => "date".into(),
            "available_at_or_from" => "location".into(),
            "programming_language" => "language".into(),
            _ => text,
        };
        return Some(Name { text, is_known: true });
    }
    let ids = element.attributes().filter(|(name, _)| among(name, TEST_IDS) || *name == "slot");
    let ids = ids.filter(|(_, value)| !is_generated_name(value)).filter_map(|(_, value)| words::field_name(&value));
    let classes = page.classes(element).filter_map(|(name, class)| match name.split_once("--") {
        // With no class before the `--` beside it, what follows is a part and not a variant.
        Some((base, _)) if class.kind == ClassKind::Named && element.classes().all(|other| other != base) => {
            let part = name.rsplit("--").next().and_then(words::field_name);
            part.filter(|part| part.1)
                .or_else(|| class.field_name.clone().filter(|_| !base.contains('-') || base.contains("__")))
        }
        _ => class.field_name.clone(),
    });
    let best = ids.chain(classes).reduce(|best, next| if next.1 && !best.1 { next } else { best });
    best.map(|(text, is_known)| Name { text, is_known })
}

/// What the element, or one with much the same text inside or around it, is called.
pub fn markup_name<'t>(page: &Page<'t>, cell: Element<'t>) -> Option<Name> {
    let core = page.core(cell);
    let is_close = |it: &Element<'t>| {
        page[*it].text_length <= page[core].text_length + 12
            || it.children().all(|child| {
                child.name() == core.name()
                    && page[child].family == page[core].family
                    && core.name() != "div"
                    && page[child].family != 0
            })
    };
    let around = std::iter::once(core).chain(core.ancestors().take(4).take_while(is_close));
    let names: Vec<Name> = around.filter_map(|element| own_name(page, element)).collect();
    // The `name` inside an `author` is the author.
    let rank = |name: &Name| (!name.is_known, name.text == "name");
    names.into_iter().reduce(|best, next| if rank(&next) < rank(&best) { next } else { best })
}

/// The header of the table that the records are the rows of.
pub fn header_row<'t>(page: &Page<'t>, records: &Records<'t>) -> Option<Element<'t>> {
    let first = records.items[0];
    let earlier =
        |start: Element<'t>| std::iter::successors(start.previous_sibling(), |it| it.previous_sibling()).take(3);
    let in_head =
        first.parent().into_iter().flat_map(earlier).flat_map(|head| head.children().last().into_iter().chain([head]));
    let width = |row: Element| row.children().map(span).sum::<usize>();
    let mut rows = earlier(first).chain(in_head);
    rows.find(|row| width(*row) == width(first) && is_header(page, *row, &records.items))
}

/// The names in that header, by position.
pub fn headers<'t>(page: &Page<'t>, records: &Records<'t>) -> Vec<Option<String>> {
    let (first, header) = (records.items[0], header_row(page, records));
    let name = |cell: Element<'t>| match page.text(cell) {
        "#" => Some("rank".into()),
        text => snake_case(&text.replace('%', " percent ")),
    };
    let names: Vec<_> =
        header.iter().flat_map(|row| row.children()).flat_map(|cell| vec![name(cell); span(cell)]).collect();
    let starts = first.children().scan(0, |next, cell| Some(std::mem::replace(next, *next + span(cell))));
    starts.map(|start| names.get(start).cloned().flatten()).collect()
}

fn span(cell: Element) -> usize {
    cell.attribute("colspan").and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, 50)
}

/// The header over the cell that the pick is in.
pub fn header_name<'t>(pick: &Pick<'_, 't>, records: &Records<'t>, headers: &[Option<String>]) -> Option<String> {
    let item = records.items[records.holder(pick.model())?];
    let cell = std::iter::once(pick.model()).chain(pick.model().ancestors()).find(|it| it.parent() == Some(item))?;
    let label = || snake_case(&cell.attribute("data-label").or_else(|| cell.attribute("data-th"))?);
    headers.get(cell.position() - 1).cloned().flatten().or_else(label)
}

/// The label that starts every value, as in `Venue: Town Hall`.
pub fn inner_label<'p>(pick: &'p Pick) -> Option<&'p str> {
    let label = shape::label(pick.texts().next()?)?;
    let has_more = pick.texts().all(|text| text.matches(": ").count() > 1);
    (pick.variety() > 0.0 && !has_more && pick.texts().all(|text| shape::label(text) == Some(label))).then_some(label)
}

/// The words that stand just before a value, or share an element with it.
pub fn label_beside<'p, 't>(page: &'p Page<'t>, cell: Element<'t>) -> Option<&'p str> {
    let cell = cell.ancestors().take(3).take_while(|it| page.core(*it) == page.core(cell)).last().unwrap_or(cell);
    let parent = cell.parent().filter(|parent| page[*parent].text_owners == 2);
    let beside =
        parent.and_then(|parent| page.within(parent).find(|it| !cell.contains(*it) && !page[*it].own_text.is_empty()));
    let before = cell
        .previous_sibling()
        .filter(|it| page[*it].text_length < 30 && (it.name() == "dt" || page.text(*it).ends_with(':')));
    let text = before
        .or(beside)
        .filter(|it| page.core(*it).name() != "button")
        .map(|it| page[page.core(it)].own_text.as_str())?;
    (text.len() < 30 && !text.contains(|c: char| c.is_ascii_digit())).then_some(text)
}

/// The label that is beside the value in every record.
fn outer_label<'t>(page: &Page<'t>, pick: &Pick<'_, 't>) -> Option<String> {
    let labels: Vec<&str> = pick.cells().map(|cell| label_beside(page, cell)).collect::<Option<_>>()?;
    let is_fixed = distinct(labels.iter().map(|label| label.trim_end_matches('s'))) == 1;
    let name = snake_case(commonest(labels).filter(|_| is_fixed)?.0)?;
    if name == "by" || name.ends_with("_by") {
        Some("author".into())
    } else {
        (name.len() > 2 && name.split('_').count() < 3).then_some(name)
    }
}

/// The word after each number, as in `87 points`.
fn unit(pick: &Pick) -> Option<String> {
    let word = |text: &'_ str| text.rsplit(|c: char| c.is_ascii_digit()).next().and_then(snake_case);
    let (unit, count) = commonest(pick.texts().filter_map(word))?;
    (pick.shape() == Shape::Number && unit.len() > 2 && count * 2 > pick.texts().count()).then_some(unit)
}

/// What the links of a column lead to, as in `/author/ann` or `/lamp/reviews`.
fn destination<'t>(page: &Page<'t>, pick: &Pick<'_, 't>) -> Option<String> {
    let hrefs: Vec<_> =
        pick.cells().filter_map(|cell| page.core(cell).attribute("href").or_else(|| cell.attribute("href"))).collect();
    let steps =
        |href: &str| href.split(['?', '#']).next().unwrap_or_default().split('/').map(String::from).collect::<Vec<_>>();
    let first = steps(hrefs.first().filter(|_| hrefs.len() * 2 > pick.texts().count())?);
    let mut shared = first.iter().rev().filter(|step| hrefs.iter().all(|href| steps(href).contains(step)));
    let is_count = pick.shape() == Shape::Number;
    shared.find_map(|step| match words::meaning(step).or_else(|| words::meaning(words::stem(step))) {
        Some(name) => Some(name.to_owned()),
        None => snake_case(step).filter(|_| is_count && first.last() == Some(step)),
    })
}

/// The best name for a pick that is not the title, a link or under a header.
pub fn name<'t>(page: &Page<'t>, pick: &Pick<'_, 't>) -> String {
    let model = pick.model();
    if !pick.field.name.is_empty() {
        return pick.field.name.clone();
    }
    let own = pick.attribute.as_deref().and_then(|name| match name.strip_prefix("data-") {
        None if name == "src" => Some("media"),
        None => {
            Some(name).filter(|_| model.name().contains('-') && !among(name, "title alt aria-label datetime content"))
        }
        data => data,
    });
    if let Some(name) = own.and_then(snake_case) {
        return name;
    }
    let markup = if pick.role == Role::Text { markup_name(page, model) } else { own_name(page, model) };
    let shape = pick.shape();
    // A price in a cell that is styled as a `title` is still a price.
    let is_misnamed = |name: &Name| {
        among(&name.text, "title name subtitle") && matches!(shape, Shape::Price | Shape::Date | Shape::Number)
    };
    let (known, vague) = match markup.filter(|name| !is_misnamed(name)) {
        Some(name) if name.is_known => (Some(name.text), None),
        other => (None, other.map(|name| name.text)),
    };
    let by_shape = match shape {
        Shape::Price if page[page.core(model)].is_struck => return "old_price".into(),
        _ if pick.texts().all(is_rating) => Some("rating"),
        Shape::Price => Some("price"),
        Shape::Date => Some("date"),
        Shape::Time => Some("time"),
        Shape::Age => Some("age"),
        _ if model.name() == "time" => Some("date"),
        _ if pick.texts().all(|text| text.contains('@') && text.contains('.') && !text.contains(' ')) => Some("email"),
        _ if pick.texts().all(|text| text.starts_with("by ") || text.starts_with("By ")) => Some("author"),
        _ => None,
    };
    let is_between =
        |low: f64, high: f64| pick.texts().all(|text| text.parse().is_ok_and(|it| (low..=high).contains(&it)));
    let fallback = match shape {
        _ if pick.field.all => "tags",
        Shape::Address if pick.role == Role::Text => "display_url",
        Shape::Address => "url",
        Shape::Number if is_counting(pick) => "rank",
        Shape::Number if pick.texts().all(|text| text.ends_with('%')) => "percent",
        Shape::Number if is_between(1800.0, 2100.0) => "year",
        Shape::Number if is_between(0.0, 10.0) && pick.texts().any(|text| text.contains('.')) => "rating",
        Shape::Number if pick.length() < 12.0 && !page.text(model).starts_with(char::is_alphabetic) => "count",
        _ if pick.length() > 50.0 || pick.texts().all(|text| text.split(' ').count() > 5) => "description",
        _ if is_heading(model) => "subtitle",
        _ if model.name() == "address" => "address",
        _ if follows_portrait(page, model) => "author",
        _ if pick.variety() < 0.5 => "label",
        _ => "text",
    };
    let name = (inner_label(pick).and_then(snake_case).or(known))
        .or_else(|| outer_label(page, pick).filter(|_| by_shape != Some("price")))
        .or_else(|| by_shape.map(String::from))
        .or_else(|| unit(pick))
        .or_else(|| destination(page, pick))
        .or(vague.filter(|_| fallback != "description"))
        .unwrap_or_else(|| fallback.into());
    match &*name {
        _ if pick.column.is_shared() && by_shape.is_none() => "section".into(),
        "url" if pick.role == Role::Text => "display_url".into(),
        "category" if pick.field.all => "categories".into(),
        "author" if pick.field.all => "authors".into(),
        "tags" if !pick.field.all && pick.length() < 20.0 => "tag".into(),
        _ => name,
    }
}

fn is_counting(pick: &Pick) -> bool {
    let numbers: Option<Vec<u32>> = pick.texts().map(|text| text.trim_matches(['#', '.']).parse().ok()).collect();
    numbers
        .is_some_and(|numbers| numbers.len() > 3 && numbers.is_sorted_by(|a, b| a < b) && numbers[1] - numbers[0] < 5)
}

/// A name beside a small round picture.
fn follows_portrait<'t>(page: &Page<'t>, cell: Element<'t>) -> bool {
    let is_portrait = |it: Element<'t>| {
        page.has_word(it, "avatar")
            || (it.name() == "img" && it.classes().any(|class| among(class, "rounded-full rounded-circle")))
    };
    cell.previous_sibling().is_some_and(is_portrait)
}

/// A word from the classes around a cell that those around another cell lack: `away` of `score--away`.
pub fn distinction<'t>(page: &Page<'t>, cell: Element<'t>, other: Element<'t>) -> Option<String> {
    let words = |cell: Element<'t>| {
        let around = std::iter::once(cell).chain(cell.ancestors().take(3)).flat_map(|it| page.classes(it));
        around
            .filter(|(_, class)| class.kind != ClassKind::State)
            .flat_map(|(_, class)| class.words.iter().rev())
            .collect::<Vec<_>>()
    };
    let others = words(other);
    words(cell)
        .into_iter()
        .find(|word| {
            word.len() > 2
                && word.matches(['a', 'e', 'i', 'o', 'u']).count() * 4 >= word.len()
                && !others.contains(word)
                && !words::is_filler(word)
        })
        .cloned()
}

/// Plain text, or a link such as "Minutes of the meeting on 3 May", which only has a date in it.
pub fn is_wordy<'t>(page: &Page<'t>, pick: &Pick<'_, 't>) -> bool {
    let has_words = |text: &str| {
        text.split(' ')
            .filter(|word| word.len() > 4 && word.chars().all(char::is_alphabetic) && !word.ends_with("day"))
            .count()
            > 1
    };
    pick.shape() == Shape::Text
        || (pick.shape() == Shape::Date && page.core(pick.model()).name() == "a" && pick.texts().all(has_words))
}

/// How much a pick looks like what a record is known by.
pub fn title_score<'t>(page: &Page<'t>, pick: &Pick<'_, 't>) -> f64 {
    let core = page.core(pick.model());
    let around = || std::iter::once(core).chain(core.ancestors().take(3));
    let name = markup_name(page, core).filter(|name| name.is_known).map(|name| name.text);
    let is_bold = |it: Element| {
        matches!(it.name(), "b" | "strong" | "th")
            || it.classes().any(|class| among(class, "font-bold font-semibold font-medium fw-bold"))
    };
    let signs = [
        (around().any(is_heading), 2.0),
        (name.as_deref().is_some_and(|name| among(name, "title name")), 2.0),
        (name.as_deref().is_some_and(|name| !among(name, "title name text")), -1.5),
        (around().any(|it| it.name() == "a"), 1.0),
        (around().any(is_bold), 0.5),
        (pick.fill() < 0.9, -1.0),
        (!is_wordy(page, pick), -3.5),
        (pick.field.all || pick.column.is_shared(), -4.0),
        (pick.length() > 120.0, -1.0),
        (pick.role != Role::Text, -0.5),
        (inner_label(pick).is_some_and(|label| !label.eq_ignore_ascii_case("title")), -1.5),
        (!pick.texts().any(|text| text.contains(' ')), -0.5),
    ];
    let signs: f64 = signs.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum();
    signs + 3.0 * pick.fill() + 2.0 * pick.variety() + pick.length().min(25.0) / 25.0
}
