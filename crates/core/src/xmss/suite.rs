//! The keyed hashes of RFC 8391, section 5.1, and SP 800-208, section 5, one at a time.

use super::Params;
use crate::engine::{Binding, Feed, Kind, MAX_N};
use crate::hash::Function;
use crate::hash::stream::Hasher;
use crate::scalar::Suite;
use crate::{Absorb, Address, Error, Result};

/// The number in front of each keyed function's input.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Domain {
    F = 0,
    H = 1,
    Message = 2,
    Prf = 3,
    PrfKeygen = 4,
}

/// How many bytes a [`Domain`] takes.
#[inline(always)]
pub const fn domain_len(n: usize) -> usize {
    if n == 24 { 4 } else { n }
}

/// The type field in the ADRS of a chain.
pub const OTS_ADDRESS: u32 = 0;

/// The type field in the ADRS of a parent.
#[inline(always)]
pub const fn tree_type(kind: Kind) -> u32 {
    if matches!(kind, Kind::LTree) { 1 } else { 2 }
}

/// The most ends that an L-tree has: those of n = 64.
pub const MAX_CHAINS: usize = 131;

/// The stack that they take.
pub const L_TREE_STACK: usize = 8;

/// A step of Algorithm 8 on a stack: the node at this place and the next give the parent at this
/// height and index, in their stead.
pub type Merge = (usize, u32, u32);

#[inline(always)]
fn merge_at(end: u32, z: u32) -> Merge {
    let index = end >> (z + 1);
    (index.count_ones() as usize, z + 1, index)
}

/// The steps after chain end number `end` is put on the stack, at place `end.count_ones()`.
#[inline(always)]
pub fn carries(end: u32) -> impl Iterator<Item = Merge> {
    (0..end.trailing_ones()).map(move |z| merge_at(end, z))
}

/// The steps after the last of `count` ends. A node without a sibling moves up as it is.
#[inline(always)]
pub fn leftovers(count: u32) -> impl Iterator<Item = Merge> {
    let waiting = (count.trailing_zeros() + 1..8).filter(move |z| count >> z & 1 == 1);
    waiting.map(move |z| merge_at(count, z))
}

/// toByte(`value`, `len`), for `len` up to 64.
pub(super) fn absorb_number(value: u128, len: usize, absorb: Absorb) -> Result {
    let bytes = value.to_be_bytes();
    absorb(&[0; MAX_N][..len.saturating_sub(bytes.len())])?;
    absorb(&bytes[bytes.len().saturating_sub(len)..])
}

/// The hash functions of XMSS and XMSS^MT for one public SEED.
#[derive(Clone)]
pub struct XmssSuite<H: Function> {
    hash: H,
    params: Params,
    seed: [u8; MAX_N],
    /// PRF with its key absorbed, which for SHA-2 is a whole block.
    prf: H::Hasher,
}

impl<H: Function> XmssSuite<H> {
    /// Fails if `hash` is not that of `params`, or `seed` has not n bytes.
    pub fn new(hash: H, params: Params, seed: &[u8]) -> Result<Self> {
        Error::Engine.unless(H::ID == params.hash())?;
        Error::Length.unless(seed.len() == params.n())?;
        let mut suite = Self {
            hash,
            params,
            seed: [0; MAX_N],
            prf: hash.hasher(),
        };
        suite.seed[..seed.len()].copy_from_slice(seed);
        suite.prf = suite.keyed(Domain::Prf, seed)?;
        Ok(suite)
    }

    #[inline]
    fn keyed(&self, domain: Domain, key: &[u8]) -> Result<H::Hasher> {
        let (mut hasher, mut bytes) = (self.hash.hasher(), [0; MAX_N]);
        bytes[MAX_N - 1] = domain as u8;
        hasher.update(&bytes[MAX_N - domain_len(self.n())..])?;
        hasher.update(key)?;
        Ok(hasher)
    }

    /// F or H of `input`, under the key and the masks of the ADRS.
    fn masked(&self, domain: Domain, mut adrs: [u8; 32], input: &[u8], out: &mut [u8]) -> Result {
        let mut prf = |key_and_mask, out: &mut [u8]| {
            let mut hasher = self.prf.clone();
            adrs[31] = key_and_mask;
            hasher.update(&adrs)?;
            hasher.finish(out)
        };
        prf(0, out)?;
        let mut hasher = self.keyed(domain, out)?;
        for (mask, node) in (1..).zip(input.chunks(out.len())) {
            prf(mask, out)?;
            out.iter_mut()
                .zip(node)
                .for_each(|(mask, byte)| *mask ^= byte);
            hasher.update(out)?;
        }
        hasher.finish(out)
    }
}

#[inline]
fn adrs(at: &Address, adrs_type: u32, last: [u32; 2]) -> [u8; 32] {
    let tree = [(at.tree >> 32) as u32, at.tree as u32];
    let words = [
        at.layer,
        tree[0],
        tree[1],
        adrs_type,
        at.key_pair,
        last[0],
        last[1],
    ];
    let mut bytes = [0; 32];
    for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_be_bytes();
    }
    bytes
}

impl<H: Function> Suite for XmssSuite<H> {
    fn n(&self) -> usize {
        self.params.n()
    }

    fn binding(&self) -> Binding<'_> {
        self.params.binding(&self.seed[..self.n()])
    }

    fn hash(&self, feed: Feed, out: &mut [u8]) -> Result {
        self.hash.hasher().digest(feed, out)
    }

    fn compress(&self, _: Kind, at: &Address, feed: Feed, out: &mut [u8]) -> Result {
        let (n, mut count) = (self.n(), 0u32);
        let mut stack = [0; L_TREE_STACK * MAX_N];
        let mut merge = |stack: &mut [u8], (place, height, index): Merge| {
            let pair = &mut stack[place * n..][..2 * n];
            self.h(Kind::LTree, &at.with_index(index), height, pair, out)?;
            pair[..n].copy_from_slice(out);
            Ok(())
        };
        feed(&mut |ends| {
            for end in ends.chunks(n) {
                Error::Engine.unless(end.len() == n && count < MAX_CHAINS as u32)?;
                stack[count.count_ones() as usize * n..][..n].copy_from_slice(end);
                carries(count).try_for_each(|next| merge(&mut stack, next))?;
                count += 1;
            }
            Ok(())
        })?;
        Error::Engine.unless(count > 0)?;
        leftovers(count).try_for_each(|next| merge(&mut stack, next))?;
        out.copy_from_slice(&stack[..n]);
        Ok(())
    }

    fn prf(&self, _: Kind, at: &Address, secret: &[u8], out: &mut [u8]) -> Result {
        Error::Engine.unless(secret.len() == self.n())?;
        let mut hasher = self.keyed(Domain::PrfKeygen, secret)?;
        hasher.update(&self.seed[..self.n()])?;
        hasher.update(&adrs(at, OTS_ADDRESS, [at.index, 0]))?;
        hasher.finish(out)
    }

    fn f(&self, _: Kind, at: &Address, step: u8, node: &mut [u8]) -> Result {
        let input = &mut [0; MAX_N][..node.len()];
        input.copy_from_slice(node);
        self.masked(
            Domain::F,
            adrs(at, OTS_ADDRESS, [at.index, step.into()]),
            input,
            node,
        )
    }

    fn h(&self, kind: Kind, at: &Address, height: u32, pair: &[u8], out: &mut [u8]) -> Result {
        // The ADRS has the height of the children.
        let last = [height.wrapping_sub(1), at.index];
        self.masked(Domain::H, adrs(at, tree_type(kind), last), pair, out)
    }
}
