//! Tells a redirect to the same record from one to another page, such as a sold advert's to its category.

use url::Url;

/// Whether `landed` still names what `requested` named. Sites add slugs, slashes and languages, but keep the id.
pub fn is_same_record(requested: &Url, landed: &Url) -> bool {
    let (from, to) = (segments(requested), segments(landed));
    let query_values = |url: &Url| url.query_pairs().map(|(_, value)| value.to_lowercase()).collect::<Vec<_>>();
    let (from_query, to_query) = (query_values(requested), query_values(landed));
    if from == to {
        return from_query.is_empty() || from_query.iter().any(|value| to_query.contains(value));
    }
    // The query of the page landed on proves nothing: `/flats?sold=123` is no advert.
    let id = from.iter().rev().chain(&from_query).find_map(|part| numbers(part).max_by_key(|number| number.len()));
    match (id, from.split_last(), to.split_last()) {
        (Some(id), ..) => to.iter().any(|part| numbers(part).any(|number| number == id)),
        (None, Some((name, folder)), Some((new_name, new_folder))) => {
            let is_renamed = !folder.is_empty() && folder == new_folder && landed.query().is_none();
            from_query.is_empty() && (stem(name) == stem(new_name) || is_renamed)
                || from_query.iter().any(|value| value == stem(new_name))
        }
        (None, name, _) => name.is_none() && from_query.is_empty(),
    }
}

fn segments(url: &Url) -> Vec<String> {
    url.path().split('/').filter(|segment| !segment.is_empty()).map(str::to_lowercase).collect()
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(from: &str, to: &str) -> bool {
        let site = Url::parse("https://s.example").unwrap();
        is_same_record(&site.join(from).unwrap(), &site.join(to).unwrap())
    }

    #[test]
    fn tidying_a_url_keeps_the_record() {
        let moves = [
            ("/ad/123", "http://www.s.example/ad/123/"),
            ("/ad/123", "/en/ad/2-rooms-123.html"),
            ("/view?id=123", "/ad/123"),
            ("/ad/loft", "/de/ad/Loft"),
            ("/wiki/NYC", "/wiki/New_York_City"),
            ("/ad/123?utm=mail", "/ad/123-loft"),
        ];
        for (from, to) in moves {
            assert!(same(from, to), "{from} {to}");
        }
    }

    #[test]
    fn a_listing_or_another_record_is_not_the_same() {
        let moves = [
            ("/ad/123", "/flats?sold=123"),
            ("/ad/123", "/ad/1234"),
            ("/ad/123", "/ad/search"),
            ("/ad/loft", "/ad/"),
            ("/ad/loft", "/ad/search?q=loft"),
            ("/ad/loft", "/"),
            ("/loft", "/flats"),
            ("/?ad=123", "/"),
        ];
        for (from, to) in moves {
            assert!(!same(from, to), "{from} {to}");
        }
    }
}
