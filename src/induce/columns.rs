//! Every way to pick one element from each record, found by describing all their elements and seeing what recurs.
//!
//! Starting from selectors, and not from an alignment of trees, means that each column can be written in a spec,
//! and that a missing value cannot shift the others.

use std::borrow::Cow;

use super::census::{Census, Way};
use super::page::Page;
use super::records::{ELEMENTS_READ, Records, has};
use super::shape::{self, Shape, commonest, distinct, hash, spread};
use crate::html::{Element, Expression};

/// Columns are found on a sample: at most so many records, with about so many elements in all.
const SAMPLE_RECORDS: usize = 48;
const SAMPLE_ELEMENTS: usize = 2500;
/// How much more an expression may cost for matching one value in a record, and not the first of several.
const CLARITY: f64 = 4.5;

pub struct Table<'p, 't> {
    pub page: &'p Page<'t>,
    /// The sample.
    pub items: Vec<Element<'t>>,
    pub columns: Vec<Column<'t>>,
    /// Some records hold others, whose values must not be read for theirs.
    is_nested: bool,
}

pub struct Column<'t> {
    /// One for each item of the sample.
    pub cells: Vec<Option<Element<'t>>>,
    /// Expressions that should give these cells, cheapest first.
    pub ways: Vec<Way>,
    /// From 0 to 1: how many records have a cell that is like the others.
    pub coherence: f64,
}

impl<'p, 't> Table<'p, 't> {
    /// `shown` are items that the sample must have.
    pub fn new(page: &'p Page<'t>, records: &Records<'t>, shown: &[Element<'t>]) -> Self {
        let size = |item: &Element<'t>| {
            records.parts(*item).map(|it| it.descendants().len().min(ELEMENTS_READ) + 1).sum::<usize>()
        };
        let usual_size = spread(&records.items, 8).iter().map(size).max().unwrap_or(1);
        let mut items = spread(&records.items, (SAMPLE_ELEMENTS / usual_size).clamp(12, SAMPLE_RECORDS));
        let nest = records.nest();
        items.extend(shown.iter().copied().chain(nest));
        items.sort_by_key(|item| item.index());
        items.dedup();
        let has_sections = nest.is_none() && distinct(records.items.iter().map(|item| item.parent())) > 1;
        let mut census = Census::default();
        let mut described = Vec::new();
        for (row, &item) in items.iter().enumerate() {
            for (prefix, root) in ["", "+ "].into_iter().zip(records.parts(item)) {
                let elements = records.own_elements(page, root).take(ELEMENTS_READ);
                described.extend(elements.map(|element| census.describe(page, element, row, (prefix, root))));
            }
            if let Some(parent) = item.parent().filter(|_| has_sections) {
                let heading = parent.children().take(3).take_while(|child| !has(&records.items, *child));
                let elements = heading.flat_map(|child| page.within(child)).take(12);
                described.extend(elements.map(|element| census.describe(page, element, row, ("^ ", parent))));
            }
        }
        census.combine(&mut described, items.len().min(2));
        let mut table = Self { page, columns: census.columns(items.len()), items, is_nested: nest.is_some() };
        table.columns.iter_mut().for_each(|column| column.coherence = coherence(page, column));
        table
    }

    pub fn values(&self, column: &Column<'t>, attribute: Option<&str>) -> Vec<Option<Cow<'p, str>>> {
        column.cells.iter().map(|cell| self.page.value((*cell)?, attribute)).collect()
    }

    /// The cheapest expression that really gives the column. The census only approximates how selectors match.
    pub fn expression(&self, column: &Column<'t>, attribute: Option<&str>) -> Option<String> {
        let gives_cells =
            |parsed: &Expression| self.items.iter().map(|item| parsed.find(*item)).eq(column.cells.iter().copied());
        let parsed = column.ways.iter().filter_map(|way| Some((way, Expression::parse(&way.expression).ok()?)));
        let mut ways = parsed.filter(|(_, parsed)| gives_cells(parsed));
        let is_clear = |(way, parsed): &(&Way, Expression)| {
            let values =
                |item: Element<'t>| parsed.find_all(item).into_iter().filter_map(|it| self.page.value(it, attribute));
            if self.is_nested {
                return self.items.iter().all(|item| parsed.find_all(*item).len() <= 1);
            }
            !way.is_plural || self.items.iter().all(|item| distinct(values(*item)) <= 1)
        };
        let cheapest = ways.next()?;
        let most = if self.is_nested { f64::MAX } else { cheapest.0.cost + CLARITY };
        let way = if is_clear(&cheapest) {
            cheapest.0
        } else {
            ways.take_while(|it| it.0.cost < most).find(is_clear).map_or(cheapest.0, |it| it.0)
        };
        Some(match attribute {
            Some(name) => format!("{}@{name}", way.expression),
            None if way.expression.is_empty() => ":scope".into(),
            None => way.expression.trim_end().into(),
        })
    }

    /// Each cell, with the siblings or near cousins that look like it.
    pub fn peers(&self, column: &Column<'t>) -> Vec<Vec<Element<'t>>> {
        let page = self.page;
        let peers = |cell: Element<'t>| {
            let is_wrapper = |it: &Element<'t>| {
                matches!(it.name(), "li" | "span" | "form") && it.child_count() == 1 && !has(&self.items, *it)
            };
            let is_peer =
                |it: &Element<'t>| page[*it].tag_path == page[cell].tag_path && page[*it].family == page[cell].family;
            let holder = cell.parent().filter(is_wrapper).unwrap_or(cell).parent()?;
            Some(holder.descendants().take(ELEMENTS_READ).filter(is_peer).collect())
        };
        column.cells.iter().map(|cell| cell.and_then(peers).unwrap_or_default()).collect()
    }

    /// The cheapest expression that gives all these elements of each record.
    pub fn plural_expression(&self, column: &Column<'t>, all: &[Vec<Element<'t>>]) -> Option<String> {
        let gives_all =
            |parsed: &Expression| self.items.iter().zip(all).all(|(item, all)| parsed.find_all(*item) == *all);
        let mut ways = column.ways.iter().filter(|way| way.is_plural).map(|way| &way.expression);
        ways.find(|expression| Expression::parse(expression).is_ok_and(|parsed| gives_all(&parsed))).cloned()
    }
}

