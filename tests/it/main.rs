//! Tests that drive the real binary. They are one test binary, so that they link once.

mod retrieval;
mod support;
mod web;
