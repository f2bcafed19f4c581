use std::ops::Range;

/// How far a key's count has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub(super) next: u64,
    pub(super) end: u64,
}

impl Status {
    /// The first leaf not yet handed out. For a spent key, the end of its range.
    pub fn next(&self) -> u64 {
        self.next
    }

    /// How many leaves can still be reserved.
    pub fn remaining(&self) -> u64 {
        self.end - self.next
    }
}

/// Leaves that the store has durably counted as used. Those left when it is dropped are wasted.
///
/// It must not be duplicated by `fork` or by a snapshot of a virtual machine.
#[derive(Debug)]
#[must_use = "its leaves are already spent"]
pub(crate) struct Reservation {
    pub(super) leaves: Range<u64>,
}

impl Reservation {
    pub(crate) fn take(&mut self) -> Option<u64> {
        self.leaves.next()
    }

    pub(crate) fn left(&self) -> u64 {
        self.leaves.end - self.leaves.start
    }
}
