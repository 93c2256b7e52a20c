//! What webmint can do. The command line and the MCP server are two ways in to these.

mod context;
pub mod init;
pub mod read;

pub use context::Context;
