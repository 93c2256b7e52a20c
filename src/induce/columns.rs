//! Every way to pick one element from each record, found by describing all their elements and seeing what recurs.
//!
//! Starting from selectors, and not from an alignment of trees, means that each column can be written in a spec,
//! and that a missing value cannot shift the others.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::atoms::{self, Atom, Kind, escape};
use super::page::Page;
use super::records::{ELEMENTS_READ, Records, has};
use super::shape::{self, Shape, commonest, distinct, hash, spread};
use crate::html::{Element, Expression};

/// Columns are found on a sample: at most so many records, with about so many elements in all.
const SAMPLE_RECORDS: usize = 48;
const SAMPLE_ELEMENTS: usize = 2500;
const EXPRESSIONS_KEPT: usize = 10;

pub struct Table<'p, 't> {
    pub page: &'p Page<'t>,
    /// The sample.
    pub items: Vec<Element<'t>>,
    pub columns: Vec<Column<'t>>,
}

pub struct Column<'t> {
    /// One for each item of the sample.
    pub cells: Vec<Option<Element<'t>>>,
    /// Expressions that should give these cells, cheapest first.
    ways: Vec<Way>,
    /// From 0 to 1: how many records have a cell that is like the others.
    pub coherence: f64,
}

struct Way {
    expression: String,
    cost: f64,
    /// It names the element, and matches nothing else in a record.
    is_trusted: bool,
    is_plural: bool,
}

/// A scope's prefix, an ancestor's atom, whether that is the parent, and the element's own atom.
type Description = (&'static str, Option<usize>, bool, usize);

#[derive(Default)]
struct Census<'t> {
    atoms: Vec<Atom>,
    numbers: FxHashMap<String, usize>,
    /// For each atom: how many records have it, and the last of them.
    spread: Vec<(usize, usize)>,
    found: FxHashMap<Description, Matches<'t>>,
}

#[derive(Default)]
struct Matches<'t> {
    /// The first match in each record that has one.
    firsts: Vec<(usize, Element<'t>)>,
    is_plural: bool,
}

/// An element, the scope that it is in, and the numbers of its atoms.
struct Described<'t> {
    element: Element<'t>,
    row: usize,
    scope: (&'static str, Element<'t>),
    atoms: Vec<usize>,
}

impl<'p, 't> Table<'p, 't> {
    /// `shown` are items that the sample must have.
    pub fn new(page: &'p Page<'t>, records: &Records<'t>, shown: &[Element<'t>]) -> Self {
        let size = |item: &Element<'t>| {
            records.parts(*item).map(|it| it.descendants().len().min(ELEMENTS_READ) + 1).sum::<usize>()
        };
        let usual_size = spread(&records.items, 8).iter().map(size).max().unwrap_or(1);
        let mut items = spread(&records.items, (SAMPLE_ELEMENTS / usual_size).clamp(12, SAMPLE_RECORDS));
        items.extend(shown);
        items.sort_by_key(|item| item.index());
        items.dedup();
        let has_sections = distinct(records.items.iter().map(|item| item.parent())) > 1;
        let mut census = Census::default();
        let mut described = Vec::new();
        for (row, &item) in items.iter().enumerate() {
            for (prefix, root) in ["", "+ "].into_iter().zip(records.parts(item)) {
                let elements = page.within(root).take(ELEMENTS_READ);
                described.extend(elements.map(|element| census.describe(page, element, row, (prefix, root))));
            }
            if let Some(parent) = item.parent().filter(|_| has_sections) {
                let heading = parent.children().take(3).take_while(|child| !has(&records.items, *child));
                let elements = heading.flat_map(|child| page.within(child)).take(12);
                described.extend(elements.map(|element| census.describe(page, element, row, ("^ ", parent))));
            }
        }
        census.combine(&mut described, items.len().min(2));
        let mut table = Self { page, columns: census.columns(items.len()), items };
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
        let way = column.ways.iter().find(|way| Expression::parse(&way.expression).is_ok_and(|it| gives_cells(&it)))?;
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
                matches!(it.name(), "li" | "span") && it.child_count() == 1 && !has(&self.items, *it)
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

impl<'t> Census<'t> {
    fn describe(
        &mut self,
        page: &Page<'t>,
        element: Element<'t>,
        row: usize,
        scope: (&'static str, Element<'t>),
    ) -> Described<'t> {
        let mut all = Vec::new();
        if element == scope.1 {
            all.push(Atom { css: String::new(), cost: 1.0, kind: Kind::Name });
        } else {
            all = atoms::identity(page, element);
            all.extend(atoms::position(page, element));
            if element.parent() == Some(scope.1) {
                let direct = all.iter().filter(|atom| matches!(atom.kind, Kind::Tag | Kind::Position));
                let direct: Vec<_> =
                    direct.map(|it| Atom { css: format!("> {}", it.css), cost: it.cost + 0.4, ..*it }).collect();
                all.extend(direct);
            }
            all.extend(atoms::landmarks(page, element));
            all.extend(chain(page, element, scope.1));
            all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        let atoms = all.into_iter().map(|atom| self.number(atom, row)).collect();
        Described { element, row, scope, atoms }
    }

    fn number(&mut self, atom: Atom, row: usize) -> usize {
        let number = *self.numbers.entry(atom.css.clone()).or_insert(self.atoms.len());
        if number == self.atoms.len() {
            self.atoms.push(atom);
            self.spread.push((1, row));
        } else if self.spread[number].1 != row {
            self.spread[number] = (self.spread[number].0 + 1, row);
        }
        number
    }

