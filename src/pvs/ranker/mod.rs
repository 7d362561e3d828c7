//! The ranker: a tiny network that tells by how much each move is likely to fall short of the best.
//!
//! It has learned to imitate the evaluation, at a fraction of the cost. The rows that a move reads
//! are added up, and their positive part is weighed by the output of the game's phase. The result
//! is the move's *merit*, in hundredths of a disc. Only differences of merit mean anything.

mod inputs;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use bytemuck::cast;
use wide::i16x8;

pub use inputs::{MoveInputs, ParentInputs, READ, ROWS};

use super::tiny_file::TinyFile;
use crate::container::Format;
use crate::platform::{Pages, embedded_file};
use crate::sync::made_once;

pub const WIDTH: usize = 8;
pub const PHASES: usize = 8;
/// The low bits that are dropped from an output.
pub const OUTPUT_SHIFT: i32 = 6;

/// A row's entries as bytes, each raised by [`ROW_OFFSET`], so that the rows take little cache.
type Row = [u8; WIDTH];
const ROW_OFFSET: u8 = 128;

pub struct Ranker {
    /// There is room for any 16-bit row number, which makes bounds checks unnecessary.
    rows: Pages<[Row; 1 << 16]>,
    outputs: [i16x8; PHASES],
    checksum: u32,
}

#[inline(always)]
pub fn phase_of(empties: u32) -> usize {
    empties as usize / 8 % PHASES
}

impl Ranker {
    pub const FORMAT: Format = Format { name: "ranker", tag: *b"RANK", version: 1 };

    pub fn embedded() -> Result<Arc<Self>> {
        static DECODED: OnceLock<Arc<Ranker>> = OnceLock::new();
        made_once(&DECODED, || Self::decode(&embedded_file!("othello.ranker")))
            .context("cannot read the embedded ranker")
    }

    pub fn encode(outputs: &[[i16; WIDTH]; PHASES], rows: &[[i8; WIDTH]]) -> Vec<u8> {
        TinyFile { outputs: *outputs, rows }.encode(&Self::FORMAT)
    }

    pub fn decode(file: &[u8]) -> Result<Self> {
        let (TinyFile { outputs, rows }, checksum) = TinyFile::decode(&Self::FORMAT, file, ROWS)?;
        let outputs = outputs.map(i16x8::from_array);
        let mut ranker = Self { rows: Pages::zeroed(1)?, outputs, checksum };
        for (row, entries) in ranker.rows[0].iter_mut().zip(rows) {
            *row = entries.map(|entry| ROW_OFFSET.wrapping_add_signed(entry));
        }
        Ok(ranker)
    }

    /// The checksum that identifies these weights.
    pub fn id(&self) -> String {
        format!("{:08x}", self.checksum)
    }

    /// The merit of a move in a position with so many `empties`.
    #[inline(always)]
    pub fn merit(&self, inputs: &MoveInputs, empties: u32) -> i32 {
        let rows = &self.rows[0];
        let mut sums = i16x8::splat(-i16::from(ROW_OFFSET) * READ as i16);
        for row in inputs.rows {
            sums += i16x8::from_u8x16_low(cast([rows[usize::from(row)], [0; WIDTH]]));
        }
        sums.max(i16x8::ZERO).dot(self.outputs[phase_of(empties)]).reduce_add() >> OUTPUT_SHIFT
    }
}
