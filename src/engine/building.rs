//! Building a book on several engines, so that a kill loses little and changes nothing.
//!
//! Each position is searched afresh, so its page does not depend on what came before it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::{Blueprint, Engine};
use crate::book::grow::{self, Syllabus};
use crate::book::{self, Additions, Book};
use crate::games::othello::{Board, Position};
use crate::jobs::Progress;
use crate::platform::Instant;
use crate::search::{Limits, StopFlag};

/// Positions that are chosen together: this many at least, or else this part of the book. Choosing
/// costs as much as the book is large, so larger books need larger rounds.
const ROUND: (usize, usize) = (16, 16);
/// A save costs that much too. Between two there are these many times its duration, and a second.
const WORK_PER_SAVE: u32 = 50;

pub struct Builder<'a> {
    blueprint: &'a Blueprint<Position>,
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
        blueprint: &'a Blueprint<Position>,
        path: &'a Path,
        limits: Limits,
        jobs: usize,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let book = Book::load_or_new(path)?;
        let next_save = Instant::now() + Duration::from_secs(1);
        Ok(Self {
            blueprint,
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
    pub fn learn(&mut self, syllabus: Syllabus) -> Result<()> {
        let mut boards = syllabus.boards();
        boards.retain(|&board| {
            !self.book.page(board).is_some_and(|page| grow::suffices(&page, self.limits))
        });
        self.progress.begin(boards.len() as u64, "positions of the games");
        self.study(&boards, false)?;
        let studied = std::mem::take(&mut self.unsaved);
        if !syllabus.is_empty() {
            self.book = book::add(self.path, |book| syllabus.counts(book, studied))?;
        }
        Ok(())
    }

    /// Follows the best lines until the book has `wanted` positions.
    pub fn grow(mut self, wanted: usize, ply_cost: i32) -> Result<Book> {
        self.progress.begin(wanted.saturating_sub(self.book.positions()) as u64, "positions");
        while let missing @ 1.. = wanted.saturating_sub(self.book.positions()) {
            // After a kill, the round that was chosen is finished first.
            let mut round = self.book.agenda.clone();
            round.retain(|&board| self.book.page(board).is_none());
            round.truncate(missing);
            if round.is_empty() {
                let size = ROUND.0.max(self.book.positions() / ROUND.1);
                round = grow::frontier(&self.book, size.min(missing), ply_cost);
            }
            if round.is_empty() {
                break;
            }
            let studied = self.study(&round, true)?;
            self.book = self.book.merged(studied);
        }
        if self.unsaved.agenda.is_some() {
            self.book = book::add(self.path, |_| self.unsaved)?;
        }
        Ok(self.book)
    }

    /// Gives the pages, which are also saved now and then, or left in `unsaved`.
    fn study(&mut self, boards: &[Board], is_round: bool) -> Result<Additions> {
        let limits = self.limits;
        let study = |engine: &mut Engine, &board: &Board, stop: &StopFlag| {
            engine.forget();
            Ok(grow::study(engine.pvs()?, board, limits, stop).0)
        };
        let mut studied = Additions::default();
        self.blueprint.in_order(self.jobs, boards.iter(), study, |page| {
            studied.pages.push(&page);
            self.unsaved.pages.push(&page);
            self.progress.advance(1);
            let began = Instant::now();
            if began >= self.next_save {
                self.unsaved.agenda =
                    is_round.then(|| boards[studied.pages.starts.len()..].to_vec());
                book::add(self.path, |_| std::mem::take(&mut self.unsaved))?;
                self.next_save = began + Duration::from_secs(1) + WORK_PER_SAVE * began.elapsed();
            }
            Ok(())
        })?;
        self.unsaved.agenda = is_round.then(Vec::new);
        studied.agenda = self.unsaved.agenda.clone();
        Ok(studied)
    }
}
