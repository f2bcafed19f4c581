//! One signature at a given leaf. Whoever calls this answers for the leaf being fresh.

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashwood_core::stateful::Digest;
use hashwood_core::{Counter, Message, Reservation, StatefulKey, lms};
use hashwood_kernels::Backend;

use super::CountedKey;
use super::cache::Cache;
use super::key::{Params, with_core_key};
use super::trees::{Kept, Trees};
use crate::memory::{self, BATCH, with_scratch};
use crate::threads::Threads;
use crate::{Error, Options, Result, Signature, pool};

/// What all the tries of a rapid signature may read.
pub(super) const RAPID_BYTES: u64 = 1 << 36;

/// About what a thread reads before it takes more tries.
const PIECE_BYTES: u64 = 1 << 18;

/// The least that a try is counted as reading.
const TRY_BYTES: u64 = 64;

/// A message, and whether threads can share it.
pub(super) enum Input<'a> {
    Bytes(&'a [u8]),
    Stream(&'a mut dyn Message),
}

/// A leaf that the store has already committed.
struct Committed(u64);

impl Counter for Committed {
    fn advance(&mut self) -> hashwood_core::Result<u64> {
        Ok(self.0)
    }
}

/// A key with its trees, and no count.
pub struct CountedAt {
    pub(super) key: CountedKey,
    pub(super) trees: Trees,
}

impl CountedAt {
    /// Keeps the trees in memory, and in the file `cache` if there is one.
    pub fn new(key: CountedKey, cache: Option<&Path>) -> Self {
        let mut trees = Trees::new(key.params.shape().layers(), key.top.clone());
        trees.cache = cache.map(|path| Cache::new(path.to_owned(), &key));
        Self { key, trees }
    }

    /// Signs with `leaf`, and verifies the result if `check` is set.
    pub fn sign(
        &mut self,
        leaf: u64,
        message: &[u8],
        options: &Options,
        check: bool,
    ) -> Result<Signature> {
        self.check(options, Some(message.len() as u64))?;
        self.sign_input(leaf, Input::Bytes(message), options, check)
    }

    /// Has every tree of signature `leaf` ready, and in the cache.
    pub fn prepare(&mut self, leaf: u64, options: &Options) -> Result<()> {
        let (backend, shape) = (options.backend()?, self.key.params.shape());
        self.trees.save();
        (0..shape.layers()).rev().try_for_each(|layer| {
            let at = shape.leaf(leaf, layer);
            self.key
                .with_tree(backend, layer, at.tree, |engine, forest| {
                    let out = &mut vec![0; forest.grown_len(shape.n())];
                    self.trees.path(engine, forest, &at, out, options)
                })
        })
    }

    /// What went wrong with the cache since this was last asked.
    pub fn take_cache_warning(&mut self) -> Option<String> {
        self.trees.warning.take()
    }

    /// Everything that would refuse `options` for a message of `len` bytes.
    pub(super) fn check(&self, options: &Options, len: Option<u64>) -> Result<()> {
        options.mode(self.key.algorithm())?;
        options.backend()?;
        let most = (RAPID_BYTES / len.unwrap_or(0).max(TRY_BYTES)).max(1);
        match options.rapid {
            Some(tries) if tries > most => Err(Error::TooManyTries { tries, most }),
            _ => Ok(()),
        }
    }

    pub(super) fn sign_input(
        &mut self,
        leaf: u64,
        input: Input,
        options: &Options,
        check: bool,
    ) -> Result<Signature> {
        let (key, backend) = (&self.key, options.backend()?);
        if !key.leaves().contains(&leaf) {
            let (algorithm, reason) = (key.algorithm(), "key has no such leaf");
            return Err(Error::NotSupported { algorithm, reason });
        }
        let size = match key.params {
            Params::Lms(levels) => levels
                .sign_scratch(BATCH)
                .or(lms::Params::verify_scratch(BATCH)),
            Params::Xmss(params) => params.sign_scratch(BATCH).or(params.verify_scratch(BATCH)),
        };
        let kept = Kept(RefCell::new(&mut self.trees), options);
        memory::signature(key.algorithm().signature_len(), |signature| {
            let reservation = Reservation::take(&mut Committed(leaf))?;
            let digest = search(key, backend, &reservation, input, options)?;
            with_scratch(size, |mut scratch| {
                with_core_key!(key, backend, |core| {
                    core.sign_digest(
                        &kept,
                        reservation,
                        &digest,
                        &mut &mut *signature,
                        scratch.lend(),
                    )?;
                    if !check {
                        return Ok(());
                    }
                    (core.verify_digest(&digest, signature, scratch))
                        .or(Err(hashwood_core::Error::Engine))
                })
            })
        })
        .map(Signature::from_bytes)
    }
}

/// The digest to sign: the best of the tries, whichever threads make them.
fn search(
    key: &CountedKey,
    backend: Backend,
    reservation: &Reservation,
    input: Input,
    options: &Options,
) -> hashwood_core::Result<Digest> {
    let tries = options.rapid.unwrap_or(1);
    let digest = |tries: Range<u64>, message: &mut dyn Message| {
        with_core_key!(key, backend, |core| core.digest(
            reservation,
            tries,
            message
        ))
    };
    let (progress, next, best) = (
        Threads::new(options, tries),
        AtomicU64::new(0),
        Mutex::new(None),
    );
    let work = |message: &mut dyn Message, piece: u64| loop {
        let first = next.fetch_add(piece, Relaxed);
        if first >= tries {
            return Ok(());
        }
        let piece = first..tries.min(first + piece);
        let found = digest(piece.clone(), message)?;
        let mut best = best.lock().or(Err(hashwood_core::Error::Engine))?;
        if best
            .as_ref()
            .is_none_or(|best: &Digest| found.rank < best.rank)
        {
            *best = Some(found);
        }
        if tries > 1 {
            progress.report(piece.end - piece.start);
        }
    };
    match input {
        Input::Stream(message) => work(message, 1)?,
        Input::Bytes(bytes) => {
            let piece = PIECE_BYTES.div_ceil(bytes.len() as u64 + TRY_BYTES);
            let threads =
                pool::limit(options.threads).min((tries / piece).try_into().unwrap_or(usize::MAX));
            pool::run(threads, || work(&mut { bytes }, piece))
                .into_iter()
                .try_for_each(|done| done)?;
        }
    }
    best.into_inner()
        .ok()
        .flatten()
        .ok_or(hashwood_core::Error::Engine)
}
