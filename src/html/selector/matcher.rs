//! Matches selectors against a whole tree, or against the part that a stream holds.
//!
//! A walk along ancestors, siblings or descendants leaves its answer in the tree's memo at every `STRIDE`th element,
//! so that a later walk ends there. Short walks, which are nearly all of them, never touch the memo.

use std::ops::Range;
use std::sync::{MutexGuard, PoisonError};

use super::Verdict::{self, Maybe, No, Yes};
use super::memo::{Key, Memo};
use super::own::is_in_language;
use super::parts::{Among, Chain, Nth, Relation, Step, Test};
use super::{Parsed, Selector};
use crate::html::tree::{Element, FlatText};

/// Tests use a small stride, so that their small pages reach the memo.
const STRIDE: usize = if cfg!(test) { 3 } else { 32 };

pub struct Matcher<'t, 's> {
    scope: Element<'t>,
    selector: &'s Parsed,
    memo: Option<MutexGuard<'t, Memo>>,
    /// How many walks are under way. One inside another is always remembered, or their costs would multiply.
    walks: usize,
}

/// Where a step along siblings or ancestors leads: to an element, or to the verdict on the rest of that way.
type Way<'t> = Result<Element<'t>, Verdict>;

impl<'t, 's> Matcher<'t, 's> {
    pub fn new(scope: Element<'t>, selector: &'s Selector) -> Self {
        Self { scope, selector: &selector.0, memo: None, walks: 0 }
    }

    #[inline(always)]
    pub fn verdict(&mut self, element: Element<'t>) -> Verdict {
        match &self.selector.chains[..] {
            [only] if only[0].plainly_rejects(element) => No,
            chains => self.any(chains, element),
        }
    }

    pub fn matches(&mut self, element: Element<'t>) -> bool {
        let verdict = self.verdict(element);
        self.settle(verdict)
    }

