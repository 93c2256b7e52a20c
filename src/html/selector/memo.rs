//! Answers that a tree remembers between searches, which keep matching linear in the size of the page.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

/// An id for a part of a selector, unique in this process.
pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// The part of the selector that asks.
    pub part: u64,
    /// Whatever else the answer depends on: the scope, or an element type.
    pub context: u32,
    pub element: u32,
}

#[derive(Debug, Default)]
pub struct Memo(pub FxHashMap<Key, u32>);
