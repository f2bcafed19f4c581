//! Integer helpers.

/// Algorithm 4 of FIPS 205, without an end: `bytes` as `b`-bit numbers, most significant bit
/// first, and then zeros. `b` is at most 32.
pub(crate) fn base_2b(bytes: &[u8], b: u32) -> impl Iterator<Item = u32> {
    let mut bytes = bytes.iter();
    let (mut total, mut bits) = (0u64, 0);
    core::iter::repeat_with(move || {
        while bits < b {
            total = total << 8 | u64::from(bytes.next().copied().unwrap_or(0));
            bits += 8;
        }
        bits -= b;
        low_bits(total >> bits, b) as u32
    })
}

/// Algorithm 2 of FIPS 205, for at most 8 bytes.
pub(crate) fn to_int(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &b| sum << 8 | u64::from(b))
}

/// `x` mod 2^`bits`, for `bits` from 0 to 64.
pub(crate) fn low_bits(x: u64, bits: u32) -> u64 {
    x & !u64::MAX.checked_shl(bits).unwrap_or(0)
}

pub(crate) const fn min(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

pub(crate) const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
