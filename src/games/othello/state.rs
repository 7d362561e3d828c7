//! Othello as the engine sees it: a game without chance or secrets, in which a pass is a move.

use std::convert::identity;

use super::{History, Move, Position, Square, squares};
use crate::games::{AsOthello, Horizon, Moves, Next, Playable, State};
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

    fn apply(&mut self, legal: Move) {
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

impl Playable for Position {
    type Game = History;

    const GAME: &str = "othello";
    const OTHELLO: Option<AsOthello<Self>> = Some(AsOthello {
        position: identity,
        history: |game| game,
        own_move: identity,
        own_game: identity,
    });

    fn start(_: &mut Rng) -> Self {
        Self::START
    }

    fn code(legal: Move) -> u8 {
        legal.square().map_or(64, Square::index) as u8
    }

    fn horizon(&self) -> Horizon {
        Horizon::Empties(self.board.empties())
    }
}
