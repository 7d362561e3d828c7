//! The dense kernel in NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::layer::{BLOCK, Kernel, Pairs, ROUNDING, WEIGHT_SHIFT};
use crate::cpu::Neon;

impl Kernel for Neon {
    #[inline(always)]
    fn tile<const ROWS: usize, const BLOCKS: usize>(
        self,
        rows: [&[[i16; 2]]; ROWS],
        blocks: [&[Pairs]; BLOCKS],
        floor: i16,
    ) -> [[[i16; BLOCK]; BLOCKS]; ROWS] {
        let mut tile = [[[0; BLOCK]; BLOCKS]; ROWS];
        // One block at a time leaves enough registers for the sums.
        for (index, block) in blocks.into_iter().enumerate() {
            // SAFETY: the token proves NEON.
            let outputs = unsafe { block_outputs(rows, block, floor) };
            for row in 0..ROWS {
                tile[row][index] = outputs[row];
            }
        }
        tile
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn block_outputs<const ROWS: usize>(
    rows: [&[[i16; 2]]; ROWS],
    block: &[Pairs],
    floor: i16,
) -> [[i16; BLOCK]; ROWS] {
    // This lets the compiler drop the bounds checks below.
    assert!(rows.iter().all(|row| row.len() == block.len()));
    // A row's sums are two halves of eight outputs, each in two vectors.
    let mut sums = [[[vdupq_n_s32(ROUNDING); 2]; 2]; ROWS];
    for (pair, Pairs(weights)) in block.iter().enumerate() {
        for (half, weights) in weights.as_chunks::<16>().0.iter().enumerate() {
            // The load parts the weights for the pair's first input from those for its second.
            // SAFETY: it reads the 16 numbers of `weights`.
            let int16x8x2_t(first, second) = unsafe { vld2q_s16(weights.as_ptr()) };
            for row in 0..ROWS {
                let inputs = cast(vdup_n_s32(cast(rows[row][pair])));
                let [low, high] = &mut sums[row][half];
                *low = vmlal_lane_s16::<0>(*low, vget_low_s16(first), inputs);
                *low = vmlal_lane_s16::<1>(*low, vget_low_s16(second), inputs);
                *high = vmlal_high_lane_s16::<0>(*high, first, inputs);
                *high = vmlal_high_lane_s16::<1>(*high, second, inputs);
            }
        }
    }
    let narrow = |[low, high]: [int32x4_t; 2]| {
        let outputs = vqshrn_high_n_s32::<WEIGHT_SHIFT>(vqshrn_n_s32::<WEIGHT_SHIFT>(low), high);
        vmaxq_s16(outputs, vdupq_n_s16(floor))
    };
    sums.map(|halves| cast(halves.map(narrow)))
}
