//! What the tests share: a scratch project, and a web site on loopback.

mod sandbox;
mod site;
mod specs;
mod turn;

pub use sandbox::{Outcome, Sandbox};
pub use site::{Hit, Reply, Site};
pub use specs::{column, listing, run_on, shop};
pub use turn::BrowserTurn;

use std::path::{Path, PathBuf};

/// The folder of real saved pages. Tests that read it are `#[ignore]`d; `scripts/test` runs them when it is set.
pub fn corpus() -> PathBuf {
    std::env::var_os("WEBMINT_CORPUS").expect("set WEBMINT_CORPUS to the folder of saved pages").into()
}

impl Sandbox {
    /// A copy of a project that is kept in this repository; `.` is the repository's own.
    pub fn copy_of(project: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            if from.is_dir() {
                std::fs::create_dir_all(to).unwrap();
                from.read_dir().unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
            } else {
                std::fs::copy(from, to).unwrap();
            }
        }
        let sandbox = Self::empty();
        for part in ["webmint.toml", "specs", "fixtures", "snapshots"] {
            copy(&repository().join(project).join(part), &sandbox.path(part));
        }
        sandbox
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
