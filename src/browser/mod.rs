//! Chromium: finding it, driving it and cleaning up after it.
