//! Runs the core's SLH-DSA on a host: with an engine, threads and heap scratch.

use hashwood_core::Message;
use hashwood_core::merkle::Leaves;
use hashwood_core::slh::{self, Params, PreHashed, PrivateKey, PublicKey, Pure, Randomness};

use crate::memory::{BATCH, with_clean_stack, with_scratch};
use crate::options::Mode;
use crate::threads::{Threads, cost};
use crate::{Error, Options, Result};

/// Fills in PK.root after the seeds in `key`.
pub(crate) fn keygen(params: &Params, key: &mut [u8], options: &Options) -> Result<()> {
    let (backend, n) = (options.backend()?, params.n());
    let threads = Threads::new(options, layers_cost(params, 1));
    let pk_seed = key[2 * n..3 * n].to_vec();
    with_clean_stack(|| {
        backend.slh(params.family(), &pk_seed, |engine| {
            with_scratch(params.keygen_scratch(BATCH), |scratch| {
                slh::keygen_internal(engine, &threads, params, key, scratch)
            })
        })
    })
    .map_err(Error::from_core)
}

/// How to make one signature.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) mode: Mode<'a>,
    /// `None` signs deterministically.
    pub(crate) opt_rand: Option<&'a [u8]>,
    /// Whether to verify the result.
    pub(crate) check: bool,
}

pub(crate) fn sign(
    params: &Params,
    key: &[u8],
    message: &mut dyn Message,
    request: Request,
    options: &Options,
) -> Result<Vec<u8>> {
    let backend = options.backend()?;
    let key = PrivateKey::new(params, key).map_err(Error::from_core)?;
    let randomness = (request.opt_rand).map_or(Randomness::Deterministic, Randomness::Hedged);
    let fors = cost(Leaves::FewTime, params.a(), params.k() as usize);
    let threads = Threads::new(options, fors + layers_cost(params, params.d()));
    let size = params.sign_scratch(BATCH).or(params.verify_scratch(BATCH));

    let mut signature = vec![0; params.signature_len()];
    let result = with_clean_stack(|| {
        backend.slh(params.family(), key.public().seed(), |engine| {
            let digest = framed(request.mode, message, |m| key.digest(engine, m, randomness))?;
            with_scratch(size, |mut scratch| {
                let sink = &mut &mut signature[..];
                key.sign_digest(engine, &threads, &digest, sink, scratch.lend())?;
                if !request.check {
                    return Ok(());
                }
                // The key led to its root, so a signature that fails now comes from a fault.
                let checked = key
                    .public()
                    .verify_digest(engine, &digest, &signature, scratch);
                checked.or(Err(hashwood_core::Error::Engine))
            })
        })
    });
    if let Err(error) = result {
        // A faulty signature can give away one-time secrets.
        zeroize::Zeroize::zeroize(&mut signature);
        return Err(Error::from_core(error));
    }
    Ok(signature)
}

pub(crate) fn verify(
    params: &Params,
    key: &[u8],
    message: &mut dyn Message,
    mut signature: &[u8],
    mode: Mode,
    options: &Options,
) -> Result<()> {
    let key = PublicKey::new(params, key).map_err(Error::from_core)?;
    let result = options
        .backend()?
        .slh(params.family(), key.seed(), |engine| {
            with_scratch(params.verify_scratch(BATCH), |scratch| {
                framed(mode, message, |m| {
                    key.verify_internal(engine, m, &mut signature, scratch)
                })
            })
        });
    result.map_err(Error::from_core)
}

fn layers_cost(params: &Params, layers: u32) -> u64 {
    cost(
        Leaves::OneTime(params.ots()),
        params.h_prime(),
        layers as usize,
    )
}

/// Calls `work` with M′.
fn framed<R>(
    mode: Mode,
    message: &mut dyn Message,
    work: impl FnOnce(&mut dyn Message) -> hashwood_core::Result<R>,
) -> hashwood_core::Result<R> {
    match mode {
        Mode::Pure(context) => work(&mut Pure::new(context, message)?),
        Mode::PreHash(context, hash) => work(&mut PreHashed::new(context, hash.core(), message)?),
        Mode::Internal => work(message),
    }
}
