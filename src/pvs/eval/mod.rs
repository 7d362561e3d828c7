//! The static evaluation: a small integer network on top of patterns.
//!
//! Each pattern's index picks a row of [`WIDTH`] numbers. The rows of one side of the board are
//! added up, with one for the number of empty squares and one for the number of moves, then clipped
//! and squared. The sum of the four sides goes through the [`Head`] of the game's phase.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod patterns;
mod portable;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};

use patterns::FIRST_INDEX;
pub use patterns::{PATTERNS_PER_SIDE, SIDES, View, Views};

use super::pages::Pages;
use crate::cpu::Portable;
use crate::games::othello::{Board, Kernels};
use crate::search::{DISC, WIN};
use crate::weights::{self, Payload};

pub const WIDTH: usize = 32;
pub const HIDDEN: usize = 16;
pub const PHASES: usize = 16;

pub const EMPTIES_ROWS: usize = 64;
const MOBILITY_ROWS: usize = 32;
const FIRST_PATTERN_ROW: usize = EMPTIES_ROWS + MOBILITY_ROWS;
pub const ROWS: usize = FIRST_PATTERN_ROW + FIRST_INDEX[PATTERNS_PER_SIDE];
/// Room for any 16-bit index of any shape, which makes bounds checks unnecessary.
const PADDED_ROWS: usize = FIRST_PATTERN_ROW + FIRST_INDEX[PATTERNS_PER_SIDE - 1] + (1 << 16);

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
/// What an output of 1.0 is worth.
pub const OUTPUT_VALUE: i32 = 32 * DISC;
/// An estimate stays short of a wipe-out.
const MAX_ESTIMATE: i32 = WIN - 1;

/// A row's entries as bytes, each raised by [`Row::OFFSET`], so that the table takes little cache.
///
/// Word `n` has entry `n` in its low byte, and entry `n + 16` in its high byte. Adding up the
/// words, and their high bytes apart, gives both sums without widening anything.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row([u16; WIDTH / 2]);

impl Row {
    const OFFSET: u8 = 128;
    /// What the offsets add up to on one side, with its two common rows.
    const SIDE_OFFSET: i16 = Self::OFFSET as i16 * (PATTERNS_PER_SIDE as i16 + 2);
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

/// The layers of one phase: a hidden one with ReLU, and an output that also reads the input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Head {
    /// By pair of inputs, hidden unit, and input within the pair.
    pub input_to_hidden: [[[i16; 2]; HIDDEN]; WIDTH / 2],
    pub hidden_bias: [i16; HIDDEN],
    pub hidden_to_output: [i16; HIDDEN],
    pub input_to_output: [i16; WIDTH],
}

/// What the evaluation reads of a position.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub view: &'a View,
    pub empties: u32,
    /// The number of legal moves.
    pub mobility: u32,
}

impl Inputs<'_> {
    #[inline(always)]
    pub fn phase(self) -> usize {
        self.empties as usize / 4 % PHASES
    }

    /// The rows that all sides share.
    #[inline(always)]
    pub fn common_rows(self) -> [usize; 2] {
        let mobility = (self.mobility as usize).min(MOBILITY_ROWS - 1);
        [self.empties as usize % EMPTIES_ROWS, EMPTIES_ROWS + mobility]
    }

    #[inline(always)]
    pub fn pattern_row(self, side: usize, shape: usize) -> usize {
        let index = self.view.0[side * PATTERNS_PER_SIDE + shape];
        FIRST_PATTERN_ROW + FIRST_INDEX[shape] + usize::from(index)
    }
}

/// The network's arithmetic, once for each CPU path. All paths give the same bits.
pub trait EvalKernels: Kernels {
    /// The output, with 1.0 as `UNIT_ONE << WEIGHT_BITS`.
    fn forward(self, rows: &[Row; PADDED_ROWS], head: &Head, inputs: Inputs) -> i32;
}

pub struct Network {
    rows: Pages<[Row; PADDED_ROWS]>,
    pub heads: [Head; PHASES],
}

impl Network {
    /// A network that calls every position level.
    pub fn blank() -> Result<Self> {
        let mut rows = Pages::<[Row; PADDED_ROWS]>::zeroed(1)?;
        rows[0].fill(Row::BLANK);
        Ok(Self { rows, heads: Zeroable::zeroed() })
    }

    pub fn set_row(&mut self, index: usize, entries: [i8; WIDTH]) {
        self.rows[0][index] = Row::new(entries);
    }

    /// The value for a side that has a move.
    #[inline(always)]
    pub fn evaluate(&self, cpu: impl EvalKernels, inputs: Inputs) -> i32 {
        let output = cpu.forward(&self.rows[0], &self.heads[inputs.phase()], inputs);
        let value = i64::from(output) * i64::from(OUTPUT_VALUE);
        ((value >> (UNIT_ONE.ilog2() as i32 + WEIGHT_BITS)) as i32)
            .clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
    }

    /// The value of any board, read from scratch. It is for use outside a search.
    pub fn evaluate_board(&self, board: Board) -> i32 {
        match board.moves().count_ones() {
            0 if board.is_over() => board.final_margin() * DISC,
            0 => -self.evaluate_board(board.after_pass()),
            mobility => self.evaluate(
                Portable,
                Inputs { view: &View::of(board), empties: board.empties(), mobility },
            ),
        }
    }

    /// Writes the heads, and then the rows in groups of eight: a byte with a bit for each row that
    /// is not all zero, followed by those rows.
    pub fn encode(&self, payload: &mut Vec<u8>) {
        weights::append(payload, bytemuck::cast_slice(&self.heads));
        for group in self.rows[0][..ROWS].chunks(8) {
            let present = |row: &&Row| **row != Row::BLANK;
            payload
                .push(group.iter().rev().fold(0, |bits, row| bits << 1 | u8::from(present(&row))));
            payload.extend(
                group.iter().filter(present).flat_map(|row| row.entries().map(i8::cast_unsigned)),
            );
        }
    }

    pub fn decode(payload: &mut Payload) -> Result<Self> {
        let mut network = Self::blank()?;
        payload.fill(bytemuck::cast_slice_mut(&mut network.heads))?;
        for first in (0..ROWS).step_by(8) {
            let present = payload.byte()?;
            for offset in (0..8).filter(|offset| present >> offset & 1 != 0) {
                network.set_row(first + offset, payload.array()?.map(u8::cast_signed));
            }
        }
        Ok(network)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cpu::{Cpu, with_token};
    use crate::games::othello::testing::random_positions;
    use crate::random;

    #[test]
    fn every_path_gives_the_same_bits_for_any_weights() {
        let mut rng = random::stream(7, 0);
        let mut network = Network::blank().unwrap();
        (0..ROWS).for_each(|row| network.set_row(row, rng.random()));
        // The full range overflows the sums, which must then wrap alike.
        for shrink in [0, 5] {
            let weights: &mut [i16] = bytemuck::cast_slice_mut(&mut network.heads);
            weights.fill_with(|| rng.random::<i16>() >> shrink);
            for position in random_positions(7, 300, 1..=60) {
                let (board, view) = (position.board, &View::of(position.board));
                let inputs =
                    Inputs { view, empties: board.empties(), mobility: board.moves().count_ones() };
                let (rows, head) = (&network.rows[0], &network.heads[inputs.phase()]);
                for cpu in Cpu::available() {
                    let output = with_token!(cpu, token => token.forward(rows, head, inputs));
                    assert_eq!(output, Portable.forward(rows, head, inputs));
                }
            }
        }
    }
}
