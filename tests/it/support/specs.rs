//! A small listing and its spec, for tests that are about something else.

use serde_json::{Value, json};

use super::{Outcome, Sandbox};

/// A list of products with these names.
pub fn listing<T: AsRef<str>>(names: &[T]) -> String {
    let item = |name: &T| {
        let name = name.as_ref();
        format!("<li><a href='/item/{name}'>{name}</a> <span class=price>${}.50</span></li>", name.len())
    };
    format!("<!doctype html><title>Shop</title><ul class=results>{}</ul>", names.iter().map(item).collect::<String>())
}

/// The spec `shop`, which reads a `listing`, with `more` laid over it. A null in `more` removes a key.
pub fn shop(url: &str, more: Value) -> Value {
    let mut spec = json!({
        "name": "shop", "kind": "dom", "url_template": url, "render": "http",
        "item_selector": ".results > li", "fields": {"name": "a", "price": ".price"},
    });
    let keys = spec.as_object_mut().unwrap();
    keys.extend(more.as_object().unwrap().clone());
    keys.retain(|_, value| !value.is_null());
    spec
}

/// Runs `shop` with these keys on a saved page.
pub fn run_on(page: &str, more: Value) -> Outcome {
    let sandbox = Sandbox::empty();
    sandbox.write("shop.json", format!("{:#}", shop("https://shop.example/list/", more)));
    sandbox.write("page", page);
    sandbox.run(&["run", "shop.json", "--from-file", "page"])
}

/// One field's value in each row.
pub fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}
