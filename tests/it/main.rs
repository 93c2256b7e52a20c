//! Tests that drive the real binary. They are one test binary, so that they link once.

mod browser;
mod docs;
mod layers;
mod minting;
mod project;
mod retrieval;
mod running;
mod support;
mod toolchain;
mod web;
