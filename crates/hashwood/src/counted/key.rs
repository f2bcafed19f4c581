use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use hashwood_core::merkle::Forest;
use hashwood_core::{Shape, StatefulKey, lms, xmss};
use hashwood_kernels::{Backend, SharedEngine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::trees::Top;
use crate::algorithm::Scheme;
use crate::memory::{self, with_clean_stack};
use crate::state::Binding;
use crate::{Algorithm, Error, Options, Result, VerifyingKey};

/// The private key of an algorithm whose signatures must be counted: LMS, HSS, XMSS or XMSS^MT.
///
/// One leaf used twice gives such a key away, so it cannot sign by itself: a
/// [`CountedSigner`](crate::CountedSigner) joins it to the store that counts. It is zeroized when dropped, and `Debug` shows no secret.
#[derive(Clone)]
pub struct CountedKey {
    algorithm: Algorithm,
    pub(super) params: Params,
    /// The seed, and then the root.
    secret: Zeroizing<Vec<u8>>,
    leaves: Range<u64>,
    binding: Binding,
    /// Whether it has just been generated, and has no count yet.
    pub(crate) is_new: bool,
    /// What making the key has computed, so that its first signature need not.
    pub(super) top: Option<Arc<Top>>,
}

#[derive(Clone, Copy)]
pub(super) enum Params {
    Lms(lms::Levels),
    Xmss(xmss::Params),
}

impl Params {
    fn of(algorithm: Algorithm) -> Result<Self> {
        let reason = match algorithm.scheme() {
            Scheme::Lms(levels) => return Ok(Self::Lms(levels)),
            Scheme::Xmss(params) => return Ok(Self::Xmss(params)),
            Scheme::HssTop(..) => "names only a public key; a private key needs every level",
            Scheme::SlhDsa(_) => "needs no count, so its keys are `SigningKey`s",
        };
        Err(Error::NotSupported { algorithm, reason })
    }

    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Lms(levels) => levels.shape(),
            Self::Xmss(params) => params.shape(),
        }
    }

    /// NIST's vectors give LMS a SEED of 32 bytes where n is 24.
    fn takes_seed(self, algorithm: Algorithm, len: usize) -> bool {
        len == algorithm.seed_len() || (matches!(self, Self::Lms(_)) && len == 48)
    }
}

/// Evaluates `$body` with `$core` bound to the core's view of `$key`, whose type depends on the
/// scheme.
macro_rules! with_core_key {
    ($key:expr, $backend:expr, |$core:ident| $body:expr) => {
        match &$key.params {
            $crate::counted::key::Params::Lms(levels) => {
                hashwood_core::lms::PrivateKey::new(&$backend, levels, $key.secret())
                    .and_then(|$core| $body)
            }
            $crate::counted::key::Params::Xmss(params) => {
                let seed = &$key.secret()[2 * params.n()..3 * params.n()];
                $backend.xmss(*params, seed, |engine| {
                    hashwood_core::xmss::PrivateKey::new(engine, *params, $key.secret())
                        .and_then(|$core| $body)
                })
            }
        }
    };
}

pub(super) use with_core_key;

impl CountedKey {
    /// Makes a key from the operating system's randomness. This computes the whole top tree, which
    /// takes from milliseconds to hours.
    pub fn generate(algorithm: Algorithm) -> Result<Self> {
        Self::generate_with(algorithm, &Options::new())
    }

    /// The same, with a choice of threads, engine and progress.
    pub fn generate_with(algorithm: Algorithm, options: &Options) -> Result<Self> {
        Self::from_seed_with(algorithm, &memory::random(algorithm.seed_len())?, options)
    }

    /// Makes the key that belongs to `seed`: SEED ‖ I for LMS and HSS, and SK_SEED ‖ SK_PRF ‖ SEED
    /// for XMSS. This is for tests: a key that can be made again can be counted from zero again.
    pub fn from_seed_with(algorithm: Algorithm, seed: &[u8], options: &Options) -> Result<Self> {
        let params = Params::of(algorithm)?;
        let (shape, expected, found) = (params.shape(), algorithm.seed_len(), seed.len());
        if !params.takes_seed(algorithm, found) {
            return Err(Error::SeedLength {
                algorithm,
                expected,
                found,
            });
        }
        let mut secret = Zeroizing::new(vec![0; found + shape.n()]);
        secret[..found].copy_from_slice(seed);
        let mut key = Self::from_parts(algorithm, &secret, 0..shape.signatures(), Binding::File)?;

        let layer = shape.layers() - 1;
        let build =
            |engine: &SharedEngine, forest: &Forest| Top::build(engine, forest, layer, 0, options);
        let top = key.with_tree(options.backend()?, layer, 0, build)?;
        key.secret[found..].copy_from_slice(top.root());
        (key.top, key.is_new) = (Some(Arc::new(top)), true);
        Ok(key)
    }

