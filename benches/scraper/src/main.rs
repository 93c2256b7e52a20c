//! `scraper-peer SPEC PAGE…` prints a spec's rows as the `scraper` crate finds them, for `benches/peers.py`.

use std::error::Error;
use std::{env, fs};

use scraper::{ElementRef, Html, Selector};
use serde_json::{Map, Value};

struct Field<'a> {
    scope: Option<char>,
    selector: Option<Selector>,
    attribute: Option<&'a str>,
}

impl<'a> Field<'a> {
    fn parse(expression: &'a str) -> Result<Self, String> {
        let rest = expression.trim_start_matches(['+', '^', ' ']);
        let (css, attribute) = rest.rsplit_once('@').map_or((rest, None), |(css, name)| (css, Some(name)));
        let selector =
            (!css.is_empty()).then(|| Selector::parse(css)).transpose().map_err(|error| error.to_string())?;
        Ok(Self { scope: expression.chars().next(), selector, attribute })
    }

    fn read(&self, item: ElementRef) -> Option<String> {
        let scope = match self.scope {
            Some('+') => item.next_siblings().find_map(ElementRef::wrap)?,
            Some('^') => ElementRef::wrap(item.parent()?)?,
            _ => item,
        };
        let found = match &self.selector {
            Some(css) => scope.select(css).next().or_else(|| css.matches(&scope).then_some(scope))?,
            None => scope,
        };
        match self.attribute {
            Some(name) => found.attr(name).map(String::from),
            None => Some(found.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let spec: Value = serde_json::from_slice(&fs::read(paths.next().ok_or("no spec")?)?)?;
    let items =
        Selector::parse(spec["item_selector"].as_str().ok_or("no items")?).map_err(|error| error.to_string())?;
    let mut fields = Vec::new();
    for (name, expression) in spec["fields"].as_object().ok_or("no fields")? {
        fields.push((name, Field::parse(expression.as_str().ok_or("a field is not a string")?)?));
    }
    let mut rows: Vec<Map<String, Value>> = Vec::new();
    for path in paths {
        let page = Html::parse_document(&fs::read_to_string(path)?);
        let row = |item| fields.iter().map(|(name, field)| (name.to_string(), field.read(item).into())).collect();
        rows.extend(page.select(&items).map(row));
    }
    println!("{}", serde_json::to_string(&rows)?);
    Ok(())
}
