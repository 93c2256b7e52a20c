//! The ladder from HTTP to a browser, and the state that each retrieval ends in.
