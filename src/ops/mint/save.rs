//! Saves a proved spec with its fixtures, provenance and snapshots, all at once.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use super::proof::seconds;
use super::{Proof, Session};
use crate::diagnostic::{Diagnostic, Failure, codes};
use crate::extract::Table;
use crate::fetch::State;
use crate::ops::run::replay;
use crate::ops::{Context, catalog};
use crate::project::{Changes, DEFAULT_CASE, MintRun, Minting, Provenance, Snapshot, snapshot_file, spec_file};

const RUNNERS_UP: usize = 3;

#[derive(Debug, Serialize)]
pub struct Minted {
    pub name: String,
    /// Where the spec is, from the project's root. A dry run has no file.
    pub file: Option<String>,
    pub spec: Value,
    /// Who wrote the spec, as provenance has it.
    pub by: String,
    pub rows: Table,
    /// The share of rows in which each field has a value.
    pub fill: Map<String, Value>,
    pub cases: Vec<&'static str>,
    pub runs: Vec<MintRun>,
    pub seconds: f64,
    /// Other lists that came close.
    pub runners_up: Vec<RunnerUp>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct RunnerUp {
    /// The number to give to `--pick`.
    pub candidate: usize,
    pub summary: String,
}

impl Session {
    /// A dry run does all but the writing.
    pub fn save(&self, context: &Context, proof: Proof) -> Result<Minted, Failure> {
        let Proof { plan, author, cases, runs, notes } = proof;
        let (name, file) = (&plan.name, spec_file(&plan.name));
        let mut minted = Minted {
            name: name.clone(),
            file: None,
            spec: plan.document.value.clone(),
            by: author.clone(),
            rows: Table::default(),
            fill: Map::new(),
            cases: cases.iter().map(|(case, _)| *case).collect(),
            runs: runs.clone(),
            seconds: seconds(self.started),
            runners_up: vec![],
            diagnostics: notes,
        };
        let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        let mut provenance = Provenance::default();
        provenance.verified_at = Some(now);
        let webmint = env!("CARGO_PKG_VERSION").into();
        provenance.minted = Some(Minting { by: author, webmint, at: now, seconds: minted.seconds, runs });

        let mut changes = Changes::default();
        changes.write(file.clone(), plan.document.source.text.clone());
        for (case, recording) in &cases {
            // The snapshot is made as `check` will make it, with the final spec, so that `check` is sure to pass.
            let outcome = replay(&plan, &context.config, recording)?;
            if outcome.state != if *case == "empty" { State::Empty } else { State::Ok } {
                let message = format!("with the finished spec, the case `{case}` is {}", outcome.state);
                return Err(Failure::failed(
                    [vec![Diagnostic::error(&codes::UNPROVEN_SPEC, message)], outcome.diagnostics].concat(),
                ));
            }
            changes.write_recording(name, case, recording);
            changes.write(snapshot_file(name, case), Snapshot::of(&plan, &outcome.rows).text(name));
            provenance.cases.insert(case.to_string(), outcome.figures());
            if *case == DEFAULT_CASE {
                (minted.fill, minted.rows) = (outcome.figures().fill, outcome.rows);
                minted.diagnostics.extend(outcome.diagnostics);
            }
        }
        changes.write_provenance(name, provenance);
        if self.is_unsure() && minted.by == "induction" {
            let others =
                self.capture.proposals.iter().enumerate().filter(|(_, proposal)| !proposal.is_choice).take(RUNNERS_UP);
            minted.runners_up =
                others.map(|(index, it)| RunnerUp { candidate: index + 1, summary: it.summary.clone() }).collect();
            let unsure =
                Diagnostic::warning(&codes::UNSURE_CHOICE, "this may not be the list that you want: look at the rows");
            minted
                .diagnostics
                .push(unsure.help("--pick N takes a runner-up, and --example FIELD=VALUE says what you want"));
        }
        if let Some(profile) = &context.fetcher.preset().profile {
            let message = format!("the spec was proved with a profile, so run it with --profile {profile}");
            let private = "its fixtures hold the pages as that profile sees them: read them before you commit";
            minted.diagnostics.push(Diagnostic::warning(&codes::UNPROVEN_SPEC, message).help(private));
        }
        if self.request.dry_run {
            return Ok(minted);
        }
        let project = context.project()?;
        changes.append(catalog::removal(project, name)?);
        if !self.request.force {
            changes.expect(file.clone(), None);
        }
        project.commit(&changes)?;
        Ok(Minted { file: Some(file), ..minted })
    }
}
