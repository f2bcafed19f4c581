//! The floor: what an operation would take if it were nothing but calls to the best kernels.
//!
//! It is a model, not a bound. Hashes that can go side by side are priced at the best time per
//! hash, and those that wait for each other in a verification at the best time per call.

use hashwood::Engine;
use hashwood::hazmat::{self, Primitive};
use hashwood_reference::slh::{Family, Params};

use crate::race::{MESSAGE_LEN, Operation};
use crate::timer::{self, Timer};

/// A number of compressions or permutations.
pub struct Work {
    primitive: Primitive,
    serial: bool,
    count: f64,
}

/// Timers for hashwood's kernels.
pub struct Kernels {
    timers: Vec<Timer>,
    /// The primitive and the number of lanes of each.
    shapes: Vec<(Primitive, usize)>,
}

impl Kernels {
    pub fn of(engines: &[Engine]) -> Self {
        const CALLS: u32 = 1000;
        let (mut timers, mut shapes) = (Vec::<Timer>::new(), Vec::new());
        for kernel in engines.iter().flat_map(|&engine| hazmat::kernels(engine)) {
            let name = kernel.name.to_string();
            // Engines share kernels.
            if timers.iter().all(|timer| timer.name != name) {
                shapes.push((kernel.primitive, kernel.lanes));
                timers.push(Timer::new(&name, move || {
                    kernel.run(CALLS);
                    CALLS as usize * kernel.lanes
                }));
            }
        }
        Self { timers, shapes }
    }

    pub fn round(&mut self) {
        timer::round(&mut self.timers);
    }

    /// Each kernel's name and nanoseconds per hash.
    pub fn times(&self) -> impl Iterator<Item = (&str, f64)> {
        self.timers
            .iter()
            .map(|timer| (timer.name.as_str(), timer.least_ns))
    }

    /// The floor of `work`, if there is a kernel for all of it.
    pub fn micros(&self, work: &[Work]) -> Option<f64> {
        let nanos = |work: &Work| {
            let kernels = self.timers.iter().zip(&self.shapes);
            let fit = kernels.filter(|(_, (primitive, _))| *primitive == work.primitive);
            let prices = fit.map(|(timer, &(_, lanes))| {
                timer.least_ns * if work.serial { lanes as f64 } else { 1.0 }
            });
            Some(prices.reduce(f64::min)? * work.count)
        };
        Some(work.iter().map(nanos).sum::<Option<f64>>()? / 1e3)
    }
}

/// Compressions or permutations that hash `len` bytes, with their padding.
fn blocks(primitive: Primitive, len: usize) -> f64 {
    let (padding, block) = match primitive {
        Primitive::Sha256 => (9, 64),
        Primitive::Sha512 => (17, 128),
        _ => (1, 136),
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
    [(narrow, false, f), (wide, false, h), (wide, true, serial)]
        .map(|(primitive, serial, count)| Work {
            primitive,
            serial,
            count,
        })
        .into()
}
