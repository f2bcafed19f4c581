//! NEON: four 32-bit or two 64-bit lanes.
//!
//! Where the SHA3 extension is enabled, the compiler turns this plain logic into its EOR3, RAX1,
//! XAR and BCAX.

use core::arch::aarch64::*;
use core::mem::transmute;

use hashwood_core::hash::lanes::Lanes;
use hashwood_core::hash::{Permutation, keccak};

use super::{SHA2, SHA3, Token, sha2};
use crate::vector::{Chunk, Vector, intrinsics};

macro_rules! vector {
    ($name:ident($register:ty), $word:ty, $lanes:literal, $level:ident => $sha2:path,
     $values:ident => $load:expr, $dup:ident $dup_signed:ident $add:ident $xor:ident $or:ident
     $and:ident $clear:ident $shift:ident $select:ident $reverse:ident $zip1:ident $zip2:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name<const LEVEL: u8>(pub(super) $register);

        impl<const LEVEL: u8> $name<LEVEL> {
            pub(super) fn zero(_: Token<LEVEL>) -> Self {
                // SAFETY: zero bits are a valid register.
                Self(unsafe { core::mem::zeroed() })
            }
        }

        impl<const LEVEL: u8> Lanes for $name<LEVEL> {
            type Word = $word;

            // Constant counts become immediates.
            intrinsics! {
                splat(_x; word: $word) $dup(word);
                add(x, y) $add(x, y);
                xor(x, y) $xor(x, y);
                or(x, y) $or(x, y);
                and(x, y) $and(x, y);
                and_not(x, y) $clear(y, x);
                shl(x; bits: u32) $shift(x, $dup_signed(bits as _));
                shr(x; bits: u32) $shift(x, $dup_signed(-(bits as i32) as _));
                ch(x, y, z) $select(x, y, z);
                maj(x, y, z) $select($xor(x, y), z, y);
            }
        }

        impl<const LEVEL: u8> Vector for $name<LEVEL> {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                Token::<LEVEL>(()).run(work)
            }

            // Each transmute is between 16-byte types in which any bits are valid.
            intrinsics! {
                load(_x; $values: &[u32]) $load;
                swap_bytes(x) transmute::<uint8x16_t, $register>($reverse(transmute::<$register, uint8x16_t>(x)));
                join(_x; at: impl Fn(usize) -> Chunk) transmute::<Chunk, $register>(at(0));
            }

            #[inline(always)]
            fn split(self, mut put: impl FnMut(usize, Chunk)) {
                // SAFETY: both are 16 bytes, and any bits are valid in either.
                put(0, unsafe { transmute::<$register, Chunk>(self.0) });
            }

            #[inline(always)]
            fn zip(self, y: Self) -> [Self; 2] {
                // SAFETY: NEON is part of this target.
                unsafe { [Self($zip1(self.0, y.0)), Self($zip2(self.0, y.0))] }
            }

            #[inline(always)]
            fn sha2(state: &mut [Self; 8], block: [Self; 16]) {
                if LEVEL >= $level {
                    // SAFETY: the values prove this level, which has the instructions.
                    unsafe { $sha2(state, block) }
                } else {
                    hashwood_core::hash::sha2::compress(state, block);
                }
            }
        }
    };
}

vector!(U32x4(uint32x4_t), u32, 4, SHA2 => sha2::sha256,
    values => vld1q_u32(values[..4].as_ptr()), vdupq_n_u32 vdupq_n_s32 vaddq_u32 veorq_u32
    vorrq_u32 vandq_u32 vbicq_u32 vshlq_u32 vbslq_u32 vrev32q_u8 vzip1q_u32 vzip2q_u32);
vector!(U64x2(uint64x2_t), u64, 2, SHA3 => sha2::sha512,
    values => vmovl_u32(vld1_u32(values[..2].as_ptr())), vdupq_n_u64 vdupq_n_s64 vaddq_u64 veorq_u64
    vorrq_u64 vandq_u64 vbicq_u64 vshlq_u64 vbslq_u64 vrev64q_u8 vzip1q_u64 vzip2q_u64);

/// One stream, in both lanes.
impl Permutation for U64x2<SHA3> {
    fn permute(&self, state: &mut [u64; 25]) -> hashwood_core::Result {
        self.run(
            #[inline(always)]
            || {
                let mut lanes = [*self; 25];
                for i in 0..25 {
                    lanes[i] = self.splat(state[i]);
                }
                keccak::permute(&mut lanes);
                for i in 0..25 {
                    // SAFETY: NEON is part of this target.
                    state[i] = unsafe { vgetq_lane_u64::<0>(lanes[i].0) };
                }
            },
        );
        Ok(())
    }
}
