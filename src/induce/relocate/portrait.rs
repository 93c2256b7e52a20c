//! What a column looks like, so that it can be recognised with other markup and other content.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::induce::attributes::is_picture_file;
use crate::induce::pick::letters;
use crate::induce::shape::{Shape, hash, share};

/// The start of a long text says enough about its kind.
const CHARACTERS_READ: usize = 100;
const VALUES_READ: usize = 60;

/// What values are, however they are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Link,
    Picture,
    Moment,
    Price,
    Other,
}

pub struct Portrait {
    pub sort: Sort,
    /// The hash of each row's value.
    pub rows: Vec<Option<u64>>,
    pub sample: String,
    pub shape: Shape,
    pub fill: f64,
    pub variety: f64,
    values: FxHashSet<u64>,
    /// How often one kind of character follows another.
    patterns: FxHashMap<u64, f64>,
    /// How many values have each word: units, labels and the fixed parts of a URL stand out.
    words: FxHashMap<u64, f64>,
    length: f64,
    /// Facts about where the values are, such as their tag.
    pub clues: Vec<String>,
    /// A hash of the tags and positions that lead to them from the record.
    pub route: Option<u64>,
    /// What the markup, or the spec, calls them.
    pub names: Vec<String>,
    /// From 0 at the start of the record to 1 at its end.
    pub place: f64,
}

impl Portrait {
    pub fn new(values: &[Option<impl AsRef<str>>]) -> Option<Self> {
        let texts: Vec<&str> = values.iter().flatten().map(AsRef::as_ref).collect();
        let shape = Shape::of_most(texts.iter().copied().take(12));
        let sort = Sort::of(shape, &texts);
        // A redesign may write `$5` as `5 USD`.
        let essence = |text: &str| hash(letters(text).replace(|c: char| sort == Sort::Price && !c.is_numeric(), ""));
        let rows: Vec<Option<u64>> = values.iter().map(|value| Some(essence(value.as_ref()?.as_ref()))).collect();
        let distinct: FxHashSet<u64> = rows.iter().flatten().copied().collect();
        let (mut patterns, mut words) = (FxHashMap::default(), FxHashMap::<u64, f64>::default());
        for text in texts.iter().take(VALUES_READ) {
            let text = &text[..text.floor_char_boundary(CHARACTERS_READ)];
            let kinds: Vec<char> = ['^'].into_iter().chain(text.chars().map(kind)).chain(['\n']).collect();
            kinds.windows(2).for_each(|pair| *patterns.entry(hash(pair)).or_default() += 1.0);
            let own =
                text.split(|c: char| c.is_ascii_digit() || " /?&=.,-_".contains(c)).filter(|word| !word.is_empty());
            own.map(hash).collect::<FxHashSet<_>>().into_iter().for_each(|word| *words.entry(word).or_default() += 1.0);
        }
        // Roots keep the commonest pair, one letter after another, from drowning the rest.
        patterns.values_mut().for_each(|count: &mut f64| *count = count.sqrt());
        Some(Self {
            sample: (*texts.first()?).to_owned(),
            shape,
            sort,
            route: None,
            fill: share(texts.len(), values.len()),
            variety: share(distinct.len(), texts.len()),
            length: share(texts.iter().map(|text| text.chars().count()).sum(), texts.len()),
            rows,
            values: distinct,
            patterns,
            words,
            clues: Vec::new(),
            names: Vec::new(),
            place: 0.5,
        })
    }

    /// The share of the new column's values that this one had.
    pub fn overlap(&self, new: &Self) -> f64 {
        share(new.values.intersection(&self.values).count(), new.values.len())
    }

    /// The share of rows in which two columns of one page agree.
    pub fn agreement(&self, other: &Self) -> f64 {
        let pairs = || self.rows.iter().zip(&other.rows).filter(|(own, other)| own.is_some() && other.is_some());
        share(pairs().filter(|(own, other)| own == other).count(), pairs().count())
    }

    /// About 1 for the same field with new content, and more when the content is the same too.
    pub fn likeness(&self, new: &Self) -> f64 {
        let ratio = |a: f64, b: f64| a.min(b) / a.max(b);
        let shared_clues = self.clues.iter().filter(|clue| new.clues.contains(clue)).count();
        let is_namesake = self.names.iter().any(|name| new.names.contains(name));
        let parts = [
            (0.26, cosine(&self.patterns, &new.patterns).powi(2)),
            (0.12, if self.words.is_empty() && new.words.is_empty() { 1.0 } else { cosine(&self.words, &new.words) }),
            (0.14, ratio(self.length + 2.0, new.length + 2.0)),
            (0.08, ratio(self.variety, new.variety)),
            (0.12, 1.0 - (self.fill - new.fill).abs()),
            (0.08, f64::from(self.shape == new.shape || (self.sort, new.sort) == (Sort::Moment, Sort::Moment))),
            // Dates and addresses change their format with the design, and are then alike in little else.
            (0.15, f64::from(self.sort == new.sort && matches!(self.sort, Sort::Link | Sort::Picture | Sort::Moment))),
            (0.07, f64::from(self.route.is_some() && self.route == new.route)),
            (-0.3, (self.fill - new.fill - 0.1).max(0.0) * f64::from(self.fill > 0.9)),
            (0.16, share(shared_clues, self.clues.len().max(new.clues.len()))),
            (0.04, 1.0 - (self.place - new.place).abs()),
            (0.14, f64::from(is_namesake)),
            (0.5, self.overlap(new) * (new.fill / self.fill).min(1.0)),
        ];
        parts.iter().map(|(weight, part)| weight * part).sum()
    }
}

impl Sort {
    fn of(shape: Shape, texts: &[&str]) -> Self {
        let most =
            |test: fn(&str) -> bool| texts.iter().take(12).filter(|text| test(text)).count() * 2 > texts.len().min(12);
        match shape {
            Shape::Address if most(is_picture_file) => Self::Picture,
            Shape::Address => Self::Link,
            Shape::Price => Self::Price,
            _ if most(|text| matches!(Shape::of(text), Shape::Date | Shape::Time | Shape::Age)) => Self::Moment,
            _ => Self::Other,
        }
    }
}

fn kind(c: char) -> char {
    match c {
        _ if c.is_numeric() => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    }
}

fn cosine(one: &FxHashMap<u64, f64>, other: &FxHashMap<u64, f64>) -> f64 {
    let norm = |counts: &FxHashMap<u64, f64>| counts.values().map(|count| count * count).sum::<f64>().sqrt();
    let product: f64 = one.iter().filter_map(|(key, count)| Some(count * other.get(key)?)).sum();
    if product == 0.0 { 0.0 } else { product / (norm(one) * norm(other)) }
}
