//! Leaf counts, the standard check of a move generator.

use super::{Board, Kernels, squares};
use crate::cpu::enter;

/// The leaves of the game tree at `depth`. A pass is a ply, and a finished game is a leaf.
pub fn perft<K: Kernels>(cpu: K, board: Board, depth: u32) -> u64 {
    enter!(cpu, {
        if depth == 0 {
            return 1;
        }
        let moves = cpu.moves(board);
        if moves == 0 {
            let passed = board.after_pass();
            return if cpu.moves(passed) == 0 { 1 } else { perft(cpu, passed, depth - 1) };
        }
        if depth == 1 {
            return u64::from(moves.count_ones());
        }
        let mut leaves = 0;
        for square in squares(moves) {
            leaves += perft(cpu, board.after(square, cpu.flips(board, square)), depth - 1);
        }
        leaves
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{Cpu, with_token};

    #[test]
    fn published_counts_hold_on_every_path() {
        for cpu in Cpu::available() {
            for (depth, leaves) in [(0, 1), (1, 4), (6, 8200), (9, 3_005_288), (10, 24_571_284)] {
                assert_eq!(with_token!(cpu, token => perft(token, Board::START, depth)), leaves);
            }
        }
    }
}
