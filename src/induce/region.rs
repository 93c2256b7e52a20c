//! Which part of the page an element is in, and so how likely it is to be what the page is about.

use super::page::Page;
use super::words::{self, among};
use crate::html::Element;

/// In order of falling promise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    #[default]
    Content,
    /// The page has a `main` element, and this is not in it.
    Outside,
    /// Sidebars, carousels and "related" boxes.
    Secondary,
    Hidden,
    /// Its class says that it is a menu, a footer or the like.
    Furniture,
    /// Its tag or role says so.
    Navigation,
}

impl Region {
    pub fn weight(self) -> f64 {
        match self {
            Self::Content => 1.0,
            Self::Outside => 0.55,
            Self::Secondary => 0.4,
            Self::Hidden => 0.35,
            Self::Furniture => 0.3,
            Self::Navigation => 0.12,
        }
    }

    pub fn is_main(element: Element) -> bool {
        element.name() == "main" || element.attribute("role").as_deref() == Some("main")
    }

    /// The parent's region must be known already.
    pub fn of<'t>(page: &Page<'t>, element: Element<'t>, page_has_main: bool) -> Self {
        let Some(parent) = element.parent() else { return if page_has_main { Self::Outside } else { Self::Content } };
        if Self::is_main(element) {
            return Self::Content;
        }
        // A wrapper called `with-sidebar` holds the content too.
        let prose = |it: Element<'t>| page[it].text_length - page[it].link_length;
        let has_most_prose = prose(element) > 300 && prose(element) * 5 > prose(page.tree.root()) * 3;
        let is_wrapper = element.name() == "body" || page[element].has_landmark || has_most_prose;
        let own = Self::by_tag(element).or_else(|| Self::by_name(page, element).filter(|_| !is_wrapper));
        page[parent].region.max(own.unwrap_or_default())
    }

    fn by_tag(element: Element) -> Option<Self> {
        let role = element.attribute("role").unwrap_or_default();
        match (element.name(), &*role) {
            ("nav" | "footer" | "dialog", _)
            | (_, "navigation" | "contentinfo" | "menu" | "menubar" | "dialog" | "tablist") => Some(Self::Navigation),
            ("header", _) | (_, "banner") => Some(Self::Furniture),
            ("aside", _) | (_, "complementary") => Some(Self::Secondary),
            _ => is_hidden(element).then_some(Self::Hidden),
        }
    }

    fn by_name<'t>(page: &Page<'t>, element: Element<'t>) -> Option<Self> {
        let id = element.attribute("id").map(|id| words::split(&id)).unwrap_or_default();
        let names = page.classes(element).map(|(_, class)| &class.words).chain([&id]);
        let regions = names.filter_map(|name| {
            let has = |list| name.iter().any(|word| among(word, list));
            if has("with has no without") {
                None
            } else if has(words::SECONDARY) {
                Some(Self::Secondary)
            } else {
                let is_furniture = has(words::CHROME) || name == &["header"];
                (is_furniture && !has(words::PRIMARY)).then_some(Self::Furniture)
            }
        });
        regions.max()
    }
}

pub fn is_hidden(element: Element) -> bool {
    let style = element.attribute("style").unwrap_or_default();
    let shown_when_wide = |class: &str| {
        (class.contains(':') && !class.contains("hover") && !class.contains("focus"))
            || (class.starts_with("d-") && !class.ends_with("-none"))
    };
    element.attribute("hidden").is_some()
        || element
            .classes()
            .any(|class| matches!(class, "md:hidden" | "lg:hidden" | "d-md-none" | "d-lg-none" | "visible-xs"))
        || style.contains("display:none")
        || style.contains("display: none")
        || (element.classes().any(|class| matches!(class, "hidden" | "d-none" | "hide" | "invisible"))
            && !element.classes().any(shown_when_wide))
}
