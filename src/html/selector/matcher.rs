//! Matches selectors against a tree.
//!
//! A walk along ancestors, siblings or descendants leaves its answer in the tree's memo at every `STRIDE`th element,
//! so that a later walk ends there. Short walks, which are nearly all of them, never touch the memo.

use std::ops::Range;
use std::sync::{MutexGuard, PoisonError};

use selectors::attr::{CaseSensitivity, ParsedCaseSensitivity};

use super::memo::{Key, Memo};
use super::parts::{Among, AttributeTest, Chain, Nth, Relation, Step, Test};
use super::{Parsed, Selector};
use crate::html::tree::{Element, FlatText};

const STRIDE: usize = 32;

pub struct Matcher<'t, 's> {
    scope: Element<'t>,
    selector: &'s Parsed,
    memo: Option<MutexGuard<'t, Memo>>,
    /// How many walks are under way. One inside another is always remembered, or their costs would multiply.
    walks: usize,
}

impl<'t, 's> Matcher<'t, 's> {
    pub fn new(scope: Element<'t>, selector: &'s Selector) -> Self {
        Self { scope, selector: &selector.0, memo: None, walks: 0 }
    }

    pub fn matches(&mut self, element: Element<'t>) -> bool {
        self.any(&self.selector.chains, element)
    }

