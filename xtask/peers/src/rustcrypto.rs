//! RustCrypto's `lms-signature` and `xmss`. Both start from hashwood's seed, and must reach its key.

use std::cell::RefCell;
use std::hint::black_box;

use anyhow::{Result, bail, ensure};
use getrandom::SysRng;
use lms_signature::lms::{self, LmsMode, LmsSha256M32H10};
use lms_signature::ots::{LmsOtsSha256N32W4, LmsOtsSha256N32W8};
use signature::{RandomizedSignerMut, SignatureEncoding, Verifier};
use xmss::{DetachedSignature, KeyPair, XmssSha2_10_256};

use crate::contender::{Contender, Key, Peer};

pub const LMS_SIGNATURE: Peer = Peer {
    name: "lms-signature",
    open: |key| match key.algorithm.to_string().as_str() {
        "LMS-SHA256-H10-W4" => Lms::<LmsSha256M32H10<LmsOtsSha256N32W4>>::open(key),
        "LMS-SHA256-H10-W8" => Lms::<LmsSha256M32H10<LmsOtsSha256N32W8>>::open(key),
        other => bail!("{other} has no lms-signature type here"),
    },
    shares_key: true,
};

pub const XMSS: Peer = Peer {
    name: "xmss",
    open: Xmss::open,
    shares_key: true,
};

struct Lms<Mode: LmsMode> {
    seed: Vec<u8>,
    private: RefCell<lms::SigningKey<Mode>>,
    public: lms::VerifyingKey<Mode>,
}

impl<Mode: LmsMode + 'static> Lms<Mode>
where
    Self: Contender,
{
    fn open(key: &Key) -> Result<Box<dyn Contender>> {
        let private = lms_key(&key.seed);
        Ok(Box::new(Self {
            seed: key.seed.clone(),
            public: private.public(),
            private: RefCell::new(private),
        }))
    }
}

fn lms_key<Mode: LmsMode>(seed: &[u8]) -> lms::SigningKey<Mode> {
    let (seed, id) = seed.split_last_chunk().expect("SEED ‖ I");
    lms::SigningKey::new_from_seed(*id, seed).expect("keygen")
}

impl<Mode: LmsMode> Contender for Lms<Mode>
where
    lms::Signature<Mode>: SignatureEncoding,
{
    fn keygen(&self) {
        black_box(lms_key::<Mode>(black_box(&self.seed)));
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let mut private = self.private.borrow_mut();
        let signature = private.try_sign_with_rng(&mut SysRng, message);
        signature.expect("signing").to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        lms::Signature::try_from(signature)
            .is_ok_and(|signature| self.public.verify(message, &signature).is_ok())
    }
}

struct Xmss {
    seed: Vec<u8>,
    keys: RefCell<KeyPair<XmssSha2_10_256>>,
}

impl Xmss {
    fn open(key: &Key) -> Result<Box<dyn Contender>> {
        let name = key.algorithm.to_string();
        ensure!(name == "XMSS-SHA2_10_256", "{name} has no xmss type here");
        Ok(Box::new(Self {
            seed: key.seed.clone(),
            keys: RefCell::new(KeyPair::from_seed(&key.seed)?),
        }))
    }
}

impl Contender for Xmss {
    fn keygen(&self) {
        black_box(KeyPair::<XmssSha2_10_256>::from_seed(black_box(&self.seed)).expect("keygen"));
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let signature = self.keys.borrow_mut().signing_key().sign_detached(message);
        signature.expect("signing").as_ref().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let keys = self.keys.borrow();
        DetachedSignature::try_from(signature).is_ok_and(|signature| {
            keys.verifying_key()
                .verify_detached(&signature, message)
                .is_ok()
        })
    }
}
