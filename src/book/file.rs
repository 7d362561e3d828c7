//! A book's file, to which several engines may add at once.
//!
//! The payload has the counted fingerprints and the pending positions, each list behind its length
//! in 8 bytes, and then the entries in order.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::foreign::{edax, egaroucid};
use super::packed::PackedEntries;
use super::store::{Additions, Book};
use super::upgrade::{self, playable_board};
use crate::container::{self, Format};
use crate::files::{Draft, IfBusy};
use crate::platform::embedded_file;
use crate::sync::made_once;

const FORMAT: Format = Format { name: "book", tag: *b"BOOK", version: 3 };

impl Book {
    pub fn embedded() -> Result<Arc<Self>> {
        static EMBEDDED: OnceLock<Arc<Book>> = OnceLock::new();
        made_once(&EMBEDDED, || Self::decode(embedded_file!("othello.book").into_owned()))
            .context("cannot read the embedded book")
    }

    pub fn load(path: &Path) -> Result<Self> {
        container::load_owned(path, |file| {
            let is_foreign = file.starts_with(edax::MAGIC) || file.starts_with(egaroucid::MAGIC);
            ensure!(
                !is_foreign,
                "this is another program's book; `reluca book import` converts it"
            );
            Self::decode(file)
        })
    }

    /// A missing file is an empty book.
    pub fn load_or_new(path: &Path) -> Result<Self> {
        if matches!(path.try_exists(), Ok(false)) { Ok(Self::default()) } else { Self::load(path) }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut numbers = vec![self.counted.len() as u64];
        numbers.extend(&self.counted);
        numbers.push(self.pending.len() as u64);
        numbers.extend(self.pending.iter().flat_map(|board| [board.own, board.other]));
        let mut payload: Vec<u8> = numbers.into_iter().flat_map(u64::to_le_bytes).collect();
        payload.extend(self.entries.bytes());
        FORMAT.seal(&payload)
    }

    pub(super) fn decode(mut file: Vec<u8>) -> Result<Self> {
        let mut payload = FORMAT.open(&file)?;
        if payload.version == 1 {
            return Ok(Self::default().merged(upgrade::version_1(payload)?.into()));
        }
        let counted = (0..payload.u64()?).map(|_| payload.u64()).collect::<Result<_>>()?;
        let pending =
            (0..payload.u64()?).map(|_| playable_board(&mut payload)).collect::<Result<_>>()?;
        let entries = if payload.version == 2 {
            upgrade::version_2(payload)?
        } else {
            // The entries keep the file's memory, so that a large book is never copied.
            file.drain(..file.len() - payload.len());
            PackedEntries::from_bytes(file)?
        };
        Ok(Self { entries, counted, pending })
    }
}

/// Merges what `additions` makes of the file's book into it, while no other process can. If the file
/// is damaged, it is left as it is.
pub fn add(path: &Path, additions: impl FnOnce(&Book) -> Additions) -> Result<Book> {
    let draft = Draft::new(path, IfBusy::Wait)?;
    let book = Book::load_or_new(path).map(|old| old.merged(additions(&old)))?;
    let file = book.encode();
    ensure!(
        file.len() as u64 <= container::MAX_BYTES,
        "{} would pass the limit of 1 GiB",
        path.display()
    );
    draft.commit(&file)?;
    Ok(book)
}
