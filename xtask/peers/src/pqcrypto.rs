//! The SPHINCS+ team's AVX2 code, from `pqcrypto-sphincsplus`.
//!
//! It is round 3.1's "simple" scheme: the same hash calls as FIPS 205, but other signatures.

use std::hint::black_box;

use anyhow::{Result, bail};
use hashwood::Algorithm;
use pqcrypto_traits::sign::{DetachedSignature, VerificationError};

use crate::contender::{Contender, Key, Peer};

pub const PQCRYPTO: Peer = Peer {
    name: "pqcrypto",
    open,
    shares_key: false,
};

struct Set<Public, Secret, Signature> {
    keys: (Public, Secret),
    keypair: fn() -> (Public, Secret),
    sign: fn(&[u8], &Secret) -> Signature,
    verify: fn(&Signature, &[u8], &Public) -> Result<(), VerificationError>,
}

fn open(key: &Key) -> Result<Box<dyn Contender>> {
    macro_rules! set {
        ($module:ident) => {{
            use pqcrypto_sphincsplus::$module::{
                detached_sign, keypair, verify_detached_signature,
            };
            Box::new(Set {
                keys: keypair(),
                keypair,
                sign: detached_sign,
                verify: verify_detached_signature,
            })
        }};
    }
    Ok(match key.algorithm {
        set if set == Algorithm::SLH_DSA_SHA2_128S => set!(sphincssha2128ssimple),
        set if set == Algorithm::SLH_DSA_SHA2_128F => set!(sphincssha2128fsimple),
        set if set == Algorithm::SLH_DSA_SHA2_256S => set!(sphincssha2256ssimple),
        set if set == Algorithm::SLH_DSA_SHAKE_128S => set!(sphincsshake128ssimple),
        set if set == Algorithm::SLH_DSA_SHAKE_128F => set!(sphincsshake128fsimple),
        other => bail!("{other} has no pqcrypto module here"),
    })
}

impl<Public, Secret, Signature: DetachedSignature> Contender for Set<Public, Secret, Signature> {
    fn keygen(&self) {
        black_box((self.keypair)());
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        (self.sign)(message, &self.keys.1).as_bytes().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_bytes(signature)
            .is_ok_and(|signature| (self.verify)(&signature, message, &self.keys.0).is_ok())
    }
}
