use std::io::Read;
use std::sync::Barrier;

use serde_json::json;

use crate::support::{Reply, Sandbox, Site};

const ARTICLE: &str = "<title> On  mugs </title><nav><a href=/>Home</a></nav><h1>Mugs</h1><script>track()</script>\
                       <p>A mug is a cup with straight sides, for <a href=/tea>tea</a> or for café au lait.";

#[test]
fn items_keep_their_order_and_one_failure_costs_nothing() {
    let site = Site::serve(|hit| match hit.path() {
        "/article" => Reply::html(ARTICLE),
        "/moved" => Reply::redirect("/article"),
        "/notes" => Reply::new("text/plain; charset=latin1", b"<b> caf\xe9".to_vec()),
        "/paper" => Reply::new("application/pdf", "%PDF"),
        "/blank" => Reply::html("<p> </p>"),
        _ => Reply::not_found(),
    });
    let urls = ["/gone", "/moved", "/paper", "/notes", "/blank"].map(|path| site.url(path));
    let mut arguments = vec!["extract", "not a url"];
    arguments.extend(urls.iter().map(String::as_str));
    let items = Sandbox::empty().run(&arguments).exits(3).json();
    let states: Vec<_> = items.as_array().unwrap().iter().map(|item| item["state"].as_str().unwrap()).collect();
    assert_eq!(states, ["error", "not_found", "ok", "error", "ok", "error"]);
    let expected = json!({
        "url": urls[1],
        "state": "ok",
        "title": "On mugs",
        "final_url": site.url("/article"),
        "content": "Mugs\n\nA mug is a cup with straight sides, for tea or for café au lait.",
        "truncated": false,
    });
    assert_eq!(items[2], expected);
    assert_eq!(items[4]["content"], "<b> café");
    assert!(items[3]["error"].as_str().unwrap().contains("application/pdf"));
    assert!(items[1].get("content").is_none());
}

#[test]
fn the_budget_counts_characters_and_reports_the_cut() {
    let site = Site::serve(|_| Reply::html("<p>ééééé"));
    let sandbox = Sandbox::empty();
    sandbox.write("webmint.toml", "[extract]\nmax_chars = 4");
    let cut = sandbox.run(&["extract", &site.url("/")]).exits(0).json();
    assert_eq!((&cut[0]["content"], &cut[0]["truncated"]), (&json!("éééé"), &json!(true)));
    let whole = sandbox.run(&["extract", &site.url("/"), "--max-chars", "5"]).exits(0).json();
    assert_eq!((&whole[0]["content"], &whole[0]["truncated"]), (&json!("ééééé"), &json!(false)));
}

#[test]
fn pages_load_at_the_same_time() {
    let all_here = Barrier::new(3);
    let site = Site::serve(move |_| {
        all_here.wait();
        Reply::html(ARTICLE)
    });
    Sandbox::empty().run(&["extract", &site.url("/a"), &site.url("/b"), &site.url("/c")]).exits(0);
}

#[test]
fn a_page_that_hangs_meets_the_time_limit() {
    let site = Site::serve(|hit| match hit.path() {
        "/hangs" => Reply::raw(|socket| socket.read(&mut [0]).map(drop)),
        _ => Reply::html(ARTICLE),
    });
    let sandbox = Sandbox::empty();
    sandbox.write("webmint.toml", "[extract]\ntimeout_secs = 3");
    let items = sandbox.run(&["extract", &site.url("/hangs"), &site.url("/")]).exits(3).says("under [extract]").json();
    assert_eq!((&items[0]["state"], &items[1]["state"]), (&json!("error"), &json!("ok")));
}

#[test]
fn text_keeps_what_the_layout_means() {
    let page = "<table><tr><th>Item<th>Debit<th>Credit<tr><td rowspan=2>Pay<td><td>2000<tr><td>a|b<td>5\
                <tr><td colspan=2>Sum<td>2005</table><p>Now <del>$20</del><ins>$15</ins> for 10<sup>6</sup>\
                <div hidden id=S:1>Streamed</div><div hidden>Secret</div>";
    let site = Site::serve(move |_| Reply::html(page));
    let read = |format| Sandbox::empty().run(&["extract", &site.url("/"), "--format", format]).exits(0).json();
    assert_eq!(
        read("text")[0]["content"],
        "Item\tDebit\tCredit\nPay\t\t2000\n\ta|b\t5\nSum\t\t2005\n\nNow ~~$20~~$15 for 10^6\n\nStreamed"
    );
    let markdown = read("markdown")[0]["content"].as_str().unwrap().to_owned();
    for part in ["| Pay | | 2000 |", "| | a\\|b | 5 |", "| Sum | | 2005 |", "~~\\$20~~\\$15 for 10^6"] {
        assert!(markdown.contains(part), "no {part} in\n{markdown}");
    }
}
