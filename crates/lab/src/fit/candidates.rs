//! The schemes worth trying against some limits.

use hashwood::{Algorithm, hazmat};
use hashwood_core::hash::Id;
use hashwood_core::lms::{self, Levels};
use hashwood_core::slh::Family;
use hashwood_params::Scheme as Model;
use hashwood_params::search::{self, Cost, Query};

use super::limits::Limits;
use crate::lab::Lab;
use crate::scheme::Scheme;

const FIXED: [&str; 14] = [
    "ECDSA-P256",
    "Ed25519",
    "RSA-3072",
    "Falcon-512",
    "Falcon-1024",
    "ML-DSA-44",
    "ML-DSA-65",
    "ML-DSA-87",
    "SLH-DSA-SHA2-128s",
    "SLH-DSA-SHA2-128f",
    "SLH-DSA-SHA2-192s",
    "SLH-DSA-SHA2-192f",
    "SLH-DSA-SHA2-256s",
    "SLH-DSA-SHA2-256f",
];

/// A scheme, and for one that may be too slow to run, a quick one with the same hashes.
pub struct Candidate {
    pub scheme: Scheme,
    pub stand_in: Option<Scheme>,
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.scheme.fmt(f)
    }
}

impl From<Scheme> for Candidate {
    fn from(scheme: Scheme) -> Self {
        let stand_in = None;
        Self { scheme, stand_in }
    }
}

impl Candidate {
    /// One that was asked for by name is run if that can be afforded, and else modelled if it can be.
    pub fn named(scheme: Scheme, lab: &Lab) -> Self {
        let stand_in = match scheme {
            Scheme::HashBased(algorithm) if !lab.can_afford(&scheme) => quick_like(algorithm),
            _ => None,
        };
        let stand_in = stand_in.filter(|_| scheme.category() > 0);
        Self { scheme, stand_in }
    }
}

fn quick_like(algorithm: Algorithm) -> Option<Scheme> {
    let is_listed = Algorithm::all().any(|listed| listed == algorithm);
    match hazmat::scheme(algorithm)? {
        Model::Lms(levels) => lowest_tree(levels.top()),
        Model::Slh(set) if set.family() == Family::Sha2 && !is_listed => standard(set.n()).nth(1),
        _ => None,
    }
}

fn of_model(model: Model) -> Option<Scheme> {
    hazmat::algorithm(model).map(Scheme::HashBased)
}

fn lowest_tree(like: lms::Params) -> Option<Scheme> {
    let tree = lms::Params::new(like.hash(), like.n(), 5, like.w()).ok()?;
    of_model(Model::Lms(Levels::bare(tree)))
}

/// The SHA2 sets of FIPS 205 with this n: the small one, then the fast one.
fn standard(n: u32) -> impl Iterator<Item = Scheme> {
    let fits = move |&algorithm: &Algorithm| match hazmat::scheme(algorithm) {
        Some(Model::Slh(set)) => (set.family(), set.n()) == (Family::Sha2, n),
        _ => false,
    };
    Algorithm::all().filter(fits).take(2).map(Scheme::HashBased)
}

pub fn fixed() -> impl Iterator<Item = Candidate> {
    FIXED.into_iter().map(|name| Scheme::known(name).into())
}

/// The fewest levels and the lowest trees that make enough signatures. If making a key has a
/// limit, also lower trees in more levels.
pub fn lms(limits: &Limits) -> Vec<Candidate> {
    let fives = limits
        .signatures()
        .next_power_of_two()
        .ilog2()
        .div_ceil(5)
        .max(1);
    let mut splits = vec![fives.div_ceil(5)];
    if limits.max_keygen_ms.is_some() {
        splits.extend(
            [fives.div_ceil(2), fives]
                .into_iter()
                .filter(|&levels| levels <= 8),
        );
        splits.dedup();
    }
    let shapes = splits
        .iter()
        .map(|&levels| (levels, 8))
        .chain([(splits[0], 4)]);
    let candidate = |n: usize, (levels, w): (u32, u32)| {
        let tree = |i| lms::Params::new(Id::Sha256, n, 5 * ((fives + i) / levels), w).ok();
        let trees: Vec<_> = (0..levels).rev().map(tree).collect::<Option<_>>()?;
        let levels = match trees[..] {
            [tree] => Levels::bare(tree),
            _ => Levels::hss(&trees).ok()?,
        };
        Some(Candidate {
            scheme: of_model(Model::Lms(levels))?,
            stand_in: lowest_tree(levels.top()),
        })
    };
    let of_size = |n| shapes.clone().filter_map(move |shape| candidate(n, shape));
    of_size(24).chain(of_size(32)).collect()
}

/// The standard set whose speed stands in for that of the tuned sets, and their n.
pub fn tuned_like(limits: &Limits) -> (Scheme, u32) {
    let n = match limits.level {
        None | Some(1) => 16,
        Some(2 | 3) => 24,
        Some(_) => 32,
    };
    (standard(n).next().expect("FIPS 205 has each n"), n)
}

/// The shortest tuned set within the limits and the quickest to sign, or else the nearest ones.
/// `most` has the hashes that there is time for in keygen, signing and verifying.
pub fn tuned(limits: &Limits, most: [Option<u128>; 3]) -> Vec<Candidate> {
    let ((like, n), (keys, signatures)) = (tuned_like(limits), limits.carried());
    let room = |max: u64| max.saturating_sub(keys * 2 * u64::from(n)) / signatures;
    let query = Query {
        family: Family::Sha2,
        n,
        // Only a set for 2^64 signatures goes without a count, and no count is over 2^63.
        q: match limits.signatures() {
            q if q > 1 << 63 || limits.stateless => 1 << 64,
            q => q,
        },
        cost: Cost::Sign,
        w: Vec::new(),
        max_signature_bytes: limits.max_bytes.map(room),
        max_sign_hashes: most[1],
        max_verify_hashes: most[2],
    };
    let mut sets: Vec<_> = match search::front(&query) {
        Ok(front) => {
            let in_time = front
                .iter()
                .find(|set| most[0].is_none_or(|most| set.keygen_hashes() <= most));
            in_time.into_iter().chain(front.last()).copied().collect()
        }
        Err(nothing) => nothing.nearest.into_iter().map(|(_, set)| set).collect(),
    };
    sets.dedup();
    let schemes = sets.into_iter().map(Model::Slh).filter_map(of_model);
    let stand_in = || Some(like.clone());
    schemes
        .map(|scheme| Candidate {
            scheme,
            stand_in: stand_in(),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stand_in_has_the_same_hash_and_width() {
        for (name, quick) in [
            ("HSS-SHAKE256-192-H25-W2,H5-W8", "LMS-SHAKE256-192-H5-W2"),
            ("LMS-SHA256-H20-W8", "LMS-SHA256-H5-W8"),
            (
                "SLH-SHA2:n=24,h=20,d=1,k=9,a=25,w=8,q=1024",
                "SLH-DSA-SHA2-192f",
            ),
        ] {
            assert!(quick_like(name.parse().unwrap()) == Some(Scheme::known(quick)));
        }
        assert!(quick_like("XMSS-SHA2_20_256".parse().unwrap()).is_none());
        assert!(standard(32).next() == Some(Scheme::known("SLH-DSA-SHA2-256s")));
    }
}
