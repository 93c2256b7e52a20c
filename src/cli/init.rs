//! `webmint init`.

use std::path::Path;

use super::Console;
use crate::diagnostic::{Exit, Failure};
use crate::ops;

/// Make the current folder a project
#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<Exit, Failure> {
        let written = ops::init::init(Path::new("."))?;
        if written.is_empty() {
            console.status("This folder is already a webmint project.");
        } else {
            console.status(&format!("Wrote {}.\nNext: webmint mint URL --name NAME", written.join(", ")));
        }
        Ok(Exit::Success)
    }
}
