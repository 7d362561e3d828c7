//! The network in the 128-bit vectors that every CPU has: SSE2, NEON, or else plain loops.

use bytemuck::cast;
use wide::{i16x8, i32x4, u16x8};

use super::{
    EvalKernels, HIDDEN, Head, Inputs, Output, PADDED_ROWS, Row, SIDE_MAX, SIDES, SQUARE_SHIFT,
    WEIGHT_BITS, WIDTH,
};
use crate::cpu::Portable;

impl EvalKernels for Portable {
    #[inline(always)]
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
        let mut common = Sums::default();
        inputs.common_rows(|_, row| common = common.plus(&rows[row]));
        let mut pooled = [i16x8::ZERO; WIDTH / 8];
        for side in 0..SIDES {
            let mut sums = common;
            inputs.side_rows(side, |_, row| sums = sums.plus(&rows[row]));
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
        let output = |weights: Output| {
            let lanes = dot::<2>(cast(hidden), cast(weights.from_hidden))
                + dot(pooled, cast(weights.from_input));
            lanes.to_array().into_iter().fold(0, i32::wrapping_add)
        };
        [output(head.value), output(head.spread)]
    }
}

/// The vectors of one row.
const PARTS: usize = WIDTH / 16;

/// The sums of some rows' words, and of their high bytes.
#[derive(Clone, Copy, Default)]
struct Sums {
    words: [u16x8; PARTS],
    high: [u16x8; PARTS],
}

impl Sums {
    #[inline(always)]
    fn plus(mut self, row: &Row) -> Self {
        for (part, words) in cast::<_, [u16x8; PARTS]>(*row).into_iter().enumerate() {
            self.words[part] += words;
            self.high[part] += words >> 8;
        }
        self
    }

    /// The sums of a whole side's entries.
    #[inline(always)]
    fn entries(self) -> [i16x8; WIDTH / 8] {
        let mut low = self.words;
        for (low, high) in low.iter_mut().zip(self.high) {
            *low -= high << 8;
        }
        let raised: [i16x8; WIDTH / 8] = cast([low, self.high]);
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
