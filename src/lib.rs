//! webmint turns a website into a deterministic, verified tool.

mod browser;
mod fetch;
mod net;
mod spec;
