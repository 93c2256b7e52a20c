//! Makes a [`Tree`] from a stream that keeps the whole page. Unlike html5ever, it is not slowed by deep nesting.

use encoding_rs::UTF_8;

use super::text::Event;
use super::{Element, Excess, Source, Span, TextKind, Tree};
use crate::html::stream::{self, Options, Stop};
use crate::html::{Query, Visitor};

impl Tree {
    pub fn parse(text: &str, max_depth: usize) -> Result<Self, Excess> {
        let (mut copier, options) = (Copier(None), Options { max_depth, is_whole: true, chunk: usize::MAX });
        let stop = stream::run(Source::new(text.as_bytes(), UTF_8), &Query::root(), options, &mut copier);
        copier.0.filter(|_| stop == Stop::End).map_or_else(|| Self::parse_with_html5ever(text, max_depth), Ok)
    }

    fn open_copy(&mut self, element: Element<'_>) {
        self.open(element.type_id(), Span::EMPTY, false);
        if let Some(slot) = self.elements.last_mut() {
            slot.attributes = element.decode_attributes().into();
        }
    }

    /// Text on both sides of a comment or an ignored tag is one piece.
    fn append_text(&mut self, text: &str, follows_text: bool) {
        let before = self.texts.pop_if(|_| follows_text);
        let start = before.map_or(self.strings.len(), |(span, _)| span.range().start);
        self.strings.push_str(text);
        self.add_text(Span::from(start..self.strings.len()), TextKind::Stored);
    }
}

struct Copier(Option<Tree>);

impl Visitor for Copier {
    fn item(&mut self, root: Element<'_>, base_href: Option<&str>) {
        let page = root.tree();
        // Formatting tags that open again share their bytes in a stream, and would not in the copy.
        if page.elements.iter().map(|slot| slot.tag.range().len()).sum::<usize>() > 2 * page.source.bytes.len() {
            return;
        }
        let mut tree = Tree::new(Source::new(b"", UTF_8));
        (tree.names, tree.quirks, tree.base_href) = (page.names.clone(), page.quirks, base_href.map(String::from));
        tree.open_copy(root);
        let mut follows_text = false;
        root.walk(|event| {
            match &event {
                Event::Open(element) => tree.open_copy(*element),
                Event::Text(_, piece) => tree.append_text(&page.text(*piece), follows_text),
                Event::Close(_) => tree.close(),
            }
            follows_text = matches!(event, Event::Text(..));
            true
        });
        tree.close();
        self.0 = Some(tree);
    }

    fn probe(&mut self, _: usize, _: Element<'_>, _: Option<&str>) {}

    fn has_enough(&self) -> bool {
        false
    }
}
