//! A quick look at a short page: what it says, apart from what it runs.
//!
//! Walls and shells have little text, so the look ends as soon as a page has shown more than they do.

use std::cell::RefCell;

use lol_html::html_content::{Element, TextChunk};
use lol_html::{HtmlRewriter, Settings, doc_text, element, text};

use super::Response;

const MOST_TEXT: usize = 3000;
const MOST_BYTES: usize = 4 << 20;
const CHUNK: usize = 8 << 10;
const UNSEEN: &str = "style, template, iframe, textarea, [hidden], [style*='display:none'], [style*='display: none']";

/// The text here is in lower case, with entities decoded and white space collapsed.
#[derive(Debug, Default)]
pub struct Glance {
    /// What a reader sees.
    pub text: String,
    /// The title and the headings.
    pub headlines: Vec<String>,
    pub buttons: Vec<String>,
    pub noscript: String,
    /// Script text, and the addresses of scripts and frames.
    pub code: String,
    /// Every `id` and `class`.
    pub names: String,
    /// The `id` and `action` of each form.
    pub forms: Vec<String>,
    pub links: usize,
    pub text_inputs: usize,
    pub has_password: bool,
    pub has_script: bool,
    /// A named container with nothing in it, such as `<div id="root"></div>`.
    pub has_empty_mount: bool,
    text_length: usize,
}

impl Glance {
    /// `None` for a page with much text, and for anything but HTML.
    pub fn of(response: &Response) -> Option<Self> {
        if !response.is_html() || response.body.len() > MOST_BYTES {
            return None;
        }
        let page = RefCell::new(Self::default());
        let on_text = |selector: &'static str, place: fn(&mut Self) -> Option<&mut String>, is_shown: bool| {
            let page = &page;
            text!(selector, move |chunk: &mut TextChunk| {
                if let Some(place) = place(&mut page.borrow_mut()) {
                    place.push_str(chunk.as_str());
                }
                if !is_shown {
                    chunk.remove();
                }
                Ok(())
            })
        };
        let settings = Settings::new()
            .with_strict(false)
            .append_element_content_handler(element!("*", |element| {
                page.borrow_mut().see(element, &response.body);
                Ok(())
            }))
            .append_element_content_handler(on_text("script", |page| Some(&mut page.code), false))
            .append_element_content_handler(on_text("noscript", |page| Some(&mut page.noscript), false))
            .append_element_content_handler(on_text(UNSEEN, |_| None, false))
            .append_element_content_handler(on_text("title", |page| page.headlines.last_mut(), false))
            .append_element_content_handler(on_text("h1, h2, h3, h4", |page| page.headlines.last_mut(), true))
            .append_element_content_handler(on_text("button, [role=button]", |page| page.buttons.last_mut(), true))
            .append_document_content_handler(doc_text!(|chunk| {
                if !chunk.removed() {
                    page.borrow_mut().read(chunk.as_str());
                }
                Ok(())
            }));
        let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
        for chunk in response.body.chunks(CHUNK) {
            rewriter.write(chunk).ok()?;
            if page.borrow().text_length > MOST_TEXT {
                return None;
            }
        }
        rewriter.end().ok()?;
        Some(page.into_inner().tidied())
    }

    fn read(&mut self, text: &str) {
        self.text_length += text.chars().filter(|character| !character.is_whitespace()).count();
        self.text.push_str(text);
    }

    fn see(&mut self, element: &Element, source: &[u8]) {
        let attribute = |name| element.get_attribute(name).unwrap_or_default().to_ascii_lowercase();
        let (tag, id, kind) = (element.tag_name(), attribute("id"), attribute("type"));
        self.text.push(' ');
        self.names.extend([&id, " ", &attribute("class"), " "]);
        match (tag.as_str(), kind.as_str()) {
            ("title" | "h1" | "h2" | "h3" | "h4", _) => self.headlines.push(String::new()),
            ("button", _) | ("input", "submit" | "button") => self.buttons.push(attribute("value") + " "),
            _ if attribute("role") == "button" => self.buttons.push(String::new()),
            ("a", _) => self.links += 1,
            ("form", _) => self.forms.push(format!("{id} {}", attribute("action"))),
            ("input", "password") => self.has_password = true,
            ("input", "" | "text" | "email" | "tel") => self.text_inputs += 1,
            ("script" | "iframe", _) => {
                self.has_script |= tag == "script" && !kind.contains("json");
                self.code.extend([" ", &attribute("src"), " "]);
            }
            _ => {}
        }
        let is_container = matches!(tag.as_str(), "div" | "main" | "section" | "ul" | "ol" | "table" | "tbody");
        if (is_container && !id.is_empty()) || tag.contains('-') {
            let content = source.get(element.source_location().bytes().end..).unwrap_or_default();
            self.has_empty_mount |= content.trim_ascii_start().starts_with(b"</");
        }
    }

    fn tidied(mut self) -> Self {
        let texts = [&mut self.text, &mut self.noscript].into_iter();
        for text in texts.chain(&mut self.headlines).chain(&mut self.buttons) {
            let decoded = htmlize::unescape(text.as_str()).to_lowercase().replace('’', "'");
            *text = decoded.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        self.code.make_ascii_lowercase();
        self
    }
}
