//! The SHA-256 and SHA-512 instructions, on interleaved streams that look like lanes.

use core::arch::aarch64::*;

use hashwood_core::hash::lanes::{Lanes, UNROLL, Word};
use hashwood_core::unroll;

use super::neon::{U32x4, U64x2};
use crate::vector::{Vector, transpose};

/// # Safety
///
/// The CPU has the SHA2 extension.
#[inline]
#[target_feature(enable = "sha2")]
pub(super) unsafe fn sha256<const L: u8>(state: &mut [U32x4<L>; 8], block: [U32x4<L>; 16]) {
    let [a, b, c, d, e, f, g, h] = *state;
    let (mut abcd, mut efgh) = (transpose([a, b, c, d]), transpose([e, f, g, h]));
    let mut w = [abcd; 4];
    unroll!(UNROLL, i in [0 1 2 3] {
        w[i] = transpose(block.as_chunks().0[i]);
    });
    unroll!(UNROLL, i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
        let k = a.load(&u32::K[4 * i..]);
        unroll!(UNROLL, s in [0 1 2 3] {
            if i >= 4 {
                let partial = vsha256su0q_u32(w[i % 4][s].0, w[(i + 1) % 4][s].0);
                w[i % 4][s].0 = vsha256su1q_u32(partial, w[(i + 2) % 4][s].0, w[(i + 3) % 4][s].0);
            }
            let (wk, old) = (w[i % 4][s].add(k).0, abcd[s].0);
            abcd[s].0 = vsha256hq_u32(old, efgh[s].0, wk);
            efgh[s].0 = vsha256h2q_u32(efgh[s].0, old, wk);
        });
    });
    let sums = [transpose(abcd), transpose(efgh)];
    for i in 0..8 {
        state[i] = state[i].add(sums[i / 4][i % 4]);
    }
}

/// # Safety
///
/// The CPU has the SHA-512 instructions.
#[inline]
#[target_feature(enable = "sha2,sha3")]
pub(super) unsafe fn sha512<const L: u8>(state: &mut [U64x2<L>; 8], block: [U64x2<L>; 16]) {
    // Indexed by pair of words, and then by stream.
    let (mut v, mut w) = ([[state[0]; 2]; 4], [[state[0]; 2]; 8]);
    for i in 0..8 {
        v[i % 4] = state[2 * (i % 4)].zip(state[2 * (i % 4) + 1]);
        w[i] = block[2 * i].zip(block[2 * i + 1]);
    }
    for t in 0..5 {
        unroll!(UNROLL, i in [0 1 2 3 4 5 6 7] {
            unroll!(UNROLL, s in [0 1] {
                // SAFETY: the caller vouches for the instructions, and the slice has two words.
                unsafe {
                    if t > 0 {
                        let partial = vsha512su0q_u64(w[i][s].0, w[(i + 1) % 8][s].0);
                        let w9 = vextq_u64::<1>(w[(i + 4) % 8][s].0, w[(i + 5) % 8][s].0);
                        w[i][s].0 = vsha512su1q_u64(partial, w[(i + 7) % 8][s].0, w9);
                    }
                    let wk = vaddq_u64(w[i][s].0, vld1q_u64(u64::K[16 * t + 2 * i..][..2].as_ptr()));
                    let [ab, cd, ef, gh] = [v[0][s].0, v[1][s].0, v[2][s].0, v[3][s].0];
                    let hwk = vaddq_u64(gh, vextq_u64::<1>(wk, wk));
                    let t1 = vsha512hq_u64(hwk, vextq_u64::<1>(ef, gh), vextq_u64::<1>(cd, ef));
                    [v[0][s].0, v[1][s].0] = [vsha512h2q_u64(t1, cd, ab), ab];
                    [v[2][s].0, v[3][s].0] = [vaddq_u64(cd, t1), ef];
                }
            });
        });
    }
    for i in 0..8 {
        state[i] = state[i].add(v[i / 2][0].zip(v[i / 2][1])[i % 2]);
    }
}
