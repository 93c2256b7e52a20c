//! What was found to a typed value. Text that could mean two things is refused, never guessed at.

mod date;
mod number;
mod relative;
#[cfg(test)]
mod tests;

use jiff::Timestamp;
use serde_json::Value;
use url::Url;

use crate::spec::{Conversion, Type, as_text};

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub base: &'a Url,
    pub now: Timestamp,
}

/// A value that cannot be converted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub text: String,
    /// Follows the quoted text: "has no number".
    pub reason: String,
    pub help: Option<String>,
}

impl Rejection {
    fn new(text: &str, reason: impl Into<String>) -> Self {
        Self { text: text.into(), reason: reason.into(), help: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The converted value, or `None` when `query` or `regex` finds nothing in it.
pub fn apply(conversion: &Conversion, mut value: Value, setting: Setting) -> Result<Option<Value>, Rejection> {
    let has_steps = conversion.query.is_some() || conversion.regex.is_some() || conversion.map.is_some();
    if !has_steps && conversion.kind.is_none() {
        return Ok(Some(value));
    }
    if value.is_array() || value.is_object() {
        let rejection = Rejection::new(&value.to_string(), "is not a single value");
        return Err(rejection.help("point the path at one value in it or, for a list, add \"all\": true"));
    }
    if super::record::is_blank(&value) {
        return Ok(None);
    }
    if conversion.query.is_some() || conversion.regex.is_some() {
        let Some(part) = narrow(conversion, as_text(&value), setting.base) else { return Ok(None) };
        value = part.into();
    }
    if let Some(map) = &conversion.map {
        let text = as_text(&value);
        let unknown =
            || Rejection::new(&text, "is not in the field's `map`").help("add it, or add \"*\" for all other values");
        value = map.get(&text).or(map.get("*")).ok_or_else(unknown)?.clone();
    }
    match conversion.kind {
        _ if value.is_null() => Ok(None),
        Some(kind) => typed(kind, conversion, value, setting).map(Some),
        None => Ok(Some(value)),
    }
}

fn narrow(conversion: &Conversion, mut text: String, base: &Url) -> Option<String> {
    if let Some(name) = &conversion.query {
        // Joining would lend the page's own query to text that has none.
        let url = base.join(&text).ok().filter(|_| text.contains('?'))?;
        text = url.query_pairs().find(|(key, _)| key == name)?.1.into_owned();
    }
    if let Some(regex) = &conversion.regex {
        let found = regex.captures(&text)?;
        text = if found.len() > 1 { found.iter().skip(1).flatten().next()? } else { found.get(0)? }.as_str().into();
    }
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn typed(kind: Type, conversion: &Conversion, value: Value, setting: Setting) -> Result<Value, Rejection> {
    let text = as_text(&value);
    match kind {
        Type::String | Type::Html => Ok(text.into()),
        Type::Number if value.is_number() => Ok(value),
        Type::Number => number::parse(&text, conversion.decimal_comma).map(Value::Number),
        Type::Integer => {
            let plain =
                || value.as_f64().filter(|_| text.contains(['e', 'E'])).map_or(text.clone(), |it| it.to_string());
            let number = if value.is_number() {
                number::parse(&plain(), false)
            } else {
                number::parse(&text, conversion.decimal_comma)
            }?;
            if number.as_str().contains('.') {
                return Err(
                    Rejection::new(&text, "is not a whole number").help("use the type `number`, or check `decimal`")
                );
            }
            Ok(number.into())
        }
        Type::Boolean => match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => Ok(true.into()),
            "false" | "no" | "n" | "off" | "0" => Ok(false.into()),
            _ => Err(Rejection::new(&text, "is neither true nor false").help("say what it means with a `map`")),
        },
        Type::Url => match setting.base.join(text.trim()) {
            Ok(url) if !matches!(url.scheme(), "data" | "javascript" | "about" | "blob") => {
                Ok(String::from(url).into())
            }
            Ok(_) => Err(Rejection::new(&text, "is a placeholder or a script, not an address")),
            Err(error) => Err(Rejection::new(&text, format!("is not a URL: {error}"))),
        },
        Type::Date => date::parse(&text, &conversion.calendar, setting.now).map(|moment| moment.date().into()),
        Type::Datetime => date::parse(&text, &conversion.calendar, setting.now).map(|moment| moment.datetime().into()),
    }
}
