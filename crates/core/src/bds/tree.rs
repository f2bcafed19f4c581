//! The traversal of one tree: Algorithm 2 of Buchmann, Dahmen and Schneider, "Merkle Tree
//! Traversal Revisited". Only what cannot be computed from the current leaf is stored.

use core::ops::Range;

use crate::engine::{Engine, Kind, MAX_N, Runs};
use crate::merkle::Forest;
use crate::{Address, Error, Result, Scratch};

/// The sizes of one tree's state.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    n: usize,
    pub(super) height: u32,
    /// The heights that have a treehash instance: H − K. The right nodes above them are retained.
    pub(super) instances: u32,
}

impl Layout {
    /// K is the least number from `k` and 2 up that leaves H − K even.
    pub(super) const fn new(n: usize, height: u32, k: u32) -> Self {
        let instances = height.saturating_sub(if k < 2 { 2 } else { k }) & !1;
        Self {
            n,
            height,
            instances,
        }
    }

    /// The length of a path and a root, which is also that of a stack.
    pub(super) const fn path_len(&self) -> usize {
        (self.height as usize + 1) * self.n
    }

    /// Where the retained nodes of height `z` start, after those of the greater heights.
    const fn retained(&self, z: u32) -> usize {
        (1 << (self.height - z - 1)) - (self.height - z) as usize
    }

    const fn lens(&self) -> [usize; 5] {
        let (instances, k) = (self.instances as usize, self.height - self.instances);
        let retain = ((1usize << k) - k as usize - 1).saturating_mul(self.n);
        let keep = self.height as usize / 2 * self.n;
        [
            self.path_len(),
            keep,
            instances * self.n,
            4 * instances,
            retain,
        ]
    }

    pub(super) const fn len(&self) -> usize {
        let [auth, keep, nodes, done, retain] = self.lens();
        retain.saturating_add(auth + keep + nodes + done)
    }

    pub(super) const fn stack_len(&self) -> usize {
        (self.instances as usize + 1) * self.n
    }

    pub(super) fn view<'a>(&self, bytes: &'a mut [u8]) -> Tree<'a> {
        let [auth, keep, nodes, done, _] = self.lens();
        let (auth, bytes) = bytes.split_at_mut(auth);
        let (keep, bytes) = bytes.split_at_mut(keep);
        let (nodes, bytes) = bytes.split_at_mut(nodes);
        let (done, retain) = bytes.split_at_mut(done);
        let (layout, done) = (*self, done.as_chunks_mut().0);
        Tree {
            layout,
            auth,
            keep,
            nodes,
            done,
            retain,
        }
    }
}

pub(super) struct Tree<'a> {
    layout: Layout,
    /// The current leaf's path, and then the root.
    auth: &'a mut [u8],
    /// Right nodes whose left parent is yet to be needed. Two neighbouring heights share a place.
    keep: &'a mut [u8],
    /// The result of each treehash instance.
    nodes: &'a mut [u8],
    /// How many leaves each instance has done.
    done: &'a mut [[u8; 4]],
    retain: &'a mut [u8],
}

fn node(nodes: &mut [u8], n: usize, place: u32) -> &mut [u8] {
    &mut nodes[place as usize * n..][..n]
}

/// One step of a treehash that can be put down and taken up again. `leaf` lies at the top of
/// `stack`, and is the `count`-th of its subtree; `seen` is shown each parent that it completes.
fn carry<E: Engine + ?Sized>(
    engine: &E,
    leaf: &Address,
    count: u32,
    mut stack: &mut [u8],
    mut seen: impl FnMut(u32, &[u8]),
) -> Result {
    let n = engine.n();
    for z in 1..count.trailing_ones() + 1 {
        let (at, parent) = (stack.len() - 2 * n, leaf.with_index(leaf.index >> z));
        engine.parents(Kind::OneTime, z, Runs::one(&parent, 1), &mut stack[at..])?;
        stack = stack.split_at_mut(at + n).0;
        seen(z, &stack[at..]);
    }
    Ok(())
}

