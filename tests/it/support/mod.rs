//! What the tests share: a scratch project, and a web site on loopback.

mod sandbox;
mod site;

pub use sandbox::{Outcome, Sandbox};
pub use site::{Hit, Reply, Site};

use std::path::PathBuf;

/// The folder of real saved pages. Tests that read it are `#[ignore]`d; `scripts/test` runs them when it is set.
pub fn corpus() -> PathBuf {
    std::env::var_os("WEBMINT_CORPUS").expect("set WEBMINT_CORPUS to the folder of saved pages").into()
}
