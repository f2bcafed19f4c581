//! Fast post-quantum signatures that rest on hash functions alone: SLH-DSA (FIPS 205), and LMS,
//! HSS, XMSS and XMSS^MT (SP 800-208).
//!
//! ```
//! use hashwood::{Algorithm, SigningKey};
//!
//! let key = SigningKey::generate(Algorithm::default())?;
//! let signature = key.sign(b"release 1.0")?;
//!
//! let public = key.verifying_key();
//! public.verify(b"release 1.0", &signature)?;
//! assert!(public.verify(b"release 6.6", &signature).is_err());
//! # Ok::<(), hashwood::Error>(())
//! ```
//!
//! The short calls are the safe ones: a signature is hedged with fresh randomness, made on all
//! cores by the fastest [`Engine`], and verified before it is returned. [`Options`] sets a
//! context, a pre-hash and the rest. [`SigningKey::sign_seekable`] and
//! [`VerifyingKey::verify_reader`] take messages of any size in constant memory. For many
//! messages there are [`SigningKey::with_cache`] and [`VerifyingKey::verify_batch`]. The keys also
//! implement the traits of the [`signature`] crate.
//!
//! The SP 800-208 schemes must count their signatures, and have types of their own: start at
//! [`CountedSigner`].
//!
//! A hybrid such as `Ed25519+SLH-DSA-SHA2-128s` or `ECDSA-P256+LMS-SHA256-H10-W8` is one more
//! [`Algorithm`], and both its halves must verify. [`cert`] and [`cms`] have X.509 and CMS.
//!
//! # Outside the standards
//!
//! These are for research, and for keys that exist. [`Algorithm::prefer`] names the standard to
//! choose for a new key. None has an object identifier, so their [key files](keyfile) are in
//! hashwood's own format, or raw.
//!
//! | Names | Key | Context and pre-hash | Hedged |
//! |---|---|---|---|
//! | `SPHINCS+-SHA2-128s-simple` and the other 35 sets of version 3.1 | [`SigningKey`] | no | yes |
//! | `SLH-ASCON-128s`, `SLH-ASCON-128f` | [`SigningKey`] | yes | yes |
//! | `SPHINCS-256` | [`SigningKey`] | no | no |
//! | `XMSSMT-CHACHA_20/2_256` | [`CountedKey`] | no | no |
//! | `PRUNE-HORST-S`, `-M`, `-L`, each also with `-OCTOPUS`; `PRUNE-HORST:T=…,K=…,C=…,q=…`; `PRUNE-HORST-OCTOPUS:T=…,K=…,q=…` | [`CountedKey`] | no | no |
//!
//! A raw key does not name its algorithm, and those of SPHINCS+ look like those of SLH-DSA:
//!
//! ```
//! use hashwood::{Algorithm, SigningKey, VerifyingKey};
//!
//! let old: Algorithm = "sphincs-sha2-128f-simple".parse()?;
//! # let key = SigningKey::generate(old)?;
//! # let (raw_key, signature) = (key.verifying_key().to_bytes(), key.sign(b"release 0.9")?);
//! VerifyingKey::from_bytes(old, &raw_key)?.verify(b"release 0.9", &signature)?;
//! assert_eq!(old.prefer(), Some(Algorithm::SLH_DSA_SHA2_128F));
//! # Ok::<(), hashwood::Error>(())
//! ```
#![forbid(unsafe_code)]

mod algorithm;
mod audit;
mod batch;
mod canopy;
pub mod cert;
pub mod cms;
mod counted;
mod crown;
mod engine;
mod error;
#[doc(hidden)]
pub mod hazmat;
mod hybrid;
pub mod image;
pub mod keyfile;
mod memory;
mod message;
mod names;
mod options;
mod paranoid;
#[doc(hidden)]
pub mod paths;
mod pool;
mod prehash;
mod prune_horst;
mod signature_bytes;
mod signing_key;
mod slh;
mod sphincs256;
#[doc(hidden)]
pub mod staged;
pub mod state;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(windows, path = "system/windows.rs")]
mod system;
mod threads;
mod traits;
mod verifying_key;

pub use algorithm::{Algorithm, Standing};
pub use audit::{Audit, Reuse};
pub use counted::{CountedKey, CountedSigner, Origin};
pub use engine::Engine;
pub use error::{Error, Result};
pub use options::Options;
pub use prehash::PreHash;
pub use signature;
pub use signature_bytes::Signature;
pub use signing_key::SigningKey;
pub use verifying_key::VerifyingKey;
pub use zeroize::Zeroizing;
