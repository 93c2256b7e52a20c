//! Searches for the cheapest selector that matches a given set of elements and no others.

use rustc_hash::FxHashSet;

use super::atoms::{self, Atom, Kind, escape, quote};
use super::page::{Page, link, subtree};
use super::records::{advert_mark, has};
use super::shape::spread;
use super::words::{ADVERT, ClassKind, among, mentions};
use crate::html::{Element, Selector};

const BEAM: usize = 8;
const MOST_CONDITIONS: usize = 4;

pub struct Selection<'t> {
    pub css: String,
    pub cost: f64,
    /// What it matches, which is more than was asked for when nothing tells the rest apart.
    pub matches: Vec<Element<'t>>,
}

/// Something that holds for every wanted element.
struct Condition {
    place: Place,
    css: String,
    cost: f64,
    /// By element index.
    holds: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Ancestor,
    Parent,
    Suffix,
}

#[derive(Clone)]
struct Draft<'t, 'c> {
    subject: &'c Atom,
    conditions: Vec<&'c Condition>,
    unwanted: Vec<Element<'t>>,
}

/// A selector for records. Where each is a bare wrapper around one element with a better name, that one is the item.
pub fn for_records<'t>(page: &Page<'t>, items: &[Element<'t>], spans_sibling: bool) -> Option<Selection<'t>> {
    let outer = select(page, items)?;
    let only_child = |item: &Element<'t>| {
        let is_bare =
            page[*item].own_text.is_empty() && item.attributes().all(|(name, _)| matches!(name, "class" | "style"));
        item.children().next().filter(|child| is_bare && item.child_count() == 1 && link(*child).is_none())
    };
    let is_improvable = !spans_sibling && outer.cost > 1.4;
    let inner: Option<Vec<Element>> = items.iter().map(only_child).collect();
    let inner = inner.filter(|_| is_improvable).and_then(|inner| select(page, &inner));
    Some(inner.filter(|inner| inner.cost < outer.cost).unwrap_or(outer))
}

