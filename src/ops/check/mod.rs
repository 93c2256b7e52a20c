//! `check`: compiles each spec, replays its fixtures through the gates, and compares the rows with the snapshots.

mod case;

use rayon::prelude::*;

pub use case::{CaseReport, Comparison};

use super::Context;
use crate::diagnostic::{Diagnostic, Exit, Failure};
use crate::project::Changes;
use crate::spec::Plan;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// New and changed rows become the snapshots, provided that nothing else is wrong.
    pub accept: bool,
    /// Writes `.snap.new` files for review, and removes those that are out of date.
    pub write_pending: bool,
}

#[derive(Debug, Default)]
pub struct Report {
    pub specs: Vec<SpecReport>,
    /// How many snapshots were accepted.
    pub accepted: usize,
}

#[derive(Debug)]
pub struct SpecReport {
    pub name: String,
    /// Absent when the spec does not compile.
    pub plan: Option<Plan>,
    /// About the spec itself. Each case has its own.
    pub diagnostics: Vec<Diagnostic>,
    pub cases: Vec<CaseReport>,
}

impl SpecReport {
    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(self.cases.iter().flat_map(CaseReport::all_diagnostics))
    }

    pub fn has_passed(&self) -> bool {
        !self.all_diagnostics().any(Diagnostic::is_error)
    }
}

impl Report {
    pub fn exit(&self) -> Exit {
        if self.specs.iter().all(SpecReport::has_passed) { Exit::Success } else { Exit::Failed }
    }
}

/// Checks the named specs, or with none named all of the project's.
pub fn check(context: &Context, specs: &[String], options: Options) -> Result<Report, Failure> {
    let project = context.project()?;
    let lock = project.read_lock()?;
    let specs = if specs.is_empty() {
        project.spec_names()?.into_iter().map(Target::Own).collect()
    } else {
        targets(context, specs)?
    };
    let mut report =
        Report { specs: specs.into_par_iter().map(|spec| check_spec(context, spec)).collect(), accepted: 0 };
    drop(lock);

    let is_only_review = |spec: &SpecReport| {
        !spec.diagnostics.iter().chain(spec.cases.iter().flat_map(|case| &case.diagnostics)).any(Diagnostic::is_error)
    };
    let accept = options.accept && report.specs.iter().all(is_only_review);
    let mut changes = Changes::default();
    for spec in &mut report.specs {
        for case in &mut spec.cases {
            report.accepted +=
                usize::from(case.settle(project, &spec.name, accept, options.write_pending, &mut changes));
        }
    }
    project.commit(&changes)?;
    Ok(report)
}

enum Target {
    Own(String),
    /// A path outside `specs/`. Such a spec has no fixtures.
    Outside(String),
}

fn targets(context: &Context, specs: &[String]) -> Result<Vec<Target>, Failure> {
    let mut seen = std::collections::HashSet::new();
    let target = |spec: &String| match context.spec_name(spec) {
        Some(_) => context.own_spec(spec).map(Target::Own),
        None => std::fs::metadata(spec)
            .map(|_| Target::Outside(spec.clone()))
            .map_err(|error| Failure::file("read", spec.as_ref(), &error)),
    };
    specs
        .iter()
        .filter(|spec| seen.insert(context.spec_name(spec).unwrap_or_else(|| spec.to_string())))
        .map(target)
        .collect()
}

fn check_spec(context: &Context, target: Target) -> SpecReport {
    let (name, project) = match target {
        Target::Own(name) => (name, context.project.as_ref()),
        Target::Outside(path) => (path, None),
    };
    let mut report = SpecReport { name, plan: None, diagnostics: vec![], cases: vec![] };
    let mut check = || -> Result<(), Failure> {
        let Some(project) = project else { return context.plan(&report.name).map(|plan| report.plan = Some(plan)) };
        let plan = report.plan.insert(project.plan(&report.name)?);
        report.cases =
            project.cases(&plan.name)?.into_par_iter().map(|case| case::check(project, plan, case)).collect();
        Ok(())
    };
    if let Err(failure) = check() {
        report.diagnostics = failure.diagnostics;
    }
    report
}
