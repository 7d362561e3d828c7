//! The kernels in NEON, with the board in one lane and the board turned by 180 degrees in the other.
//!
//! Turning the board reverses its bits, so both lanes only ever look towards higher squares. That is
//! the direction in which a carry runs.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{BETWEEN, Kernels, RAYS};
use crate::cpu::Neon;
use crate::games::othello::{Board, Square};

impl Kernels for Neon {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        // SAFETY: the token proves NEON.
        unsafe { moves(board) }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        // SAFETY: the token proves NEON.
        unsafe { flips(board, square) }
    }
}

/// For each square and direction, the ray to higher squares on the board and on the turned board.
static RAY_PAIRS: [[uint64x2_t; 4]; 64] = {
    let mut pairs = [[[0_u64; 2]; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let square = index / 4;
        let direction = index % 4;
        pairs[square][direction] =
            [RAYS[square].higher[direction], RAYS[63 - square].higher[direction]];
        index += 1;
    }
    // SAFETY: a vector is two numbers of 64 bits.
    unsafe { std::mem::transmute(pairs) }
};

#[inline]
#[target_feature(enable = "neon")]
fn moves(board: Board) -> u64 {
    let own = both_ways(board.own);
    let other = both_ways(board.other);
    // This leaves out columns a and h, so that no run goes round the side of the board.
    let inner = vandq_u64(other, vdupq_n_u64(BETWEEN[0]));

    // Along a row, a carry runs through the opposing discs and stops on the square behind them.
    let across = vaddq_u64(inner, vandq_u64(inner, vshlq_n_u64::<1>(own)));
    let down = behind_runs::<8, 16>(own, other);
    let rising = behind_runs::<7, 14>(own, inner);
    let falling = behind_runs::<9, 18>(own, inner);
    union(vorrq_u64(vorrq_u64(across, down), vorrq_u64(rising, falling))) & board.empty()
}

/// The squares one step behind each run of `other` that begins beside a disc of `own`.
#[inline]
#[target_feature(enable = "neon")]
fn behind_runs<const STEP: i32, const TWO_STEPS: i32>(
    own: uint64x2_t,
    other: uint64x2_t,
) -> uint64x2_t {
    // Our discs spread over the opposing ones, by one step and then three times by two. One select
    // does for an AND and an OR, since a square that has been reached is reached again each time.
    let pairs = vandq_u64(other, vshlq_n_u64::<STEP>(other));
    let mut reached = vbslq_u64(other, vshlq_n_u64::<STEP>(own), own);
    for _ in 0..3 {
        reached = vbslq_u64(pairs, vshlq_n_u64::<TWO_STEPS>(reached), reached);
    }
    vshlq_n_u64::<STEP>(vandq_u64(reached, other))
}

#[inline]
#[target_feature(enable = "neon")]
fn flips(board: Board, square: Square) -> u64 {
    let own = both_ways(board.own);
    let other = both_ways(board.other);
    let mut flips = vdupq_n_u64(0);
    for ray in RAY_PAIRS[square.index()] {
        // The ray's first square without an opposing disc must be ours. Negating keeps that bit and
        // inverts all higher ones, which clears our other discs on the ray.
        let stops = vbicq_u64(ray, other);
        let negated = cast(vnegq_s64(cast(stops)));
        let anchor = vandq_u64(vandq_u64(negated, stops), own);
        let below_anchor = vqsubq_u64(anchor, vdupq_n_u64(1));
        flips = vbslq_u64(ray, below_anchor, flips);
    }
    union(flips)
}

#[inline]
#[target_feature(enable = "neon")]
fn both_ways(discs: u64) -> uint64x2_t {
    vcombine_u64(vcreate_u64(discs), vcreate_u64(discs.reverse_bits()))
}

/// Turns the second lane back, and joins it with the first.
#[inline]
#[target_feature(enable = "neon")]
fn union(lanes: uint64x2_t) -> u64 {
    vgetq_lane_u64::<0>(lanes) | vgetq_lane_u64::<1>(lanes).reverse_bits()
}
