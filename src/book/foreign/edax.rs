//! Edax's `book.dat`. A record has links, which are the moves to other records, and a leaf, which is
//! the best of the other moves. Values are whole discs.

use anyhow::{Result, ensure};

use super::reader::{BookReader, ForeignBook, ForeignMove, ForeignRecord};
use crate::book::entry::SHALLOW_DEPTH;
use crate::games::othello::Board;

pub const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: [u8; 2] = [4, 4];
pub(super) const HEADER_BYTES: usize = 42;
/// The bytes of a record without links.
const RECORD_BYTES: u64 = 42;
pub(super) const PASS: u8 = 64;
pub(super) const NO_MOVE: u8 = 65;
const NO_VALUE: i8 = -127;
pub(super) const MAX_LEVEL: u8 = 60;
/// The files that we write have this letter in the header's byte of padding.
const OUR_MARK: u8 = b'R';
const PADDING_OFFSET: usize = 17;

/// Whether a file that begins with these bytes is an export of ours, in which Edax has counted no
/// lines yet.
pub fn is_export(start: &[u8]) -> bool {
    let line_counts = start.get(HEADER_BYTES + 16..HEADER_BYTES + 32).unwrap_or_default();
    start.starts_with(MAGIC)
        && start.get(PADDING_OFFSET) == Some(&OUR_MARK)
        && line_counts.iter().all(|&byte| byte == 0)
}

pub fn read(reader: &mut BookReader, is_export: bool) -> Result<ForeignBook> {
    // The header's last field is the number of records.
    let header: [u8; HEADER_BYTES - 4] = reader.array()?;
    let version = header[MAGIC.len()];
    ensure!(version == VERSION[0], "this is version {version} of Edax's format; only 4 is known");
    reader.records(RECORD_BYTES, |reader| {
        let mut record = read_record(reader)?;
        // The format has no level for a leaf. Ours may be shallow, unless it is the best move.
        if is_export
            && let Some(leaf) = &mut record.leaf
            && Some(leaf.discs) < record.discs
        {
            leaf.level = leaf.level.min(SHALLOW_DEPTH as u8);
        }
        Ok(record)
    })
}

fn read_record(reader: &mut BookReader) -> Result<ForeignRecord> {
    let board = reader.board()?;
    let _line_counts: [u8; 16] = reader.array()?;
    let value = i16::from_le_bytes(reader.array()?);
    let _bounds: [u8; 4] = reader.array()?;
    let [link_count, level] = reader.array()?;
    ensure!(level <= MAX_LEVEL, "its level of {level} is impossible");

    let discs = (value != i16::from(NO_VALUE)).then_some(value);
    let mut record =
        ForeignRecord { board, level, discs, links: Vec::new(), leaf: None, is_from_edax: true };
    // The leaf follows the links.
    for index in 0..=link_count {
        let [score, bit] = reader.array()?;
        if score.cast_signed() == NO_VALUE {
            continue;
        }
        let found = ForeignMove { bit, discs: score.cast_signed().into(), level };
        match bit {
            PASS | NO_MOVE => record.discs = record.discs.or(Some(found.discs)),
            _ if index < link_count => record.links.push(found),
            _ => record.leaf = Some(found),
        }
    }
    Ok(record)
}

/// A link or a leaf.
#[derive(Clone, Copy)]
pub(super) struct EdaxMove {
    pub discs: i8,
    /// A square's bit number, [`PASS`] or [`NO_MOVE`].
    pub bit: u8,
}

/// A record that is to be written.
pub(super) struct EdaxRecord {
    pub board: Board,
    pub level: u8,
    pub discs: i8,
    pub links: Vec<EdaxMove>,
    /// Edax accepts `None` only if every legal move is a link.
    pub leaf: Option<EdaxMove>,
}

impl EdaxRecord {
    pub fn write(&self, file: &mut Vec<u8>) {
        file.extend(self.board.own.to_le_bytes());
        file.extend(self.board.other.to_le_bytes());
        // Edax works out the counts of lines and the two bounds when it backs the book up.
        file.extend([0; 16]);
        for discs in [self.discs, NO_VALUE, -NO_VALUE] {
            file.extend(i16::from(discs).to_le_bytes());
        }
        file.extend([self.links.len() as u8, self.level]);
        let leaf = self.leaf.unwrap_or(EdaxMove { discs: NO_VALUE, bit: NO_MOVE });
        for EdaxMove { discs, bit } in self.links.iter().copied().chain([leaf]) {
            file.extend([discs.cast_unsigned(), bit]);
        }
    }
}

/// `saved` is the year, month, day, hour, minute and second. Edax grows the book at `level`, and
/// down to `empties` empty squares.
pub(super) fn header(saved: [u32; 6], level: u32, empties: u32, records: u32) -> Vec<u8> {
    // Edax's own defaults for the error of a leaf, in the midgame and in a selective solve.
    const LEAF_ERRORS: [u32; 2] = [2, 1];
    const VERBOSITY: u32 = 0;

    let [year, rest_of_date @ ..] = saved;
    let mut header = [MAGIC, &VERSION, &(year as u16).to_le_bytes()].concat();
    header.extend(rest_of_date.map(|part| part as u8));
    header.push(OUR_MARK);
    for setting in [level, empties, LEAF_ERRORS[0], LEAF_ERRORS[1], VERBOSITY, records] {
        header.extend(setting.to_le_bytes());
    }
    header
}
