//! What version 2 adds to the features: the empty regions, the opponent's moves and the edges.

use arrayvec::ArrayVec;

use super::{MOVE_FEATURES, around, count, describe_move, risky};
use crate::games::features::Row;
use crate::games::othello::{Board, CORNERS, Square, Symmetry, squares, stable_discs};

pub const GLOBALS: usize = 18;
/// They follow those of a move.
pub const SLOT_FEATURES: usize = 38;
/// The squares of the first row, and the two inside its corners.
const EDGE: [u8; 10] = [0, 1, 2, 3, 4, 5, 6, 7, 9, 14];
/// Its moves are counted in these parts.
const EDGE_PARTS: [u64; 6] = [0x01, 0x02, 0x0c, 0x30, 0x40, 0x80];

pub struct Survey {
    /// The board as the mover has it, and as the opponent would.
    sides: [Board; 2],
    moves: [u64; 2],
    /// The sets of empty squares that touch each other.
    regions: ArrayVec<u64, 16>,
}

impl Survey {
    pub fn of(board: Board) -> Self {
        let mut regions = ArrayVec::new();
        let mut left = board.empty();
        while left != 0 {
            let mut region = Square::first(left).bit();
            while around(region) & left != region {
                region = around(region) & left;
            }
            regions.push(region);
            left ^= region;
        }
        let sides = [board, board.after_pass()];
        Self { sides, moves: sides.map(Board::moves), regions }
    }

    pub fn globals(&self, globals: &mut Vec<i16>) {
        let mut row = Row::<GLOBALS>::new();
        for (side, board) in self.sides.into_iter().enumerate() {
            let private = self.moves[side] & !self.moves[1 - side];
            row.number(count(stable_discs(board.own, board.other)), 16);
            row.number(count(private), 4);
            row.number(count(private & !risky(board)), 4);
            row.number(count(self.moves[side] & CORNERS), 1);
            row.number(count(around(board.own) & board.empty()), 12);
        }
        // The regions by their parity, and by who may move there.
        let mut kinds = [0u8; 8];
        for &region in &self.regions {
            let [own, other] = self.moves.map(|moves| usize::from(moves & region != 0));
            kinds[usize::from(count(region) % 2) * 4 + own * 2 + other] += 1;
        }
        kinds.into_iter().for_each(|regions| row.number(regions, 2));
        row.append_to(globals);
    }

    /// The rest of the slot of a move by `side`.
    pub fn finish_move(&self, side: usize, square: Square, slots: &mut Vec<i16>) {
        let region = self.regions.iter().copied().find(|region| region & square.bit() != 0);
        let region = region.unwrap_or(0);
        let rivals = self.moves[1 - side];
        let mut row = Row::<SLOT_FEATURES>::new();
        row.flag(side == 1);
        row.flag(count(region) % 2 == 1);
        row.flag(count(region) <= 3);
        row.flag(rivals & square.bit() == 0);
        row.flag(rivals & region == 0);
        row.skip(SLOT_FEATURES - row.filled);
        row.append_to(slots);
    }

    /// The slots that are none of the mover's moves.
    pub fn other_slots(&self, slots: &mut Vec<i16>) {
        for square in squares(self.moves[1]) {
            describe_move(self.sides[1], square, slots);
            self.finish_move(1, square, slots);
        }
        Symmetry::ROTATIONS.into_iter().for_each(|rotation| self.edge(rotation, slots));
    }

    fn edge(&self, rotation: Symmetry, slots: &mut Vec<i16>) {
        let board = self.sides[0].transformed(rotation);
        let mut row = Row::<{ MOVE_FEATURES + SLOT_FEATURES }>::new();
        // It shares only the number of empty squares with a move.
        row.skip(MOVE_FEATURES - 1);
        row.number(count(board.empty()), 32);
        row.skip(5);
        row.flag(true);
        for discs in [board.own, board.other] {
            EDGE.into_iter().for_each(|square| row.flag(discs >> square & 1 == 1));
        }
        for moves in self.moves.map(|moves| rotation.apply(moves)) {
            EDGE_PARTS.into_iter().for_each(|part| row.number(count(moves & part), 1));
        }
        row.append_to(slots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_join_at_corners_and_a_board_has_sixteen_at_most() {
        let regions = |empty: u64| Survey::of(Board { own: !empty, other: 0 }).regions;
        assert_eq!(regions(0x8000_0000_0000_0281)[..], [0x0201, 0x80, 1 << 63]);
        assert_eq!(regions(0x0055_0055_0055_0055).len(), 16);
    }
}
