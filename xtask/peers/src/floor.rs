//! The floor: what an operation would take if it were nothing but calls to the best kernels.
//!
//! It is a model, not a bound. Hashes that can go side by side are priced at the best time per
//! hash, and those that wait for each other in a verification at the best time per call.

use hashwood::Engine;
use hashwood::hazmat::{self, Kernel, Primitive};
use hashwood_reference::slh::{Family, Params};
use hashwood_reference::{lms, xmss};

use crate::race::{MESSAGE_LEN, Operation};
use crate::timer::{self, Timer};

/// How hashes can be scheduled, which decides the kernels that can do them.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Side by side, each of one 16-byte value, as the `chain` kernels are specialised for.
    Short,
    /// Side by side.
    Parallel,
    /// One after another.
    Serial,
}

/// A number of compressions or permutations.
pub struct Work(Primitive, Shape, f64);

/// hashwood's kernels, and a timer for each.
pub struct Kernels {
    kernels: Vec<(Engine, Kernel)>,
    timers: Vec<Timer>,
}

impl Kernels {
    pub fn of(engines: &[Engine]) -> Self {
        const CALLS: u32 = 2000;
        let (mut kernels, mut timers) = (Vec::new(), Vec::new());
        for &engine in engines {
            for kernel in hazmat::kernels(engine) {
                kernels.push((engine, kernel));
                timers.push(Timer::new(kernel.name, move || {
                    kernel.run(CALLS);
                    CALLS as usize * kernel.lanes
                }));
            }
        }
        Self { kernels, timers }
    }

    pub fn round(&mut self) {
        timer::round(&mut self.timers);
    }

    /// Each kernel with its nanoseconds per hash.
    pub fn times(&self) -> impl Iterator<Item = (Engine, Kernel, f64)> {
        let pairs = self.kernels.iter().zip(&self.timers);
        pairs.map(|(&(engine, kernel), timer)| (engine, kernel, timer.least_ns))
    }

    /// The floor of `work`, if there is a kernel for all of it.
    pub fn micros(&self, work: &[Work]) -> Option<f64> {
        let nanos = |&Work(primitive, shape, count): &Work| {
            let prices = self.times().filter_map(|(_, kernel, nanos)| {
                let fits = kernel.primitive == primitive
                    && (kernel.name != "chain" || shape == Shape::Short);
                let paid_for = if shape == Shape::Serial {
                    kernel.lanes
                } else {
                    1
                };
                fits.then_some(nanos * paid_for as f64)
            });
            Some(prices.reduce(f64::min)? * count)
        };
        Some(work.iter().map(nanos).sum::<Option<f64>>()? / 1e3)
    }
}

/// Compressions or permutations that hash `len` bytes, with their padding.
fn blocks(primitive: Primitive, len: usize) -> f64 {
    let (padding, block) = match primitive {
        Primitive::Sha256 => (9, 64),
        Primitive::Sha512 => (17, 128),
        Primitive::Keccak => (1, 136),
    };
    (len + padding).div_ceil(block) as f64
}

