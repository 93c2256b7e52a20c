//! HTTP, the browser and the ladder between them.

mod bodies;
mod http;
mod policy;
