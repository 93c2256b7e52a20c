//! webmint turns a website into a deterministic, verified tool.

mod browser;
mod cli;
mod diagnostic;
mod extract;
mod fetch;
mod html;
mod induce;
mod lint;
mod mcp;
mod net;
mod ops;
mod project;
#[cfg(test)]
mod seeds;
mod spec;

pub use cli::main;
