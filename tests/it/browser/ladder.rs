//! When a retrieval climbs to a browser, and when it does not.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::{Bench, app, attempts, names};
use crate::support::{Reply, Site, corpus};

const NO_BROWSER: &str = "[browser]\npath = 'no-such-browser'";
const SENTENCE: &str = "Here is a sentence that is long enough for the page to count as having content.";

fn challenge(script: &str) -> Reply {
    Reply::html(format!("<title>Just a moment...</title><script>{script}</script>")).header("cf-mitigated", "challenge")
}

#[test]
fn a_shell_climbs_and_its_host_is_remembered() {
    let site = Site::serve(|_| app(&format!("add('{SENTENCE}')")));
    let bench = Bench::new("[network]\nconcurrency = 1");
    let page = bench.run(&["fetch", &site.url("/")]).exits(0).says(SENTENCE).json();
    assert_eq!(attempts(&page), ["http ok", "browser ok"]);
    assert_eq!((&page["level"], &page["memory"]["level"]), (&json!("browser"), &json!("browser")));

    bench.list(
        &site.url("/{n}"),
        json!({"input_schema": {"properties": {"n": {"type": "integer"}}, "required": ["n"]}}),
    );
    bench.write("inputs", "{\"n\": 1}\n{\"n\": 2}\n{\"n\": 3}\n");
    bench.run(&["run", "list", "--batch", "inputs", "--jobs", "1"]).exits(0);
    assert_eq!(site.pages(), ["/", "/", "/1", "/1", "/2", "/3"]);
}

#[test]
fn a_rate_limit_an_error_and_json_never_climb() {
    let site = Site::serve(|hit| match hit.path() {
        "/busy" => app("").status(429).header("Retry-After", "600"),
        "/check" => challenge("").status(429),
        "/gone" => app("").status(404),
        _ => Reply::json(&json!({"html": "<script>"})),
    });
    let bench = Bench::new(NO_BROWSER);
    for (path, attempt) in [
        ("/busy", "http rate_limited"),
        ("/check", "http challenge"),
        ("/gone", "http not_found"),
        ("/data", "http ok"),
    ] {
        assert_eq!(attempts(&bench.run(&["fetch", &site.url(path)]).json()), [attempt]);
    }
}

#[test]
fn a_transient_failure_is_retried_in_the_browser_but_not_after_an_action() {
    let seen = AtomicUsize::new(0);
    let site = Site::serve(move |hit| match hit.path() {
        "/" if seen.fetch_add(1, Ordering::SeqCst) == 0 => Reply::html("busy").status(502),
        "/" => Reply::html(SENTENCE),
        "/form" => Reply::html("<form method=post action=/order><button>Order</button></form>"),
        _ => Reply::html("busy").status(502),
    });
    let bench = Bench::new("");
    let page = bench.run(&["fetch", &site.url("/"), "--render", "browser"]).exits(0).json();
    assert_eq!(attempts(&page), ["browser error", "browser ok"]);
    bench.list(&site.url("/form"), json!({"actions": [{"type": "click", "selector": "button"}]}));
    bench.run(&["run", "list"]).exits(3).says("HTTP 502");
    assert_eq!(site.hits().iter().filter(|hit| hit.method == "POST").count(), 1);
}

#[test]
fn with_no_browser_a_shell_is_an_error_and_a_plain_page_still_drifts() {
    let site = Site::serve(|hit| match hit.path() {
        "/shell" => app("add('a')"),
        "/wall" => challenge(""),
        _ => Reply::html(format!("<script>track()</script><p>{}", SENTENCE.repeat(20))),
    });
    let bench = Bench::new(NO_BROWSER);
    bench.list(&site.url("/shell"), json!({}));
    bench.run(&["run", "list"]).exits(3).says("no browser");
    bench.list(&site.url("/redesigned"), json!({}));
    bench.run(&["run", "list"]).exits(1).never_says("no browser");
    assert_eq!(bench.run(&["fetch", &site.url("/wall")]).exits(3).json()["state"], "challenge");
}

#[test]
fn a_check_that_any_browser_passes_gives_way_to_the_page() {
    let site = Site::serve(|hit| match hit.header("cookie") {
        Some(_) => Reply::html("<li><b>inside</b>"),
        None => challenge("setTimeout(() => { document.cookie = 'ok=1'; location.reload() }, 2500)").status(403),
    });
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["inside"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_headed_level_is_used_only_where_configured() {
    let site = Site::serve(|hit| match hit.header("user-agent") {
        Some(agent) if agent.contains(" Chrome/") => Reply::html(SENTENCE),
        _ => challenge(""),
    });
    let bench = Bench::new("");
    let page = bench.run(&["fetch", &site.url("/")]).exits(3).json();
    assert_eq!(attempts(&page), ["http challenge", "browser challenge"]);
    assert_eq!(attempts(&bench.run(&["fetch", &site.url("/"), "--headed"]).exits(0).json()), ["headed ok"]);

    bench.write("webmint.toml", "[browser]\nheaded_fallback = true");
    let page = bench.run(&["fetch", &site.url("/")]).exits(0).json();
    assert_eq!(attempts(&page), ["http challenge", "browser challenge", "headed ok"]);
    assert_eq!(page["level"], "headed");
    super::processes::assert_nothing_is_left(&bench);
}

#[test]
fn a_preset_gives_defaults_and_arguments_win() {
    let site = Site::serve(|_| Reply::html(SENTENCE));
    let bench = Bench::new("[presets.slow]\nrender = 'browser'\nwait_selector = 'body'");
    let url = site.url("/");
    assert_eq!(bench.run(&["fetch", &url, "--preset", "slow"]).exits(0).json()["level"], "browser");
    assert_eq!(bench.run(&["fetch", &url, "--preset", "slow", "--render", "http"]).exits(0).json()["level"], "http");
    bench.run(&["fetch", &url, "--preset", "slwo"]).exits(2).says("slow");
    bench.run(&["fetch", &url, "--profile", "me", "--render", "http"]).exits(2).says("need a browser");
}

#[test]
#[ignore = "reads WEBMINT_CORPUS"]
fn corpus_block_pages_are_still_challenges_in_the_browser() {
    let bench = Bench::new("");
    let mut blocks = 0;
    for folder in corpus().read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let source = std::fs::read(folder.join("source.json")).unwrap_or_default();
        if serde_json::from_slice::<serde_json::Value>(&source).is_ok_and(|source| source["kind"] == "block") {
            let page = std::fs::read(folder.join("page.html")).unwrap();
            let policy = "default-src 'none'; sandbox";
            let site = Site::serve(move |_| Reply::html(page.clone()).header("Content-Security-Policy", policy));
            let page = bench.run(&["fetch", &site.url("/")]).exits(3).json();
            assert_eq!(attempts(&page), ["http challenge", "browser challenge"], "{}", folder.display());
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}
