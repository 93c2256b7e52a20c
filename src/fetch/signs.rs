//! The signs of a bot check, a wall and a script shell.
//!
//! A strong sign is a vendor's machinery in a short page's markup. Words alone are never strong, so a page that
//! talks about bot checks, or quotes their code, is not taken for one.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Response;
use super::glance::Glance;

const CHALLENGE_HEADERS: [(&str, &[&str]); 4] = [
    ("cf-mitigated", &["challenge"]),
    ("x-amzn-waf-action", &["challenge", "captcha"]),
    ("x-dd-b", &["1", "2"]),
    ("x-vercel-mitigated", &["challenge"]),
];

const VENDOR_CODE: [(&str, &str); 6] = [
    ("_cf_chl_opt", "Cloudflare"),
    ("/orchestrate/chl_", "Cloudflare"),
    ("window.gokuprops", "AWS WAF"),
    ("captcha-delivery.com/c", "DataDome"),
    ("captcha.px-cdn.net", "HUMAN"),
    ("kpsdk.scriptstart", "Kasada"),
];

const VENDOR_NAMES: [(&str, &str); 4] = [
    ("cf-browser-verification", "Cloudflare"),
    ("cf-captcha-container", "Cloudflare"),
    ("px-captcha", "HUMAN"),
    ("anubis_challenge", "Anubis"),
];

/// Every page with a strong sign has one of these, and few other pages do.
const STRONG_FRAGMENTS: [&str; 6] = ["aptcha", "hallenge", "chl_", "gokuProps", "KPSDK", "cf-browser"];

const WIDGETS: [&str; 4] = ["g-recaptcha", "h-captcha", "cf-turnstile", "captcha"];

const CHECK_PHRASES: [&str; 24] = [
    "just a moment",
    "attention required",
    "checking your browser",
    "security check",
    "human verification",
    "you are human",
    "you are a human",
    "you're human",
    "you're a human",
    "are you human",
    "are you a human",
    "by a human",
    "not a robot",
    "not a bot",
    "are you a robot",
    "robot check",
    "unusual traffic",
    "characters you see",
    "complete the captcha",
    "solve the captcha",
    "pardon our interruption",
    "you have been blocked",
    "page has been blocked",
    "page has been denied",
];

const LOGIN_WORDS: [&str; 9] =
    ["sign in", "sign-in", "log in", "login", "password", "anmelden", "connexion", "iniciar sesión", "accedi"];
const CONSENT_WORDS: [&str; 9] =
    ["cookie", "consent", "privacy", "before you continue", "datenschutz", "terms", "your age", "over 18", "18 years"];
const CONSENT_BUTTONS: [&str; 11] =
    ["accept", "agree", "allow", "consent", "continue", "got it", "yes", "akzept", "zustimm", "acept", "accett"];

fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

pub fn challenge_header(response: &Response) -> Option<String> {
    if response.status == 999 {
        return Some("HTTP 999".into());
    }
    CHALLENGE_HEADERS.iter().find_map(|(name, values)| {
        response.header(name).filter(|value| values.contains(value)).map(|value| format!("header {name}: {value}"))
    })
}

/// A test that costs no parse. When it fails, `strong_challenge` would find nothing.
pub fn may_be_strong(body: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder; 6]> = LazyLock::new(|| STRONG_FRAGMENTS.map(Finder::new));
    FINDERS.iter().any(|finder| finder.find(body).is_some())
}

pub fn strong_challenge(page: &Glance) -> Option<String> {
    // Some vendors also leave their script on the pages that they let through, and those pages have links.
    if page.links > 15 {
        return None;
    }
    let in_code = VENDOR_CODE.iter().find(|(marker, _)| page.code.contains(marker));
    let in_names = || VENDOR_NAMES.iter().find(|(marker, _)| page.names.split(' ').any(|name| name == *marker));
    if let Some((_, vendor)) = in_code.or_else(in_names) {
        return Some(format!("{vendor}'s challenge"));
    }
    let is_test = |form: &String| has_any(form, &["captcha", "challenge"]);
    (page.forms.iter().any(is_test) && page.text_inputs <= 1 && has_any(&page.text, &CHECK_PHRASES))
        .then(|| "a form that asks for proof of a human".into())
}

/// `failed` says that the status was an error.
pub fn weak_challenge(page: &Glance, failed: bool) -> Option<String> {
    let is_bare = page.text.len() < 600 && page.links <= 10;
    // A widget beside other fields guards a form, not the page.
    let has_widget = has_any(&page.names, &WIDGETS) && page.text_inputs <= 1 && !page.has_password;
    let is_headline = |phrase: &str| page.headlines.iter().any(|line| line.contains(phrase) && line.len() < 45);
    let counts = |phrase: &&&str| {
        let is_said = page.text.contains(**phrase) || page.noscript.contains(**phrase);
        (is_headline(phrase) && (is_bare || failed))
            || (is_said && (failed || (is_bare && (has_widget || !page.forms.is_empty()))))
    };
    if let Some(phrase) = CHECK_PHRASES.iter().find(counts) {
        return Some(format!("it says \"{phrase}\""));
    }
    let sign = if has_widget && (failed || (is_bare && page.text.len() < 200 && page.text_inputs == 0)) {
        "a captcha widget"
    } else if page.text.contains("incapsula incident id") || (page.text.is_empty() && page.code.contains("_incapsula_"))
    {
        "Imperva's block page"
    } else if failed && is_headline("access denied") && page.text.contains("reference #") {
        "Akamai's block page"
    } else if failed && is_headline("access denied") && page.names.contains("cf-error") {
        "Cloudflare's block page"
    } else {
        return None;
    };
    Some(sign.into())
}

/// A login or consent form that is the page's subject, rather than a box beside its content.
pub fn wall(page: &Glance) -> Option<&'static str> {
    let is_bare = page.text.len() < 300 && page.links <= 5;
    let is_headline = |words: &[&str]| page.headlines.iter().any(|line| has_any(line, words));
    if page.has_password && (is_bare || is_headline(&LOGIN_WORDS)) {
        return Some("a login form");
    }
    let can_consent = page.buttons.iter().any(|label| has_any(label, &CONSENT_BUTTONS));
    let is_subject =
        (is_headline(&CONSENT_WORDS) && page.links <= 20) || (is_bare && has_any(&page.text, &CONSENT_WORDS));
    (can_consent && is_subject).then_some("a consent wall")
}

pub fn is_shell(page: &Glance) -> bool {
    let expects_script = page.has_empty_mount
        || page.noscript.contains("javascript")
        || has_any(&page.text, &["loading", "enable javascript", "requires javascript"]);
    page.has_script && (page.text.len() < 50 || (page.text.len() < 1000 && expects_script))
}
