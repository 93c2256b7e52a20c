//! Makes a folder a project. Nothing that is already there is replaced.

use std::fs;
use std::path::Path;

use crate::diagnostic::Failure;
use crate::project::{CONFIG_FILE, files};

const CONFIG: &str = "\
# This file marks a webmint project. Every setting is optional.

# [network]
# allow_hosts = [\"localhost:8080\"]   # private addresses that specs may reach

# [secrets]
# API_KEY = \"api.example.com\"        # {secret:API_KEY} reads WEBMINT_SECRET_API_KEY and goes only to this host
";

/// Recorded bytes must survive a checkout that converts line endings.
const ATTRIBUTES: &str = "fixtures/** -text";

/// Returns the files that it wrote.
pub fn init(root: &Path) -> Result<Vec<&'static str>, Failure> {
    let mut written = vec![];
    let specs = root.join("specs");
    fs::create_dir_all(&specs).map_err(|error| Failure::file("create", &specs, &error))?;
    for (name, line) in [(".gitattributes", ATTRIBUTES), (".gitignore", "*.snap.new")] {
        if ensure_line(&root.join(name), line)? {
            written.push(name);
        }
    }
    if !root.join(CONFIG_FILE).exists() {
        files::write(&root.join(CONFIG_FILE), CONFIG.as_bytes())?;
        written.push(CONFIG_FILE);
    }
    Ok(written)
}

/// Appends the line unless the file has it, and says whether it did.
fn ensure_line(path: &Path, line: &str) -> Result<bool, Failure> {
    let mut content = if path.exists() { files::read(path)? } else { vec![] };
    if encoding_rs::UTF_8.decode(&content).0.lines().any(|present| present.trim() == line) {
        return Ok(false);
    }
    if content.last().is_some_and(|last| *last != b'\n') {
        content.push(b'\n');
    }
    content.extend(line.bytes().chain(*b"\n"));
    files::write(path, &content).map(|()| true)
}
