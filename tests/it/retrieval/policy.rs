//! The URL policy and proxies, on real connections to loopback.

use super::http::{PAGE, fetch};
use crate::support::{Reply, Sandbox, Site};

fn allowing(hosts: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty().without_env("WEBMINT_ALLOW_PRIVATE_URLS");
    sandbox.write("webmint.toml", format!("[network]\nallow_hosts = {hosts:?}"));
    sandbox
}

fn by_name(text: &str) -> String {
    text.replace("127.0.0.1", "localhost")
}

#[test]
fn a_private_address_is_refused_by_number_and_by_name() {
    let site = Site::serve(|_| Reply::html(PAGE));
    for url in [site.url("/"), by_name(&site.url("/"))] {
        let page = fetch(&allowing(&[]), &url).exits(3).says("WEBMINT_ALLOW_PRIVATE_URLS").json();
        assert_eq!(page["state"], "refused");
    }
    assert_eq!(site.connections(), 0);
    fetch(&allowing(&[&by_name(&site.host())]), &by_name(&site.url("/"))).exits(0);
}

#[test]
fn every_redirect_is_checked() {
    let other = Site::serve(|_| Reply::html(PAGE));
    let site = Site::serve(|hit| Reply::redirect(&hit.query("to").unwrap()));
    let sandbox = allowing(&[&site.host(), &by_name(&site.host())]);
    let with_password = site.url("/").replace("//", "//me:pw@");
    for target in [other.url("/"), by_name(&other.url("/")), with_password, "data:text/html,hello".into()] {
        let page = fetch(&sandbox, &by_name(&site.url(&format!("/?to={target}")))).exits(3).json();
        assert_eq!(page["state"], "refused", "{target}");
    }
    assert_eq!(other.connections(), 0);
}

#[test]
fn a_host_without_a_port_is_a_configuration_error() {
    let site = Site::serve(|_| Reply::html(PAGE));
    fetch(&allowing(&["localhost"]), &site.url("/")).exits(2).says("is not a host and port");
}

#[test]
fn a_proxy_is_exempt_and_its_target_is_checked() {
    let (site, proxy) = (Site::serve(|_| Reply::html(PAGE)), Site::serve(|_| Reply::html("<p>from the proxy")));
    let through = |sandbox: Sandbox| sandbox.env("HTTP_PROXY", &by_name(&proxy.url("")));
    assert_eq!(fetch(&through(allowing(&[])), &by_name(&site.url("/"))).json()["state"], "refused");
    assert_eq!(proxy.connections(), 0);

    fetch(&through(allowing(&[&site.host()])), &site.url("/a")).exits(0).says("from the proxy");
    assert_eq!((proxy.pages(), site.connections()), (vec![site.url("/a")], 0));

    let direct = through(allowing(&[&site.host()])).env("NO_PROXY", "127.0.0.1");
    fetch(&direct, &site.url("/a")).exits(0).says("blue mug");
}
