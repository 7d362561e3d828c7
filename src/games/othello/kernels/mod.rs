//! Move generation and flipping, once for each CPU path.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lines;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

pub(super) use lines::flips_in_line;
pub use lines::{column_bits, last_flips};

use super::{Board, Square};
use crate::cpu::Token;

pub trait Kernels: Token {
    /// The squares where the mover may play.
    fn moves(self, board: Board) -> u64;

    /// The discs that a move on the empty `square` would turn: none if it is illegal.
    fn flips(self, board: Board, square: Square) -> u64;
}

/// The bit distance of one step across, down, and along each diagonal.
const STEPS: [u32; 4] = [1, 8, 7, 9];
/// For each direction, the squares that can lie between two others.
const BETWEEN: [u64; 4] =
    [0x7e7e_7e7e_7e7e_7e7e, 0x00ff_ffff_ffff_ff00, 0x007e_7e7e_7e7e_7e00, 0x007e_7e7e_7e7e_7e00];

/// The squares seen from one square, by direction.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Rays {
    higher: [u64; 4],
    lower: [u64; 4],
}

static RAYS: [Rays; 64] = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
    let mut rays = [Rays { higher: [0; 4], lower: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let square = index / 4;
        let direction = index % 4;
        let (right, down) = DIRECTIONS[direction];
        rays[square].higher[direction] = ray(square as i32, right, down);
        rays[square].lower[direction] = ray(square as i32, -right, -down);
        index += 1;
    }
    rays
};

const fn ray(from: i32, right: i32, down: i32) -> u64 {
    let mut column = from % 8 + right;
    let mut row = from / 8 + down;
    let mut seen = 0;
    while 0 <= column && column < 8 && 0 <= row && row < 8 {
        seen |= 1 << (row * 8 + column);
        column += right;
        row += down;
    }
    seen
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cpu::{Cpu, with_token};
    use crate::games::othello::squares;
    use crate::random;

    /// The flips of a move, found square by square as the rules describe it.
    fn walk(board: Board, from: Square) -> u64 {
        let mut flips = 0;
        for (right, down) in (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down))) {
            let step = |n: i32| {
                let column = from.column() as i32 + n * right;
                let row = from.row() as i32 + n * down;
                Square::at(column as u8, row as u8).map_or(0, Square::bit)
            };
            let run: Vec<u64> = (1..).map(step).take_while(|bit| bit & board.other != 0).collect();
            if step(run.len() as i32 + 1) & board.own != 0 {
                flips |= run.iter().sum::<u64>();
            }
        }
        flips
    }

    #[test]
    fn every_path_follows_the_rules_on_arbitrary_boards() {
        let mut rng = random::stream(4, 0);
        for round in 0..3000 {
            let [a, b, c, d]: [u64; 4] = rng.random();
            let taken = [a & b, a, a | b][round % 3];
            let own = [c, c & d][round % 2];
            let board = Board { own: taken & own, other: taken & !own };
            for cpu in Cpu::available() {
                let mut moves = 0;
                for square in squares(board.empty()) {
                    let flips = with_token!(cpu, token => token.flips(board, square));
                    assert_eq!(flips, walk(board, square));
                    moves |= if flips == 0 { 0 } else { square.bit() };
                }
                assert_eq!(with_token!(cpu, token => token.moves(board)), moves);
            }
        }
    }

    #[test]
    fn the_last_move_is_counted_without_being_played() {
        let mut rng = random::stream(5, 0);
        for square in (0..200).flat_map(|_| squares(u64::MAX)) {
            let own = rng.random::<u64>() & rng.random::<u64>() & !square.bit();
            let board = Board { own, other: !own ^ square.bit() };
            let count = |board| walk(board, square).count_ones() as i32;
            assert_eq!(last_flips(own, square), (count(board), count(board.after_pass())));
        }
    }
}
