//! `webmint check`.

use super::Console;
use crate::diagnostic::{Exit, Failure, count};
use crate::ops::Context;
use crate::ops::check::{Options, check};

/// Compile the specs, replay their fixtures and compare the rows with the snapshots
#[derive(clap::Args)]
pub struct Arguments {
    /// Names or paths [default: all of the project's]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// Make new and changed rows the snapshots, if nothing else fails
    #[arg(long)]
    accept: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<Exit, Failure> {
        let is_ci = std::env::var("CI").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"));
        let report = check(&Context::here()?, &self.specs, Options { accept: self.accept, write_pending: !is_ci })?;
        let diagnostics = report.specs.iter().flat_map(|spec| spec.all_diagnostics());
        let mut text: String = diagnostics.map(|it| it.full(console.stdout_has_color()) + "\n").collect();
        let passed = report.specs.iter().filter(|spec| spec.has_passed()).count();
        text +=
            &format!("{}: {passed} passed, {} failed", count(report.specs.len(), "spec"), report.specs.len() - passed);
        if self.accept {
            text += &format!("; {} accepted", count(report.accepted, "snapshot"));
        }
        console
            .print(&(text + "\n"))
            .map_err(|failure| Failure { exit: failure.exit.max(report.exit()), ..failure })?;
        Ok(report.exit())
    }
}
