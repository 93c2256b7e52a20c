//! Where a plainly written tag ends, and where the next one starts.
//!
//! lol_html's scanner is three times as fast as its lexer, but gives only the names of tags. Once the lexer has said
//! where one token ends, this follows the scanner from tag to tag. Whatever is not plain is left to the lexer.

/// A whole tag, with only text between it and the next tag.
pub struct Measured {
    pub end: usize,
    pub self_closing: bool,
    pub next: usize,
}

/// Where the next tag starts, if nothing but text comes before it. `from` is outside any token or script.
#[inline]
pub fn next_tag(bytes: &[u8], from: usize) -> Option<usize> {
    let at = from + find_near(b'<', &bytes[from..])?;
    let (&[_, b'/', first, ..] | &[_, first, ..]) = &bytes[at..] else { return None };
    first.is_ascii_alphabetic().then_some(at)
}

/// Measures the tag that starts at `start`.
#[inline]
pub fn measure(bytes: &[u8], start: usize) -> Option<Measured> {
    let mut rest = after_name(&bytes[start + 2..]);
    if matches!(rest, [b'=', ..]) {
        return None;
    }
    let self_closing = loop {
        match rest {
            [b'>', ..] => break false,
            [b'/', b'>', ..] => break true,
            [space, after @ ..] if space.is_ascii_whitespace() => rest = after,
            [first, after @ ..] if IN_NAME[usize::from(*first)] => rest = after_value(after_name(after))?,
            _ => return None,
        }
    };
    let end = bytes.len() - rest.len() + 1 + usize::from(self_closing);
    Some(Measured { end, self_closing, next: next_tag(bytes, end)? })
}

#[inline]
fn after_name(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().position(|byte| !IN_NAME[usize::from(*byte)]).unwrap_or(bytes.len())..]
}

#[inline]
fn after_value(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'=', quote @ (b'"' | b'\''), quoted @ ..] => Some(&quoted[find_near(*quote, quoted)? + 1..]),
        [b'=', bare @ ..] => {
            let length = bare.iter().position(|byte| byte.is_ascii_whitespace() || *byte == b'>')?;
            (length > 0).then(|| &bare[length..])
        }
        _ => Some(bytes),
    }
}

/// `memchr`, whose call costs more than the search when the byte is as near as it usually is here.
#[inline(always)]
fn find_near(byte: u8, bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let Some(near) = bytes.first_chunk::<48>() else { return memchr::memchr(byte, bytes) };
    for (index, word) in near.as_chunks::<8>().0.iter().enumerate() {
        let word = u64::from_le_bytes(*word) ^ (ONES * u64::from(byte));
        let zeros = word.wrapping_sub(ONES) & !word & (ONES << 7);
        if zeros != 0 {
            return Some(8 * index + zeros.trailing_zeros() as usize / 8);
        }
    }
    Some(near.len() + memchr::memchr(byte, &bytes[near.len()..])?)
}

static IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte <= b'>' {
        table[byte as usize] = !byte.is_ascii_whitespace() && !matches!(byte, b'/' | b'=' | b'>');
        byte += 1;
    }
    table
};
