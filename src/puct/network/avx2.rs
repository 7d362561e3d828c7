//! The dense kernel on 256-bit vectors.

use std::arch::x86_64::*;

use super::layer::{BLOCK, Kernel, Pairs, ROUNDING, WEIGHT_SHIFT};
use crate::cpu::{Avx2, Avx512};

impl Kernel for Avx2 {
    #[inline(always)]
    fn tile<const ROWS: usize, const BLOCKS: usize>(
        self,
        rows: [&[[i16; 2]]; ROWS],
        blocks: [&[Pairs]; BLOCKS],
        floor: i16,
    ) -> [[[i16; BLOCK]; BLOCKS]; ROWS] {
        // SAFETY: the token proves that this CPU has AVX2.
        unsafe { tile(rows, blocks, floor) }
    }
}

/// A block is 256 bits wide on every path.
impl Kernel for Avx512 {
    #[inline(always)]
    fn tile<const ROWS: usize, const BLOCKS: usize>(
        self,
        rows: [&[[i16; 2]]; ROWS],
        blocks: [&[Pairs]; BLOCKS],
        floor: i16,
    ) -> [[[i16; BLOCK]; BLOCKS]; ROWS] {
        self.avx2().tile(rows, blocks, floor)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn tile<const ROWS: usize, const BLOCKS: usize>(
    rows: [&[[i16; 2]]; ROWS],
    blocks: [&[Pairs]; BLOCKS],
    floor: i16,
) -> [[[i16; BLOCK]; BLOCKS]; ROWS] {
    let pairs = rows[0].len();
    // This lets the compiler drop the bounds checks below.
    assert!(rows.iter().all(|row| row.len() == pairs) && blocks.iter().all(|b| b.len() == pairs));
    let mut sums = [[[_mm256_set1_epi32(ROUNDING); 2]; BLOCKS]; ROWS];
    for pair in 0..pairs {
        for row in 0..ROWS {
            let inputs = _mm256_set1_epi32(bytemuck::cast(rows[row][pair]));
            for block in 0..BLOCKS {
                let weights: [__m256i; 2] = bytemuck::cast(blocks[block][pair].0);
                for (sum, weights) in sums[row][block].iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(inputs, weights));
                }
            }
        }
    }
    let mut outputs = [[[0; BLOCK]; BLOCKS]; ROWS];
    for (output, &[low, high]) in outputs.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        let low = _mm256_srai_epi32::<WEIGHT_SHIFT>(low);
        let high = _mm256_srai_epi32::<WEIGHT_SHIFT>(high);
        // Packing works on each 128-bit half alone, and the permutation restores the order.
        let packed = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high));
        *output = bytemuck::cast(_mm256_max_epi16(packed, _mm256_set1_epi16(floor)));
    }
    outputs
}
