//! The ladder from HTTP to a browser, and the state that each retrieval ends in.

mod classify;
mod glance;
mod handover;
mod http;
mod ladder;
mod preset;
mod rendered;
mod response;
mod retrieval;
mod signs;
mod state;

pub use crate::browser::{Locator, Outline};
pub use crate::net::{Level, Request};
pub use classify::{CLASSIFY_HEADERS, classify, is_script_shell};
pub use handover::{Interaction, OpenPages, PageError};
pub use ladder::{Fetcher, Settings};
pub use preset::Preset;
pub use response::{Exchange, Response};
pub use retrieval::{Attempt, Fetched, Judge, Retrieval};
pub use state::State;