    /// Records each element under its own atoms, and under each of those below an atom of a near ancestor.
    fn combine(&mut self, described: &mut [Described<'t>], least_records: usize) {
        described.iter_mut().for_each(|it| it.atoms.retain(|number| self.spread[*number].0 >= least_records));
        let mut open: Vec<(Element, Vec<usize>)> = Vec::new();
        for Described { element, row, scope: (prefix, root), atoms } in &*described {
            while open
                .last()
                .is_some_and(|(ancestor, _)| ancestor == element || !ancestor.contains(*element) || element == root)
            {
                open.pop();
            }
            let mut note = |description| {
                let matches: &mut Matches = self.found.entry(description).or_default();
                match matches.firsts.last() {
                    Some((last, _)) if last == row => matches.is_plural = true,
                    _ => matches.firsts.push((*row, *element)),
                }
            };
            atoms.iter().for_each(|own| note((*prefix, None, false, *own)));
            let simple = atoms.iter().copied().filter(|it| !self.atoms[*it].css.contains(" > ") && element != root);
            // Tags and positions always take part, since they are all that an unstyled element has.
            let is_basic = |number: &usize| matches!(self.atoms[*number].kind, Kind::Tag | Kind::Position);
            let best: Vec<usize> =
                simple.enumerate().filter(|(rank, it)| *rank < 5 || is_basic(it)).map(|it| it.1).collect();
            let mut outers: Vec<usize> = open.iter().rev().take(4).flat_map(|(_, outer)| outer).copied().collect();
            outers.sort_unstable();
            outers.dedup();
            for &own in best.iter().filter(|it| !self.atoms[**it].css.contains(['>', '+'])) {
                outers.iter().for_each(|outer| note((*prefix, Some(*outer), false, own)));
                open.last().iter().flat_map(|it| &it.1).for_each(|outer| note((*prefix, Some(*outer), true, own)));
            }
            open.push((*element, best));
        }
    }

    fn columns(self, rows: usize) -> Vec<Column<'t>> {
        let mut by_cells: FxHashMap<&[(usize, Element)], Vec<(f64, Description, bool)>> = FxHashMap::default();
        for (&description, matches) in self.found.iter().filter(|(_, it)| it.firsts.len() >= rows.min(2)) {
            let (_, outer, is_child, own) = description;
            let own = &self.atoms[own];
            let cost = match outer.map(|outer| &self.atoms[outer]) {
                None => own.cost,
                Some(outer) => outer.cost + own.cost * if own.kind == Kind::Tag { 0.4 } else { 0.9 },
            };
            // The first of several matches is the right one only for as long as the order stays.
            let cost = cost + if matches.is_plural { 1.2 } else { 0.0 } + if is_child { 0.1 } else { 0.0 };
            by_cells.entry(&matches.firsts).or_default().push((cost, description, matches.is_plural));
        }
        let mut columns: Vec<Column> = Vec::new();
        for (firsts, mut ways) in by_cells {
            ways.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            // The ones that start at the item are kept whatever their cost, since nothing outside it can upset them.
            let is_anchored = |(_, outer, _, own): Description| self.atoms[outer.unwrap_or(own)].css.starts_with('>');
            let spare = ways.iter().skip(EXPRESSIONS_KEPT).filter(|way| is_anchored(way.1) || way.2).take(6);
            let ways = ways.iter().take(EXPRESSIONS_KEPT).chain(spare).map(|way| self.way(*way)).collect();
            let mut cells = vec![None; rows];
            firsts.iter().for_each(|(row, element)| cells[*row] = Some(*element));
            columns.push(Column { cells, ways, coherence: 0.0 });
        }
        columns.sort_by(|a, b| a.ways[0].expression.cmp(&b.ways[0].expression));
        columns
    }

    fn way(&self, (cost, (prefix, outer, is_child, own), is_plural): (f64, Description, bool)) -> Way {
        let own = &self.atoms[own];
        let outer = outer.map(|outer| format!("{}{}", self.atoms[outer].css, if is_child { " > " } else { " " }));
        let is_cell = own.kind == Kind::Position && own.cost < 2.1 && outer.is_none();
        let expression = format!("{prefix}{}{}", outer.unwrap_or_default(), own.css);
        Way { expression, cost, is_trusted: (own.kind == Kind::Name || is_cell) && !is_plural, is_plural }
    }
}

/// The path of tags and positions from the scope: the last resort.
fn chain<'t>(page: &Page<'t>, element: Element<'t>, scope: Element<'t>) -> Option<Atom> {
    let depth = element.depth() - scope.depth();
    if !(2..=14).contains(&depth) {
        return None;
    }
    let path: Vec<Element> = std::iter::once(element).chain(element.ancestors()).take(depth).collect();
    let steps = path.iter().rev().map(|step| match page[*step].of_type {
        (_, 1) => format!("> {}", escape(step.name())),
        (number, _) => format!("> {}:nth-of-type({number})", escape(step.name())),
    });
    Some(Atom { css: steps.collect::<Vec<_>>().join(" "), cost: 7.0 + depth as f64 * 0.45, kind: Kind::Position })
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
    let gain = |&(_, core, form): &(Element<'t>, Element<'t>, u64)| {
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
