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
//! [`VerifyingKey::verify_reader`] take messages of any size in constant memory. The keys also
//! implement the traits of the [`signature`] crate.
//!
//! The SP 800-208 schemes must count their signatures, and have types of their own: start at
//! [`CountedSigner`].
#![forbid(unsafe_code)]

mod algorithm;
mod audit;
mod counted;
mod engine;
mod error;
#[doc(hidden)]
pub mod hazmat;
pub mod keyfile;
mod memory;
mod message;
mod names;
mod options;
mod pool;
mod prehash;
mod signature_bytes;
mod signing_key;
mod slh;
pub mod state;
mod threads;
mod traits;
mod verifying_key;

pub use algorithm::{Algorithm, Standing};
pub use audit::{Audit, Reuse};
pub use counted::{CountedKey, CountedSigner};
pub use engine::Engine;
pub use error::{Error, Result};
pub use options::Options;
pub use prehash::PreHash;
pub use signature;
pub use signature_bytes::Signature;
pub use signing_key::SigningKey;
pub use verifying_key::VerifyingKey;
pub use zeroize::Zeroizing;
