//! The files that belong to a counted key without being one.

use crate::counted::cache;

/// A file that hashwood keeps for a counted key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Companion {
    /// A count of used leaves: `KEY.state`, or its high-water mark.
    State,
    /// The tree nodes in `KEY.cache`.
    Cache,
}

impl Companion {
    /// What the file that starts with `head` claims to be. Only its key can tell if it is intact.
    pub fn of(head: &[u8]) -> Option<Self> {
        let magic: [(&[u8], _); 3] = [
            (b"hashwood state\0", Self::State),
            (b"hashwood marks\0", Self::State),
            (cache::MAGIC, Self::Cache),
        ];
        let found = magic.into_iter().find(|row| head.starts_with(row.0));
        found.map(|row| row.1)
    }

    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::State => "the state of a key",
            Self::Cache => "the cache of a key",
        }
    }
}
