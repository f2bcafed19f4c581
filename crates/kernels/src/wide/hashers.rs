//! Hashes of equally long messages, one in each lane, for all that is not a chain.

use hashwood_core::hash::keccak::{self, SHAKE256_RATE};
use hashwood_core::hash::lanes::{UNROLL, Word};
use hashwood_core::unroll;

use super::jobs::{Endian, Node};
use super::rows::{Rows, Slots};
use crate::vector::{Vector, chunk_words};

/// The one copy of SHA-2 for each vector type, beside those inlined into chains.
#[inline(never)]
pub(crate) fn compress<V: Vector>(state: &mut [V; 8], block: &[V; 16]) {
    block[0].run(
        #[inline(always)]
        || V::sha2(state, *block),
    );
}

/// The same for Keccak.
#[inline(never)]
pub(crate) fn permute<V: Vector<Word = u64>>(state: &mut [V; 25]) {
    let zero = state[0];
    zero.run(
        #[inline(always)]
        || keccak::permute(state),
    );
}

pub(crate) trait Hasher<V: Vector> {
    const ENDIAN: Endian;

    /// Appends one word in each lane.
    fn push(&mut self, word: V);

    fn finish(&mut self) -> &Node<V>;

    /// Appends the node at each lane's slot.
    #[inline(always)]
    fn absorb_node<const N: usize>(&mut self, zero: V, bytes: &[u8], slots: &Slots) {
        let node = Self::ENDIAN.load(zero, N, bytes, slots);
        unroll!(UNROLL, i in [0 1 2 3 4 5 6 7] {
            if i < N / V::Word::BYTES {
                self.push(node[i]);
            }
        });
    }

    /// Appends `len` bytes from each lane's slot. `len` is a multiple of 8, and at least 16.
    #[inline(always)]
    fn absorb(&mut self, zero: V, bytes: &[u8], slots: &Slots, len: usize) {
        let (from, mut done) = (Rows::new(bytes, &slots[..V::LANES], len), 0);
        while done < len {
            let offset = done.min(len - 16);
            let words = Self::ENDIAN.load_chunk(zero, &from, offset);
            for i in 0..chunk_words::<V>() {
                if offset + i * V::Word::BYTES >= done {
                    self.push(words[i]);
                }
            }
            done += 16;
        }
    }
}

/// SHA-2 of a message whose header ends two bytes short of a word, as a 22-byte one does.
pub(crate) struct SkewedSha2<V> {
    state: [V; 8],
    block: [V; 16],
    /// The unfinished word.
    carry: V,
    words: usize,
}

impl<V: Vector> SkewedSha2<V> {
    /// Starts from `state` after `blocks` blocks. `header` has 22 bytes as six 32-bit words.
    #[inline(always)]
    pub(crate) fn new(state: &[V::Word; 8], blocks: usize, header: [V; 6]) -> Self {
        let any = header[0];
        let mut hasher = Self {
            state: [any; 8],
            block: [any; 16],
            carry: header[5],
            words: 16 * blocks + 22 / V::Word::BYTES,
        };
        for i in 0..8 {
            hasher.state[i] = any.splat(state[i]);
        }
        if V::Word::BITS == 32 {
            hasher.block[..5].copy_from_slice(&header[..5]);
        } else {
            for i in 0..3 {
                let low = header[2 * i + 1].and(any.constant(u32::MAX.into()));
                hasher.block[i] = header[2 * i].shl(32).or(low);
            }
            hasher.carry = hasher.block[2];
        }
        hasher
    }

    #[inline(always)]
    fn emit(&mut self, word: V) {
        self.block[self.words % 16] = word;
        self.words += 1;
        if self.words.is_multiple_of(16) {
            // Lending copies lets the optimiser keep track of `self` across the call.
            let (mut state, block) = (self.state, self.block);
            compress(&mut state, &block);
            self.state = state;
        }
    }
}

impl<V: Vector> Hasher<V> for SkewedSha2<V> {
    const ENDIAN: Endian = Endian::Big;

    #[inline(always)]
    fn push(&mut self, word: V) {
        let whole = self.carry.or(word.shr(V::Word::BITS - 16));
        self.carry = word.shl(16);
        self.emit(whole);
    }

    #[inline(always)]
    fn finish(&mut self) -> &Node<V> {
        let any = self.carry;
        let bits = (self.words as u64 + 1) * u64::from(V::Word::BITS) - 16;
        self.emit(any.or(any.constant(0x8000)));
        // The length takes two words, so at least one zero comes before its low word.
        self.emit(any.constant(0));
        while self.words % 16 != 15 {
            self.block[self.words % 16] = any.constant(0);
            self.words += 1;
        }
        self.emit(any.constant(bits));
        &self.state
    }
}

/// SHAKE256 of whole words.
pub(crate) struct Shake256<V> {
    state: [V; 25],
    used: usize,
}

impl<V: Vector<Word = u64>> Shake256<V> {
    #[inline(always)]
    pub(crate) fn new(zero: V) -> Self {
        Self {
            state: [zero; 25],
            used: 0,
        }
    }

    #[inline(always)]
    fn permute(&mut self) {
        let mut state = self.state;
        permute(&mut state);
        self.state = state;
    }
}

/// Adds SHAKE256's padding after `used` words.
#[inline(always)]
pub(crate) fn pad<V: Vector<Word = u64>>(state: &mut [V; 25], used: usize) {
    let (any, last) = (state[0], SHAKE256_RATE - 1);
    state[used] = state[used].xor(any.splat(0x1f));
    state[last] = state[last].xor(any.splat(0x80 << 56));
}

impl<V: Vector<Word = u64>> Hasher<V> for Shake256<V> {
    const ENDIAN: Endian = Endian::Little;

    #[inline(always)]
    fn push(&mut self, word: V) {
        self.state[self.used] = self.state[self.used].xor(word);
        self.used += 1;
        if self.used == SHAKE256_RATE {
            self.used = 0;
            self.permute();
        }
    }

    #[inline(always)]
    fn finish(&mut self) -> &Node<V> {
        pad(&mut self.state, self.used);
        self.permute();
        &self.state.as_chunks().0[0]
    }
}
