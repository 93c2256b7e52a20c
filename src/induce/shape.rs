//! What a value looks like: a price, a date, a count or prose.

use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Price,
    Date,
    Time,
    /// "3 days ago".
    Age,
    /// One number, with two words at most.
    Number,
    Address,
    Text,
}

const MONTHS: &str = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|fév|avr|mai|juin|juil|aoû|déc|mär|okt|dez|ene|abr\
    |ago|dic|gen|mag|giu|lug|set|ott|янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек";

static PATTERNS: LazyLock<Vec<(Shape, Regex)>> = LazyLock::new(|| {
    let currency = r"[$€£¥₹₽₩₺₪฿円元]|zł|Kč|руб|(?-u:\b)(?:USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|INR|kr|Rs)(?-u:\b)";
    let month = format!(r"(?:{MONTHS})[^ 0-9]{{0,7}}");
    let date = format!(
        r"[0-9]{{4}}[-/.年][0-9]{{1,2}}[-/.月][0-9]|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.](?:19|20)?[0-9]{{2}}(?:$|[ ,])|(?i:(?:^|[ ,]){month} [0-9]{{1,4}}(?:$|[ ,stnr])|(?:^| )[0-9]{{1,2}}(?:\.|st|nd|rd|th| de)? {month}(?:$| ))"
    );
    [
        (Shape::Address, r"^(?:https?://|www\.|/)[^ ]*$|^[a-z0-9.-]+\.[a-z]{2,8}(?:/[^ ]*)?$".to_owned()),
        (Shape::Price, format!(r"^[^0-9]{{0,16}}(?:(?:{currency}) ?[0-9]|[0-9][0-9., ]*-? ?(?:{currency}))")),
        (Shape::Age, r"(?i)^[^0-9]{0,12}(?:[0-9]+|an?) ?[a-z]+\.? ago$|^(?:yesterday|today|just now)$".to_owned()),
        (Shape::Date, date),
        (Shape::Time, r"^[^0-9]{0,12}[0-9]{1,2}:[0-9]{2}".to_owned()),
        (Shape::Number, r"^(?:[^ 0-9]+ )?[^ 0-9]?[0-9]+(?:[., ][0-9]+)*[^ 0-9]{0,3}(?: [^ 0-9]+){0,2}$".to_owned()),
    ]
    .into_iter()
    .map(|(shape, pattern)| (shape, Regex::new(&pattern).expect("the pattern is valid")))
    .collect()
});

impl Shape {
    pub fn of(value: &str) -> Self {
        let fits = |shape: Shape| shape == Self::Address || value.len() <= if shape == Self::Date { 64 } else { 40 };
        PATTERNS.iter().find(|(shape, pattern)| fits(*shape) && pattern.is_match(value)).map_or(Self::Text, |p| p.0)
    }

    /// The shape that most of the values have.
    pub fn of_most<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        let shapes: Vec<Self> = values.into_iter().take(60).map(Self::of).collect();
        commonest(shapes.iter().copied()).filter(|(_, n)| n * 10 >= shapes.len() * 6).map_or(Self::Text, |most| most.0)
    }
}

/// What is left of a value without its digits and plural endings: `1,204 points` and `1 point` give the same.
pub fn skeleton(value: &str) -> String {
    let words = value.split(|c: char| c.is_ascii_digit() || " .,-+".contains(c)).filter(|word| !word.is_empty());
    words.map(|word| word.strip_suffix('s').unwrap_or(word)).collect::<Vec<_>>().join(" ")
}

/// The label in `Venue: Town Hall`.
pub fn label(value: &str) -> Option<&str> {
    let (label, rest) = value.split_once(':')?;
    let is_label = (2..=30).contains(&label.len()) && !label.contains(|c: char| c.is_ascii_digit());
    (is_label && !rest.is_empty() && !rest.starts_with("//")).then_some(label)
}

/// The most frequent item and its count. The earliest wins a tie.
pub fn commonest<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let mut counts: FxHashMap<T, (usize, usize)> = FxHashMap::default();
    for (position, item) in items.into_iter().enumerate() {
        counts.entry(item).or_insert((0, position)).0 += 1;
    }
    let best = counts.into_iter().max_by_key(|(_, (count, first))| (*count, std::cmp::Reverse(*first)));
    best.map(|(item, (count, _))| (item, count))
}

pub fn distinct<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> usize {
    items.into_iter().collect::<FxHashSet<T>>().len()
}

pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// At most `limit` items, evenly spread, in order. The stride is uneven so that it cannot follow a grid's period.
pub fn spread<T: Copy>(items: &[T], limit: usize) -> Vec<T> {
    if items.len() <= limit {
        return items.to_vec();
    }
    let stride = items.len() / limit;
    (0..limit).map(|step| items[step * items.len() / limit + step % stride]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_have_shapes() {
        for (value, shape) in [
            ("$1,299.50", Shape::Price),
            ("ab 12,90 €", Shape::Price),
            ("3 March 2031", Shape::Date),
            ("Sept. 4, 2031", Shape::Date),
            ("2031-03-04", Shape::Date),
            ("9:30 pm", Shape::Time),
            ("2 days ago", Shape::Age),
            ("87 points", Shape::Number),
            ("(12)", Shape::Number),
            ("shop.example/a", Shape::Address),
            ("Marble lamp with 2 arms", Shape::Text),
        ] {
            assert_eq!(Shape::of(value), shape, "{value}");
        }
    }
}
