//! The SHA2 sets: a block with PK.seed, then the 22 bytes of ADRSᶜ, then the nodes.

use super::{Adrs, Chain, Seeded};
use crate::vector::Vector;
use crate::wide::Node;
use crate::wide::hashers::SkewedSha2;

pub(crate) struct Sha2<V: Vector> {
    zero: V,
    n: usize,
    /// The state after the block with PK.seed.
    state: [V::Word; 8],
}

impl<V: Vector> Sha2<V> {
    pub(crate) fn new(zero: V, n: usize, state: [V::Word; 8]) -> Self {
        Self { zero, n, state }
    }
}

/// ADRSᶜ as 32-bit words. In 64-bit lanes, the high halves hold leftovers.
#[inline(always)]
fn compressed<V: Vector>(adrs: &Adrs<V>) -> [V; 6] {
    let (tree, key_pair, last) = (adrs.tree, adrs.key_pair, adrs.last);
    [
        adrs.layer.shl(24).or(tree[0].shr(8)),
        tree[0].shl(24).or(tree[1].shr(8)),
        tree[1]
            .shl(24)
            .or(adrs.adrs_type.shl(16))
            .or(key_pair.shr(16)),
        key_pair.shl(16).or(last[0].shr(16)),
        last[0].shl(16).or(last[1].shr(16)),
        last[1].shl(16),
    ]
}

impl<V: Vector> Seeded for Sha2<V> {
    type V = V;
    type Hasher = SkewedSha2<V>;

    fn zero(&self) -> V {
        self.zero
    }

    fn n(&self) -> usize {
        self.n
    }

    #[inline(always)]
    fn start(&self, _: usize, adrs: &Adrs<V>) -> SkewedSha2<V> {
        SkewedSha2::new(&self.state, 1, compressed(adrs))
    }
}

impl<V: Vector<Word = u32>> Chain for Sha2<V> {
    #[inline(always)]
    fn repeat<const N: usize>(&self, adrs: &Adrs<V>, steps: u32, node: &mut Node<V>) {
        let (zero, seeded) = (self.zero.splat(0), self.state);
        let [w0, w1, w2, w3, w4, mut position] = compressed(adrs);
        for _ in 0..steps {
            let mut block = [zero; 16];
            block[..5].copy_from_slice(&[w0, w1, w2, w3, w4]);
            let mut carry = position;
            for i in 0..N / 4 {
                block[5 + i] = carry.or(node[i].shr(16));
                carry = node[i].shl(16);
            }
            block[5 + N / 4] = carry.or(zero.splat(0x8000));
            block[15] = zero.splat(8 * (64 + 22 + N as u32));
            for i in 0..8 {
                node[i] = zero.splat(seeded[i]);
            }
            V::sha2(node, block);
            position = position.add(zero.splat(1 << 16));
        }
    }
}
