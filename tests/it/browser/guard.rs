//! The URL policy holds for everything that a page does.

use std::io::{Read, Write};
use std::net::UdpSocket;

use serde_json::json;

use super::{Bench, app_with, names};
use crate::support::{Reply, Sandbox, Site};

/// A bench that may reach this site alone.
pub fn allowing(site: &Site, more_config: &str) -> Bench {
    let config = format!("[network]\nallow_hosts = ['{}']\n{more_config}", site.host());
    Bench::with(Sandbox::empty().without_env("WEBMINT_ALLOW_PRIVATE_URLS"), &config)
}

/// A page that tries each route to `host` (and to a UDP port), and then shows one row.
pub fn prober(host: String, udp_port: u16) -> Site {
    Site::serve(move |hit| {
        match hit.path() {
        "/away" => Reply::redirect(&format!("http://{host}/redirect")),
        "/leaves" => app_with("", &format!("location = 'http://{host}/navigation'")),
        "/worker.js" => Reply::new("text/javascript", format!("fetch('http://{host}/worker')")),
        _ => app_with(
            &format!(
                "<link rel=preconnect href=//{host}><link rel=prefetch href=//{host}/prefetch>
                <link rel=stylesheet href=//{host}/style><script src=//{host}/script></script>
                <iframe src=//{host}/frame></iframe><iframe src=/away></iframe><iframe name=target></iframe>
                <object data=//{host}/object></object><img src=//{host}/image>
                <form id=form method=post target=target action=//{host}/form></form>"
            ),
            &format!(
                "form.submit(); navigator.sendBeacon('//{host}/beacon'); new EventSource('//{host}/events');
                new Worker('/worker.js'); open('//{host}/popup');
                const request = new XMLHttpRequest(); request.open('GET', '//{host}/xhr'); request.send();
                const peer = new RTCPeerConnection({{iceServers: [
                    {{urls: 'stun:127.0.0.1:{udp_port}'}},
                    {{urls: 'turn:{host}?transport=tcp', username: 'a', credential: 'b'}},
                ]}});
                peer.createDataChannel('a'); await peer.setLocalDescription();
                await Promise.allSettled([
                    fetch('//{host}/fetch'), fetch('/away'), fetch('https://{host}/tls'),
                    fetch('//{host}/name'.replace('127.0.0.1', 'localhost')), navigator.serviceWorker.register('/worker.js'),
                    new Promise((done) => new WebSocket('ws://{host}/socket').onclose = done),
                    (async () => new WebTransport('https://127.0.0.1:{udp_port}/').ready)().catch(() => 0) && pause(1000),
                ]);
                add('tried')"
            ),
        ),
    }
    })
}

#[test]
fn no_route_reaches_a_server_that_is_not_allowed() {
    let (other, udp) = (Site::serve(|_| Reply::html("private")), UdpSocket::bind("127.0.0.1:0").unwrap());
    let site = prober(other.host(), udp.local_addr().unwrap().port());
    let bench = allowing(&site, "[browser]\nwait_secs = 30");
    bench.list(&site.url("/"), json!({"wait_selector": "li"}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["tried"]);
    bench.run(&["profile", "add", "me"]).exits(0);
    assert_eq!(names(&bench.run(&["run", "list", "--profile", "me"]).exits(0)), ["tried"]);
    for url in [site.url("/away"), site.url("/leaves"), other.url("/")] {
        let outcome = bench.run(&["fetch", &url, "--render", "browser"]).exits(3).says("not a public address");
        assert_eq!(outcome.json()["state"], "refused", "{url}");
    }
    bench.list(&site.url("/worker.js"), json!({"actions": [{"type": "goto", "value": other.url("/goto")}]}));
    bench.run(&["run", "list"]).exits(3).says("refused: action 1 of 1 (goto)");

    assert_eq!(other.connections(), 0);
    udp.set_nonblocking(true).unwrap();
    assert!(udp.recv(&mut [0; 2048]).is_err(), "a datagram went round the guard");
}

/// Shows that the page above does try its routes.
#[test]
fn the_same_routes_reach_a_server_that_is_allowed() {
    let (other, udp) = (Site::serve(|_| Reply::raw(|_| Ok(()))), UdpSocket::bind("127.0.0.1:0").unwrap());
    let site = prober(other.host(), udp.local_addr().unwrap().port());
    let bench = Bench::new("[browser]\nwait_secs = 3");
    bench.list(&site.url("/"), json!({"wait_ms": 2000, "render": "browser"}));
    bench.run(&["run", "list"]);
    for route in
        ["style", "script", "frame", "redirect", "form", "beacon", "events", "worker", "xhr", "fetch", "name", "socket"]
    {
        assert!(other.pages().contains(&format!("/{route}")), "{route} is not in {:?}", other.pages());
    }
}

#[test]
fn the_browser_goes_through_the_users_proxy() {
    let site = Site::serve(|_| Reply::not_found());
    let proxy = Site::serve(|_| {
        Reply::raw(|socket| {
            socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            let _request = socket.read(&mut [0; 8192])?;
            socket.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<li><b>by proxy</b>")
        })
    });
    let bench = Bench::with(Sandbox::empty().env("HTTP_PROXY", &proxy.url("")), "");
    bench.list(&site.url("/"), json!({"render": "browser"}));
    assert_eq!(names(&bench.run(&["run", "list"]).exits(0)), ["by proxy"]);
    assert_eq!(site.connections(), 0);
    assert!(proxy.hits().iter().all(|hit| hit.method == "CONNECT" && hit.target == site.host()), "{:?}", proxy.hits());
}
