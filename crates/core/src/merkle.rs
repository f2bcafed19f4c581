//! Merkle trees, for every scheme: the one treehash, and the way back up from a leaf.
//! Only [`Treehash`] is a stable interface.

use core::ops::Range;

use crate::bits::min;
use crate::engine::{Engine, Kind, Runs};
use crate::scratch::usable_batch;
use crate::winternitz::Winternitz;
use crate::{Address, Result, Scratch, ScratchSize, Source};

/// What the leaves of a tree are.
#[derive(Clone, Copy, Debug)]
pub enum Leaves {
    /// One-time public keys.
    OneTime(Winternitz),
    /// Hashes of single secrets.
    FewTime,
}

/// What the trees of one request have in common.
#[derive(Clone, Copy)]
pub struct Forest<'a> {
    /// The seed that the leaves come from.
    pub secret: &'a [u8],
    /// What the leaves are.
    pub leaves: Leaves,
    /// The height of every tree, at most 30.
    pub height: u32,
}

impl Forest<'_> {
    /// The kind of the trees' nodes.
    pub fn kind(&self) -> Kind {
        match self.leaves {
            Leaves::OneTime(_) => Kind::OneTime,
            Leaves::FewTime => Kind::FewTime,
        }
    }

    /// The length of one tree's result: an authentication path, and then the root.
    pub fn grown_len(&self, n: usize) -> usize {
        (self.height as usize + 1) * n
    }

    /// The leaves at `at`.
    pub fn leaves<E: Engine + ?Sized>(&self, engine: &E, at: Runs, out: &mut [u8]) -> Result {
        match self.leaves {
            Leaves::OneTime(ots) => engine.leaves(self.secret, ots, at, out),
            Leaves::FewTime => engine.secret_leaves(self.secret, at, out),
        }
    }
}

/// Supplies a signer with trees: by [`Treehash`], or on a host from many threads.
pub trait Grower<E: ?Sized> {
    /// For each of `leaves`, writes its authentication path in the tree of `forest.height` that
    /// holds it, and then that tree's root.
    fn grow(
        &self,
        engine: &E,
        forest: &Forest,
        leaves: &[Address],
        out: &mut [u8],
        scratch: Scratch,
    ) -> Result;
}

/// Computes trees from their seed, on the calling thread.
///
/// The entries of its stack are rows of neighbouring nodes, one batch wide, so the engine is kept
/// busy at every height. With a batch of 1 it is the classic algorithm.
#[derive(Clone, Copy, Debug)]
pub struct Treehash;

impl Treehash {
    /// The scratch for `trees` trees of `height`.
    #[doc(hidden)]
    pub const fn scratch(n: usize, height: u32, trees: usize, batch: usize) -> ScratchSize {
        let batch = usable_batch(batch);
        let (trees, width) = (min(trees, batch), min(1 << height, batch));
        let stack = (height - width.ilog2()) as usize + 1;
        ScratchSize::new((trees + stack) * width * n, trees)
    }
}

impl<E: Engine + ?Sized> Grower<E> for Treehash {
    fn grow(
        &self,
        engine: &E,
        forest: &Forest,
        leaves: &[Address],
        out: &mut [u8],
        mut scratch: Scratch,
    ) -> Result {
        let (n, batch, height) = (engine.n(), scratch.batch(), forest.height);
        let grown = forest.grown_len(n);
        Runs::new(leaves, 1).check(out, grown)?;
        let width = batch.min(1 << height);
        let low = height - width.ilog2();
        for (leaves, out) in leaves.chunks(batch).zip(out.chunks_mut(batch * grown)) {
            let mut scratch = scratch.lend();
            let rows = scratch.bytes(leaves.len() * width * n)?;
            let firsts = scratch.addresses(leaves.len())?;
            if low == 0 {
                first_nodes(leaves, height, 0, firsts);
                forest.leaves(engine, Runs::new(firsts, width), rows)?;
            } else {
                let stack = scratch.bytes((low as usize + 1) * width * n)?;
                for (tree, leaf) in leaves.iter().enumerate() {
                    rise(engine, forest, leaf, low, stack, &mut out[tree * grown..])?;
                    rows[tree * width * n..][..width * n].copy_from_slice(&stack[..width * n]);
                }
            }
            fold(
                engine,
                forest.kind(),
                low..height,
                leaves,
                rows,
                out,
                firsts,
            )?;
        }
        Ok(())
    }
}

