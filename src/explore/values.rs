//! Our value of a move: the book's, or else a search's.

use crate::book::BookLookup;
use crate::games::othello::{Move, Position, Square};
use crate::pvs::Pvs;
use crate::search::{Limits, Query, Score};

#[derive(Clone, Copy, Debug)]
pub struct Valued {
    /// For the mover.
    pub score: Score,
    pub depth: u32,
    pub is_from_book: bool,
}

pub struct Valuer<'a> {
    pub book: BookLookup,
    pub pvs: &'a mut Pvs,
    /// The book must be as deep.
    pub limits: Limits,
}

impl Valuer<'_> {
    /// For each of these legal moves.
    pub fn moves(&mut self, position: Position, wanted: &[Square]) -> Vec<Valued> {
        let depth = self.limits.last_depth(position.board.empties());
        let known = self.book.moves(position);
        let value = |&square: &Square| match known
            .iter()
            .find(|it| it.square == square && it.strength >= depth)
        {
            Some(found) => Valued {
                score: Score::Estimate { hundredths: found.value },
                depth: found.depth,
                is_from_book: true,
            },
            None => self.search(position, square.bit()).1,
        };
        wanted.iter().map(value).collect()
    }

    /// The mover must have a move.
    pub fn best(&mut self, position: Position) -> Option<(Square, Valued)> {
        let depth = self.limits.last_depth(position.board.empties());
        let known = self.book.sound_moves(position).into_iter().find(|best| best.strength >= depth);
        let best = known
            .map(|best| best.square)
            .or_else(|| self.search(position, u64::MAX).0?.square())?;
        Some((best, self.moves(position, &[best])[0]))
    }

    fn search(&mut self, position: Position, allowed: u64) -> (Option<Move>, Valued) {
        self.pvs.clear();
        let allowed = crate::search::MoveSet::of_squares(position.board, allowed);
        let outcome =
            self.pvs.answer(&Query { allowed, ..Query::new(position.board, self.limits) });
        (
            outcome.best_move(),
            Valued { score: outcome.score(), depth: outcome.depth(), is_from_book: false },
        )
    }
}
