//! What is raced, against whom, and to what targets.

use crate::contender::Peer;
use crate::floor::{self, Work};
use crate::machine::Column;
use crate::openssl::OPENSSL;
use crate::pqcrypto::PQCRYPTO;
use crate::race::Operation;
use crate::rustcrypto::{LMS_SIGNATURE, XMSS};

/// One algorithm.
pub struct Row {
    pub name: &'static str,
    /// The targets are set against the first.
    pub peers: &'static [Peer],
    pub operations: &'static [Operation],
    /// Times faster than the first peer: by `Column`, then as in `operations`.
    targets: [&'static [f64]; 2],
    /// How many times faster two threads should sign than one, if there is work enough to share.
    pub two_threads: Option<f64>,
    /// The hashing that an operation cannot do without.
    pub work: fn(name: &str, Operation) -> Vec<Work>,
}

impl Row {
    pub fn target(&self, column: Column, operation: Operation) -> f64 {
        let at = self.operations.iter().position(|&ours| ours == operation);
        self.targets[column as usize][at.expect("an operation of this row")]
    }
}

pub const ROWS: &[Row] = &[
    slh_dsa("SLH-DSA-SHA2-128s", [&[3.1, 3.5, 2.1], &[2.7, 2.7, 2.0]]),
    slh_dsa("SLH-DSA-SHA2-128f", [&[2.9, 3.0, 2.2], &[2.5, 2.6, 2.0]]),
    slh_dsa("SLH-DSA-SHA2-256s", [&[3.0, 4.2, 2.2], &[2.6, 3.0, 2.0]]),
    slh_dsa("SLH-DSA-SHAKE-128s", [&[5.5, 5.5, 3.7], &[2.7, 2.7, 2.1]]),
    slh_dsa("SLH-DSA-SHAKE-128f", [&[5.4, 5.5, 4.1], &[2.6, 2.5, 2.1]]),
    lms("LMS-SHA256-H10-W8", [&[3.2, 2.4], &[2.7, 2.1]]),
    lms("LMS-SHA256-H10-W4", [&[3.1, 2.0], &[2.6, 1.7]]),
    Row {
        peers: &[XMSS],
        work: floor::xmss,
        ..lms("XMSS-SHA2_10_256", [&[6.0, 4.0], &[5.1, 3.4]])
    },
];

/// Signing is left out: its time is a matter of what each implementation keeps of the tree.
const fn lms(name: &'static str, targets: [&'static [f64]; 2]) -> Row {
    Row {
        name,
        peers: &[LMS_SIGNATURE],
        operations: &[Operation::Keygen, Operation::Verify],
        targets,
        two_threads: None,
        work: floor::lms,
    }
}

const fn slh_dsa(name: &'static str, targets: [&'static [f64]; 2]) -> Row {
    let small = matches!(name.as_bytes().last(), Some(b's'));
    Row {
        name,
        peers: &[OPENSSL, PQCRYPTO],
        operations: &[Operation::Keygen, Operation::Sign, Operation::Verify],
        targets,
        two_threads: if small { Some(1.8) } else { None },
        work: floor::slh_dsa,
    }
}
