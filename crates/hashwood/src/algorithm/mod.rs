//! The one place that knows the algorithms' names and identifiers.

mod stateful;

use std::fmt;
use std::str::FromStr;

use hashwood_core::hash::Id;
use hashwood_core::slh::Params;
use hashwood_core::{Shape, lms, xmss};

use crate::{Error, PreHash, names};

/// A signature scheme with its parameters. Its name parses in any letter case.
///
/// The default is SLH-DSA-SHA2-128s, which has the smallest signatures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Algorithm(Inner);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Inner {
    /// A row of `SLH_DSA`, and whether the key is bound to that row's pre-hash.
    SlhDsa {
        row: u8,
        pre_hashed: bool,
    },
    Lms(lms::Levels),
    /// HSS as its public key knows it: the top level, and a count of at least two.
    HssTop(lms::Params, u8),
    Xmss(xmss::Params),
}

/// What the core needs to know of an algorithm.
#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    SlhDsa(&'static Params),
    Lms(lms::Levels),
    HssTop(lms::Params, u32),
    Xmss(xmss::Params),
}

// RFC 9802
pub(crate) const HSS_OID: &str = "1.2.840.113549.1.9.16.3.17";
pub(crate) const XMSS_OID: &str = "1.3.6.1.5.5.7.6.34";
pub(crate) const XMSS_MT_OID: &str = "1.3.6.1.5.5.7.6.35";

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
    /// Every algorithm with a name of its own: the 12 sets of FIPS 205, their pre-hash forms in
    /// RFC 9909, and the sets of LMS, XMSS and XMSS^MT. Names of HSS are put together from those
    /// of LMS, as in `HSS-SHA256-H10-W8,H5-W4`, and are not listed.
    pub fn all() -> impl Iterator<Item = Self> {
        let slh_dsa = [false, true].into_iter().flat_map(|pre_hashed| {
            (0..SLH_DSA.len() as u8).map(move |row| Self(Inner::SlhDsa { row, pre_hashed }))
        });
        let lms = stateful::lms_sets().map(lms::Levels::bare).map(Self::lms);
        slh_dsa
            .chain(lms)
            .chain(stateful::xmss_sets().map(Self::xmss))
    }

    pub(crate) fn lms(levels: lms::Levels) -> Self {
        Self(Inner::Lms(levels))
    }

    /// HSS with `levels` levels, from 1 to 8, of which only the top one is known.
    pub(crate) fn hss_top(top: lms::Params, levels: u32) -> Self {
        match lms::Levels::hss(&[top]) {
            Ok(whole) if levels == 1 => Self::lms(whole),
            _ => Self(Inner::HssTop(top, levels as u8)),
        }
    }

    pub(crate) fn xmss(params: xmss::Params) -> Self {
        Self(Inner::Xmss(params))
    }

    pub(crate) fn scheme(self) -> Scheme {
        match self.0 {
            Inner::SlhDsa { row, .. } => Scheme::SlhDsa(&SLH_DSA[usize::from(row)].params),
            Inner::Lms(levels) => Scheme::Lms(levels),
            Inner::HssTop(top, levels) => Scheme::HssTop(top, levels.into()),
            Inner::Xmss(params) => Scheme::Xmss(params),
        }
    }

    /// The trees of a counted algorithm, where all its levels are known.
    pub(crate) fn shape(self) -> Option<Shape> {
        match self.scheme() {
            Scheme::Lms(levels) => Some(levels.shape()),
            Scheme::Xmss(params) => Some(params.shape()),
            _ => None,
        }
    }

    /// The name that a public key in a standard file has: LMS becomes HSS, and the lower levels of
    /// HSS become `*`.
    pub(crate) fn published(self) -> Self {
        match self.0 {
            Inner::Lms(levels) => Self::hss_top(levels.top(), levels.shape().layers()),
            _ => self,
        }
    }

    fn n(self) -> usize {
        match self.scheme() {
            Scheme::SlhDsa(params) => params.n(),
            Scheme::Lms(levels) => levels.top().n(),
            Scheme::HssTop(top, _) => top.n(),
            Scheme::Xmss(params) => params.n(),
        }
    }

    /// Whether each signature uses up a part of the key, so that they must be counted. Such a key
    /// is a [`CountedKey`](crate::CountedKey).
    pub fn is_counted(self) -> bool {
        !matches!(self.0, Inner::SlhDsa { .. })
    }

    /// The length of a raw public key.
    pub fn public_key_len(self) -> usize {
        match self.scheme() {
            Scheme::SlhDsa(params) => params.public_key_len(),
            Scheme::Lms(levels) => levels.public_key_len(),
            Scheme::HssTop(top, _) => 4 + top.public_key_len(),
            Scheme::Xmss(params) => params.public_key_len(),
        }
    }

    /// The length of a raw private key; 0 for a counted key, which has no raw form.
    pub fn private_key_len(self) -> usize {
        match self.scheme() {
            Scheme::SlhDsa(params) => params.private_key_len(),
            _ => 0,
        }
    }

    /// The length of the seed that a key is made from.
    pub fn seed_len(self) -> usize {
        match self.0 {
            Inner::Lms(_) | Inner::HssTop(..) => self.n() + 16,
            _ => 3 * self.n(),
        }
    }

    /// The length of a signature. An HSS public key does not name its lower levels, which its
    /// algorithm shows as `*`; for that, this is the greatest length.
    pub fn signature_len(self) -> usize {
        match self.scheme() {
            Scheme::SlhDsa(params) => params.signature_len(),
            Scheme::Lms(levels) => levels.signature_len(),
            Scheme::HssTop(top, levels) => *stateful::hss_lens(top, levels).end(),
            Scheme::Xmss(params) => params.signature_len(),
        }
    }

    /// Whether a key of this algorithm could verify a signature of `len` bytes. A one-level key
    /// takes both the bare and the HSS form.
    pub(crate) fn is_signature_len(self, len: usize) -> bool {
        match self.scheme() {
            Scheme::Lms(levels) if levels.as_slice().len() == 1 => [0, 4]
                .map(|front| front + levels.top().signature_len())
                .contains(&len),
            Scheme::HssTop(top, levels) => stateful::hss_lens(top, levels).contains(&len),
            _ => len == self.signature_len(),
        }
    }

    /// NIST's security category, or the one that the length of a node matches: 1, 3 or 5.
    pub fn security_category(self) -> u8 {
        match self.0 {
            // SHAKE128 has 128 bits of strength, however long its output.
            Inner::Xmss(params) if params.hash() == Id::Shake128 => 1,
            _ => (self.n().min(32) / 4 - 3) as u8,
        }
    }

    /// One key may make 2 to this power signatures; with `*` levels, at least that many.
    pub fn signature_budget_log2(self) -> u32 {
        match self.0 {
            Inner::HssTop(top, levels) => top.h() + 5 * (u32::from(levels) - 1),
            _ => self.signature_budget().map_or(64, u64::ilog2),
        }
    }

    /// Exactly how many signatures a counted key makes: one for each leaf, up to 2^63. `None` for
    /// a key that is not counted, and with `*` levels.
    pub fn signature_budget(self) -> Option<u64> {
        self.shape().map(|shape| shape.signatures())
    }

    /// How far it has been standardised.
    pub fn standing(self) -> Standing {
        Standing::Standard
    }

    /// The standard that has it. NIST has approved those of `FIPS 205` and `SP 800-208`, but not
    /// the sets that are only in `RFC 8391`.
    pub fn source(self) -> &'static str {
        match self.0 {
            Inner::SlhDsa { .. } => "FIPS 205",
            Inner::Xmss(params) if !stateful::is_approved(params) => "RFC 8391",
            _ => "SP 800-208",
        }
    }

    /// The pre-hash that its keys are bound to, if any. They use it unasked, and refuse others.
    pub fn pre_hash(self) -> Option<PreHash> {
        match self.0 {
            Inner::SlhDsa {
                row,
                pre_hashed: true,
            } => Some(SLH_DSA[usize::from(row)].pre_hash),
            _ => None,
        }
    }

    /// Its object identifier, in dotted form. LMS has that of HSS.
    pub fn oid(self) -> Option<&'static str> {
        Some(match self.0 {
            Inner::SlhDsa { row, pre_hashed } => {
                SLH_DSA[usize::from(row)].oids[usize::from(pre_hashed)]
            }
            Inner::Lms(_) | Inner::HssTop(..) => HSS_OID,
            Inner::Xmss(params) if params.d() == 1 => XMSS_OID,
            Inner::Xmss(_) => XMSS_MT_OID,
        })
    }

    /// The algorithm that a dotted object identifier names. Those of HSS, XMSS and XMSS^MT name a
    /// whole family, and give `None`.
    pub fn from_oid(oid: &str) -> Option<Self> {
        Self::all().find(|algorithm| !algorithm.is_counted() && algorithm.oid() == Some(oid))
    }
}

impl Default for Algorithm {
    fn default() -> Self {
        Self::SLH_DSA_SHA2_128S
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self.0 {
            Inner::SlhDsa { row, .. } => {
                let with = |hash: PreHash| format!("-with-{}", hash.to_string().replace('-', ""));
                SLH_DSA[usize::from(row)].name.to_owned()
                    + &self.pre_hash().map_or(String::new(), with)
            }
            Inner::Lms(levels) => stateful::lms_name(&levels),
            Inner::HssTop(top, levels) => stateful::hss_top_name(top, levels.into()),
            Inner::Xmss(params) => stateful::xmss_name(params),
        })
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
        if let Some(levels) = wanted.strip_prefix("hss-") {
            return stateful::parse_hss(levels).map_err(|reason| Error::Parameters {
                name: names::shown(name),
                reason,
            });
        }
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