    pub fn first(&mut self, range: Range<usize>) -> Option<Element<'t>> {
        self.first_in(self.selector.id, range, Self::matches)
    }

    pub fn all(&mut self, mut range: Range<usize>) -> Vec<Element<'t>> {
        let mut found = Vec::new();
        while let Some(element) = self.first(range.clone()) {
            range.start = element.index() + 1;
            found.push(element);
        }
        found
    }

    fn any(&mut self, chains: &[Chain], element: Element<'t>) -> bool {
        chains.iter().any(|chain| self.chain(chain, element))
    }

    /// Whether the element passes the first step, and its relatives pass the rest.
    fn chain(&mut self, chain: &[Step], element: Element<'t>) -> bool {
        if !chain[0].tests.iter().all(|test| self.test(test, element)) {
            return false;
        }
        let rest = &chain[1..];
        let Some(step) = rest.first() else { return true };
        match step.relation {
            Relation::Itself => self.chain(rest, element),
            Relation::Parent => element.parent().is_some_and(|parent| self.chain(rest, parent)),
            Relation::Previous => element.previous_sibling().is_some_and(|sibling| self.chain(rest, sibling)),
            Relation::Next => element.next_sibling().is_some_and(|sibling| self.chain(rest, sibling)),
            Relation::Ancestor => self.walk(rest, element.parent(), Element::parent, Element::depth),
            Relation::Earlier => {
                self.walk(rest, element.previous_sibling(), Element::previous_sibling, Element::position)
            }
            Relation::Later => self.walk(rest, element.next_sibling(), Element::next_sibling, Element::position),
            Relation::Child => self.walk(rest, element.children().next(), Element::next_sibling, Element::position),
            Relation::Descendant => {
                self.walks += 1;
                let found = self.first_in(step.id, element.below(), |this, each| this.chain(rest, each));
                self.walks -= 1;
                found.is_some()
            }
        }
    }

    /// Whether the chain matches `start`, or any element that `advance` leads to from there.
    fn walk(
        &mut self,
        chain: &[Step],
        start: Option<Element<'t>>,
        advance: impl Fn(Element<'t>) -> Option<Element<'t>>,
        rank: impl Fn(Element<'t>) -> usize,
    ) -> bool {
        let (mut next, mut passed, mut found) = (start, Vec::new(), false);
        // The last step of a plain chain is as cheap to test again as to look up.
        let nested = self.walks > 0 && (chain.len() > 1 || chain[0].tests.iter().any(Test::is_compound));
        self.walks += 1;
        while let Some(element) = next.filter(|_| !found) {
            if rank(element).is_multiple_of(STRIDE) || (nested && next == start) {
                let key = self.key(chain[0].id, element.index());
                if let Some(known) = self.recall(key) {
                    found = known == 1;
                    break;
                }
                passed.push(key);
            }
            found = self.chain(chain, element);
            next = advance(element);
        }
        self.walks -= 1;
        passed.into_iter().for_each(|key| self.remember(key, found.into()));
        found
    }

    /// The first element in the range that passes. The memo holds how far on from an index nothing passes.
    fn first_in(
        &mut self,
        part: u64,
        range: Range<usize>,
        mut passes: impl FnMut(&mut Self, Element<'t>) -> bool,
    ) -> Option<Element<'t>> {
        let tree = self.scope.tree();
        let (mut at, mut passed, mut found) = (range.start, Vec::new(), None);
        let patience = if self.walks > 1 { 0 } else { 4 * STRIDE };
        while at < range.end {
            if (at.is_multiple_of(STRIDE) && at - range.start >= patience) || (patience == 0 && at == range.start) {
                let key = self.key(part, at);
                passed.push(key);
                if let Some(skip) = self.recall(key).filter(|skip| *skip as usize > at) {
                    at = skip as usize;
                    continue;
                }
            }
            found = tree.element(at).filter(|element| passes(self, *element));
            if found.is_some() {
                break;
            }
            at += 1;
        }
        passed.into_iter().for_each(|key| self.remember(key, at as u32));
        found
    }

    fn test(&mut self, test: &Test, element: Element<'t>) -> bool {
        let quirks = element.tree().quirks;
        let same = |own: &str, wanted: &str| if quirks { own.eq_ignore_ascii_case(wanted) } else { own == wanted };
        match test {
            Test::Name { key, name } => element.kind().key == *key && element.name().eq_ignore_ascii_case(name),
            Test::Id(id) => element.attribute("id").is_some_and(|own| same(&own, id)),
            Test::Class(class) => element.classes().any(|own| same(own, class)),
            Test::Attribute(test) => attribute_passes(test, element),
            Test::Root => element.index() == 0,
            Test::Scope => element == self.scope,
            Test::Empty => element.below().is_empty() && element.texts().is_empty(),
            Test::Link => matches!(element.name(), "a" | "area") && element.attribute("href").is_some(),
            Test::Never => false,
            Test::Nth(nth) => self.place(nth, element).is_some_and(|place| nth.formula.matches_index(place as i32)),
            Test::Is(chains) | Test::Has(chains) => self.any(chains, element),
            Test::Not(chains) => !self.any(chains, element),
            Test::Contains { id, text } => self.contains(*id, text, element),
        }
    }

    /// The element's number among the siblings that count, if it counts itself.
    fn place(&mut self, nth: &Nth, element: Element<'t>) -> Option<usize> {
        let mut key = self.key(nth.id, 0);
        match &nth.among {
            Among::All if !nth.from_end => return Some(element.position()),
            Among::All => return Some(element.parent().map_or(1, Element::child_count) + 1 - element.position()),
            Among::SameType => key.context = element.type_id(),
            Among::Matching(_) => {}
        }
        let (mut next, mut passed, mut count) = (Some(element), Vec::new(), 0);
        while let Some(sibling) = next {
            if sibling != element && sibling.position().is_multiple_of(STRIDE)
                || matches!(nth.among, Among::Matching(_))
            {
                key.element = sibling.index() as u32;
                if let Some(known) = self.recall(key).filter(|_| sibling != element) {
                    count += known;
                    break;
                }
                passed.push((key, count));
            }
            count += u32::from(match &nth.among {
                Among::Matching(chains) => self.any(chains, sibling),
                _ => sibling.type_id() == element.type_id(),
            });
            if count == 0 {
                return None;
            }
            next = if nth.from_end { sibling.next_sibling() } else { sibling.previous_sibling() };
        }
        passed.into_iter().for_each(|(key, before)| self.remember(key, count - before));
        Some(count as usize)
    }

    /// Large elements are all answered at once, from one reading of the text around them.
    fn contains(&mut self, part: u64, wanted: &str, element: Element<'t>) -> bool {
        let is_large = |element: Element<'_>| element.below().len() + element.texts().len() > STRIDE;
        if !is_large(element) || wanted.is_empty() {
            return element.text().contains(wanted);
        }
        let key = |element: Element<'_>| Key { part, context: 0, element: element.index() as u32 };
        if self.recall(key(element)).is_none() {
            let mut root = element;
            while let Some(parent) = root.parent().filter(|parent| parent.is_closed() && !root.kind().unread) {
                root = parent;
            }
            let FlatText { text, places } = FlatText::new(root);
            let finder = memchr::memmem::Finder::new(wanted);
            let find_from = |from: usize| finder.find(&text.as_bytes()[from..]).map(|at| from + at);
            let starts: Vec<usize> = std::iter::successors(find_from(0), |start| find_from(start + 1)).collect();
            for (each, place) in places.into_iter().filter(|(each, _)| is_large(*each)) {
                let first = starts.get(starts.partition_point(|start| *start < place.start));
                self.remember(key(each), first.is_some_and(|start| start + wanted.len() <= place.end).into());
            }
        }
        self.recall(key(element)) == Some(1)
    }

    fn key(&self, part: u64, element: usize) -> Key {
        Key { part, context: if self.selector.scoped { self.scope.index() as u32 } else { 0 }, element: element as u32 }
    }

    fn recall(&mut self, key: Key) -> Option<u32> {
        self.memo().0.get(&key).copied()
    }

    fn remember(&mut self, key: Key, answer: u32) {
        self.memo().0.insert(key, answer);
    }

    fn memo(&mut self) -> &mut Memo {
        let tree = self.scope.tree();
        self.memo.get_or_insert_with(|| {
            let mut memo = tree.memo.lock().unwrap_or_else(PoisonError::into_inner);
            // Minting tries thousands of selectors on one tree.
            if memo.0.len() > 4 * tree.len() + 65_536 {
                memo.0.clear();
            }
            memo
        })
    }
}

impl Test {
    fn is_compound(&self) -> bool {
        matches!(self, Self::Is(_) | Self::Not(_) | Self::Has(_) | Self::Nth(_) | Self::Contains { .. })
    }
}

fn attribute_passes(test: &AttributeTest, element: Element<'_>) -> bool {
    let Some((_, own)) = element.attributes().find(|(name, _)| name.eq_ignore_ascii_case(&test.name)) else {
        return false;
    };
    let Some((operator, wanted, case)) = &test.value else { return true };
    let case = match case {
        ParsedCaseSensitivity::CaseSensitive | ParsedCaseSensitivity::ExplicitCaseSensitive => {
            CaseSensitivity::CaseSensitive
        }
        _ => CaseSensitivity::AsciiCaseInsensitive,
    };
    operator.eval_str(&own, wanted, case)
}
