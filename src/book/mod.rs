//! The opening book: searched positions, with values backed up through them.
//!
//! A position in the book has a searched value for every move. A move that leads to another book
//! position, searched as deeply, is worth what that position is. So two books merge by simply
//! pooling their positions.

pub mod grow;
#[cfg(test)]
mod tests;
pub mod user;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::games::othello::{Board, Move, Position, Square, Symmetry, squares};
use crate::search::{BookMove, DISC, WIN};
use crate::weights::{self, Format};

const FORMAT: Format = Format { name: "book", tag: *b"BOOK", version: 1 };

/// What the searches of one position found.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Page {
    /// It equals the number of empty squares when the best values are exact.
    depth: u8,
    /// How many learned games passed through.
    games: u32,
    /// For each legal move on the canonical board, from a1 to h8.
    values: Vec<i16>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    /// By canonical board. The mover has a move in each.
    pages: BTreeMap<Board, Page>,
}

impl Book {
    pub fn embedded() -> Result<Self> {
        Self::decode(include_bytes!("othello.book")).context("cannot read the embedded book")
    }

    pub fn load(path: &Path) -> Result<Self> {
        weights::load(path, Self::decode)
    }

    /// A missing file is an empty book.
    pub fn load_or_new(path: &Path) -> Result<Self> {
        if matches!(path.try_exists(), Ok(false)) { Ok(Self::default()) } else { Self::load(path) }
    }

    /// For each position: two bitboards, the depth, the games, and a value for each legal move.
    pub fn encode(&self) -> Vec<u8> {
        let mut payload = Vec::new();
        for (board, page) in &self.pages {
            payload.extend([board.own, board.other].map(u64::to_le_bytes).as_flattened());
            payload.push(page.depth);
            payload.extend(page.games.to_le_bytes());
            weights::append(&mut payload, &page.values);
        }
        FORMAT.seal(&payload)
    }

    fn decode(file: &[u8]) -> Result<Self> {
        let (mut payload, mut book) = (FORMAT.open(file)?, Self::default());
        while !payload.is_empty() {
            let board = Board { own: payload.u64()?, other: payload.u64()? };
            ensure!(board.own & board.other == 0 && board.moves() != 0, "a position is impossible");
            let (depth, games) = (payload.byte()?, u32::from_le_bytes(payload.array()?));
            let mut values = vec![0; board.moves().count_ones() as usize];
            payload.fill(&mut values)?;
            // Some stored books rank a move just below a wipe-out.
            for value in values.iter_mut().filter(|value| i32::from(**value) == -WIN - 1) {
                *value += 1;
            }
            ensure!(
                values.iter().all(|&value| i32::from(value).abs() <= WIN),
                "a value is impossible"
            );
            ensure!(u32::from(depth) <= board.empties(), "a depth is impossible");
            book.pages.insert(board, Page { depth, games, values });
        }
        Ok(book)
    }

    pub fn positions(&self) -> usize {
        self.pages.len()
    }

    /// Adds up the games, and keeps the deeper search of each position.
    pub fn merge(&mut self, other: Self) {
        for (board, mut page) in other.pages {
            if let Some(known) = self.pages.remove(&board) {
                let games = page.games.saturating_add(known.games);
                page = Page { games, ..if known.depth > page.depth { known } else { page } };
            }
            self.pages.insert(board, page);
        }
    }
}

/// A book with its values backed up, as far as they have been asked for.
pub struct Consultant {
    book: Book,
    /// What a proved draw is worth to Black, in discs.
    contempt: i32,
    /// By canonical position.
    values: HashMap<Position, i32>,
}

impl Consultant {
    pub fn new(book: Book, contempt: i32) -> Self {
        Self { book, contempt, values: HashMap::new() }
    }

    pub fn set_contempt(&mut self, contempt: i32) {
        if contempt != std::mem::replace(&mut self.contempt, contempt) {
            self.values.clear();
        }
    }

    /// Every legal move, best first, or none if the position is not in the book.
    pub fn moves(&mut self, position: Position) -> Vec<BookMove> {
        let (board, canonical) = (position.board, position.board.canonical());
        let symmetry = Symmetry::all().find(|&symmetry| board.transformed(symmetry) == canonical);
        let Some((page, symmetry)) = self.book.pages.get(&canonical).cloned().zip(symmetry) else {
            return Vec::new();
        };
        let (legal, solved) = (canonical.moves(), u32::from(page.depth) == board.empties());
        let book_move = |square: Square| {
            let rank = (legal & (symmetry.apply(square.bit()) - 1)).count_ones();
            let searched = match page.values[rank as usize] {
                0 if solved => self.draw_value(position),
                value => value.into(),
            };
            let next = position.after(Move::Place(square));
            let value =
                self.value(next, page.depth.saturating_sub(1)).map_or(searched, |value| -value);
            let next = if next.must_pass() { next.board.after_pass() } else { next.board };
            let games = self.book.pages.get(&next.canonical()).map_or(0, |page| page.games);
            BookMove { square, value, depth: page.depth.into(), games }
        };
        let mut moves: Vec<BookMove> = squares(board.moves()).map(book_move).collect();
        moves.sort_by_key(|book_move| -book_move.value);
        moves
    }

    /// `None` unless the position was searched to `depth`, for a shallower one tells less than the
    /// search of its parent.
    fn value(&mut self, position: Position, depth: u8) -> Option<i32> {
        if position.must_pass() {
            return self.value(position.after(Move::Pass), depth).map(|value| -value);
        }
        let position = Position { board: position.board.canonical(), ..position };
        if self.book.pages.get(&position.board)?.depth < depth {
            return None;
        }
        if let Some(&known) = self.values.get(&position) {
            return Some(known);
        }
        let value = self.moves(position).first()?.value;
        self.values.insert(position, value);
        Some(value)
    }

    fn draw_value(&self, position: Position) -> i32 {
        (self.contempt * DISC * position.mover.sign()).clamp(-WIN, WIN)
    }
}
