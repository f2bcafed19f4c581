//! Hands subtrees out to threads. The result never depends on how many there are.

use std::sync::{Mutex, PoisonError};

use hashwood_core::merkle::{self, Forest, Grower, Leaves};
use hashwood_core::{Address, Result, Scratch, Treehash};
use hashwood_kernels::SharedEngine;

use crate::memory::{BATCH, with_scratch};
use crate::options::Progress;
use crate::{Options, pool};

/// About the least work that is worth handing out.
const PIECE_HASHES: u64 = 1 << 13;

/// A tree is cut into at most 2 to this power subtrees, whose roots are all held in memory.
const MAX_SPLIT: u32 = 14;

/// The hashes that `trees` trees of `height` take, near enough for sharing and reporting work.
pub(crate) fn cost(leaves: Leaves, height: u32, trees: usize) -> u64 {
    let per_leaf = match leaves {
        Leaves::OneTime(ots) => (ots.chains() as u64) << ots.lg_w(),
        Leaves::FewTime => 3,
    };
    (trees as u64 * per_leaf) << height
}

pub(crate) struct Threads<'a> {
    limit: usize,
    progress: Option<&'a Progress>,
    done: Mutex<u64>,
    total: u64,
}

impl<'a> Threads<'a> {
    /// For an operation whose trees have a [`cost`] of `total`.
    pub(crate) fn new(options: &'a Options, total: u64) -> Self {
        Self {
            limit: pool::limit(options.threads),
            progress: options.progress.as_deref(),
            done: Mutex::new(0),
            total,
        }
    }

    pub(crate) fn report(&self, hashes: u64) {
        if let Some(report) = self.progress {
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += hashes;
            report(*done, self.total);
        }
    }

    /// Grows whole trees, a few to each piece of work.
    fn share(
        &self,
        engine: &SharedEngine,
        forest: &Forest,
        leaves: &[Address],
        out: &mut [u8],
    ) -> Result {
        let (n, height) = (engine.n(), forest.height);
        let per_piece = PIECE_HASHES.div_ceil(cost(forest.leaves, height, 1)) as usize;
        let outs = out.chunks_mut(per_piece * forest.grown_len(n));
        let pieces = Mutex::new(leaves.chunks(per_piece).zip(outs));
        let next = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            with_scratch(
                Treehash::scratch(n, height, per_piece, BATCH),
                |mut scratch| {
                    while let Some((leaves, out)) = next() {
                        Treehash.grow(engine, forest, leaves, out, scratch.lend())?;
                        self.report(cost(forest.leaves, height, leaves.len()));
                    }
                    Ok(())
                },
            )
        };
        let threads = self.limit.min(leaves.len() / per_piece);
        pool::run(threads, work).into_iter().collect()
    }
}

impl<'e> Grower<SharedEngine<'e>> for Threads<'_> {
    fn grow(
        &self,
        engine: &SharedEngine<'e>,
        forest: &Forest,
        leaves: &[Address],
        out: &mut [u8],
        scratch: Scratch,
    ) -> Result {
        if self.limit == 1 && self.progress.is_none() {
            return Treehash.grow(engine, forest, leaves, out, scratch);
        }
        let (n, height) = (engine.n(), forest.height);
        // Sixteen leaves fill the lanes that hash public keys.
        let low = (4.max(height.saturating_sub(MAX_SPLIT))..height)
            .find(|&low| cost(forest.leaves, low, 1) >= PIECE_HASHES)
            .unwrap_or(height);
        let subtrees = Forest {
            height: low,
            ..*forest
        };
        let (width, grown) = (1 << (height - low), subtrees.grown_len(n));

        // Any leaf will do for the subtrees off the path, so all take the same place as `leaf`.
        let places = |&leaf: &Address| {
            let outside = leaf.index & !((width as u32 - 1) << low);
            (0..width as u32).map(move |i| leaf.with_index(outside | i << low))
        };
        let places: Vec<Address> = leaves.iter().flat_map(places).collect();
        let mut parts = vec![0; places.len() * grown];
        self.share(engine, &subtrees, &places, &mut parts)?;

        for (tree, out) in out.chunks_mut(forest.grown_len(n)).enumerate() {
            let part = tree * width + (leaves[tree].index >> low) as usize % width;
            out[..grown - n].copy_from_slice(&parts[part * grown..][..grown - n]);
        }
        let roots: Vec<&[u8]> = parts.chunks(grown).map(|part| &part[grown - n..]).collect();
        let (rows, firsts) = (&mut roots.concat(), &mut leaves.to_vec());
        merkle::fold(
            engine,
            forest.kind(),
            low..height,
            leaves,
            rows,
            out,
            firsts,
        )
    }
}
