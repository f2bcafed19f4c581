//! Keccak-f\[1600\] (FIPS 202), on any lanes.

use super::constants::{RC, RHO};
use super::lanes::Lanes;
use crate::unroll;

/// The words that SHAKE256 absorbs for each permutation.
pub const SHAKE256_RATE: usize = 17;
/// The same for SHAKE128.
pub const SHAKE128_RATE: usize = 21;

/// Permutes `state`, whose word (x, y) is at x + 5y.
#[inline(always)]
pub fn permute<V: Lanes<Word = u64>>(state: &mut [V; 25]) {
    let mut a = *state;
    if V::UNROLL {
        // Inlined into a chain, the first round has many zero inputs and the last few outputs.
        a = round(&a, RC[0]);
        for i in 0..11 {
            a = round(&round(&a, RC[2 * i + 1]), RC[2 * i + 2]);
        }
        a = round(&a, RC[23]);
    } else {
        for &rc in &RC {
            a = round(&a, rc);
        }
    }
    *state = a;
}

#[inline(always)]
fn round<V: Lanes<Word = u64>>(a: &[V; 25], rc: u64) -> [V; 25] {
    let (mut c, mut rotated) = ([a[0]; 5], [a[0]; 5]);
    unroll!(V::UNROLL, x in [0 1 2 3 4] {
        c[x] = a[x].xor3(a[x + 5], a[x + 10]).xor3(a[x + 15], a[x + 20]);
        rotated[x] = c[x].rotr(63);
    });
    let mut out = *a;
    // One output row at a time keeps few values live.
    unroll!(V::UNROLL, y in [0 1 2 3 4] {
        let mut b = c;
        unroll!(V::UNROLL, x in [0 1 2 3 4] {
            let column = (x + 3 * y) % 5;
            let from = column + 5 * x;
            let theta = a[from].xor3(c[(column + 4) % 5], rotated[(column + 1) % 5]);
            b[x] = if from == 0 { theta } else { theta.rotr(64 - RHO[from]) };
        });
        unroll!(V::UNROLL, x in [0 1 2 3 4] {
            out[x + 5 * y] = b[x].chi(b[(x + 1) % 5], b[(x + 2) % 5]);
        });
    });
    out[0] = out[0].xor(a[0].splat(rc));
    out
}
