//! Finds bytes that are nearly always close by, where a call to `memchr` would cost more than the search.

use wide::u8x16;

/// The index of the first byte that is one of these.
#[inline(always)]
pub fn find<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes;
    while let Some((block, after)) = rest.split_first_chunk() {
        let block = u8x16::from_array(*block);
        let hits = wanted.into_iter().fold(u8x16::splat(0), |hits, byte| hits | block.simd_eq(u8x16::splat(byte)));
        if let places @ 1.. = hits.to_bitmask() {
            return Some(bytes.len() - rest.len() + places.trailing_zeros() as usize);
        }
        rest = after;
    }
    Some(bytes.len() - rest.len() + rest.iter().position(|byte| wanted.contains(byte))?)
}
