//! Othello as PUCT sees it: a game without chance or secrets, in which a pass is a move.

use super::{Move, Position, Square, squares};
use crate::games::{Moves, Next, Recorded, State};
use crate::random::Rng;

impl State for Position {
    type Move = Move;

    fn seat(&self) -> usize {
        self.mover as usize
    }

    fn next(&self) -> Next {
        self.result().map_or(Next::Decision, Next::Over)
    }

    fn moves(&self) -> Moves<Move> {
        match self.board.moves() {
            0 => Moves::from_iter([Move::Pass]),
            legal => squares(legal).map(Move::Place).collect(),
        }
    }

    fn play(&mut self, legal: Move) {
        *self = Position::after(*self, legal);
    }

    fn reveal(&mut self, _: u8) {}

    fn view(&self) -> Self {
        *self
    }

    fn progress(&self) -> u32 {
        64 - self.board.empties()
    }
}

impl Recorded for Position {
    const GAME: &str = "othello";

    fn start(_: &mut Rng) -> Self {
        Self::START
    }

    fn code(legal: Move) -> u8 {
        legal.square().map_or(64, Square::index) as u8
    }
}