impl Tree<'_> {
    /// Computes `leaves`, keeping what the state at `target` needs. All earlier leaves have been
    /// through `stack`. After the tree's last one, that state is whole.
    pub(super) fn build<E: Engine + ?Sized>(
        &mut self,
        (engine, forest): (&E, &Forest),
        target: &Address,
        leaves: Range<u32>,
        stack: &mut [u8],
        mut scratch: Scratch,
    ) -> Result {
        let (n, batch) = (self.layout.n, scratch.batch());
        for first in leaves.clone().step_by(batch) {
            let count = batch.min((leaves.end - first) as usize);
            let row = scratch.lend().bytes(count * n)?;
            forest.leaves(engine, Runs::one(&target.with_index(first), count), row)?;
            for (index, leaf) in (first..).zip(row.chunks_exact(n)) {
                let stack = &mut stack[..(index.count_ones() as usize + 1) * n];
                node(stack, n, index.count_ones()).copy_from_slice(leaf);
                let mut seen = |z, node: &[u8]| self.capture(target.index, z, index >> z, node);
                seen(0, leaf);
                carry(engine, &target.with_index(index), index, stack, seen)?;
            }
        }
        Ok(())
    }

    /// Stores node `j` of height `z` wherever the state at leaf `s` has it.
    fn capture(&mut self, s: u32, z: u32, j: u32, value: &[u8]) {
        let Layout {
            n,
            height,
            instances,
        } = self.layout;
        if j == s >> z ^ 1 || z == height {
            node(self.auth, n, z).copy_from_slice(value);
        }
        if j == s >> z && j % 4 == 1 && z + 1 < height {
            node(self.keep, n, z / 2).copy_from_slice(value);
        }
        if z < instances && j == next_right(s, z) {
            node(self.nodes, n, z).copy_from_slice(value);
            self.done[z as usize] = (1u32 << z).to_le_bytes();
        }
        if z >= instances && j % 2 == 1 && j >= 3 {
            node(self.retain, n, self.layout.retained(z) as u32 + (j - 3) / 2)
                .copy_from_slice(value);
        }
    }

    /// Moves the path from `leaf`, which is not the last, to the next. It costs at most one leaf.
    pub(super) fn round<E: Engine + ?Sized>(
        &mut self,
        (engine, forest): (&E, &Forest),
        leaf: &Address,
    ) -> Result {
        let Layout {
            n,
            height,
            instances,
        } = self.layout;
        let (tau, next) = (leaf.index.trailing_ones(), leaf.index + 1);
        let pair = &mut [0; 2 * MAX_N][..2 * n];
        if tau == 0 {
            forest.leaves(engine, Runs::one(leaf, 1), &mut pair[..n])?;
        } else {
            pair[..n].copy_from_slice(node(self.auth, n, tau - 1));
            pair[n..].copy_from_slice(node(self.keep, n, (tau - 1) / 2));
            let parent = leaf.with_index(leaf.index >> tau);
            engine.parents(Kind::OneTime, tau, Runs::one(&parent, 1), pair)?;
        }
        if leaf.index >> (tau + 1) & 1 == 0 && tau + 1 < height {
            node(self.keep, n, tau / 2).copy_from_slice(node(self.auth, n, tau));
        }
        node(self.auth, n, tau).copy_from_slice(&pair[..n]);
        for z in 0..tau {
            let right = if z < instances {
                Error::Engine.unless(self.done(z) == 1 << z)?;
                self.done[z as usize] = [0; 4];
                node(self.nodes, n, z)
            } else {
                node(
                    self.retain,
                    n,
                    self.layout.retained(z) as u32 + (next >> z) / 2 - 1,
                )
            };
            node(self.auth, n, z).copy_from_slice(right);
        }
        Ok(())
    }

    fn done(&self, z: u32) -> u32 {
        u32::from_le_bytes(self.done[z as usize])
    }

    /// Gives one leaf to the instance with the lowest tail, if any has work left at `leaf`.
    pub(super) fn update<E: Engine + ?Sized>(
        &mut self,
        (engine, forest): (&E, &Forest),
        leaf: &Address,
        stack: &mut [u8],
    ) -> Result {
        let Layout {
            n,
            height,
            instances,
        } = self.layout;
        let first = |z| next_right(leaf.index, z) << z;
        let running = (0..instances).filter(|&z| first(z) >> height == 0 && self.done(z) < 1 << z);
        let top: u32 = running.clone().map(|z| self.done(z).count_ones()).sum();
        let Some(z) = running.min_by_key(|&z| self.done(z).trailing_zeros().min(z)) else {
            return Ok(());
        };
        let (done, stack) = (self.done(z), stack.get_mut(..(top as usize + 1) * n));
        let (at, stack) = (
            leaf.with_index(first(z) + done),
            stack.ok_or(Error::Engine)?,
        );
        forest.leaves(engine, Runs::one(&at, 1), node(stack, n, top))?;
        carry(engine, &at, done, stack, |_, _| ())?;
        self.done[z as usize] = (done + 1).to_le_bytes();
        if done + 1 == 1 << z {
            node(self.nodes, n, z).copy_from_slice(node(stack, n, top - z));
        }
        Ok(())
    }
}

/// The right node of height `z` that a path needs next, after leaf `s`.
fn next_right(s: u32, z: u32) -> u32 {
    (s >> z | 1) + 2
}
