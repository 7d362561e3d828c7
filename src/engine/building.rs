//! Building a book on several engines, so that a kill loses little and changes nothing, and the
//! searches that exporting one needs.
//!
//! Each position is searched afresh, so its entry does not depend on what came before it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::{Engine, EngineFactory};
use crate::book::export::{self, Leaves};
use crate::book::games::GameBatch;
use crate::book::{self, Additions, Book, grow};
use crate::games::othello::{Board, Color, Move, Position};
use crate::jobs::Progress;
use crate::platform::Instant;
use crate::search::{Limits, MoveSet, Query, StopFlag};

/// A book grows in rounds of positions that are chosen together. A round has this many at least.
const SMALLEST_ROUND: usize = 16;
/// Choosing takes time in proportion to the book's size, so a round adds one position for every so
/// many that the book has.
const POSITIONS_PER_NEW_ONE: usize = 16;
/// So does saving. The time between two saves is a second, and this many times that of a save.
const WORK_PER_SAVE: u32 = 50;
/// The depth at which an export searches for a missing leaf. A book may lack millions.
const LEAF_DEPTH: u32 = 10;

pub struct Builder<'a> {
    factory: &'a EngineFactory<Position>,
    path: &'a Path,
    limits: Limits,
    jobs: usize,
    progress: &'a dyn Progress,
    book: Book,
    /// What the file lacks.
    unsaved: Additions,
    next_save: Instant,
}

impl<'a> Builder<'a> {
    pub fn open(
        factory: &'a EngineFactory<Position>,
        path: &'a Path,
        limits: Limits,
        jobs: usize,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let book = Book::load_or_new(path)?;
        let next_save = Instant::now() + Duration::from_secs(1);
        Ok(Self {
            factory,
            path,
            limits,
            jobs,
            progress,
            book,
            unsaved: Additions::default(),
            next_save,
        })
    }

    /// Searches the games' positions that the book lacks, and then counts the games in one step.
    pub fn learn(&mut self, games: GameBatch) -> Result<()> {
        let mut boards = games.boards();
        boards.retain(|&board| !grow::is_known(&self.book, board, self.limits));
        self.progress.begin(boards.len() as u64, "positions of the games");
        self.search(&boards, false)?;
        let searched = std::mem::take(&mut self.unsaved);
        if !games.is_empty() {
            self.book = book::add(self.path, |book| games.with_counts(book, searched))?;
        }
        Ok(())
    }

    /// Follows the best lines until the book has `wanted` positions.
    pub fn grow(mut self, wanted: usize, ply_cost: i32) -> Result<Book> {
        self.progress.begin(wanted.saturating_sub(self.book.positions()) as u64, "positions");
        while let missing @ 1.. = wanted.saturating_sub(self.book.positions()) {
            // After a kill, the round that was chosen is finished first.
            let mut round = self.book.pending.clone();
            round.retain(|&board| self.book.entry(board).is_none());
            round.truncate(missing);
            if round.is_empty() {
                let size = SMALLEST_ROUND.max(self.book.positions() / POSITIONS_PER_NEW_ONE);
                round = grow::frontier(&self.book, size.min(missing), ply_cost);
            }
            if round.is_empty() {
                break;
            }
            let searched = self.search(&round, true)?;
            self.book = self.book.merged(searched);
        }
        if self.unsaved.pending.is_some() {
            self.book = book::add(self.path, |_| self.unsaved)?;
        }
        Ok(self.book)
    }

    /// Gives the entries, which are also saved now and then, or left in `unsaved`.
    fn search(&mut self, boards: &[Board], is_round: bool) -> Result<Additions> {
        let limits = self.limits;
        let search = |engine: &mut Engine, &board: &Board, stop: &StopFlag| {
            engine.forget();
            Ok(grow::search(engine.pvs()?, board, limits, stop).0)
        };
        let mut searched = Additions::default();
        self.factory.in_order(self.jobs, boards.iter(), search, |entry| {
            searched.entries.push(&entry);
            self.unsaved.entries.push(&entry);
            self.progress.advance(1);
            let began = Instant::now();
            if began >= self.next_save {
                self.unsaved.pending = is_round.then(|| boards[searched.entries.len()..].to_vec());
                book::add(self.path, |_| std::mem::take(&mut self.unsaved))?;
                self.next_save = began + Duration::from_secs(1) + WORK_PER_SAVE * began.elapsed();
            }
            Ok(())
        })?;
        self.unsaved.pending = is_round.then(Vec::new);
        searched.pending = self.unsaved.pending.clone();
        Ok(searched)
    }
}

impl EngineFactory<Position> {
    /// Finds a leaf for each position that needs one before `book` can be written for Edax.
    pub fn find_leaves(&self, book: &Book, jobs: usize, progress: &dyn Progress) -> Result<Leaves> {
        let missing = export::missing_leaves(book);
        progress.begin(missing.len() as u64, "positions without a leaf");
        let search = |engine: &mut Engine, (board, squares), _: &StopFlag| {
            let position = Position { board, mover: Color::Black };
            let allowed = MoveSet::of_squares(board, squares);
            let query = Query { allowed, ..Query::new(position, Limits::to_depth(LEAF_DEPTH)) };
            Ok((board, engine.answer(&query)))
        };
        let mut leaves = Leaves::new();
        self.in_order(jobs, missing.into_iter(), search, |(board, outcome)| {
            if let Some(Move::Place(square)) = outcome.best_move() {
                leaves.insert(board, (square, outcome.score().value()));
            }
            progress.advance(1);
            Ok(())
        })?;
        Ok(leaves)
    }
}
