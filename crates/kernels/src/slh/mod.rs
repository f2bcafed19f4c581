//! SLH-DSA's tweakable hashes in lanes (FIPS 205, section 11).

mod sha2;
mod shake;

use core::ops::Range;

use hashwood_core::engine::Kind;
use hashwood_core::hash::lanes::Lanes;
use hashwood_core::slh::suite::Role;

use crate::vector::Vector;
use crate::wide::hashers::Hasher;
use crate::wide::{ChainEnds, ChainLanes, Endian, Jobs, Node, Slots, TreeLanes};
pub(crate) use sha2::Sha2;
pub(crate) use shake::Shake;

/// The fields of an ADRS in each lane, as 32-bit numbers.
#[derive(Clone, Copy)]
pub(crate) struct Adrs<V> {
    layer: V,
    tree: [V; 2],
    adrs_type: V,
    key_pair: V,
    last: [V; 2],
}

impl<V: Vector> Adrs<V> {
    #[inline(always)]
    fn new(role: Role, kind: Kind, jobs: &Jobs, level: V) -> Self {
        Self {
            layer: level.load(&jobs.layer),
            tree: [level.load(&jobs.tree_high), level.load(&jobs.tree_low)],
            adrs_type: level.constant(role.adrs_type(kind).into()),
            key_pair: level.load(&jobs.key_pair),
            last: role.last_words(kind, level.load(&jobs.index), level),
        }
    }
}

/// One hash function with PK.seed absorbed, in lanes.
pub(crate) trait Seeded: Sync {
    type V: Vector;
    type Hasher: Hasher<Self::V>;

    fn zero(&self) -> Self::V;

    fn n(&self) -> usize;

    /// `n` is passed so that it can be a constant.
    fn start(&self, n: usize, adrs: &Adrs<Self::V>) -> Self::Hasher;
}

/// A [`Seeded`] that can be F.
pub(crate) trait Chain: Seeded {
    const ENDIAN: Endian = <Self::Hasher>::ENDIAN;

    /// Applies F `steps` times to nodes of `N` bytes, counting up the last byte of `adrs`.
    fn repeat<const N: usize>(&self, adrs: &Adrs<Self::V>, steps: u32, node: &mut Node<Self::V>);
}

impl<C: Chain> ChainLanes for C {
    fn lanes(&self) -> usize {
        C::V::LANES
    }

    fn advance(
        &self,
        kind: Kind,
        jobs: &Jobs,
        secret: Option<&[u8]>,
        steps: Range<u32>,
        nodes: &mut [u8],
    ) {
        match self.n() {
            16 => advance::<C, 16>(self, kind, jobs, secret, steps, nodes),
            24 => advance::<C, 24>(self, kind, jobs, secret, steps, nodes),
            _ => advance::<C, 32>(self, kind, jobs, secret, steps, nodes),
        }
    }
}

#[inline(always)]
fn advance<C: Chain, const N: usize>(
    chain: &C,
    kind: Kind,
    jobs: &Jobs,
    secret: Option<&[u8]>,
    steps: Range<u32>,
    nodes: &mut [u8],
) {
    let zero = chain.zero();
    zero.run(
        #[inline(always)]
        move || {
            let zero = zero.constant(0);
            let (mut node, mut role, mut count) = match secret {
                Some(secret) => (C::ENDIAN.splat(zero, N, secret), Role::Secret, 1),
                None => {
                    let node = C::ENDIAN.load(zero, N, nodes, &jobs.slots);
                    (node, Role::Step, steps.len() as u32)
                }
            };
            let position = zero.load(&jobs.step).add(zero.constant(steps.start.into()));
            let position = position.and(zero.constant(0xff));
            // PRF is F under another type, so this loop lets both share one copy of the rounds.
            loop {
                chain.repeat::<N>(&Adrs::new(role, kind, jobs, position), count, &mut node);
                if matches!(core::hint::black_box(role), Role::Step) {
                    break;
                }
                (role, count) = (Role::Step, steps.len() as u32);
            }
            C::ENDIAN.store(&node, N, nodes, &jobs.slots, jobs.count);
        },
    );
}

impl<S: Seeded> TreeLanes for S {
    fn lanes(&self) -> usize {
        S::V::LANES
    }

    fn parents(&self, kind: Kind, height: u32, jobs: &Jobs, nodes: &mut [u8], to: &Slots) {
        match self.n() {
            16 => parents::<S, 16>(self, kind, height, jobs, nodes, to),
            24 => parents::<S, 24>(self, kind, height, jobs, nodes, to),
            _ => parents::<S, 32>(self, kind, height, jobs, nodes, to),
        }
    }

    fn leaves(&self, keys: &Jobs, ends: &mut ChainEnds, out: &mut [u8]) {
        let (zero, n) = (self.zero(), self.n());
        zero.run(
            #[inline(always)]
            move || {
                let mut hasher =
                    self.start(n, &Adrs::new(Role::PublicKey, Kind::OneTime, keys, zero));
                while let Some((bytes, slots, len)) = ends.next_piece() {
                    hasher.absorb(zero, bytes, slots, len);
                }
                S::Hasher::ENDIAN.store(hasher.finish(), n, out, &keys.slots, keys.count);
            },
        );
    }
}

#[inline(always)]
fn parents<S: Seeded, const N: usize>(
    seeded: &S,
    kind: Kind,
    height: u32,
    jobs: &Jobs,
    nodes: &mut [u8],
    to: &Slots,
) {
    let zero = seeded.zero();
    zero.run(
        #[inline(always)]
        move || {
            let height = zero.constant(height.into());
            let mut hasher = seeded.start(N, &Adrs::new(Role::Parent, kind, jobs, height));
            hasher.absorb_node::<N>(zero, nodes, &jobs.slots);
            hasher.absorb_node::<N>(zero, &nodes[N..], &jobs.slots);
            S::Hasher::ENDIAN.store(hasher.finish(), N, nodes, to, jobs.count);
        },
    );
}
