//! Puts a backend's kernels together into an engine for a scheme.

use hashwood_core::hash::keccak::{SHAKE128_RATE, SHAKE256_RATE};
use hashwood_core::hash::lanes::Word;
use hashwood_core::hash::{self, Compression, Id, Permutation, Portable};
use hashwood_core::lms::suite::LmsSuite;
use hashwood_core::slh::{Family, Sha2Suite, ShakeSuite};
use hashwood_core::xmss::XmssSuite;
use hashwood_core::xmss::suite::Domain;
use hashwood_core::{Error, Result, Scalar, lms, xmss};

use crate::SharedEngine;
use crate::array::Array;
use crate::hashers::{Outlined, Sha2, Shake};
use crate::lms::Lms;
use crate::probe::{self, Probe};
use crate::slh::Slh;
use crate::vector::Vector;
use crate::wide::{ChainLanes, TreeLanes, Wide};
use crate::xmss::Xmss;

/// What an engine is to be made for: a scheme's hashes, and a public seed.
#[derive(Clone, Copy)]
pub(crate) enum Suite<'a> {
    Slh(Family, &'a [u8]),
    Lms(lms::Params, &'a [u8; 16]),
    Xmss(xmss::Params, &'a [u8]),
}

impl Suite<'_> {
    /// The hash of its chains.
    fn hash(self) -> Id {
        match self {
            Self::Slh(Family::Sha2, _) => Id::Sha256,
            Self::Slh(..) => Id::Shake256,
            Self::Lms(params, _) => params.hash(),
            Self::Xmss(params, _) => params.hash(),
        }
    }
}

type VisitLanes<'a> = &'a mut dyn FnMut(&dyn ChainLanes, &dyn ChainLanes, &dyn TreeLanes);
type Visit<'a> = &'a mut dyn FnMut(&SharedEngine);

/// The engines of one backend. They live on the stack, so they are lent to a visitor.
pub(crate) trait Engines {
    fn engine(&self, suite: Suite, visit: Visit) -> Result;

    fn probes(&self, visit: &mut dyn FnMut(&dyn Probe));
}

/// Every hash function, for one stream.
pub(crate) trait Stream: Compression<u32> + Compression<u64> + Permutation + Sync {}

impl<S: Compression<u32> + Compression<u64> + Permutation + Sync> Stream for S {}

/// One stream at its fastest: SHA-2 from the `sha2` crate, which picks its own instructions, and
/// Keccak from `P`.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(x86_engines, aarch64_engines)), allow(dead_code))]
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
    fn engine(&self, suite: Suite, visit: Visit) -> Result {
        use hash::{Sha256, Sha512, Shake128, Shake256};
        let stream = self.0;
        match (suite, suite.hash()) {
            (Suite::Slh(Family::Sha2, seed), _) if seed.len() == 16 => {
                visit(&Scalar(Sha2Suite::category_1(stream, seed)?))
            }
            (Suite::Slh(Family::Sha2, seed), _) => {
                visit(&Scalar(Sha2Suite::category_3_or_5(stream, seed)?))
            }
            (Suite::Slh(Family::Shake, seed), _) => visit(&Scalar(ShakeSuite::new(stream, seed)?)),
            (Suite::Lms(p, id), Id::Sha256) => {
                visit(&Scalar(LmsSuite::new(Sha256(stream), p, id)?))
            }
            (Suite::Lms(p, id), _) => visit(&Scalar(LmsSuite::new(Shake256(stream), p, id)?)),
            (Suite::Xmss(p, seed), Id::Sha256) => {
                visit(&Scalar(XmssSuite::new(Sha256(stream), p, seed)?))
            }
            (Suite::Xmss(p, seed), Id::Sha512) => {
                visit(&Scalar(XmssSuite::new(Sha512(stream), p, seed)?))
            }
            (Suite::Xmss(p, seed), Id::Shake128) => {
                visit(&Scalar(XmssSuite::new(Shake128(stream), p, seed)?))
            }
            (Suite::Xmss(p, seed), _) => visit(&Scalar(XmssSuite::new(Shake256(stream), p, seed)?)),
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

impl<D, N, L, K, S> Kernels<D, N, L, K, S>
where
    D: Vector<Word = u32>,
    N: Vector<Word = u32>,
    L: Vector<Word = u64>,
    K: Vector<Word = u64>,
    S: Stream,
{
    /// The state of SHA-2 after one block: zeros, with each of `parts` at its offset.
    fn absorbed<W: Word>(&self, parts: &[(usize, &[u8])]) -> Result<[W; 8]>
    where
        S: Compression<W>,
    {
        let (mut state, mut block) = (W::IV, W::ZERO_BLOCK);
        for &(offset, bytes) in parts {
            block.as_mut()[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Compression::<W>::compress(&self.serial, &mut state, &[block])?;
        Ok(state)
    }

    /// Lends the dense and narrow chain kernels and the tree kernel of a `suite` that is valid.
    fn lanes(&self, suite: Suite, visit: VisitLanes) -> Result {
        let (dense, narrow) = (self.sha256_dense, self.sha256);
        let rate = if suite.hash() == Id::Shake128 {
            SHAKE128_RATE
        } else {
            SHAKE256_RATE
        };
        let shake = Outlined(Shake {
            zero: self.keccak,
            rate,
        });
        match (suite, suite.hash()) {
            (Suite::Slh(_, seed), Id::Sha256) => {
                let (n, state) = (seed.len(), self.absorbed::<u32>(&[(0, seed)])?);
                let (dense, narrow) = (Slh::sha2(dense, n, state), Slh::sha2(narrow, n, state));
                if n == 16 {
                    visit(&dense, &narrow, &narrow);
                } else {
                    let state = self.absorbed::<u64>(&[(0, seed)])?;
                    visit(&dense, &narrow, &Slh::sha2(self.sha512, n, state));
                }
            }
            (Suite::Slh(_, seed), _) => {
                let lanes = Slh::shake(self.keccak, seed);
                visit(&lanes, &lanes, &lanes);
            }
            (Suite::Lms(params, id), Id::Sha256) => {
                let narrow = Lms {
                    hash: Sha2::new(narrow),
                    params,
                    id,
                };
                visit(
                    &Lms {
                        hash: Sha2::new(dense),
                        params,
                        id,
                    },
                    &narrow,
                    &narrow,
                );
            }
            (Suite::Lms(params, id), _) => {
                let lanes = Lms {
                    hash: shake,
                    params,
                    id,
                };
                visit(&lanes, &lanes, &lanes);
            }
            (Suite::Xmss(params, seed), Id::Sha256) => {
                let state = self.absorbed::<u32>(&[(31, &[Domain::Prf as u8]), (32, seed)])?;
                let (hash, prf) = (Sha2::new(dense), Sha2::after_one_block(dense, state));
                let dense = Xmss {
                    hash,
                    prf,
                    params,
                    seed,
                };
                let (hash, prf) = (Sha2::new(narrow), Sha2::after_one_block(narrow, state));
                let narrow = Xmss {
                    hash,
                    prf,
                    params,
                    seed,
                };
                visit(&dense, &narrow, &narrow);
            }
            (Suite::Xmss(params, seed), Id::Sha512) => {
                let state = self.absorbed::<u64>(&[(63, &[Domain::Prf as u8]), (64, seed)])?;
                let hash = Outlined(Sha2::new(self.sha512));
                let prf = Outlined(Sha2::after_one_block(self.sha512, state));
                let lanes = Xmss {
                    hash,
                    prf,
                    params,
                    seed,
                };
                visit(&lanes, &lanes, &lanes);
            }
            (Suite::Xmss(params, seed), _) => {
                let lanes = Xmss {
                    hash: shake,
                    prf: shake,
                    params,
                    seed,
                };
                visit(&lanes, &lanes, &lanes);
            }
        }
        Ok(())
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
    fn engine(&self, suite: Suite, visit: Visit) -> Result {
        let mut result = Ok(());
        OneAtATime(self.serial).engine(suite, &mut |serial| {
            result = self.lanes(suite, &mut |dense, narrow, trees| {
                visit(&Wide::new(serial, dense, narrow, trees));
            });
        })?;
        result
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
#[cfg_attr(not(x86_engines), allow(dead_code))]
pub(crate) struct Sha256Only<V>(pub(crate) V);

impl<V: Vector<Word = u32>> Engines for Sha256Only<V> {
    fn engine(&self, suite: Suite, visit: Visit) -> Result {
        let (longs, serial) = (Array::<u64, 8>::zero(), Serial(Portable));
        match suite.hash() {
            Id::Sha256 => Kernels::new(self.0, longs, longs, serial).engine(suite, visit),
            _ => OneAtATime(serial).engine(suite, visit),
        }
    }

    fn probes(&self, visit: &mut dyn FnMut(&dyn Probe)) {
        probe::streams(Serial(Portable), visit);
        probe::sha256(self.0, visit);
    }
}
