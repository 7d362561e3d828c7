//! The guide: a tiny network that tells what it will cost to prove a margin with a move.
//!
//! The rows that a move reads are added up, and their positive part is weighed by the output of the
//! number of empty squares. It only orders moves, so no exact result depends on it.

mod cost;
mod inputs;
mod kernels;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use bytemuck::Zeroable;

pub use cost::Cost;
#[cfg(feature = "tools")]
pub use inputs::READ;
pub use inputs::{ParentInputs, ROWS};
pub use kernels::GuideKernels;
use kernels::{Row, Words};

use super::tiny_file::TinyFile;
use crate::container::Format;
use crate::games::othello::{Board, Square};
use crate::platform::{Pages, embedded_file};
use crate::sync::made_once;

pub const WIDTH: usize = 16;
/// The numbers of empty squares that have an output of their own. Others use the nearest.
pub const EMPTIES: std::ops::RangeInclusive<u32> = 8..=17;
pub const OUTPUTS: usize = (*EMPTIES.end() - *EMPTIES.start() + 1) as usize;
/// 1.0 in a row and in an output's weights.
pub const ONE: i32 = 64;

pub struct Guide {
    /// There is room for any 16-bit row number, which makes bounds checks unnecessary.
    rows: Pages<[Row; 1 << 16]>,
    outputs: [Words; OUTPUTS],
    checksum: u32,
}

#[inline(always)]
pub fn output_for(empties: u32) -> usize {
    (empties.clamp(*EMPTIES.start(), *EMPTIES.end()) - EMPTIES.start()) as usize
}

impl Guide {
    pub const FORMAT: Format = Format { name: "guide", tag: *b"GUID", version: 1 };

    pub fn embedded() -> Result<Arc<Self>> {
        static DECODED: OnceLock<Arc<Guide>> = OnceLock::new();
        made_once(&DECODED, || Self::decode(&embedded_file!("othello.guide")))
            .context("cannot read the embedded guide")
    }

    pub fn encode(outputs: &[[i16; WIDTH]; OUTPUTS], rows: &[[i8; WIDTH]]) -> Vec<u8> {
        TinyFile { outputs: *outputs, rows }.encode(&Self::FORMAT)
    }

    pub fn decode(file: &[u8]) -> Result<Self> {
        let (TinyFile { outputs, rows }, checksum) = TinyFile::decode(&Self::FORMAT, file, ROWS)?;
        let mut guide = Self { rows: Pages::zeroed(1)?, outputs: outputs.map(Words), checksum };
        for (row, &entries) in guide.rows[0].iter_mut().zip(rows) {
            *row = Row(entries);
        }
        Ok(guide)
    }

    /// The checksum that identifies these weights.
    pub fn id(&self) -> String {
        format!("{:08x}", self.checksum)
    }

    /// The cost of the move on `square`, which gives the opponent `board` and `replies`.
    #[inline(always)]
    pub fn cost(
        &self,
        parent: &ParentInputs<impl GuideKernels>,
        square: Square,
        board: Board,
        replies: u64,
    ) -> Cost {
        let cpu = parent.cpu;
        let rows = &self.rows[0];
        let mut sums = Words::zeroed();
        parent.rows(
            square,
            board,
            replies,
            #[inline(always)]
            |row| sums = cpu.add_words(sums, cpu.widen(rows[usize::from(row)])),
        );
        let output = cpu.weigh_positive(sums, self.outputs[output_for(parent.empties)]);
        Cost::typical(parent.empties).plus(output >> (ONE * ONE / Cost::DOUBLING).ilog2())
    }
}
