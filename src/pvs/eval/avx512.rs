//! The network in AVX-512, where a row is one vector.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{
    EvalKernels, Head, Inputs, Output, PADDED_ROWS, Row, SIDE_MAX, SIDES, SQUARE_SHIFT,
    WEIGHT_BITS, WIDTH,
};
use crate::cpu::Avx512;

impl EvalKernels for Avx512 {
    #[inline(always)]
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
        // SAFETY: the token proves these features.
        unsafe { forward(rows, head, inputs) }
    }
}

/// [`WIDTH`] numbers of 16 bits.
type Units = [__m512i; 2];
/// The hidden layer is summed in this many parts, so that no product waits for the one before.
const CHAINS: usize = 4;

#[inline]
#[target_feature(enable = "avx2,avx512f,avx512bw,avx512vl,avx512vnni")]
fn forward(rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
    let zero = _mm512_setzero_si512();
    let add_row = |[words, high]: &mut Units, row: Row| {
        *words = _mm512_add_epi16(*words, cast(row));
        *high = _mm512_add_epi16(*high, _mm512_srli_epi16::<8>(cast(row)));
    };
    let activate = |sum| {
        let positive = _mm512_subs_epu16(sum, _mm512_set1_epi16(Row::SIDE_OFFSET));
        let clipped = _mm512_min_epi16(positive, _mm512_set1_epi16(SIDE_MAX));
        _mm512_srli_epi16::<{ SQUARE_SHIFT as u32 }>(_mm512_mullo_epi16(clipped, clipped))
    };

    let mut common: Units = [zero; _];
    inputs.common_rows(|_, row| add_row(&mut common, rows[row]));
    let mut pooled: Units = [zero; _];
    for side in 0..SIDES {
        let mut sums = common;
        inputs.side_rows(side, |_, row| add_row(&mut sums, rows[row]));
        let [words, high] = sums;
        let low = _mm512_sub_epi16(words, _mm512_slli_epi16::<8>(high));
        pooled[0] = _mm512_add_epi16(pooled[0], activate(low));
        pooled[1] = _mm512_add_epi16(pooled[1], activate(high));
    }

    // Broadcasts from memory cost less than the shuffles that the compiler would use.
    let pairs: &[i32; WIDTH / 2] = std::hint::black_box(cast_ref(&pooled));
    let mut chains = [zero; CHAINS];
    let weights = head.input_to_hidden.as_chunks::<CHAINS>().0;
    for (pairs, weights) in pairs.as_chunks::<CHAINS>().0.iter().zip(weights) {
        for (chain, sum) in chains.iter_mut().enumerate() {
            *sum = _mm512_dpwssd_epi32(*sum, _mm512_set1_epi32(pairs[chain]), cast(weights[chain]));
        }
    }
    let [a, b, c, d] = chains;
    let sums = _mm512_add_epi32(_mm512_add_epi32(a, b), _mm512_add_epi32(c, d));
    let biased = _mm512_add_epi32(
        _mm512_srai_epi32::<{ WEIGHT_BITS as u32 }>(sums),
        _mm512_cvtepi16_epi32(cast(head.hidden_bias)),
    );
    let hidden = _mm256_max_epi16(_mm512_cvtsepi32_epi16(biased), _mm256_setzero_si256());

    let output = |weights: &Output| {
        let [low, high]: Units = cast(weights.from_input);
        let direct = _mm512_dpwssd_epi32(_mm512_madd_epi16(pooled[0], low), pooled[1], high);
        let deep = _mm256_madd_epi16(hidden, cast(weights.from_hidden));
        _mm512_reduce_add_epi32(_mm512_add_epi32(direct, _mm512_zextsi256_si512(deep)))
    };
    [output(&head.value), output(&head.spread)]
}
