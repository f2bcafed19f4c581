use std::fmt;
use std::io::Read;

use hashwood_core::Message;
use sha2::{Digest, Sha256};

use crate::options::Mode;
use crate::{Algorithm, Error, Options, Result, Signature, message, slh};

/// A public key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VerifyingKey {
    algorithm: Algorithm,
    bytes: Vec<u8>,
}

impl VerifyingKey {
    pub(crate) fn new(algorithm: Algorithm, bytes: &[u8]) -> Self {
        let bytes = bytes.to_vec();
        Self { algorithm, bytes }
    }

    /// Takes a raw key.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        let (expected, found) = (algorithm.public_key_len(), bytes.len());
        if found != expected {
            return Err(Error::KeyLength {
                algorithm,
                expected,
                found,
            });
        }
        Ok(Self::new(algorithm, bytes))
    }

    /// The raw key: PK.seed ‖ PK.root.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The SHA-256 of the raw key, for people to compare.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(&self.bytes).into()
    }

    /// Succeeds only if `signature` is this key's, over `message`.
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        self.verify_with(message, signature, &Options::new())
    }

    /// The same, with the context and pre-hash that the signer used.
    pub fn verify_with(
        &self,
        mut message: &[u8],
        signature: &Signature,
        options: &Options,
    ) -> Result<()> {
        self.verify_message(
            &mut message,
            signature,
            options.mode(self.algorithm)?,
            options,
        )
    }

    /// The same, over all that `reader` gives. It is read once, in constant memory.
    pub fn verify_reader(
        &self,
        reader: impl Read,
        signature: &Signature,
        options: &Options,
    ) -> Result<()> {
        let mode = options.mode(self.algorithm)?;
        message::once(reader, |message| {
            self.verify_message(message, signature, mode, options)
        })
    }

    pub(crate) fn verify_message(
        &self,
        message: &mut dyn Message,
        signature: &Signature,
        mode: Mode,
        options: &Options,
    ) -> Result<()> {
        let (algorithm, signature) = (self.algorithm, signature.as_bytes());
        let (expected, found) = (algorithm.signature_len(), signature.len());
        if found != expected {
            return Err(Error::SignatureLength {
                algorithm,
                expected,
                found,
            });
        }
        slh::verify(
            algorithm.params(),
            &self.bytes,
            message,
            signature,
            mode,
            options,
        )
    }
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "VerifyingKey({}, ", self.algorithm)?;
        self.bytes
            .iter()
            .try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}
