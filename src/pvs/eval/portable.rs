//! The network in the 128-bit vectors that every CPU has: SSE2, NEON, or else plain loops.

use bytemuck::cast;
use wide::{i16x8, i32x4, u16x8};

use super::{
    EvalKernels, HIDDEN, Head, Inputs, PADDED_ROWS, PATTERNS_PER_SIDE, Row, SIDE_MAX, SIDES,
    SQUARE_SHIFT, WEIGHT_BITS, WIDTH,
};
use crate::cpu::Portable;

impl EvalKernels for Portable {
    #[inline(always)]
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: Inputs) -> i32 {
        let [first, second] = inputs.common_rows();
        let common = Sums::default().plus(&rows[first]).plus(&rows[second]);
        let mut pooled = [i16x8::ZERO; WIDTH / 8];
        for side in 0..SIDES {
            let mut sums = common;
            for shape in 0..PATTERNS_PER_SIDE {
                sums = sums.plus(&rows[inputs.pattern_row(side, shape)]);
            }
            for (pooled, sum) in pooled.iter_mut().zip(sums.entries()) {
                let clipped: u16x8 = cast(sum.max(i16x8::ZERO).min(i16x8::splat(SIDE_MAX)));
                *pooled += cast::<_, i16x8>((clipped * clipped) >> SQUARE_SHIFT);
            }
        }

        let mut sums = [i32x4::ZERO; HIDDEN / 4];
        for (pair, &weights) in
            cast::<_, [i32; WIDTH / 2]>(pooled).into_iter().zip(&head.input_to_hidden)
        {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [i16x8; HIDDEN / 4]>(weights)) {
                *sum += weights.dot(cast(i32x4::splat(pair)));
            }
        }
        let sums: [i32; HIDDEN] = cast(sums);
        let hidden: [i16; HIDDEN] = std::array::from_fn(|unit| {
            let sum = (sums[unit] >> WEIGHT_BITS) + i32::from(head.hidden_bias[unit]);
            sum.clamp(0, i16::MAX.into()) as i16
        });
        let output = dot::<2>(cast(hidden), cast(head.hidden_to_output))
            + dot(pooled, cast(head.input_to_output));
        output.to_array().into_iter().fold(0, i32::wrapping_add)
    }
}

/// The sums of some rows' words, and of their high bytes.
#[derive(Clone, Copy, Default)]
struct Sums {
    words: [u16x8; 2],
    high: [u16x8; 2],
}

impl Sums {
    #[inline(always)]
    fn plus(mut self, row: &Row) -> Self {
        for (half, words) in cast::<_, [u16x8; 2]>(*row).into_iter().enumerate() {
            self.words[half] += words;
            self.high[half] += words >> 8;
        }
        self
    }

    /// The sums of a whole side's entries.
    #[inline(always)]
    fn entries(self) -> [i16x8; WIDTH / 8] {
        let low = |half: usize| self.words[half] - (self.high[half] << 8);
        let raised: [i16x8; WIDTH / 8] = cast([low(0), low(1), self.high[0], self.high[1]]);
        raised.map(|sum| sum - i16x8::splat(Row::SIDE_OFFSET))
    }
}

#[inline(always)]
fn dot<const N: usize>(units: [i16x8; N], weights: [i16x8; N]) -> i32x4 {
    units
        .into_iter()
        .zip(weights)
        .fold(i32x4::ZERO, |sum, (units, weights)| sum + units.dot(weights))
}
