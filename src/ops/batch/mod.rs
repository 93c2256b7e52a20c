//! `run --batch`: one run for each input, several at a time, with the results in order and memory that stays flat.

mod inputs;
mod resume;
mod sheet;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio::sync::mpsc;

pub use inputs::{Entry, Inputs};
pub use resume::Journal;

use super::run::{Outcome, Runner};
use crate::diagnostic::{Exit, Failure};
use crate::fetch::State;
use crate::spec::{Plan, Values};

/// One input's result.
#[derive(Serialize)]
pub struct Line {
    pub input: serde_json::Value,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(skip)]
    pub exit: Exit,
}

pub struct Batch<'a> {
    pub plan: &'a Plan,
    pub runner: &'a Runner<'a>,
    /// Inputs for every line that does not give its own.
    pub common: &'a Values,
    /// How many runs are under way at once. Each host has its own, lower limit.
    pub jobs: usize,
}

impl Batch<'_> {
    /// Runs every entry, hands each line to `emit`, and gives the highest exit code.
    pub async fn run(
        &self,
        entries: impl Iterator<Item = Result<Entry, Failure>> + Send + 'static,
        mut emit: impl FnMut(&Line) -> Result<(), Failure>,
    ) -> Result<Exit, Failure> {
        // Reading may block, on a pipe for one, so it has a thread of its own.
        let (sender, mut receiver) = mpsc::channel(self.jobs);
        std::thread::spawn(move || entries.into_iter().all(|entry| sender.blocking_send(entry).is_ok()));
        let entries = stream::poll_fn(|context| receiver.poll_recv(context));
        let mut lines = entries.map(|entry| async { Ok::<_, Failure>(self.line(entry?).await) }).buffered(self.jobs);
        let mut exit = Exit::Success;
        while let Some(line) = lines.next().await.transpose()? {
            emit(&line)?;
            exit = exit.max(line.exit);
        }
        Ok(exit)
    }

    async fn line(&self, Entry { input, fault }: Entry) -> Line {
        let mut values = self.common.clone();
        values.extend(input.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.clone())));
        let result = match fault {
            Some(fault) => Err(Failure::usage(fault)),
            None => self.runner.run(&values).await,
        };
        match result {
            Ok(outcome) => Line { input, exit: outcome.exit(), outcome },
            Err(Failure { exit, diagnostics }) => {
                let mut outcome = Outcome::new(self.plan);
                (outcome.state, outcome.diagnostics) = (State::Error, diagnostics);
                Line { input, outcome, exit }
            }
        }
    }
}
