//! A page as plain text, with a line for each block.

use super::visible::{Event, breaks};

/// What must stand between the text so far and the next word. The largest demand wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    Cell,
    Line,
    Paragraph,
}

pub fn text<'t>(events: impl Iterator<Item = Event<'t>>) -> String {
    let (mut text, mut gap, mut preformatted) = (String::new(), Gap::None, 0);
    let mut write = |gap: &mut Gap, piece: &str| {
        if !text.is_empty() {
            text.push_str(["", " ", "\t", "\n", "\n\n"][*gap as usize]);
        }
        text.push_str(piece);
        *gap = Gap::None;
    };
    for event in events {
        match &event {
            Event::Text(piece) if preformatted > 0 => write(&mut gap, piece),
            Event::Text(piece) => {
                for (index, word) in piece.split(char::is_whitespace).enumerate() {
                    if index > 0 {
                        gap = gap.max(Gap::Space);
                    }
                    if !word.is_empty() {
                        write(&mut gap, word);
                    }
                }
            }
            Event::Open(element) | Event::Close(element) => {
                gap = gap.max(match element.name() {
                    "td" | "th" => Gap::Cell,
                    "button" | "textarea" => Gap::Space,
                    _ => [Gap::None, Gap::Line, Gap::Paragraph][breaks(*element)],
                });
                if element.name() == "pre" {
                    preformatted += if matches!(event, Event::Open(_)) { 1 } else { -1 };
                }
            }
        }
    }
    text
}
