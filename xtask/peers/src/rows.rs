//! What is raced, against whom, and to what targets.

use crate::contender::Peer;
use crate::floor::{self, Work};
use crate::openssl::OPENSSL;
use crate::pqcrypto::PQCRYPTO;
use crate::race::Operation;

/// One algorithm.
pub struct Row {
    pub name: &'static str,
    /// The targets are set against the first.
    pub peers: &'static [Peer],
    /// Times faster than the first peer: by `Column`, then by `Operation`.
    pub targets: [[f64; 3]; 2],
    /// How many times faster two threads should sign than one, if there is work enough to share.
    pub two_threads: Option<f64>,
    /// The hashing that an operation cannot do without.
    pub work: fn(name: &str, Operation) -> Vec<Work>,
}

pub const ROWS: &[Row] = &[
    slh_dsa("SLH-DSA-SHA2-128s", [[3.1, 3.5, 2.1], [2.7, 2.7, 2.0]]),
    slh_dsa("SLH-DSA-SHA2-128f", [[2.9, 3.0, 2.2], [2.5, 2.6, 2.0]]),
    slh_dsa("SLH-DSA-SHA2-256s", [[3.0, 4.2, 2.2], [2.6, 3.0, 2.0]]),
    slh_dsa("SLH-DSA-SHAKE-128s", [[5.5, 5.5, 3.7], [2.7, 2.7, 2.1]]),
    slh_dsa("SLH-DSA-SHAKE-128f", [[5.4, 5.5, 4.1], [2.6, 2.5, 2.1]]),
];

const fn slh_dsa(name: &'static str, targets: [[f64; 3]; 2]) -> Row {
    let small = matches!(name.as_bytes().last(), Some(b's'));
    Row {
        name,
        peers: &[OPENSSL, PQCRYPTO],
        targets,
        two_threads: if small { Some(1.8) } else { None },
        work: floor::slh_dsa,
    }
}
