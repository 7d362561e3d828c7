//! Work that is spread over several engines: many searches, reviews, and building a book.

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Blueprint, Engine};
use crate::Error;
use crate::book::{Book, user};
use crate::games::Playable;
use crate::games::othello::{Board, Position};
use crate::jobs::{self, Progress};
use crate::records::{Entry, Record};
use crate::review::Review;
use crate::review::judge::{self, Method};
use crate::search::{Limits, Outcome, Query, StopFlag, unwatched};

/// Book positions that are chosen together, and saved together. It is fixed so that the number of
/// jobs changes nothing.
const BOOK_ROUND: usize = 16;

impl<G: Playable> Blueprint<G> {
    /// [`jobs::in_order`], with an engine for each job.
    pub fn in_order<Item, Output: Send>(
        &self,
        jobs: usize,
        items: impl Iterator<Item = Item> + Send,
        work: impl Fn(&mut Engine<G>, Item, &StopFlag) -> Result<Output> + Sync,
        mut consume: impl FnMut(Output) -> Result<()>,
    ) -> Result<()> {
        let consume = |output| consume(output).map(ControlFlow::Continue);
        jobs::in_order(jobs, items, || Ok(self.build()?), work, consume)
    }

    /// Once `stop` is raised, the outcomes are cut short and the later ones are missing.
    pub fn search_many(
        &self,
        queries: &[Query<G>],
        jobs: usize,
        stop: &StopFlag,
    ) -> Result<Vec<Outcome<G::Move>>, Error> {
        let search = |engine: &mut Engine<G>, &query: &Query<G>, _: &_| {
            Ok(engine.search_with(Query { remembers: false, ..query }, stop, unwatched))
        };
        let mut outcomes = Vec::with_capacity(queries.len());
        let wanted = queries.iter().take_while(|_| !stop.is_raised());
        let keep = |outcome| {
            outcomes.push(outcome);
            Ok(())
        };
        self.in_order(jobs, wanted, search, keep)
            .map_err(|cause| Error::classify(Error::BadOption, cause))?;
        Ok(outcomes)
    }
}

/// A stretch of a game.
struct Part {
    record: Arc<Record>,
    stretch: Range<usize>,
}

fn parts(entry: Entry, limits: Limits) -> Vec<Result<Part>> {
    match entry.into_record().map(Arc::new) {
        Ok(record) => {
            let part = |stretch| Ok(Part { record: record.clone(), stretch });
            judge::stretches(&record.history, limits).into_iter().map(part).collect()
        }
        Err(cause) => vec![Err(cause)],
    }
}

impl Blueprint<Position> {
    /// Gives `consume` each game's review, or the reason why it cannot be read. Even one game uses
    /// several jobs. Progress is in positions.
    pub fn review_all(
        &self,
        games: impl Iterator<Item = Entry> + Send,
        method: Method,
        jobs: usize,
        progress: &dyn Progress,
        mut consume: impl FnMut(Result<Review>) -> Result<()>,
    ) -> Result<()> {
        let search = |engine: &mut Engine, part: Result<Part>, stop: &StopFlag| {
            let pvs = engine.pvs()?;
            Ok(part.map(|part| {
                (judge::search(pvs, &part.record.history, part.stretch.clone(), method, stop), part)
            }))
        };
        let mut backwards = Vec::new();
        self.in_order(jobs, games.flat_map(|entry| parts(entry, method.limits)), search, |judged| {
            let (findings, part) = match judged {
                Ok(judged) => judged,
                Err(cause) => return consume(Err(cause)),
            };
            progress.advance(findings.len() as u64);
            backwards.extend(findings);
            if part.stretch.start > 0 {
                return Ok(());
            }
            let record = Arc::unwrap_or_clone(part.record);
            consume(Ok(judge::conclude(record, method.limits, std::mem::take(&mut backwards))))
        })
    }

    /// Adds games to the book at `path`. `check` is told of each, or of why it cannot be read.
    pub fn learn_games(
        &self,
        path: &Path,
        games: impl Iterator<Item = Entry> + Send,
        limits: Limits,
        jobs: usize,
        mut check: impl FnMut(Result<()>),
    ) -> Result<()> {
        let known = Book::load_or_new(path)?;
        let learn = |engine: &mut Engine, entry: Entry, stop: &StopFlag| {
            engine.forget();
            let pvs = engine.pvs()?;
            Ok(entry.into_record().map(|record| known.lesson(pvs, &record.history, limits, stop)))
        };
        self.in_order(jobs, games, learn, |lesson| {
            match lesson {
                Ok(lesson) => {
                    user::add(path, lesson)?;
                    check(Ok(()));
                }
                Err(cause) => check(Err(cause)),
            }
            Ok(())
        })
    }

    /// Follows the best lines of the book at `path` until it has `wanted` positions.
    pub fn grow_book(
        &self,
        path: &Path,
        wanted: usize,
        limits: Limits,
        jobs: usize,
        progress: &dyn Progress,
    ) -> Result<Book> {
        let study = |engine: &mut Engine, board: Board, stop: &StopFlag| {
            engine.forget();
            Ok(Book::study(engine.pvs()?, board, limits, stop).0)
        };
        let mut book = Book::load_or_new(path)?;
        progress.begin(wanted.saturating_sub(book.positions()) as u64, "positions");
        while book.positions() < wanted {
            let frontier = book.frontier(BOOK_ROUND.min(wanted - book.positions()));
            if frontier.is_empty() {
                break;
            }
            let mut round = Book::default();
            self.in_order(jobs, frontier.into_iter(), study, |studied| {
                round.merge(studied);
                progress.advance(1);
                Ok(())
            })?;
            book = user::add(path, round)?;
        }
        Ok(book)
    }
}
