//! Finds bytes that are nearly always close by, where a call to `memchr` would cost more than the search.

use wide::u8x16;

/// The index of the first byte that is one of these.
#[inline(always)]
pub fn find<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> Option<usize> {
    let (blocks, rest) = bytes.as_chunks();
    for (index, block) in blocks.iter().enumerate() {
        let block = u8x16::from_array(*block);
        let hits = wanted.into_iter().fold(u8x16::splat(0), |hits, byte| hits | block.simd_eq(u8x16::splat(byte)));
        if let places @ 1.. = hits.to_bitmask() {
            return Some(16 * index + places.trailing_zeros() as usize);
        }
    }
    Some(16 * blocks.len() + rest.iter().position(|byte| wanted.contains(byte))?)
}
