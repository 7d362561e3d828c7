//! Random openings for games between engines, and against people.

use anyhow::Result;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Engine;
use super::options::Options;
use crate::games::othello::{History, Position};
use crate::games::{Game, Playable};
use crate::random::Rng;
use crate::search::{DISC, Limits, Query};

/// There are millions of balanced openings this long, so even a long match hardly repeats one.
const PLIES: usize = 12;
/// An opening is balanced if a search this deep values it within `BALANCE` of a draw.
const JUDGING_DEPTH: u32 = 4;
const BALANCE: i32 = 2 * DISC;

/// Makes random openings: a deal, or moves of Othello that the embedded weights call level.
pub struct Opener {
    judge: Engine,
}

impl Opener {
    pub fn new() -> Result<Self> {
        Ok(Self { judge: Engine::new(Options { hash: 1, ..Options::default() })? })
    }

    pub fn generate<G: Game>(&mut self, rng: &mut Rng) -> G {
        let Some(othello) = G::State::OTHELLO else { return G::begin(rng.random::<u64>() >> 1) };
        loop {
            let game = random_moves(rng);
            if self.is_balanced(game.current()) {
                return (othello.own_game)(game);
            }
        }
    }

    fn is_balanced(&mut self, position: Position) -> bool {
        // The static value turns most candidates away without a search.
        let estimate = self.judge.pvs().map(|pvs| pvs.estimate(position.board));
        if estimate.is_ok_and(|value| value.abs() > BALANCE) {
            return false;
        }
        let outcome = self.judge.answer(&Query::new(position, Limits::to_depth(JUDGING_DEPTH)));
        outcome.score().value().abs() <= BALANCE
    }
}

fn random_moves(rng: &mut Rng) -> History {
    let mut game = History::default();
    while let Some(&chosen) = game.legal_moves().choose(rng)
        && game.plies().len() < PLIES
    {
        game.push(chosen);
    }
    game
}
