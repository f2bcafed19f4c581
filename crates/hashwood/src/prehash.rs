use std::fmt;
use std::str::FromStr;

use hashwood_core::slh;

use crate::{Error, names};

macro_rules! pre_hashes {
    ($($variant:ident $name:literal)*) => {
        /// A hash that digests the message before it is signed (HashSLH-DSA, FIPS 205 section 10.2).
        ///
        /// Signing then reads the message once rather than twice, but rests on this hash's
        /// collision resistance. Names parse as people write them: `sha256`, `SHA-256`, `SHA2-256`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum PreHash {
            $(#[doc = concat!($name, ".")] $variant,)*
        }

        impl PreHash {
            /// Every hash that FIPS 205 allows.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(crate) fn core(self) -> slh::PreHash {
                match self { $(Self::$variant => slh::PreHash::$variant,)* }
            }
        }
    };
}

pre_hashes! {
    Sha224 "SHA-224" Sha256 "SHA-256" Sha384 "SHA-384" Sha512 "SHA-512"
    Sha512_224 "SHA-512/224" Sha512_256 "SHA-512/256"
    Sha3_224 "SHA3-224" Sha3_256 "SHA3-256" Sha3_384 "SHA3-384" Sha3_512 "SHA3-512"
    Shake128 "SHAKE128" Shake256 "SHAKE256"
}

impl PreHash {
    /// The highest security category of a key that this hash does not weaken: 1, 3 or 5, or 0 for
    /// a 224-bit hash.
    pub fn security_category(self) -> u8 {
        match self.core().digest_len() {
            64.. => 5,
            48.. => 3,
            32.. => 1,
            _ => 0,
        }
    }
}

impl fmt::Display for PreHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for PreHash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let bare = |name| names::normal(name).replace("sha2-", "sha").replace('-', "");
        let found = Self::ALL
            .iter()
            .find(|hash| bare(hash.name()) == bare(name));
        found.copied().ok_or_else(|| Error::UnknownPreHash {
            name: names::shown(name),
        })
    }
}
