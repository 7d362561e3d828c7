//! What the ranker reads of a move.
//!
//! The board is first turned and mirrored so that the move lies in the triangle a1, d1, d4. All eight
//! images of a move therefore read the same rows, and the squares that are read lie near the move.

use crate::games::othello::{
    BESIDE_CORNERS, Board, CORNERS, Kernels, Square, column_bits, neighbours,
};

/// The tables of rows. Each move reads one row of each. All describe the board after the move.
#[derive(Clone, Copy)]
enum InputTable {
    /// The move's square, and the empty squares left in its quadrant.
    Square,
    /// How many replies are not beside a corner, and how many are corners.
    Replies,
    /// How many discs the move flips, and how many of those lie beside an empty square.
    Flips,
    /// The replies on row 1.
    EdgeReplies,
    /// The move's square, and which of its neighbours it flips.
    NearFlips,
    /// The move's square, and which of its neighbours are replies.
    NearReplies,
    /// The discs of row 1.
    NearEdge,
    /// The discs of row 2.
    SecondRow,
    /// The discs of column a.
    FarEdge,
    /// The discs from c1 to f2.
    EdgeMiddle,
    /// The discs from a1 to c3.
    Corner,
}

/// The squares of the triangle.
const SQUARES: usize = 10;
/// The ways to fill eight squares with discs.
const LINES: usize = 3_usize.pow(8);
const TABLE_ROWS: [usize; 11] = [
    SQUARES * 8,
    16 * 4,
    12 * 8,
    256,
    SQUARES << 9,
    SQUARES << 9,
    LINES,
    LINES,
    LINES,
    LINES,
    3 * LINES,
];
/// How many rows one move reads.
pub const READ: usize = TABLE_ROWS.len();

/// Where each table begins when all rows are numbered in one sequence; the last is the total.
const FIRST_ROWS: [usize; READ + 1] = {
    let mut first = [0; READ + 1];
    let mut table = 0;
    while table < READ {
        first[table + 1] = first[table] + TABLE_ROWS[table];
        table += 1;
    }
    first
};
pub const ROWS: usize = FIRST_ROWS[READ];

const TOP_LEFT_QUADRANT: u64 = 0x0f0f_0f0f;

/// How a square comes to lie in the triangle.
#[derive(Clone, Copy)]
struct Placement {
    /// An index into [`Board::images`].
    image: u8,
    /// The square in that image.
    square: Square,
    /// Its number among the squares of the triangle.
    number: u8,
}

static PLACEMENTS: [Placement; 64] = {
    let mut placements = [Placement { image: 0, square: Square::first(1), number: 0 }; 64];
    let mut index: u8 = 0;
    while index < 64 {
        let is_mirrored = index % 8 > 3;
        let is_flipped = index / 8 > 3;
        let across = if is_mirrored { 7 - index % 8 } else { index % 8 };
        let down = if is_flipped { 7 - index / 8 } else { index / 8 };
        let is_transposed = down > across;
        let column = if is_transposed { down } else { across };
        let row = if is_transposed { across } else { down };
        placements[index as usize] = Placement {
            image: is_mirrored as u8 + 2 * is_flipped as u8 + 4 * is_transposed as u8,
            square: Square::first(1 << (8 * row + column)),
            number: column * (column + 1) / 2 + row,
        };
        index += 1;
    }
    placements
};

/// Each number of nine bits, with those bits read as digits in base 3.
static TERNARY: [u16; 512] = {
    let mut numbers = [0; 512];
    let mut bits = 1;
    while bits < numbers.len() {
        numbers[bits] = 3 * numbers[bits / 2] + (bits % 2) as u16;
        bits += 1;
    }
    numbers
};

/// The nine bits from a1 to c3, side by side.
#[inline(always)]
fn corner_bits(set: u64) -> u64 {
    ((set & 0x07_0707) * (1 << 22 | 1 << 11 | 1)) >> 16 & 511
}

