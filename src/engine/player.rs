//! One Othello player: its options, its search and its book.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rand::seq::IndexedRandom;

use super::options::Options;
use crate::book::{Book, BookMove, Consultant, user};
use crate::games::othello::{History, Move, Position};
use crate::puct::{self, Puct};
use crate::pvs::{Pvs, Query};
use crate::random;
use crate::search::{DISC, Iteration, Limits, Line, Outcome, Reach, Score, StopFlag};

/// Book moves this close to the best count as equal.
const BOOK_TOLERANCE: i32 = DISC / 4;

/// A move, with the reasons for it.
#[derive(Clone, Debug)]
pub struct Answer {
    pub outcome: Outcome<Move>,
    /// Every move, best first, if the answer came from the book.
    pub book: Vec<BookMove>,
}

enum Search {
    Pvs(Box<Pvs>),
    Puct(Box<Puct<Position>>),
}

impl Search {
    fn new(options: &Options) -> Result<Self> {
        Ok(match options.uses_puct() {
            true => Self::Puct(Box::new(options.puct()?)),
            false => Self::Pvs(Box::new(Pvs::new(options.settings()?)?)),
        })
    }
}

pub struct Player {
    options: Options,
    search: Search,
    /// `None` with `book=off`.
    book: Option<Consultant>,
    /// Trouble that did not stop play, and has not been reported yet.
    warning: Option<anyhow::Error>,
    /// Stands in when the options have no seed. It changes with each game.
    luck: u64,
}

impl Player {
    /// Every file that the options name is checked now.
    pub fn new(options: Options) -> Result<Self> {
        let search = Search::new(&options)?;
        let (book, warning) = open_book(&options)?;
        Ok(Self { options, search, book, warning, luck: random::fresh_seed() })
    }

    /// Keeps the table unless its own settings change. An error changes nothing.
    pub fn configure(&mut self, options: Options) -> Result<()> {
        let books = |o: &Options| (o.book, o.book_file.clone(), o.user_book.clone());
        let reopened =
            (books(&options) != books(&self.options)).then(|| open_book(&options)).transpose()?;
        if !options.searches_like(&self.options) {
            self.search = Search::new(&options)?;
        }
        if let Some(reopened) = reopened {
            (self.book, self.warning) = reopened;
        }
        if let Some(book) = &mut self.book {
            book.set_contempt(options.contempt);
        }
        self.options = options;
        Ok(())
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The CPU time of all searches so far, but for that of the thread that called them.
    pub fn helper_cpu_time(&self) -> Duration {
        if let Search::Pvs(pvs) = &self.search { pvs.helper_cpu_time() } else { Duration::ZERO }
    }

    pub fn take_warning(&mut self) -> Option<anyhow::Error> {
        self.warning.take()
    }

    /// Forgets all searches. `luck` picks among equal book moves, unless the options have a seed.
    pub fn new_game(&mut self, luck: u64) {
        match &mut self.search {
            Search::Pvs(pvs) => pvs.clear(),
            Search::Puct(puct) => puct.new_game(0),
        }
        self.luck = luck;
    }

    /// The best `lines` moves, from the book or from a search. A search without limits is analysis,
    /// and never asks the book.
    pub fn choose(
        &mut self,
        position: Position,
        limits: Limits,
        lines: usize,
        stop: &StopFlag,
        report: &mut dyn FnMut(Iteration<Move>),
    ) -> Answer {
        let book = self.book.as_mut().filter(|_| limits.is_bounded());
        let book = book.map(|book| book.moves(position)).unwrap_or_default();
        let equals =
            &book[..book.partition_point(|other| other.value >= book[0].value - BOOK_TOLERANCE)];
        let place = position.board.own ^ position.board.other.rotate_left(32);
        let outcome = match equals
            .choose(&mut random::stream(self.options.seed.unwrap_or(self.luck), place))
        {
            Some(chosen) => Outcome {
                reach: Reach { depth: chosen.depth, confidence: None },
                nodes: 0,
                elapsed: Duration::ZERO,
                tree: None,
                lines: vec![Line {
                    score: Score::Estimate(chosen.value),
                    moves: vec![Move::Place(chosen.square)],
                }],
            },
            None => self.search(position, limits, lines, stop, report),
        };
        Answer { outcome, book }
    }

    /// The best `lines` moves, without the book.
    pub fn search(
        &mut self,
        position: Position,
        limits: Limits,
        lines: usize,
        stop: &StopFlag,
        report: &mut dyn FnMut(Iteration<Move>),
    ) -> Outcome<Move> {
        match &mut self.search {
            Search::Pvs(pvs) => {
                pvs.search(&Query { lines, ..Query::new(position.board, limits) }, stop, report)
            }
            Search::Puct(puct) => puct.search(
                &puct::Query { lines, ..puct::Query::new(position, limits) },
                stop,
                Some(report),
            ),
        }
    }

    /// Adds a game to the user's book, and gives the nodes that it took.
    pub fn learn(&mut self, game: &History, limits: Limits) -> Result<u64> {
        let Search::Pvs(pvs) = &mut self.search else { bail!("learning needs search=pvs") };
        let path = user_book_path(&self.options)?;
        let (lesson, nodes) = Book::load_or_new(&path)?.lesson(pvs, game, limits);
        user::add(&path, lesson)?;
        (self.book, self.warning) = open_book(&self.options)?;
        Ok(nodes)
    }
}

fn user_book_path(options: &Options) -> Result<PathBuf> {
    let path = options.user_book.clone().or_else(|| options.default_user_book.clone());
    path.context("there is no data folder; name a file with user-book")
}

/// The book to play from, and the reason if the user's own could not be added to it.
fn open_book(options: &Options) -> Result<(Option<Consultant>, Option<anyhow::Error>)> {
    let named = options.book_file.as_deref().map(Book::load).transpose()?;
    if !options.book {
        return Ok((None, None));
    }
    let mut book = named.map_or_else(Book::embedded, Ok)?;
    let own = user_book_path(options).map_or(Ok(Book::default()), |path| Book::load_or_new(&path));
    let warning = own.map(|own| book.merge(own)).err();
    Ok((Some(Consultant::new(book, options.contempt)), warning))
}
