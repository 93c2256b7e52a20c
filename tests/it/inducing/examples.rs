//! Minting by example.

use serde_json::{Value, json};

use super::{mint, minted, saved};
use crate::support::column;

#[test]
fn one_records_values_give_exactly_those_fields_for_all() {
    for name in ["adverts", "utility_grid", "optional_facts", "paired_rows", "row_wrappers", "utility_jobs"] {
        let lines = saved(&format!("{name}.jsonl"));
        let wanted: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let mut records = wanted.iter().map(|row| row.as_object().unwrap());
        let shown = records.find(|row| row.values().all(Value::is_string)).unwrap();
        let options: Vec<_> =
            shown.iter().map(|(field, value)| format!("--example={field}={}", value.as_str().unwrap())).collect();
        let options: Vec<&str> = options.iter().map(String::as_str).collect();
        let (spec, rows) = minted(&saved(&format!("{name}.html")), &options);
        assert_eq!(rows, json!(wanted), "{name}: {spec}");
    }
}

fn jobs() -> String {
    let job = |(title, facts)| format!("<li><h3>{title}</h3><p>{facts}</p></li>");
    let jobs = [("Baker", "Oslo · Full time"), ("Night porter", "Bergen · Contract"), ("Pilot", "Bodø · Part time")];
    format!("<ul class=jobs>{}</ul>", jobs.map(job).concat())
}

#[test]
fn a_part_of_a_text_is_cut_out_of_every_record() {
    let (_, rows) = minted(&jobs(), &["--example", "title=Baker", "--example", "terms=Full time"]);
    assert_eq!(column(&rows, "terms"), json!(["Full time", "Contract", "Part time"]));
}

#[test]
fn a_value_that_is_not_there_gets_the_nearest_text() {
    mint(&jobs(), &["--example", "title=Night portier"]).1.exits(1).says("example-not-found").says("Night porter");
}
