//! Where a plainly written tag ends, and where the next one starts.
//!
//! lol_html's scanner is three times as fast as its lexer, but gives only the names of tags. Once the lexer has said
//! where one token ends, this follows the scanner from tag to tag. Whatever is not plain is left to the lexer.

use crate::html::search::{Block, find};

/// Where the next tag starts, if nothing but text comes before it. `from` is outside any token or script.
#[inline(always)]
pub fn next_tag(bytes: &[u8], from: usize) -> Option<usize> {
    let at = from + find([b'<'], &bytes[from..])?;
    let &[_, second, third, ..] = &bytes[at..] else { return None };
    (if second == b'/' { third } else { second }).is_ascii_alphabetic().then_some(at)
}

/// Just past the tag that starts at `start`.
///
/// A tag ends at its first `>`, unless that is in a quoted value. Then the last such quotation mark before it is the
/// one that opened the value, and so follows a `=`.
#[inline(always)]
pub fn tag_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut last_quotes) = (start, [start; 2]);
    loop {
        let block = Block::at(bytes, at)?;
        let brackets = block.places(b'>');
        let before_bracket = brackets.wrapping_sub(1) & !brackets;
        for (last, quote) in last_quotes.iter_mut().zip(*b"\"'") {
            let quotes = block.places(quote) & before_bracket;
            *last = std::hint::select_unpredictable(quotes == 0, *last, at + (quotes | 1).ilog2() as usize);
        }
        if brackets != 0 {
            let may_open_value = |quote: usize| bytes[start..quote].trim_ascii_end().ends_with(b"=");
            return (!last_quotes.into_iter().any(may_open_value)).then(|| at + brackets.trailing_zeros() as usize + 1);
        }
        at += Block::LENGTH;
    }
}