    pub(crate) fn from_parts(
        algorithm: Algorithm,
        secret: &[u8],
        leaves: Range<u64>,
        binding: Binding,
    ) -> Result<Self> {
        let params = Params::of(algorithm)?;
        let (shape, found) = (params.shape(), secret.len());
        if !params.takes_seed(algorithm, found.wrapping_sub(shape.n())) {
            let expected = algorithm.seed_len() + shape.n();
            return Err(Error::KeyLength {
                algorithm,
                expected,
                found,
            });
        }
        if leaves.is_empty() || leaves.end > shape.signatures() {
            let (wanted, reason) = (
                algorithm.to_string(),
                format!("it has no leaves {leaves:?}"),
            );
            return Err(Error::WrongKey { wanted, reason });
        }
        let secret = Zeroizing::new(secret.to_vec());
        Ok(Self {
            algorithm,
            params,
            secret,
            leaves,
            binding,
            is_new: false,
            top: None,
        })
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The public half.
    pub fn verifying_key(&self) -> VerifyingKey {
        let (n, secret) = (self.params.shape().n(), self.secret());
        let (seed, root) = secret.split_at(secret.len() - n);
        let bytes = match self.params {
            Params::Lms(levels) => {
                let top = levels.top();
                let numbers =
                    [levels.shape().layers(), top.lms_type(), top.ots_type()].map(u32::to_be_bytes);
                let numbers = numbers[usize::from(levels.is_bare())..].as_flattened();
                [numbers, &seed[seed.len() - 16..], root].concat()
            }
            Params::Xmss(params) => [&params.oid().to_be_bytes(), root, &seed[2 * n..]].concat(),
        };
        VerifyingKey::new(self.algorithm, &bytes)
    }

    /// The leaves that this key may use: all of them, unless it was split off another.
    pub fn leaves(&self) -> Range<u64> {
        self.leaves.clone()
    }

    /// The store that counts for it.
    pub fn binding(&self) -> Binding {
        self.binding
    }

    /// The same key, to sign as bare LMS or as HSS with one level. Both use the one count.
    pub fn with_algorithm(&self, algorithm: Algorithm) -> Result<Self> {
        self.verifying_key().with_algorithm(algorithm)?;
        // A name with `*` levels says less than the key knows.
        let algorithm = if algorithm.shape().is_some() {
            algorithm
        } else {
            self.algorithm
        };
        Ok(Self {
            algorithm,
            params: Params::of(algorithm)?,
            ..self.clone()
        })
    }

    pub(crate) fn with_share(&self, leaves: Range<u64>, binding: Binding) -> Self {
        Self {
            leaves,
            binding,
            ..self.clone()
        }
    }

    /// The seed, and then the root.
    pub(crate) fn secret(&self) -> &[u8] {
        &self.secret
    }

    /// A key for the MAC of one of our files. It is the same for every name and share of the key.
    pub(crate) fn derive_key(&self, label: &str) -> Zeroizing<[u8; 32]> {
        with_clean_stack(|| {
            Zeroizing::new(mac(
                &self.secret,
                &[b"hashwood derived key: ", label.as_bytes()],
            ))
        })
    }

    /// Lends the engine and the seed of one tree.
    pub(super) fn with_tree<R>(
        &self,
        backend: Backend,
        layer: u32,
        tree: u64,
        work: impl FnOnce(&SharedEngine, &Forest) -> hashwood_core::Result<R>,
    ) -> Result<R> {
        with_clean_stack(|| {
            with_core_key!(self, backend, |key| key.with_tree(
                layer,
                tree,
                |e, f| work(e, f)
            ))
        })
        .map_err(Error::from_core)
    }
}

/// HMAC-SHA-256.
pub(super) fn mac(key: &[u8], parts: &[&[u8]]) -> [u8; 32] {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    parts.iter().for_each(|part| mac.update(part));
    mac.finalize().into_bytes().into()
}

impl ZeroizeOnDrop for CountedKey {}

impl fmt::Debug for CountedKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("CountedKey")
            .field("verifying_key", &self.verifying_key())
            .field("leaves", &self.leaves)
            .field("binding", &self.binding)
            .finish_non_exhaustive()
    }
}