    pub fn first(&mut self, range: Range<usize>) -> Option<Element<'t>> {
        let key = self.key(self.selector.id, 0);
        let (element, verdict) = if self.selector.scoped {
            self.first_in(key, range, Self::verdict, Self::next_hope)?
        } else {
            self.first_in(key, range, Self::verdict, following)?
        };
        self.settle(verdict).then_some(element)
    }

    pub fn all(&mut self, mut range: Range<usize>) -> Vec<Element<'t>> {
        let mut found = Vec::new();
        while let Some(element) = self.first(range.clone()) {
            range.start = element.index() + 1;
            found.push(element);
        }
        found
    }

    /// For callers that need yes or no. The stream sees the doubt, and hands the page to the tree.
    fn settle(&self, verdict: Verdict) -> bool {
        if verdict == Maybe {
            self.scope.tree().doubt();
        }
        verdict == Yes
    }

    #[inline]
    fn any(&mut self, chains: &[Chain], element: Element<'t>) -> Verdict {
        Verdict::any(chains, |chain| if chain[0].plainly_rejects(element) { No } else { self.chain(chain, element) })
    }

    /// Whether the element passes the first step, and its relatives pass the rest.
    #[inline]
    pub(super) fn chain(&mut self, chain: &[Step], element: Element<'t>) -> Verdict {
        let own =
            Verdict::all(&chain[0].tests, |test| test.on_tag(element).unwrap_or_else(|| self.test(test, element)));
        if own == No || chain.len() == 1 { own } else { own.min(self.relatives(&chain[1..], element)) }
    }

    fn relatives(&mut self, chain: &[Step], element: Element<'t>) -> Verdict {
        let mut only = |way: Way<'t>| way.map_or_else(|verdict| verdict, |relative| self.chain(chain, relative));
        match chain[0].relation {
            Relation::Itself => only(Ok(element)),
            Relation::Parent => only(parent(element)),
            Relation::Previous => only(previous(element)),
            Relation::Next => only(next(element)),
            Relation::Ancestor => self.walk(chain, parent(element), parent, Element::depth),
            Relation::Earlier => self.walk(chain, previous(element), previous, Element::position),
            Relation::Later => self.walk(chain, next(element), next, Element::position),
            Relation::Child | Relation::Descendant if !element.is_whole() => Maybe,
            Relation::Child => self.walk(chain, element.children().next().ok_or(No), next, Element::position),
            Relation::Descendant => {
                self.walks += 1;
                let judge = |this: &mut Self, each| this.chain(chain, each);
                let found = self.first_in(self.key(chain[0].id, 0), element.below(), judge, following);
                self.walks -= 1;
                found.map_or(No, |(_, verdict)| verdict)
            }
        }
    }

    /// Whether the chain matches `start`, or any element that `advance` leads to from there.
    fn walk(
        &mut self,
        chain: &[Step],
        start: Way<'t>,
        advance: impl Fn(Element<'t>) -> Way<'t>,
        rank: impl Fn(Element<'t>) -> usize,
    ) -> Verdict {
        // The last step of a plain chain is as cheap to test again as to look up.
        let nested = self.walks > 0 && (chain.len() > 1 || chain[0].tests.iter().any(Test::looks_around));
        let (mut way, mut passed) = (start, Vec::new());
        // How many of `passed` have a `Maybe` somewhere on the way from them, if any element had one.
        let mut unsure = None;
        self.walks += 1;
        let end = loop {
            let element = match way {
                Ok(element) => element,
                Err(verdict) => break verdict,
            };
            if rank(element).is_multiple_of(STRIDE) || (nested && way == start) {
                let key = self.key(chain[0].id, element.serial());
                let memo = self.memo();
                match memo.lasting.get(&key) {
                    Some(known) => break Verdict::from(*known == 1),
                    None if memo.passing.contains_key(&key) => break Maybe,
                    None => passed.push(key),
                }
            }
            match self.chain(chain, element) {
                Yes => break Yes,
                Maybe => unsure = Some(passed.len()),
                No => {}
            }
            way = advance(element);
        };
        self.walks -= 1;
        for (index, key) in passed.into_iter().enumerate() {
            match if unsure.is_some_and(|count| index < count) { end.max(Maybe) } else { end } {
                Maybe => self.memo().passing.insert(key, 0),
                sure => self.memo().lasting.insert(key, (sure == Yes).into()),
            };
        }
        if unsure.is_some() { end.max(Maybe) } else { end }
    }

    /// The first element in the range that may pass. The memo holds how far on from an index nothing does.
    /// `advance` gives the next index to try, after an element that fails.
    #[inline]
    fn first_in(
        &mut self,
        search: Key,
        range: Range<usize>,
        mut judge: impl FnMut(&mut Self, Element<'t>) -> Verdict,
        advance: impl Fn(&mut Self, Element<'t>) -> usize,
    ) -> Option<(Element<'t>, Verdict)> {
        let tree = self.scope.tree();
        let (mut at, mut passed, mut found) = (range.start, Vec::new(), None);
        let patience = if self.walks > 1 { 0 } else { 4 * STRIDE };
        while let Some(element) = tree.element(at).filter(|_| at < range.end) {
            if (at.is_multiple_of(STRIDE) && at - range.start >= patience) || (patience == 0 && at == range.start) {
                let key = Key { element: at as u32, ..search };
                passed.push(key);
                if let Some(skip) = self.memo().passing.get(&key).filter(|skip| **skip as usize > at) {
                    at = *skip as usize;
                    continue;
                }
            }
            let verdict = judge(self, element);
            if verdict.is_possible() {
                found = Some((element, verdict));
                break;
            }
            at = advance(self, element);
        }
        for key in passed {
            self.memo().passing.insert(key, at as u32);
        }
        found
    }

    /// The next index at which a selector with `:scope` may match. Its answers for one item are of no use for another,
    /// so without this each of many nested items would search all those inside it.
    fn next_hope(&mut self, element: Element<'t>) -> usize {
        let below = element.below();
        if below.is_empty() {
            return below.start;
        }
        self.selector.chains.iter().map(|chain| self.hope_below(chain, element)).min().unwrap_or(below.end)
    }

    fn hope_below(&mut self, chain: &[Step], element: Element<'t>) -> usize {
        let below = element.below();
        let is_rooted = chain[chain.len() - 1].tests.iter().any(|test| matches!(test, Test::Scope));
        // From the scope down, each `>` is one level, until a space allows any number.
        let mut levels = element.depth() - self.scope.depth();
        for at in (1..chain.len()).rev().filter(|_| is_rooted) {
            match chain[at].relation {
                Relation::Parent | Relation::Ancestor if levels == 0 => {
                    return if self.chain(&chain[at..], element).is_possible() { below.start } else { below.end };
                }
                Relation::Parent => levels -= 1,
                Relation::Ancestor => return self.first_admitted(&chain[0], below),
                _ => {}
            }
        }
        if is_rooted { below.end } else { self.first_admitted(&chain[0], below) }
    }

    /// The first index in the range whose start tag fits the step, or its end. That is the same for every scope.
    fn first_admitted(&mut self, step: &Step, range: Range<usize>) -> usize {
        let key = Key { part: step.id, context: u32::MAX, element: 0 };
        let found = self.first_in(key, range.clone(), |_, each| step.admits(each).into(), following);
        found.map_or(range.end, |(element, _)| element.index())
    }

    fn test(&mut self, test: &Test, element: Element<'t>) -> Verdict {
        match test {
            Test::Scope => (element == self.scope).into(),
            Test::Language(language) => is_in_language(element, language),
            Test::Nth(nth) => self.nth(nth, element),
            Test::Is(chains) | Test::Has(chains) => self.any(chains, element),
            Test::Not(chains) => !self.any(chains, element),
            _ if !element.is_whole() => Maybe,
            Test::Contains { id, text } => self.contains(*id, text, element).into(),
            _ => (element.below().is_empty() && element.texts().is_empty()).into(),
        }
    }

    fn nth(&mut self, nth: &Nth, element: Element<'t>) -> Verdict {
        let may_grow = nth.from_end && !element.has_all_siblings();
        if may_grow && nth.formula.0 > 0 {
            return Maybe;
        }
        let place = match nth.among {
            Among::All if nth.from_end => element.parent().map_or(1, Element::child_count) + 1 - element.position(),
            Among::All => element.position(),
            _ => match self.count(nth, element) {
                Ok(place) => place as usize,
                Err(verdict) => return verdict,
            },
        };
        let place = i32::try_from(place).unwrap_or(i32::MAX);
        if may_grow { Verdict::absent(place > nth.formula.1) } else { nth.formula.matches_index(place).into() }
    }

    /// The element's number among the siblings that count, as far as they have come.
    fn count(&mut self, nth: &Nth, element: Element<'t>) -> Result<u32, Verdict> {
        let mut key = self.key(nth.id, 0);
        if matches!(nth.among, Among::SameType) {
            key.context = element.type_id();
        }
        let (mut sibling, mut passed, mut count) = (element, Vec::new(), 0);
        loop {
            if sibling.position().is_multiple_of(STRIDE) || matches!(nth.among, Among::Matching(_)) {
                key.element = sibling.serial();
                if let Some(known) = self.counts(nth).get(&key).filter(|_| sibling != element) {
                    count += known;
                    break;
                }
                passed.push((key, count));
            }
            let counts = match &nth.among {
                Among::Matching(chains) => self.any(chains, sibling),
                _ => (sibling.type_id() == element.type_id()).into(),
            };
            count += u32::from(counts == Yes);
            if counts == Maybe || count == 0 {
                return Err(counts);
            }
            sibling = match if nth.from_end { sibling.next_sibling().ok_or(No) } else { previous(sibling) } {
                Ok(sibling) => sibling,
                Err(No) => break,
                Err(unsure) => return Err(unsure),
            };
        }
        for (key, before) in passed {
            self.counts(nth).insert(key, count - before);
        }
        Ok(count)
    }

    fn counts(&mut self, nth: &Nth) -> &mut rustc_hash::FxHashMap<Key, u32> {
        if nth.from_end { &mut self.memo().passing } else { &mut self.memo().lasting }
    }

    /// Large elements are all answered at once, from one reading of the text around them.
    fn contains(&mut self, part: u64, wanted: &str, element: Element<'t>) -> bool {
        let is_large = |element: Element<'_>| element.below().len() + element.texts().len() > STRIDE;
        if !is_large(element) || wanted.is_empty() {
            return element.text().contains(wanted);
        }
        let key = |element: Element<'_>| Key { part, context: 0, element: element.serial() };
        let known = &mut self.memo().lasting;
        if !known.contains_key(&key(element)) {
            let mut root = element;
            while let Some(parent) = root.parent().filter(|parent| parent.is_whole() && !root.kind().unread) {
                root = parent;
            }
            let FlatText { text, places } = FlatText::new(root);
            let finder = memchr::memmem::Finder::new(wanted);
            let find_from = |from: usize| finder.find(&text.as_bytes()[from..]).map(|at| from + at);
            let starts: Vec<usize> = std::iter::successors(find_from(0), |start| find_from(start + 1)).collect();
            for (each, place) in places.into_iter().filter(|(each, _)| is_large(*each)) {
                let first = starts.get(starts.partition_point(|start| *start < place.start));
                known.insert(key(each), first.is_some_and(|start| start + wanted.len() <= place.end).into());
            }
        }
        known.get(&key(element)) == Some(&1)
    }

    fn key(&self, part: u64, element: u32) -> Key {
        Key { part, context: if self.selector.scoped { self.scope.serial() } else { 0 }, element }
    }

    fn memo(&mut self) -> &mut Memo {
        let tree = self.scope.tree();
        self.memo.get_or_insert_with(|| {
            let mut memo = tree.memo.lock().unwrap_or_else(PoisonError::into_inner);
            memo.refresh(tree.changes, tree.len());
            memo
        })
    }
}

fn following(_: &mut Matcher<'_, '_>, element: Element<'_>) -> usize {
    element.index() + 1
}

fn parent(element: Element<'_>) -> Way<'_> {
    element.parent().ok_or(No)
}

fn previous(element: Element<'_>) -> Way<'_> {
    element.previous_sibling().ok_or(Verdict::absent(element.position() == 1))
}

/// While the next sibling is open, misplaced markup can still put another element before it.
fn next(element: Element<'_>) -> Way<'_> {
    match element.next_sibling() {
        Some(sibling) if sibling.is_closed() => Ok(sibling),
        _ => Err(Verdict::absent(element.has_all_siblings())),
    }
}
