//! Flipping within a single line of eight squares, held in a byte.

use super::RAYS;
use crate::games::othello::Square;

const COLUMN_A: u64 = 0x0101_0101_0101_0101;

/// The discs of `other` that a disc at `place` turns.
pub const fn flips_in_line(place: u32, own: u8, other: u8) -> u8 {
    const fn upwards(place: u32, own: u8, other: u8) -> u8 {
        let first = 2_u32 << place;
        // The carry of the addition runs through the opposing discs.
        let anchor = (other as u32 + first) & !(other as u32) & own as u32;
        anchor.saturating_sub(first) as u8
    }
    upwards(place, own, other)
        | upwards(7 - place, own.reverse_bits(), other.reverse_bits()).reverse_bits()
}

/// The discs of one column, with row 1 in bit 0.
#[inline(always)]
pub fn column_bits(discs: u64, column: usize) -> u8 {
    (((discs >> column) & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// How a square's four lines are read when it is the last empty one.
struct LastSquare {
    diagonals: [u64; 2],
    /// For the row, the column and each diagonal, by the mover's discs on it: the mover's flips in
    /// the low byte, and the opponent's in the high byte.
    flips: [[u16; 256]; 4],
}

#[allow(long_running_const_eval, reason = "it takes about a second")]
static LAST_SQUARES: [LastSquare; 64] = {
    let mut table = [const { LastSquare { diagonals: [0; 2], flips: [[0; 256]; 4] } }; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = last_square(square);
        square += 1;
    }
    table
};

const fn last_square(square: usize) -> LastSquare {
    let rays = &RAYS[square];
    let column = square as u32 % 8;
    let row = square as u32 / 8;
    let diagonals = [rays.higher[2] | rays.lower[2], rays.higher[3] | rays.lower[3]];
    let lines = [
        (column, 0xff),
        (row, 0xff),
        (column, diagonal_bits(diagonals[0])),
        (column, diagonal_bits(diagonals[1])),
    ];
    let mut flips = [[0; 256]; 4];
    let mut index = 0;
    while index < 4 * 256 {
        let (place, on_board) = lines[index / 256];
        let own = index as u8;
        let other = !(index as u8) & on_board;
        let ours = flips_in_line(place, own, other);
        let theirs = flips_in_line(place, other, own);
        flips[index / 256][index % 256] = (ours.count_ones() | theirs.count_ones() << 8) as u16;
        index += 1;
    }
    LastSquare { diagonals, flips }
}

/// A diagonal has one square in each column, so adding up the rows gathers it in a byte.
#[inline(always)]
const fn diagonal_bits(discs: u64) -> u8 {
    (discs.wrapping_mul(COLUMN_A) >> 56) as u8
}

/// How many discs the mover, and the opponent, would turn on the board's last empty square.
#[inline(always)]
pub fn last_flips(own: u64, square: Square) -> (i32, i32) {
    let LastSquare { diagonals, flips } = &LAST_SQUARES[square.index()];
    let both = flips[0][usize::from((own >> (square.row() * 8)) as u8)]
        + flips[1][usize::from(column_bits(own, square.column()))]
        + flips[2][usize::from(diagonal_bits(own & diagonals[0]))]
        + flips[3][usize::from(diagonal_bits(own & diagonals[1]))];
    (i32::from(both & 0xff), i32::from(both >> 8))
}
