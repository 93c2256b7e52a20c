//! `tests/format1` is a project as format 1 wrote it. It is never regenerated: a later webmint must open it as it is.

use serde_json::json;

use crate::support::{Sandbox, column, repository};

const PROJECT: &str = "tests/format1";

#[test]
fn it_passes_check_unchanged_and_is_still_verified() {
    let sandbox = Sandbox::copy_of(PROJECT);
    let before = sandbox.files();
    sandbox.run(&["check"]).exits(0);
    let listed = sandbox.run(&["list", "--format", "json"]).exits(0).json();
    assert_eq!(column(&listed, "name"), json!(["flats", "kettles", "kettles_api", "kettles_app", "one_kettle"]));
    assert_eq!(column(&listed, "verified"), json!([true, true, true, true, true]));
    assert_eq!(listed[1]["cases"], json!(["default", "empty", "verify"]));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn recording_again_keeps_its_provenance() {
    let sandbox = Sandbox::copy_of(PROJECT);
    let before = sandbox.json("fixtures/kettles/meta.json");
    sandbox.run(&["record", "kettles", "--case", "more", "--from-file", "fixtures/kettles/verify/1.html"]).exits(0);
    let after = sandbox.json("fixtures/kettles/meta.json");
    assert_eq!((&after["minted"], &after["cases"]["default"]), (&before["minted"], &before["cases"]["default"]));
    assert_eq!(after["minted"]["by"], "induction");
}

#[test]
fn its_file_of_seen_rows_still_holds_them_back() {
    let sandbox = Sandbox::copy_of(PROJECT);
    std::fs::copy(repository().join(PROJECT).join("seen.json"), sandbox.path("seen.json")).unwrap();
    let new_rows = |case: &str| {
        let page = format!("fixtures/kettles/{case}/1.html");
        sandbox.run(&["run", "kettles", "--new-only", "seen.json", "--from-file", &page]).exits(0).json()
    };
    assert_eq!((new_rows("default"), new_rows("verify").as_array().unwrap().len()), (json!([]), 6));
}
