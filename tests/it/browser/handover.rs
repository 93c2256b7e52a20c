//! Pages that the MCP server leaves open.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{Bench, Started, app, app_with};
use crate::support::{Reply, Site};

struct Server {
    process: Started,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Server {
    fn start(bench: &Bench) -> Self {
        let mut process = Started::new(bench.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()));
        let replies = BufReader::new(process.child().stdout.take().unwrap()).lines();
        let mut server = Self { process, replies };
        let client = json!({"name": "test", "version": "1"});
        server.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        server
    }

    fn send(&mut self, message: Value) {
        writeln!(self.process.child().stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params}));
        let mut messages = self.replies.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message.get("id").is_some()).unwrap()["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    fn is_open(&mut self, page: &Value) -> bool {
        self.call("webmint_page_snapshot", json!({"page": page}))["state"] == "ok"
    }
}

#[test]
fn a_consent_wall_in_another_sites_frame_is_passed_for_one_page_only() {
    let manager = Site::serve(|_| Reply::html("<button onclick='parent.postMessage(1, `*`)'>Accept all</button>"));
    let frame = manager.url("/").replace("127.0.0.1", "localhost");
    let site = Site::serve(move |hit| match hit.header("cookie") {
        Some(_) => app("add('inside')"),
        None => app_with(
            &format!("<div id=consent style='margin: 90px'><iframe src={frame}></iframe></div>"),
            "onmessage = () => { document.cookie = 'consent=1'; location.reload() }",
        ),
    });
    let bench = Bench::new("[browser]\nwait_secs = 30");
    bench.list(&site.url("/"), json!({}));
    let mut server = Server::start(&bench);
    let wall = server.call("list", json!({}));
    assert_eq!(wall["state"], "needs_interaction", "{wall}");

    let page = &wall["page"];
    let look = server.call("webmint_page_snapshot", json!({"page": page}));
    let (_, rest) = look["snapshot"].as_str().unwrap().split_once(r#"button "Accept all" [ref="#).unwrap();
    server.call("webmint_page_act", json!({"page": page, "action": "click", "ref": rest.split(']').next()}));
    server.call("webmint_page_act", json!({"page": page, "action": "wait", "selector": "li"}));
    let found = server.call("webmint_page_extract", json!({"page": page, "name": "list"}));
    assert_eq!(found["rows"], json!([{"name": "inside"}]), "{found}");

    server.call("webmint_page_close", json!({"page": page}));
    assert!(!server.is_open(page));
    assert_eq!(server.call("list", json!({}))["state"], "needs_interaction");
    assert_eq!(server.process.finish().code, Some(0));
    #[cfg(target_os = "linux")]
    super::processes::assert_nothing_is_left(&bench);
}

#[test]
fn an_open_page_that_lacks_part_of_its_rows_says_so() {
    let site = Site::serve(|hit| match hit.query("part").as_deref() {
        Some("1") => Reply::json(&json!("The first part of the list, which is long enough to count as content.")),
        Some(_) => Reply::html("").status(500),
        None => app("for (const part of [1, 2]) add(await (await fetch('/rows?part=' + part)).json())"),
    });
    let bench = Bench::new("");
    bench.list(&site.url("/"), json!({}));
    let mut server = Server::start(&bench);
    let page = server.call("webmint_page_open", json!({"url": site.url("/")}))["page"].take();
    for arguments in [json!({"page": page}), json!({"page": page, "name": "list"})] {
        let found = server.call("webmint_page_extract", arguments);
        assert_eq!(found["state"], "partial", "{found}");
    }
}

#[test]
fn the_page_that_has_been_idle_longest_makes_room() {
    let (site, bench) = (Site::serve(|_| Reply::html("<p>Hello")), Bench::new("[browser]\nmax_open_pages = 2"));
    let mut server = Server::start(&bench);
    let open = |server: &mut Server| server.call("webmint_page_open", json!({"url": site.url("/")}))["page"].take();
    let (first, second) = (open(&mut server), open(&mut server));
    assert!(server.is_open(&first));
    let third = open(&mut server);
    assert_eq!([first, second, third].map(|page| server.is_open(&page)), [true, false, true]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_page_expires_and_its_browser_ends() {
    let (site, bench) = (Site::serve(|_| Reply::html("<p>Hello")), Bench::new("[browser]\nidle_secs = 1"));
    let mut server = Server::start(&bench);
    let page = server.call("webmint_page_open", json!({"url": site.url("/")}))["page"].take();
    assert!(page.is_string());
    super::eventually("the browser has ended", || super::processes::scratch_folders(&bench) == 0);
    assert!(!server.is_open(&page));
}
