//! Reading and writing single files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::diagnostic::{Failure, codes};

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path).map_err(|error| Failure::file("read", path, &error))
}

/// Reads a file that a person may have saved: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    text_of(&read(path)?, path)
}

pub fn text_of(bytes: &[u8], path: &Path) -> Result<String, Failure> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => {
            Err(Failure::misuse(&codes::FILE_ERROR, format!("{} is not UTF-8 text: save it as UTF-8", path.display())))
        }
    }
}

/// Replaces one file, so that a reader or a crash sees either the old content or the new.
pub fn write(path: &Path, content: &[u8]) -> Result<(), Failure> {
    replace(path, content).map_err(|error| Failure::file("write", path, &error))
}

/// As [`write`], for a path that the user gave: a link stays a link, and its target is replaced.
pub fn write_named(path: &Path, content: &[u8]) -> Result<(), Failure> {
    let target = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
    replace(&target, content).map_err(|error| Failure::file("write", path, &error))
}

pub(super) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike tempfile's own files, this one gets the usual permissions, or those of the file that it replaces.
    let mut file = tempfile::Builder::new().prefix(".webmint-").make_in(folder, |path| fs::File::create_new(path))?;
    inherit_permissions(file.as_file(), path)?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

pub(super) fn inherit_permissions(file: &fs::File, replaced: &Path) -> io::Result<()> {
    replaced.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))
}

/// Indented JSON with a final line break, as webmint's own files are written.
pub fn json_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("webmint's own types have string keys") + "\n"
}
