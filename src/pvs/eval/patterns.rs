//! The patterns that the evaluation reads, and their incremental update.
//!
//! A pattern is a shape laid on one side of the board. Its index is a number in base 3 with a digit
//! for each square: 0 if empty, 1 for the mover, 2 for the opponent.

use crate::games::othello::{Board, Square, squares};
use crate::pvs::shapes;

/// The shapes, as they lie on the top side. The other three sides are rotations, and share the weights.
const SHAPES: [&str; 12] = [
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b1 c1 d1 a2 b2 c2 d2",
    "e1 f1 g1 h1 e2 f2 g2 h2",
    "c1 d1 e1 f1 c2 d2 e2 f2",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7 h1",
    "c1 d2 e3 f4 g5 h6 g2 f3 g3",
    "d1 e2 f3 g4 h5 e1 f2 g3 h4",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
];
pub const SIDES: usize = 4;
pub const PATTERNS_PER_SIDE: usize = SHAPES.len();
const PATTERNS: usize = SIDES * PATTERNS_PER_SIDE;

/// How many indices a shape has.
pub const fn indices(shape: usize) -> usize {
    shapes::indices(SHAPES[shape])
}

/// The index of every pattern, side by side, as one player sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct View(pub [u16; PATTERNS]);

/// What a digit 1 on each square adds to each index. The last entry, for no square, is zero.
static PLACE_VALUES: [View; 65] = {
    let mut values = [View([0; PATTERNS]); 65];
    let by_square = shapes::place_values(&SHAPES);
    let mut square = 0;
    while square < 64 {
        values[square] = View(by_square[square]);
        square += 1;
    }
    values
};

impl View {
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        let other = Self::of_discs(board.other);
        Self::of_discs(board.own).plus(&other).plus(&other)
    }

    /// The indices if `discs` were digits 1 and all else empty.
    #[inline(always)]
    fn of_discs(mut discs: u64) -> Self {
        // Most moves flip four discs or fewer. Adding zeros costs less than a mispredicted loop.
        let mut sum = Self([0; PATTERNS]);
        for _ in 0..4 {
            sum = sum.plus(&PLACE_VALUES[discs.trailing_zeros() as usize]);
            discs &= discs.wrapping_sub(1);
        }
        for square in squares(discs) {
            sum = sum.plus(&PLACE_VALUES[square.index()]);
        }
        sum
    }

    #[inline(always)]
    fn plus(mut self, other: &Self) -> Self {
        for pattern in 0..PATTERNS {
            self.0[pattern] = self.0[pattern].wrapping_add(other.0[pattern]);
        }
        self
    }

    #[inline(always)]
    fn minus(mut self, other: &Self) -> Self {
        for pattern in 0..PATTERNS {
            self.0[pattern] = self.0[pattern].wrapping_sub(other.0[pattern]);
        }
        self
    }
}

/// Both players' views, so that a move is a few vector additions and a pass is a swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Views {
    pub own: View,
    other: View,
}

impl Views {
    pub fn of(board: Board) -> Self {
        Self { own: View::of(board), other: View::of(board.after_pass()) }
    }

    #[inline(always)]
    pub fn after(&self, square: Square, flips: u64) -> Self {
        let placed = &PLACE_VALUES[square.index()];
        let flipped = View::of_discs(flips);
        Self {
            own: self.other.plus(placed).plus(placed).plus(&flipped),
            other: self.own.plus(placed).minus(&flipped),
        }
    }

    #[inline(always)]
    pub fn after_pass(&self) -> Self {
        Self { own: self.other, other: self.own }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Move;
    use crate::games::othello::testing::random_game;
    use crate::random;

    #[test]
    fn updates_agree_with_a_fresh_reading() {
        for index in 0..50 {
            let mut views = Views::of(Board::START);
            for &(before, played) in random_game(&mut random::stream(6, index), 0).plies() {
                let after = before.after(played).board;
                views = match played {
                    Move::Place(square) => views.after(square, before.board.other ^ after.own),
                    Move::Pass => views.after_pass(),
                };
                assert_eq!(views, Views::of(after));
            }
        }
    }

    #[test]
    fn a_board_of_twos_has_each_shapes_last_index() {
        let View(last) = View::of(Board { own: 0, other: u64::MAX });
        for (pattern, index) in last.into_iter().enumerate() {
            let shape = pattern % PATTERNS_PER_SIDE;
            assert_eq!(usize::from(index) + 1, indices(shape));
        }
    }
}
