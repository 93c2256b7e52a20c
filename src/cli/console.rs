//! The two output streams: the product on stdout, everything else on stderr.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Exit, Failure, printable};

/// The form of a command's report.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    Text,
    Json,
}

pub struct Console {
    pub verbose: bool,
}

impl Console {
    /// Writes the product. When the reader has gone (`| head`), the command ends quietly.
    pub fn write(&self, write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result<(), Failure> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure { exit: Exit::Success, diagnostics: vec![] },
            _ => Failure::file("write", Path::new("the output"), &error),
        })
    }

    pub fn print(&self, text: &str) -> Result<(), Failure> {
        self.write(|out| out.write_all(text.as_bytes()))
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<(), Failure> {
        self.write(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            out.write_all(b"\n")
        })
    }

    /// Tells the user something, on stderr. The text may quote a page.
    pub fn status(&self, text: &str) {
        // There is nowhere left to report a failure of stderr.
        let _ = writeln!(io::stderr(), "{}", printable(text));
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            let color = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
            let _ = writeln!(anstream::stderr(), "{}", diagnostic.full(color));
        }
    }

    /// Text for stdout, made harmless and, if stdout has colour, styled.
    pub fn styled(&self, text: &str, style: Style) -> String {
        let style = if self.stdout_has_color() { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(text))
    }

    pub fn stdout_has_color(&self) -> bool {
        AutoStream::choice(&io::stdout()) != ColorChoice::Never
    }
}
