//! Lanes as plain arrays, as wide as AVX-512's. They run the wide logic on any processor, and
//! under emulators and checkers that lack AVX-512.

use core::array::from_fn;

use hashwood_core::hash::lanes::{Lanes, Word};

use crate::vector::{Chunk, Vector, chunk_words};

#[derive(Clone, Copy)]
pub(crate) struct Array<W, const N: usize>([W; N]);

impl<W: Word, const N: usize> Array<W, N> {
    pub(crate) fn zero() -> Self {
        Self([W::default(); N])
    }
}

macro_rules! each_lane {
    ($($name:ident)*; $($shift:ident)*) => {
        $(#[inline]
        fn $name(self, other: Self) -> Self {
            Self(from_fn(|i| self.0[i].$name(other.0[i])))
        })*
        $(#[inline]
        fn $shift(self, bits: u32) -> Self {
            Self(from_fn(|i| self.0[i].$shift(bits)))
        })*
    };
}

impl<W: Word, const N: usize> Lanes for Array<W, N> {
    type Word = W;
    const UNROLL: bool = false;

    #[inline]
    fn splat(self, word: W) -> Self {
        Self([word; N])
    }

    each_lane!(add xor or and and_not; shl shr);
}

impl<W: Word, const N: usize> Vector for Array<W, N> {
    const LANES: usize = N;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn load(self, values: &[u32]) -> Self {
        Self(from_fn(|i| values[i].into()))
    }

    #[inline(never)]
    fn swap_bytes(self) -> Self {
        let swap = |word: W| W::truncate(word.widen().swap_bytes() >> (64 - W::BITS));
        Self(self.0.map(swap))
    }

    #[inline(never)]
    fn join(mut self, chunk: impl Fn(usize) -> Chunk) -> Self {
        for (i, words) in self.0.chunks_mut(chunk_words::<Self>()).enumerate() {
            let chunk = u128::from_le_bytes(chunk(i));
            for (j, word) in (0..).zip(words) {
                *word = W::truncate((chunk >> (j * W::BITS)) as u64);
            }
        }
        self
    }

    #[inline(never)]
    fn split(self, mut put: impl FnMut(usize, Chunk)) {
        for (i, words) in self.0.chunks(chunk_words::<Self>()).enumerate() {
            let append = |chunk: u128, word: &W| chunk << W::BITS | u128::from(word.widen());
            put(i, words.iter().rfold(0, append).to_le_bytes());
        }
    }

    #[inline(never)]
    fn zip(self, other: Self) -> [Self; 2] {
        let words = chunk_words::<Self>();
        [0, words / 2].map(|half| {
            Self(from_fn(|i| {
                [&self, &other][i % 2].0[i / words * words + half + i % words / 2]
            }))
        })
    }
}
