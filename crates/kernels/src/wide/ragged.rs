//! Keeps lanes full while chains of different lengths are walked.
//!
//! This is McNaughton's wrap-around rule, which is optimal and needs no sorting. Lay the chains
//! end to end and cut that tape into one equal piece for each lane, no shorter than the longest
//! chain. A chain that is cut starts at once in the later lane and finishes last in the earlier
//! one; the two parts cannot overlap in time. The lengths come from a public digest.

use core::ops::Range;

use hashwood_core::engine::{Kind, Runs};

use super::jobs::MAX_LANES;
use super::{ChainLanes, Jobs};

/// The sum and the greatest of the lengths of some chains.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub(super) total: usize,
    pub(super) longest: usize,
}

impl Load {
    pub(super) fn of(lengths: impl Iterator<Item = u8>) -> Self {
        lengths.fold(Self::default(), |load, len| Self {
            total: load.total + usize::from(len),
            longest: load.longest.max(len.into()),
        })
    }
}

/// Takes each chain through its `span` of positions. `load` is not empty.
pub(super) fn walk(
    kernel: &dyn ChainLanes,
    n: usize,
    chains: Runs,
    span: impl Fn(usize) -> Range<u8>,
    load: Load,
    nodes: &mut [u8],
) {
    let time = load.longest.max(load.total.div_ceil(kernel.lanes()));
    let mut jobs = Jobs::new();
    // For each lane: its chain, and when it leaves that chain.
    let (mut chain, mut until) = ([0; MAX_LANES], [0; MAX_LANES]);
    let assign = |jobs: &mut Jobs, lane: usize, job: usize, position: usize, now: usize| {
        jobs.set(lane, &chains.get(job));
        jobs.step[lane] = position.wrapping_sub(now) as u32;
        jobs.slots[lane] = (job * n) as u32;
    };

    let mut tape = 0;
    for job in 0..chains.count() {
        tape += span(job).len();
        let lane = jobs.count;
        if tape > lane * time {
            assign(&mut jobs, lane, job, span(job).start.into(), 0);
            (chain[lane], until[lane]) = (job, tape - lane * time);
            jobs.count += 1;
        }
    }

    let mut now = 0;
    while let Some(&next) = until[..jobs.count].iter().min() {
        kernel.advance(Kind::OneTime, &jobs, None, now as u32..next as u32, nodes);
        now = next;
        if now == time {
            return;
        }
        let mut free = 0u32;
        for (lane, &until) in until[..jobs.count].iter().enumerate() {
            free |= u32::from(until == now) << lane;
        }
        while free != 0 {
            let lane = free.trailing_zeros() as usize;
            free &= free - 1;
            match (chain[lane] + 1..chains.count()).find(|&job| !span(job).is_empty()) {
                Some(job) => {
                    let steps = span(job).len().min(time - now);
                    assign(
                        &mut jobs,
                        lane,
                        job,
                        usize::from(span(job).end) - steps,
                        now,
                    );
                    (chain[lane], until[lane]) = (job, now + steps);
                }
                // Only the last lane reaches the end of the tape.
                None => jobs.count -= 1,
            }
        }
    }
}
