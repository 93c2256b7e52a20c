//! Finds the charset that a page declares. Nothing here guesses.

use std::borrow::Cow;
use std::cell::Cell;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use lol_html::{HtmlRewriter, Settings, element};

/// The page as text, read in the charset of its byte-order mark, its header or a `<meta>`, or else as UTF-8.
pub fn decode<'a>(body: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    content_type.and_then(from_content_type).or_else(|| from_meta(body)).unwrap_or(UTF_8).decode(body).0
}

/// Reads `text/html; charset=x`, as leniently as browsers read it in a `<meta>`.
fn from_content_type(value: &str) -> Option<&'static Encoding> {
    let value = value.to_ascii_lowercase();
    let rest = value.split("charset").skip(1).find_map(|rest| rest.trim_ascii_start().strip_prefix('='))?;
    let label = rest.trim_ascii_start().trim_start_matches(['"', '\'']);
    let label = label.split(|c: char| c.is_ascii_whitespace() || matches!(c, '"' | '\'' | ';')).next()?;
    Encoding::for_label(label.as_bytes())
}

fn from_meta(body: &[u8]) -> Option<&'static Encoding> {
    let found = Cell::new(None);
    let mut in_head = true;
    let handler = element!("*", |tag| {
        let name = tag.tag_name();
        in_head &= "html head script noscript style link meta object title base".split(' ').any(|each| each == name);
        if !in_head && tag.source_location().bytes().start >= 1024 {
            return Err("past the head".into());
        }
        if name == "meta" {
            let pragma = tag.get_attribute("http-equiv").is_some_and(|v| v.eq_ignore_ascii_case("content-type"));
            found.set(match tag.get_attribute("charset") {
                Some(label) => Encoding::for_label(label.as_bytes()),
                None => tag.get_attribute("content").filter(|_| pragma).and_then(|value| from_content_type(&value)),
            });
        }
        if found.get().is_some() { Err("found".into()) } else { Ok(()) }
    });
    // An error is how the handler stops the scan.
    let _ = HtmlRewriter::new(Settings::new().append_element_content_handler(handler), |_: &[u8]| {}).write(body);
    found.get().map(|encoding| if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() })
}
