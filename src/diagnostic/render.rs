//! A diagnostic as a miette report, as one line, and as JSON.

use std::fmt::{self, Display};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource};
use serde::{Serialize, Serializer};

use super::{Diagnostic, Severity, printable};

impl Diagnostic {
    /// The report for people, with the source underlined.
    pub fn full(&self, color: bool) -> String {
        let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        // Wrapping would break URLs and selectors that people copy.
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
        let mut text = String::new();
        match handler.render_report(&mut text, &Report::of(self)) {
            Ok(()) => text,
            Err(_) => self.concise() + "\n",
        }
    }

    /// `file:line:column: severity[code] message`.
    pub fn concise(&self) -> String {
        let place = match (&self.source, self.position()) {
            (Some(source), Some((line, column))) => format!("{}:{line}:{column}: ", source.name),
            (Some(source), None) => format!("{}: ", source.name),
            (None, _) => String::new(),
        };
        let severity = if self.is_error() { "error" } else { "warning" };
        printable(&format!("{place}{severity}[{}] {}", self.code.name, self.message)).replace('\n', " ")
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (line, column) = self.position().unzip();
        let end = self.source.as_ref().zip(self.labels.first()).map(|(source, label)| source.position(label.span.end));
        let (end_line, end_column) = end.unzip();
        serde_json::json!({
            "code": self.code.name,
            "severity": self.severity,
            "message": self.message,
            "file": self.source.as_ref().map(|source| &source.name),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "label": self.labels.first().map(|label| &label.text).filter(|text| !text.is_empty()),
            "notes": self.notes,
            "help": self.help,
        })
        .serialize(serializer)
    }
}

#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    source: Option<NamedSource<String>>,
}

impl<'a> Report<'a> {
    fn of(diagnostic: &'a Diagnostic) -> Self {
        let source = diagnostic.source.as_ref().filter(|_| !diagnostic.labels.is_empty());
        Self {
            diagnostic,
            source: source.map(|source| NamedSource::new(printable(&source.name), masked(&source.text))),
        }
    }
}

/// The source with its control characters replaced byte for byte, so that spans still hold.
fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for c in text.replace("\r\n", " \n").chars() {
        if c.is_control() && c != '\n' && c != '\t' {
            masked.extend(std::iter::repeat_n('?', c.len_utf8()));
        } else {
            masked.push(c);
        }
    }
    masked
}

impl Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(source), None) = (&self.diagnostic.source, &self.source) {
            write!(out, "{}: ", printable(&source.name))?;
        }
        out.write_str(&printable(&self.diagnostic.message))
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.diagnostic.code.name))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let lines: Vec<_> = self.diagnostic.notes.iter().chain(&self.diagnostic.help).map(|it| printable(it)).collect();
        (!lines.is_empty()).then(|| Box::new(lines.join("\n")) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        self.source.as_ref().map(|source| source as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.diagnostic.labels.iter().enumerate().map(|(index, label)| {
            let text = (!label.text.is_empty()).then(|| printable(&label.text).into_owned());
            let make = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            make(text, label.span.clone())
        })))
    }
}
