//! AVX-512: sixteen 32-bit or eight 64-bit lanes, with rotates and three-input logic.

use core::arch::x86_64::*;

use hashwood_core::hash::lanes::Lanes;
use hashwood_core::hash::{Permutation, keccak};

use super::{Avx512, SWAP_32, SWAP_64, chunk, xmm};
use crate::vector::{Chunk, Vector, intrinsics};

macro_rules! lanes {
    ($name:ident($register:ty), $word:ty, $set1:ident $add:ident $shl:ident $shr:ident
     $rotr:ident $xor:ident $or:ident $and:ident $and_not:ident $logic:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name($register);

        impl $name {
            #[inline(always)]
            pub(super) fn zero(_: Avx512) -> Self {
                // SAFETY: zero bits are a valid register.
                Self(unsafe { core::mem::zeroed() })
            }
        }

        impl Lanes for $name {
            type Word = $word;

            // Constant counts become immediates. The numbers are truth tables.
            intrinsics! {
                splat(_x; word: $word) $set1(word as _);
                add(x, y) $add(x, y);
                xor(x, y) $xor(x, y);
                or(x, y) $or(x, y);
                and(x, y) $and(x, y);
                and_not(x, y) $and_not(x, y);
                shl(x; bits: u32) $shl(x, _mm_cvtsi32_si128(bits as i32));
                shr(x; bits: u32) $shr(x, _mm_cvtsi32_si128(bits as i32));
                rotr(x; bits: u32) $rotr(x, $set1(bits as _));
                xor3(x, y, z) $logic::<0x96>(x, y, z);
                ch(x, y, z) $logic::<0xca>(x, y, z);
                maj(x, y, z) $logic::<0xe8>(x, y, z);
                chi(x, y, z) $logic::<0xd2>(x, y, z);
            }
        }
    };
}

lanes!(U32x16(__m512i), u32, _mm512_set1_epi32 _mm512_add_epi32 _mm512_sll_epi32 _mm512_srl_epi32
    _mm512_rorv_epi32 _mm512_xor_si512 _mm512_or_si512 _mm512_and_si512 _mm512_andnot_si512
    _mm512_ternarylogic_epi32);
lanes!(U64x8(__m512i), u64, _mm512_set1_epi64 _mm512_add_epi64 _mm512_sll_epi64 _mm512_srl_epi64
    _mm512_rorv_epi64 _mm512_xor_si512 _mm512_or_si512 _mm512_and_si512 _mm512_andnot_si512
    _mm512_ternarylogic_epi64);
lanes!(U64x2(__m128i), u64, _mm_set1_epi64x _mm_add_epi64 _mm_sll_epi64 _mm_srl_epi64
    _mm_rorv_epi64 _mm_xor_si128 _mm_or_si128 _mm_and_si128 _mm_andnot_si128
    _mm_ternarylogic_epi64);

macro_rules! vector {
    ($name:ident, $lanes:literal, $swap:ident, $zip_low:ident $zip_high:ident,
     $values:ident => $load:expr) => {
        impl Vector for $name {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                Avx512(()).run(work)
            }

            intrinsics! {
                load(_x; $values: &[u32]) $load;
                swap_bytes(x) _mm512_shuffle_epi8(x, _mm512_broadcast_i32x4($swap));
                join(_x; at: impl Fn(usize) -> Chunk) {
                    let all = _mm512_castsi128_si512(xmm(at(0)));
                    let all = _mm512_inserti32x4::<1>(all, xmm(at(1)));
                    let all = _mm512_inserti32x4::<2>(all, xmm(at(2)));
                    _mm512_inserti32x4::<3>(all, xmm(at(3)))
                };
            }

            #[inline(always)]
            fn split(self, mut put: impl FnMut(usize, Chunk)) {
                // SAFETY: `self` proves AVX-512.
                unsafe {
                    put(0, chunk(_mm512_castsi512_si128(self.0)));
                    put(1, chunk(_mm512_extracti32x4_epi32::<1>(self.0)));
                    put(2, chunk(_mm512_extracti32x4_epi32::<2>(self.0)));
                    put(3, chunk(_mm512_extracti32x4_epi32::<3>(self.0)));
                }
            }

            #[inline(always)]
            fn zip(self, y: Self) -> [Self; 2] {
                // SAFETY: `self` proves AVX-512.
                unsafe { [Self($zip_low(self.0, y.0)), Self($zip_high(self.0, y.0))] }
            }
        }
    };
}

vector!(U32x16, 16, SWAP_32, _mm512_unpacklo_epi32 _mm512_unpackhi_epi32,
    values => _mm512_loadu_si512(values[..16].as_ptr().cast()));
vector!(U64x8, 8, SWAP_64, _mm512_unpacklo_epi64 _mm512_unpackhi_epi64,
    values => _mm512_cvtepu32_epi64(_mm256_loadu_si256(values[..8].as_ptr().cast())));

/// One stream in the low words of 128-bit registers: the whole state fits, and there is
/// three-input logic.
impl Permutation for Avx512 {
    fn permute(&self, state: &mut [u64; 25]) -> hashwood_core::Result {
        self.run(
            #[inline(always)]
            || {
                let mut lanes = [U64x2::zero(*self); 25];
                for i in 0..25 {
                    // SAFETY: SSE2 is part of x86-64.
                    lanes[i].0 = unsafe { _mm_cvtsi64_si128(state[i] as i64) };
                }
                keccak::permute(&mut lanes);
                for i in 0..25 {
                    // SAFETY: SSE2 is part of x86-64.
                    state[i] = unsafe { _mm_cvtsi128_si64(lanes[i].0) } as u64;
                }
            },
        );
        Ok(())
    }
}
