//! The static evaluation: a small integer network on top of patterns.
//!
//! Each pattern of discs or of legal moves picks a row of [`WIDTH`] numbers from its table. The rows
//! of one side of the board are added up, with those for the numbers of empty squares, moves and
//! replies, then clipped and squared. The sum of the four sides goes through the [`Head`] of the
//! game's phase.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod file;
mod mobility;
#[cfg(target_arch = "aarch64")]
mod neon;
mod patterns;
mod portable;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};

use patterns::PATTERNS_PER_SIDE;
pub use patterns::{SIDES, View, Views};

use super::guide::GuideKernels;
use crate::cpu::{Cpu, enter, preload, with_token};
use crate::games::othello::{Board, Kernels};
use crate::platform::Pages;
use crate::search::{DISC, WIN};

pub const WIDTH: usize = 64;
pub const HIDDEN: usize = 16;
/// A phase is this many empty squares wide.
pub const PHASE_EMPTIES: usize = 4;
pub const PHASES: usize = 64 / PHASE_EMPTIES;

/// The rows for the number of empty squares, of moves and of replies. All sides share them.
const COMMON_ROWS: [usize; 3] = [64, 32, 32];
pub const COMMON_TABLES: usize = COMMON_ROWS.len();
const MOBILITY_TABLES: usize = mobility::INDICES.len();
const FIRST_DISC_TABLE: usize = COMMON_TABLES + MOBILITY_TABLES;
pub const TABLES: usize = FIRST_DISC_TABLE + PATTERNS_PER_SIDE;
/// Where each table begins when all rows are numbered in one sequence; the last is the total.
pub const FIRST_ROWS: [usize; TABLES + 1] = {
    let mut first = [0; TABLES + 1];
    let mut table = 0;
    while table < TABLES {
        let rows = match table {
            ..COMMON_TABLES => COMMON_ROWS[table],
            COMMON_TABLES..FIRST_DISC_TABLE => mobility::INDICES[table - COMMON_TABLES],
            _ => patterns::indices(table - FIRST_DISC_TABLE),
        };
        first[table + 1] = first[table] + rows;
        table += 1;
    }
    first
};
pub const ROWS: usize = FIRST_ROWS[TABLES];
/// Room for any 16-bit index of any table, which makes bounds checks unnecessary.
const PADDED_ROWS: usize = FIRST_ROWS[TABLES - 1] + (1 << 16);

/// 1.0 in a row.
pub const ROW_ONE: i32 = 128;
/// Where the sum of a side's rows is clipped.
pub const SIDE_MAX: i16 = 255;
/// The low bits that are dropped from its square.
const SQUARE_SHIFT: i32 = 5;
/// 1.0 in the mean of the sides and in a hidden unit.
pub const UNIT_ONE: i32 = ((ROW_ONE * ROW_ONE) >> SQUARE_SHIFT) * SIDES as i32;
/// 1.0 in a head's weights is `1 << WEIGHT_BITS`.
pub const WEIGHT_BITS: i32 = 10;
/// What an output of 1.0 is worth before its correction.
pub const OUTPUT_VALUE: i32 = 32 * DISC;
/// The spread of a typical position. A spread tells how large the value's error is likely to be.
pub const TYPICAL_SPREAD: i32 = 256;
/// An estimate stays short of a wipe-out.
const MAX_ESTIMATE: i32 = WIN - 1;

/// A row's entries as bytes, each raised by [`Row::OFFSET`], so that the table takes little cache.
///
/// Word `n` has entry `n` in its low byte, and entry `n + WIDTH / 2` in its high byte. Adding up the
/// words, and their high bytes apart, gives both sums without widening anything.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row([u16; WIDTH / 2]);

impl Row {
    const OFFSET: u8 = 128;
    /// What the offsets add up to on one side.
    const SIDE_OFFSET: i16 = Self::OFFSET as i16 * TABLES as i16;
    const BLANK: Self = Self([u16::from_le_bytes([Self::OFFSET; 2]); _]);

    fn new(entries: [i8; WIDTH]) -> Self {
        let raised = |entry: usize| entries[entry].cast_unsigned() ^ Self::OFFSET;
        Self(std::array::from_fn(|word| {
            u16::from_le_bytes([raised(word), raised(word + WIDTH / 2)])
        }))
    }

    fn entries(self) -> [i8; WIDTH] {
        let raised = |entry: usize| self.0[entry % (WIDTH / 2)].to_le_bytes()[entry / (WIDTH / 2)];
        std::array::from_fn(|entry| (raised(entry) ^ Self::OFFSET).cast_signed())
    }
}

