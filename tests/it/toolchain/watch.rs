//! `watch`, as a real process.

use std::fs;

use serde_json::json;

use super::screen::Screen;
use super::{PENDING, SPEC, accepted, add, products};
use crate::support::{Sandbox, listing, shop};

const END: &str = "Watching for changes";

/// Two specs that pass, and a `watch` that has checked them.
fn watching(arguments: &[&str]) -> (Sandbox, Screen) {
    let sandbox = accepted(&products(), json!({}));
    add(&sandbox, &listing(&["rose", "tulip"]), json!({"name": "florist"}));
    sandbox.run(&["check", "--accept"]).exits(0);
    let mut screen = Screen::of(&mut sandbox.command(&[&["watch"], arguments].concat()));
    let first = screen.read_until(END);
    for text in ["shop / default: ok, 3 rows", "chair  $5.50", "filled: name 100%, price 100%", "0 failed"] {
        assert!(first.contains(text), "{first}");
    }
    (sandbox, screen)
}

/// The next round that says this. On a busy machine, one save may be seen as several.
#[track_caller]
fn round(screen: &mut Screen, text: &str) -> String {
    let start = screen.read_until(text);
    start.rsplit(END).next().unwrap().to_owned() + screen.read_until(END).as_str()
}

/// As many editors save: the file is never seen half written, and is one event.
fn save_by_rename(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write("../draft", text);
    fs::rename(sandbox.path("../draft"), sandbox.path(file)).unwrap();
}

#[test]
fn a_save_checks_only_what_it_affects() {
    let (sandbox, mut screen) = watching(&[]);
    sandbox.edit(SPEC, "\".price\"", "\".prize\"");
    let broken = round(&mut screen, "try `.price`");
    assert!(broken.contains("price 0%") && broken.contains("1 spec:") && !broken.contains("florist"), "{broken}");

    sandbox.edit("fixtures/florist/default/1.html", ">rose<", ">lily<");
    let other = round(&mut screen, "\"rose\" → \"lily\"");
    assert!(other.contains("Still failing: shop") && !other.contains("chair"), "{other}");
}

#[test]
fn saves_by_rename_are_seen_every_time() {
    let (sandbox, mut screen) = watching(&[]);
    let original = sandbox.read(SPEC);
    for name in ["first", "second", "third"] {
        fs::rename(sandbox.path(SPEC), sandbox.path("specs/shop.json~")).unwrap();
        save_by_rename(&sandbox, SPEC, &original.replace("\"price\"", &format!("\"{name}\"")));
        round(&mut screen, &format!("{name} 100%"));
    }
}

#[test]
fn its_own_writes_and_an_editors_scratch_files_start_no_round() {
    let (sandbox, mut screen) = watching(&[]);
    save_by_rename(&sandbox, SPEC, &sandbox.read(SPEC).replace("\"price\"", "\"cost\""));
    assert!(screen.read_until(END).contains("changed-snapshot"));
    assert!(sandbox.path(PENDING).exists());
    for file in ["specs/.shop.json.swp", "specs/shop.json~", "specs/4913", "notes.txt"] {
        sandbox.write(file, "");
    }
    // Events come in order, so any that mattered would show in the next round or before it.
    save_by_rename(&sandbox, "specs/florist.json", &sandbox.read("specs/florist.json"));
    let next = screen.read_until(END);
    assert!(next.contains("florist / default") && !next.contains("shop / default"), "{next}");

    sandbox.run(&["review", "--accept"]).exits(0);
    assert!(round(&mut screen, "shop / default").contains("1 passed"));
}

#[test]
fn new_and_deleted_files_are_seen() {
    let (sandbox, mut screen) = watching(&[]);
    sandbox.spec(&shop("https://shop.example/", json!({"name": "fresh"})));
    round(&mut screen, "`fresh` has no fixture");
    sandbox.run(&["record", "fresh", "--from-file", "../page.html"]).exits(0);
    round(&mut screen, "fresh / default: ok, 2 rows");
    fs::remove_file(sandbox.path("specs/fresh.json")).unwrap();
    assert!(round(&mut screen, "No such spec any more: fresh").contains("orphaned-fixture"));

    // As a checkout of another branch does.
    let spec = sandbox.read(SPEC);
    fs::remove_dir_all(sandbox.path("specs")).unwrap();
    round(&mut screen, "No such spec any more");
    sandbox.write(SPEC, &spec);
    round(&mut screen, "shop / default");
    sandbox.edit(SPEC, "\"price\"", "\"cost\"");
    round(&mut screen, "cost 100%");
}

#[test]
fn a_half_typed_spec_or_configuration_does_not_end_it() {
    let (sandbox, mut screen) = watching(&[]);
    let spec = sandbox.read(SPEC);
    sandbox.write(SPEC, &spec[..spec.len() / 2]);
    round(&mut screen, "invalid-json");
    sandbox.write("webmint.toml", "[lints");
    round(&mut screen, "invalid-config");
    sandbox.write(SPEC, &spec);
    sandbox.write("webmint.toml", "[lints]");
    round(&mut screen, "2 specs: 2 passed");
}

#[test]
fn named_specs_are_the_only_ones_watched() {
    let (sandbox, mut screen) = watching(&["shop"]);
    sandbox.write("specs/florist.json", "{");
    save_by_rename(&sandbox, SPEC, &sandbox.read(SPEC));
    let next = screen.read_until(END);
    assert!(next.contains("1 spec: 1 passed") && !next.contains("florist"), "{next}");
}
