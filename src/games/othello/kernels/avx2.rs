//! The kernels with one direction in each of four vector lanes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{BETWEEN, Kernels, RAYS, STEPS};
use crate::cpu::Avx2;
use crate::games::othello::{Board, Square};

impl Kernels for Avx2 {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        // SAFETY: the token proves AVX2.
        unsafe { moves(board) }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: the token proves AVX2.
        unsafe { flips(board, square) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(board: Board) -> u64 {
    let own = _mm256_set1_epi64x(board.own as i64);
    let between = _mm256_and_si256(_mm256_set1_epi64x(board.other as i64), cast(BETWEEN));
    let one = steps(1);
    let two = steps(2);

    // Grow runs of opposing discs from our own: by one, by one, then twice by two.
    let pairs_up = _mm256_and_si256(between, _mm256_sllv_epi64(between, one));
    let pairs_down = _mm256_srlv_epi64(pairs_up, one);
    let mut up = _mm256_and_si256(between, _mm256_sllv_epi64(own, one));
    let mut down = _mm256_and_si256(between, _mm256_srlv_epi64(own, one));
    up = _mm256_or_si256(up, _mm256_and_si256(between, _mm256_sllv_epi64(up, one)));
    down = _mm256_or_si256(down, _mm256_and_si256(between, _mm256_srlv_epi64(down, one)));
    for _ in 0..2 {
        up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, two)));
        down = _mm256_or_si256(down, _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, two)));
    }
    union(_mm256_or_si256(_mm256_sllv_epi64(up, one), _mm256_srlv_epi64(down, one))) & board.empty()
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(board: Board, square: Square) -> u64 {
    let own = _mm256_set1_epi64x(board.own as i64);
    let other = _mm256_set1_epi64x(board.other as i64);
    let rays = &RAYS[square.index()];

    // Upwards, a borrow marks each ray as far as its first square without an opposing disc.
    // That square must be ours.
    let ray: __m256i = cast(rays.higher);
    let stops = _mm256_andnot_si256(other, ray);
    let borrowed = _mm256_xor_si256(stops, _mm256_add_epi64(stops, _mm256_set1_epi64x(-1)));
    let reached = _mm256_and_si256(borrowed, ray);
    let run = _mm256_andnot_si256(own, reached);
    let higher = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, reached), run);

    // Downwards there is no such carry, so our discs are smeared over what lies behind them.
    // Our nearest disc must be nearer, and so a larger number, than any empty square.
    let ray: __m256i = cast(rays.lower);
    let anchors = _mm256_and_si256(own, ray);
    let mut behind = anchors;
    for distance in [1, 2, 4] {
        behind = _mm256_or_si256(behind, _mm256_srlv_epi64(behind, steps(distance)));
    }
    let gaps = _mm256_andnot_si256(_mm256_or_si256(own, other), ray);
    let anchored = _mm256_and_si256(ray, _mm256_cmpgt_epi64(anchors, gaps));
    union(_mm256_or_si256(higher, _mm256_andnot_si256(behind, anchored)))
}

#[inline(always)]
fn steps(distance: u64) -> __m256i {
    let [a, b, c, d] = STEPS;
    cast([a as u64 * distance, b as u64 * distance, c as u64 * distance, d as u64 * distance])
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn union(lanes: __m256i) -> u64 {
    let half = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
}