/// The layers of one phase: a hidden one with ReLU, and two outputs that also read the input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Head {
    /// By pair of inputs, hidden unit, and input within the pair.
    pub input_to_hidden: [[[i16; 2]; HIDDEN]; WIDTH / 2],
    pub hidden_bias: [i16; HIDDEN],
    pub value: Output,
    /// How far the spread is above the typical one.
    pub spread: Output,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Output {
    pub from_hidden: [i16; HIDDEN],
    pub from_input: [i16; WIDTH],
}

/// Turns the network's output into a value, with the bias and the scale that searches measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Correction {
    /// What an output of 1.0 is worth.
    pub unit: i16,
    pub offset: i16,
}

impl Correction {
    const NONE: Self = Self { unit: OUTPUT_VALUE as i16, offset: 0 };
}

/// The network's result for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub value: i32,
    /// How far off `value` is likely to be, with [`TYPICAL_SPREAD`] for the usual error of its phase.
    pub spread: i32,
}

#[inline(always)]
pub fn phase_of(empties: usize) -> usize {
    empties / PHASE_EMPTIES
}

/// What the evaluation reads of a position: an index for each table.
pub struct Inputs<'a> {
    common: [u8; COMMON_TABLES],
    mobility: [[u16; MOBILITY_TABLES]; SIDES],
    view: &'a View,
}

impl<'a> Inputs<'a> {
    /// `view` and `moves` are those of `board`.
    #[inline(always)]
    pub fn new(cpu: impl EvalKernels, board: Board, view: &'a View, moves: u64) -> Self {
        let empty = board.empty();
        let replies = cpu.moves(board.after_pass());
        let count =
            |set: u64, table: usize| set.count_ones().min(COMMON_ROWS[table] as u32 - 1) as u8;
        Self {
            common: [count(empty, 0), count(moves, 1), count(replies, 2)],
            mobility: mobility::indices(cpu, empty, moves, replies),
            view,
        }
    }

    #[inline(always)]
    fn empties(&self) -> usize {
        usize::from(self.common[0]) % 64
    }

    #[inline(always)]
    pub fn phase(&self) -> usize {
        phase_of(self.empties())
    }

    /// Visits each common table with its row.
    #[inline(always)]
    pub fn common_rows(&self, mut visit: impl FnMut(usize, usize)) {
        for (table, index) in self.common.into_iter().enumerate() {
            visit(table, FIRST_ROWS[table] + usize::from(index));
        }
    }

    /// Visits each of the other tables with the row that one side reads there.
    #[inline(always)]
    pub fn side_rows(&self, side: usize, mut visit: impl FnMut(usize, usize)) {
        for shape in 0..PATTERNS_PER_SIDE {
            let table = FIRST_DISC_TABLE + shape;
            let index = self.view.0[side * PATTERNS_PER_SIDE + shape];
            visit(table, FIRST_ROWS[table] + usize::from(index));
        }
        for kind in 0..MOBILITY_TABLES {
            let table = COMMON_TABLES + kind;
            visit(table, FIRST_ROWS[table] + usize::from(self.mobility[side][kind]));
        }
    }
}

/// The network's arithmetic, once for each CPU path. All paths give the same bits.
pub trait EvalKernels: Kernels + GuideKernels {
    /// The two outputs, with 1.0 as `UNIT_ONE << WEIGHT_BITS`.
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: &Inputs) -> [i32; 2];

    /// See [`mobility::quadrant_counts`]. Only a CPU that is slow to count bits needs a kernel of its own.
    #[inline(always)]
    fn quadrant_counts(self, sets: [u64; 4]) -> [u16; SIDES] {
        mobility::quadrant_counts(sets)
    }
}

pub struct Network {
    rows: Pages<[Row; PADDED_ROWS]>,
    pub heads: [Head; PHASES],
    /// By the number of empty squares.
    pub corrections: [Correction; 64],
}

impl Network {
    /// A network that gives every position the value 0.
    pub fn blank() -> Result<Self> {
        let mut rows = Pages::<[Row; PADDED_ROWS]>::zeroed(1)?;
        rows[0].fill(Row::BLANK);
        Ok(Self { rows, heads: Zeroable::zeroed(), corrections: [Correction::NONE; 64] })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self { heads: self.heads, corrections: self.corrections, ..Self::blank()? };
        copy.rows[0].copy_from_slice(&self.rows[0]);
        Ok(copy)
    }

