//! Spec text to a plan.

mod action;

pub use action::{Action, Render, Steps};
