//! A book's file, to which several engines may add at once.
//!
//! The payload has the counted fingerprints and the agenda, each list behind its length in 8 bytes,
//! and then the pages in order.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::page::{Stored, require_value};
use super::{Additions, Book, PackedPages, Page};
use crate::files::{Draft, IfBusy};
use crate::games::othello::{Board, squares};
use crate::search::WIN;
use crate::weights::{self, Format, Payload};

const FORMAT: Format = Format { name: "book", tag: *b"BOOK", version: 2 };

impl Book {
    pub fn embedded() -> Result<Arc<Self>> {
        static EMBEDDED: OnceLock<Arc<Book>> = OnceLock::new();
        if let Some(book) = EMBEDDED.get() {
            return Ok(book.clone());
        }
        let book = Self::decode(include_bytes!("othello.book").to_vec())
            .context("cannot read the embedded book")?;
        Ok(EMBEDDED.get_or_init(|| Arc::new(book)).clone())
    }

    pub fn load(path: &Path) -> Result<Self> {
        weights::load_owned(path, |file| {
            super::foreign::refuse(&file).and_then(|()| Self::decode(file))
        })
    }

    /// A missing file is an empty book.
    pub fn load_or_new(path: &Path) -> Result<Self> {
        if matches!(path.try_exists(), Ok(false)) { Ok(Self::default()) } else { Self::load(path) }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut numbers = vec![self.counted.len() as u64];
        numbers.extend(&self.counted);
        numbers.push(self.agenda.len() as u64);
        numbers.extend(self.agenda.iter().flat_map(|board| [board.own, board.other]));
        let mut payload: Vec<u8> = numbers.into_iter().flat_map(u64::to_le_bytes).collect();
        payload.extend(&self.pages.bytes);
        FORMAT.seal(&payload)
    }

    pub(super) fn decode(mut file: Vec<u8>) -> Result<Self> {
        let mut payload = FORMAT.open(&file)?;
        if payload.version == 1 {
            return Ok(Self::default().merged(version_1(payload)?.into()));
        }
        let counted = (0..payload.u64()?).map(|_| payload.u64()).collect::<Result<_>>()?;
        let agenda =
            (0..payload.u64()?).map(|_| playable_board(&mut payload)).collect::<Result<_>>()?;
        file.drain(..file.len() - payload.len());
        let mut pages = PackedPages { bytes: file, starts: Vec::new() };
        let mut start = 0;
        let mut latest = None;
        while start < pages.bytes.len() {
            let stored =
                Stored::first(&pages.bytes[start..]).context("the last position is cut short")?;
            stored.check()?;
            ensure!(latest.replace(stored.key()) < latest, "the positions are out of order");
            pages.starts.push(start);
            start += stored.bytes();
        }
        Ok(Self { pages, counted, agenda })
    }
}

fn playable_board(payload: &mut Payload) -> Result<Board> {
    let board = Board { own: payload.u64()?, other: payload.u64()? };
    ensure!(board.own & board.other == 0 && board.moves() != 0, "a position is impossible");
    Ok(board)
}

/// For each position: the board, the depth, the games, and a value for each legal move.
fn version_1(mut payload: Payload) -> Result<PackedPages> {
    let mut pages = PackedPages::default();
    while !payload.is_empty() {
        let board = playable_board(&mut payload)?;
        let depth = payload.byte()?;
        ensure!(u32::from(depth) <= board.empties(), "a depth is impossible");
        let mut page = Page::new(board, depth, u32::from(depth) == board.empties());
        page.games = u32::from_le_bytes(payload.array()?);
        for square in squares(board.moves()) {
            let value = payload.i16()?;
            // Some stored books rank a move just below a wipe-out.
            let value = value + i16::from(i32::from(value) == -WIN - 1);
            require_value(value)?;
            page.moves.push((square, value));
        }
        pages.push(&page);
    }
    Ok(pages)
}

/// Merges what `additions` makes of the file's book into it, while no other process can. If the file
/// is damaged, it is left as it is.
pub fn add(path: &Path, additions: impl FnOnce(&Book) -> Additions) -> Result<Book> {
    let draft = Draft::new(path, IfBusy::Wait)?;
    let book = Book::load_or_new(path).map(|old| old.merged(additions(&old)))?;
    let file = book.encode();
    ensure!(
        file.len() as u64 <= weights::MAX_BYTES,
        "{} would pass the limit of 1 GiB",
        path.display()
    );
    draft.commit(&file)?;
    Ok(book)
}
