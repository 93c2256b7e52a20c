//! The words that pages use in their markup, and what they tell about an element.

use crate::html::{authored_part, is_generated_name};

/// The lower-case words of `productCard__title-2`, or of a sentence.
pub fn split(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_alphabetic() || (c.is_uppercase() && after_lower) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_alphabetic()) {
            word.extend(c.to_lowercase());
        }
        after_lower = c.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether the word is in a list that is separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn mentions(name: &str, list: &str) -> bool {
    split(name).iter().any(|word| among(word, list))
}

pub const CHROME: &str = "nav navbar navigation menu menus submenu megamenu dropdown footer sidebar breadcrumb \
    breadcrumbs pagination pager paging facet facets filter filters refinements cookie cookies consent modal drawer \
    toolbar social share sitemap masthead topbar flyout";
pub const SECONDARY: &str = "related recommended recommendations similar popular widget carousel slider swiper slick \
    upsell crosssell recently promo teasers aside references footnotes reflist faq faqs testimonials";
pub const PRIMARY: &str = "results result listing listings products catalog catalogue feed posts articles jobs events";
pub const ADVERT: &str = "ad ads advert adverts advertisement advertising sponsored sponsor promoted adsbygoogle";
pub const ADVERT_LABELS: &str =
    "ad ads advert advertisement sponsored promoted anzeige gesponsert sponsorisé publicité patrocinado реклама 広告";
pub const STRUCK: &str = "old was original strike strikethrough through compare crossed rrp msrp previous";
pub const ACTIONS: &str = "login signin signup register share sharer intent cart basket wishlist compare vote hide \
    flag report reply favorite favourite bookmark subscribe mailto javascript print quickview";

/// What describes a place in a list or a passing state, and so does not hold for the next page's records.
const STATES: &str = "odd even first last active selected current hover focus open closed loaded loading lazy \
    lazyload lazyloaded visible hidden show alt is has no not read unread instock outofstock";

/// The first words of classes that only set a style, in Tailwind, Bootstrap and their like.
const UTILITIES: &str = "m mx my mt mb ml mr ms me p px py pt pb pl pr ps pe w h d f g u z bg fg fs fw lh gap col cols \
    flex inline block float pull clear clearfix align justify items self place order grow shrink basis min max size \
    text font leading tracking whitespace break truncate uppercase lowercase capitalize italic underline antialiased \
    border rounded shadow ring outline opacity overflow object aspect relative absolute fixed sticky static inset top \
    bottom left right center space divide transition duration ease transform translate scale rotate animate cursor \
    select pointer group peer sr line color fill stroke from via to tabular grid span small large medium bold muted \
    xs sm md lg xl tw position prose isolate backdrop decoration nowrap shrink v ng is has no fa icon btn pure uk \
    ellipsis light dark invisible clamp scroll fade";

/// How well a class would serve in a selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind<'a> {
    Named,
    /// A generated name, of which this part is the author's.
    Module(&'a str),
    Utility,
    State,
    Generated,
}

pub fn classify(class: &str) -> ClassKind<'_> {
    if class.contains([':', '[', '/', '.', '!', '(', '@']) {
        return ClassKind::Utility;
    }
    if is_generated_name(class) {
        return authored_part(class).map_or(ClassKind::Generated, ClassKind::Module);
    }
    let words = split(class);
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return ClassKind::Generated };
    // `grid-item` and `text-title` start like utilities, but name a thing.
    let names_a_thing = words.len() > 1
        && !among(first, "bg border rounded shadow")
        && (among(last, "item card tile product post result entry")
            || (meaning(last).is_some() && !among(last, "time body text color size content")));
    if (among(last, STATES) && first != "overflow")
        || among(first, "lazy lazyload")
        || words[1..].iter().any(|word| among(word, "odd even first last"))
    {
        ClassKind::State
    } else if among(first, UTILITIES) && !names_a_thing && class != "text"
        || among(class, "row container wrapper")
        || class.len() < 3
    {
        ClassKind::Utility
    } else {
        ClassKind::Named
    }
}

/// Each field name, and the words that stand for it.
const MEANINGS: &[(&str, &str)] = &[
    ("title", "title headline heading subject titre titel titulo"),
    ("name", "name"),
    ("subtitle", "subtitle subheading subhead tagline"),
    ("description", "description desc descr beschreibung descripcion"),
    ("summary", "summary abstract teaser lede dek standfirst blurb intro"),
    ("excerpt", "excerpt"),
    ("snippet", "snippet"),
    ("price", "price prices pricing cost prix preis precio prezzo"),
    ("salary", "salary compensation"),
    ("discount", "discount saving savings"),
    ("date", "date datetime published pubdate posted timestamp datum fecha"),
    ("dates", "dates"),
    ("updated", "updated modified"),
    ("time", "time"),
    ("age", "age ago"),
    ("duration", "duration runtime"),
    ("year", "year"),
    ("author", "author byline writer creator autor auteur"),
    ("authors", "authors"),
    ("user", "user username"),
    ("artist", "artist"),
    ("company", "company employer organization organisation"),
    ("brand", "brand manufacturer vendor"),
    ("seller", "seller merchant"),
    ("source", "source publisher domain"),
    ("location", "location locality place lieu standort ubicacion"),
    ("venue", "venue"),
    ("address", "address addr"),
    ("city", "city town ville stadt ciudad"),
    ("country", "country"),
    ("phone", "phone telephone tel"),
    ("email", "email"),
    ("category", "category kicker genre"),
    ("categories", "categories"),
    ("tags", "tags tag keywords topics"),
    ("rating", "rating"),
    ("stars", "stars"),
    ("score", "score points"),
    ("votes", "votes upvotes"),
    ("reviews", "reviews"),
    ("comments", "comments replies"),
    ("views", "views"),
    ("likes", "likes"),
    ("downloads", "downloads"),
    ("rank", "rank"),
    ("availability", "availability stock"),
    ("shipping", "shipping delivery"),
    ("status", "status"),
    ("condition", "condition"),
    ("badge", "badge ribbon sticker"),
    ("version", "version"),
    ("language", "language"),
    ("sku", "sku"),
];

