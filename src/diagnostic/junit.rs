//! Diagnostics as a JUnit XML report.

use super::{Diagnostic, printable};

pub struct Test<'a> {
    pub name: &'a str,
    pub file: &'a str,
    pub verdict: Verdict,
    pub diagnostics: Vec<&'a Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Skipped,
    Failure,
    /// The test could not be carried out.
    Error,
}

pub fn render(tests: &[Test]) -> String {
    let total = |verdict| tests.iter().filter(|test| test.verdict == verdict).count();
    let (failures, errors, skipped) = (total(Verdict::Failure), total(Verdict::Error), total(Verdict::Skipped));
    let totals = format!(r#"name="webmint" tests="{}" failures="{failures}" errors="{errors}""#, tests.len());
    let cases: String = tests.iter().map(test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
        <testsuite {totals} skipped=\"{skipped}\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(test: &Test) -> String {
    let (errors, warnings): (Vec<&Diagnostic>, _) = test.diagnostics.iter().partition(|it| it.is_error());
    let reports = |all: &[&Diagnostic]| escaped(&all.iter().map(|it| it.full(false)).collect::<Vec<_>>().join("\n"));
    let mut inside = String::new();
    // Many readers show only a test's first failure, so one holds them all.
    if let Some(first) = errors.first() {
        let tag = if test.verdict == Verdict::Error { "error" } else { "failure" };
        let (kind, message) = (first.code.name, escaped(&first.concise()));
        inside += &format!("      <{tag} type=\"{kind}\" message=\"{message}\">{}</{tag}>\n", reports(&errors));
    } else if test.verdict == Verdict::Skipped {
        inside += "      <skipped/>\n";
    }
    if !warnings.is_empty() {
        inside += &format!("      <system-out>{}</system-out>\n", reports(&warnings));
    }
    let start =
        format!(r#"    <testcase classname="webmint" name="{}" file="{}""#, escaped(test.name), escaped(test.file));
    if inside.is_empty() { format!("{start}/>\n") } else { format!("{start}>\n{inside}    </testcase>\n") }
}

/// XML 1.0 cannot hold control characters or these two, even as references.
fn escaped(text: &str) -> String {
    htmlize::escape_attribute(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into()
}
