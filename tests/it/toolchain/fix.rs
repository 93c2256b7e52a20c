//! `check --fix`.

use serde_json::json;

use super::{SNAPSHOT, SPEC, accepted, products};

#[test]
fn safe_fixes_are_applied_and_keep_the_rows() {
    let page = products().replace("class=price", "class='Card_price__x7Kq2'");
    let fields = json!({"name": "a", "price": "span.Card_price__x7Kq2"});
    let sandbox = accepted(&page, json!({"url_template": "https://shop.example/?q={query}", "fields": fields}));
    let snapshot = sandbox.read(SNAPSHOT);
    sandbox.write("snapshots/shop__gone.snap", &snapshot);
    sandbox.run(&["check"]).exits(0).says("can fix 3");
    sandbox.run(&["check", "--fix", "--deny-warnings"]).exits(0).says("3 fixed");

    let spec = sandbox.json(SPEC);
    assert_eq!(spec["fields"]["price"], "span[class*='Card_price__']");
    assert_eq!(spec["input_schema"], json!({"properties": {"query": {"type": "string"}}, "required": ["query"]}));
    assert!(!sandbox.path("snapshots/shop__gone.snap").exists());
    assert_eq!(sandbox.read(SNAPSHOT), snapshot);
    sandbox.run(&["check", "--deny-warnings"]).exits(0);
}

#[test]
fn a_fix_that_would_change_the_rows_is_neither_offered_nor_applied() {
    let both = "<s class=Card_price__a1B2c>$99</s><span class=Card_price__x7Kq2>";
    let page = products().replace("<span class=price>", both);
    let sandbox = accepted(&page, json!({"fields": {"name": "a", "price": ".Card_price__x7Kq2"}}));
    let before = sandbox.files();
    sandbox.run(&["check"]).exits(0).says("generated-class").never_says("can fix");
    sandbox.run(&["check", "--fix"]).exits(0).says("0 fixed").says("generated-class");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_fix_that_no_fixture_can_prove_is_not_applied() {
    let page = products().replace("class=price", "class=Card_price__x7Kq2");
    let sandbox = accepted(&page, json!({"fields": {"name": "a", "price": ".Card_price__x7Kq2"}}));
    std::fs::remove_dir_all(sandbox.path("fixtures")).unwrap();
    let before = sandbox.read(SPEC);
    sandbox.run(&["check", "shop", "--fix"]).exits(0).says("0 fixed");
    assert_eq!(sandbox.read(SPEC), before);
}

#[test]
fn nothing_is_fixed_by_a_check_that_fails() {
    let sandbox = accepted(&products(), json!({"url_template": "https://shop.example/?q={query}"}));
    sandbox.write("specs/broken.json", "{");
    let before = sandbox.files();
    sandbox.run(&["check", "--fix"]).exits(1).says("Nothing was changed");
    assert_eq!(sandbox.files(), before);
    sandbox.run(&["check", "--fix", "shop"]).exits(0).says("1 fixed");
}
