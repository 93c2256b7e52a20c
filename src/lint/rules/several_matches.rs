//! A field that takes the first of several values.

use super::{Code, Finding, Level, Lint, Rule, Subject};
use crate::diagnostic::{count, quoted};

pub static LINT: Lint = Lint {
    code: Code {
        name: "several-matches",
        explanation: "In one of a page's first 20 items, a field matches several elements with different values, and \
            only the first is kept. That is how an old price gets read for the current one. Add `\"all\": true` for a \
            list, or narrow the selector to the one that you mean.",
    },
    level: Level::Warn,
    rule: Rule::Spec(check),
};

fn check(subject: &Subject) -> Vec<Finding> {
    let ambiguous = subject.plan.reader.fields.iter().enumerate().filter_map(|(column, field)| {
        subject.surveys().find_map(|(case, survey)| {
            let sightings = survey.fields.get(column)?;
            let (origin, kept, dropped) = sightings.example.as_ref()?;
            let share = format!("{} of {}", sightings.ambiguous, count(survey.items, "item"));
            let diagnostic = LINT
                .says(format!("`{}` matches several elements, and keeps only the first", field.name))
                .note(format!("it keeps {} and drops {}", quoted(kept), quoted(dropped)))
                .help("add \"all\": true for a list, or narrow the selector to the one that you mean");
            let diagnostic = subject.label(diagnostic, &field.from[*origin].place, format!("in {share} looked at"));
            Some(subject.in_case(diagnostic, case).into())
        })
    });
    ambiguous.collect()
}
