//! `webmint run --batch`.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use super::rows::Format;
use super::{Console, runtime};
use crate::diagnostic::{Exit, Failure, codes, count};
use crate::ops::batch::{Batch, Inputs, Journal, Line};
use crate::ops::run::{Options, Runner, Source};
use crate::ops::{Context, Shard};
use crate::spec::{Plan, Values};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Batches")]
pub struct Arguments {
    /// Run once for each line of a JSON Lines or CSV file (- is stdin), and print one JSON line for each
    #[arg(long, value_name = "FILE")]
    pub batch: Option<PathBuf>,
    /// Take only this share of the inputs, such as 2/4
    #[arg(long, value_name = "I/N", requires = "batch")]
    shard: Option<Shard>,
    /// Append the lines to this file, skipping the inputs that it already answers
    #[arg(long, value_name = "OUTPUT", requires = "batch")]
    resume: Option<PathBuf>,
    /// How many inputs are in progress at once; [network] in webmint.toml limits each host [default: 16]
    #[arg(long, value_name = "N", requires = "batch")]
    jobs: Option<NonZeroU16>,
}

impl Arguments {
    pub fn run(
        self,
        console: &Console,
        context: &Context,
        plan: Plan,
        common: &Values,
        options: Options,
        format: Option<Format>,
    ) -> Result<Exit, Failure> {
        if matches!(format, Some(Format::Csv | Format::Table)) {
            return Err(Failure::misuse(
                &codes::USAGE,
                "a batch prints JSON Lines, since each input has a state of its own",
            ));
        }
        let (plan, path, shard) = (Arc::new(plan), self.batch.unwrap_or_default(), self.shard.unwrap_or_default());
        let runner =
            Runner::new(&plan, &context.config, Source::Live(&context.fetcher), Options { in_batch: true, ..options })?;
        let Inputs { mut entries, warnings } = Inputs::open(&path, &plan, shard)?;
        console.report(&warnings);
        let mut journal = self.resume.map(|output| Journal::open(&output, &mut entries)).transpose()?;
        let (done, earlier_exit) = journal.as_ref().map_or((0, Exit::Success), |journal| (journal.done, journal.exit));

        let progress = ProgressBar::no_length().with_position(done);
        let mut layout = "{spinner} {pos} done, {per_sec}";
        if !progress.is_hidden() && path.is_file() {
            progress.set_length(Inputs::open(&path, &plan, shard)?.entries.map_while(Result::ok).count() as u64);
            layout = "{wide_bar} {pos}/{len}, {eta} left";
        }
        progress.set_style(ProgressStyle::with_template(layout).expect("the layouts are valid"));

        let mut states = BTreeMap::new();
        let emit = |line: &Line| {
            *states.entry(line.outcome.state.to_string()).or_insert(0) += 1;
            progress.inc(1);
            match &mut journal {
                Some(journal) => journal.append(line),
                None if std::io::IsTerminal::is_terminal(&std::io::stdout()) => {
                    progress.suspend(|| print(console, line))
                }
                None => print(console, line),
            }
        };
        let batch =
            Batch { plan: &plan, runner: &runner, common, jobs: self.jobs.map_or(16, |jobs| jobs.get().into()) };
        let exit = runtime::block_on(context, batch.run(entries, emit));
        progress.finish_and_clear();
        let exit = exit??.max(earlier_exit);

        let total: usize = states.values().sum();
        let mut parts: Vec<_> = states.iter().map(|(state, lines)| format!("{lines} {state}")).collect();
        parts.extend((done > 0).then(|| format!("{done} done earlier")));
        console.status(&format!(
            "{}: {}",
            count(total + done as usize, "input"),
            if parts.is_empty() { "nothing to do".into() } else { parts.join(", ") }
        ));
        Ok(exit)
    }
}

fn print(console: &Console, line: &Line) -> Result<(), Failure> {
    console.write(|out| {
        serde_json::to_writer(&mut *out, line)?;
        out.write_all(b"\n")
    })
}
