//! Changes to several files that happen together or not at all.
//!
//! New files are first written to a staging folder, where a full disk harms nothing. Renaming that folder commits
//! them, and they are then moved into place. If the process dies after the rename, the next command finishes the move.

use std::borrow::Borrow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};

use super::{Project, files};
use crate::diagnostic::{Diagnostic, Failure, codes};

const STAGING: &str = ".webmint-staging";
const COMMITTED: &str = ".webmint-committed";
/// The list of paths to remove, inside the folders above.
const REMOVALS: &str = "remove";
const FOLDERS: [&str; 3] = ["fixtures", "snapshots", "specs"];

/// Paths are from the project's root, and below `specs`, `fixtures` or `snapshots`. Removals come before writes.
#[derive(Debug, Default)]
pub struct Changes {
    writes: Vec<(String, Vec<u8>)>,
    removals: Vec<String>,
    expected: Vec<(String, Option<String>)>,
}

impl Changes {
    pub fn write(&mut self, path: String, content: impl Into<Vec<u8>>) {
        self.writes.push((path, content.into()));
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&mut self, path: String) {
        self.removals.push(path);
    }

    /// Makes the changes depend on a file still having this text, or with `None` on its still being absent.
    pub fn expect(&mut self, path: String, text: Option<&str>) {
        self.expected.push((path, text.map(String::from)));
    }

    pub fn append(&mut self, other: Self) {
        self.writes.extend(other.writes);
        self.removals.extend(other.removals);
        self.expected.extend(other.expected);
    }
}

impl Project {
    pub fn commit(&self, changes: &Changes) -> Result<(), Failure> {
        if changes.writes.is_empty() && changes.removals.is_empty() {
            return Ok(());
        }
        self.update(|| Ok(changes))
    }

    /// Commits changes that depend on what is stored now. No other process writes while `prepare` reads.
    pub fn update<C: Borrow<Changes>>(&self, prepare: impl FnOnce() -> Result<C, Failure>) -> Result<(), Failure> {
        let _lock = self.lock(File::lock)?;
        self.finish()?;
        let prepared = prepare()?;
        let changes = prepared.borrow();
        for (path, text) in &changes.expected {
            if files::read_text(&self.root.join(path)).ok() != *text {
                let changed = Diagnostic::error(&codes::FILE_ERROR, format!("{path} changed while this command ran"));
                return Err(Failure::usage(changed.help("nothing was written; run the command again")));
            }
        }
        let staging = self.root.join(STAGING);
        if let Err(failure) = self.stage(changes, &staging) {
            let _ = remove(&staging);
            return Err(failure);
        }
        self.finish()
    }

    /// Holds off other processes' commits while it lives, so that the caller reads one state of the project.
    pub fn read_lock(&self) -> Result<File, Failure> {
        self.lock(File::lock_shared)
    }

    /// Completes or discards what a killed process left.
    pub(super) fn recover(&self) -> Result<(), Failure> {
        if [STAGING, COMMITTED].iter().any(|folder| self.root.join(folder).exists()) {
            let _lock = self.lock(File::lock)?;
            self.finish()?;
        }
        Ok(())
    }

    fn lock(&self, lock: fn(&File) -> io::Result<()>) -> Result<File, Failure> {
        let file = lock_file(&self.root).map_err(|error| Failure::file("lock", &self.root, &error))?;
        match lock(&file) {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(Failure::file("lock", &self.root, &error)),
            _ => Ok(file),
        }
    }

    fn stage(&self, changes: &Changes, staging: &Path) -> Result<(), Failure> {
        let removals = (REMOVALS.to_owned(), changes.removals.join("\n").into_bytes());
        for (path, content) in changes.writes.iter().chain([&removals]) {
            let write = || {
                // A file in the way of a folder, or the reverse, must fail now, while there is a way back.
                let target = self.root.join(path);
                let is_blocked = target.is_dir() || target.ancestors().skip(1).any(Path::is_file);
                if path != REMOVALS && (is_blocked || !is_inside(path)) {
                    return Err(io::Error::other("something else is in its place"));
                }
                // Replacing a link would part it from its target unnoticed, and following one could leave the project.
                if path.starts_with("specs/") && target.is_symlink() {
                    return Err(io::Error::other("it is a link; change the file that it leads to, or put a copy here"));
                }
                let staged = staging.join(path);
                fs::create_dir_all(staged.parent().unwrap_or(staging))?;
                let mut file = File::create(staged)?;
                files::inherit_permissions(&file, &target)?;
                file.write_all(content).and_then(|()| file.sync_data())
            };
            write().map_err(|error| Failure::file("write", Path::new(path), &error))?;
        }
        fs::rename(staging, self.root.join(COMMITTED)).map_err(|error| Failure::file("write", staging, &error))
    }

    /// Every step here can be repeated, so it is safe to die at any point.
    fn finish(&self) -> Result<(), Failure> {
        let committed = self.root.join(COMMITTED);
        let apply = || -> io::Result<()> {
            remove(&self.root.join(STAGING))?;
            // Not through a link, which a cloned repository could have put here.
            if committed.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                if let Ok(removals) = fs::read_to_string(committed.join(REMOVALS)) {
                    removals
                        .lines()
                        .filter(|path| is_inside(path))
                        .try_for_each(|path| remove(&self.root.join(path)))?;
                    remove(&committed.join(REMOVALS))?;
                }
                FOLDERS.iter().try_for_each(|folder| move_into(&committed.join(folder), &self.root.join(folder)))?;
            }
            remove(&committed)
        };
        apply().map_err(|error| {
            let message = format!("cannot finish the changes in {}: {error}", committed.display());
            let help = "the new files are safe there, and any command moves them into place once it can";
            Failure::usage(Diagnostic::error(&codes::FILE_ERROR, message).help(help))
        })
    }
}

fn is_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        && path.split_once('/').is_some_and(|(folder, rest)| FOLDERS.contains(&folder) && !rest.is_empty())
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

fn move_into(from: &Path, to: &Path) -> io::Result<()> {
    match from.symlink_metadata() {
        Ok(found) if found.is_dir() && to.exists() => {
            from.read_dir()?.try_for_each(|entry| entry.and_then(|it| move_into(&it.path(), &to.join(it.file_name()))))
        }
        Ok(found) => match fs::rename(from, to) {
            // The folder is a link or a volume on another file system.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices && found.is_dir() => {
                fs::create_dir(to).and_then(|()| move_into(from, to))
            }
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices && found.is_file() => {
                files::replace(to, &fs::read(from)?)
            }
            moved => moved,
        },
        Err(_) => Ok(()),
    }
}

/// The project's own folder takes the lock, which leaves no file behind.
#[cfg(unix)]
fn lock_file(root: &Path) -> io::Result<File> {
    File::open(root)
}

/// Windows cannot lock a folder, so a file named after it stands in.
#[cfg(not(unix))]
fn lock_file(root: &Path) -> io::Result<File> {
    let name = crate::spec::format::hash(&dunce::canonicalize(root)?.to_string_lossy().into());
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join(format!("webmint-{name}.lock")))
}
