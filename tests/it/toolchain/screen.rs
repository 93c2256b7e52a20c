//! A running process's output, read as it comes.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::browser::Started;

pub struct Screen {
    process: Started,
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Screen {
    pub fn of(command: &mut Command) -> Self {
        let mut process = Started::new(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (mut stdout, (sender, chunks)) = (process.child().stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = stdout.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        Self { process, chunks, unread: vec![] }
    }

    /// What is printed from the last read to the end of `text`.
    #[track_caller]
    pub fn read_until(&mut self, text: &str) -> String {
        loop {
            if let Some(start) = memchr::memmem::find(&self.unread, text.as_bytes()) {
                return String::from_utf8(self.unread.drain(..start + text.len()).collect()).unwrap();
            }
            match self.chunks.recv_timeout(Duration::from_secs(90)) {
                Ok(chunk) => self.unread.extend(chunk),
                Err(error) => panic!("{error}, with no {text:?} in\n{}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.process.child().stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    pub fn wait(mut self) {
        assert!(self.process.child().wait().unwrap().success());
    }
}
