//! The opening book: searched positions, with values backed up through them.
//!
//! A book stays in the bytes of its file, sorted and with its values backed up already, so that even
//! one of millions of positions opens at once. To add to it is to merge packed new pages with it,
//! in one pass.

mod backup;
mod consult;
pub mod edax;
pub mod egaroucid;
mod file;
pub mod foreign;
pub mod grow;
mod page;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use backup::Worth;
pub use consult::BookLookup;
pub use file::add;
use page::key_of;
pub use page::{PackedPages, Page};

use crate::games::othello::Board;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    /// In the order of their keys.
    pages: PackedPages,
    /// The fingerprints of the games, and of the whole books, whose games have been counted.
    counted: BTreeSet<u64>,
    /// The positions that growth has chosen, and not searched yet.
    pub agenda: Vec<Board>,
}

/// What is to be added to a book.
#[derive(Clone, Default)]
pub struct Additions {
    pub pages: PackedPages,
    pub counted: BTreeSet<u64>,
    /// Replaces the book's.
    pub agenda: Option<Vec<Board>>,
}

impl From<PackedPages> for Additions {
    fn from(pages: PackedPages) -> Self {
        Self { pages, ..Self::default() }
    }
}

impl Book {
    pub fn positions(&self) -> usize {
        self.pages.starts.len()
    }

    pub fn has_counted(&self, fingerprint: u64) -> bool {
        self.counted.contains(&fingerprint)
    }

    pub fn page(&self, canonical: Board) -> Option<Page> {
        let wanted = Some(key_of(canonical));
        let key = |&start: &usize| self.pages.at(start).map(|stored| stored.key());
        let index = self.pages.starts.binary_search_by_key(&wanted, key).ok()?;
        Some(self.pages.at(self.pages.starts[index])?.page())
    }

    /// What a move that gives the board `next` is worth to its player.
    fn worth_after(&self, next: Board) -> Option<Worth> {
        backup::reached(next, |canonical, _| self.page(canonical).map(|page| Worth::of(&page)))
    }

    /// Adds up the games, keeps the deeper search of each position, and backs the values up anew.
    pub fn merged(&self, mut additions: Additions) -> Self {
        additions.pages.sort();
        let mut old = self.pages.pages().peekable();
        let mut new = additions.pages.pages().peekable();
        let mut pages = PackedPages::default();
        // The pages with as many empty squares as the current one, and with one fewer.
        let mut level = (0, Vec::new());
        let mut below = HashMap::new();
        let key = |page: &Page| key_of(page.board);
        while let Some(least) = old.peek().into_iter().chain(new.peek()).map(key).min() {
            let is_next = |page: &Page| key(page) == least;
            let versions =
                old.next_if(is_next).into_iter().chain(std::iter::from_fn(|| new.next_if(is_next)));
            let Some(mut page) = versions.reduce(Page::joined).filter(|page| !page.is_blank) else {
                continue;
            };
            if least.0 != level.0 {
                below =
                    std::mem::replace(&mut level, (least.0, Vec::new())).1.into_iter().collect();
            }
            let worth = backup::back_up(&page, 0, |next| {
                backup::reached(next, |canonical, _| below.get(&canonical).copied())
            });
            worth.store_in(&mut page);
            level.1.push((page.board, Worth::of(&page)));
            pages.push(&page);
        }
        Self {
            pages,
            counted: &self.counted | &additions.counted,
            agenda: additions.agenda.unwrap_or_else(|| self.agenda.clone()),
        }
    }
}
