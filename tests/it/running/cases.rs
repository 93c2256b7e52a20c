//! Small pages whose rows are Chromium's, through the whole binary.

use serde_json::Value;

use crate::support::Sandbox;

#[test]
fn rows_equal_chromiums() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../../src/html/tests/cases.json")).unwrap();
    assert!(cases.len() >= 40);
    let sandbox = Sandbox::empty();
    for case in cases {
        sandbox.write("case.json", case["spec"].to_string());
        sandbox.write("page.html", case["html"].as_str().unwrap());
        let rows = sandbox.run(&["run", "case.json", "--from-file", "page.html"]).exits(0).json();
        assert_eq!(rows, case["rows"], "{}", case["spec"]["name"]);
    }
}
