//! The network in AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{
    EvalKernels, Head, Inputs, PADDED_ROWS, PATTERNS_PER_SIDE, Row, SIDE_MAX, SIDES, SQUARE_SHIFT,
    WEIGHT_BITS, WIDTH,
};
use crate::cpu::Avx2;

impl EvalKernels for Avx2 {
    #[inline(always)]
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: Inputs) -> i32 {
        // SAFETY: the token proves AVX2.
        unsafe { forward(rows, head, inputs) }
    }
}

/// 32 numbers of 16 bits, or 16 of 32 bits.
type Wide = [__m256i; 2];

#[inline]
#[target_feature(enable = "avx2")]
fn forward(rows: &[Row; PADDED_ROWS], head: &Head, inputs: Inputs) -> i32 {
    let zero = _mm256_setzero_si256();
    let plus = |a: Wide, b: Wide| [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])];
    let activate = |sum| {
        let positive = _mm256_subs_epu16(sum, _mm256_set1_epi16(Row::SIDE_OFFSET));
        let clipped = _mm256_min_epi16(positive, _mm256_set1_epi16(SIDE_MAX));
        _mm256_srli_epi16::<SQUARE_SHIFT>(_mm256_mullo_epi16(clipped, clipped))
    };

    let add_row = |sums: Wide, row: Row| plus(sums, [cast(row), _mm256_srli_epi16::<8>(cast(row))]);

    let [first, second] = inputs.common_rows();
    let common = add_row(add_row([zero; 2], rows[first]), rows[second]);
    let mut pooled = [zero; 2];
    for side in 0..SIDES {
        let mut sums = common;
        for shape in 0..PATTERNS_PER_SIDE {
            sums = add_row(sums, rows[inputs.pattern_row(side, shape)]);
        }
        let [words, high] = sums;
        let low = _mm256_sub_epi16(words, _mm256_slli_epi16::<8>(high));
        pooled = plus(pooled, [activate(low), activate(high)]);
    }

    let add_products = |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b));
    let pairs: [i32; WIDTH / 2] = cast(pooled);
    let mut sums = [zero; 2];
    for (&pair, &weights) in pairs.iter().zip(&head.input_to_hidden) {
        let (pair, weights): (_, Wide) = (_mm256_set1_epi32(pair), cast(weights));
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

    let direct: Wide = cast(head.input_to_output);
    let output = add_products(_mm256_madd_epi16(pooled[0], direct[0]), pooled[1], direct[1]);
    let output: [i32; 8] = cast(add_products(output, hidden, cast(head.hidden_to_output)));
    output.into_iter().fold(0, i32::wrapping_add)
}
