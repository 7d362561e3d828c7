//! What the referee asks of a player, and the players that live in this process.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use rand::seq::IndexedRandom;

use crate::engine::clock::Clock;
use crate::engine::options::Options;
use crate::engine::pace::Paced;
use crate::engine::player::Player;
use crate::games::othello::{History, Move};
use crate::games::{Game, State};
use crate::puct::features::Encoded;
use crate::puct::{Puct, Query};
use crate::random::{self, Rng};
use crate::search::{Outcome, StopFlag};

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
        let (began, helpers_before) = (ThreadTime::now(), self.player.helper_cpu_time());
        let limits = game.current().limits(self.player.options(), clocks[game.seat()]);
        let answer =
            self.player.choose(game.current(), limits, 1, &StopFlag::default(), &mut |_| {});
        self.cpu_time += began.elapsed() + self.player.helper_cpu_time() - helpers_before;
        answer.outcome.best_move().context("there is no move")
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}

/// Decides from the mover's view, and remembers nothing.
pub struct Rule<F>(pub F);

impl<G: Game, F: FnMut(&G::State) -> G::Move> Contestant<G> for Rule<F> {
    fn new_game(&mut self, _: &G, _: u64) -> Result<()> {
        Ok(())
    }

    fn choose(&mut self, game: &G, _: [Option<Clock>; 2]) -> Result<G::Move> {
        Ok(self.0(&game.view()))
    }

    fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }
}

/// Counts of searches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub searches: u64,
    /// Those that began with visits from an earlier one.
    pub inheriting: u64,
    pub simulations: u64,
}

/// One tally for a player's copies in all the jobs.
#[derive(Clone, Default)]
pub struct SharedTally(Arc<Mutex<Tally>>);

impl SharedTally {
    pub fn get(&self) -> Tally {
        self.0.lock().map(|tally| *tally).unwrap_or_default()
    }

    fn add<M>(&self, outcome: &Outcome<M>) {
        if let Ok(mut tally) = self.0.lock() {
            tally.searches += 1;
            tally.inheriting += u64::from(outcome.tree.is_some_and(|tree| tree.inherited > 0));
            tally.simulations += outcome.nodes;
        }
    }
}

/// PUCT, which is shown only the mover's view.
pub struct Searcher<S: State> {
    puct: Puct<S>,
    /// For the limits and the seed.
    options: Options,
    tally: SharedTally,
    cpu_time: Duration,
}

impl<S: Encoded> Searcher<S> {
    pub fn new(puct: Puct<S>, options: Options, tally: SharedTally) -> Self {
        Self { puct, options, tally, cpu_time: Duration::ZERO }
    }

    pub fn load(options: Options) -> Result<Self> {
        Ok(Self::new(options.puct()?, options, SharedTally::default()))
    }
}

impl<G: Game<State: Encoded + Paced>> Contestant<G> for Searcher<G::State> {
    fn new_game(&mut self, _: &G, seed: u64) -> Result<()> {
        self.puct.new_game(self.options.seed.unwrap_or(seed));
        self.cpu_time = Duration::ZERO;
        Ok(())
    }

    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move> {
        let (began, view) = (ThreadTime::now(), game.view());
        let outcome =
            self.puct.answer(&Query::new(view, view.limits(&self.options, clocks[game.seat()])));
        self.cpu_time += began.elapsed();
        self.tally.add(&outcome);
        outcome.best_move().context("there is no move")
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}
