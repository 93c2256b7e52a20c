//! One case: its replay, and its snapshot.

use crate::diagnostic::{Diagnostic, Failure, Source, codes, count};
use crate::fetch::State;
use crate::ops::run::{Outcome, replay};
use crate::project::{Changes, DEFAULT_CASE, Project, Snapshot, pending_file, snapshot_file};
use crate::spec::Plan;

#[derive(Debug)]
pub struct CaseReport {
    pub name: String,
    /// Absent when the fixture could not be replayed. Its diagnostics are moved to this report.
    pub outcome: Option<Outcome>,
    pub diagnostics: Vec<Diagnostic>,
    pub comparison: Comparison,
}

#[derive(Debug)]
pub enum Comparison {
    /// The rows failed a gate, so they are no candidate for a snapshot.
    NotMade,
    Same,
    /// The same rows, from a spec that has changed since they were accepted.
    SameButStale(Snapshot),
    /// New or changed rows, which wait for review.
    Differs(Snapshot, Box<Diagnostic>),
}

pub fn check(project: &Project, plan: &Plan, name: String) -> CaseReport {
    let mut report = CaseReport { name, outcome: None, diagnostics: vec![], comparison: Comparison::NotMade };
    let replayed = project.recording(&plan.name, &report.name).and_then(|it| replay(plan, &project.config, &it));
    match replayed {
        Ok(mut outcome) => {
            report.diagnostics = std::mem::take(&mut outcome.diagnostics);
            if matches!(outcome.state, State::Ok | State::Empty) {
                report.comparison = compare(project, plan, &report.name, &outcome);
            }
            report.outcome = Some(outcome);
        }
        Err(Failure { diagnostics, .. }) => report.diagnostics = diagnostics,
    }
    for diagnostic in &mut report.diagnostics {
        diagnostic.source.get_or_insert_with(|| plan.document.source.clone());
        if report.name != DEFAULT_CASE {
            diagnostic.notes.insert(0, format!("in the case `{}`", report.name));
        }
    }
    report
}

fn compare(project: &Project, plan: &Plan, case: &str, outcome: &Outcome) -> Comparison {
    let (new, file) = (Snapshot::of(plan, &outcome.rows), snapshot_file(&plan.name, case));
    let review = |code, message: String| {
        Diagnostic::error(code, message)
            .in_file(&Source::new(&file, ""))
            .help("if the rows are right, `webmint check --accept` keeps them")
    };
    let diagnostic = match project.snapshot(&file) {
        Ok(Some(old)) if old.has_rows_of(&new) && old.spec_hash == new.spec_hash => return Comparison::Same,
        Ok(Some(old)) if old.has_rows_of(&new) => return Comparison::SameButStale(new),
        Ok(Some(old)) => {
            let diff = similar::TextDiff::from_lines(old.body.trim_end(), new.body.trim_end());
            let diff = diff.unified_diff().context_radius(2).missing_newline_hint(false).to_string();
            review(&codes::CHANGED_SNAPSHOT, "the rows have changed".into())
                .note(diff.lines().take(40).collect::<Vec<_>>().join("\n"))
        }
        Ok(None) => review(
            &codes::NEW_SNAPSHOT,
            format!("there is no snapshot yet of these {}", count(outcome.rows.rows.len(), "row")),
        ),
        Err(mut failure) => failure.diagnostics.remove(0),
    };
    Comparison::Differs(new, Box::new(diagnostic))
}

impl CaseReport {
    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let difference = match &self.comparison {
            Comparison::Differs(_, diagnostic) => Some(&**diagnostic),
            _ => None,
        };
        self.diagnostics.iter().chain(difference)
    }

    /// Adds what becomes of the case's snapshot files to `changes`, and says whether a snapshot was accepted.
    pub(super) fn settle(
        &mut self,
        project: &Project,
        spec: &str,
        accept: bool,
        write_pending: bool,
        changes: &mut Changes,
    ) -> bool {
        let pending = pending_file(spec, &self.name);
        let mut is_accepted = false;
        match &self.comparison {
            Comparison::SameButStale(snapshot) | Comparison::Differs(snapshot, _) if accept => {
                changes.write(snapshot_file(spec, &self.name), snapshot.text(spec));
                (self.comparison, is_accepted) = (Comparison::Same, true);
            }
            Comparison::Differs(snapshot, _) if write_pending => {
                changes.write(pending, snapshot.text(spec));
                return false;
            }
            _ => {}
        }
        // A pending snapshot that these rows do not bear out must not be left for someone to accept.
        if (write_pending || accept) && project.root.join(&pending).exists() {
            changes.remove(pending);
        }
        is_accepted
    }
}
