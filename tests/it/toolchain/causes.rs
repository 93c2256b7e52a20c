//! Diagnostics that say why a spec no longer fits its fixture.

use serde_json::{Value, json};

use super::{SPEC, accepted, products, recorded};
use crate::support::{Outcome, listing};

fn check(more: Value) -> Outcome {
    recorded(&products().replace("<li>", "<li class=result-item>"), more).run(&["check"]).exits(1)
}

#[test]
fn the_step_that_loses_the_items_is_named() {
    insta::assert_snapshot!(check(json!({"item_selector": "ul.results > li.hit"})).stdout);
}

#[test]
fn the_nearest_selector_that_works_is_suggested() {
    for (broken, mended) in [
        ("ul.reslts > li", "ul.results > li"),
        ("ul.reslts > li.result-itm", "ul.results > li.result-item"),
        ("#results > li", ".results > li"),
        ("li:has(.prise)", "li:has(.price)"),
        ("body > li", "body li"),
    ] {
        check(json!({"item_selector": broken})).says(&format!("try `{mended}`: it matches 3 elements"));
    }
}

#[test]
fn the_nearest_field_that_works_is_suggested() {
    for (broken, cause, mended) in [
        (".prize", "filled in 0 of 3 rows", ".price"),
        ("a .price", "`a` matches in 3 of 3 items, `.price` in 0", ".price"),
        ("a@herf", "has no `herf`", "a@href"),
    ] {
        check(json!({"fields": {"name": "a", "it": broken}})).says(cause).says(&format!("try `{mended}`"));
    }
}

#[test]
fn nothing_is_suggested_for_a_page_without_the_list() {
    let sandbox = recorded("<title>Sorry</title><ul class=menu><li>Home<li>Help</ul>", json!({}));
    sandbox.run(&["check"]).exits(1).says("`.results` matches 0").says("title is \"Sorry\"").never_says("try `");
}

#[test]
fn a_changed_snapshot_is_reported_by_row_and_field() {
    let sandbox = accepted(&products(), json!({}));
    sandbox.write("fixtures/shop/default/1.html", listing(&["vase", "mug", "lamp", "chair"]).replace("$5.50", "$6"));
    let outcome = sandbox.run(&["check"]).exits(1).says(SPEC).says("1 row added, 1 value changed");
    outcome.says(r#"row 1 is new: {"name":"vase","price":"$4.50"}"#).says(r#"row 4, `price`: "$5.50" → "$6""#);
}
