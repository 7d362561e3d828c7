//! The games behind `reluca.selfplay`. They go into the same files as those of the command.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use pyo3::prelude::*;

use super::callbacks::{Caller, Functions, Server};
use super::engine::Core;
use super::options::game_named;
use crate::Error;
use crate::engine::options::with_game;
use crate::games::Playable;
use crate::jobs::{self, Progress, Shard};
use crate::learn::batch::Order;
use crate::learn::policy::play::{SelfPlaySettings, SelfPlayer};
use crate::search::StopFlag;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct SelfPlayRequest {
    game: String,
    games: u64,
    out: PathBuf,
    seed: u64,
    random_moves: u32,
    exact: u32,
    completed: bool,
    jobs: Option<usize>,
}

/// Tells Python's `on_games` of each finished game.
struct Bar<'a>(&'a Caller);

impl Progress for Bar<'_> {
    fn advance(&self, done: u64) {
        // An exception also raises the stop flag, which ends the games.
        let _ = self.0.call("on_games", move |function| function.call1((done,)).map(drop));
    }
}

#[pyfunction]
pub fn play_selfplay(core: &Core, request: SelfPlayRequest, functions: &Functions) -> PyResult<()> {
    let game = game_named(&request.game)?;
    let played = Server::new().run(
        functions,
        |stop, caller| with_game!(game, S => play::<S>(core, &request, stop, caller)),
    )?;
    Ok(played.map_err(|cause| Error::classify(Error::BadOption, cause))?)
}

fn play<S: Playable>(
    core: &Core,
    request: &SelfPlayRequest,
    stop: &StopFlag,
    caller: &Caller,
) -> Result<()> {
    let factory = core.factory::<S>(core.options.clone(), caller)?;
    let options = &factory.options;
    ensure!(options.uses_puct(), "self-play needs an engine with search=\"puct\"");
    let limits = options.limits();
    let has_other_limit =
        limits.depth.is_some() || limits.time.is_some() || options.late_sims.is_some();
    let (Some(simulations), false) = (limits.nodes, has_other_limit) else {
        anyhow::bail!("self-play needs an engine whose only limit is sims");
    };
    let is_plain = options.threads == 1 && options.skill.handicap().is_none() && !options.book;
    ensure!(
        is_plain && options.seed.is_none(),
        "self-play takes no threads, skill, book or seed from its engine"
    );
    ensure!(request.exact == 0 || S::OTHELLO.is_some(), "exact is for Othello");

    let &SelfPlayRequest { games, seed, random_moves, exact, completed, .. } = request;
    let recipe = SelfPlaySettings { simulations, random_moves, exact, completed };
    let order = Order {
        folder: &request.out,
        seed,
        games,
        shard: Shard::WHOLE,
        jobs: request.jobs.unwrap_or_else(|| jobs::filling_cores(1)),
        progress: &Bar(caller),
    };
    SelfPlayer::searching(&factory, recipe)?.fill_until(order, stop)?;
    Ok(())
}
