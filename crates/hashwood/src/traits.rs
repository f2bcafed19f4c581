//! The traits of the `signature` crate, with the default [`Options`].

use signature::rand_core::TryCryptoRng;
use signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use zeroize::Zeroizing;

use crate::{Error, Options, Signature, SigningKey, VerifyingKey, hazmat};

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}

impl SignatureEncoding for Signature {
    type Repr = Vec<u8>;
}

impl Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        SigningKey::verifying_key(self)
    }
}

impl Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        Ok(SigningKey::sign(self, message)?)
    }
}

impl RandomizedSigner<Signature> for SigningKey {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature> {
        let mut opt_rand = Zeroizing::new(vec![0; self.opt_rand_len()]);
        rng.try_fill_bytes(&mut opt_rand)
            .map_err(|error| Error::Random(std::io::Error::other(error.to_string())))?;
        Ok(hazmat::sign_with_randomness(
            self,
            message,
            &opt_rand,
            &Options::new(),
        )?)
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(VerifyingKey::verify(self, message, signature)?)
    }
}
