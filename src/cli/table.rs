//! Rows as a table that fits the terminal.

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{excerpt, printable};
use crate::extract::Table;

const GAP: &str = "  ";
/// A column is dropped rather than made narrower than this.
const NARROWEST: usize = 6;
const WIDTH_WITHOUT_TERMINAL: usize = 120;

pub fn terminal_width() -> usize {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|columns| *columns > 0);
    stated.or(terminal_size::terminal_size().map(|(width, _)| width.0.into())).unwrap_or(WIDTH_WITHOUT_TERMINAL)
}

pub fn render(table: &Table, width: usize) -> String {
    let text = |text: &str| printable(&excerpt(text, width)).into_owned();
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(value) => text(value),
        other => text(&other.to_string()),
    };
    let header: Vec<_> = table.columns.iter().map(|name| text(name)).collect();
    let rows: Vec<Vec<_>> = table.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    let natural =
        (0..header.len()).map(|column| rows.iter().chain([&header]).map(|row| row[column].width()).max().unwrap_or(0));
    let widths = fit(natural.collect(), width);
    let is_numeric = |column: usize| table.rows.iter().any(|row| row[column].is_number());
    let numeric: Vec<_> = (0..widths.len()).map(is_numeric).collect();

    let rule: Vec<_> = widths.iter().map(|width| "─".repeat(*width)).collect();
    let mut lines = String::new();
    for row in [&header, &rule].into_iter().chain(&rows) {
        let cells: Vec<_> =
            row.iter().zip(&widths).zip(&numeric).map(|((cell, width), right)| pad(cell, *width, *right)).collect();
        lines += cells.join(GAP).trim_end();
        lines.push('\n');
    }
    if widths.len() < header.len() {
        lines += pad(&format!("not shown: {}", header[widths.len()..].join(", ")), width, false).trim_end();
        lines.push('\n');
    }
    lines
}

/// Narrows the widest columns, and drops the last ones, until the rest fit.
fn fit(mut widths: Vec<usize>, total: usize) -> Vec<usize> {
    let used = |widths: &[usize], cap: usize| widths.iter().map(|width| cap.min(*width) + GAP.len()).sum::<usize>();
    let shown =
        (1..=widths.len().min(total)).rev().find(|count| used(&widths[..*count], NARROWEST) <= total + GAP.len());
    widths.truncate(shown.unwrap_or(1));
    let cap = (1..=total).rev().find(|cap| used(&widths, *cap) <= total + GAP.len()).unwrap_or(1);
    widths.iter().map(|width| cap.min(*width)).collect()
}

fn pad(text: &str, width: usize, to_the_right: bool) -> String {
    let mut shown = text.to_owned();
    if text.width() > width {
        shown = text.chars().take(width * 2).collect();
        while shown.width() >= width && shown.pop().is_some() {}
        shown.push('…');
    }
    let padding = " ".repeat(width.saturating_sub(shown.width()));
    if to_the_right { [padding, shown] } else { [shown, padding] }.concat()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_table_fits_and_is_harmless() {
        let row = vec![
            json!("日本語のとても長い題名です"),
            json!(5),
            json!("a\u{1b}[2J\nb"),
            json!("https://shop.example/1"),
        ];
        let table = Table { columns: ["title", "n", "note", "url"].map(String::from).into(), rows: vec![row] };
        for width in [10, 20, 30, 200] {
            let text = render(&table, width);
            assert!(text.lines().all(|line| line.width() <= width), "{text}");
            assert!(!text.contains('\u{1b}'));
        }
        assert!(render(&table, 20).ends_with("not shown: url\n"));
        assert!(render(&table, 200).contains("5  a\\u{1b}[2J b  https://shop.example/1"));
    }
}
