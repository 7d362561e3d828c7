//! The opening books of one engine: the main one, merged with the user's own.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;

use super::options::{GameName, Options};
use crate::book::{Book, Consultant, user};
use crate::games::othello::{History, Move, Position};
use crate::pvs::Pvs;
use crate::search::{DISC, Limits, Line, Outcome, Reach, Score};
use crate::{Error, random};

/// Book moves this close to the best count as equal.
const TOLERANCE: i32 = DISC / 4;

#[derive(Default)]
pub struct Library {
    /// `None` with `book=off`.
    consultant: Option<Consultant>,
    /// Why the user's own book was left out.
    pub warning: Option<anyhow::Error>,
}

impl Library {
    pub fn open(options: &Options) -> Result<Self, Error> {
        if options.game != GameName::Othello {
            return Ok(Self::default());
        }
        let refusal = |cause| Error::classify(Error::BadFile, cause);
        let named = options.book_file.as_deref().map(Book::load).transpose().map_err(refusal)?;
        if !options.book {
            return Ok(Self::default());
        }
        let mut book = named.map_or_else(Book::embedded, Ok).map_err(refusal)?;
        let own = user_book(options).map_or(Ok(Book::default()), |path| Book::load_or_new(&path));
        let warning = own.map(|own| book.merge(own)).err();
        Ok(Self { consultant: Some(Consultant::new(book, options.contempt)), warning })
    }

    pub fn configure(&mut self, old: &Options, new: &Options) -> Result<(), Error> {
        if (old.book, &old.book_file, &old.user_book) != (new.book, &new.book_file, &new.user_book)
        {
            *self = Self::open(new)?;
        }
        if let Some(consultant) = &mut self.consultant {
            consultant.set_contempt(new.contempt);
        }
        Ok(())
    }

    /// One of the best moves, if the position is in the book.
    pub fn choose(&mut self, position: Position, seed: u64) -> Option<Outcome<Move>> {
        let book = self.consultant.as_mut()?.moves(position);
        let floor = book.first()?.value - TOLERANCE;
        let equals = &book[..book.partition_point(|other| other.value >= floor)];
        let place = position.board.own ^ position.board.other.rotate_left(32);
        let chosen = equals.choose(&mut random::stream(seed, place))?;
        let score = Score::Estimate { hundredths: chosen.value };
        let line = Line { score, moves: vec![Move::Place(chosen.square)] };
        let reach = Reach { depth: chosen.depth, confidence: None };
        Some(Outcome { book, ..Outcome::new(reach, vec![line]) })
    }

    /// Adds a game to the user's book, and gives the nodes that it took.
    pub fn learn(
        &mut self,
        pvs: &mut Pvs,
        game: &History,
        limits: Limits,
        options: &Options,
    ) -> Result<u64> {
        let path =
            user_book(options).context("there is no data folder; name a file with user-book")?;
        let (lesson, nodes) = Book::load_or_new(&path)?.lesson(pvs, game, limits);
        user::add(&path, lesson)?;
        *self = Self::open(options)?;
        Ok(nodes)
    }
}

fn user_book(options: &Options) -> Option<PathBuf> {
    options.user_book.clone().or_else(|| options.default_user_book.clone())
}
