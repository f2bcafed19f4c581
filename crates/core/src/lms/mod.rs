//! LMS and HSS (RFC 8554, RFC 9858, SP 800-208).
//!
//! Each tree has an identifier of its own, and so an engine of its own. The functions here
//! therefore take [`Engines`], such as `Sha256(Portable)` from [`hash`](crate::hash).
//!
//! ```
//! use hashwood_core::hash::{Id, Portable, Sha256};
//! use hashwood_core::lms::{self, Levels, Params, PrivateKey, PublicKey};
//! use hashwood_core::{Address, Bds, Counter, Reservation, Scratch, Treehash};
//!
//! # struct Flash(u64);
//! # impl Counter for Flash {
//! #     fn advance(&mut self) -> hashwood_core::Result<u64> { self.0 += 1; Ok(self.0 - 1) }
//! # }
//! # let (mut flash, mut key) = (Flash(0), [7; 80]);
//! let (levels, hash) = (Levels::bare(Params::new(Id::Sha256, 32, 5, 4)?), Sha256(Portable));
//! let (mut bytes, mut addresses, mut state) = ([0; 512], [Address::ZERO; 1], [0; 1024]);
//! let mut scratch = Scratch::new(1, &mut bytes, &mut addresses);
//!
//! // `key` starts with 48 random bytes, and `flash` is a `Counter`.
//! lms::keygen(&hash, &Treehash, &levels, &mut key, scratch.lend())?;
//! let key = PrivateKey::new(&hash, &levels, &key)?;
//! let mut bds = Bds::new(levels.shape(), 2, &mut state)?;
//!
//! let (mut signature, mut message) = ([0; 2348], &b"firmware"[..]);
//! let leaf = Reservation::take(&mut flash)?;
//! bds.sign(&key, leaf, &mut message, &mut &mut signature[..], scratch.lend())?;
//!
//! let mut public = [0; 56];
//! key.write_public(&mut &mut public[..])?;
//! PublicKey::lms(&public)?.verify(&hash, &mut message, &mut &signature[..], scratch)?;
//! # Ok::<(), hashwood_core::Error>(())
//! ```

mod params;
mod sign;
#[doc(hidden)]
pub mod suite;
mod verify;

pub use params::{Levels, Params};
pub use sign::{PrivateKey, keygen};
#[doc(inline)]
pub use suite::Engines;
pub use verify::PublicKey;
