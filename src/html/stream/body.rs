//! The standard's rules for tags in the body.

use super::tags::{
    BODY, BR, BUTTON_SCOPE, GONE, HIDES_ITEMS, HTML, IMG, Kind, LIST_SCOPE, OPTGROUP, OPTION, P, RTC, RUBY, SCOPE,
    SELECT, SPECIAL, TagId,
};
use super::{Builder, StartTag};
use crate::html::tree::{Namespace, Span};

impl Builder<'_> {
    #[inline]
    pub(super) fn start_in_body(&mut self, start: StartTag) {
        let StartTag { tag, kind, source } = start;
        match kind {
            Kind::Other => self.reopen_formatting(),
            Kind::Block | Kind::Paragraph => self.close_paragraph(),
            Kind::Anchor | Kind::Formatting | Kind::Nobr => return self.start_formatting(tag, kind, source),
            Kind::ListItem | Kind::Definition => {
                if let Some(index) = self.find(HIDES_ITEMS, |open| open.kind == kind) {
                    self.pop_through(index);
                }
                self.close_paragraph();
            }
            Kind::Heading => {
                self.close_paragraph();
                if self.top().kind == Kind::Heading {
                    self.pop();
                }
            }
            Kind::Void | Kind::Image | Kind::Input => {
                if kind == Kind::Input {
                    self.close_tag(SCOPE, SELECT);
                }
                self.reopen_formatting();
                return self.push_void(if kind == Kind::Image { IMG } else { tag }, source);
            }
            _ => return self.start_rare(start),
        }
        self.push(tag, source);
    }

    fn start_rare(&mut self, start: StartTag) {
        let StartTag { tag, kind, source } = start;
        match kind {
            Kind::Pre => {
                self.close_paragraph();
                self.skips_newline = true;
            }
            Kind::Form if self.form.is_some() => return,
            Kind::Form => {
                self.close_paragraph();
                self.form = Some(self.ids + 1);
            }
            Kind::Button => {
                self.close_tag(SCOPE, tag);
                self.reopen_formatting();
            }
            Kind::Object => {
                self.reopen_formatting();
                self.formatting.push(None);
            }
            Kind::Table if self.records.document.quirks => {}
            Kind::Table => self.close_paragraph(),
            Kind::Source => return self.push_void(tag, source),
            Kind::Meta => {
                self.foster();
                self.note_base(start);
                self.push_here(tag, source, Namespace::Html);
                return self.pop();
            }
            Kind::Rule => {
                self.close_paragraph();
                if self.find_tag(SCOPE, SELECT).is_some() {
                    self.close_implied(GONE);
                }
                return self.push_void(tag, source);
            }
            Kind::Select if self.close_tag(SCOPE, SELECT) => return,
            Kind::Select => self.reopen_formatting(),
            Kind::Option => {
                if self.find_tag(SCOPE, SELECT).is_some() {
                    self.close_implied(if tag == OPTION { OPTGROUP } else { GONE });
                } else if self.top().is(OPTION) {
                    self.pop();
                }
                self.reopen_formatting();
            }
            Kind::RubyBase | Kind::RubyText => {
                if self.find_tag(SCOPE, RUBY).is_some() {
                    self.close_implied(if kind == Kind::RubyText { RTC } else { GONE });
                }
            }
            Kind::Foreign(namespace) => {
                self.reopen_formatting();
                self.foster();
                return self.push_foreign(start, namespace);
            }
            Kind::HeadText | Kind::Script => {}
            Kind::BodyText => match &*self.tags[tag].name {
                "textarea" => self.skips_newline = true,
                "plaintext" => return self.records.give_up("the page has a <plaintext> element"),
                "xmp" => {
                    self.close_paragraph();
                    self.reopen_formatting();
                }
                _ => {}
            },
            Kind::Template => return self.start_template(source),
            Kind::Html | Kind::Body => {
                let first = if tag == HTML { self.html_tag } else { self.body_tag };
                return self.records.merge_attributes(first, source);
            }
            Kind::Frameset => return self.records.give_up("the page has a <frameset>"),
            _ => return,
        }
        self.push(tag, source);
    }

    pub(super) fn note_base(&mut self, start: StartTag) {
        if &*self.tags[start.tag].name == "base" {
            self.records.base(start.source);
        }
    }

    #[inline]
    fn close_paragraph(&mut self) {
        self.close_tag(BUTTON_SCOPE, P);
    }

    #[inline]
    pub(super) fn end_in_body(&mut self, tag: TagId, kind: Kind) {
        match kind {
            Kind::Block | Kind::Pre | Kind::Button | Kind::Select | Kind::Definition => _ = self.close_tag(SCOPE, tag),
            Kind::Anchor | Kind::Formatting | Kind::Nobr => self.end_formatting(tag),
            Kind::ListItem => _ = self.close_tag(LIST_SCOPE, tag),
            Kind::Paragraph => {
                if !self.close_tag(BUTTON_SCOPE, P) {
                    self.push_void(P, Span::EMPTY);
                }
            }
            Kind::Heading => {
                if let Some(index) = self.find(SCOPE, |open| open.kind == Kind::Heading) {
                    self.pop_through(index);
                }
            }
            Kind::Object => {
                if self.close_tag(SCOPE, tag) {
                    self.clear_formatting();
                }
            }
            Kind::Form => {
                let form = self.form.take();
                if let Some(index) = self.find(SCOPE, |open| Some(open.id) == form) {
                    self.close_implied(GONE);
                    self.remove(index);
                }
            }
            _ if tag == BR => {
                self.reopen_formatting();
                self.push_void(BR, Span::EMPTY);
            }
            _ if tag == BODY || tag == HTML => {}
            _ => _ = self.close_tag(SPECIAL, tag),
        }
    }
}
