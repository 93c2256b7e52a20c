//! `webmint completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Console};
use crate::diagnostic::{Exit, Failure};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<Exit, Failure> {
        // Built apart from stdout, because clap_complete panics when a pipe closes.
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Cli::command(), "webmint", &mut script);
        console.write(|out| out.write_all(&script))?;
        Ok(Exit::Success)
    }
}
