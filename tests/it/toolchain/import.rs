//! `import`, on tools as webmint 0.1 stored them.

use serde_json::{Value, json};

use crate::support::{Reply, Sandbox, Site, column, listing};

const TOOLS: &str = "../home/.hermes/webmint/tools";

fn old_tool(sandbox: &Sandbox, name: &str, more: Value) {
    let mut tool = json!({
        "name": name, "kind": "dom", "task": "List the shop", "site": "shop.example", "effect": "read", "version": 1,
        "url_template": "https://shop.example/?q={query}", "input_schema": {"properties": {"query": {"type": "string"}}},
        "item_selector": "li", "fields": {"name": "a", "url": "a@href"}, "limit": null, "wait_selector": "",
    });
    tool.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    sandbox.write(&format!("{TOOLS}/{name}/tool.json"), tool.to_string());
    sandbox
        .write(&format!("{TOOLS}/{name}/meta.json"), r#"{"verified": true, "example_params": {"query": "red mug"}}"#);
}

#[test]
fn what_the_old_version_assumed_is_written_out() {
    let sandbox = Sandbox::project();
    old_tool(&sandbox, "shop", json!({"scroll": true, "confidence": 0.9}));
    let original = sandbox.read(&format!("{TOOLS}/shop/tool.json"));
    sandbox.run(&["import"]).exits(0).says("webmint record shop query='red mug'").says("ignored it: `confidence`");
    assert_eq!(sandbox.read(&format!("{TOOLS}/shop/tool.json")), original);

    let spec = sandbox.json("specs/shop.json");
    let settings = ["$schema", "render", "wait_ms", "scroll"].map(|key| spec[key].clone());
    assert_eq!(json!(settings), json!(["../webmint.schema.json", "browser", 1200, true]));
    sandbox.write("../page.html", listing(&(0..30).map(|number| number.to_string()).collect::<Vec<_>>()));
    let rows = sandbox.run(&["run", "shop", "--from-file", "../page.html"]).exits(0).json();
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]["url"]), (25, &json!("/item/0")));
    sandbox.run(&["fmt", "--check"]).exits(0);
}

#[test]
fn an_endpoints_tool_makes_its_request_without_the_cookie() {
    let site = Site::serve(|hit| Reply::json(&json!({"data": {"hits": [{"title": hit.body}]}})));
    let sandbox = Sandbox::project();
    let http = json!({
        "method": "post", "headers": {"Cookie": "id=hunter2", "X-Client": "web"}, "body_template": "{\"q\": \"{query}\"}",
        "items_path": "data.hits", "field_paths": {"title": "title"},
    });
    let more =
        json!({"kind": "http", "url_template": site.url("/api"), "fields": {}, "item_selector": "", "http": http});
    old_tool(&sandbox, "api", more);
    sandbox.run(&["import", "../home/.hermes"]).exits(0).says("`Cookie` is left out").never_says("hunter2");
    let rows = sandbox.run(&["run", "api", "query=mug"]).exits(0).json();
    assert_eq!(serde_json::from_str::<Value>(rows[0]["title"].as_str().unwrap()).unwrap(), json!({"q": "mug"}));
    let hit = &site.hits()[0];
    assert_eq!((hit.method.as_str(), hit.header("x-client"), hit.header("cookie")), ("POST", Some("web"), None));
}

#[test]
fn a_broken_tool_does_not_hold_back_the_others() {
    let sandbox = Sandbox::project();
    old_tool(&sandbox, "bad", json!({"item_selector": "li:visible"}));
    old_tool(&sandbox, "my__shop_", json!({}));
    sandbox.write(&format!("{TOOLS}/torn/tool.json"), "{");
    let tools = &sandbox.run(&["import", "--format", "json"]).exits(0).json()["tools"];
    assert_eq!(column(tools, "status"), json!(["skipped", "imported", "skipped"]));
    assert_eq!(column(&sandbox.run(&["list", "--format", "json"]).json(), "name"), json!(["my_shop"]));
    sandbox.run(&["import", &format!("{TOOLS}/bad")]).exits(1).says("invalid-selector");
    sandbox.run(&["import", "specs"]).exits(2).says("holds no tools");
}

#[test]
fn a_second_import_replaces_an_edited_spec_only_with_force() {
    let sandbox = Sandbox::project();
    old_tool(&sandbox, "shop", json!({}));
    let sandbox = sandbox.env("HERMES_HOME", "../home/.hermes").env("HOME", "/nowhere");
    sandbox.run(&["import"]).exits(0);
    sandbox.run(&["import"]).exits(0).says("1 already here");
    sandbox.edit("specs/shop.json", "25", "50");
    sandbox.run(&["import"]).exits(1).says("--force");
    assert_eq!(sandbox.json("specs/shop.json")["limit"], 50);
    sandbox.run(&["import", "--force"]).exits(0);
    assert_eq!(sandbox.json("specs/shop.json")["limit"], 25);
}
