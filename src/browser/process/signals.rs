//! Ends every browser before Ctrl-C or SIGTERM ends the process. A run that needs no browser installs no handler.

use std::path::PathBuf;
use std::sync::{Mutex, Once};
use std::time::Duration;

use super::orphans;
use crate::browser::lock;

/// Something that must not outlive the process.
#[derive(Clone, PartialEq)]
pub enum Duty {
    /// The family with this scratch folder.
    Processes(PathBuf),
    /// The session of a remote WebDriver, by its URL.
    Session(String),
}

static DUTIES: Mutex<Vec<Duty>> = Mutex::new(Vec::new());

/// Dropped when the duty has been done in the usual way.
pub struct Registration(Duty);

pub fn register(duty: Duty) -> Registration {
    static WATCHER: Once = Once::new();
    // On a thread of its own, so that a busy or blocked runtime cannot delay it.
    WATCHER.call_once(|| drop(std::thread::spawn(watch)));
    lock(&DUTIES).push(duty.clone());
    Registration(duty)
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&DUTIES).retain(|duty| *duty != self.0);
    }
}

fn watch() -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let exit_code = runtime.block_on(interruption())?;
    // Held to the end, so that no other thread starts a browser, or reports the death of one as the run's result.
    let duties = lock(&DUTIES);
    for duty in duties.iter() {
        match duty {
            Duty::Processes(scratch) => {
                orphans::kill_marked(scratch);
                orphans::remove_scratch(scratch);
            }
            Duty::Session(url) => runtime.block_on(end_session(url)),
        }
    }
    std::process::exit(exit_code)
}

/// Ends a remote session. If the server does not answer, its own time-out will.
pub async fn end_session(url: &str) {
    if let Ok(client) = crate::browser::chromium::driver_client() {
        let _ = client.delete(url).timeout(Duration::from_secs(10)).send().await;
    }
}

/// Waits for a signal, and gives the exit code that shells use for it.
#[cfg(unix)]
async fn interruption() -> std::io::Result<i32> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    tokio::select! {
        _ = interrupt.recv() => Ok(130),
        _ = terminate.recv() => Ok(143),
    }
}

#[cfg(not(unix))]
async fn interruption() -> std::io::Result<i32> {
    tokio::signal::ctrl_c().await.map(|()| 130)
}
