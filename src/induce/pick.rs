//! A column that is to become a field, and what is read from it.

use std::borrow::Cow;

use super::columns::{Column, Table};
use super::field::Field;
use super::shape::{Shape, distinct, label, share};
use crate::html::Element;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Text,
    Link,
    Image,
    Attribute,
}

pub struct Pick<'a, 't> {
    pub column: &'a Column<'t>,
    pub role: Role,
    pub attribute: Option<String>,
    /// On the sample.
    pub values: Vec<Option<Cow<'a, str>>>,
    /// Has no values yet, and mostly no name.
    pub field: Field,
    /// It is shown as a former price.
    pub is_struck: bool,
    items: &'a [Element<'t>],
}

impl<'a, 't> Pick<'a, 't> {
    pub fn new(table: &'a Table<'_, 't>, column: &'a Column<'t>, role: Role, attribute: Option<&str>) -> Option<Self> {
        let values = table.values(column, attribute);
        values.iter().flatten().next()?;
        let field = Field::new("", table.expression(column, attribute)?);
        let is_struck = column.elements().all(|cell| table.page[table.page.core(cell)].is_struck);
        Some(Self {
            column,
            role,
            is_struck,
            attribute: attribute.map(String::from),
            values,
            field,
            items: &table.items,
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.values.iter().flatten().map(|value| &**value)
    }

    /// The cells that have a value.
    pub fn cells(&self) -> impl Iterator<Item = Element<'t>> {
        self.column.cells.iter().zip(&self.values).filter_map(|(cell, value)| cell.filter(|_| value.is_some()))
    }

    /// A cell that stands for the rest.
    pub fn model(&self) -> Element<'t> {
        self.cells().nth(self.cells().count() / 2).expect("a pick has a value")
    }

    /// How far into the record it usually is, in elements.
    pub fn place(&self) -> usize {
        let cells = self.column.cells.iter().zip(self.items);
        let mut places: Vec<_> =
            cells.filter_map(|(cell, item)| Some(cell.as_ref()?.index().abs_diff(item.index()))).collect();
        places.sort_unstable();
        places[places.len() / 2]
    }

    pub fn fill(&self) -> f64 {
        share(self.texts().count(), self.values.len())
    }

    /// 0 for a constant, 1 when no value repeats.
    pub fn variety(&self) -> f64 {
        share(distinct(self.texts()) - 1, self.texts().count() - 1)
    }

    pub fn length(&self) -> f64 {
        share(self.texts().map(|text| text.chars().count()).sum(), self.texts().count())
    }

    pub fn shape(&self) -> Shape {
        Shape::of_most(self.texts())
    }

    /// The share of this pick's values for which the other's value in the same row passes the test.
    pub fn agreement(&self, other: &Self, test: impl Fn(&str, &str) -> bool) -> f64 {
        let pairs = self.values.iter().zip(&other.values).filter_map(|(own, other)| own.as_ref().zip(other.as_ref()));
        share(pairs.filter(|(own, other)| test(own, other)).count(), self.texts().count())
    }

    pub fn repeats(&self, other: &Self) -> bool {
        let bare = |text: &str| letters(&text[label(text).map_or(0, str::len)..]);
        self.agreement(other, |own, other| bare(own) == bare(other)) >= 0.8
    }

    /// Whether its cells are, or are inside, the other's.
    pub fn is_within(&self, other: &Self) -> bool {
        let pairs = self.column.cells.iter().zip(&other.column.cells).filter_map(|(own, other)| own.zip(*other));
        pairs.filter(|(own, other)| other.contains(*own)).count() * 2 > self.column.elements().count()
    }
}

/// The letters and digits of a text, in lower case.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns that pass the test, best first.
pub fn by_merit<'a, 't>(table: &'a Table<'_, 't>, merit: impl Fn(&Column<'t>) -> Option<f64>) -> Vec<&'a Column<'t>> {
    let mut columns: Vec<_> = table.columns.iter().filter_map(|column| Some((merit(column)?, column))).collect();
    columns.sort_by(|a, b| b.0.total_cmp(&a.0));
    columns.into_iter().map(|(_, column)| column).collect()
}
