//! The dense kernel on the 128-bit vectors that every CPU has.

use wide::{i16x8, i32x4};

use super::layer::{BLOCK, Kernel, Pairs, ROUNDING, WEIGHT_SHIFT};
use crate::cpu::Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn tile<const ROWS: usize, const BLOCKS: usize>(
        self,
        rows: [&[[i16; 2]]; ROWS],
        blocks: [&[Pairs]; BLOCKS],
        floor: i16,
    ) -> [[[i16; BLOCK]; BLOCKS]; ROWS] {
        rows.map(|row| blocks.map(|block| outputs(row, block, floor)))
    }
}

fn outputs(row: &[[i16; 2]], block: &[Pairs], floor: i16) -> [i16; BLOCK] {
    let mut sums = [i32x4::splat(ROUNDING); BLOCK / 4];
    for (&pair, weights) in row.iter().zip(block) {
        let inputs: i16x8 = bytemuck::cast(i32x4::splat(bytemuck::cast(pair)));
        for (sum, &weights) in sums.iter_mut().zip(weights.0.as_chunks().0) {
            *sum += inputs.dot(i16x8::from_array(weights));
        }
    }
    let sums: [i32; BLOCK] = bytemuck::cast(sums);
    sums.map(|sum| (sum >> WEIGHT_SHIFT).clamp(floor.into(), i16::MAX.into()) as i16)
}
