//! AVX2: eight 32-bit or four 64-bit lanes.

use core::arch::x86_64::*;

use hashwood_core::hash::lanes::Lanes;

use super::{Avx2, SWAP_32, SWAP_64, chunk, xmm};
use crate::vector::{Chunk, Vector, intrinsics};

macro_rules! vector {
    ($name:ident, $word:ty, $lanes:literal, $swap:ident, $load:expr,
     $set1:ident $add:ident $shl:ident $shr:ident $zip_low:ident $zip_high:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name(__m256i);

        impl $name {
            pub(super) fn zero(_: Avx2) -> Self {
                // SAFETY: zero bits are a valid register.
                Self(unsafe { core::mem::zeroed() })
            }
        }

        impl Lanes for $name {
            type Word = $word;

            // Constant counts become immediates.
            intrinsics! {
                splat(_x; word: $word) $set1(word as _);
                add(x, y) $add(x, y);
                xor(x, y) _mm256_xor_si256(x, y);
                or(x, y) _mm256_or_si256(x, y);
                and(x, y) _mm256_and_si256(x, y);
                and_not(x, y) _mm256_andnot_si256(x, y);
                shl(x; bits: u32) $shl(x, _mm_cvtsi32_si128(bits as i32));
                shr(x; bits: u32) $shr(x, _mm_cvtsi32_si128(bits as i32));
            }
        }

        impl Vector for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                Avx2(()).run(work)
            }

            intrinsics! {
                load(_x; values: &[u32]) $load(values[..$lanes].as_ptr());
                swap_bytes(x) _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256($swap));
                join(_x; at: impl Fn(usize) -> Chunk) _mm256_set_m128i(xmm(at(1)), xmm(at(0)));
            }

            #[inline(always)]
            fn split(self, mut put: impl FnMut(usize, Chunk)) {
                // SAFETY: `self` proves AVX2.
                unsafe {
                    put(0, chunk(_mm256_castsi256_si128(self.0)));
                    put(1, chunk(_mm256_extracti128_si256::<1>(self.0)));
                }
            }

            #[inline(always)]
            fn zip(self, y: Self) -> [Self; 2] {
                // SAFETY: `self` proves AVX2.
                unsafe { [Self($zip_low(self.0, y.0)), Self($zip_high(self.0, y.0))] }
            }
        }
    };
}

#[inline]
#[target_feature(enable = "avx2")]
unsafe fn load_32(eight: *const u32) -> __m256i {
    // SAFETY: the caller's pointer leads to eight values.
    unsafe { _mm256_loadu_si256(eight.cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
unsafe fn load_64(four: *const u32) -> __m256i {
    // SAFETY: the caller's pointer leads to four values.
    _mm256_cvtepu32_epi64(unsafe { _mm_loadu_si128(four.cast()) })
}

vector!(U32x8, u32, 8, SWAP_32, load_32, _mm256_set1_epi32 _mm256_add_epi32
    _mm256_sll_epi32 _mm256_srl_epi32 _mm256_unpacklo_epi32 _mm256_unpackhi_epi32);
vector!(U64x4, u64, 4, SWAP_64, load_64, _mm256_set1_epi64x _mm256_add_epi64
    _mm256_sll_epi64 _mm256_srl_epi64 _mm256_unpacklo_epi64 _mm256_unpackhi_epi64);
