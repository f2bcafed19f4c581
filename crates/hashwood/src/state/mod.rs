//! The count of a [`CountedKey`](crate::CountedKey)'s signatures.

/// The one store that may count a key's signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// The file beside the key.
    File,
    /// The PostgreSQL store with this identifier.
    Postgres([u8; 16]),
}
