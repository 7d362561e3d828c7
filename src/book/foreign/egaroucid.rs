//! Egaroucid's `.egbk3`. A record has the position's value and a leaf, which is the best move that
//! leaves the book. Each has a level of its own.
//!
//! Its bit 63 is a1. Reading that as h8 turns the board half round, which changes nothing.

use anyhow::{Result, ensure};

use super::reader::{BookReader, ForeignBook, ForeignMove, ForeignRecord};

pub const MAGIC: &[u8] = b"DICUORAGE";
const RECORD_BYTES: u64 = 25;
const NO_VALUE: i8 = -126;
/// In the place of a leaf's square: a pass, no move, and not worked out.
const NO_SQUARE: [u8; 3] = [64, 65, 125];

pub fn read(reader: &mut BookReader) -> Result<ForeignBook> {
    let [.., version] = reader.array::<10>()?;
    ensure!(
        version == 3,
        "this is version {version} of Egaroucid's format; save it there as .egbk3"
    );
    reader.records(RECORD_BYTES, read_record)
}

fn read_record(reader: &mut BookReader) -> Result<ForeignRecord> {
    let board = reader.board()?;
    let (discs, level) = value_and_level(reader.array()?);
    let _positions_below: [u8; 4] = reader.array()?;
    let [leaf_value, bit, leaf_level] = reader.array()?;
    let leaf = match value_and_level([leaf_value, leaf_level]) {
        (Some(discs), level) if !NO_SQUARE.contains(&bit) => {
            Some(ForeignMove { bit, discs, level })
        }
        _ => None,
    };
    Ok(ForeignRecord { board, level, discs, links: Vec::new(), leaf, is_from_edax: false })
}

/// An unknown level is -1 in the file, and 0 for us.
fn value_and_level(bytes: [u8; 2]) -> (Option<i16>, u8) {
    let [value, level] = bytes.map(u8::cast_signed);
    ((value != NO_VALUE).then_some(value.into()), level.max(0).cast_unsigned())
}
