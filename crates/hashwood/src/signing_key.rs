use std::fmt;
use std::io::{Read, Seek};

use hashwood_core::Message;
use hashwood_core::slh::Params;
use subtle::ConstantTimeEq;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::algorithm::Scheme;
use crate::options::Mode;
use crate::slh::{self, Request};
use crate::{Algorithm, Error, Options, Result, Signature, VerifyingKey, memory, message};

/// A private key that needs no state. It is zeroized when dropped, and `Debug` shows only its
/// public half.
///
/// Every signature is verified against the message's digest before it is returned, so a damaged
/// key gives [`Error::DamagedKey`] and never a bad signature.
#[derive(Clone)]
pub struct SigningKey {
    algorithm: Algorithm,
    params: &'static Params,
    bytes: Zeroizing<Vec<u8>>,
}

fn params(algorithm: Algorithm) -> Result<&'static Params> {
    let Scheme::SlhDsa(params) = algorithm.scheme() else {
        let reason = "must count its signatures, so its keys are `CountedKey`s";
        return Err(Error::NotSupported { algorithm, reason });
    };
    Ok(params)
}

impl SigningKey {
    /// Makes a key from the operating system's randomness.
    pub fn generate(algorithm: Algorithm) -> Result<Self> {
        Self::generate_with(algorithm, &Options::new())
    }

    /// The same, with a choice of threads, engine and progress.
    pub fn generate_with(algorithm: Algorithm, options: &Options) -> Result<Self> {
        Self::from_seed_with(algorithm, &memory::random(algorithm.seed_len())?, options)
    }

    /// Makes the key that belongs to `seed`, which is SK.seed ‖ SK.prf ‖ PK.seed and is as secret
    /// as the key.
    pub fn from_seed(algorithm: Algorithm, seed: &[u8]) -> Result<Self> {
        Self::from_seed_with(algorithm, seed, &Options::new())
    }

    /// The same, with a choice of threads, engine and progress.
    pub fn from_seed_with(algorithm: Algorithm, seed: &[u8], options: &Options) -> Result<Self> {
        let params = params(algorithm)?;
        let (expected, found) = (algorithm.seed_len(), seed.len());
        if found != expected {
            return Err(Error::SeedLength {
                algorithm,
                expected,
                found,
            });
        }
        let mut bytes = Zeroizing::new(vec![0; algorithm.private_key_len()]);
        bytes[..found].copy_from_slice(seed);
        slh::keygen(params, &mut bytes, options)?;
        Ok(Self {
            algorithm,
            params,
            bytes,
        })
    }

    /// Takes a raw key. Only its length is checked; see [`validate`](Self::validate).
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        let params = params(algorithm)?;
        let (expected, found) = (algorithm.private_key_len(), bytes.len());
        if found != expected {
            return Err(Error::KeyLength {
                algorithm,
                expected,
                found,
            });
        }
        let bytes = Zeroizing::new(bytes.to_vec());
        Ok(Self {
            algorithm,
            params,
            bytes,
        })
    }

    /// The raw key: SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        self.bytes.clone()
    }

    /// Checks that the seeds lead to the public key, which takes as long as making a key.
    pub fn validate(&self) -> Result<()> {
        self.validate_with(&Options::new())
    }

    /// The same, with a choice of threads, engine and progress.
    pub fn validate_with(&self, options: &Options) -> Result<()> {
        let seed = &self.bytes[..self.algorithm.seed_len()];
        let whole = Self::from_seed_with(self.algorithm, seed, options)? == *self;
        whole.then_some(()).ok_or(Error::DamagedKey)
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The public half.
    pub fn verifying_key(&self) -> VerifyingKey {
        let public = &self.bytes[self.bytes.len() - self.algorithm.public_key_len()..];
        VerifyingKey::new(self.algorithm, public)
    }

    /// Signs `message`.
    pub fn sign(&self, message: &[u8]) -> Result<Signature> {
        self.sign_with(message, &Options::new())
    }

    /// Signs `message` with a context, a pre-hash or other options.
    pub fn sign_with(&self, mut message: &[u8], options: &Options) -> Result<Signature> {
        self.sign_message(&mut message, options, true)
    }

    /// Signs the rest of a file, of any size. Without a pre-hash it is read twice, and
    /// [`Error::MessageChanged`] says that it was different the second time.
    pub fn sign_seekable(
        &self,
        mut file: impl Read + Seek,
        options: &Options,
    ) -> Result<Signature> {
        if matches!(options.stateless_mode(self.algorithm)?, Mode::Pure(_))
            && message::can_seek(&mut file)
        {
            message::repeatable(file, |message| self.sign_message(message, options, true))
        } else {
            self.sign_reader(file, options)
        }
    }

    /// Signs all that `reader` gives. Without a pre-hash, a message over 1 MiB is first copied to
    /// a temporary file; prefer [`sign_seekable`](Self::sign_seekable) where you can.
    pub fn sign_reader(&self, reader: impl Read, options: &Options) -> Result<Signature> {
        let sign = |message: &mut dyn Message| self.sign_message(message, options, true);
        match options.stateless_mode(self.algorithm)? {
            Mode::PreHash(..) => message::once(reader, sign),
            _ => message::repeatable(message::spool(reader)?, sign),
        }
    }

    pub(crate) fn sign_message(
        &self,
        message: &mut dyn Message,
        options: &Options,
        check: bool,
    ) -> Result<Signature> {
        let hedge = (!options.deterministic).then(|| memory::random(self.opt_rand_len()));
        let hedge = hedge.transpose()?;
        let request = Request {
            mode: options.stateless_mode(self.algorithm)?,
            opt_rand: hedge.as_ref().map(|bytes| &bytes[..]),
            check,
        };
        self.sign_request(message, request, options)
    }

    pub(crate) fn opt_rand_len(&self) -> usize {
        self.params.n()
    }

    pub(crate) fn sign_request(
        &self,
        message: &mut dyn Message,
        request: Request,
        options: &Options,
    ) -> Result<Signature> {
        let (algorithm, expected) = (self.algorithm, self.opt_rand_len());
        let found = request.opt_rand.map_or(expected, <[u8]>::len);
        if found != expected {
            return Err(Error::SeedLength {
                algorithm,
                expected,
                found,
            });
        }
        slh::sign(self.params, &self.bytes, message, request, options).map(Signature::from_bytes)
    }
}

impl PartialEq for SigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.algorithm == other.algorithm && self.bytes.ct_eq(&other.bytes).into()
    }
}

impl Eq for SigningKey {}

impl ZeroizeOnDrop for SigningKey {}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SigningKey")
            .field("verifying_key", &self.verifying_key())
            .finish_non_exhaustive()
    }
}
