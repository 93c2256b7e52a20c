//! HTTP, the browser and the ladder between them.