/// Leaves all of one tree's nodes at height `low` at the bottom of `stack`, and writes the part
/// of the path to `leaf` that lies below them.
fn rise<E: Engine + ?Sized>(
    engine: &E,
    forest: &Forest,
    leaf: &Address,
    low: u32,
    stack: &mut [u8],
    path: &mut [u8],
) -> Result {
    let n = engine.n();
    let width = 1u32 << (forest.height - low);
    let row = width as usize * n;
    let first_leaf = leaf.index >> forest.height << forest.height;
    let mut top = 0;
    for i in 0..1u32 << low {
        let mut first = leaf.with_index(first_leaf + i * width);
        let run = width as usize;
        forest.leaves(engine, Runs::one(&first, run), &mut stack[top..][..row])?;
        for z in 0..i.trailing_ones() {
            top -= row;
            first.index -= width;
            let rows = &mut stack[top..][..2 * row];
            let sibling = (leaf.index >> z ^ 1).wrapping_sub(first.index);
            if sibling < 2 * width {
                path[z as usize * n..][..n].copy_from_slice(&rows[sibling as usize * n..][..n]);
            }
            first.index /= 2;
            engine.parents(forest.kind(), z + 1, Runs::one(&first, run), rows)?;
        }
        top += row;
    }
    Ok(())
}

/// Finishes trees of height `heights.end` side by side, from `rows`: all their nodes at
/// `heights.start`. Writes the rest of each result in `out`, laid out as by [`Grower::grow`].
/// `firsts` is working space as long as `leaves`.
pub fn fold<E: Engine + ?Sized>(
    engine: &E,
    kind: Kind,
    heights: Range<u32>,
    leaves: &[Address],
    mut rows: &mut [u8],
    out: &mut [u8],
    firsts: &mut [Address],
) -> Result {
    let (n, height) = (engine.n(), heights.end);
    let grown = (height as usize + 1) * n;
    for z in heights.start..height + 1 {
        let width = 1 << (height - z);
        for (tree, leaf) in leaves.iter().enumerate() {
            // In the last row, which is one node wide, this picks the root.
            let sibling = (leaf.index >> z ^ 1) as usize & (width - 1);
            let node = &rows[(tree * width + sibling) * n..][..n];
            out[tree * grown + z as usize * n..][..n].copy_from_slice(node);
        }
        if z < height {
            first_nodes(leaves, height, z + 1, firsts);
            engine.parents(kind, z + 1, Runs::new(firsts, width / 2), rows)?;
            rows = rows.split_at_mut(rows.len() / 2).0;
        }
    }
    Ok(())
}

/// The leftmost node at height `z` in the tree of `height` around each of `leaves`.
fn first_nodes(leaves: &[Address], height: u32, z: u32, firsts: &mut [Address]) {
    for (first, leaf) in firsts.iter_mut().zip(leaves) {
        *first = leaf.with_index(leaf.index >> height << (height - z));
    }
}

/// The root of the one tree of the top `layer`.
pub(crate) fn top_root<E: Engine + ?Sized>(
    engine: &E,
    grower: &impl Grower<E>,
    forest: &Forest,
    layer: u32,
    root: &mut [u8],
    mut scratch: Scratch,
) -> Result {
    let tree = scratch.bytes(forest.grown_len(root.len()))?;
    grower.grow(
        engine,
        forest,
        &[Address {
            layer,
            ..Address::ZERO
        }],
        tree,
        scratch,
    )?;
    root.copy_from_slice(&tree[tree.len() - root.len()..]);
    Ok(())
}

pub(crate) const fn recover_scratch(n: usize, height: u32, batch: usize) -> ScratchSize {
    ScratchSize::new(min(height as usize, usable_batch(batch)) * n, 0)
}

/// Reads the authentication path of a one-time key, and takes `node` from `leaf` to the root.
pub(crate) fn recover_root<E: Engine + ?Sized>(
    engine: &E,
    leaf: &Address,
    height: u32,
    source: &mut dyn Source,
    node: &mut [u8],
    mut scratch: Scratch,
) -> Result {
    let mut z = 0;
    while z < height {
        let heights = z..height.min(z + scratch.batch() as u32);
        z = heights.end;
        let path = scratch.lend().bytes(heights.len() * node.len())?;
        source.take(path)?;
        let leaves = core::slice::from_ref(leaf);
        engine.climb(Kind::OneTime, heights, leaves, node, path)?;
    }
    Ok(())
}