pub fn meaning(word: &str) -> Option<&'static str> {
    MEANINGS.iter().find(|(_, words)| among(word, words)).map(|(name, _)| *name)
}

/// Words that say how something is laid out, and nothing of what it is.
const FILLER: &str = "wrapper wrap container inner outer box block content contents body header footer item items \
    row col cell column left right top bottom main info details detail meta link links text txt label value data \
    list grid card tile module styles style styled sc root component element el span div a js primary secondary \
    small large default field views section group line holder area typography mui chakra ant mantine test testid count num number \
    bar base icon stats caption size xxs xs sm md lg xl extra stack radius weight common";

/// The field name that a class or test id suggests, and whether it is a well-known one.
pub fn field_name(markup: &str) -> Option<(String, bool)> {
    let markup = markup.split("--").next().unwrap_or(markup);
    let mut words = split(markup);
    if let [.., thing, last] = &words[..]
        && among(last, "count num number total")
        && among(thing, "review comment vote view like download rating star reply image photo")
    {
        return Some((format!("{thing}_count"), true));
    }
    // In `price-box__label`, the block's name says nothing of its part.
    let part = markup.rsplit("__").find(|part| !part.is_empty()).map(split).unwrap_or_default();
    if part.iter().any(|word| !among(word, FILLER)) {
        words = part;
    }
    words.retain(|word| !among(word, FILLER));
    let last = words.last()?;
    let before = words.len().checked_sub(2).map(|at| words[at].as_str());
    match (before.and_then(meaning), meaning(last)) {
        (Some(owner), Some("name" | "title")) if !among(owner, "title name") => Some((owner.into(), true)),
        (Some(owner), Some("tags")) => Some((owner.into(), true)),
        (_, Some(name)) => Some((name.into(), true)),
        (Some(name), None) if among(last, "start end min max unit range type") => {
            Some((format!("{name}_{last}"), true))
        }
        (Some(name), None) if !among(name, "title name") => Some((name.into(), true)),
        (_, None) => (last.len() > 2 && last.is_ascii()).then(|| (last.clone(), false)),
    }
}

pub fn is_filler(word: &str) -> bool {
    among(word, FILLER) || among(word, STATES)
}

/// A label or key as a field name: `Court No.` gives `court_no`.
pub fn snake_case(label: &str) -> Option<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in label.chars() {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        after_lower = c.is_lowercase();
    }
    let words: Vec<&str> = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words[..words.len().min(4)].join("_");
    (name.contains(char::is_alphabetic) && name.chars().count() <= 40).then_some(name)
}

/// The words of a task that could tell one list from another, without their plural endings.
pub fn keywords(task: &str) -> Vec<String> {
    const COMMON: &str = "the and for with from its their all each every list get find show page site search give \
        return extract that this are of on in a an to by";
    let words = split(task).into_iter().filter(|word| word.len() > 2 && !among(word, COMMON));
    words.map(|word| stem(&word).to_owned()).collect()
}

pub fn stem(word: &str) -> &str {
    let stems = ["ies", "s", "y"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().find(|stem| stem.len() > 2).unwrap_or(word)
}

/// The share of the keywords that the text has.
pub fn keyword_share(keywords: &[String], text: &str) -> f64 {
    let words = split(text);
    let found = keywords.iter().filter(|keyword| words.iter().any(|word| stem(word) == *keyword)).count();
    found as f64 / keywords.len().max(1) as f64
}

/// The name, or the first of `name_2`, `name_3`… that is free.
pub fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_told_apart() {
        for (class, kind) in [
            ("product-card", ClassKind::Named),
            ("grid-item", ClassKind::Named),
            ("text-sm", ClassKind::Utility),
            ("md:flex", ClassKind::Utility),
            ("row-odd", ClassKind::State),
            ("css-1x2y3z", ClassKind::Generated),
            ("Card_price__x7Kq2", ClassKind::Module("Card_price__")),
        ] {
            assert_eq!(classify(class), kind, "{class}");
        }
    }

    #[test]
    fn markup_suggests_names() {
        for (markup, name) in [
            ("product-card__price--large", "price"),
            ("companyName", "company"),
            ("review-count", "review_count"),
            ("event-neighborhood", "neighborhood"),
        ] {
            assert_eq!(field_name(markup).unwrap().0, name);
        }
        assert_eq!(field_name("card-body"), None);
    }
}
