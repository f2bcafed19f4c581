/// The result of everything in this crate.
pub type Result<T = ()> = core::result::Result<T, Error>;

/// Why an operation failed. After any error, discard whatever it wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The signature does not belong to this key and message, or has the wrong length.
    #[error("the signature is not valid")]
    InvalidSignature,
    /// The numbers do not make a parameter set.
    #[error("the parameters are impossible or past their limits")]
    Parameters,
    /// A key, seed, randomizer or digest has the wrong length for its parameter set.
    #[error("a key, seed or digest has the wrong length")]
    Length,
    /// The context is longer than 255 bytes.
    #[error("the context is longer than 255 bytes")]
    ContextTooLong,
    /// The private key's seeds do not lead to its root.
    #[error("the private key is damaged")]
    DamagedKey,
    /// The key has no leaf with this index.
    #[error("the key has made all its signatures")]
    Spent,
    /// The message was different the second time it was read.
    #[error("the message changed while it was being signed")]
    MessageChanged,
    /// The scratch memory is smaller than the parameter set asks for.
    #[error("the scratch memory is too small")]
    Scratch,
    /// A message, source or sink failed.
    #[error("reading or writing failed")]
    Io,
    /// The hash engine failed, or was given a request that does not suit it.
    #[error("the hash engine failed")]
    Engine,
}

impl Error {
    /// Fails with `self` unless `condition` holds.
    #[doc(hidden)]
    #[inline]
    pub const fn unless(self, condition: bool) -> Result {
        if condition { Ok(()) } else { Err(self) }
    }
}