/// The discs on the squares that `bits_of` picks, as a number in base 3.
#[inline(always)]
fn pattern(board: Board, bits_of: impl Fn(u64) -> u64) -> u32 {
    let digits = |discs: u64| u32::from(TERNARY[bits_of(discs) as usize % TERNARY.len()]);
    digits(board.own) + 2 * digits(board.other)
}

/// The inputs of one move.
pub struct MoveInputs {
    pub rows: [u16; READ],
    /// The opponent's replies, on the turned board.
    pub replies: u64,
}

/// The part of the inputs that all moves of one position have in common.
pub struct ParentInputs {
    images: [Board; 8],
}

impl ParentInputs {
    #[inline(always)]
    pub fn new(board: Board) -> Self {
        Self { images: board.images() }
    }

    /// The move on `square` must be legal.
    #[inline(always)]
    pub fn of_move(&self, cpu: impl Kernels, square: Square) -> MoveInputs {
        let Placement { image, square, number } = PLACEMENTS[square.index()];
        let before = self.images[usize::from(image) % 8];
        let flips = cpu.flips(before, square);
        let after = before.after(square, flips);
        let replies = cpu.moves(after);
        let empty = after.empty();

        let number = u32::from(number);
        let count = |set: u64, limit: u32| set.count_ones().min(limit - 1);
        // The shift brings the move to b2.
        let near = |set: u64| number << 9 | corner_bits(set << 9 >> square.index()) as u32;
        let mut rows = [0; READ];
        let mut read = |table: InputTable, index: u32| {
            rows[table as usize] = (FIRST_ROWS[table as usize] as u32 + index) as u16;
        };
        read(InputTable::Square, number * 8 + count(empty & TOP_LEFT_QUADRANT, 8));
        read(
            InputTable::Replies,
            count(replies & !BESIDE_CORNERS, 16) * 4 + count(replies & CORNERS, 4),
        );
        read(InputTable::Flips, count(flips, 12) * 8 + count(flips & neighbours(empty), 8));
        read(InputTable::EdgeReplies, replies as u32 & 0xff);
        read(InputTable::NearFlips, near(flips));
        read(InputTable::NearReplies, near(replies));
        read(InputTable::NearEdge, pattern(after, |discs| discs & 0xff));
        read(InputTable::SecondRow, pattern(after, |discs| discs >> 8 & 0xff));
        read(InputTable::FarEdge, pattern(after, |discs| column_bits(discs, 0).into()));
        read(InputTable::EdgeMiddle, pattern(after, |discs| discs >> 2 & 0x0f | discs >> 6 & 0xf0));
        read(InputTable::Corner, pattern(after, corner_bits));
        MoveInputs { rows, replies }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Portable;
    use crate::games::othello::testing::random_positions;
    use crate::games::othello::{Symmetry, squares};

    fn rows(board: Board, square: Square) -> [u16; READ] {
        ParentInputs::new(board).of_move(Portable, square).rows
    }

    #[test]
    fn each_row_lies_in_its_table() {
        for position in random_positions(44, 300, 1..=60) {
            for square in squares(position.board.moves()) {
                for (row, ends) in
                    rows(position.board, square).into_iter().zip(FIRST_ROWS.windows(2))
                {
                    assert!((ends[0]..ends[1]).contains(&row.into()), "{position}");
                }
            }
        }
    }

    #[test]
    fn all_images_of_a_move_read_the_same_rows() {
        // A move on a long diagonal has two images in the triangle.
        const DIAGONALS: u64 = 0x8142_2418_1824_4281;
        for position in random_positions(45, 100, 1..=60) {
            for square in squares(position.board.moves() & !DIAGONALS) {
                for symmetry in Symmetry::all() {
                    let image = Square::first(symmetry.apply(square.bit()));
                    let board = position.board.transformed(symmetry);
                    assert_eq!(rows(board, image), rows(position.board, square), "{position}");
                }
            }
        }
    }
}
