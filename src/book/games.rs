//! Learning games: which of their positions a book takes, and counting each game only once.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::entry::BookEntry;
use super::store::{Additions, Book};
use crate::games::Game;
use crate::games::othello::{Board, History};
use crate::records::Record;
use crate::search::Limits;

/// The game's canonical boards on which the mover has a move, up to the first that `limits` solve.
pub fn boards_to_learn(game: &History, limits: Limits) -> Vec<Board> {
    let mut boards: Vec<Board> = game.positions().map(|at| at.board.canonical()).collect();
    boards.retain(|board| board.moves() != 0);
    if limits.depth.is_some()
        && let Some(solved) = boards.iter().position(|board| limits.reaches_end(board.empties()))
    {
        boards.truncate(solved + 1);
    }
    boards
}

/// The FNV-1a hash of `bytes` and then `copy`. It is stored in books, and so must never change.
pub(super) fn fingerprint(bytes: &[u8], copy: u64) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().chain(&copy.to_le_bytes()).fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Games that are to be learned together.
#[derive(Default)]
pub struct GameBatch {
    /// Each game's fingerprint and boards.
    games: Vec<(u64, Vec<Board>)>,
    /// The boards of their variations, which are searched too but count as no game.
    variations: Vec<Board>,
    /// How often each game has come, since a list may well have one opening twice.
    copies: HashMap<u64, u64>,
}

impl GameBatch {
    pub fn add(&mut self, record: &Record, limits: Limits) {
        let [black, white] = &record.players;
        let moves = record.history.notation();
        let text = format!("{moves}\n{black}\n{white}\n{}\n{}", record.event, record.date);
        let copy = self.copies.entry(fingerprint(text.as_bytes(), 0)).or_default();
        let boards = boards_to_learn(&record.history, limits);
        self.games.push((fingerprint(text.as_bytes(), *copy), boards));
        *copy += 1;
        for variation in record.lines().iter().skip(1) {
            self.variations.extend(boards_to_learn(&variation.history, limits));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The boards of all the games, each once.
    pub fn boards(&self) -> Vec<Board> {
        let mut seen = HashSet::new();
        let all = self.games.iter().flat_map(|(_, boards)| boards).chain(&self.variations);
        all.copied().filter(|&board| seen.insert(board)).collect()
    }

    /// Adds to `additions` the counts of the games that `book` has not counted yet.
    pub fn with_counts(&self, book: &Book, mut additions: Additions) -> Additions {
        let mut counts = BTreeMap::<Board, u32>::new();
        for (fingerprint, boards) in &self.games {
            if book.has_counted(*fingerprint) {
                continue;
            }
            additions.counted.insert(*fingerprint);
            for &board in boards {
                *counts.entry(board).or_default() += 1;
            }
        }
        for (board, count) in counts {
            additions.entries.push(&BookEntry::count_only(board, count));
        }
        additions
    }
}
