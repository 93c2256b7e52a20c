//! `search` and `extract`.

mod extract;
mod search;
