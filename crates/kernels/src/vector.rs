//! What a kernel needs from an instruction set, beyond the arithmetic of [`Lanes`].

use hashwood_core::hash::lanes::{Lanes, Word};
use hashwood_core::hash::sha2;

/// Sixteen bytes: one lane's piece of a node, or one part of a register.
pub(crate) type Chunk = [u8; 16];

/// A register of words. A value proves that the processor has the type's instructions, so the
/// only way to get the first one is from a CPU token.
pub(crate) trait Vector: Lanes + Sync {
    const LANES: usize;

    /// Calls `work` with this type's instructions enabled. Mark it `#[inline(always)]`, or its
    /// intrinsics become function calls.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Loads and zero-extends the first `LANES` of `values`.
    fn load(self, values: &[u32]) -> Self;

    fn swap_bytes(self) -> Self;

    /// Joins `chunk(0)`, `chunk(1)` and so on.
    fn join(self, chunk: impl Fn(usize) -> Chunk) -> Self;

    fn split(self, put: impl FnMut(usize, Chunk));

    /// Interleaves the words of the low halves of each chunk, and those of the high halves.
    fn zip(self, other: Self) -> [Self; 2];

    /// SHA-256 or SHA-512 in each lane. Types with instructions for that override it.
    #[inline(always)]
    fn sha2(state: &mut [Self; 8], block: [Self; 16]) {
        sha2::compress(state, block);
    }

    /// `value` in every lane.
    #[inline(always)]
    fn constant(self, value: u64) -> Self {
        self.splat(Self::Word::truncate(value))
    }
}

/// The words in a chunk: four or two.
pub(crate) const fn chunk_words<V: Vector>() -> usize {
    16 / V::Word::BYTES
}

/// Transposes the chunks of the first [`chunk_words`] registers as square matrices.
#[inline(always)]
pub(crate) fn transpose<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    if chunk_words::<V>() == 2 {
        let [a, b] = a.zip(b);
        return [a, b, c, d];
    }
    let ([ac_low, ac_high], [bd_low, bd_high]) = (a.zip(c), b.zip(d));
    let ([a, b], [c, d]) = (ac_low.zip(bd_low), ac_high.zip(bd_high));
    [a, b, c, d]
}

/// Two registers as one, so that two independent hashes hide each other's latency.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(x86_engines, aarch64_engines)), allow(dead_code))]
pub(crate) struct Pair<V>(pub(crate) V, pub(crate) V);

macro_rules! both {
    ($($name:ident($($vector:ident),*; $($scalar:ident: $type:ty),*))*) => {$(
        #[inline(always)]
        fn $name(self, $($vector: Self,)* $($scalar: $type),*) -> Self {
            Self(self.0.$name($($vector.0,)* $($scalar),*), self.1.$name($($vector.1,)* $($scalar),*))
        }
    )*};
}

impl<V: Vector> Lanes for Pair<V> {
    type Word = V::Word;
    const UNROLL: bool = V::UNROLL;
    const BULKY: bool = true;

    both! {
        splat(; word: V::Word) shl(; bits: u32) shr(; bits: u32) rotr(; bits: u32)
        add(y;) xor(y;) or(y;) and(y;) and_not(y;) xor3(y, z;) ch(y, z;) maj(y, z;) chi(y, z;)
    }
}

impl<V: Vector> Vector for Pair<V> {
    const LANES: usize = 2 * V::LANES;

    both!(swap_bytes(;));

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.run(work)
    }

    #[inline(always)]
    fn load(self, values: &[u32]) -> Self {
        Self(self.0.load(values), self.0.load(&values[V::LANES..]))
    }

    #[inline(always)]
    fn join(self, chunk: impl Fn(usize) -> Chunk) -> Self {
        let half = V::LANES / chunk_words::<V>();
        Self(self.0.join(&chunk), self.0.join(|i| chunk(half + i)))
    }

    #[inline(always)]
    fn split(self, mut put: impl FnMut(usize, Chunk)) {
        let half = V::LANES / chunk_words::<V>();
        self.0.split(&mut put);
        self.1.split(|i, chunk| put(half + i, chunk));
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        let (front, back) = (self.0.zip(other.0), self.1.zip(other.1));
        [Self(front[0], back[0]), Self(front[1], back[1])]
    }
}

/// Writes methods that are one expression of intrinsics on the register in a newtype.
#[allow(unused_macros, reason = "not every architecture has intrinsics")]
macro_rules! intrinsics {
    ($($name:ident($x:ident $(, $vector:ident)* $(; $scalar:ident: $type:ty)?) $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $vector: Self)* $(, $scalar: $type)?) -> Self {
            let ($x, $($vector),*) = (self.0, $($vector.0),*);
            // SAFETY: `self` proves that the CPU has the instructions. Any pointer that `body`
            // reads comes from a slice that it has cut to the length read.
            Self(unsafe { $body })
        }
    )*};
}

#[allow(unused_imports, reason = "not every architecture has intrinsics")]
pub(crate) use intrinsics;
