//! `search` and `extract`.

mod extract;
