//! However a run ends, nothing of it keeps running.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::{Bench, Started, app, eventually, names, silence};
use crate::support::{Reply, Site};

/// The id and command line of each process that the bench's commands started, known by the home folder that it names.
fn processes(bench: &Bench) -> Vec<(String, String)> {
    let home = bench.home().to_str().unwrap().to_owned();
    let entries = fs::read_dir("/proc").unwrap().flatten().filter(|entry| entry.file_name() != "self");
    let found = entries.filter_map(|entry| {
        let read = |name| Some(String::from_utf8_lossy(&fs::read(entry.path().join(name)).ok()?).replace('\0', " "));
        let (command, environment) = (read("cmdline")?, read("environ")?);
        let is_ours = (command.contains(&home) || environment.contains(&home)) && !command.is_empty();
        is_ours.then(|| (entry.file_name().into_string().unwrap(), command))
    });
    found.collect()
}

pub fn scratch_folders(bench: &Bench) -> usize {
    let entries = fs::read_dir(bench.home()).unwrap().flatten();
    entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).count()
}

#[track_caller]
pub fn assert_nothing_is_left(bench: &Bench) {
    assert_eq!(processes(bench), []);
    assert_eq!(scratch_folders(bench), 0);
}

pub fn signal(name: &str, id: impl ToString) {
    assert!(Command::new("sh").args(["-c", r#"kill -"$0" "$1""#, name, &id.to_string()]).status().unwrap().success());
}

#[track_caller]
fn process(bench: &Bench, is_wanted: impl Fn(&str) -> bool) -> String {
    processes(bench).into_iter().find(|(_, command)| is_wanted(command)).unwrap().0
}

pub fn browser(bench: &Bench) -> String {
    process(bench, |command| command.contains("--webmint-family") && !command.contains("--type="))
}

/// Starts a run whose page never answers, and waits until the browser has asked for it.
fn stuck_run(bench: &Bench) -> (Started, Site) {
    let site = Site::serve(|_| silence());
    let run = bench.start(&["fetch", &site.url("/"), "--render", "browser"]);
    eventually("the page is asked for", || !site.hits().is_empty());
    assert!(processes(bench).len() > 4);
    (run, site)
}

#[test]
fn a_page_that_hangs_meets_the_limit_and_spares_the_next_run() {
    let site = Site::serve(|hit| match hit.path() {
        "/spins" => app("add('a'); await pause(10); for (;;);"),
        "/silent" => silence(),
        _ => Reply::html("<li><b>fine</b>"),
    });
    let bench = Bench::new("[browser]\ntimeout_secs = 5");
    let schema = json!({"properties": {"page": {"type": "string"}}, "required": ["page"]});
    bench.list(&site.url("/{page}"), json!({"render": "browser", "input_schema": schema}));
    bench.write("inputs", r#"{"page": "spins"} {"page": "silent"} {"page": "fine"}"#.replace("} ", "}\n"));
    let outcome = bench.run(&["run", "list", "--batch", "inputs", "--jobs", "1"]).exits(3).says("timed out after 5 s");
    let states: Vec<_> = outcome.json_lines().into_iter().map(|line| line["state"].clone()).collect();
    assert_eq!(states, ["error", "error", "ok"]);
    assert_nothing_is_left(&bench);

    assert_eq!(names(&bench.run(&["run", "list", "page=fine"]).exits(0)), ["fine"]);
    assert_nothing_is_left(&bench);
}

#[test]
fn a_browser_that_is_killed_is_an_error_at_once() {
    let bench = Bench::new("");
    let (run, _site) = stuck_run(&bench);
    signal("KILL", browser(&bench));
    assert_eq!(run.finish().exits(3).says("stopped unexpectedly").json()["state"], "error");
    assert_nothing_is_left(&bench);
}

#[test]
fn ctrl_c_and_sigterm_end_the_browser_first() {
    let bench = Bench::new("");
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let (mut run, _site) = stuck_run(&bench);
        signal(name, run.child().id());
        assert_eq!(run.finish().exits(code).stdout, "");
        assert_nothing_is_left(&bench);
    }
}

#[test]
fn after_kill_9_the_watchdog_ends_the_browser() {
    let bench = Bench::new("");
    drop(stuck_run(&bench));
    eventually("nothing is left", || processes(&bench).is_empty() && scratch_folders(&bench) == 0);
}

#[test]
fn setup_ends_the_orphans_of_a_dead_run_and_nothing_else() {
    let bench = Bench::new("");
    let (run, _site) = stuck_run(&bench);
    let setup =
        || bench.run(&["setup", "--check", "--format=json"]).exits(0).json()["orphans_stopped"].as_u64().unwrap();
    assert_eq!(setup(), 0, "their owner is alive");

    signal("KILL", process(&bench, |command| command.contains("webmint-watchdog")));
    let mut bystander = Started::new(Command::new("chromedriver").arg("--port=0").stdout(std::process::Stdio::null()));
    drop(run);
    assert!(setup() > 2);
    assert_nothing_is_left(&bench);
    assert!(bystander.child().try_wait().unwrap().is_none());
}
