//! The discs as the side to move sees them.

use super::{Kernels, Move, Square};
use crate::cpu::Portable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    /// The discs of the side to move.
    pub own: u64,
    pub other: u64,
}

impl Board {
    pub const START: Self = Self { own: 0x0000_0008_1000_0000, other: 0x0000_0010_0800_0000 };

    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    /// The opponent's board after a disc on `square` has turned `flips`.
    #[inline(always)]
    pub fn after(self, square: Square, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own ^ flips ^ square.bit() }
    }

    #[inline(always)]
    pub fn after_pass(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The mover's margin in discs if the game ends here. Empty squares go to the winner.
    #[inline(always)]
    pub fn final_margin(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    /// The legal squares. Searches call the kernels themselves.
    pub fn moves(self) -> u64 {
        Portable.moves(self)
    }

    /// The board after a legal move.
    pub fn play(self, square: Square) -> Self {
        self.after(square, Portable.flips(self, square))
    }

    /// A number for the board, to tell its random choices from those of others.
    pub fn place(self) -> u64 {
        self.own ^ self.other.rotate_left(32)
    }

    pub fn is_over(self) -> bool {
        self.moves() == 0 && self.after_pass().moves() == 0
    }

    #[inline]
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        Self { own: symmetry.apply(self.own), other: symmetry.apply(self.other) }
    }

    /// The rotations and reflections that leave this board as it is. The first changes nothing.
    pub fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        Symmetry::all().filter(move |&symmetry| self.transformed(symmetry) == self)
    }

    /// `square`, and the squares that are the same move because the board is symmetric.
    pub fn mirror_images(self, square: Square) -> u64 {
        self.symmetries().fold(0, |set, symmetry| set | symmetry.apply(square.bit()))
    }

    /// All eight rotations and reflections, in the order of [`Symmetry::all`].
    #[inline(always)]
    pub fn images(self) -> [Self; 8] {
        // Each image is one cheap step from another.
        let flipped = |board: Self| board.transformed(Symmetry::FLIP);
        let mirrored = self.transformed(Symmetry::MIRROR);
        let transposed = self.transformed(Symmetry::TRANSPOSE);
        let turned = transposed.transformed(Symmetry::MIRROR);
        [
            self,
            mirrored,
            flipped(self),
            flipped(mirrored),
            transposed,
            flipped(transposed),
            turned,
            flipped(turned),
        ]
    }

    /// One board that stands for all eight rotations and reflections of this one.
    pub fn canonical(self) -> Self {
        self.images().into_iter().fold(self, Self::min)
    }
}

/// One of the eight rotations and reflections of the board.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const MIRROR: Self = Self(1);
    const FLIP: Self = Self(2);
    const TRANSPOSE: Self = Self(4);
    pub const ROTATIONS: [Self; 4] = [Self(0), Self(3), Self(5), Self(6)];

    /// The first changes nothing.
    pub fn nth(index: usize) -> Self {
        Self(index as u8 % 8)
    }

    /// One that turns `from` into `to`, which must be an image of it.
    pub fn between(from: Board, to: Board) -> Self {
        Self::all().find(|&symmetry| from.transformed(symmetry) == to).unwrap_or(Self(0))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn apply_to(self, played: Move) -> Move {
        match played {
            Move::Place(square) => Move::Place(Square::first(self.apply(square.bit()))),
            Move::Pass => Move::Pass,
        }
    }

    #[inline]
    pub fn apply(self, mut set: u64) -> u64 {
        if self.0 & 1 != 0 {
            set = set.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            set = set.swap_bytes();
        }
        if self.0 & 4 != 0 {
            set = transpose(set);
        }
        set
    }
}

/// Swaps rows with columns: first within blocks of 2 by 2, then of 4 by 4, then of 8 by 8.
#[inline]
fn transpose(mut set: u64) -> u64 {
    for (distance, upper_right) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differing = (set ^ (set >> distance)) & upper_right;
        set ^= differing | (differing << distance);
    }
    set
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::random_positions;

    #[test]
    fn the_rules_are_symmetric() {
        for position in random_positions(1, 50, 10..=50) {
            let board = position.board;
            for (symmetry, image) in Symmetry::all().zip(board.images()) {
                assert_eq!(image, board.transformed(symmetry));
                assert_eq!(image.moves(), symmetry.apply(board.moves()));
                assert!(image.canonical() == board.canonical() && board.canonical() <= image);
            }
        }
    }

    #[test]
    fn empty_squares_go_to_the_winner() {
        assert_eq!(Board { own: 0b111, other: 0b1000 }.final_margin(), 62);
        assert_eq!(Board { own: 0b1, other: 0b110 }.final_margin(), -62);
        assert_eq!(Board { own: 0b1, other: 0b100 }.final_margin(), 0);
    }
}
