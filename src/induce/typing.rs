//! Gives a column a type only when its values leave no doubt, since a value that does not convert becomes null.

use std::sync::LazyLock;

use regex::Regex;

use super::shape::{distinct, skeleton};
use super::words::mentions;
use crate::extract::convert::{self, Setting};
use crate::spec::Conversion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    Integer { decimal: char },
    Number { decimal: char },
    Date,
    DateTime,
    Url,
}

impl Typing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Integer { .. } => "integer",
            Self::Number { .. } => "number",
            Self::Date => "date",
            Self::DateTime => "datetime",
            Self::Url => "url",
        }
    }

    /// Whether a run would convert every one of these values.
    pub fn converts(self, values: &[&str]) -> bool {
        let kind = serde_json::from_value(self.name().into()).ok();
        let conversion = Conversion { kind, decimal_comma: self.has_decimal_comma(), ..Conversion::default() };
        let base = "https://base.invalid/".parse().expect("the URL is valid");
        let setting = Setting { base: &base, now: jiff::Timestamp::UNIX_EPOCH };
        values.iter().all(|value| convert::apply(&conversion, (*value).into(), setting).is_ok())
    }

    pub fn has_decimal_comma(self) -> bool {
        matches!(self, Self::Integer { decimal: ',' } | Self::Number { decimal: ',' })
    }
}

/// Digits in these are labels, not amounts.
const NOT_AMOUNTS: &str = "id sku isbn code zip postcode postal phone telephone tel no number ref reference version \
    title name address date dates time age duration text description model docket case size posted updated url image href link";
/// These may have a fraction on the next page, even if none has here.
const MEASURES: &str = "price cost salary amount total rating score average rate percent change weight";

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(?:[.,][0-9]+| [0-9]{3}(?-u:\b))*").expect("the pattern is valid"));

pub fn typing(name: &str, values: &[&str], is_english: bool) -> Option<Typing> {
    if values.is_empty() {
        return None;
    }
    let all = |test: fn(&str) -> bool| values.iter().all(|value| test(value));
    if all(|value| value.len() == 10 && value.parse::<jiff::civil::Date>().is_ok()) {
        return Some(Typing::Date);
    }
    if all(|value| value.len() >= 19 && value.parse::<jiff::Timestamp>().is_ok()) {
        return Some(Typing::DateTime);
    }
    if mentions(name, NOT_AMOUNTS) || distinct(values.iter().map(|value| skeleton(value))) > 1 {
        return None;
    }
    let unit = skeleton(values[0]).to_lowercase();
    // `3k` and `2 days ago` hold a number that is not the value.
    let scales =
        mentions(&unit, "k m b bn mn million billion thousand ago kb mb gb min hour day week month year h d w y mo");
    let numbers: Vec<&str> = values.iter().map(|value| only_number(value)).collect::<Option<_>>()?;
    // In `Room 101`, the number is a name.
    let is_named = values[0].starts_with(char::is_alphabetic) && !mentions(name, MEASURES);
    if scales
        || is_named
        || unit.split(' ').count() > 2
        || unit.contains(['/', ':', '=', '#']) && !unit.starts_with(['$', '€', '£'])
    {
        return None;
    }
    let decimal = decimal_mark(&numbers, is_english)?;
    let has_fraction = numbers.iter().any(|number| number.contains(decimal));
    // `2031.04417` is a reference.
    if !mentions(name, MEASURES)
        && numbers.iter().any(|number| number.find(decimal).is_some_and(|at| at > 3 && number.len() - at > 4))
    {
        return None;
    }
    let is_measure =
        has_fraction || unit.contains(['$', '€', '£', '%']) || (mentions(name, MEASURES) && unit != "point");
    Some(if is_measure { Typing::Number { decimal } } else { Typing::Integer { decimal } })
}

fn only_number(value: &str) -> Option<&str> {
    let mut found = NUMBER.find_iter(value);
    let number = found.next().filter(|_| found.next().is_none())?;
    let is_padded = number.as_str().starts_with('0') && number.as_str()[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_in_word = value[..number.start()].ends_with(|c: char| c.is_ascii_alphabetic() || c == '.');
    (!is_padded && !is_in_word && number.len() <= 15).then_some(number.as_str())
}

/// The decimal mark that the numbers prove. `1.299` proves nothing: it may be a thousand or one.
fn decimal_mark(numbers: &[&str], is_english: bool) -> Option<char> {
    let fitting: Vec<char> = ['.', ','].into_iter().filter(|mark| numbers.iter().all(|it| fits(it, *mark))).collect();
    let has = |mark| numbers.iter().any(|number| number.contains(mark));
    match fitting[..] {
        [only] => Some(only),
        [_, _] if !has('.') && !has(',') => Some(if has(' ') { ',' } else { '.' }),
        [_, _] if !has('.') && is_english => Some('.'),
        _ => None,
    }
}

fn fits(number: &str, decimal: char) -> bool {
    let (whole, fraction) = number.split_once(decimal).unwrap_or((number, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ']).collect();
    let is_grouped = groups[0].len() <= 3 && !groups[0].starts_with('0') && groups[1..].iter().all(|it| it.len() == 3);
    fraction.bytes().all(|byte| byte.is_ascii_digit()) && (groups.len() == 1 || is_grouped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_separator_needs_proof() {
        assert_eq!(typing("price", &["1.299 €", "2.450 €"], true), None);
        assert_eq!(typing("price", &["1.299 €", "24,50 €"], false), Some(Typing::Number { decimal: ',' }));
        assert_eq!(typing("price", &["$1,299.50", "$8"], false), Some(Typing::Number { decimal: '.' }));
        assert_eq!(typing("price", &["1.50 €", "24,50 €"], false), None);
        assert_eq!(typing("votes", &["1,204 votes", "1 vote"], true), Some(Typing::Integer { decimal: '.' }));
        assert_eq!(typing("votes", &["1,204 votes", "1 vote"], false), None);
    }

    #[test]
    fn what_only_holds_a_number_stays_text() {
        for values in [["1.2k", "3.4k"], ["2 days ago", "5 days ago"], ["007", "012"], ["$5", "Free"], ["A12", "A13"]] {
            assert_eq!(typing("count", &values, true), None, "{values:?}");
        }
        assert_eq!(typing("film_id", &["12", "13"], true), None);
    }
}
