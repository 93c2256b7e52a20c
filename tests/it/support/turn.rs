//! Keeps the number of browsers small, since many at once would starve each other.

use std::sync::{Condvar, Mutex};

const AT_ONCE: usize = 2;

static TAKEN: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A test holds one while it uses a browser.
pub struct BrowserTurn;

impl BrowserTurn {
    pub fn take() -> Self {
        *FREED.wait_while(TAKEN.lock().unwrap(), |taken| *taken >= AT_ONCE).unwrap() += 1;
        Self
    }
}

impl Drop for BrowserTurn {
    fn drop(&mut self) {
        *TAKEN.lock().unwrap() -= 1;
        FREED.notify_one();
    }
}
