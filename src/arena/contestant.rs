//! What the referee asks of a player, and the players that live in this process.

use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use rand::seq::IndexedRandom;

use crate::engine::clock::Clock;
use crate::engine::player::{Player, limits_for_move};
use crate::games::Game;
use crate::games::othello::{History, Move};
use crate::random::{self, Rng};
use crate::search::StopFlag;

pub trait Contestant<G: Game> {
    /// Gets ready for a game from `opening`. An error ends the match.
    fn new_game(&mut self, opening: &G, seed: u64) -> Result<()>;

    /// `clocks` are by seat. An error forfeits the game.
    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move>;

    /// The CPU time used since `new_game`.
    fn cpu_time(&self) -> Duration;
}

/// Plays any legal move.
pub struct Random(pub Rng);

impl<G: Game> Contestant<G> for Random {
    fn new_game(&mut self, _: &G, seed: u64) -> Result<()> {
        self.0 = random::stream(seed, 0);
        Ok(())
    }

    fn choose(&mut self, game: &G, _: [Option<Clock>; 2]) -> Result<G::Move> {
        game.legal_moves().choose(&mut self.0).copied().context("there is no move")
    }

    fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }
}

/// Our own Othello engine.
pub struct Own {
    pub player: Player,
    pub cpu_time: Duration,
}

impl Contestant<History> for Own {
    fn new_game(&mut self, _: &History, seed: u64) -> Result<()> {
        self.player.new_game(seed);
        self.cpu_time = Duration::ZERO;
        self.player.take_warning().map_or(Ok(()), Err)
    }

    fn choose(&mut self, game: &History, clocks: [Option<Clock>; 2]) -> Result<Move> {
        let (began, helpers_before) = (ThreadTime::now(), self.player.pvs().helper_cpu_time());
        let limits =
            limits_for_move(self.player.options().limits(), clocks[game.seat()], game.current());
        let answer =
            self.player.choose(game.current(), limits, 1, &StopFlag::default(), &mut |_| {});
        self.cpu_time += began.elapsed() + self.player.pvs().helper_cpu_time() - helpers_before;
        answer.outcome.best_move().context("there is no move")
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}
