//! A project's files, and the commands that keep them.

mod durability;
mod fixtures;
mod format1;
mod specs;
