//! The standard's rules for tags in tables.

use super::tags::{COLGROUP, Kind, TABLE, TABLE_SCOPE, TBODY, TR, TagId};
use super::{Builder, StartTag};
use crate::html::tree::{Namespace, Span};

impl Builder<'_> {
    /// A start tag anywhere in the body.
    #[inline(always)]
    pub(super) fn start_in_html(&mut self, start: StartTag) {
        match self.top().mode {
            Kind::Body => self.start_in_body(start),
            _ if start.kind.is_table_part() => self.start_table_part(start),
            Kind::Cell | Kind::Caption => self.start_in_body(start),
            _ => self.start_misplaced(start),
        }
    }

    /// Closes whatever cannot hold the part, and opens the parts that it implies.
    fn start_table_part(&mut self, StartTag { tag, kind, source }: StartTag) {
        loop {
            let mode = self.top().mode;
            let implied = match (mode, kind) {
                (Kind::Row, Kind::Cell) | (Kind::Section, Kind::Row) | (Kind::Colgroup, Kind::Col) => None,
                (Kind::Section, Kind::Cell) => Some(TR),
                (Kind::Table, Kind::Cell | Kind::Row) => Some(TBODY),
                (Kind::Table, Kind::Col) => Some(COLGROUP),
                (Kind::Table, _) => None,
                _ => {
                    self.close_part();
                    continue;
                }
            };
            while self.top().kind != mode {
                self.pop();
            }
            match implied {
                Some(implied) => self.push_here(implied, Span::EMPTY, Namespace::Html),
                None => break,
            }
        }
        self.push_here(tag, source, Namespace::Html);
        match kind {
            Kind::Cell | Kind::Caption => self.formatting.push(None),
            Kind::Col => self.pop(),
            _ => {}
        }
    }

    /// Closes the innermost part of the table, with all that is open inside it.
    fn close_part(&mut self) {
        let mode = self.top().mode;
        let index = self.stack.iter().rposition(|open| open.kind == mode).unwrap_or(self.stack.len() - 1);
        self.pop_through(index);
        if matches!(mode, Kind::Cell | Kind::Caption) {
            self.clear_formatting();
        }
    }

    /// A tag that is in a table, but in no cell.
    #[cold]
    fn start_misplaced(&mut self, start: StartTag) {
        let StartTag { tag, kind, source } = start;
        if self.top().mode == Kind::Colgroup && !matches!(kind, Kind::Html | Kind::Template) {
            self.pop();
        }
        let page = self.records.document.source;
        let is_hidden = || page.attribute(source, "type").is_some_and(|value| value.eq_ignore_ascii_case("hidden"));
        match kind {
            Kind::Table => {
                self.close_tag(TABLE_SCOPE, TABLE);
                self.start_in_html(start);
            }
            Kind::Script => self.push_here(tag, source, Namespace::Html),
            Kind::Form if self.form.is_some() => {}
            _ if kind == Kind::Form || (kind == Kind::Input && is_hidden()) => {
                self.push_here(tag, source, Namespace::Html);
                if kind == Kind::Form {
                    self.form = Some(self.ids);
                }
                self.pop();
            }
            _ => self.start_in_body(start),
        }
    }

    /// An end tag anywhere in the body.
    #[inline]
    pub(super) fn end_in_html(&mut self, tag: TagId, kind: Kind) {
        if self.top().mode == Kind::Colgroup && !matches!(kind, Kind::Col | Kind::Colgroup | Kind::Template) {
            self.pop();
        }
        if kind != Kind::Table && !kind.is_table_part() {
            self.end_in_body(tag, kind);
        } else if let Some(index) = self.find_tag(TABLE_SCOPE, tag) {
            while self.stack.len() > index {
                self.close_part();
            }
        }
    }
}
