//! Retrieval with a real Chromium.

mod guard;
mod handover;
mod honesty;
mod ladder;
#[cfg(target_os = "linux")]
mod processes;
mod profiles;
mod remote;
mod rendering;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod setup;
mod steps;

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{BrowserTurn, Outcome, Reply, Sandbox};

/// A sandbox that may start a browser. Its temporary folder is its own, and so are the processes that name it.
pub struct Bench {
    sandbox: Sandbox,
    _turn: BrowserTurn,
}

impl Bench {
    pub fn new(config: &str) -> Self {
        Self::with(Sandbox::empty(), config)
    }

    pub fn with(sandbox: Sandbox, config: &str) -> Self {
        let temporary = sandbox.home();
        sandbox.write("webmint.toml", config);
        Self { sandbox: sandbox.env("TMPDIR", temporary.to_str().unwrap()), _turn: BrowserTurn::take() }
    }

    /// Saves the spec `list`, which reads each `li` of the page, with more keys from `extra`.
    pub fn list(&self, url: &str, extra: Value) {
        let mut spec = json!({
            "name": "list", "kind": "dom", "task": "List", "url_template": url,
            "item_selector": "li", "fields": {"name": "b"},
        });
        spec.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        self.spec(&spec);
    }

    pub fn start(&self, arguments: &[&str]) -> Started {
        Started::new(self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()))
    }
}

impl std::ops::Deref for Bench {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// A process that ends with the test, even a failed one.
pub struct Started(Option<Child>);

impl Started {
    pub fn new(command: &mut Command) -> Self {
        Self(Some(command.spawn().unwrap()))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub fn finish(mut self) -> Outcome {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// An empty list and a script, which has `add(name)` and the awaitable `pause(ms)`.
pub fn app(script: &str) -> Reply {
    app_with("", script)
}

pub fn app_with(body: &str, script: &str) -> Reply {
    Reply::html(format!(
        r#"<!doctype html><meta charset=utf-8>{body}<ul id=list></ul><script>
        const add = (name) => list.appendChild(document.createElement("li")).appendChild(document.createElement("b")).append(name);
        const pause = (ms) => new Promise((done) => setTimeout(done, ms));
        (async () => {{ {script} }})();
        </script>"#
    ))
}

/// An answer that never comes.
pub fn silence() -> Reply {
    Reply::raw(|socket| std::io::copy(socket, &mut std::io::sink()).map(drop))
}

#[track_caller]
pub fn names(outcome: &Outcome) -> Vec<String> {
    outcome.json().as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap().into()).collect()
}

/// `level state` for each attempt in the output of `fetch`.
pub fn attempts(page: &Value) -> Vec<String> {
    let word = |attempt: &Value, key: &str| attempt[key].as_str().unwrap().to_owned();
    page["attempts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", word(it, "level"), word(it, "state")))
        .collect()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
