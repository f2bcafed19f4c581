//! Times pieces of work in turn.

use std::time::{Duration, Instant};

/// Long enough to warm the caches, short enough to fall between two interruptions.
const SAMPLE: Duration = Duration::from_millis(4);

/// Quick work gets several samples in a round.
const ROUND: Duration = Duration::from_millis(150);

/// A piece of work, and the least time that it has taken.
pub struct Timer {
    pub name: &'static str,
    /// Does the work, and returns how many times.
    work: Box<dyn FnMut() -> usize>,
    pub least_ns: f64,
}

impl Timer {
    pub fn new(name: &'static str, work: impl FnMut() -> usize + 'static) -> Self {
        Self {
            name,
            work: Box::new(work),
            least_ns: f64::INFINITY,
        }
    }

    fn sample(&mut self) {
        let start = Instant::now();
        let mut count = (self.work)();
        while start.elapsed() < SAMPLE {
            count += (self.work)();
        }
        self.least_ns = self
            .least_ns
            .min(start.elapsed().as_nanos() as f64 / count as f64);
    }
}

/// Samples each timer in turn, at least once.
pub fn round(timers: &mut [Timer]) {
    let start = Instant::now();
    while start.elapsed() < ROUND {
        timers.iter_mut().for_each(Timer::sample);
    }
}
