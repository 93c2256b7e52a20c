//! Named profiles: cookies and site storage that last between runs, in the user's data folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::BrowserError;
use super::devtools::DevTools;

/// A profile that this process has to itself.
pub struct Profile {
    folder: PathBuf,
    /// The system releases it when we die, so it is never stale.
    lock: File,
}

pub fn folder() -> Result<PathBuf, BrowserError> {
    let data = dirs::data_local_dir().ok_or_else(|| unusable("this user has no data folder for profiles".into()))?;
    Ok(data.join("webmint").join("profiles"))
}

/// A name is a folder's name, on file systems that ignore case too.
pub fn check_name(name: &str) -> Result<String, String> {
    let allowed = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-');
    if (1..=48).contains(&name.len()) && name.chars().all(allowed) {
        return Ok(name.into());
    }
    Err(format!("{name:?} is not a profile name: use up to 48 lower-case letters, digits, `_` and `-`"))
}

pub fn names() -> Result<Vec<String>, BrowserError> {
    let entries = folder()?.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| check_name(entry.file_name().to_str()?).ok()).collect();
    names.sort();
    Ok(names)
}

pub fn add(name: &str) -> Result<(), BrowserError> {
    Profile::claim(name).map(drop)
}

pub fn remove(name: &str) -> Result<(), BrowserError> {
    let Profile { folder, lock } = Profile::claim(name)?;
    // Windows does not remove a file that is open.
    drop(lock);
    fs::remove_dir_all(&folder).map_err(|error| file_error(&folder, &error))
}

impl Profile {
    /// Takes the profile, making it if it is new.
    pub(super) fn claim(name: &str) -> Result<Self, BrowserError> {
        let folder = folder()?.join(check_name(name).map_err(unusable)?);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let lock = builder.recursive(true).create(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(|error| file_error(&folder, &error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                unusable(format!("the profile {name:?} is in use by another run or window; close that first"))
            }
            TryLockError::Error(error) => file_error(&folder, &error),
        })?;
        let profile = Self { folder, lock };
        // Chromium's own lock outlives a killed browser, and stops it for good if the host's name has changed.
        let _ = fs::remove_file(profile.browser_lock());
        Ok(profile)
    }

    pub(super) fn browser_data(&self) -> PathBuf {
        self.folder.join("chromium")
    }

    pub(super) fn is_open_in_browser(&self) -> bool {
        self.browser_lock().symlink_metadata().is_ok()
    }

    /// We keep the cookies ourselves: Chromium drops session cookies when it closes, and writes the others late.
    pub(super) async fn save_cookies(&self, devtools: &DevTools) -> Result<(), BrowserError> {
        let cookies = devtools.call(None, "Storage.getCookies", json!({})).await?["cookies"].to_string();
        let path = self.cookie_file();
        if fs::read_to_string(&path).is_ok_and(|saved| saved == cookies) {
            return Ok(());
        }
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(cookies.as_bytes())?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(|error| file_error(&path, &error))
    }

    pub(super) async fn restore_cookies(&self, devtools: &DevTools) -> Result<(), BrowserError> {
        let path = self.cookie_file();
        let cookies = match fs::read(&path).and_then(|saved| Ok(serde_json::from_slice::<Value>(&saved)?)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            cookies => cookies.map_err(|error| file_error(&path, &error))?,
        };
        devtools.call(None, "Storage.clearCookies", json!({})).await?;
        let restored = devtools.call(None, "Storage.setCookies", json!({ "cookies": cookies })).await;
        restored.map(drop).map_err(|error| error.during(&format!("restoring the cookies in {}", path.display())))
    }

    fn cookie_file(&self) -> PathBuf {
        self.folder.join("cookies.json")
    }

    fn browser_lock(&self) -> PathBuf {
        self.browser_data().join(if cfg!(windows) { "lockfile" } else { "SingletonLock" })
    }
}

fn unusable(reason: String) -> BrowserError {
    BrowserError::Unavailable(reason)
}

fn file_error(path: &Path, error: &io::Error) -> BrowserError {
    unusable(format!("cannot use {}: {error}", path.display()))
}
