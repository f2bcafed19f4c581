//! Messages from readers, in constant memory.

use std::io::{self, Read, Seek, SeekFrom, Write};

use hashwood_core::{Absorb, Message};
use polyval::Polyval;
use polyval::universal_hash::UniversalHash;
use subtle::ConstantTimeEq;
use tempfile::SpooledTempFile;

use crate::{Error, Result, memory};

/// A multiple of POLYVAL's block that stays in the second-level cache.
const PIECE: usize = 64 << 10;

/// How much of a pipe is kept in memory before it goes to a temporary file.
const SPOOL_IN_MEMORY: usize = 1 << 20;

/// Reads to the end, in pieces of which only the last is short.
fn pieces(mut reader: impl Read, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut piece = Vec::with_capacity(PIECE);
    loop {
        piece.clear();
        let mut limited = reader.by_ref().take(PIECE as u64);
        limited.read_to_end(&mut piece).map_err(Error::Read)?;
        take(&piece)?;
        if piece.len() < PIECE {
            return Ok(());
        }
    }
}

/// A message whose failures say more than the core's errors can.
pub(crate) struct Streamed<F> {
    pass: F,
    failure: Option<Error>,
}

impl<F: FnMut(Absorb) -> Result<()>> Streamed<F> {
    /// Calls `work` with the message that `pass` reads. A `pass` that could give different bytes
    /// when it is called again must fail instead.
    fn run<R>(pass: F, work: impl FnOnce(&mut dyn Message) -> Result<R>) -> Result<R> {
        let failure = None;
        let mut message = Self { pass, failure };
        let result = work(&mut message);
        message.failure.map_or(result, Err)
    }
}

impl<F: FnMut(Absorb) -> Result<()>> Message for Streamed<F> {
    fn feed(&mut self, absorb: Absorb) -> hashwood_core::Result {
        (self.pass)(absorb).map_err(|error| {
            self.failure = Some(error);
            hashwood_core::Error::Io
        })
    }

    fn is_stable(&self) -> bool {
        true
    }
}

/// Calls `work` with a message that can be read once.
pub(crate) fn once<R>(
    reader: impl Read,
    work: impl FnOnce(&mut dyn Message) -> Result<R>,
) -> Result<R> {
    let mut reader = Some(reader);
    let pass = |absorb: Absorb| {
        let reader = reader.take().ok_or(Error::MessageChanged)?;
        pieces(reader, |piece| absorb(piece).map_err(Error::from_core))
    };
    Streamed::run(pass, work)
}

/// Calls `work` with a message that can be read again, from where `reader` stands now.
///
/// The passes are compared by a universal hash under a fresh secret key, which is many times
/// faster than a third pass of the scheme's hash. Even a change made on purpose slips through with
/// a chance below 2^-80 for a petabyte.
pub(crate) fn repeatable<R>(
    mut reader: impl Read + Seek,
    work: impl FnOnce(&mut dyn Message) -> Result<R>,
) -> Result<R> {
    let start = reader.stream_position().map_err(Error::Read)?;
    let mut key = polyval::Key::default();
    key.copy_from_slice(&memory::random(polyval::KEY_SIZE)?);
    let mut first = None;
    let pass = |absorb: Absorb| {
        reader.seek(SeekFrom::Start(start)).map_err(Error::Read)?;
        let (mut check, mut len) = (Polyval::new(&key), 0u64);
        pieces(&mut reader, |piece| {
            check.update_padded(piece);
            len += piece.len() as u64;
            absorb(piece).map_err(Error::from_core)
        })?;
        check.update_padded(&len.to_le_bytes());
        let tag = check.finalize();
        let same = first.get_or_insert(tag).ct_eq(&tag);
        bool::from(same).then_some(()).ok_or(Error::MessageChanged)
    };
    Streamed::run(pass, work)
}

/// Copies all of `reader` to memory or, if it is long, to a temporary file that has no name.
pub(crate) fn spool(reader: impl Read) -> Result<SpooledTempFile> {
    let mut copy = SpooledTempFile::new(SPOOL_IN_MEMORY);
    pieces(reader, |piece| copy.write_all(piece).map_err(Error::Spool))?;
    copy.rewind().map_err(Error::Spool)?;
    Ok(copy)
}

/// Whether `reader` can go back, which a `File` that is a pipe cannot.
pub(crate) fn can_seek(reader: &mut impl Seek) -> bool {
    !matches!(reader.stream_position(), Err(error) if error.kind() == io::ErrorKind::NotSeekable)
}
