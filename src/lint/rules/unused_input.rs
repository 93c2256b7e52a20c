//! An input that changes nothing.

use super::{Code, Finding, Level, Lint, Rule, Subject};
use crate::spec::Entry;

pub static LINT: Lint = Lint {
    code: Code {
        name: "unused-input",
        explanation: "`input_schema` declares an input that no URL, header, body or action uses. A caller can pass it and \
            get the same rows, believing that they were filtered. Put `{name}` where it belongs, or remove the input.",
    },
    level: Level::Warn,
    rule: Rule::Spec(check),
};

fn check(subject: &Subject) -> Vec<Finding> {
    let root = Entry { value: &subject.plan.document.value, place: String::new() };
    let declared = root.get("input_schema").and_then(|schema| schema.get("properties"));
    let is_used = |name: &str| subject.plan.templates().any(|(template, _)| template.inputs().any(|it| it == name));
    let unused = declared.iter().flat_map(Entry::members).filter(|(name, _)| !is_used(name));
    let report = unused.map(|(name, entry)| {
        let diagnostic = LINT
            .says(format!("the input `{name}` is never used"))
            .help(format!("put {{{name}}} in the URL, a header, the body or an action, or remove the input"));
        subject.label(diagnostic, &entry.place, "has no effect on a run").into()
    });
    report.collect()
}
