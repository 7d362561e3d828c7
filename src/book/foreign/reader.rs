//! What reading the books of Edax and of Egaroucid has in common.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use anyhow::{Context, Result, anyhow, ensure};

use crate::book::entry::{BookEntry, ListedMove};
use crate::book::packed::PackedEntries;
use crate::games::othello::{Board, Square, Symmetry};
use crate::search::DISC;

/// The most records of a book. With two moves each, they about fill a file of ours.
const MAX_RECORDS: u64 = 32_000_000;
/// A level that reaches the end from this many empty squares is taken for an exact solve.
const SOLVED_EMPTIES: u32 = 20;
const CENTRE: u64 = Board::START.own | Board::START.other;

/// A move as another program's file gives it.
#[derive(Clone, Copy)]
pub struct ForeignMove {
    /// The square's bit number.
    pub bit: u8,
    pub discs: i16,
    pub level: u8,
}

/// A position as another program's file gives it.
pub struct ForeignRecord {
    pub board: Board,
    pub level: u8,
    pub discs: Option<i16>,
    /// The moves that lead to other records.
    pub links: Vec<ForeignMove>,
    /// The best of the other moves.
    pub leaf: Option<ForeignMove>,
    /// Whether an export to Edax should have the same leaf.
    pub is_from_edax: bool,
}

impl ForeignRecord {
    /// Drops a leaf that is illegal, is also a link or has an impossible value, as the programs
    /// themselves do. Returns whether it did.
    fn drop_bad_leaf(&mut self) -> bool {
        let is_bad = |leaf: &mut ForeignMove| {
            let is_legal =
                Square::new(leaf.bit).is_some_and(|it| self.board.moves() & it.bit() != 0);
            let is_link = self.links.iter().any(|link| link.bit == leaf.bit);
            !is_legal || is_link || hundredths(leaf.discs).is_err()
        };
        self.leaf.take_if(is_bad).is_some()
    }

    /// `None` if the record has no value at all.
    fn entry(&self) -> Result<Option<BookEntry>> {
        let canonical = self.board.canonical();
        let symmetry = Symmetry::between(self.board, canonical);
        let is_solved = self.board.empties() <= SOLVED_EMPTIES.min(self.level.into());
        let mut entry = BookEntry::new(canonical, self.level, is_solved);
        entry.has_imported_value = true;
        entry.has_leaf = self.is_from_edax && self.leaf.is_some();

        let mut unlisted = self.board.moves();
        for &ForeignMove { bit, discs, level } in self.links.iter().chain(&self.leaf) {
            let square = Square::new(bit).filter(|square| unlisted & square.bit() != 0);
            let square =
                square.with_context(|| format!("its move {bit} is illegal, or there twice"))?;
            unlisted ^= square.bit();
            let square = Square::first(symmetry.apply(square.bit()));
            entry.moves.push(ListedMove { square, value: hundredths(discs)?, depth: level });
        }

        if let Some(discs) = self.discs {
            entry.value = hundredths(discs)?;
        } else if let Some(best) = entry.moves.iter().max_by_key(|listed| listed.value) {
            entry.value = best.value;
            entry.depth = best.depth;
            entry.is_solved &= best.depth >= self.level;
        } else {
            return Ok(None);
        }
        Ok(Some(entry))
    }
}

fn hundredths(discs: i16) -> Result<i16> {
    ensure!((-64..=64).contains(&discs), "a value of {discs} discs is impossible");
    Ok(discs * DISC as i16)
}

/// All that was read from another program's book.
#[derive(Default)]
pub struct ForeignBook {
    pub entries: PackedEntries,
    /// How many leaves were dropped as illegal or impossible.
    pub bad_leaves: usize,
}

pub struct BookReader {
    pub bytes: BufReader<File>,
    /// The length of the whole file, unless it is a pipe.
    length: Option<u64>,
}

impl BookReader {
    pub fn new(file: File) -> Self {
        let length = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        Self { bytes: BufReader::new(file), length }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.bytes.read_exact(&mut bytes).map_err(|error: io::Error| match error.kind() {
            ErrorKind::UnexpectedEof => anyhow!("the file is cut short"),
            _ => error.into(),
        })?;
        Ok(bytes)
    }

    pub fn board(&mut self) -> Result<Board> {
        let own = u64::from_le_bytes(self.array()?);
        let other = u64::from_le_bytes(self.array()?);
        ensure!(own & other == 0 && (own | other) & CENTRE == CENTRE, "its position is impossible");
        Ok(Board { own, other })
    }

    /// Reads the number of records, and then records to the end of the file. Each takes
    /// `least_bytes` or more.
    pub fn records(
        &mut self,
        least_bytes: u64,
        mut read: impl FnMut(&mut Self) -> Result<ForeignRecord>,
    ) -> Result<ForeignBook> {
        let claimed = u64::from(u32::from_le_bytes(self.array()?));
        ensure!(
            self.length.is_none_or(|length| claimed * least_bytes <= length),
            "the file is cut short or damaged: it has no room for the {claimed} records of its header"
        );
        let too_many = || format!("a book may have {MAX_RECORDS} records at most");
        ensure!(claimed <= MAX_RECORDS, too_many());

        let mut book = ForeignBook::default();
        let mut found = 0;
        while !self.bytes.fill_buf()?.is_empty() {
            found += 1;
            ensure!(found <= MAX_RECORDS, too_many());
            let place = || format!("record {found}");
            let mut record = read(self).with_context(place)?;
            book.bad_leaves += usize::from(record.drop_bad_leaf());
            if let Some(entry) = record.entry().with_context(place)? {
                book.entries.push(&entry);
            }
        }
        ensure!(found >= claimed, "the file is cut short: it has {found} of {claimed} records");
        Ok(book)
    }
}
