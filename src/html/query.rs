//! What a spec wants from a page, and the choice between the stream and the tree.

use super::{Element, Expression, Selector, TooDeep, Tree, decode};

/// Receives what a scan finds.
pub trait Visitor {
    /// Items come in document order.
    fn item(&mut self, item: Element<'_>, base_href: Option<&str>);
    /// The first match of the probe with this index.
    fn probe(&mut self, index: usize, element: Element<'_>, base_href: Option<&str>);
    /// Once this is true, the scan may stop.
    fn has_enough(&self) -> bool;
}

/// Why a query can never stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub selector: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    Stream,
    /// With the reason why the page was not streamed.
    Tree(String),
}

#[derive(Debug)]
pub struct Scan<V> {
    pub visitor: V,
    pub route: Route,
    /// The rest of the page was not read.
    pub stopped_early: bool,
}

#[derive(Clone, Debug)]
pub struct Query {
    items: Option<Selector>,
    probes: Vec<Selector>,
    obstacle: Option<Obstacle>,
}

impl Query {
    /// Without `items`, the root element is the one item. `reads` are the expressions that the visitor evaluates on
    /// an item, and `inner` the selectors that it matches below their results. `probes` are looked for in the page.
    pub fn new(items: Option<Selector>, _reads: &[Expression], _inner: &[Selector], probes: Vec<Selector>) -> Self {
        Self { items, probes, obstacle: None }
    }

    /// Keeps the query off the stream, because its visitor reads more than `new` was told.
    pub fn on_tree(self, selector: &str, reason: &str) -> Self {
        Self { obstacle: Some(Obstacle { selector: selector.into(), reason: reason.into() }), ..self }
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    pub fn scan<V: Visitor>(
        &self,
        body: &[u8],
        content_type: Option<&str>,
        max_depth: usize,
        new_visitor: impl Fn() -> V,
    ) -> Result<Scan<V>, TooDeep> {
        let tree = Tree::parse(&decode(body, content_type), max_depth)?;
        let visitor = self.visit(&tree, new_visitor());
        Ok(Scan { visitor, route: Route::Tree("the whole page is parsed".into()), stopped_early: false })
    }

    /// Scans a body that is still arriving, and gives the visitor only if it already has enough.
    pub fn scan_prefix<V: Visitor>(
        &self,
        _body: &[u8],
        _content_type: Option<&str>,
        _max_depth: usize,
        _new_visitor: impl Fn() -> V,
    ) -> Option<V> {
        None
    }

    /// Runs the query on a page that is already parsed.
    pub fn visit<V: Visitor>(&self, tree: &Tree, mut visitor: V) -> V {
        let base = tree.base_href();
        for (index, probe) in self.probes.iter().enumerate() {
            if let Some(element) = tree.select_first(probe) {
                visitor.probe(index, element, base);
            }
        }
        for item in self.items.as_ref().map_or_else(|| vec![tree.root()], |items| tree.select(items)) {
            if visitor.has_enough() {
                break;
            }
            visitor.item(item, base);
        }
        visitor
    }
}
