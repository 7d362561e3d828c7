//! The guide's arithmetic on sixteen words at once. All CPU paths give the same bits.

use bytemuck::{Pod, Zeroable, cast};
use wide::{i8x16, i16x16};

use super::WIDTH;

/// The guide's units, or a row number for each of its patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Words(pub [i16; WIDTH]);

/// A row is kept in bytes, so that more of the rows stay in the cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Row(pub [i8; WIDTH]);

/// The methods' own bodies use the 128-bit vectors that every CPU has.
pub trait GuideKernels: Copy {
    /// The sums wrap round.
    #[inline(always)]
    fn add_words(self, first: Words, second: Words) -> Words {
        cast(cast::<_, i16x16>(first) + cast::<_, i16x16>(second))
    }

    #[inline(always)]
    fn widen(self, row: Row) -> Words {
        cast(i16x16::from_i8x16(cast::<_, i8x16>(row)))
    }

    /// The weighted sum of those `units` that are positive.
    #[inline(always)]
    fn weigh_positive(self, units: Words, weights: Words) -> i32 {
        cast::<_, i16x16>(units).max(i16x16::ZERO).dot(cast(weights)).reduce_add()
    }
}

impl GuideKernels for crate::cpu::Portable {}

#[cfg(target_arch = "aarch64")]
impl GuideKernels for crate::cpu::Neon {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;
    use crate::cpu::{Avx2, Avx512};

    /// Both tokens prove AVX2.
    trait HasAvx2: Copy {}
    impl HasAvx2 for Avx2 {}
    impl HasAvx2 for Avx512 {}

    impl<Token: HasAvx2> GuideKernels for Token {
        #[inline(always)]
        fn add_words(self, first: Words, second: Words) -> Words {
            // SAFETY: the token proves AVX2.
            cast(unsafe { _mm256_add_epi16(cast(first), cast(second)) })
        }

        #[inline(always)]
        fn widen(self, row: Row) -> Words {
            // SAFETY: the token proves AVX2.
            cast(unsafe { _mm256_cvtepi8_epi16(cast(row)) })
        }

        #[inline(always)]
        fn weigh_positive(self, units: Words, weights: Words) -> i32 {
            // SAFETY: the token proves AVX2.
            let products = unsafe {
                let positive = _mm256_max_epi16(cast(units), _mm256_setzero_si256());
                _mm256_madd_epi16(positive, cast(weights))
            };
            cast::<_, [i32; 8]>(products).into_iter().fold(0, i32::wrapping_add)
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cpu::{Cpu, Portable, with_token};
    use crate::random;

    fn output(cpu: impl GuideKernels, units: Words, row: Row, weights: Words) -> i32 {
        cpu.weigh_positive(cpu.add_words(units, cpu.widen(row)), weights)
    }

    #[test]
    fn every_path_gives_the_same_bits() {
        let mut rng = random::stream(43, 0);
        for _ in 0..1000 {
            let units = Words(rng.random());
            let row = Row(rng.random());
            let weights = Words(rng.random());
            let expected = output(Portable, units, row, weights);
            for cpu in Cpu::available() {
                assert_eq!(with_token!(cpu, token => output(token, units, row, weights)), expected);
            }
        }
    }
}
