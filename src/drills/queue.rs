//! Chooses the position to ask next.
//!
//! Positions that are due come first, then new ones, and then those that were missed today. A line
//! is asked from its start onwards, as it would come in a game.

use rand::seq::IteratorRandom;
use serde::Serialize;

use super::progress::Progress;
use super::repertoire::{Repertoire, follow};
use crate::games::othello::{History, Position, Symmetry};
use crate::random::Rng;

/// So many positions of the repertoires are begun in a day, unless the user asks for more.
pub const NEW_PER_DAY: usize = 20;

/// A question: the game up to a position in which the user is to move.
pub struct Drill {
    pub game: History,
    /// The study that a mistake was found in. A position of a repertoire has none.
    pub origin: Option<String>,
}

/// What there is to do today.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "DrillCounts"))]
pub struct Counts {
    /// The positions that have been asked before, and are due.
    pub due: usize,
    /// The new positions for today.
    pub new: usize,
    /// The new positions beyond today's share.
    pub waiting: usize,
    /// The positions that are due on a later day.
    pub later: usize,
    /// The days until the first of those.
    pub next_in_days: Option<u32>,
    /// How many of all these are mistakes.
    pub mistakes: usize,
}

/// The order of the variants, and then of their values, is that of asking.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Due { since_day: u32 },
    New,
    MissedToday { answered: u64 },
    Later { day: u32 },
}

pub struct Queue<'a> {
    /// Black's and White's.
    pub repertoires: &'a [Repertoire; 2],
    pub progress: &'a Progress,
    pub today: u32,
}

impl Queue<'_> {
    fn status(&self, position: Position) -> Status {
        match self.progress.card(position) {
            None => Status::New,
            Some(card) if card.due_day > self.today => Status::Later { day: card.due_day },
            Some(card) if card.last_day == self.today => {
                Status::MissedToday { answered: card.answered }
            }
            Some(card) => Status::Due { since_day: card.due_day },
        }
    }

    fn is_in_repertoire(&self, key: Position) -> bool {
        self.repertoires[key.mover as usize].is_question(key)
    }

    /// Where a repertoire has a move for the position of a mistake, that move is drilled instead.
    fn mistakes(&self) -> impl Iterator<Item = Position> {
        self.progress.mistakes().map(|(key, _)| key).filter(|&key| !self.is_in_repertoire(key))
    }

    fn prepared(&self) -> impl Iterator<Item = Position> {
        self.repertoires.iter().flat_map(Repertoire::questions)
    }

    fn new_left_today(&self) -> usize {
        NEW_PER_DAY.saturating_sub(self.progress.begun_on(self.today))
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts { mistakes: self.mistakes().count(), ..Counts::default() };
        let mut new_left = self.new_left_today();
        for key in self.mistakes().chain(self.prepared()) {
            match self.status(key) {
                Status::Due { .. } | Status::MissedToday { .. } => counts.due += 1,
                Status::New if new_left == 0 && self.is_in_repertoire(key) => counts.waiting += 1,
                Status::New => {
                    counts.new += 1;
                    new_left = new_left.saturating_sub(1);
                }
                Status::Later { day } => {
                    let days = day - self.today;
                    counts.later += 1;
                    counts.next_in_days = Some(counts.next_in_days.unwrap_or(days).min(days));
                }
            }
        }
        counts
    }

    /// `answered` is the line of the last drill with the user's move, which is followed further if
    /// it leads to another question. With `more`, new positions go past [`NEW_PER_DAY`].
    pub fn next(&self, answered: Option<&History>, more: bool, rng: &mut Rng) -> Option<Drill> {
        let allows_new = more || self.new_left_today() > 0;
        let is_wanted = |key| match self.status(key) {
            Status::Due { .. } => true,
            Status::New => allows_new,
            Status::MissedToday { .. } | Status::Later { .. } => false,
        };
        if let Some(drill) = answered.and_then(|game| self.onward(game, is_wanted, rng)) {
            return Some(drill);
        }

        let prepared = self.prepared().filter(|&key| allows_new || self.status(key) != Status::New);
        let first = self.mistakes().chain(prepared).min_by_key(|&key| self.status(key))?;
        if matches!(self.status(first), Status::Later { .. }) {
            return None;
        }
        if self.is_in_repertoire(first) {
            self.toward(first, is_wanted, rng)
        } else {
            self.mistake(first, rng)
        }
    }

    fn onward(
        &self,
        answered: &History,
        is_wanted: impl Fn(Position) -> bool,
        rng: &mut Rng,
    ) -> Option<Drill> {
        let (before, _) = answered.plies().last()?;
        let repertoire = &self.repertoires[before.mover as usize];
        let path = repertoire.path_onward(answered.current(), is_wanted)?;
        let mut game = answered.clone();
        follow(&mut game, &path, rng)?;
        Some(Drill { game, origin: None })
    }

    /// The line toward `key`, as far as its first position that is wanted.
    fn toward(
        &self,
        key: Position,
        is_wanted: impl Fn(Position) -> bool,
        rng: &mut Rng,
    ) -> Option<Drill> {
        let repertoire = &self.repertoires[key.mover as usize];
        let (start, mut path) = repertoire.path_to(key)?;
        if let Some(index) = path.iter().position(|&on| repertoire.is_question(on) && is_wanted(on))
        {
            path.truncate(index + 1);
        }
        let mut game = History::new(start);
        follow(&mut game, &path, rng)?;
        Some(Drill { game, origin: None })
    }

    fn mistake(&self, key: Position, rng: &mut Rng) -> Option<Drill> {
        let (_, mistake) = self.progress.mistakes().find(|&(other, _)| other == key)?;
        // If its game has been damaged in the file, the position alone is asked.
        let played = mistake.history().ok().filter(|game| game.current().canonical() == key);
        let played = played.unwrap_or_else(|| History::new(key));
        let symmetry: Symmetry = played.start().board.symmetries().choose(rng)?;
        let mut game = History::new(played.start());
        for &(_, original) in played.plies() {
            game.push(symmetry.apply_to(original));
        }
        Some(Drill { game, origin: Some(mistake.origin.clone()) })
    }
}
