//! What webmint can do. The command line and the MCP server are two ways in to these.

pub mod batch;
pub mod catalog;
pub mod check;
mod context;
pub mod explain;
pub mod fmt;
pub mod import;
pub mod init;
pub mod inspect;
pub mod mint;
pub mod page;
pub mod profile;
pub mod read;
pub mod record;
pub mod repair;
pub mod review;
pub mod run;
pub mod schema;
pub mod search;
pub mod served;
pub mod setup;
mod shard;
pub mod watch;

pub use context::Context;
pub use shard::Shard;
