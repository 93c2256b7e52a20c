//! What operations share within one process.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Failure, codes};
use crate::fetch::{Fetcher, Settings};
use crate::project::{Config, Project};

pub struct Context {
    pub project: Option<Project>,
    /// The project's configuration, or the defaults outside one.
    pub config: Config,
    pub fetcher: Fetcher,
}

impl Context {
    /// The context of the current folder.
    pub fn here() -> Result<Self, Failure> {
        let folder = std::env::current_dir().map_err(|error| Failure::file("read", Path::new("."), &error))?;
        Ok(Self::new(Project::find(&folder)?))
    }

    pub fn new(project: Option<Project>) -> Self {
        let config: Config = project.as_ref().map(|project| project.config.clone()).unwrap_or_default();
        let fetcher = Fetcher::new(Settings { network: config.network.clone().with_env() });
        Self { project, config, fetcher }
    }

    /// The project, for an operation that cannot work outside one.
    pub fn project(&self) -> Result<&Project, Failure> {
        self.project.as_ref().ok_or_else(|| {
            let missing = Diagnostic::error(&codes::NO_PROJECT, "no webmint.toml in this folder or above it");
            Failure::usage(missing.help("`webmint init` makes this folder a project"))
        })
    }
}
