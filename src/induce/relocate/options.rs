//! Portraits of a page's columns: those that fields read, and those that they could.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::assign::{Offer, Wanted};
use super::portrait::{Portrait, Sort};
use crate::html::{Element, Expression};
use crate::induce::examples::is_readable;
use crate::induce::naming::{label_beside, markup_name};
use crate::induce::page::{Page, is_heading};
use crate::induce::shape::{commonest, hash, share};
use crate::induce::words;
use crate::spec::{Field, Origin, Placed};

/// One element or none for each record, and the attribute that is read.
#[derive(Clone)]
pub struct Reading<'t> {
    pub cells: Vec<Option<Element<'t>>>,
    pub attribute: Option<String>,
}

pub fn expression(origin: &Placed<Origin>) -> Option<&Expression> {
    if let Origin::Page(expression) = &origin.value { Some(expression) } else { None }
}

impl<'t> Reading<'t> {
    pub fn new(expression: &Expression, items: &[Element<'t>]) -> Self {
        Self {
            cells: items.iter().map(|item| expression.find(*item)).collect(),
            attribute: expression.attribute().map(String::from),
        }
    }

    pub fn values<'p>(&self, page: &'p Page<'t>) -> Vec<Option<Cow<'p, str>>> {
        let is_link = matches!(self.attribute.as_deref(), Some("href" | "src"));
        let values = self.cells.iter().map(|cell| page.value((*cell)?, self.attribute.as_deref()));
        values.map(|value| value.map(|value| if is_link { page.resolve(&value).into() } else { value })).collect()
    }

    pub fn portrait(&self, page: &Page<'t>, items: &[Element<'t>]) -> Option<Portrait> {
        let values = self.values(page);
        let mut portrait = Portrait::new(&values)?;
        let filled = self
            .cells
            .iter()
            .zip(items)
            .zip(&values)
            .filter_map(|((cell, item), value)| value.as_ref().and(*cell).zip(Some(*item)));
        let filled: Vec<_> = filled.collect();
        let (cell, item) = filled[filled.len() / 2];
        let core = if self.attribute.is_some() { cell } else { page.core(cell) };
        let path: Vec<Element> =
            std::iter::once(core).chain(core.ancestors()).take_while(|it| it.depth() > item.depth()).take(12).collect();
        let always = |test: fn(Element) -> bool| {
            filled.iter().all(|(cell, _)| test(if self.attribute.is_some() { *cell } else { page.core(*cell) }))
        };
        let tags = hash(path.iter().map(|it| it.name()).collect::<Vec<_>>());
        portrait.clues = vec![
            format!("attribute {:?}", self.attribute),
            format!("tag {}", core.name()),
            format!("heading {}", path.iter().any(|it| is_heading(*it))),
            format!("link {}", path.iter().any(|it| it.name() == "a")),
            format!("path {tags}"),
            // Where a value stands says little once the markup around it has changed.
            format!(
                "ends {tags} {} {}",
                always(|it| it.previous_sibling().is_none()),
                always(|it| it.next_sibling().is_none())
            ),
        ];
        let route = |(cell, item): &(Element<'t>, Element<'t>)| {
            let steps =
                std::iter::once(*cell).chain(cell.ancestors()).take_while(|it| it.depth() > item.depth()).take(12);
            hash(steps.map(|it| (it.name(), page[it].of_type.0)).collect::<Vec<_>>())
        };
        let inner = filled
            .iter()
            .take(20)
            .map(|(cell, item)| (if self.attribute.is_some() { *cell } else { page.core(*cell) }, *item));
        portrait.route = commonest(inner.map(|pair| route(&pair))).map(|(route, _)| route);
        if matches!(self.attribute.as_deref(), Some("src" | "srcset" | "data-src")) && cell.name() == "img" {
            portrait.sort = Sort::Picture;
        } else if self.attribute.as_deref() == Some("href") {
            portrait.sort = Sort::Link;
        } else if self.attribute.is_none() && portrait.sort == Sort::Link {
            // An address that is shown as text is not the record's link.
            portrait.sort = Sort::Other;
        }
        portrait.names.extend(markup_name(page, cell).filter(|_| self.attribute.is_none()).map(|name| name.text));
        portrait.names.extend(label_beside(page, cell).map(str::to_lowercase));
        portrait.names.extend(self.attribute.clone().filter(|name| name.starts_with("data-")));
        portrait.place = share(cell.index().saturating_sub(item.index()), item.descendants().len()).min(1.0);
        Some(portrait)
    }
}

/// A field as the old page shows it, with where it was. None when it had no value there.
pub fn wanted<'f, 'o, 'n>(
    field: &'f Field,
    old: (&Page<'o>, &[Element<'o>]),
    new: (&Page<'n>, &[Element<'n>]),
) -> Option<(Wanted<'f>, Reading<'o>)> {
    let read = field.from.iter().rev().filter_map(|origin| {
        let reading = Reading::new(expression(origin)?, old.1);
        Some((reading.portrait(old.0, old.1)?, origin, reading))
    });
    let (mut before, origin, reading) =
        read.max_by(|a, b| (a.0.fill * a.0.variety).total_cmp(&(b.0.fill * b.0.variety)))?;
    before.names.extend(words::field_name(&field.name).map(|(name, _)| name));
    let now = field.from.iter().filter_map(|origin| Reading::new(expression(origin)?, new.1).portrait(new.0, new.1));
    let now = now.max_by(|a, b| before.likeness(a).total_cmp(&before.likeness(b)));
    Some((Wanted { field, place: &origin.place, before, now }, reading))
}

/// What can be read from some columns, each set of values once. The columns come best first, with their penalties.
pub fn offers<'t>(
    page: &Page<'t>,
    items: &[Element<'t>],
    columns: impl Iterator<Item = (Vec<Option<Element<'t>>>, f64)>,
    wanted: &[Reading],
) -> Vec<(usize, Reading<'t>, Offer)> {
    let reads_attributes = wanted.iter().any(|it| it.attribute.is_some());
    let mut seen = FxHashSet::default();
    let mut offers = Vec::new();
    for (at, (cells, penalty)) in columns.enumerate() {
        let Some(model) = cells.iter().flatten().next().copied() else { continue };
        let is_plausible = |name: &&str| {
            let is_wanted = wanted.iter().any(|it| it.attribute.as_deref() == Some(name));
            is_readable(name)
                && (is_wanted
                    || matches!(*name, "title" | "alt" | "content" | "datetime")
                    || (reads_attributes && (name.starts_with("data-") || matches!(*name, "href" | "src"))))
        };
        let attributes = model.attributes().map(|(name, _)| name).filter(is_plausible).map(Some);
        for attribute in (page[model].text_length < 5000).then_some(None).into_iter().chain(attributes) {
            let reading = Reading { cells: cells.clone(), attribute: attribute.map(String::from) };
            let values: Vec<_> = cells.iter().map(|cell| page.value((*cell)?, attribute)).collect();
            let is_plural = page[model].of_type.1 > 1 || model.parent().is_some_and(|it| it.name() == "li");
            // The same text in another place is another offer, as a title is in a heading and in a caption.
            let place = if attribute.is_some() { model } else { page.core(model) };
            if seen.insert(hash((attribute, values, page[place].tag_path, is_plural)))
                && let Some(portrait) = reading.portrait(page, items)
            {
                offers.push((at, reading, Offer { portrait, penalty }));
            }
        }
    }
    offers
}