/// `wanted` is in document order.
pub fn select<'t>(page: &Page<'t>, wanted: &[Element<'t>]) -> Option<Selection<'t>> {
    let model = *wanted.get(wanted.len() / 2)?;
    let lasts = |atom: &Atom| atom.kind != Kind::Content || wanted.len() > 3;
    let mut subjects: Vec<(Atom, Vec<Element>)> = Vec::new();
    for atom in atoms::identity(page, model).into_iter().filter(lasts) {
        let Ok(selector) = Selector::parse(&atom.css) else { continue };
        if (subjects.len() < 7 || atom.cost > 10.0) && wanted.iter().all(|element| element.matches(&selector)) {
            let unwanted = page.tree.select(&selector).into_iter().filter(|found| !has(wanted, *found)).collect();
            subjects.push((atom, unwanted));
        }
    }
    // A lone value is best found by its label.
    for atom in atoms::landmarks(page, model).into_iter().filter(|atom| wanted.len() == 1 && atom.css.contains(" + ")) {
        let is_label = model
            .previous_sibling()
            .is_some_and(|it| matches!(it.name(), "dt" | "th") || page[it].own_text.ends_with(':'));
        if is_label && page.select(&atom.css) == wanted {
            subjects.push((Atom { cost: 1.5, kind: Kind::Name, ..atom }, Vec::new()));
        }
    }
    let rivals = &subjects.iter().min_by_key(|(_, unwanted)| unwanted.len())?.1;
    let is_settled = subjects.iter().any(|(atom, unwanted)| atom.cost < 2.0 && !is_vague(atom) && unwanted.is_empty());
    let conditions = if is_settled { Vec::new() } else { conditions(page, wanted, model, rivals) };
    let mut beam: Vec<Draft> = subjects
        .iter()
        .map(|(subject, unwanted)| Draft { subject, conditions: vec![], unwanted: unwanted.clone() })
        .collect();
    let mut best = beam.iter().min_by(|a, b| a.cost().total_cmp(&b.cost()))?.clone();
    for _ in 0..MOST_CONDITIONS {
        let mut next: Vec<Draft> =
            beam.iter().flat_map(|draft| conditions.iter().filter_map(|condition| draft.with(condition))).collect();
        next.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        if let Some(better) = next.first().filter(|draft| draft.cost() < best.cost()) {
            best = better.clone();
        }
        // Drafts that leave the same elements over have the same future.
        let mut seen = FxHashSet::default();
        next.retain(|draft| draft.cost() >= best.cost() && seen.insert((draft.unwanted.len(), draft.places())));
        next.truncate(BEAM);
        beam = next;
    }
    let css = best.css();
    let matches = page.select(&css);
    wanted.iter().all(|element| has(&matches, *element)).then(|| Selection { cost: best.cost(), css, matches })
}

/// A bare `li` or `.item` may be exact on this page, but will not be on the next.
fn is_vague(subject: &Atom) -> bool {
    match subject.kind {
        Kind::Name => {
            subject.css.rsplit_once('.').is_some_and(|(_, class)| among(class, "item box block cell element card"))
        }
        _ => {
            subject.css != "article"
                && subject.css != "h1"
                && !subject.css.contains('[')
                && (subject.kind != Kind::Tag || !subject.css.contains('-'))
        }
    }
}

impl<'t, 'c> Draft<'t, 'c> {
    fn with(&self, condition: &'c Condition) -> Option<Self> {
        if condition.place != Place::Suffix && self.conditions.iter().any(|own| own.place == condition.place) {
            return None;
        }
        let unwanted: Vec<_> =
            self.unwanted.iter().copied().filter(|element| condition.holds[element.index()]).collect();
        let helps = unwanted.len() < self.unwanted.len() || is_vague(self.subject);
        let conditions = self.conditions.iter().copied().chain([condition]);
        helps.then(|| Self { subject: self.subject, conditions: conditions.collect(), unwanted })
    }

    fn is_vague(&self) -> bool {
        let is_telling = |condition: &&Condition| {
            // `div.grid > div` has nothing of the record in it.
            let is_style = condition.cost > 3.0
                && condition.place != Place::Suffix
                && self.subject.kind == Kind::Tag
                && self.subject.css == "div";
            (condition.css.contains(['.', '#', '[']) && !is_style)
                || condition.css.starts_with(":has(> h")
                || condition.css.starts_with(":has(h")
                || condition.css.contains("main")
                || condition.css == "tbody"
        };
        is_vague(self.subject) && !self.conditions.iter().any(is_telling)
    }

    fn places(&self) -> [bool; 2] {
        [Place::Ancestor, Place::Parent].map(|place| self.conditions.iter().any(|condition| condition.place == place))
    }

    fn cost(&self) -> f64 {
        let wrong = if self.unwanted.is_empty() { 0.0 } else { 14.0 + 3.0 * (self.unwanted.len() as f64).ln() };
        // Any `div` that is added under the ancestor would become a record.
        let is_loose = (matches!(&*self.subject.css, "div" | "span" | "a" | "li" | "p")
            || self.subject.kind == Kind::Style)
            && self.conditions.iter().all(|it| it.place == Place::Ancestor);
        let looseness = if is_loose { 3.0 } else { 0.0 };
        let vagueness = if !self.is_vague() {
            0.0
        } else if self.subject.kind == Kind::Name {
            1.5
        } else {
            3.5
        };
        self.subject.cost
            + self.conditions.iter().map(|condition| condition.cost).sum::<f64>()
            + vagueness
            + looseness
            + wrong
    }

    fn css(&self) -> String {
        let part = |place, after: &str| -> String {
            let conditions = self.conditions.iter().filter(|condition| condition.place == place);
            conditions.map(|condition| format!("{}{after}", condition.css)).collect()
        };
        [part(Place::Ancestor, " "), part(Place::Parent, " > "), self.subject.css.clone(), part(Place::Suffix, "")]
            .concat()
    }
}

fn conditions<'t>(
    page: &Page<'t>,
    wanted: &[Element<'t>],
    model: Element<'t>,
    rivals: &[Element<'t>],
) -> Vec<Condition> {
    let lasting = |element, most| {
        let atoms = atoms::identity(page, element).into_iter();
        atoms.filter(|atom| atom.kind != Kind::Content || atom.css.contains("aria-label")).take(most)
    };
    let mut ideas: Vec<(Place, String, f64)> = Vec::new();
    for (distance, ancestor) in model.ancestors().take(12).enumerate().filter(|(_, it)| it.name() != "html") {
        let positions = atoms::position(page, ancestor).into_iter().take(usize::from(distance < 5));
        let headed = atoms::landmarks(page, ancestor).into_iter().take(if distance < 3 { 3 } else { 0 });
        for atom in lasting(ancestor, if distance == 0 { 6 } else { 4 }).chain(positions).chain(headed) {
            // `#app` is around everything, and so says nothing.
            let is_shell = ancestor.name() != "main"
                && page[ancestor].text_length * 20 > page[page.tree.root()].text_length * 19
                && distance > 1;
            let cost =
                atom.cost + if atom.kind == Kind::Position { 2.0 } else { 0.0 } + if is_shell { 4.0 } else { 0.0 };
            if distance == 0 {
                ideas.push((Place::Parent, atom.css.clone(), cost));
            } else if distance == 1 {
                let parent = model.parent().map(|parent| escape(parent.name())).unwrap_or_default();
                ideas.push((Place::Parent, format!("{} > {parent}", atom.css), cost + 1.0));
            }
            ideas.push((Place::Ancestor, atom.css, cost + 0.1 + 0.05 * distance as f64));
        }
    }
    for inner in page.within(model).skip(1).filter(|inner| page[*inner].has_content).take(16) {
        for atom in lasting(inner, 2) {
            ideas.push((Place::Suffix, format!(":has({})", atom.css), atom.cost + 1.6));
            if inner.depth() <= model.depth() + 2 {
                let between = inner.parent().filter(|it| *it != model).map(|it| format!("{} > ", escape(it.name())));
                let cost = atom.cost + if between.is_some() { 2.6 } else { 1.8 };
                ideas.push((Place::Suffix, format!(":has(> {}{})", between.unwrap_or_default(), atom.css), cost));
            }
        }
    }
    let (near, far): (Vec<_>, Vec<_>) = rivals.iter().partition(|rival| page[**rival].tag_path == page[model].tag_path);
    for rival in spread(&near, 5).into_iter().chain(spread(&far, 2)) {
        exclusions(page, rival, &mut ideas);
    }
    let places =
        [(":not(:first-child)", 4.0), (":not(:last-child)", 5.0), (":nth-child(odd)", 6.0), (":nth-child(even)", 6.0)];
    let own_place =
        atoms::position(page, model).into_iter().take(1).filter_map(|it| Some(it.css[it.css.find(':')?..].to_owned()));
    ideas.extend(places.map(|(css, cost)| (Place::Suffix, css.to_owned(), cost)));
    ideas.extend(own_place.map(|css| (Place::Suffix, css, 4.5)));
    ideas.push((Place::Suffix, ":not([class])".into(), 3.5));
    ideas.push((Place::Suffix, format!(":not(:has({}))", escape(model.name())), 2.8));
    if model.name() == "tr" {
        ideas.push((Place::Suffix, format!(":has(> td:nth-child({}))", model.child_count()), 3.0));
        ideas.push((Place::Suffix, ":has(td)".into(), 2.0));
    }
    let mut seen = FxHashSet::default();
    ideas.retain(|(place, css, _)| seen.insert((*place as u8, css.clone())));
    ideas.into_iter().filter_map(|(place, css, cost)| Condition::new(page, wanted, place, css, cost)).collect()
}

/// Ways to say "but not this one".
fn exclusions<'t>(page: &Page<'t>, rival: Element<'t>, ideas: &mut Vec<(Place, String, f64)>) {
    let mark = advert_mark(page, rival);
    let mut add = |css: String, cost| ideas.push((Place::Suffix, format!(":not({css})"), cost));
    let discount = if mark == Some(rival) { 0.0 } else { 1.5 };
    for atom in atoms::identity(page, rival).into_iter().filter(|atom| atom.kind != Kind::Tag).take(10) {
        let is_reason = mentions(&atom.css, ADVERT);
        add(atom.css, if is_reason { atom.cost * 0.3 } else { atom.cost + discount + 0.5 });
    }
    for (name, _) in page.classes(rival).filter(|(_, class)| class.kind == ClassKind::State) {
        add(format!(".{}", escape(name)), 4.0);
    }
    if let Some(mark) = mark.filter(|mark| *mark != rival) {
        let named = atoms::identity(page, mark).into_iter().filter(|it| mentions(&it.css, ADVERT));
        named.for_each(|atom| add(format!(":has({})", atom.css), atom.cost));
        if (1..20).contains(&page[mark].text_length) {
            add(format!(":has({}:contains({}))", escape(mark.name()), quote(page.text(mark))), 2.5);
        }
    }
    for inner in page.within(rival).skip(1).take(8) {
        atoms::identity(page, inner)
            .into_iter()
            .take(1)
            .for_each(|atom| add(format!(":has({})", atom.css), atom.cost + 3.5));
    }
}

impl Condition {
    fn new<'t>(page: &Page<'t>, wanted: &[Element<'t>], place: Place, css: String, cost: f64) -> Option<Self> {
        let whole = match place {
            Place::Ancestor => format!("{css} {}", escape(wanted[0].name())),
            Place::Parent => format!("{css} > {}", escape(wanted[0].name())),
            Place::Suffix => format!("{}{css}", escape(wanted[0].name())),
        };
        let selector = Selector::parse(&whole).ok()?;
        if !spread(wanted, 12).iter().all(|element| element.matches(&selector)) {
            return None;
        }
        let mut holds = vec![false; page.tree.len()];
        page.tree.select(&selector).iter().for_each(|element| holds[element.index()] = true);
        let is_general = wanted.iter().all(|element| holds[element.index()]);
        // Only elements with the wanted tag were tested, so the rest must count as still matching.
        subtree(page.tree.root()).filter(|it| it.name() != wanted[0].name()).for_each(|it| holds[it.index()] = true);
        is_general.then_some(Self { place, css, cost, holds })
    }
}
