//! The SHAKE sets: PK.seed, then the 32 bytes of ADRS, then the nodes, all on word boundaries.

use hashwood_core::hash::keccak;

use super::{Adrs, Chain, Seeded};
use crate::vector::Vector;
use crate::wide::Node;
use crate::wide::hashers::{Hasher, Shake256, pad};

pub(crate) struct Shake<V> {
    zero: V,
    n: usize,
    pk_seed: [u64; 4],
}

impl<V> Shake<V> {
    pub(crate) fn new(zero: V, pk_seed: &[u8]) -> Self {
        let mut words = [0; 4];
        for (word, bytes) in words.iter_mut().zip(pk_seed.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        Self {
            zero,
            n: pk_seed.len(),
            pk_seed: words,
        }
    }
}

/// The big-endian ADRS as Keccak's little-endian words.
#[inline(always)]
fn words<V: Vector>(adrs: &Adrs<V>) -> [V; 4] {
    [
        adrs.layer.shl(32).swap_bytes(),
        adrs.tree[0].shl(32).or(adrs.tree[1]).swap_bytes(),
        adrs.adrs_type.shl(32).or(adrs.key_pair).swap_bytes(),
        adrs.last[0].shl(32).or(adrs.last[1]).swap_bytes(),
    ]
}

impl<V: Vector<Word = u64>> Seeded for Shake<V> {
    type V = V;
    type Hasher = Shake256<V>;

    fn zero(&self) -> V {
        self.zero
    }

    fn n(&self) -> usize {
        self.n
    }

    #[inline(always)]
    fn start(&self, n: usize, adrs: &Adrs<V>) -> Shake256<V> {
        let mut hasher = Shake256::new(self.zero.splat(0));
        for &word in &self.pk_seed[..n / 8] {
            hasher.push(self.zero.splat(word));
        }
        for word in words(adrs) {
            hasher.push(word);
        }
        hasher
    }
}

impl<V: Vector<Word = u64>> Chain for Shake<V> {
    #[inline(always)]
    fn repeat<const N: usize>(&self, adrs: &Adrs<V>, steps: u32, node: &mut Node<V>) {
        let (zero, pk_seed, len) = (self.zero.splat(0), self.pk_seed, N / 8);
        let mut adrs = words(adrs);
        for _ in 0..steps {
            let mut state = [zero; 25];
            for i in 0..len {
                (state[i], state[len + 4 + i]) = (zero.splat(pk_seed[i]), node[i]);
            }
            state[len..len + 4].copy_from_slice(&adrs);
            pad(&mut state, 2 * len + 4);
            keccak::permute(&mut state);
            node[..len].copy_from_slice(&state[..len]);
            adrs[3] = adrs[3].add(zero.splat(1 << 56));
        }
    }
}
