//! An element's attributes: from the tree, or straight from its start tag in a stream.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Attributes, Element, Span};

impl<'t> Element<'t> {
    /// `getAttribute`: entity-decoded, and not trimmed.
    pub fn attribute(self, name: &str) -> Option<Cow<'t, str>> {
        if self.is_html() {
            self.attribute_in_any_case(name)
        } else {
            self.attributes().find(|(own, _)| *own == name).map(|(_, value)| value)
        }
    }

    /// Names and values, in the order of the source.
    pub fn attributes(self) -> impl Iterator<Item = (&'t str, Cow<'t, str>)> {
        self.decoded().iter().map(|(name, value)| (&**name, Cow::Borrowed(&**value)))
    }

    pub fn classes(self) -> impl Iterator<Item = &'t str> {
        let class = self.decoded().iter().find(|(name, _)| &**name == "class");
        class.map_or("", |(_, value)| value).split_ascii_whitespace()
    }

    /// False for an element that a stream passed over without reading its start tag.
    pub(in crate::html) fn has_known_attributes(self) -> bool {
        self.slot().tag != Span::UNREAD
    }

    pub(in crate::html) fn attribute_in_any_case(self, name: &str) -> Option<Cow<'t, str>> {
        match self.slot().attributes.get() {
            Some(decoded) => decoded.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|a| (&*a.1).into()),
            None => self.tree().source.attribute(self.tag(), name),
        }
    }

    /// In quirks mode, case does not matter.
    pub(in crate::html) fn has_class(self, class: &str) -> bool {
        // Most start tags are too short for the class, or plainly hold other ones.
        if self.slot().attributes.get().is_none() {
            let Some(raw) = self.tree().source.raw_attribute(self.tag(), "class") else { return false };
            if raw.is_ascii() && memchr::memchr2(b'&', 0, raw).is_none() {
                return self.lists(raw, class);
            }
        }
        self.attribute_in_any_case("class").is_some_and(|value| self.lists(value.as_bytes(), class))
    }

    fn lists(self, classes: &[u8], class: &str) -> bool {
        let (wanted, quirks) = (class.as_bytes(), self.tree().quirks);
        let same = |own: &[u8]| if quirks { own.eq_ignore_ascii_case(wanted) } else { own == wanted };
        classes.len() >= wanted.len() && classes.split(u8::is_ascii_whitespace).any(same)
    }

    fn decoded(self) -> &'t Attributes {
        self.slot().attributes.get_or_init(|| {
            let (source, namespace) = (self.tree().source, self.kind().namespace);
            let mut seen = FxHashSet::default();
            let named = source.attributes(self.tag()).map(|(name, value)| (source.name(name), value));
            let first = named.filter(|(name, _)| seen.insert(name.clone()));
            first.map(|(name, value)| (namespace.spell_attribute(&name).into(), source.value(value).into())).collect()
        })
    }

    fn tag(self) -> Span {
        if self.has_known_attributes() {
            return self.slot().tag;
        }
        self.tree().doubt();
        Span::EMPTY
    }
}
