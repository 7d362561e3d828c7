//! A whole book in memory, and merging new entries into it.

use std::collections::{BTreeSet, HashMap};
use std::{iter, mem};

use super::backup::{self, BookValue};
use super::entry::{BookEntry, key_of};
use super::packed::PackedEntries;
use crate::games::othello::Board;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    /// Sorted by their keys.
    pub(super) entries: PackedEntries,
    /// The fingerprints of the games, and of the whole books, whose games have been counted.
    pub(super) counted: BTreeSet<u64>,
    /// The positions that growth has chosen, and not searched yet.
    pub pending: Vec<Board>,
}

/// What is to be added to a book.
#[derive(Clone, Default)]
pub struct Additions {
    pub entries: PackedEntries,
    pub counted: BTreeSet<u64>,
    /// Replaces the book's pending positions.
    pub pending: Option<Vec<Board>>,
}

impl From<PackedEntries> for Additions {
    fn from(entries: PackedEntries) -> Self {
        Self { entries, ..Self::default() }
    }
}

impl Book {
    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    pub fn has_counted(&self, fingerprint: u64) -> bool {
        self.counted.contains(&fingerprint)
    }

    pub fn entry(&self, canonical: Board) -> Option<BookEntry> {
        self.entries.find(canonical)
    }

    /// What a move that gives the board `next` is worth to its player.
    pub(super) fn value_after(&self, next: Board) -> Option<BookValue> {
        backup::reached(next, |canonical, _| self.entry(canonical).as_ref().map(BookValue::of))
    }

    /// Adds up the games, keeps the deeper search of each position, and backs the values up anew.
    pub fn merged(&self, mut additions: Additions) -> Self {
        additions.entries.sort();
        let mut entries = PackedEntries::default();
        // Entries come in the order of their empty squares, and a move fills one. So each entry
        // needs only the values of the previous group.
        let mut empties = 0;
        let mut this_group = HashMap::new();
        let mut previous_group = HashMap::new();
        for mut entry in joined(&self.entries, &additions.entries) {
            if entry.is_count_only {
                continue;
            }
            if entry.board.empties() != empties {
                empties = entry.board.empties();
                previous_group = mem::take(&mut this_group);
            }
            let after =
                |next| backup::reached(next, |board, _| previous_group.get(&board).copied());
            backup::back_up(&entry, 0, after).store_in(&mut entry);
            this_group.insert(entry.board, BookValue::of(&entry));
            entries.push(&entry);
        }
        Self {
            entries,
            counted: &self.counted | &additions.counted,
            pending: additions.pending.unwrap_or_else(|| self.pending.clone()),
        }
    }
}

/// Goes through two sorted lists in order, and joins the entries for each position into one.
fn joined(old: &PackedEntries, new: &PackedEntries) -> impl Iterator<Item = BookEntry> {
    let mut old = old.iter().peekable();
    let mut new = new.iter().peekable();
    iter::from_fn(move || {
        let first = old.peek().into_iter().chain(new.peek());
        let (_, board) = first.map(|entry| key_of(entry.board)).min()?;
        let is_next = |entry: &BookEntry| entry.board == board;
        let additions = iter::from_fn(|| new.next_if(is_next));
        old.next_if(is_next).into_iter().chain(additions).reduce(BookEntry::joined)
    })
}
