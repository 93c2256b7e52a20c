//! The spec compiler and the configuration, as a user meets them.

use serde_json::json;

use crate::support::{Sandbox, listing, run_on, shop};

#[test]
fn all_problems_come_at_once_and_underline_their_text() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "shop.json",
        r#"{
  "name": "Shop",
  "url_template": "https://shop.example/?q={query",
  "item_selecter": "li",
  "fields": {
    "title": "a[title=\"x\"] > h3:frist-child",
    "price": {"from": ".price", "type": "numbr", "regx": "x"}
  },
  "limit": 0
}"#,
    );
    insta::assert_snapshot!(sandbox.run(&["run", "shop.json"]).exits(1).stderr);
}

#[test]
fn a_key_that_would_do_nothing_is_an_error() {
    let field = |field| json!({"fields": {"name": "a", "it": field}});
    let cases = [
        (json!({"version": 2, "hologram": true}), "upgrade webmint"),
        (json!({"key": ["nmae"]}), "did you mean `name`?"),
        (json!({"max_pages": 3}), "needs `next_page`"),
        (json!({"next_page": {"type": "page", "input": "n"}}), "the request has no `{n}`"),
        (json!({"items_path": "data"}), "needs \"kind\": \"http\""),
        (json!({"url_template": "{+url}"}), "needs `hosts`"),
        (json!({"actions": [{"type": "click"}]}), "needs `selector`"),
        (json!({"input_schema": {"properties": {"q": {"type": "text"}}}}), "not a JSON Schema"),
        (json!({"input_schema": {"properties": {"q": {"type": "integer", "default": "a"}}}}), "a default breaks"),
        (json!({"detail": {"from": "name", "fields": {"price": "b"}}}), "already has a field `price`"),
        (field(json!({"from": "b", "decimal": ","})), "applies only to the types"),
        (field(json!({"from": "b", "required": true, "optional": true})), "cannot go with"),
        (field(json!({"from": "b", "regex": "("})), "invalid regex"),
        (field(json!({"from": "b", "type": "date", "format": "DD/MM/YYYY"})), "strftime"),
        (field(json!({"template": "{nam}"})), "did you mean `name`?"),
        (field(json!(format!("{}a{}", ":not(".repeat(5000), ")".repeat(5000)))), "invalid-selector"),
    ];
    for (more, message) in cases {
        assert_eq!(run_on(&listing(&["mug"]), more).exits(1).says(message).stdout, "");
    }
}

#[test]
fn a_file_that_is_no_spec_gets_one_clear_error() {
    let sandbox = Sandbox::project();
    let cases: [(&[u8], &str); 7] = [
        (b"", "empty"),
        (b"[1]", "object"),
        (b"{\"name\": \"shop\",}", "trailing commas"),
        (b"{\"name\": \"shop\", \"name\": \"shop\"}", "given twice"),
        (b"\x89PNG\xff\0", "not UTF-8"),
        (&b"[".repeat(100_000), "nest"),
        (&b" ".repeat(2 << 20), "`spec_bytes`"),
    ];
    for (content, message) in cases {
        sandbox.write("specs/shop.json", content);
        sandbox.run(&["run", "shop"]).exits(1).says(message);
    }
    sandbox.write("specs/store.json", shop("https://shop.example/", json!({})).to_string());
    sandbox.run(&["run", "store"]).exits(1).says("is not the file's");
}

#[test]
fn a_broken_config_is_underlined() {
    let sandbox = Sandbox::project();
    sandbox.write("webmint.toml", "[limits]\nnestng = 5\n");
    sandbox.run(&["check"]).exits(2).says("webmint.toml:2:1").says("nestng");
}

#[test]
fn files_from_a_windows_editor_or_checkout_work() {
    let sandbox = Sandbox::copy_of(".");
    for (path, content) in sandbox.files() {
        let text = String::from_utf8(content).unwrap().replace('\n', "\r\n");
        match path.extension().unwrap().to_str().unwrap() {
            "json" | "toml" => std::fs::write(path, format!("\u{feff}{text}")).unwrap(),
            "snap" => std::fs::write(path, text).unwrap(),
            _ => {}
        }
    }
    let before = sandbox.files();
    sandbox.run(&["check", "--accept"]).exits(0);
    sandbox.run(&["list"]).exits(0).never_says("unverified");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn the_repositorys_schema_file_is_current() {
    let kept: serde_json::Value = include_str!("../../../webmint.schema.json").parse().unwrap();
    assert_eq!(Sandbox::empty().run(&["schema"]).exits(0).json(), kept, "run `webmint schema --write`");
}
