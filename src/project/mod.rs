//! A project on disk: its configuration, specs, fixtures and snapshots.

mod config;
pub mod files;
mod web;

use std::path::{Path, PathBuf};

pub use config::Config;
pub use web::ExtractSettings;

use crate::diagnostic::Failure;

pub const CONFIG_FILE: &str = "webmint.toml";

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    pub config: Config,
}

impl Project {
    /// The project that `folder` is in, if there is one.
    pub fn find(folder: &Path) -> Result<Option<Self>, Failure> {
        folder.ancestors().find(|root| root.join(CONFIG_FILE).is_file()).map(Self::open).transpose()
    }

    pub fn open(root: &Path) -> Result<Self, Failure> {
        let config = Config::parse(files::read_text(&root.join(CONFIG_FILE))?)?;
        Ok(Self { root: root.to_owned(), config })
    }
}
