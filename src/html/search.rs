//! Finds bytes that are nearly always close by, where a call to `memchr` would cost more than the search.

use wide::u8x16;

/// Sixteen bytes, compared all at once.
#[derive(Clone, Copy)]
pub struct Block(u8x16);

impl Block {
    pub const LENGTH: usize = 16;

    #[inline(always)]
    pub fn at(bytes: &[u8], start: usize) -> Option<Self> {
        Some(Self(u8x16::from_array(*bytes.get(start..)?.first_chunk()?)))
    }

    /// A bit for each place that holds the byte, with the first place lowest.
    #[inline(always)]
    pub fn places(self, byte: u8) -> u32 {
        self.0.simd_eq(u8x16::splat(byte)).to_bitmask()
    }
}

/// The index of the first byte that is one of these.
#[inline(always)]
pub fn find<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let Some(block) = Block::at(bytes, start) {
        let places = wanted.into_iter().fold(0, |places, byte| places | block.places(byte));
        if places != 0 {
            return Some(start + places.trailing_zeros() as usize);
        }
        start += Block::LENGTH;
    }
    Some(start + bytes[start..].iter().position(|byte| wanted.contains(byte))?)
}
