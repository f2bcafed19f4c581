//! SHA-NI: four interleaved streams that look like four lanes.
//!
//! Turning lanes into streams and back takes a few shuffles for each compression. In return, every
//! scheme's lane code serves this engine too.

use core::arch::x86_64::*;

use hashwood_core::hash::lanes::{Lanes, UNROLL, Word};
use hashwood_core::unroll;

use super::{SWAP_32, ShaNi, chunk, xmm};
use crate::vector::{Chunk, Vector, intrinsics, transpose};

#[derive(Clone, Copy)]
pub(super) struct U32x4(__m128i);

impl U32x4 {
    pub(super) fn zero(_: ShaNi) -> Self {
        Self(xmm([0; 16]))
    }
}

impl Lanes for U32x4 {
    type Word = u32;

    intrinsics! {
        splat(_x; word: u32) _mm_set1_epi32(word as i32);
        add(x, y) _mm_add_epi32(x, y);
        xor(x, y) _mm_xor_si128(x, y);
        or(x, y) _mm_or_si128(x, y);
        and(x, y) _mm_and_si128(x, y);
        and_not(x, y) _mm_andnot_si128(x, y);
        shl(x; bits: u32) _mm_sll_epi32(x, _mm_cvtsi32_si128(bits as i32));
        shr(x; bits: u32) _mm_srl_epi32(x, _mm_cvtsi32_si128(bits as i32));
    }
}

impl U32x4 {
    intrinsics! {
        // Two rounds from the low half of `wk`: `cdgh` becomes the new ABEF.
        rounds(cdgh, abef, wk) _mm_sha256rnds2_epu32(cdgh, abef, wk);
        high_half(x) _mm_shuffle_epi32::<0x0e>(x);
        // The four words of the schedule that follow these sixteen.
        expand(w0, w4, w8, w12) {
            let sum = _mm_add_epi32(_mm_sha256msg1_epu32(w0, w4), _mm_alignr_epi8::<4>(w12, w8));
            _mm_sha256msg2_epu32(sum, w12)
        };
    }
}

impl Vector for U32x4 {
    const LANES: usize = 4;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        ShaNi(()).run(work)
    }

    intrinsics! {
        load(_x; values: &[u32]) _mm_loadu_si128(values[..4].as_ptr().cast());
        swap_bytes(x) _mm_shuffle_epi8(x, SWAP_32);
    }

    #[inline(always)]
    fn join(self, chunk: impl Fn(usize) -> Chunk) -> Self {
        Self(xmm(chunk(0)))
    }

    #[inline(always)]
    fn split(self, mut put: impl FnMut(usize, Chunk)) {
        put(0, chunk(self.0));
    }

    #[inline(always)]
    fn zip(self, y: Self) -> [Self; 2] {
        let (x, y) = (self.0, y.0);
        // SAFETY: SSE2 is part of x86-64.
        unsafe {
            [
                Self(_mm_unpacklo_epi32(x, y)),
                Self(_mm_unpackhi_epi32(x, y)),
            ]
        }
    }

    #[inline(always)]
    fn sha2(state: &mut [Self; 8], block: [Self; 16]) {
        let [a, b, c, d, e, f, g, h] = *state;
        let (mut abef, mut cdgh) = (transpose([f, e, b, a]), transpose([h, g, d, c]));
        let mut w = [abef; 4];
        unroll!(UNROLL, i in [0 1 2 3] {
            w[i] = transpose(block.as_chunks().0[i]);
        });
        unroll!(UNROLL, i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
            let k = a.load(&u32::K[4 * i..]);
            unroll!(UNROLL, s in [0 1 2 3] {
                let [w0, w4, w8, w12] = [i % 4, (i + 1) % 4, (i + 2) % 4, (i + 3) % 4];
                if i >= 4 {
                    w[w0][s] = w[w0][s].expand(w[w4][s], w[w8][s], w[w12][s]);
                }
                let wk = w[w0][s].add(k);
                cdgh[s] = cdgh[s].rounds(abef[s], wk);
                abef[s] = abef[s].rounds(cdgh[s], wk.high_half());
            });
        });
        let ([f, e, b, a], [h, g, d, c]) = (transpose(abef), transpose(cdgh));
        let sums = [a, b, c, d, e, f, g, h];
        for i in 0..8 {
            state[i] = state[i].add(sums[i]);
        }
    }
}