    pub fn row(&self, index: usize) -> [i8; WIDTH] {
        self.rows[0][index].entries()
    }

    pub fn set_row(&mut self, index: usize, entries: [i8; WIDTH]) {
        self.rows[0][index] = Row::new(entries);
    }

    /// Prefetches the rows of the patterns, many of which are not in the cache.
    #[inline(always)]
    pub fn prefetch(&self, view: &View) {
        for side in 0..SIDES {
            for shape in 0..PATTERNS_PER_SIDE {
                let index = usize::from(view.0[side * PATTERNS_PER_SIDE + shape]);
                let Row(words) = &self.rows[0][FIRST_ROWS[FIRST_DISC_TABLE + shape] + index];
                preload(&words[0]);
            }
        }
    }

    /// The mover must have a legal move.
    #[inline(always)]
    pub fn evaluate(&self, cpu: impl EvalKernels, inputs: &Inputs) -> Estimate {
        let [value, spread] = cpu.forward(&self.rows[0], &self.heads[inputs.phase()], inputs);
        let scaled = |output: i32, one: i32| {
            ((i64::from(output) * i64::from(one)) >> (UNIT_ONE.ilog2() as i32 + WEIGHT_BITS)) as i32
        };
        let Correction { unit, offset } = self.corrections[inputs.empties()];
        let value = scaled(value, unit.into()) + i32::from(offset);
        let spread = TYPICAL_SPREAD + scaled(spread, TYPICAL_SPREAD);
        Estimate {
            value: value.clamp(-MAX_ESTIMATE, MAX_ESTIMATE),
            spread: spread.clamp(TYPICAL_SPREAD / 4, TYPICAL_SPREAD * 4 - 1),
        }
    }

    /// Evaluates any board without incremental state, for use outside a search.
    pub fn evaluate_board(&self, cpu: Cpu, board: Board) -> Estimate {
        match board.moves() {
            0 if board.is_over() => Estimate { value: board.final_margin() * DISC, spread: 0 },
            0 => {
                let passed = self.evaluate_board(cpu, board.after_pass());
                Estimate { value: -passed.value, ..passed }
            }
            moves => with_token!(cpu, token => enter!(token, {
                self.evaluate(token, &Inputs::new(token, board, &View::of(board), moves))
            })),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cpu::Portable;
    use crate::games::othello::Symmetry;
    use crate::games::othello::testing::random_positions;
    use crate::random;

    #[test]
    fn every_path_gives_the_same_bits_for_any_weights() {
        let mut rng = random::stream(7, 0);
        let mut network = Network::blank().unwrap();
        (0..ROWS).for_each(|row| network.set_row(row, [(); WIDTH].map(|()| rng.random())));
        // The full range overflows the sums, which must then wrap alike.
        for shrink in [0, 5] {
            let weights: &mut [i16] = bytemuck::cast_slice_mut(&mut network.heads);
            weights.fill_with(|| rng.random::<i16>() >> shrink);
            for position in random_positions(7, 300, 1..=60) {
                let board = position.board;
                let view = View::of(board);
                let inputs = &Inputs::new(Portable, board, &view, board.moves());
                let rows = &network.rows[0];
                let head = &network.heads[inputs.phase()];
                for cpu in Cpu::available() {
                    let output = with_token!(cpu, token => token.forward(rows, head, inputs));
                    assert_eq!(output, Portable.forward(rows, head, inputs));
                }
            }
        }
    }

    #[test]
    fn every_path_gives_the_same_quadrant_counts() {
        let mut rng = random::stream(10, 0);
        for _ in 0..1000 {
            let sets = rng.random();
            for cpu in Cpu::available() {
                assert_eq!(
                    with_token!(cpu, token => token.quadrant_counts(sets)),
                    mobility::quadrant_counts(sets)
                );
            }
        }
    }

    #[test]
    fn a_quarter_turn_moves_every_row_to_the_next_side() {
        let rows = |board: Board, side: usize| {
            let view = View::of(board);
            let inputs = &Inputs::new(Portable, board, &view, board.moves());
            let mut rows = Vec::new();
            inputs.side_rows(side, |_, row| rows.push(row));
            rows
        };
        let clockwise = Symmetry::all().find(|turn| turn.apply(0b10) == 1 << 15).unwrap();
        for position in random_positions(8, 100, 1..=60) {
            let turned = position.board.transformed(clockwise);
            for side in 0..SIDES {
                assert_eq!(rows(position.board, side), rows(turned, (side + 1) % SIDES));
            }
        }
    }
}
