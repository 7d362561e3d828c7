//! The kernels with AVX-512's masks and leading-zero counts, still a direction to a lane.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::union;
use super::{Kernels, RAYS};
use crate::cpu::Avx512;
use crate::games::othello::{Board, Square};

impl Kernels for Avx512 {
    /// The compiler joins the logic of AVX2's steps into three-way instructions.
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        self.avx2().moves(board)
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: the token proves these features.
        unsafe { flips(board, square) }
    }
}

#[inline]
#[target_feature(enable = "avx2,avx512f,avx512cd,avx512vl")]
fn flips(board: Board, square: Square) -> u64 {
    let own = _mm256_set1_epi64x(board.own as i64);
    let other = _mm256_set1_epi64x(board.other as i64);
    let all = _mm256_set1_epi64x(-1);
    let rays = &RAYS[square.index()];

    // Each ray is marked as far as its first square without an opposing disc, which must be ours.
    let ray: __m256i = cast(rays.higher);
    let stops = _mm256_andnot_si256(other, ray);
    let reached = _mm256_and_si256(_mm256_xor_si256(stops, _mm256_add_epi64(stops, all)), ray);
    let higher = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reached, own), reached, other);

    let ray: __m256i = cast(rays.lower);
    let distance = _mm256_lzcnt_epi64(_mm256_andnot_si256(other, ray));
    let beyond = _mm256_srlv_epi64(_mm256_set1_epi64x(i64::MAX), distance);
    let reached = _mm256_andnot_si256(beyond, ray);
    let anchored = _mm256_test_epi64_mask(reached, own);
    union(_mm256_mask_or_epi64(higher, anchored, higher, _mm256_and_si256(reached, other)))
}
