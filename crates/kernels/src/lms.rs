//! The hashes of LMS in lanes (RFC 8554).

use hashwood_core::engine::Kind;
use hashwood_core::hash::lanes::Lanes;
use hashwood_core::lms::Params;
use hashwood_core::lms::suite::{D_INTR, D_LEAF, D_PBLC, DERIVE};

use crate::hashers::{Function, Hasher, Outlined, Sha2, Shake};
use crate::layout::{Chain, Layout, Steps, Tree};
use crate::vector::Vector;
use crate::wide::{ChainEnds, Endian, Jobs, Node};

pub(crate) struct Lms<'a, F> {
    pub(crate) hash: F,
    pub(crate) params: Params,
    pub(crate) id: &'a [u8; 16],
}

impl<F: Function> Lms<'_, F> {
    /// A hasher after I, a leaf or node number, and a chain number or a mark.
    #[inline(always)]
    fn start(&self, number: F::V, mark: F::V) -> F::Hasher {
        let mut hasher = self.hash.start();
        hasher.node(&Self::ENDIAN.splat(number, 16, self.id), 16);
        hasher.number(number, 4);
        hasher.number(mark, 2);
        hasher
    }

    /// A hasher for the node at `height` whose index within that level is in `indices`.
    #[inline(always)]
    fn start_node(&self, height: u32, indices: &[u32], mark: u16) -> F::Hasher {
        let zero = self.zero();
        let first = zero.constant(1 << self.params.h() >> height);
        self.start(zero.load(indices).add(first), zero.constant(mark.into()))
    }

    /// A hasher for one step, up to its input.
    #[inline(always)]
    fn start_step(&self, steps: &Steps<F::V>, position: F::V) -> F::Hasher {
        let (zero, jobs) = (self.zero(), steps.jobs);
        let mut hasher = self.start(zero.load(&jobs.key_pair), zero.load(&jobs.index));
        hasher.number(
            if steps.derive {
                zero.constant(DERIVE.into())
            } else {
                position
            },
            1,
        );
        hasher
    }
}

impl<F: Function> Layout for Lms<'_, F> {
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

impl<F: Function> Tree for Lms<'_, F> {
    #[inline(always)]
    fn parent(
        &self,
        n: usize,
        _: Kind,
        height: u32,
        jobs: &Jobs,
        pair: [&Node<F::V>; 2],
    ) -> Node<F::V> {
        let mut hasher = self.start_node(height, &jobs.index, D_INTR);
        hasher.node(pair[0], n);
        hasher.node(pair[1], n);
        hasher.finish()
    }

    #[inline(always)]
    fn leaf(&self, keys: &Jobs, ends: &mut ChainEnds) -> Node<F::V> {
        let zero = self.zero();
        let mut key = self.start(zero.load(&keys.key_pair), zero.constant(D_PBLC.into()));
        while let Some((bytes, slots, len)) = ends.next_piece() {
            key.absorb(zero, bytes, slots, len);
        }
        let mut leaf = self.start_node(0, &keys.key_pair, D_LEAF);
        leaf.node(&key.finish(), self.n());
        leaf.finish()
    }
}

impl<V: Vector<Word = u32>> Chain for Lms<'_, Sha2<V, 0>> {
    #[inline(always)]
    fn repeat(&self, steps: &Steps<V>, node: &mut Node<V>) {
        // The position is the last of the 23 bytes, so it is the third of a word.
        self.start_step(steps, steps.position)
            .repeat(steps, 1 << 8, node);
    }
}

impl<V: Vector<Word = u64>> Chain for Lms<'_, Outlined<Shake<V>>> {
    #[inline(always)]
    fn repeat(&self, steps: &Steps<V>, node: &mut Node<V>) {
        for step in 0..steps.count {
            let mut hasher =
                self.start_step(steps, steps.position.add(self.zero().splat(step.into())));
            hasher.node(node, steps.n);
            *node = hasher.finish();
        }
    }
}
