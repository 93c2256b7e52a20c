//! Elements and text in flat arrays, in document order, so that a subtree is a range and nothing needs recursion.

mod element;
mod name;
mod parse;
mod serialize;
mod sink;
mod text;

use std::ops::Range;
use std::sync::Mutex;

pub use element::{Element, Node};
pub(super) use name::{Name, Namespace, name_key};
pub(super) use text::FlatText;

use super::Selector;
use super::selector::{Matcher, Memo};

/// The default limit on element nesting.
pub const MAX_DEPTH: usize = 2048;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the page nests elements more than {limit} deep")]
pub struct TooDeep {
    pub limit: usize,
}

/// A parsed page. Comments and the contents of `<template>` are left out.
#[derive(Debug, Default)]
pub struct Tree {
    elements: Vec<Slot>,
    attributes: Vec<(Span, Span)>,
    texts: Vec<Span>,
    strings: String,
    names: Vec<Name>,
    /// The innermost element that is not closed yet.
    open: Option<u32>,
    base_href: Option<String>,
    pub(super) quirks: bool,
    pub(super) memo: Mutex<Memo>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug)]
struct Slot {
    name: u32,
    parent: u32,
    previous: u32,
    last_child: u32,
    /// Just past the last descendant.
    end: u32,
    depth: u32,
    /// Among the parent's child elements, from 1.
    position: u32,
    children: u32,
    attributes: Span,
    texts: Span,
}

impl Tree {
    /// The `html` element.
    pub fn root(&self) -> Element<'_> {
        Element::new(self, 0)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn element(&self, index: usize) -> Option<Element<'_>> {
        (index < self.len()).then(|| Element::new(self, index as u32))
    }

    /// `document.querySelectorAll`.
    pub fn select(&self, selector: &Selector) -> Vec<Element<'_>> {
        Matcher::new(self.root(), selector).all(0..self.len())
    }

    /// `document.querySelector`.
    pub fn select_first(&self, selector: &Selector) -> Option<Element<'_>> {
        Matcher::new(self.root(), selector).first(0..self.len())
    }

    /// The `href` of the first `<base>` that has one.
    pub fn base_href(&self) -> Option<&str> {
        self.base_href.as_deref()
    }

    fn store(&mut self, text: &str) -> Span {
        let start = self.strings.len() as u32;
        self.strings.push_str(text);
        Span { start, end: self.strings.len() as u32 }
    }

    fn open(&mut self, name: u32, attributes: Span) {
        let index = self.elements.len() as u32;
        let (mut previous, mut position, mut depth) = (NONE, 1, 1);
        if let Some(parent) = self.open {
            let parent = &mut self.elements[parent as usize];
            parent.children += 1;
            previous = std::mem::replace(&mut parent.last_child, index);
            (position, depth) = (parent.children, parent.depth + 1);
        }
        self.elements.push(Slot {
            name,
            parent: self.open.unwrap_or(NONE),
            previous,
            last_child: NONE,
            end: NONE,
            depth,
            position,
            children: 0,
            attributes,
            texts: Span { start: self.texts.len() as u32, end: NONE },
        });
        self.open = Some(index);
    }

    fn close(&mut self) {
        let Some(index) = self.open else { return };
        let end = self.elements.len() as u32;
        let slot = &mut self.elements[index as usize];
        (slot.end, slot.texts.end) = (end, self.texts.len() as u32);
        self.open = (slot.parent != NONE).then_some(slot.parent);
    }
}
