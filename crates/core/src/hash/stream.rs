//! Padding and buffering for one stream of bytes. Not a stable interface.

use zeroize::optimization_barrier;

use super::lanes::Word;
use super::{Compression, Permutation};
use crate::engine::Feed;
use crate::{Error, Result};

/// A hash of one stream of bytes.
pub trait Hasher {
    /// Appends `bytes`.
    fn update(&mut self, bytes: &[u8]) -> Result;

    /// Writes the front of the digest, and wipes the input. The hasher is then used up.
    fn finish(&mut self, out: &mut [u8]) -> Result;

    /// Appends all of `feed`, and finishes.
    fn digest(&mut self, feed: Feed, out: &mut [u8]) -> Result {
        feed(&mut |bytes| self.update(bytes))?;
        self.finish(out)
    }
}

/// SHA-256 or SHA-512.
#[derive(Clone)]
pub struct Sha2<W: Word, C> {
    compression: C,
    state: [W; 8],
    /// The unfinished block, zero past its end.
    block: W::Block,
    len: u64,
}

impl<W: Word, C: Compression<W>> Sha2<W, C> {
    const BLOCK: usize = 16 * W::BYTES;

    /// A hasher with no input yet.
    #[inline]
    pub fn new(compression: C) -> Self {
        Self::resume(compression, W::IV, 0)
    }

    /// A hasher that has reached `state` after `blocks` whole blocks.
    #[inline]
    pub fn resume(compression: C, state: [W; 8], blocks: u64) -> Self {
        Self {
            compression,
            state,
            block: W::ZERO_BLOCK,
            len: blocks * Self::BLOCK as u64,
        }
    }

    #[inline]
    fn used(&self) -> usize {
        self.len as usize % Self::BLOCK
    }

    #[inline]
    fn flush(&mut self) -> Result {
        let block = core::slice::from_ref(&self.block);
        let result = self.compression.compress(&mut self.state, block);
        self.block = W::ZERO_BLOCK;
        result
    }
}

impl<W: Word, C: Compression<W>> Hasher for Sha2<W, C> {
    #[inline]
    fn update(&mut self, mut bytes: &[u8]) -> Result {
        let used = self.used();
        self.len += bytes.len() as u64;
        if bytes.len() < Self::BLOCK - used {
            self.block.as_mut()[used..][..bytes.len()].copy_from_slice(bytes);
            return Ok(());
        }
        if used > 0 {
            let front;
            (front, bytes) = bytes.split_at(Self::BLOCK - used);
            self.block.as_mut()[used..].copy_from_slice(front);
            self.flush()?;
        }
        let (blocks, rest) = W::blocks(bytes);
        self.block.as_mut()[..rest.len()].copy_from_slice(rest);
        self.compression.compress(&mut self.state, blocks)
    }

    #[inline]
    fn finish(&mut self, out: &mut [u8]) -> Result {
        Error::Engine.unless(out.len() <= 8 * W::BYTES)?;
        let used = self.used();
        self.block.as_mut()[used] = 0x80;
        if used >= 14 * W::BYTES {
            self.flush()?;
        }
        self.block.as_mut()[Self::BLOCK - 8..].copy_from_slice(&(self.len << 3).to_be_bytes());
        self.flush()?;
        W::write(&self.state, &mut self.block);
        crate::engine::copy_node(out, &self.block.as_ref()[..out.len()]);
        (self.block, self.state) = (W::ZERO_BLOCK, W::IV);
        optimization_barrier(self);
        Ok(())
    }
}

/// SHAKE with a rate of `WORDS`, for up to one block of output.
#[derive(Clone)]
pub struct Shake<P, const WORDS: usize> {
    permutation: P,
    state: [u64; 25],
    used: usize,
}

impl<P: Permutation, const WORDS: usize> Shake<P, WORDS> {
    const RATE: usize = 8 * WORDS;

    /// A hasher with no input yet.
    #[inline]
    pub fn new(permutation: P) -> Self {
        Self {
            permutation,
            state: [0; 25],
            used: 0,
        }
    }

    #[inline]
    fn xor_byte(&mut self, at: usize, byte: u8) {
        self.state[at / 8] ^= u64::from(byte) << (at % 8 * 8);
    }
}

impl<P: Permutation, const WORDS: usize> Hasher for Shake<P, WORDS> {
    #[inline]
    fn update(&mut self, mut bytes: &[u8]) -> Result {
        while let Some((&byte, rest)) = bytes.split_first() {
            if self.used.is_multiple_of(8) && bytes.len() >= 8 {
                let words = self.state[self.used / 8..WORDS].iter_mut();
                let words = words.zip(bytes.as_chunks().0);
                let taken = 8 * words.len();
                words.for_each(|(word, bytes)| *word ^= u64::from_le_bytes(*bytes));
                (self.used, bytes) = (self.used + taken, &bytes[taken..]);
            } else {
                self.xor_byte(self.used, byte);
                (self.used, bytes) = (self.used + 1, rest);
            }
            if self.used == Self::RATE {
                self.used = 0;
                self.permutation.permute(&mut self.state)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn finish(&mut self, out: &mut [u8]) -> Result {
        Error::Engine.unless(out.len() <= Self::RATE)?;
        self.xor_byte(self.used, 0x1f);
        self.xor_byte(Self::RATE - 1, 0x80);
        self.permutation.permute(&mut self.state)?;
        let (words, rest) = out.as_chunks_mut();
        rest.copy_from_slice(&self.state[words.len()].to_le_bytes()[..rest.len()]);
        for (bytes, word) in words.iter_mut().zip(&self.state) {
            *bytes = word.to_le_bytes();
        }
        self.state = [0; 25];
        optimization_barrier(self);
        Ok(())
    }
}
