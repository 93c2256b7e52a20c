//! Guarded network access.
