//! The opening books of one engine: the main one, together with the user's own.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;

use super::Engine;
use super::options::{GameName, Options};
use crate::book::{self, Book, BookEntry, BookLookup, PackedEntries, games, grow};
use crate::explore::Valuer;
use crate::games::othello::{Board, History, Move, Position};
use crate::platform::Instant;
use crate::pvs::Pvs;
use crate::search::time::Speed;
use crate::search::{DISC, Limits, Line, Outcome, Query, Reach, Score, StopFlag};
use crate::{Error, random};

/// Book moves this close to the best count as equal.
const TOLERANCE: i32 = DISC / 4;
/// A book saves a game's time, so under a limit of time or nodes an entry this deep is good enough
/// short of the endgame.
const TRUSTED_DEPTH: u32 = 18;
/// A search that could reach that depth solves this many empty squares, or nearly.
const SOLVABLE_EMPTIES: u32 = 24;
/// Below this depth, the book is left after twice as many moves as the depth.
const WEAK_DEPTH: u32 = 10;
/// Learning works at the engine's level, but within these two.
const LOWEST_LEARNING_LEVEL: u32 = TRUSTED_DEPTH;
const HIGHEST_LEARNING_LEVEL: u32 = 24;
/// It gives a position this long at most.
const LEARNING_TIME: Duration = Duration::from_secs(3);
/// Learning saves this often.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// How deep an entry must be to stand in for a search within `limits`.
fn required_depth(limits: Limits, empties: u32, speed: &Speed) -> u32 {
    let time = limits.time.map(|time| time.maximum);
    let reachable = match speed.depth_within(time, limits.nodes) {
        None => empties,
        Some(TRUSTED_DEPTH..) if empties <= SOLVABLE_EMPTIES => empties,
        Some(depth) => depth.min(TRUSTED_DEPTH),
    };
    limits.last_depth(empties).min(reachable)
}

/// A game that is to be added to the user's book, or the part of it that is left.
#[derive(Clone)]
pub struct GameToLearn {
    /// They are searched last first, so that each search finds the next position in the table.
    boards: Vec<Board>,
    limits: Limits,
    /// The nodes that have been searched so far.
    pub nodes: u64,
}

impl GameToLearn {
    pub fn new(game: &History, options: &Options) -> Self {
        let mut options =
            Options { nodes: None, sims: None, movetime: Some(LEARNING_TIME), ..options.clone() };
        let level = options.depth.unwrap_or(LOWEST_LEARNING_LEVEL);
        options.set_level(Some(level.clamp(LOWEST_LEARNING_LEVEL, HIGHEST_LEARNING_LEVEL)));
        let limits = options.limits();
        Self { boards: games::boards_to_learn(game, limits), limits, nodes: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.boards.is_empty()
    }
}

#[derive(Default)]
pub struct OpeningBooks {
    /// `None` with `book=off`.
    lookup: Option<BookLookup>,
    /// Why the user's own book was left out.
    pub warning: Option<anyhow::Error>,
}

impl OpeningBooks {
    pub fn open(options: &Options) -> Result<Self, Error> {
        if options.game != GameName::Othello {
            return Ok(Self::default());
        }
        let refusal = |cause| Error::classify(Error::BadFile, cause);
        let named = options.book_file.as_deref().map(Book::load).transpose().map_err(refusal)?;
        if !options.book {
            return Ok(Self::default());
        }
        let main = named.map(Arc::new).map_or_else(Book::embedded, Ok).map_err(refusal)?;
        let own = user_book(options).map_or(Ok(Book::default()), |path| Book::load_or_new(&path));
        let mut lookup = BookLookup::new(main, Book::default(), options.contempt);
        let warning = own.map(|own| lookup.set_own(own)).err();
        Ok(Self { lookup: Some(lookup), warning })
    }