/// The work of FIPS 205. The SHA2 sets' block of PK.seed is hashed once, and not counted.
pub fn slh_dsa(name: &str, operation: Operation) -> Vec<Work> {
    let set = Params::named(name).expect("a standard set");
    // F and PRF use the first primitive, and the other functions the second.
    let (narrow, wide, prefix) = match set.family {
        Family::Shake => (Primitive::Keccak, Primitive::Keccak, set.n + 32),
        Family::Sha2 if set.n == 16 => (Primitive::Sha256, Primitive::Sha256, 22),
        Family::Sha2 => (Primitive::Sha256, Primitive::Sha512, 22),
    };
    let t = |values: u32| blocks(wide, prefix + values as usize * set.n);
    let [h, d, k, a, w, len] = [set.h, set.d, set.k, set.a, set.w(), set.len()].map(f64::from);
    let (xmss_leaves, fors_leaves) = ((h / d).exp2(), a.exp2());

    let tree_f = xmss_leaves * len * w;
    let tree_h = xmss_leaves * t(set.len()) + (xmss_leaves - 1.0) * t(2);
    let (f, h, serial) = match operation {
        Operation::Keygen => (tree_f, tree_h, 0.0),
        Operation::Sign => (
            d * tree_f + k * 2.0 * fors_leaves,
            d * tree_h + k * (fors_leaves - 1.0) * t(2) + t(set.k),
            0.0,
        ),
        Operation::Verify => {
            let mut digest = blocks(wide, 3 * set.n + 2 + MESSAGE_LEN);
            if set.family == Family::Sha2 {
                // MGF1 of R, PK.seed, the first hash and a counter.
                digest += 2.0;
            }
            let serial = digest + t(set.k) + d * t(set.len()) + h * t(2);
            // A chain is half walked, on average.
            (d * len * (w - 1.0) / 2.0 + k, k * a * t(2), serial)
        }
    };
    let f_shape = if set.n == 16 {
        Shape::Short
    } else {
        Shape::Parallel
    };
    vec![
        Work(narrow, f_shape, f),
        Work(wide, Shape::Parallel, h),
        Work(wide, Shape::Serial, serial),
    ]
}

/// The work of RFC 8554 with SHA-256, for keygen and verification.
pub fn lms(name: &str, operation: Operation) -> Vec<Work> {
    let set = lms::named(name).expect("a standard set")[0];
    assert_eq!(set.family, lms::Family::Sha256);
    // Every input starts with I, a 32-bit number and a 16-bit one. A chain's step is one block.
    let hash = |len: usize| blocks(Primitive::Sha256, 22 + len);
    let leaf = hash(set.p() as usize * set.n) + hash(set.n);
    let interior = hash(2 * set.n);
    let [h, p, chain] = [set.h, set.p(), (1 << set.w) - 1].map(f64::from);
    let (parallel, serial) = if operation == Operation::Keygen {
        // One more hash derives the start of each chain.
        (
            h.exp2() * (p * (chain + 1.0) + leaf) + (h.exp2() - 1.0) * interior,
            0.0,
        )
    } else {
        (
            p * chain / 2.0,
            hash(set.n + MESSAGE_LEN) + leaf + h * interior,
        )
    };
    sha256(parallel, serial)
}

/// The work of RFC 8391 with SHA-256 and n = 32, for keygen and verification. The first block of
/// PRF and of PRF_keygen, which holds the key, is hashed once, and not counted.
pub fn xmss(name: &str, operation: Operation) -> Vec<Work> {
    let set = xmss::Params::named(name).expect("a standard set");
    assert_eq!((set.family, set.n, set.d), (xmss::Family::Sha256, 32, 1));
    let hash = |values: usize| blocks(Primitive::Sha256, values * set.n);
    let (prf, prf_keygen) = (hash(1), hash(2));
    let (step, masks, node) = (2.0 * prf + hash(3), 3.0 * prf, hash(4));
    let [h, len, chain] = [set.h, set.len(), xmss::W - 1].map(f64::from);
    let l_tree = (len - 1.0) * (masks + node);
    let (parallel, serial) = if operation == Operation::Keygen {
        let leaf = len * (prf_keygen + chain * step) + l_tree;
        (h.exp2() * leaf + (h.exp2() - 1.0) * (masks + node), 0.0)
    } else {
        // The masks of the path do not wait for its nodes.
        let digest = blocks(Primitive::Sha256, 4 * set.n + MESSAGE_LEN);
        (
            len * chain / 2.0 * step + l_tree + h * masks,
            digest + h * node,
        )
    };
    sha256(parallel, serial)
}

fn sha256(parallel: f64, serial: f64) -> Vec<Work> {
    vec![
        Work(Primitive::Sha256, Shape::Parallel, parallel),
        Work(Primitive::Sha256, Shape::Serial, serial),
    ]
}
