//! `check`'s output formats, colour and shards.

use serde_json::json;

use super::{SPEC, accepted, add, products};
use crate::support::{Outcome, Sandbox, listing};

/// One spec passes, one has a warning, and one has an error.
fn mixed() -> Sandbox {
    let sandbox = accepted(&products(), json!({}));
    add(&sandbox, &products(), json!({"name": "clean"}));
    add(&sandbox, &listing(&["mug", "lamp", "mug"]), json!({"name": "repeats"}));
    sandbox.run(&["check", "--accept"]).exits(0);
    sandbox.edit(SPEC, "\".price\"", "\".prize\"");
    sandbox
}

#[test]
fn each_format() {
    let sandbox = mixed();
    for format in ["full", "concise", "json", "github", "junit"] {
        let outcome = sandbox.run(&["check", "--output-format", format]).exits(1);
        assert_eq!(outcome.stderr, "");
        insta::assert_snapshot!(format, outcome.stdout);
    }
}

#[test]
fn an_annotation_is_on_the_faults_line_from_the_repositorys_root() {
    let sandbox = mixed();
    sandbox.write("../.git/HEAD", "");
    sandbox.write(SPEC, format!("\u{feff}\r\n{}", sandbox.read(SPEC).replace('\n', "\r\n")));
    let line = sandbox.read(SPEC).lines().position(|line| line.contains(".prize")).unwrap() + 1;
    let place = format!("file=work/{SPEC},line={line},endLine={line},col=14,");
    sandbox.run(&["check", "--output-format", "github"]).exits(1).says(&place);
}

#[test]
fn a_pages_text_stays_text_in_each_format() {
    let sandbox =
        accepted(&products(), json!({"fields": {"name": "a", "note": {"from": "a@title", "optional": true}}}));
    let title = "<a title='x\n::error::forged\u{1b}[2J]]&gt;&lt;/failure&gt;' ";
    sandbox.edit("fixtures/shop/default/1.html", "<a ", title);
    for format in ["full", "concise", "json", "github", "junit"] {
        let outcome = sandbox.run(&["check", "--output-format", format]).exits(1);
        let outcome = outcome.never_says("\u{1b}").never_says("\n::error::forged");
        assert!(format != "junit" || outcome.stdout.matches("</failure>").count() == 1, "{}", outcome.stdout);
    }
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let sandbox = mixed();
    let has_colour = |arguments: &[&str], env: &[(&str, &str)]| {
        let outcome = Outcome::from(sandbox.command(arguments).envs(env.iter().copied()).output().unwrap());
        [outcome.stdout, outcome.stderr].concat().contains("\u{1b}[")
    };
    let (force, none) = (("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1"));
    for command in [&["check"][..], &["run", "nothing"]] {
        assert!(!has_colour(command, &[]));
        assert!(has_colour(command, &[force]));
        assert!(!has_colour(command, &[force, none]));
        assert!(has_colour(&[command, &["--color", "always"]].concat(), &[none]));
        assert!(!has_colour(&[command, &["--color", "never"]].concat(), &[force]));
    }
    for format in ["json", "junit"] {
        assert!(!has_colour(&["check", "--output-format", format, "--color", "always"], &[]), "{format}");
    }
}

#[test]
fn shards_share_out_every_spec_once() {
    let sandbox = Sandbox::copy_of(".");
    let names = |shard| {
        let report = sandbox.run(&["check", "--output-format", "json", "--shard", shard]).exits(0).json();
        report["specs"].as_array().unwrap().iter().map(|spec| spec["name"].to_string()).collect::<Vec<_>>()
    };
    let shards = ["1/3", "2/3", "3/3"].map(names);
    assert!(shards[0].len() - shards[2].len() <= 1);
    let mut all = shards.concat();
    all.sort();
    assert_eq!(all, names("1/1"));
    assert!(names("99/99").is_empty());
    for wrong in ["0/3", "4/3", "1/0", "2"] {
        sandbox.run(&["check", "--shard", wrong]).exits(2).says("I/N");
    }
}
