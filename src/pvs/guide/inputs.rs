//! What the guide reads of a move: the board after it, and the margin that is asked for.

use super::kernels::{GuideKernels, Words};
use crate::games::othello::{Board, CORNERS, Square, neighbours, quadrant};
use crate::pvs::shapes;

/// The four sides share their rows.
const SHAPES: [&str; 4] = [
    "a1 b1 c1 d1 e1 f1 g1 h1",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
];
const PATTERNS: usize = 4 * SHAPES.len();

/// The tables that are not patterns, and their rows.
#[derive(Clone, Copy)]
enum InputTable {
    /// How many replies the opponent has, and how many of them are corners.
    Replies,
    /// The discs that the mover needs in the end.
    Probe,
    /// How far the mover is from having them.
    Lead,
    /// The mover's discs beside an empty square.
    Exposed,
    /// The opponent's discs beside an empty square.
    Exposing,
    /// The move, and the empty squares left in its quadrant.
    Square,
}
const TABLE_ROWS: [usize; 6] = [16 * 4, 64, 128, 32, 32, 64 * 8];

/// Where each table begins when all rows are numbered in one sequence, the shapes' last.
const FIRST_ROWS: [usize; TABLE_ROWS.len() + SHAPES.len() + 1] = {
    let mut first = [0; _];
    let mut table = 0;
    while table + 1 < first.len() {
        let rows = match table.checked_sub(TABLE_ROWS.len()) {
            Some(shape) => shapes::indices(SHAPES[shape]),
            None => TABLE_ROWS[table],
        };
        first[table + 1] = first[table] + rows;
        table += 1;
    }
    first
};
pub const ROWS: usize = FIRST_ROWS[FIRST_ROWS.len() - 1];
/// How many rows one move reads.
#[cfg(feature = "tools")]
pub const READ: usize = TABLE_ROWS.len() + PATTERNS;

/// What a digit 1 on each of some squares adds to the patterns' row numbers, by rank and by set of
/// squares. A word holds such a number without a sign.
static RANK_VALUES: [[Words; 256]; 8] = {
    let place_values = shapes::place_values::<PATTERNS>(&SHAPES);
    let mut values = [[Words([0; _]); 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 * PATTERNS {
        let rank = entry / PATTERNS / 256;
        let set: usize = entry / PATTERNS % 256;
        let pattern = entry % PATTERNS;
        if set != 0 {
            let first = place_values[rank * 8 + set.trailing_zeros() as usize][pattern];
            let others = values[rank][set & (set - 1)].0[pattern];
            values[rank][set].0[pattern] = others.wrapping_add_unsigned(first);
        }
        entry += 1;
    }
    values
};

/// The patterns' row numbers on an empty board.
const EMPTY_BOARD: Words = {
    let mut first = [0; PATTERNS];
    let mut pattern = 0;
    while pattern < PATTERNS {
        first[pattern] = FIRST_ROWS[TABLE_ROWS.len() + pattern % SHAPES.len()] as i16;
        pattern += 1;
    }
    Words(first)
};

/// Adds 1 to the digit of each square in `set`.
#[inline(always)]
fn raised(cpu: impl GuideKernels, mut patterns: Words, set: u64) -> Words {
    for (values, rank) in RANK_VALUES.iter().zip(set.to_le_bytes()) {
        patterns = cpu.add_words(patterns, values[usize::from(rank)]);
    }
    patterns
}

/// The part of the inputs that all moves of one position have in common.
pub struct ParentInputs<K> {
    pub(super) cpu: K,
    /// The patterns with a digit 1 on every disc.
    taken: Words,
    pub empties: u32,
    probe: i32,
}

impl<K: GuideKernels> ParentInputs<K> {
    /// The mover wants a margin above the odd `probe`.
    #[inline(always)]
    pub fn new(cpu: K, board: Board, probe: i32) -> Self {
        let taken = raised(cpu, EMPTY_BOARD, !board.empty());
        Self { cpu, taken, empties: board.empties(), probe }
    }

    /// Visits the rows of the move on `square`, which gives the opponent `board` and
    /// `replies`.
    #[inline(always)]
    pub fn rows(&self, square: Square, board: Board, replies: u64, mut visit: impl FnMut(u16)) {
        let mut read = |table: InputTable, index: u32| {
            visit((FIRST_ROWS[table as usize] as u32 + index) as u16);
        };
        let count = |set: u64, limit: u32| set.count_ones().min(limit - 1);
        let empty = board.empty();
        read(InputTable::Replies, count(replies, 16) * 4 + count(replies & CORNERS, 4));
        let discs_needed = (self.probe.clamp(-63, 63) + 63) as u32 / 2;
        read(InputTable::Probe, discs_needed);
        read(InputTable::Lead, board.other.count_ones() + 63 - discs_needed);
        let exposed = neighbours(empty);
        read(InputTable::Exposed, count(exposed & board.other, 32));
        read(InputTable::Exposing, count(exposed & board.own, 32));
        read(InputTable::Square, square.index() as u32 * 8 + count(empty & quadrant(square), 8));

        let placed = RANK_VALUES[square.row()][1 << square.column()];
        let patterns = &raised(self.cpu, self.cpu.add_words(self.taken, placed), board.own);
        // Reading the numbers back from memory costs less than taking them out of a vector.
        for &row in &std::hint::black_box(patterns).0 {
            visit(row.cast_unsigned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::random_positions;
    use crate::games::othello::{Symmetry, squares};

    /// The rows of a move in rising order, which is also the order of the tables.
    fn rows(board: Board, square: Square, probe: i32) -> Vec<usize> {
        let child = board.play(square);
        let mut rows = Vec::new();
        ParentInputs::new(crate::cpu::Portable, board, probe).rows(
            square,
            child,
            child.moves(),
            |row| rows.push(row.into()),
        );
        rows.sort();
        rows
    }

    #[test]
    fn rows_stay_in_their_tables_and_a_quarter_turn_changes_only_the_squares() {
        let turn = Symmetry::all().find(|turn| turn.apply(0b10) == 1 << 15).unwrap();
        let probes = (-65..=65).step_by(2).cycle();
        for (position, probe) in random_positions(9, 200, 1..=60).into_iter().zip(probes) {
            for square in squares(position.board.moves()) {
                let mut read = rows(position.board, square, probe);
                let in_table = |ends: &[usize]| {
                    read.iter().filter(|row| (ends[0]..ends[1]).contains(row)).count()
                };
                let counts: Vec<usize> = FIRST_ROWS.windows(2).map(in_table).collect();
                assert_eq!(counts, [1, 1, 1, 1, 1, 1, 4, 4, 4, 4]);

                let image = Square::first(turn.apply(square.bit()));
                let mut turned = rows(position.board.transformed(turn), image, probe);
                read.remove(InputTable::Square as usize);
                turned.remove(InputTable::Square as usize);
                assert_eq!(read, turned);
            }
        }
    }
}
