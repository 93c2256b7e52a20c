//! The gates, and the state that a run ends in.

use serde_json::json;

use crate::support::{Reply, Sandbox, Site, column, listing, run_on, shop};

#[test]
fn an_http_error_outranks_rows() {
    for (status, state) in [(403, "error"), (404, "not_found"), (410, "not_found")] {
        let site = Site::serve(move |_| Reply::html(listing(&["mug", "lamp"])).status(status));
        let sandbox = Sandbox::project();
        sandbox.spec(&shop(&site.url("/"), json!({})));
        let before = sandbox.files();
        assert_eq!(sandbox.run(&["run", "shop"]).exits(3).says(state).stdout, "");
        sandbox.run(&["record", "shop"]).exits(3);
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn no_rows_is_drift_unless_the_page_says_so() {
    run_on("<p>Hello", json!({})).exits(1).says("`item_selector` matches nothing");
    let page = format!("{}<p class=none>No results. You may like these.", listing(&["mug"]));
    let outcome = run_on(&page, json!({"empty_selector": ".none", "limit": 1})).exits(0).says("state: empty");
    assert_eq!(outcome.json(), json!([]));
}

#[test]
fn the_wrong_page_gives_no_rows() {
    let outcome = run_on(&listing(&["mug"]), json!({"expect_selector": "#search"})).exits(1).says("not the page");
    assert_eq!(outcome.json(), json!([]));
}

#[test]
fn rows_that_fail_a_gate_are_printed_with_the_evidence() {
    let page = format!(
        "<ul class=results>{}{}",
        "<li><a>a</a><i class=price>1</i>".repeat(2),
        "<li><a>b</a><i class=cost>2</i>".repeat(18)
    );
    let outcome = run_on(&page, json!({}))
        .exits(1)
        .says("filled in 2 of 20 rows")
        .says("<i class=\"cost\">2</i>")
        .says("\"price\": \".price\"");
    assert_eq!(outcome.json().as_array().unwrap().len(), 20);
}

#[test]
fn a_short_list_is_spared_the_half_gate_but_not_required() {
    let page = "<ul class=results><li><a>a</a>";
    run_on(page, json!({})).exits(0);
    run_on(page, json!({"fields": {"name": "a", "price": {"from": ".price", "required": true}}})).exits(1);
    run_on(page, json!({"single": true})).exits(1).says("`price` is required");
}

#[test]
fn the_limit_counts_rows_after_empty_ones_and_repeats_are_dropped() {
    let page = "<ul class=results><li><li><a>a</a><li><a>a</a><li><a>b</a><li><a>c</a>";
    let names = |more| column(&run_on(page, more).exits(0).json(), "name");
    assert_eq!(names(json!({"limit": 2, "fields": {"name": "a"}})), json!(["a", "a"]));
    assert_eq!(names(json!({"limit": 2, "fields": {"name": "a"}, "key": ["name"]})), json!(["a", "b"]));
}

#[test]
fn each_saved_file_is_a_run_of_its_own() {
    let sandbox = Sandbox::project();
    sandbox.spec(&shop("https://shop.example/?q={query}", json!({"limit": 1})));
    sandbox.write("a.html", listing(&["a1", "a2"]));
    sandbox.write("b.html", listing(&["b1", "b2"]));
    sandbox.write("c.html", "<p>Other");
    let outcome = sandbox
        .run(&["run", "shop", "--from-file", "a.html", "c.html", "b.html"])
        .exits(1)
        .says("c.html: state: drift");
    assert_eq!(column(&outcome.json(), "name"), json!(["a1", "b1"]));
    sandbox.run(&["run", "shop", "-v", "--from-file", "a.html"]).exits(0).says("path: stream");
}

#[test]
fn a_missing_or_binary_page_is_one_clear_error() {
    let sandbox = Sandbox::project();
    sandbox.spec(&shop("https://shop.example/", json!({})));
    sandbox.write("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    sandbox.run(&["run", "shop", "--from-file", "photo.png"]).exits(2).says("photo.png is a binary file");
    sandbox.run(&["run", "shop", "--from-file", "gone.html"]).exits(2).says("cannot read gone.html");
    sandbox.run(&["run", "shpo"]).exits(2).says("did you mean `shop`?");
    Sandbox::empty().run(&["run", "shop"]).exits(2).says("webmint init");
}

#[test]
fn nesting_past_the_limit_is_refused() {
    run_on(&"<div>".repeat(100_000), json!({})).exits(3).says("`nesting`");
}
