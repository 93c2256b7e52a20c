//! Element names, each stored once for a page with what the text rules say about it.

use std::hash::Hasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Html,
    Svg,
    MathMl,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Box<str>,
    pub key: u64,
    pub namespace: Namespace,
    /// Its text is not part of its ancestors' text.
    pub unread: bool,
    /// Its text has a space on each side.
    pub spaced: bool,
}

impl Name {
    pub fn new(text: &str, namespace: Namespace) -> Self {
        let unread = matches!(text, "script" | "style" | "template" | "noscript");
        #[rustfmt::skip]
        let spaced = matches!(
            text,
            "address" | "article" | "aside" | "blockquote" | "br" | "caption" | "dd" | "details" | "dialog" | "div"
                | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4"
                | "h5" | "h6" | "header" | "hgroup" | "hr" | "legend" | "li" | "main" | "menu" | "nav" | "ol"
                | "option" | "p" | "pre" | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th"
                | "thead" | "tr" | "ul"
        );
        Self { text: text.into(), key: name_key(text), namespace, unread, spaced }
    }
}

/// A hash that ignores letter case, to reject most names without comparing them.
pub fn name_key(name: &str) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    name.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}
