//! What a race needs from an implementation, and hashwood's own answer.

use std::hint::black_box;

use anyhow::Result;
use hashwood::{Options, Signature, SigningKey, VerifyingKey, hazmat};

/// An implementation of one algorithm, holding a key. Failure to make a key or to sign is a panic.
pub trait Contender {
    /// Makes a fresh key and drops it.
    fn keygen(&self);
    fn sign(&self, message: &[u8]) -> Vec<u8>;
    fn verify(&self, message: &[u8], signature: &[u8]) -> bool;
}

/// Another implementation.
pub struct Peer {
    /// Its name in the table and in figure names.
    pub name: &'static str,
    /// Starts it on the algorithm of hashwood's key.
    pub open: fn(&SigningKey) -> Result<Box<dyn Contender>>,
    /// Whether it takes that key as its own. It is then timed on the very signatures that hashwood is.
    pub shares_key: bool,
}

/// hashwood through its library.
pub struct Hashwood {
    key: SigningKey,
    public: VerifyingKey,
    options: Options,
}

impl Hashwood {
    pub fn new(key: &SigningKey, threads: usize) -> Self {
        Self {
            key: key.clone(),
            public: key.verifying_key(),
            options: Options::new().threads(threads),
        }
    }
}

impl Contender for Hashwood {
    fn keygen(&self) {
        black_box(SigningKey::generate_with(self.key.algorithm(), &self.options).expect("keygen"));
    }

    /// Like the peers, this leaves out the check of the finished signature.
    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let signature = hazmat::sign_unchecked(&self.key, message, &self.options);
        signature.expect("signing").as_bytes().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let signature = Signature::from_bytes(signature);
        self.public
            .verify_with(message, &signature, &self.options)
            .is_ok()
    }
}
