//! Importing a book, whichever program wrote it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Additions, Book, PackedPages, Page, edax, egaroucid};
use crate::games::othello::{Board, Square, Symmetry};
use crate::search::DISC;
use crate::weights;

/// The most records of a book. With two moves each, they about fill a file of ours.
const MAX_RECORDS: u64 = 32_000_000;
/// A level that reaches the end from this many empty squares is taken for an exact solve.
const SOLVED_EMPTIES: u32 = 20;
const CENTRE: u64 = Board::START.own | Board::START.other;

pub struct Import {
    pub program: &'static str,
    pub records: usize,
    pages: PackedPages,
    /// Those of a book of ours, and last that of the book itself.
    fingerprints: Vec<u64>,
}

impl Import {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_any(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn read_any(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        let mut input = Input { bytes: BufReader::new(file), length };
        let (program, pages) = match input.bytes.fill_buf()? {
            [] => bail!("the file is empty"),
            start if start.starts_with(edax::MAGIC) => ("Edax", edax::read(&mut input)?),
            start if start.starts_with(egaroucid::MAGIC) => {
                ("Egaroucid", egaroucid::read(&mut input)?)
            }
            start if weights::tag_of(start).is_some() => {
                let mut file = Vec::new();
                input.bytes.take(weights::MAX_BYTES).read_to_end(&mut file)?;
                let whole = super::grow::fingerprint(&file, 0);
                let Book { pages, counted, .. } = Book::decode(file)?;
                let fingerprints = counted.into_iter().chain([whole]).collect();
                return Ok(Self {
                    program: "Reluca",
                    records: pages.starts.len(),
                    pages,
                    fingerprints,
                });
            }
            start if start.get(4..8) == Some(b"KOOB") || start.get(4..8) == Some(b"BOOK") => {
                bail!(
                    "'{}' marks the book of a fork of Edax, whose format is unknown",
                    start[..8].escape_ascii()
                )
            }
            _ => bail!("this is not a book of Edax 4, of Egaroucid (.egbk3) or of Reluca"),
        };
        Ok(Self { program, records: pages.starts.len(), pages, fingerprints: Vec::new() })
    }

    /// Its games are not counted a second time.
    pub fn additions(self, book: &Book) -> Additions {
        let mut pages = self.pages;
        if self.fingerprints.iter().any(|&fingerprint| book.has_counted(fingerprint)) {
            let beyond = |page: Page| {
                let known = book.page(page.board).map_or(0, |known| known.games);
                Page { games: page.games.saturating_sub(known), ..page }
            };
            pages = pages.pages().map(beyond).collect();
        }
        Additions { pages, counted: self.fingerprints.into_iter().collect(), agenda: None }
    }
}

/// For a file that should be a book of ours, and begins with these bytes.
pub(super) fn refuse(start: &[u8]) -> Result<()> {
    let is_foreign = start.starts_with(edax::MAGIC) || start.starts_with(&egaroucid::MAGIC[..8]);
    ensure!(!is_foreign, "this is another program's book; `reluca book import` converts it");
    Ok(())
}

pub(super) struct Input {
    bytes: BufReader<File>,
    /// Of the whole file, unless it is a pipe.
    length: Option<u64>,
}

impl Input {
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.bytes.read_exact(&mut bytes).map_err(|error: io::Error| match error.kind() {
            ErrorKind::UnexpectedEof => anyhow!("the file is cut short"),
            _ => error.into(),
        })?;
        Ok(bytes)
    }

    /// Reads records to the end of the file, of which its header has `claimed` so many, each of
    /// `least_bytes` or more. One without any value gives no page.
    pub fn records(
        &mut self,
        claimed: i32,
        least_bytes: u64,
        mut read: impl FnMut(&mut Self) -> Result<Option<Page>>,
    ) -> Result<PackedPages> {
        let claimed = u64::from(claimed.cast_unsigned());
        ensure!(
            self.length.is_none_or(|length| claimed * least_bytes <= length),
            "the file is cut short or damaged: it has no room for the {claimed} records of its header"
        );
        let too_many = || format!("a book may have {MAX_RECORDS} records at most");
        ensure!(claimed <= MAX_RECORDS, too_many());
        let mut pages = PackedPages::default();
        let mut found = 0;
        while !self.bytes.fill_buf()?.is_empty() {
            found += 1;
            ensure!(found <= MAX_RECORDS, too_many());
            if let Some(page) = read(self).with_context(|| format!("record {found}"))? {
                pages.push(&page);
            }
        }
        ensure!(found >= claimed, "the file is cut short: it has {found} of {claimed} records");
        Ok(pages)
    }

    pub fn board(&mut self) -> Result<Board> {
        let own = u64::from_le_bytes(self.array()?);
        let other = u64::from_le_bytes(self.array()?);
        ensure!(own & other == 0 && (own | other) & CENTRE == CENTRE, "its position is impossible");
        Ok(Board { own, other })
    }
}

/// The page of a record, from values in discs and squares as bit numbers. `None` if it has no value.
pub(super) fn page(
    board: Board,
    level: u8,
    value: Option<i16>,
    moves: &[(u8, i16)],
) -> Result<Option<Page>> {
    let hundredths = |discs: i16| {
        ensure!((-64..=64).contains(&discs), "a value of {discs} discs is impossible");
        Ok(discs * DISC as i16)
    };
    let canonical = board.canonical();
    let symmetry = Symmetry::between(board, canonical);
    let is_solved = board.empties() <= SOLVED_EMPTIES.min(level.into());
    let mut page = Page { is_imported: true, ..Page::new(canonical, level, is_solved) };
    let mut unlisted = board.moves();
    for &(bit, discs) in moves {
        let square = Square::new(bit).filter(|square| unlisted & square.bit() != 0);
        let square =
            square.with_context(|| format!("its move {bit} is illegal, or there twice"))?;
        unlisted ^= square.bit();
        page.moves.push((Square::first(symmetry.apply(square.bit())), hundredths(discs)?));
    }
    let Some(value) = value.or(moves.iter().map(|&(_, discs)| discs).max()) else {
        return Ok(None);
    };
    page.value = hundredths(value)?;
    Ok(Some(page))
}
