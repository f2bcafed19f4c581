//! The hypertree (FIPS 205, sections 6 and 7).

use super::Params;
use super::fors::Signer;
use crate::bits::{low_bits, min};
use crate::engine::{Engine, MAX_N};
use crate::merkle::{self, Forest, Grower, Leaves};
use crate::scratch::usable_batch;
use crate::{Address, Result, Scratch, ScratchSize, Sink, Source, Treehash};

pub(super) const fn sign_scratch(params: &Params, batch: usize) -> ScratchSize {
    let (n, height) = (params.n(), params.h_prime());
    let layers = min(params.d() as usize, usable_batch(batch));
    ScratchSize::new(layers * (height as usize + 1) * n, layers)
        .and(Treehash::scratch(n, height, layers, batch).or(params.ots().scratch(n, batch)))
}

pub(super) const fn recover_scratch(params: &Params, batch: usize) -> ScratchSize {
    merkle::recover_scratch(params.n(), params.h_prime(), batch)
        .or(params.ots().scratch(params.n(), batch))
}

fn forest<'a>(params: &Params, sk_seed: &'a [u8]) -> Forest<'a> {
    Forest {
        secret: sk_seed,
        leaves: Leaves::OneTime(params.ots()),
        height: params.h_prime(),
    }
}

/// The leaf that signs the root of `leaf`'s tree.
fn above(params: &Params, leaf: &Address) -> Address {
    Address {
        tree: leaf.tree >> params.h_prime(),
        layer: leaf.layer + 1,
        key_pair: 0,
        index: low_bits(leaf.tree, params.h_prime()) as u32,
    }
}

/// PK.root (lines 1 to 3 of Algorithm 18).
pub(super) fn root<E: Engine + ?Sized, G: Grower<E>>(
    signer: &Signer<E, G>,
    root: &mut [u8],
    mut scratch: Scratch,
) -> Result {
    let forest = forest(signer.params, signer.sk_seed);
    let top = Address {
        layer: signer.params.d() - 1,
        ..Address::ZERO
    };
    let tree = scratch.bytes(forest.grown_len(root.len()))?;
    (signer.grower).grow(signer.engine, &forest, &[top], tree, scratch)?;
    root.copy_from_slice(&tree[tree.len() - root.len()..]);
    Ok(())
}

/// Algorithm 12: signs `node`, and leaves the top root in it.
///
/// The index alone says which trees are needed, so the layers are grown side by side, and each
/// gives its root without the Algorithm 11 that the specification uses.
pub(super) fn sign<E: Engine + ?Sized, G: Grower<E>>(
    signer: &Signer<E, G>,
    mut leaf: Address,
    node: &mut [u8],
    sink: &mut dyn Sink,
    mut scratch: Scratch,
) -> Result {
    let (engine, params, ots) = (signer.engine, signer.params, signer.params.ots());
    let forest = forest(params, signer.sk_seed);
    let grown = forest.grown_len(node.len());
    while leaf.layer < params.d() {
        let mut scratch = scratch.lend();
        let layers = scratch.batch().min((params.d() - leaf.layer) as usize);
        let (leaves, trees) = (scratch.addresses(layers)?, scratch.bytes(layers * grown)?);
        for slot in leaves.iter_mut() {
            (*slot, leaf) = (leaf, above(params, &leaf));
        }
        (signer.grower).grow(engine, &forest, leaves, trees, scratch.lend())?;
        for (leaf, tree) in leaves.iter().zip(trees.chunks_exact(grown)) {
            let (path, root) = tree.split_at(grown - node.len());
            ots.sign(engine, signer.sk_seed, leaf, node, sink, scratch.lend())?;
            sink.put(path)?;
            node.copy_from_slice(root);
        }
    }
    Ok(())
}

/// Algorithm 13 up to its comparison: replaces `node` with the root that its signature implies.
pub(super) fn recover<E: Engine + ?Sized>(
    engine: &E,
    params: &Params,
    mut leaf: Address,
    node: &mut [u8],
    source: &mut dyn Source,
    mut scratch: Scratch,
) -> Result {
    let mut message = [0; MAX_N];
    let message = &mut message[..node.len()];
    let (ots, height) = (params.ots(), params.h_prime());
    while leaf.layer < params.d() {
        message.copy_from_slice(node);
        ots.recover(engine, &leaf, message, source, node, scratch.lend())?;
        merkle::recover_root(engine, &leaf, height, source, node, scratch.lend())?;
        leaf = above(params, &leaf);
    }
    Ok(())
}
