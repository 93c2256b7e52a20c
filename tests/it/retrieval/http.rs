//! The HTTP level, through `webmint fetch`: states, retries and content.

use std::io::Write;
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Outcome, Reply, Sandbox, Site, corpus};

pub const PAGE: &str = "<title>Shop</title><h1>Mugs</h1><p>See the <a href='/blue'>blue mug</a>.";

pub fn fetch(sandbox: &Sandbox, url: &str) -> Outcome {
    sandbox.run(&["fetch", url, "--render", "http"])
}

/// A site that gives `failure` so many times, and then the page.
fn recovering(times: usize, failure: fn() -> Reply) -> Site {
    let seen = AtomicUsize::new(0);
    Site::serve(move |_| if seen.fetch_add(1, Ordering::SeqCst) < times { failure() } else { Reply::html(PAGE) })
}

fn attempts(page: &Value) -> Vec<&str> {
    page["attempts"].as_array().unwrap().iter().map(|attempt| attempt["state"].as_str().unwrap()).collect()
}

#[test]
fn a_page_comes_as_markdown_text_or_html() {
    let site = Site::serve(|hit| if hit.path() == "/" { Reply::redirect("/mugs") } else { Reply::html(PAGE) });
    let sandbox = Sandbox::empty();
    let mut page = sandbox.run(&["fetch", &site.url("/")]).exits(0).json();
    page["attempts"][0]["ms"] = json!(0);
    let expected = json!({
        "state": "ok", "url": site.url("/mugs"), "status": 200, "level": "http", "reason": null,
        "retry_after_secs": null, "content_type": "text/html", "title": "Shop",
        "content": format!("# Mugs\n\nSee the [blue mug]({}).", site.url("/blue")), "truncated": false,
        "attempts": [{"level": "http", "state": "ok", "status": 200, "reason": null, "ms": 0}],
        "memory": {"level": "http", "concurrency": 8, "delay_ms": 0, "paused_ms": 0},
    });
    assert_eq!(page, expected);
    let content = |format| sandbox.run(&["fetch", &site.url("/"), "--format", format]).json()["content"].take();
    assert_eq!([content("text"), content("html")], ["Mugs\n\nSee the blue mug.", PAGE]);
    assert!(site.hits()[0].header("user-agent").unwrap().starts_with("webmint/"));
}

#[test]
fn each_kind_of_answer_has_its_state() {
    let site = Site::serve(|hit| match hit.path() {
        "/gone" => Reply::html(PAGE).status(410),
        "/forbidden" => Reply::html(PAGE).status(403),
        "/check" => Reply::html("<script>window._cf_chl_opt={}</script>").status(202),
        "/login" => Reply::html("<h1>Log in</h1><form><input type=password></form>"),
        _ => Reply::html("<h1>What is a captcha?</h1><p>It asks you to verify you are human."),
    });
    let expected = [
        ("/gone", "not_found", 3),
        ("/forbidden", "error", 3),
        ("/check", "challenge", 3),
        ("/login", "needs_interaction", 3),
        ("/article", "ok", 0),
    ];
    for (path, state, code) in expected {
        assert_eq!(attempts(&fetch(&Sandbox::empty(), &site.url(path)).exits(code).json()), [state], "{path}");
    }
}

#[test]
fn a_transient_failure_is_retried_a_few_times() {
    let sandbox = Sandbox::empty();
    let overloaded = recovering(2, || Reply::html("busy").status(502));
    assert_eq!(attempts(&fetch(&sandbox, &overloaded.url("/")).exits(0).json()), ["error", "error", "ok"]);
    let hanging_up = recovering(1, || Reply::raw(|_| Ok(())));
    assert_eq!(attempts(&fetch(&sandbox, &hanging_up.url("/")).exits(0).json()), ["error", "ok"]);
    let down = recovering(9, || Reply::html("down").status(503));
    assert_eq!(attempts(&fetch(&sandbox, &down.url("/")).exits(3).says("HTTP 503").json()), ["error"; 3]);
}

#[test]
fn a_short_rate_limit_is_waited_out() {
    let site = recovering(1, || Reply::html("slow down").status(429).header("Retry-After", "1"));
    let started = Instant::now();
    let page = Sandbox::empty().run(&["fetch", &site.url("/")]).exits(0).json();
    assert!(started.elapsed() >= Duration::from_secs(1));
    assert_eq!(attempts(&page), ["rate_limited", "ok"]);
    assert_eq!(page["memory"], json!({"level": "http", "concurrency": 4, "delay_ms": 187, "paused_ms": 0}));
}

#[test]
fn a_long_rate_limit_stops_with_the_time_to_wait() {
    let site = Site::serve(|_| {
        let reply = Reply::html("slow down").status(429).header("Date", "Mon, 01 Jan 2024 00:00:00 GMT");
        reply.header("Retry-After", "Mon, 01 Jan 2024 01:00:00 GMT")
    });
    let page = Sandbox::empty().run(&["fetch", &site.url("/")]).exits(3).json();
    assert_eq!((attempts(&page), &page["retry_after_secs"]), (vec!["rate_limited"], &json!(3600)));
    assert!(page["memory"]["paused_ms"].as_u64().unwrap() > 3_000_000);
}

#[test]
fn no_cookie_is_kept() {
    let site = Site::serve(|_| Reply::html(PAGE).header("Set-Cookie", "visit=1"));
    let sandbox = Sandbox::empty();
    fetch(&sandbox, &site.url("/")).exits(0).never_says("visit=1");
    fetch(&sandbox, &site.url("/")).exits(0);
    assert_eq!(site.hits()[1].header("cookie"), None);
}

#[test]
fn a_server_that_does_not_speak_tls_is_an_error() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().flatten().for_each(|mut socket| drop(socket.write_all(b"hello\n"))));
    fetch(&Sandbox::empty(), &url).exits(3).says("could not get an answer from 127.0.0.1");
}

#[test]
fn a_bad_url_is_a_usage_error() {
    fetch(&Sandbox::empty(), "shop.example/mugs").exits(2).says("start it with https://");
}

#[test]
#[ignore = "needs WEBMINT_CORPUS"]
fn corpus_pages_have_their_state_and_some_text() {
    let site =
        Site::serve(|hit| Reply::html(std::fs::read(corpus().join(&hit.path()[1..]).join("page.html")).unwrap()));
    let folders = std::fs::read_dir(corpus()).unwrap().map(|folder| folder.unwrap().path());
    for folder in folders.filter(|folder| folder.join("page.html").exists()) {
        let source: Value = serde_json::from_slice(&std::fs::read(folder.join("source.json")).unwrap()).unwrap();
        let page = fetch(&Sandbox::empty(), &site.url(&format!("/{}", folder.file_name().unwrap().display()))).json();
        assert_eq!(page["state"], if source["kind"] == "block" { "challenge" } else { "ok" }, "{folder:?}");
    }
    assert!(!site.hits().is_empty());
}
