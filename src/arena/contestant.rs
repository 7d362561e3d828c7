//! What the referee asks of a player, and the players that live in this process.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;

use crate::engine::{Engine, EngineFactory};
use crate::games::{Game, Playable};
use crate::platform::ThreadTime;
use crate::random::{self, Rng};
use crate::search::time::Clock;
use crate::search::{Outcome, Query, StopFlag, unwatched};

/// What a player tells of the search behind a move, in the units of the `info` line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchInfo {
    pub value: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

/// A failure to choose a move that is no fault of play. It ends the match, and is no forfeit.
#[derive(Debug)]
pub struct Fatal(pub String);

impl fmt::Display for Fatal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Fatal {}

pub trait Contestant<G: Game> {
    /// Gets ready for a game from `opening`. An error ends the match.
    fn new_game(&mut self, opening: &G, seed: u64) -> Result<()>;

    /// `clocks` are by seat. An error forfeits the game, unless it is [`Fatal`].
    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move>;

    /// Behind its latest choice.
    fn search_info(&self) -> SearchInfo {
        SearchInfo::default()
    }

    /// The time of its latest choice, if it plays on a simulated machine and not in real time.
    fn simulated_time(&self) -> Option<Duration> {
        None
    }

    /// It has just forfeited, and is not to be trusted as it is.
    fn forfeit(&mut self) {}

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
pub struct SearchCounts {
    pub searches: u64,
    /// Those that began with visits from an earlier one.
    pub inheriting: u64,
    pub simulations: u64,
}

/// One count for a player's copies in all the jobs.
#[derive(Clone, Default)]
pub struct SharedCounts(Arc<Mutex<SearchCounts>>);

impl SharedCounts {
    pub fn get(&self) -> SearchCounts {
        self.0.lock().map(|counts| *counts).unwrap_or_default()
    }

    fn add<M>(&self, outcome: &Outcome<M>) {
        if let Ok(mut counts) = self.0.lock() {
            counts.searches += 1;
            counts.inheriting += u64::from(outcome.tree.is_some_and(|tree| tree.inherited > 0));
            counts.simulations += outcome.nodes;
        }
    }
}

/// Our own engine, which is shown only the mover's view.
pub struct Own<S: Playable> {
    pub engine: Engine<S>,
    stop: StopFlag,
    counts: SharedCounts,
    cpu_time: Duration,
    search_info: SearchInfo,
    simulated_time: Option<Duration>,
}

impl<S: Playable> Own<S> {
    pub fn boxed(
        factory: &EngineFactory<S>,
        counts: SharedCounts,
    ) -> Result<Box<dyn Contestant<S::Game>>> {
        Ok(Box::new(Self { counts, ..Self::new(factory)? }))
    }

    pub fn new(factory: &EngineFactory<S>) -> Result<Self> {
        Ok(Self {
            engine: factory.build()?,
            stop: StopFlag::default(),
            counts: SharedCounts::default(),
            cpu_time: Duration::ZERO,
            search_info: SearchInfo::default(),
            simulated_time: None,
        })
    }

    /// Its searches end early once `stop` is raised.
    #[cfg(feature = "python")]
    pub fn stopped_by(self, stop: &StopFlag) -> Self {
        Self { stop: stop.clone(), ..self }
    }
}

impl<S: Playable> Contestant<S::Game> for Own<S> {
    fn new_game(&mut self, _: &S::Game, seed: u64) -> Result<()> {
        self.engine.new_game(Some(seed));
        self.cpu_time = Duration::ZERO;
        self.engine.take_warning().map_or(Ok(()), Err)
    }

    fn choose(&mut self, game: &S::Game, clocks: [Option<Clock>; 2]) -> Result<S::Move> {
        let began = ThreadTime::now();
        let view = game.view();
        let limits = self.engine.options().limits_for(&view, clocks[game.seat()]);
        let outcome = self.engine.run(&Query::to_play(view, limits), &self.stop, &mut unwatched);
        self.engine.check_evaluator().map_err(|cause| Fatal(cause.to_string()))?;
        self.cpu_time += began.elapsed() + outcome.helper_time;
        self.counts.add(&outcome);
        let is_simulated = self.engine.options().parameters.simulated_speed > 0;
        self.simulated_time = is_simulated.then_some(outcome.elapsed);
        self.search_info = SearchInfo {
            value: Some(outcome.score().value()),
            depth: Some(outcome.depth()),
            nodes: Some(outcome.nodes),
        };
        outcome.best_move().context("there is no move")
    }

    fn search_info(&self) -> SearchInfo {
        self.search_info
    }

    fn simulated_time(&self) -> Option<Duration> {
        self.simulated_time
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}