impl<'t> Column<'t> {
    pub fn elements(&self) -> impl Iterator<Item = Element<'t>> + Clone {
        self.cells.iter().flatten().copied()
    }

    pub fn cost(&self) -> f64 {
        self.ways[0].cost
    }

    pub fn is_plural(&self) -> bool {
        self.ways.iter().any(|way| way.is_plural)
    }

    /// It lies outside the record, in the section that the record belongs to.
    pub fn is_shared(&self) -> bool {
        self.ways[0].expression.starts_with('^')
    }

    /// Fuller and more coherent first; among equals, the one with the better selector.
    pub fn merit(&self) -> f64 {
        self.coherence - 0.025 * self.cost()
    }
}

/// A selector such as `span` also fills a column with whatever comes first, so each cell counts by how typical it is.
fn coherence<'t>(page: &Page<'t>, column: &Column<'t>) -> f64 {
    let form = |cell: Element<'t>| match page[cell].text_length {
        0 => 0,
        1..40 if page.shape(cell) == Shape::Number => hash(shape::skeleton(page.text(cell))),
        1..300 => hash(page.shape(cell)),
        _ => hash(Shape::Text),
    };
    let cores: Vec<(Element, Element, u64)> =
        column.elements().map(|cell| (cell, page.core(cell), form(cell))).collect();
    let look = |core: Element| (page[core].tag_path, page[core].family, page[core].is_struck);
    let Some((usual_look, _)) = commonest(cores.iter().map(|it| look(it.1))) else { return 0.0 };
    let Some(&(_, model, _)) = cores.iter().find(|it| look(it.1) == usual_look) else { return 0.0 };
    let usual_form = commonest(cores.iter().map(|it| it.2)).map(|it| it.0);
    let floor = if column.ways.iter().any(|way| way.is_trusted) { 0.9 } else { -1.0 };
    // Where a record has no `2 beds`, the `3 baths` that usually follows moves into its place.
    let usual = cores.iter().filter(|it| Some(it.2) == usual_form);
    let beside = usual.flat_map(|it| it.0.next_sibling().into_iter().chain(it.0.previous_sibling()));
    let is_telling = |it: &Element<'t>| match page.shape(*it) {
        Shape::Text => false,
        Shape::Number => shape::skeleton(page.text(*it)).len() > 2,
        _ => true,
    };
    let neighbours: Vec<u64> = beside.filter(is_telling).map(form).collect();
    let gain = |&(_, core, form): &(Element<'t>, Element<'t>, u64)| {
        if floor < 0.0 && Some(form) != usual_form && neighbours.contains(&form) {
            return -1.0;
        }
        if page[core].is_struck != page[model].is_struck {
            return -1.0;
        }
        let parents = || page.class_likeness(core.parent()?, model.parent()?);
        let classes = page.class_likeness(core, model).or_else(parents).unwrap_or(1.0);
        let same = |holds: bool| if holds { 0.3 } else { 0.0 };
        let agreement =
            0.4 * classes + same(page[core].tag_path == page[model].tag_path) + same(Some(form) == usual_form);
        ((agreement - 0.6) / 0.4_f64).max(floor)
    };
    cores.iter().map(gain).sum::<f64>() / column.cells.len() as f64
}
