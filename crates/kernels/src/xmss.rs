//! The keyed and masked hashes of XMSS in lanes (RFC 8391, SP 800-208).

use hashwood_core::engine::Kind;
use hashwood_core::hash::lanes::{Lanes, Word};
use hashwood_core::unroll;
use hashwood_core::xmss::Params;
use hashwood_core::xmss::suite::{
    Domain, L_TREE_STACK, Merge, OTS_ADDRESS, carries, domain_len, leftovers, tree_type,
};

use crate::hashers::{Function, Hasher};
use crate::layout::{Chain, Layout, Steps, Tree};
use crate::vector::Vector;
use crate::wide::{ChainEnds, Endian, Jobs, Node};

/// An ADRS without its last word, keyAndMask.
type Adrs<V> = [V; 7];

pub(crate) struct Xmss<'a, F, P> {
    pub(crate) hash: F,
    /// The same hash after PRF's domain and SEED, for when those are one whole block.
    pub(crate) prf: P,
    pub(crate) params: Params,
    pub(crate) seed: &'a [u8],
}

#[inline(always)]
fn adrs<V: Vector>(jobs: &Jobs, adrs_type: u32, last: [V; 2]) -> Adrs<V> {
    let any = last[0];
    let (layer, key_pair) = (any.load(&jobs.layer), any.load(&jobs.key_pair));
    let tree = [any.load(&jobs.tree_high), any.load(&jobs.tree_low)];
    [
        layer,
        tree[0],
        tree[1],
        any.constant(adrs_type.into()),
        key_pair,
        last[0],
        last[1],
    ]
}

/// Appends the ADRS, and finishes.
#[inline(always)]
fn finish<V: Vector>(mut hasher: impl Hasher<V>, adrs: &Adrs<V>, key_and_mask: u64) -> Node<V> {
    unroll!(V::UNROLL, i in [0 1 2 3 4 5 6] {
        hasher.number(adrs[i], 4);
    });
    hasher.number(adrs[0].constant(key_and_mask), 4);
    hasher.finish()
}

impl<F: Function, P: Function<V = F::V, Hasher = F::Hasher>> Xmss<'_, F, P> {
    #[inline(always)]
    fn keyed(&self, n: usize, domain: Domain, key: &Node<F::V>) -> F::Hasher {
        let (mut hasher, zero) = (self.hash.start(), self.zero().constant(0));
        if domain_len(n) > 4 {
            hasher.node(&[zero; 8], n - 8);
            hasher.number(zero, 4);
        }
        hasher.number(zero.constant(domain as u64), 4);
        hasher.node(key, n);
        hasher
    }

    #[inline(always)]
    fn prf(&self, n: usize, adrs: &Adrs<F::V>, key_and_mask: u64) -> Node<F::V> {
        let hasher = if P::ABSORBED == domain_len(n) + n {
            self.prf.start()
        } else {
            self.keyed(
                n,
                Domain::Prf,
                &Self::ENDIAN.splat(self.zero(), n, self.seed),
            )
        };
        finish(hasher, adrs, key_and_mask)
    }

    /// F or H of `input`, under the key and the masks of `adrs`.
    #[inline(always)]
    fn masked(
        &self,
        n: usize,
        adrs: &Adrs<F::V>,
        first: &Node<F::V>,
        second: Option<&Node<F::V>>,
    ) -> Node<F::V> {
        let domain = if second.is_some() {
            Domain::H
        } else {
            Domain::F
        };
        let mut hasher = self.keyed(n, domain, &self.prf(n, adrs, 0));
        hasher.node(&xor(first, self.prf(n, adrs, 1), n), n);
        if let Some(second) = second {
            hasher.node(&xor(second, self.prf(n, adrs, 2), n), n);
        }
        hasher.finish()
    }

    /// The parent of two nodes of an L-tree.
    #[inline(never)]
    fn merge(&self, keys: &Jobs, (place, height, index): Merge, stack: &mut [Node<F::V>]) {
        let (zero, pair) = (self.zero(), &mut stack[place..]);
        zero.run(
            #[inline(always)]
            move || {
                let last = [
                    zero.constant((height - 1).into()),
                    zero.constant(index.into()),
                ];
                let adrs = adrs(keys, tree_type(Kind::LTree), last);
                pair[0] = match self.n() {
                    24 if F::INLINED => self.masked(24, &adrs, &pair[0], Some(&pair[1])),
                    _ if F::INLINED => self.masked(32, &adrs, &pair[0], Some(&pair[1])),
                    n => self.masked(n, &adrs, &pair[0], Some(&pair[1])),
                };
            },
        );
    }
}

#[inline(always)]
fn xor<V: Vector>(node: &Node<V>, mut mask: Node<V>, n: usize) -> Node<V> {
    for i in 0..n / V::Word::BYTES {
        mask[i] = mask[i].xor(node[i]);
    }
    mask
}

impl<F: Function, P: Function> Layout for Xmss<'_, F, P> {
    type V = F::V;
    const ENDIAN: Endian = F::Hasher::ENDIAN;
    const SIZES: &'static [usize] = if F::INLINED { &[24, 32] } else { &[] };

    #[inline(always)]
    fn zero(&self) -> F::V {
        self.hash.zero()
    }

    #[inline(always)]
    fn n(&self) -> usize {
        self.params.n()
    }
}

impl<F: Function, P: Function<V = F::V, Hasher = F::Hasher>> Chain for Xmss<'_, F, P> {
    #[inline(always)]
    fn repeat(&self, steps: &Steps<F::V>, node: &mut Node<F::V>) {
        let (n, zero) = (steps.n, self.zero());
        let mut adrs = adrs(
            steps.jobs,
            OTS_ADDRESS,
            [zero.load(&steps.jobs.index), steps.position],
        );
        if steps.derive {
            let mut hasher = self.keyed(n, Domain::PrfKeygen, node);
            hasher.node(&Self::ENDIAN.splat(zero, n, self.seed), n);
            *node = finish(hasher, &adrs, 0);
            return;
        }
        for _ in 0..steps.count {
            *node = self.masked(n, &adrs, node, None);
            adrs[6] = adrs[6].add(zero.constant(1));
        }
    }
}

impl<F: Function, P: Function<V = F::V, Hasher = F::Hasher>> Tree for Xmss<'_, F, P> {
    const L_TREE: bool = true;

    #[inline(always)]
    fn parent(
        &self,
        n: usize,
        kind: Kind,
        height: u32,
        jobs: &Jobs,
        pair: [&Node<F::V>; 2],
    ) -> Node<F::V> {
        let zero = self.zero();
        let last = [
            zero.constant(height.wrapping_sub(1).into()),
            zero.load(&jobs.index),
        ];
        self.masked(
            n,
            &adrs(jobs, tree_type(kind), last),
            pair[0],
            Some(pair[1]),
        )
    }

    #[inline(always)]
    fn leaf(&self, keys: &Jobs, ends: &mut ChainEnds) -> Node<F::V> {
        let (zero, n) = (self.zero(), self.n());
        let (mut stack, mut count) = ([[zero; 8]; L_TREE_STACK], 0u32);
        while let Some((bytes, slots, len)) = ends.next_piece() {
            for at in (0..len).step_by(n) {
                stack[count.count_ones() as usize] =
                    Self::ENDIAN.load(zero, n, &bytes[at..], slots);
                carries(count).for_each(|next| self.merge(keys, next, &mut stack));
                count += 1;
            }
        }
        leftovers(count).for_each(|next| self.merge(keys, next, &mut stack));
        stack[0]
    }
}
