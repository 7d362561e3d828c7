//! The network in AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{
    EvalKernels, Head, Inputs, Output, PADDED_ROWS, Row, SIDE_MAX, SIDES, SQUARE_SHIFT,
    WEIGHT_BITS, WIDTH,
};
use crate::cpu::Avx2;

impl EvalKernels for Avx2 {
    #[inline(always)]
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
        // SAFETY: the token proves AVX2.
        unsafe { forward(rows, head, inputs) }
    }
}

/// The vectors of one row.
const PARTS: usize = WIDTH / 32;
/// [`WIDTH`] numbers of 16 bits.
type Units = [__m256i; 2 * PARTS];

#[inline]
#[target_feature(enable = "avx2")]
fn forward(rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
    let zero = _mm256_setzero_si256();
    // The first half of the sums is that of whole words, and the second that of their high bytes.
    let add_row = |sums: &mut Units, row: &Row| {
        for (part, &words) in cast_ref::<_, [__m256i; PARTS]>(row).iter().enumerate() {
            sums[part] = _mm256_add_epi16(sums[part], words);
            sums[PARTS + part] =
                _mm256_add_epi16(sums[PARTS + part], _mm256_srli_epi16::<8>(words));
        }
    };
    let activate = |sum| {
        let positive = _mm256_subs_epu16(sum, _mm256_set1_epi16(Row::SIDE_OFFSET));
        let clipped = _mm256_min_epi16(positive, _mm256_set1_epi16(SIDE_MAX));
        _mm256_srli_epi16::<SQUARE_SHIFT>(_mm256_mullo_epi16(clipped, clipped))
    };

    let mut common: Units = [zero; _];
    inputs.common_rows(|_, row| add_row(&mut common, &rows[row]));
    let mut pooled: Units = [zero; _];
    for side in 0..SIDES {
        let mut sums = common;
        inputs.side_rows(side, |_, row| add_row(&mut sums, &rows[row]));
        for part in 0..PARTS {
            let high = sums[PARTS + part];
            let low = _mm256_sub_epi16(sums[part], _mm256_slli_epi16::<8>(high));
            pooled[part] = _mm256_add_epi16(pooled[part], activate(low));
            pooled[PARTS + part] = _mm256_add_epi16(pooled[PARTS + part], activate(high));
        }
    }

    let add_products = |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b));
    // Broadcasts from memory cost less than the shuffles that the compiler would use.
    let pairs: &[i32; WIDTH / 2] = std::hint::black_box(cast_ref(&pooled));
    let mut sums = [zero; 2];
    for (&pair, &weights) in pairs.iter().zip(&head.input_to_hidden) {
        let pair = _mm256_set1_epi32(pair);
        let weights: [__m256i; 2] = cast(weights);
        sums = [add_products(sums[0], pair, weights[0]), add_products(sums[1], pair, weights[1])];
    }
    let bias: [__m128i; 2] = cast(head.hidden_bias);
    let biased = |half: usize| {
        let sum = _mm256_srai_epi32::<WEIGHT_BITS>(sums[half]);
        _mm256_add_epi32(sum, _mm256_cvtepi16_epi32(bias[half]))
    };
    // Packing interleaves the halves, and the permutation puts them back in order.
    let packed =
        _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(biased(0), biased(1)));
    let hidden = _mm256_max_epi16(packed, zero);

    let output = |weights: &Output| {
        let mut sum = _mm256_madd_epi16(hidden, cast(weights.from_hidden));
        for (&units, weights) in pooled.iter().zip(cast::<_, Units>(weights.from_input)) {
            sum = add_products(sum, units, weights);
        }
        cast::<_, [i32; 8]>(sum).into_iter().fold(0, i32::wrapping_add)
    };
    [output(&head.value), output(&head.spread)]
}
