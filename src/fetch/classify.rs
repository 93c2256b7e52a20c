//! A response's state, as far as the response itself tells.

use reqwest::StatusCode;

use super::glance::Glance;
use super::{Response, State, signs};

/// The response headers that `classify` reads, which are all that a fixture needs to keep.
pub const CLASSIFY_HEADERS: [&str; 5] =
    ["cf-mitigated", "retry-after", "x-amzn-waf-action", "x-dd-b", "x-vercel-mitigated"];

/// Block pages are small, so a larger page that gave the caller what it wanted is not searched for signs.
const LARGEST_USEFUL_BLOCK_PAGE: usize = 64 << 10;

/// The state and its reason, or `None` when nothing speaks against the response.
///
/// An HTTP error or a strong sign of a block outranks `useful`. A weak sign counts only without it.
pub fn classify(response: &Response, useful: bool) -> Option<(State, String)> {
    let status = response.status;
    if let Some(sign) = signs::challenge_header(response) {
        return Some((State::Challenge, format!("a bot check stands before the page ({sign})")));
    }
    if status == 429 || (status == 503 && response.header("retry-after").is_some()) {
        let wait = response.header("retry-after").map(|wait| format!(" (Retry-After: {})", wait.escape_debug()));
        return Some((State::RateLimited, status_line(status) + wait.as_deref().unwrap_or_default()));
    }
    // We never ask for a range, so a 206 is a part that would pass for the whole.
    let failed = !(200..300).contains(&status) || status == 206;
    let gone = matches!(status, 404 | 410);
    let useful = useful && !failed;
    let body = &response.body;
    if (!useful || (body.len() <= LARGEST_USEFUL_BLOCK_PAGE && signs::may_be_strong(body)))
        && let Some(page) = Glance::of(response)
    {
        let weigh_weak = !useful && !gone;
        let weak = || weigh_weak.then(|| signs::weak_challenge(&page, failed)).flatten();
        if let Some(sign) = signs::strong_challenge(&page).or_else(weak) {
            return Some((State::Challenge, format!("a bot check stands before the page ({sign})")));
        }
        if weigh_weak
            && status < 500
            && let Some(wall) = signs::wall(&page)
        {
            return Some((State::NeedsInteraction, format!("{wall} stands before the content")));
        }
    }
    failed.then(|| (if gone { State::NotFound } else { State::Error }, status_line(status)))
}

/// Whether the page has little of its own, and leaves its content to scripts.
pub fn is_script_shell(response: &Response) -> bool {
    Glance::of(response).is_some_and(|page| signs::is_shell(&page))
}

fn status_line(status: u16) -> String {
    let phrase = StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason());
    format!("the site answered HTTP {status} {}", phrase.unwrap_or_default()).trim_end().to_owned()
}

#[cfg(test)]
mod tests;
