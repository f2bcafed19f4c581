//! Puts a backend's kernels together into an engine for a scheme.

use hashwood_core::hash::{Compression, Permutation, Portable};
use hashwood_core::slh::{Family, Sha2Suite, ShakeSuite};
use hashwood_core::{Error, Result, Scalar};

use crate::array::Array;
use crate::probe::{self, Probe};
use crate::vector::{Pair, Vector};
use crate::wide::Wide;
use crate::{SharedEngine, slh};

/// The engines of one backend. They live on the stack, so they are lent to a visitor.
pub(crate) trait Engines {
    fn slh(&self, family: Family, pk_seed: &[u8], visit: &mut dyn FnMut(&SharedEngine)) -> Result;

    fn probes(&self, visit: &mut dyn FnMut(&dyn Probe));
}

/// Every hash function, for one stream.
pub(crate) trait Stream: Compression<u32> + Compression<u64> + Permutation + Sync {}

impl<S: Compression<u32> + Compression<u64> + Permutation + Sync> Stream for S {}

/// One stream at its fastest: SHA-2 from the `sha2` crate, which picks its own instructions, and
/// Keccak from `P`.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "not every architecture has such an engine")]
pub(crate) struct Serial<P>(pub(crate) P);

impl<P: Copy> Compression<u32> for Serial<P> {
    #[inline]
    fn compress(&self, state: &mut [u32; 8], blocks: &[[u8; 64]]) -> Result {
        sha2::block_api::compress256(state, blocks);
        Ok(())
    }
}

impl<P: Copy> Compression<u64> for Serial<P> {
    #[inline]
    fn compress(&self, state: &mut [u64; 8], blocks: &[[u8; 128]]) -> Result {
        sha2::block_api::compress512(state, blocks);
        Ok(())
    }
}

impl<P: Permutation> Permutation for Serial<P> {
    #[inline]
    fn permute(&self, state: &mut [u64; 25]) -> Result {
        self.0.permute(state)
    }
}

/// A backend without lanes.
pub(crate) struct OneAtATime<S>(pub(crate) S);

impl<S: Stream> Engines for OneAtATime<S> {
    fn slh(&self, family: Family, pk_seed: &[u8], visit: &mut dyn FnMut(&SharedEngine)) -> Result {
        match (family, pk_seed.len()) {
            (Family::Sha2, 16) => visit(&Scalar(Sha2Suite::category_1(self.0, pk_seed)?)),
            (Family::Sha2, _) => visit(&Scalar(Sha2Suite::category_3_or_5(self.0, pk_seed)?)),
            (Family::Shake, _) => visit(&Scalar(ShakeSuite::new(self.0, pk_seed)?)),
            _ => return Err(Error::Engine),
        }
        Ok(())
    }

    fn probes(&self, visit: &mut dyn FnMut(&dyn Probe)) {
        probe::streams(self.0, visit);
    }
}

/// A backend with lanes: a vector type for each hash function, and single streams for the rest.
pub(crate) struct Kernels<D, N, L, K, S> {
    /// The SHA-256 with the best throughput.
    pub(crate) sha256_dense: D,
    /// SHA-256 for work that would not fill `sha256_dense`.
    pub(crate) sha256: N,
    pub(crate) sha512: L,
    pub(crate) keccak: K,
    pub(crate) serial: S,
}

impl<N: Copy, L, K, S> Kernels<N, N, L, K, S> {
    #[allow(dead_code, reason = "not every architecture has such an engine")]
    pub(crate) fn new(sha256: N, sha512: L, keccak: K, serial: S) -> Self {
        Self {
            sha256_dense: sha256,
            sha256,
            sha512,
            keccak,
            serial,
        }
    }
}

impl<D, N, L, K, S> Engines for Kernels<D, N, L, K, S>
where
    D: Vector<Word = u32>,
    N: Vector<Word = u32>,
    L: Vector<Word = u64>,
    K: Vector<Word = u64>,
    S: Stream,
{
    fn slh(&self, family: Family, pk_seed: &[u8], visit: &mut dyn FnMut(&SharedEngine)) -> Result {
        let n = pk_seed.len();
        let mut sha2 = |serial: &SharedEngine, state, trees: &dyn crate::wide::TreeLanes| {
            let dense = slh::Sha2::new(self.sha256_dense, n, state);
            let narrow = slh::Sha2::new(self.sha256, n, state);
            visit(&Wide::new(serial, &dense, &narrow, trees));
        };
        match (family, n) {
            (Family::Sha2, 16) => {
                let suite = Sha2Suite::category_1(self.serial, pk_seed)?;
                let (f, trees) = (suite.f.state, slh::Sha2::new(self.sha256, n, suite.h.state));
                sha2(&Scalar(suite), f, &trees);
            }
            (Family::Sha2, _) => {
                let suite = Sha2Suite::category_3_or_5(self.serial, pk_seed)?;
                let (f, trees) = (suite.f.state, slh::Sha2::new(self.sha512, n, suite.h.state));
                sha2(&Scalar(suite), f, &trees);
            }
            (Family::Shake, _) => {
                let serial = Scalar(ShakeSuite::new(self.serial, pk_seed)?);
                let lanes = slh::Shake::new(self.keccak, pk_seed);
                visit(&Wide::new(&serial, &lanes, &lanes, &lanes));
            }
            _ => return Err(Error::Engine),
        }
        Ok(())
    }

    fn probes(&self, visit: &mut dyn FnMut(&dyn Probe)) {
        probe::streams(self.serial, visit);
        if D::LANES != N::LANES {
            probe::sha256(self.sha256_dense, visit);
        }
        probe::sha256(self.sha256, visit);
        probe::sha512(self.sha512, visit);
        probe::keccak(self.keccak, visit);
    }
}

/// A backend for a CPU with SHA-256 instructions but no vectors that beat one stream of Keccak.
#[allow(dead_code, reason = "not every architecture has such an engine")]
pub(crate) struct Sha256Only<V>(pub(crate) V);

impl<V: Vector<Word = u32>> Engines for Sha256Only<V> {
    fn slh(&self, family: Family, pk_seed: &[u8], visit: &mut dyn FnMut(&SharedEngine)) -> Result {
        let longs = Array::<u64, 8>::zero();
        match family {
            Family::Sha2 => Kernels::new(self.0, Pair(longs, longs), longs, Serial(Portable))
                .slh(family, pk_seed, visit),
            _ => OneAtATime(Portable).slh(family, pk_seed, visit),
        }
    }

    fn probes(&self, visit: &mut dyn FnMut(&dyn Probe)) {
        probe::streams(Serial(Portable), visit);
        probe::sha256(self.0, visit);
    }
}
