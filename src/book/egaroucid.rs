//! Egaroucid's `.egbk3`: a value for each position, and the best move that leaves the book.
//!
//! Its bit 63 is a1. Reading that as h8 turns the board half round, which changes nothing.

use anyhow::{Result, ensure};

use super::PackedPages;
use super::foreign::{self, Input};

pub const MAGIC: &[u8] = b"DICUORAGE";
const RECORD_BYTES: u64 = 25;
const NO_VALUE: i8 = -126;

pub(super) fn read(input: &mut Input) -> Result<PackedPages> {
    let [.., version] = input.array::<10>()?;
    ensure!(
        version == 3,
        "this is version {version} of Egaroucid's format; save it there as .egbk3"
    );
    let claimed = i32::from_le_bytes(input.array()?);
    input.records(claimed, RECORD_BYTES, |input| {
        let board = input.board()?;
        let [value, level, _, _, _, _, leaf_value, leaf, _] = input.array()?.map(u8::cast_signed);
        let known = |value: i8| (value != NO_VALUE).then_some(i16::from(value));
        let leaf =
            known(leaf_value).filter(|_| (0..64).contains(&leaf)).map(|value| (leaf as u8, value));
        foreign::page(board, level.max(0) as u8, known(value), leaf.as_slice())
    })
}
