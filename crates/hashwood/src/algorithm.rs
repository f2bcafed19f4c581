//! The one place that knows the algorithms' names and identifiers.

use std::fmt;
use std::str::FromStr;

use hashwood_core::slh::Params;

use crate::{Error, PreHash, names};

/// A signature scheme with its parameters. Its name parses in any letter case.
///
/// The default is SLH-DSA-SHA2-128s, which has the smallest signatures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Algorithm(Inner);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Inner {
    /// A row of `SLH_DSA`, and whether the key is bound to that row's pre-hash.
    SlhDsa { row: u8, pre_hashed: bool },
}

struct SlhDsa {
    name: &'static str,
    params: Params,
    /// What RFC 9909 pairs with the set.
    pre_hash: PreHash,
    /// For the pure form, and for the pre-hash form.
    oids: [&'static str; 2],
}

macro_rules! slh_dsa {
    ($($row:literal $constant:ident $name:literal $params:ident $hash:ident $pure:literal $hashed:literal)*) => {
        const SLH_DSA: &[SlhDsa] = &[$(SlhDsa {
            name: $name,
            params: Params::$params,
            pre_hash: PreHash::$hash,
            oids: [
                concat!("2.16.840.1.101.3.4.3.", $pure),
                concat!("2.16.840.1.101.3.4.3.", $hashed),
            ],
        }),*];

        impl Algorithm {$(
            #[doc = concat!($name, " of FIPS 205.")]
            pub const $constant: Self = Self(Inner::SlhDsa { row: $row, pre_hashed: false });
        )*}
    };
}

slh_dsa! {
     0 SLH_DSA_SHA2_128S  "SLH-DSA-SHA2-128s"  SHA2_128S  Sha256   20 35
     1 SLH_DSA_SHA2_128F  "SLH-DSA-SHA2-128f"  SHA2_128F  Sha256   21 36
     2 SLH_DSA_SHA2_192S  "SLH-DSA-SHA2-192s"  SHA2_192S  Sha512   22 37
     3 SLH_DSA_SHA2_192F  "SLH-DSA-SHA2-192f"  SHA2_192F  Sha512   23 38
     4 SLH_DSA_SHA2_256S  "SLH-DSA-SHA2-256s"  SHA2_256S  Sha512   24 39
     5 SLH_DSA_SHA2_256F  "SLH-DSA-SHA2-256f"  SHA2_256F  Sha512   25 40
     6 SLH_DSA_SHAKE_128S "SLH-DSA-SHAKE-128s" SHAKE_128S Shake128 26 41
     7 SLH_DSA_SHAKE_128F "SLH-DSA-SHAKE-128f" SHAKE_128F Shake128 27 42
     8 SLH_DSA_SHAKE_192S "SLH-DSA-SHAKE-192s" SHAKE_192S Shake256 28 43
     9 SLH_DSA_SHAKE_192F "SLH-DSA-SHAKE-192f" SHAKE_192F Shake256 29 44
    10 SLH_DSA_SHAKE_256S "SLH-DSA-SHAKE-256s" SHAKE_256S Shake256 30 45
    11 SLH_DSA_SHAKE_256F "SLH-DSA-SHAKE-256f" SHAKE_256F Shake256 31 46
}

impl Algorithm {
    /// Every named algorithm: the 12 sets of FIPS 205, and then their pre-hash forms in RFC 9909.
    pub fn all() -> impl Iterator<Item = Self> {
        [false, true].into_iter().flat_map(|pre_hashed| {
            (0..SLH_DSA.len() as u8).map(move |row| Self(Inner::SlhDsa { row, pre_hashed }))
        })
    }

    fn row(self) -> (&'static SlhDsa, bool) {
        let Inner::SlhDsa { row, pre_hashed } = self.0;
        (&SLH_DSA[usize::from(row)], pre_hashed)
    }

    pub(crate) fn params(self) -> &'static Params {
        &self.row().0.params
    }

    /// The length of a raw public key.
    pub fn public_key_len(self) -> usize {
        self.params().public_key_len()
    }

    /// The length of a raw private key.
    pub fn private_key_len(self) -> usize {
        self.params().private_key_len()
    }

    /// The length of the seed that a key is made from.
    pub fn seed_len(self) -> usize {
        3 * self.params().n()
    }

    /// The length of a signature.
    pub fn signature_len(self) -> usize {
        self.params().signature_len()
    }

    /// NIST's security category: 1, 3 or 5.
    pub fn security_category(self) -> u8 {
        (self.params().n() / 4 - 3) as u8
    }

    /// One key may make 2 to this power signatures.
    pub fn signature_budget_log2(self) -> u32 {
        64
    }

    /// How far it has been standardised.
    pub fn standing(self) -> Standing {
        Standing::Standard
    }

    /// The pre-hash that its keys are bound to, if any. They use it unasked, and refuse others.
    pub fn pre_hash(self) -> Option<PreHash> {
        let (row, pre_hashed) = self.row();
        pre_hashed.then_some(row.pre_hash)
    }

    /// Its object identifier, in dotted form.
    pub fn oid(self) -> Option<&'static str> {
        let (row, pre_hashed) = self.row();
        Some(row.oids[usize::from(pre_hashed)])
    }

    /// The algorithm that a dotted object identifier names.
    pub fn from_oid(oid: &str) -> Option<Self> {
        Self::all().find(|algorithm| algorithm.oid() == Some(oid))
    }
}

impl Default for Algorithm {
    fn default() -> Self {
        Self::SLH_DSA_SHA2_128S
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.row().0.name;
        match self.pre_hash() {
            Some(hash) => f.pad(&format!(
                "{name}-with-{}",
                hash.to_string().replace('-', "")
            )),
            None => f.pad(name),
        }
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = names::normal(name);
        let found = Self::all().find(|known| names::normal(&known.to_string()) == wanted);
        found.ok_or_else(|| Error::UnknownAlgorithm {
            name: names::shown(name),
            nearest: Self::all()
                .min_by_key(|known| names::distance(name, &known.to_string()))
                .unwrap_or_default(),
        })
    }
}

/// How far an algorithm has been standardised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// A published standard.
    Standard,
    /// A draft, which may still change.
    Draft,
    /// From a paper. Prefer a standard.
    Research,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Draft => "draft",
            Self::Research => "research",
        })
    }
}
