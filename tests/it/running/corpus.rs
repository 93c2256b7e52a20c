//! Specs on real saved responses.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Sandbox, column, corpus};

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn run(sandbox: &Sandbox, spec: &str, page: &Path) -> Value {
    sandbox.run(&["run", spec, "--from-file", page.to_str().unwrap()]).exits(0).never_says("unconvertible").json()
}

#[test]
#[ignore = "needs WEBMINT_CORPUS"]
fn corpus_listings_give_chromiums_rows() {
    let folders = fs::read_dir(corpus()).unwrap().map(|entry| entry.unwrap().path());
    let listings: Vec<_> = folders.filter(|folder| folder.join("expected.json").exists()).collect();
    assert!(!listings.is_empty());
    for folder in listings {
        let rows = run(&Sandbox::empty(), folder.join("spec.json").to_str().unwrap(), &folder.join("page.html"));
        assert!(rows == read(&folder.join("expected.json")), "{}", folder.display());
    }
}

#[test]
#[ignore = "needs WEBMINT_CORPUS"]
fn corpus_pages_fit_the_bundled_specs() {
    let sandbox = Sandbox::copy_of(".");
    let pairs = [
        ("hn_github_posts", "hackernews_front", &["title", "author"][..]),
        ("arxiv_recent", "arxiv_list", &["url"]),
        ("github_trending", "github_trending", &["url", "description", "language"]),
        ("books_scrape", "books_toscrape_catalogue", &["title", "availability"]),
    ];
    for (spec, page, fields) in pairs {
        let rows = run(&sandbox, spec, &corpus().join(page).join("page.html"));
        for field in fields {
            assert_eq!(
                column(&rows, field),
                column(&read(&corpus().join(page).join("expected.json")), field),
                "{spec}"
            );
        }
    }
}

#[test]
#[ignore = "needs WEBMINT_CORPUS"]
fn corpus_json_responses_give_their_own_values() {
    // Each field is checked against the same value, found by JSON pointer.
    let cases = [
        ("chicago_council_meetings_json", "data", "/data", &[("body", "/body"), ("$.meetingId", "/meetingId")][..]),
        (
            "github_search_repositories_json",
            "$.items[*]",
            "/items",
            &[("id", "/id"), ("owner.login", "/owner/login"), ("fork", "/fork")],
        ),
        (
            "pbc_chicago_events_json",
            ".",
            "",
            &[("title", "/title"), ("start", "/start"), ("className.0", "/className/0")],
        ),
    ];
    let sandbox = Sandbox::empty();
    for (folder, items_path, items_pointer, fields) in cases {
        let field_paths: serde_json::Map<_, _> =
            fields.iter().map(|(path, pointer)| (pointer.to_string(), json!(path))).collect();
        let http = json!({"items_path": items_path, "field_paths": field_paths});
        sandbox.write(
            "api.json",
            json!({"name": "api", "kind": "http", "url_template": "https://api.example/", "http": http}).to_string(),
        );
        let page = corpus().join(folder).join("page.json");
        let (rows, response) = (run(&sandbox, "api.json", &page), read(&page));
        let items = response.pointer(items_pointer).unwrap().as_array().unwrap();
        assert!(items.len() > 20);
        for (_, pointer) in fields {
            let wanted: Value = items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect();
            assert_eq!(column(&rows, pointer), wanted, "{folder}");
        }
    }
}