    pub fn configure(&mut self, old: &Options, new: &Options) -> Result<(), Error> {
        if (old.book, &old.book_file, &old.user_book) != (new.book, &new.book_file, &new.user_book)
        {
            *self = Self::open(new)?;
        }
        if let Some(lookup) = &mut self.lookup {
            lookup.set_contempt(new.contempt);
        }
        Ok(())
    }

    /// One of the best moves, if the book knows better than a search within `limits` would.
    pub fn choose(
        &mut self,
        query: &Query<Position>,
        seed: u64,
        speed: &Speed,
    ) -> Option<Outcome<Move>> {
        let position = query.position;
        let lookup = self.lookup.as_mut()?;
        let empties = position.board.empties();
        let needed = required_depth(query.limits, empties, speed);
        let played = Board::START.empties().saturating_sub(empties);
        let is_too_weak = needed < WEAK_DEPTH.min(empties) && played >= 2 * needed;
        let (_, strength) = lookup.value(position)?;
        if strength < needed || is_too_weak {
            return None;
        }

        let mut book = lookup.playable_moves(position);
        let floor = book.first()?.value - TOLERANCE;
        let equals = &book[..book.partition_point(|other| other.value >= floor)];
        let chosen = equals.choose(&mut random::stream(seed, position.board.place()))?;
        let score = Score::Estimate { hundredths: chosen.value };
        let line = Line { score, moves: lookup.line(position, chosen) };
        let reach = Reach { depth: chosen.depth, confidence: None };

        // Hints go on with the shallower moves, each at its own depth.
        let mut shallower = lookup.moves(position);
        shallower.retain(|other| other.strength < strength);
        book.extend(shallower);
        book.truncate(query.lines.max(1));
        for hint in &mut book {
            hint.line = lookup.line(position, hint);
        }
        Some(Outcome { book, ..Outcome::new(reach, vec![line]) })
    }

    /// Adds positions to the user's book until all are done or `stop` is raised, saving as it goes.
    pub fn learn(
        &mut self,
        pvs: &mut Pvs,
        to_learn: &mut GameToLearn,
        options: &Options,
        stop: &StopFlag,
    ) -> Result<()> {
        let path =
            user_book(options).context("there is no data folder; name a file with user-book")?;
        let known = Book::load_or_new(&path)?;
        while !to_learn.is_done() && !stop.is_raised() {
            let began = Instant::now();
            let mut learned = PackedEntries::default();
            while began.elapsed() < SAVE_INTERVAL
                && let Some(&board) = to_learn.boards.last()
            {
                if !grow::is_known(&known, board, to_learn.limits) {
                    let (entry, nodes) = grow::search(pvs, board, to_learn.limits, stop);
                    to_learn.nodes += nodes;
                    if stop.is_raised() {
                        break;
                    }
                    learned.push(&entry);
                }
                learned.push(&BookEntry::count_only(board, 1));
                to_learn.boards.pop();
            }
            if !learned.is_empty() {
                let own = book::add(&path, |_| learned.into())?;
                if let Some(lookup) = &mut self.lookup {
                    lookup.set_own(own);
                }
            }
        }
        Ok(())
    }
}

impl Engine<Position> {
    /// Values moves from `book`, or by this engine's search where that is not as deep as `limits`.
    pub(crate) fn valuer<'a>(
        &'a mut self,
        book: &'a mut BookLookup,
        limits: Limits,
        stop: &'a StopFlag,
    ) -> Result<Valuer<'a>, Error> {
        Ok(Valuer::new(book, self.pvs()?, limits, stop))
    }
}

/// The books to look things up in: the main one, and the user's only if that is named.
pub fn reference_book(options: &Options) -> Result<BookLookup> {
    let main = options
        .book_file
        .as_deref()
        .map_or_else(Book::embedded, |path| Book::load(path).map(Arc::new))?;
    let own = options.user_book.as_deref().map(Book::load).transpose()?;
    Ok(BookLookup::new(main, own.unwrap_or_default(), options.contempt))
}

fn user_book(options: &Options) -> Option<PathBuf> {
    options.user_book.clone().or_else(|| options.default_user_book.clone())
}
