//! A field of a candidate spec, and the gates and types that its values justify.

use serde_json::{Map, Value, json};

use super::shape::{distinct, share};
use super::typing::{Typing, typing};
use super::words;

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    /// Expressions or paths: the first with a value wins.
    pub from: Vec<String>,
    pub all: bool,
    pub without: Option<String>,
    pub regex: Option<String>,
    pub typing: Option<Typing>,
    /// It is the link on the record's title, and so tells one record from another.
    pub is_key: bool,
    /// The markup has no name or place of its own for it, so another page may well lack it.
    pub is_incidental: bool,
    /// One for each row of the page.
    pub values: Vec<Option<String>>,
}

impl Field {
    pub fn new(name: impl Into<String>, from: impl Into<String>) -> Self {
        Self { name: name.into(), from: vec![from.into()], ..Self::default() }
    }

    pub fn fill(&self) -> f64 {
        share(self.values.iter().flatten().count(), self.values.len())
    }

    pub fn is_unique(&self) -> bool {
        self.fill() == 1.0 && distinct(&self.values) == self.values.len()
    }

    pub fn infer_type(&mut self, is_english: bool) {
        if self.typing.is_none() && !self.all {
            let values: Vec<&str> = self.values.iter().flatten().map(String::as_str).collect();
            self.typing = typing(&self.name, &values, is_english).filter(|typing| typing.converts(&values));
        }
    }

    fn to_json(&self, gate: Option<&str>) -> Value {
        let from = if let [only] = &self.from[..] { json!(only) } else { json!(self.from) };
        let keys = [
            ("all", self.all.then_some(json!(true))),
            ("without", self.without.as_ref().map(|css| json!(css))),
            ("regex", self.regex.as_ref().map(|regex| json!(regex))),
            ("type", self.typing.map(|typing| json!(typing.name()))),
            ("decimal", self.typing.filter(|typing| typing.has_decimal_comma()).map(|_| json!(","))),
            (gate.unwrap_or_default(), gate.map(|_| json!(true))),
        ];
        let options: Map<_, _> = keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
        if options.is_empty() && from.is_string() {
            return from;
        }
        Value::Object([("from".to_owned(), from)].into_iter().chain(options).collect())
    }
}

pub fn make_names_unique(fields: &mut [Field]) {
    for at in 0..fields.len() {
        fields[at].name = words::unused(&fields[at].name, |name| fields[..at].iter().any(|field| field.name == name));
    }
}

/// The fields of a list. The first that every row has is required, so that a page of husks cannot pass.
pub fn list_fields(fields: &[Field]) -> Value {
    let main = fields.iter().position(|field| field.fill() == 1.0);
    // The gate is at one half; the margin is for pages on which the field is rarer than here.
    let gate = |at, field: &Field| {
        if Some(at) == main {
            Some("required")
        } else {
            (field.fill() < 0.8 || field.is_incidental).then_some("optional")
        }
    };
    fields.iter().enumerate().map(|(at, field)| (field.name.clone(), field.to_json(gate(at, field)))).collect()
}

/// The fields of one record, of which all but the first few may be missing from the next.
pub fn record_fields(fields: &[Field], required: usize) -> Value {
    let gate = |at| (at >= required).then_some("optional");
    fields.iter().enumerate().map(|(at, field)| (field.name.clone(), field.to_json(gate(at)))).collect()
}
