use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Outcome, Reply, Sandbox, Site, corpus};

/// The endpoint is exempt from the URL policy, so these tests do not allow private addresses.
fn search(site: &Site, arguments: &[&str]) -> Outcome {
    let sandbox = Sandbox::empty().without_env("WEBMINT_ALLOW_PRIVATE_URLS");
    sandbox.env("WEBMINT_SEARCH_URL", &site.url("/html/")).run(&[&["search"], arguments].concat())
}

fn answering(status: u16, body: impl Into<Vec<u8>>) -> Site {
    let body = body.into();
    Site::serve(move |_| Reply::html(body.clone()).status(status))
}

fn result(class: &str, link: &str, snippet: &str) -> String {
    format!(
        "<div class='result {class}'><h2><a class=result__a href='{link}'>A <b>mug</b></a></h2>\
         <a class=result__snippet>{snippet}</a></div>"
    )
}

fn many(count: usize) -> String {
    (0..count).map(|index| result("", &format!("https://shop.example/{index}"), "")).collect()
}

fn urls(search: &Value) -> Vec<&str> {
    search["results"].as_array().unwrap().iter().map(|result| result["url"].as_str().unwrap()).collect()
}

#[test]
fn links_are_unwrapped_and_merged_and_adverts_dropped() {
    let page = [
        result("result--ad", "https://advert.example/", "buy"),
        result("", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1", "buy"),
        result("", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fq%3Da%2526b%23top&amp;rut=1", ""),
        result("", "https://a.example/?q=a%26b#end", "  blue\n mugs "),
        result("", "/l/?uddg=javascript%3Aalert(1)", "script"),
        result("", "https://b.example/l/?uddg=https%3A%2F%2Fc.example", &"long ".repeat(200)),
        "<div class=no-results>No more results.</div>".into(),
    ];
    let found = search(&answering(200, page.concat()), &["mug"]).exits(0).json();
    assert_eq!(urls(&found), ["https://a.example/?q=a%26b", "https://b.example/l/?uddg=https%3A%2F%2Fc.example"]);
    let first = json!({"position": 1, "title": "A mug", "url": "https://a.example/?q=a%26b", "snippet": "blue mugs"});
    assert_eq!((&found["state"], &found["results"][0]), (&json!("ok"), &first));
    assert_eq!(found["results"][1]["snippet"].as_str().unwrap().chars().count(), 401);
}

#[test]
fn the_query_and_settings_go_in_a_form() {
    let site = answering(200, many(1));
    search(&site, &["tea & mugs", "!w", "--region", "fr-fr", "--safe-search", "off"]).exits(0);
    let hit = &site.hits()[0];
    assert_eq!((hit.method.as_str(), hit.body.as_str()), ("POST", "q=tea+%26+mugs+%22%21w%22&b=&kl=fr-fr&kp=-2"));
    search(&site, &[" "]).exits(2);
    search(&site, &[&"a".repeat(500)]).exits(2).says("499");
}

#[test]
fn there_are_ten_results_at_most() {
    let site = answering(200, many(30));
    assert_eq!(urls(&search(&site, &["mug", "--limit", "50"]).json()).len(), 10);
    assert_eq!(urls(&search(&site, &["mug", "--limit", "3"]).json()).len(), 3);
}

#[test]
fn only_the_site_can_say_that_there_are_no_results() {
    for (status, body, state, code) in [
        (200, "<div class=result><div class=no-results>No results.</div></div>", "empty", 0),
        (200, "<main><article><a href=https://a.example>A mug</a></article></main>", "drift", 1),
        (202, "<p>Please wait.", "challenge", 3),
        (500, "<p>Oops.", "error", 3),
    ] {
        let site = answering(status, body);
        assert_eq!(search(&site, &["mug"]).exits(code).json()["state"], state);
        assert_eq!(site.hits().len(), 1, "a POST is never sent twice");
    }
}

#[test]
fn an_endless_response_is_read_for_one_mebibyte() {
    for (count, state) in [(10, "ok"), (3, "partial"), (0, "error")] {
        let site = Site::serve(move |_| {
            Reply::raw(move |socket| {
                write!(socket, "HTTP/1.1 200 OK\r\n\r\n{}", many(count))?;
                loop {
                    socket.write_all(&[b' '; 1 << 14])?;
                }
            })
        });
        let found = search(&site, &["mug"]).json();
        assert_eq!((found["state"].as_str().unwrap(), urls(&found).len()), (state, count));
    }
}

#[test]
#[ignore = "needs WEBMINT_CORPUS"]
fn corpus_search_pages_give_their_results() {
    let read = |name: &str, file: &str| std::fs::read(corpus().join(name).join(file)).unwrap();
    for name in ["duckduckgo_html_results", "duckduckgo_html_results_ads"] {
        let expected: Vec<Value> = serde_json::from_slice(&read(name, "expected.json")).unwrap();
        let found = search(&answering(200, read(name, "page.html")), &["anything"]).exits(0).json();
        assert_eq!(urls(&found).len(), 10);
        for (result, row) in found["results"].as_array().unwrap().iter().zip(&expected) {
            let link = url::Url::parse(row["url"].as_str().unwrap()).unwrap();
            let target =
                link.query_pairs().find(|(key, _)| key == "uddg").map_or(link.to_string(), |pair| pair.1.into());
            assert_eq!((&result["title"], &result["url"]), (&row["title"], &json!(target)));
            assert!(
                row["snippet"].as_str().unwrap().starts_with(result["snippet"].as_str().unwrap().trim_end_matches('…'))
            );
        }
    }
    for status in [200, 202] {
        let site = answering(status, read("duckduckgo_anomaly_block", "page.html"));
        assert_eq!(search(&site, &["anything"]).exits(3).json()["state"], "challenge");
    }
}
