//! What the browser waits for, and what it gives back.

use std::time::Duration;

use serde_json::json;

use super::{Bench, app, app_with, names, silence};
use crate::support::{Reply, Site};

#[test]
fn a_scripted_page_is_recorded_and_then_checked_with_no_browser() {
    let site = Site::serve(|hit| match hit.path() {
        "/rows" => Reply::json(&json!(["Ærø", "東京"])),
        _ => app("(await (await fetch('/rows')).json()).forEach(add)"),
    });
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["Ærø", "東京"]);

    bench.run(&["record", "list"]).exits(0);
    bench.write("webmint.toml", "[browser]\npath = 'no-such-browser'");
    bench.run(&["check", "--accept"]).exits(0);
    assert!(bench.read("snapshots/list__default.snap").contains("東京"));
}

#[test]
fn a_page_in_another_charset_is_decoded_once() {
    let page = b"<meta charset=windows-1252><li><b>caf\xe9</b><script>document.write('<li><b>\\ud83d</b>')</script>";
    let site =
        Site::serve(|hit| if hit.path() == "/" { Reply::html(*page) } else { Reply::html("<li><b>café £5</b>") });
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({"render": "browser"}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["café", "\u{fffd}"]);
    bench.list(&site.url("/undeclared"), json!({"render": "browser"}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["café £5"]);
}

#[test]
fn rows_that_come_in_several_requests_are_all_waited_for() {
    let site = Site::serve(|hit| match hit.query("part") {
        Some(part) => {
            std::thread::sleep(Duration::from_millis(if part == "2" { 2500 } else { 0 }));
            Reply::json(&json!(part))
        }
        None => app(
            "for (const part of [1, 2, 3]) { add(await (await fetch('/rows?part=' + part)).json()); await pause(900) }",
        ),
    });
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["1", "2", "3"]);
}

#[test]
fn a_list_whose_last_part_fails_or_hangs_is_partial() {
    let site = Site::serve(|hit| match (hit.path(), hit.query("part").as_deref()) {
        ("/rows", Some("1")) => Reply::json(&json!("1")),
        ("/rows", Some("fails")) => Reply::html("").status(500),
        ("/rows", _) => silence(),
        _ => app(
            "for (const part of [1, location.pathname.slice(1)]) add(await (await fetch('/rows?part=' + part)).json())",
        ),
    });
    let bench = Bench::new("[browser]\nwait_secs = 3");
    for (page, reason) in [("/fails", "that failed (HTTP 500)"), ("/hangs", "still waiting for")] {
        bench.list(&site.url(page), json!({}));
        assert_eq!(names(&bench.run(&["run", "list"]).exits(3).says("partial").says(reason)), ["1"]);
    }
    bench.list(&site.url("/hangs"), json!({"wait_selector": "li"}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["1"]);
}

#[test]
fn clocks_polling_and_unread_answers_do_not_keep_a_page_from_being_ready() {
    let script =
        "add('a'); setInterval(() => clock.textContent = Date.now(), 30); setInterval(() => fetch('/poll'), 700);
        new Worker(URL.createObjectURL(new Blob(['1']))); new EventSource('/events')";
    let site = Site::serve(|hit| match hit.path() {
        "/poll" => Reply::json(&json!({})).header("Cache-Control", "no-store"),
        "/events" => silence(),
        _ => app_with("<p id=clock></p>", script),
    });
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["a"]);
}

#[test]
fn rows_that_never_come_are_drift() {
    let site = Site::serve(|_| app(""));
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({}));
    bench.run(&["run", "list"]).exits(1);
}

#[test]
fn dialogs_popups_downloads_and_heavy_resources_do_not_get_in_the_way() {
    let body = "<style>@font-face { font-family: f; src: url(/font) } * { font-family: f }</style><img src=/image>
        <video src=/video autoplay muted></video><a id=file href=/file download=gift.txt>file</a>
        <button onclick='const popup = window.open(`/popup`); alert(1);
            const timer = setInterval(() => popup.closed && (add(`closed`), clearInterval(timer)), 50)'>go</button>";
    let site = Site::serve(|hit| match hit.path() {
        "/" => app_with(body, "alert(1); add(String(confirm('Buy?'))); add(String(prompt())); file.click()"),
        _ => Reply::new("text/plain", "x"),
    });
    let bench = Bench::new("");
    let steps = json!({"actions": [{"type": "click", "selector": "button"}], "wait_selector": "li + li + li"});
    bench.list(&site.url("/"), steps);
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["false", "null", "closed"]);
    assert!(
        !site.pages().iter().any(|page| ["/image", "/font", "/video"].contains(&page.as_str())),
        "{:?}",
        site.pages()
    );
    assert!(!bench.home().join("Downloads/gift.txt").exists());
}

#[test]
fn each_kind_of_answer_has_its_state_in_the_browser() {
    let site = Site::serve(|hit| match hit.path() {
        "/gone" => Reply::html("").status(404),
        "/busy" => Reply::html("<p>Slow down").status(429).header("Retry-After", "120"),
        "/loop" => Reply::redirect("/loop"),
        "/file" => Reply::new("application/zip", "PK"),
        "/cut" => Reply::raw(|socket| {
            let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 9999\r\n\r\n";
            std::io::Write::write_all(socket, format!("{head}{}", "<li>row".repeat(300)).as_bytes())
        }),
        "/huge" => app("add('x'.repeat(2e6))"),
        "/moves" => app("await pause(300); location = '/gone'"),
        _ => Reply::json(&json!({"a": "<é>"})),
    });
    let bench = Bench::new("[network]\nmax_response_mib = 1");
    let fetch = |path| bench.run(&["fetch", &site.url(path), "--render", "browser"]);
    assert_eq!(fetch("/gone").exits(3).json()["state"], "not_found");
    assert_eq!(fetch("/moves").exits(3).json()["state"], "not_found");
    assert_eq!(fetch("/busy").exits(3).json()["retry_after_secs"], 120);
    fetch("/loop").exits(3).says("max_redirects");
    fetch("/file").exits(3).says("download");
    fetch("/cut").exits(3).says("ERR_CONTENT_LENGTH_MISMATCH");
    fetch("/huge").exits(3).says("max_response_mib");
    assert_eq!(fetch("/data").exits(0).json()["content"], r#"{"a":"<é>"}"#);
}
