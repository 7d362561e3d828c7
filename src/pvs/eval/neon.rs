//! The network in NEON.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::{cast, cast_ref};

use super::{
    EvalKernels, HIDDEN, Head, Inputs, Output, PADDED_ROWS, Row, SIDES, SQUARE_SHIFT, WEIGHT_BITS,
    WIDTH,
};
use crate::cpu::Neon;

impl EvalKernels for Neon {
    #[inline(always)]
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
        // SAFETY: the token proves NEON.
        unsafe { forward(rows, head, inputs) }
    }

    #[inline(always)]
    fn quadrant_counts(self, sets: [u64; 4]) -> [u16; SIDES] {
        // SAFETY: the token proves NEON.
        unsafe { quadrant_counts(sets) }
    }
}

/// Arm counts bits only in vectors, so sixteen counts at once cost little more than one.
#[inline]
#[target_feature(enable = "neon")]
fn quadrant_counts(sets: [u64; 4]) -> [u16; SIDES] {
    // A byte is one row of a set. Two pairwise additions sum up the four rows of a quadrant.
    let [first, second]: [uint8x16_t; 2] = cast(sets);
    let count = |columns: u8| {
        let mask = vdupq_n_u8(columns);
        vpaddq_u8(vcntq_u8(vandq_u8(first, mask)), vcntq_u8(vandq_u8(second, mask)))
    };
    let counts = vminq_u8(vpaddq_u8(count(0x0f), count(0xf0)), vdupq_n_u8(7));

    // The counts are in the order of left or right, set, and top or bottom. This puts them in the
    // order of the sides, each with its last set first.
    const ORDER: [u8; 16] = [6, 4, 2, 0, 14, 12, 10, 8, 15, 13, 11, 9, 7, 5, 3, 1];
    let bytes: uint16x8_t = cast(vqtbl1q_u8(counts, cast(ORDER)));

    // Neighbouring counts are joined into six bits, and neighbouring results into twelve.
    let pairs: uint32x4_t = cast(vandq_u16(vsraq_n_u16::<5>(bytes, bytes), vdupq_n_u16(0x3f)));
    cast(vmovn_u32(vsraq_n_u32::<10>(pairs, pairs)))
}

/// The vectors of one row.
const PARTS: usize = WIDTH / 16;
/// [`WIDTH`] numbers of 16 bits.
type Units = [int16x8_t; 2 * PARTS];

#[inline]
#[target_feature(enable = "neon")]
fn forward(rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2] {
    let pooled = pool_sides(rows, inputs);
    let hidden = hidden_layer(head, &pooled);
    [output(&head.value, &hidden, &pooled), output(&head.spread, &hidden, &pooled)]
}

#[inline]
#[target_feature(enable = "neon")]
fn pool_sides(rows: &[Row; PADDED_ROWS], inputs: &Inputs) -> Units {
    // The first half of the sums is that of whole words, and the second that of their high bytes.
    let add_row = |sums: &mut [uint16x8_t; 2 * PARTS], row: &Row| {
        let words = load(row);
        for part in 0..PARTS {
            sums[part] = vaddq_u16(sums[part], words[part]);
            sums[PARTS + part] = vsraq_n_u16::<8>(sums[PARTS + part], words[part]);
        }
    };
    // Narrowing to a byte clips the sum at both ends.
    const { assert!(super::SIDE_MAX == u8::MAX as i16) };
    let add_square = |total: &mut uint16x8_t, sum: uint16x8_t| {
        let clipped = vqmovun_s16(cast(sum));
        *total = vsraq_n_u16::<SQUARE_SHIFT>(*total, vmull_u8(clipped, clipped));
    };

    // The sums begin at minus the offsets that the rows bring, so that they end without them.
    let start = -Row::SIDE_OFFSET as u16;
    let mut common = [vdupq_n_u16(start); 2 * PARTS];
    common[..PARTS].fill(vdupq_n_u16(start.wrapping_add(start << 8)));
    inputs.common_rows(|_, row| add_row(&mut common, &rows[row]));

    let mut pooled = [vdupq_n_u16(0); 2 * PARTS];
    for side in 0..SIDES {
        let mut sums = common;
        inputs.side_rows(side, |_, row| add_row(&mut sums, &rows[row]));
        for part in 0..PARTS {
            let high = sums[PARTS + part];
            let low = vsubq_u16(sums[part], vshlq_n_u16::<8>(high));
            add_square(&mut pooled[part], low);
            add_square(&mut pooled[PARTS + part], high);
        }
    }
    cast(pooled)
}

#[inline]
#[target_feature(enable = "neon")]
fn hidden_layer(head: &Head, pooled: &Units) -> [int16x8_t; HIDDEN / 8] {
    // Each hidden unit has two lanes, one for either input of a pair.
    let mut sums = [[vdupq_n_s32(0); 2]; HIDDEN / 4];
    let pairs: &[i32; WIDTH / 2] = cast_ref(pooled);
    for (pair, &weights) in pairs.iter().zip(&head.input_to_hidden) {
        let pair = repeated(pair);
        let weights: [int16x8_t; HIDDEN / 4] = cast(weights);
        for ([low, high], weights) in sums.iter_mut().zip(weights) {
            *low = vmlal_s16(*low, vget_low_s16(weights), vget_low_s16(pair));
            *high = vmlal_high_s16(*high, weights, pair);
        }
    }

    let biases: [int16x4_t; HIDDEN / 4] = cast(head.hidden_bias);
    let unit = |part: usize| {
        let sum = vpaddq_s32(sums[part][0], sums[part][1]);
        vqmovn_s32(vaddw_s16(vshrq_n_s32::<WEIGHT_BITS>(sum), biases[part]))
    };
    [vcombine_s16(unit(0), unit(1)), vcombine_s16(unit(2), unit(3))]
        .map(|units| vmaxq_s16(units, vdupq_n_s16(0)))
}

#[inline]
#[target_feature(enable = "neon")]
fn output(weights: &Output, hidden: &[int16x8_t; HIDDEN / 8], pooled: &Units) -> i32 {
    let weights: [int16x8_t; (HIDDEN + WIDTH) / 8] = cast(*weights);
    let mut low = vdupq_n_s32(0);
    let mut high = vdupq_n_s32(0);
    for (&units, weights) in hidden.iter().chain(pooled).zip(weights) {
        low = vmlal_s16(low, vget_low_s16(units), vget_low_s16(weights));
        high = vmlal_high_s16(high, units, weights);
    }
    vaddvq_s32(vaddq_s32(low, high))
}

/// Loads a row from one address. The compiler would work out an address for each of its vectors.
#[inline(always)]
fn load(row: &Row) -> [uint16x8_t; PARTS] {
    let (first, second, third, fourth);
    // SAFETY: it reads the 64 bytes of the row, and writes only its outputs.
    unsafe {
        asm!(
            "ldp {0:q}, {1:q}, [{row}]",
            "ldp {2:q}, {3:q}, [{row}, #32]",
            out(vreg) first, out(vreg) second, out(vreg) third, out(vreg) fourth,
            row = in(reg) row,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    [first, second, third, fourth]
}

/// Loads a pair of inputs four times over. If the compiler saw that the vector's halves are equal,
/// it would keep only one, and move the upper half of every vector of weights to meet it.
#[inline(always)]
fn repeated(pair: &i32) -> int16x8_t {
    let pairs;
    // SAFETY: it reads the four bytes of the pair, and writes only its output.
    unsafe {
        asm!(
            "ld1r {{{0:v}.4s}}, [{pair}]",
            out(vreg) pairs,
            pair = in(reg) pair,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    pairs
}
