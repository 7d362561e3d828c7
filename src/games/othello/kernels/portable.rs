//! The kernels in plain 64-bit arithmetic.

use super::{BETWEEN, Kernels, RAYS, STEPS};
use crate::cpu::Portable;
use crate::games::othello::{Board, Square};

impl Kernels for Portable {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        let mut moves = 0;
        for direction in 0..4 {
            // Grow runs of opposing discs from our own: by one, by one, then twice by two.
            let step = STEPS[direction];
            let between = board.other & BETWEEN[direction];
            let pairs_up = between & between << step;
            let pairs_down = between & between >> step;
            let mut up = between & board.own << step;
            let mut down = between & board.own >> step;
            up |= between & up << step;
            down |= between & down >> step;
            for _ in 0..2 {
                up |= pairs_up & up << (2 * step);
                down |= pairs_down & down >> (2 * step);
            }
            moves |= up << step | down >> step;
        }
        moves & board.empty()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        let mut flips = 0;
        for direction in 0..4 {
            // On each ray, the nearest square without an opposing disc must hold one of ours.
            let ray = rays.higher[direction];
            let stops = ray & !board.other;
            let anchor = stops & stops.wrapping_neg() & board.own;
            flips |= ray & anchor.saturating_sub(1);

            let ray = rays.lower[direction];
            let nearest = 1 << (ray & !board.other | 1).ilog2();
            let anchor: u64 = nearest & ray & board.own;
            flips |= ray & anchor.wrapping_neg() << 1;
        }
        flips
    }
}
