//! Rows in each output format.

use std::io::{self, IsTerminal, Write};

use serde_json::Value;

use super::{Console, table};
use crate::diagnostic::{Failure, printable};
use crate::extract::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// One array
    Json,
    /// One object on each line
    Jsonl,
    /// For a spreadsheet
    Csv,
    /// For a terminal
    Table,
}

impl Format {
    pub fn or_usual(format: Option<Self>) -> Self {
        format.unwrap_or(if io::stdout().is_terminal() { Self::Table } else { Self::Json })
    }
}

pub fn print(console: &Console, rows: &Table, format: Format) -> Result<(), Failure> {
    console.write(|out| {
        if !io::stdout().is_terminal() {
            return write(out, rows, format);
        }
        let mut text = vec![];
        write(&mut text, rows, format)?;
        out.write_all(printable(&String::from_utf8_lossy(&text)).as_bytes())
    })
}

fn write(out: &mut impl Write, rows: &Table, format: Format) -> io::Result<()> {
    match format {
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, rows)?;
            out.write_all(b"\n")
        }
        Format::Jsonl => rows.objects().try_for_each(|row| {
            serde_json::to_writer(&mut *out, &row)?;
            out.write_all(b"\n")
        }),
        Format::Csv => {
            // Built apart from `out`, because the csv crate would hide that a pipe has closed.
            let mut sheet = csv::Writer::from_writer(vec![]);
            sheet.write_record(rows.columns.iter().map(|name| inert(name.clone())))?;
            rows.rows.iter().try_for_each(|row| sheet.write_record(row.iter().map(cell)))?;
            sheet.flush()?;
            out.write_all(sheet.get_ref())
        }
        Format::Table => out.write_all(table::render(rows, table::terminal_width()).as_bytes()),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => inert(text.clone()),
        other => inert(other.to_string()),
    }
}

/// Puts `'` wherever a spreadsheet could take the text for a formula: at its start, and after a semicolon or tab,
/// which start a new cell in a spreadsheet that is set to split on those.
fn inert(text: String) -> String {
    let is_sign = |c: char| matches!(c, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠');
    let is_skipped = |c: char| c.is_whitespace() || c.is_control() || c == '"';
    let mut safe = String::with_capacity(text.len());
    for (index, part) in text.split_inclusive([';', '\t']).enumerate() {
        let is_risky = if index == 0 {
            text.trim_start_matches(is_skipped).starts_with(is_sign) || text.starts_with(['\t', '\r'])
        } else {
            part.trim_start_matches('"').starts_with(is_sign)
        };
        safe.extend(is_risky.then_some('\''));
        safe += part;
    }
    safe
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_never_becomes_a_formula_and_numbers_stay_numbers() {
        let cells = json!(["=1+1", " @x", "-5", -5, "a;=1", "a; -1", "a=b", null, ["=x"]]);
        let cells: Vec<_> = cells.as_array().unwrap().iter().map(cell).collect();
        assert_eq!(cells, ["'=1+1", "' @x", "'-5", "-5", "a;'=1", "a; -1", "a=b", "", "[\"=x\"]"]);
    }
}
