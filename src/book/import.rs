//! Importing a book, whichever program wrote it.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::entry::BookEntry;
use super::foreign::reader::{BookReader, ForeignBook};
use super::foreign::{edax, egaroucid};
use super::games::fingerprint;
use super::packed::PackedEntries;
use super::store::{Additions, Book};
use crate::container;

pub struct Import {
    pub program: &'static str,
    /// How many leaves were dropped as illegal or impossible.
    pub bad_leaves: usize,
    entries: PackedEntries,
    /// Whether we wrote the file in Edax's format, so that its values are rounded copies.
    is_export: bool,
    /// For a book of ours: the fingerprints that it has counted, and its own.
    fingerprints: Vec<u64>,
}

impl Import {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_any(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn read_any(path: &Path) -> Result<Self> {
        let mut reader = BookReader::new(File::open(path)?);
        match reader.bytes.fill_buf()? {
            [] => bail!("the file is empty"),
            start if start.starts_with(edax::MAGIC) => {
                let is_export = edax::is_export(start);
                let book = edax::read(&mut reader, is_export)?;
                Ok(Self { is_export, ..Self::foreign("Edax", book) })
            }
            start if start.starts_with(egaroucid::MAGIC) => {
                Ok(Self::foreign("Egaroucid", egaroucid::read(&mut reader)?))
            }
            start if container::tag_of(start).is_some() => Self::own(reader.bytes),
            start if start.get(4..8) == Some(b"KOOB") || start.get(4..8) == Some(b"BOOK") => {
                bail!(
                    "'{}' marks the book of a fork of Edax, whose format is unknown",
                    start[..8].escape_ascii()
                )
            }
            _ => bail!("this is not a book of Edax 4, of Egaroucid (.egbk3) or of Reluca"),
        }
    }

    fn foreign(program: &'static str, ForeignBook { entries, bad_leaves }: ForeignBook) -> Self {
        Self { program, bad_leaves, entries, is_export: false, fingerprints: Vec::new() }
    }

    fn own(input: impl Read) -> Result<Self> {
        let mut file = Vec::new();
        input.take(container::MAX_BYTES).read_to_end(&mut file)?;
        let whole = fingerprint(&file, 0);
        let Book { entries, counted, .. } = Book::decode(file)?;
        let fingerprints = counted.into_iter().chain([whole]).collect();
        Ok(Self { program: "Reluca", bad_leaves: 0, entries, is_export: false, fingerprints })
    }

    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    /// What the import adds to `book`. No game is counted a second time, and no rounded copy
    /// replaces what it may have been made from.
    pub fn additions(self, book: &Book) -> Additions {
        let mut entries = self.entries;
        if self.is_export {
            entries = entries.iter().filter(|entry| tells_more(entry, book)).collect();
        }
        if self.fingerprints.iter().any(|&fingerprint| book.has_counted(fingerprint)) {
            let with_new_games = |entry: BookEntry| {
                let known = book.entry(entry.board).map_or(0, |known| known.games);
                BookEntry { games: entry.games.saturating_sub(known), ..entry }
            };
            entries = entries.iter().map(with_new_games).collect();
        }
        Additions { entries, counted: self.fingerprints.into_iter().collect(), pending: None }
    }
}

/// Whether `book` lacks the entry's position, or has it only from a shallower search.
fn tells_more(entry: &BookEntry, book: &Book) -> bool {
    if entry.board.moves() == 0 {
        return book.value_after(entry.board).is_none();
    }
    book.entry(entry.board).is_none_or(|known| known.strength() < entry.strength())
}
