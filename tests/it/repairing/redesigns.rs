//! Changes that repair mends.

use serde_json::{Value, json};

use super::{URL, new_design, old_design, page, products, repaired, rows, spec, untouched, verified};
use crate::support::column;

#[test]
fn a_redesign_is_mended_with_the_same_content_or_with_new() {
    for day in [0, 1] {
        assert_eq!(repaired(&verified(&spec(URL), &old_design(0)), &new_design(day)), rows(day));
    }
}

#[test]
fn only_the_broken_selectors_change() {
    let sandbox = verified(&spec(URL), &old_design(0));
    let text = sandbox.read("specs/shop.json");
    assert_eq!(repaired(&sandbox, &old_design(1).replace("class=price", "class=amount")), rows(1));
    assert_eq!(sandbox.read("specs/shop.json"), text.replace("\".price\"", "\".amount\""));
}

#[test]
fn new_content_alone_needs_no_repair() {
    untouched(&verified(&spec(URL), &old_design(0)), &old_design(1)).exits(0).says("nothing to repair");
}

#[test]
fn a_selector_that_now_reads_another_value_is_mended() {
    let mut by_position = spec(URL);
    by_position["fields"]["maker"] = "span".into();
    let today = old_design(0).replace("</h3>", "</h3><span class=stock>In stock</span>");
    assert_eq!(repaired(&verified(&by_position, &old_design(0)), &today), rows(0));
}

#[test]
fn a_list_that_became_a_table_is_mended() {
    let row = |it: super::Product| {
        format!("<tr><td>{}<td><a href='{}'>{}</a><td>{}<td>{}", it.maker, it.link, it.name, it.shipping, it.price)
    };
    let body: String = products(1).into_iter().map(row).collect();
    let today = page(&format!("<table><tr><th>Maker<th>Item<th>Post<th>Price{body}</table>"));
    assert_eq!(repaired(&verified(&spec(URL), &old_design(0)), &today), rows(1));
}

#[test]
fn the_next_page_link_is_mended_too() {
    let mut paged = spec(URL);
    paged["next_page"] = "a.onward@href".into();
    let sandbox = verified(&paged, &(old_design(0) + "<a class=onward href='?page=2'>Next</a>"));
    repaired(&sandbox, &(new_design(1) + "<a rel=next href='?page=2'>Next</a>"));
    assert_eq!(sandbox.json("specs/shop.json")["next_page"], r#"a[rel~="next"]@href"#);
}

#[test]
fn a_page_that_is_one_record_is_mended() {
    let fields = json!({"title": "h1.name", "price": ".price", "maker": ".maker"});
    let single = json!({"name": "shop", "kind": "dom", "url_template": URL, "single": true, "fields": fields});
    let then = page("<h1 class=name>Amber desk lamp</h1><p class=maker>Oakline</p><p class=price>$19.10</p>");
    let today = page("<h1>Amber desk lamp</h1><div><b class=cost>$21.40</b> <i class=by>Oakline</i></div>");
    let wanted = json!([{"title": "Amber desk lamp", "price": "$21.40", "maker": "Oakline"}]);
    assert_eq!(repaired(&verified(&single, &then), &today), wanted);
}

#[test]
fn json_paths_are_mended() {
    let then: Vec<Value> = (products(0).into_iter())
        .map(|it| json!({"name": it.name, "maker": it.maker, "price": it.price, "shipping": it.shipping}))
        .collect();
    let today: Vec<Value> = (products(1).into_iter())
        .map(|it| json!({"brand": {"label": it.maker}, "post": it.shipping, "headline": it.name, "cost": it.price}))
        .collect();
    let paths = json!({"title": "name", "maker": "maker", "price": {"from": "price", "type": "number"}});
    let http = json!({"items_path": "items", "field_paths": paths});
    let api = json!({"name": "shop", "kind": "http", "url_template": URL, "http": http});
    let sandbox = verified(&api, &json!({"items": then}).to_string());
    let found = repaired(&sandbox, &json!({"facets": [{"id": 1}, {"id": 2}], "data": {"hits": today}}).to_string());
    for field in ["title", "maker", "price"] {
        assert_eq!(column(&found, field), column(&rows(1), field));
    }
}
