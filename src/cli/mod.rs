//! The command line: arguments in, output out. Each command has a file, and its logic is in `ops`.

mod batch;
mod browsing;
mod catalog;
mod check;
mod completions;
mod console;
mod explain;
mod extract;
mod fetch;
mod fmt;
mod import;
mod init;
mod inputs;
mod inspect;
mod mcp;
mod mint;
mod profile;
mod record;
mod repair;
mod report;
mod review;
mod rows;
mod run;
mod runtime;
mod schema;
mod search;
mod setup;
mod table;
mod watch;

use std::process::ExitCode;

use anstream::ColorChoice;
use clap::{Parser, Subcommand};

use crate::diagnostic::{Exit, Failure};
use browsing::Browsing;
use console::Console;
use runtime::block_on;

/// Turns a website into a deterministic, verified tool.
#[derive(Parser)]
#[command(name = "webmint", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say more on stderr, such as how each page was read
    #[arg(short, long, global = true, help_heading = "Global options")]
    verbose: bool,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: clap::ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Mint(mint::Arguments),
    Run(run::Arguments),
    Record(record::Arguments),
    Check(check::Arguments),
    Repair(repair::Arguments),
    Watch(watch::Arguments),
    Review(review::Arguments),
    Inspect(inspect::Arguments),
    Fmt(fmt::Arguments),
    Explain(explain::Arguments),
    Schema(schema::Arguments),
    Import(import::Arguments),
    Completions(completions::Arguments),
    List(catalog::List),
    Remove(catalog::Remove),
    Fetch(fetch::Arguments),
    Search(search::Arguments),
    Extract(extract::Arguments),
    Mcp(mcp::Arguments),
    Setup(setup::Arguments),
    Profile(profile::Arguments),
}

impl Command {
    fn run(self, console: &Console) -> Result<Exit, Failure> {
        match self {
            Self::Init(arguments) => arguments.run(console),
            Self::Fetch(arguments) => arguments.run(console),
            Self::Search(arguments) => arguments.run(console),
            Self::Mcp(arguments) => arguments.run(console),
            Self::Extract(arguments) => arguments.run(console),
            Self::Mint(arguments) => arguments.run(console),
            Self::Run(arguments) => arguments.run(console),
            Self::Record(arguments) => arguments.run(console),
            Self::Check(arguments) => arguments.run(console),
            Self::Watch(arguments) => arguments.run(console),
            Self::Review(arguments) => arguments.run(console),
            Self::Inspect(arguments) => arguments.run(console),
            Self::Fmt(arguments) => arguments.run(console),
            Self::Explain(arguments) => arguments.run(console),
            Self::Schema(arguments) => arguments.run(console),
            Self::Import(arguments) => arguments.run(console),
            Self::Completions(arguments) => arguments.run(console),
            Self::Repair(arguments) => arguments.run(console),
            Self::List(arguments) => arguments.run(console),
            Self::Remove(arguments) => arguments.run(console),
            Self::Setup(arguments) => arguments.run(console),
            Self::Profile(arguments) => arguments.run(console),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if !cfg!(windows) {
        return execute();
    }
    // The main thread there has only 1 MiB of stack.
    let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(execute);
    // Rust's own code for a panic, since 1 would mean drift.
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::from(101))
}

fn execute() -> ExitCode {
    let cli = Cli::parse();
    match cli.color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => ColorChoice::Never.write_global(),
    }
    // On Windows, making this stream tells the console to act on escape codes.
    let _ = anstream::stdout();
    let console = Console::new(cli.verbose);
    let exit = cli.command.run(&console).unwrap_or_else(|failure| {
        console.report(&failure.diagnostics);
        failure.exit
    });
    ExitCode::from(exit as u8)
}
