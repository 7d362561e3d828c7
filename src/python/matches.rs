//! The match behind `reluca.match`. It is played by the arena, as that of the command is.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pyo3::prelude::*;
use rand::RngExt;

use super::arrays::PythonEvaluator;
use super::callbacks::{Caller, Functions, Server};
use super::games::{InPython, legal_move};
use super::options::game_named;
use crate::arena::contestant::{Contestant, Fatal, Own, SearchInfo};
use crate::arena::openings::List;
use crate::arena::pair::{Conditions, Pair};
use crate::arena::run_file::RunFile;
use crate::arena::runner::{PlannedPair, Runner};
use crate::arena::spec::{Kind, Spec, parse_clock};
use crate::arena::sprt::{Model, Sprt};
use crate::arena::stats;
use crate::arena::summary::Summary;
use crate::engine::EngineFactory;
use crate::engine::options::{Options, with_game};
use crate::games::{Game, Playable};
use crate::platform::ThreadTime;
use crate::random::{self, Rng};
use crate::records::Reader;
use crate::search::StopFlag;
use crate::search::time::Clock;
use crate::{Error, jobs};

/// The names of the players in messages, and of their functions.
const SIDES: [&str; 2] = ["a", "b"];

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct PlayerRequest {
    /// A SPEC, or the name of a function.
    text: String,
    /// `spec`; `evaluator` for a SPEC whose function is its evaluator; or `function`.
    kind: String,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct MatchRequest {
    players: [PlayerRequest; 2],
    game: String,
    pairs: u64,
    seed: u64,
    confidence: f64,
    sprt: Option<[f64; 2]>,
    is_logistic: bool,
    openings: Option<PathBuf>,
    clock: Option<String>,
    out: Option<PathBuf>,
    jobs: Option<usize>,
    /// This module's own file, which names the build.
    library: PathBuf,
}

/// Gives the summary's JSON. `functions` has `on_pair`, and those of the players.
#[pyfunction]
pub fn play_match(request: MatchRequest, functions: &Functions) -> PyResult<String> {
    let options = Options { game: game_named(&request.game)?, ..Options::default() };
    let summary = Server::new().run(
        functions,
        |stop, caller| with_game!(options.game, S => play::<S>(&request, &options, stop, caller)),
    )?;
    let summary = summary.map_err(|cause| Error::classify(Error::BadOption, cause))?;
    Ok(crate::text::json(&summary.json()))
}

fn play<S: InPython>(
    request: &MatchRequest,
    options: &Options,
    stop: &StopFlag,
    caller: &Caller,
) -> Result<Summary> {
    let player = |side: usize| {
        Player::<S>::new(request, side, options, caller).context(format!("player {}", SIDES[side]))
    };
    let players = [player(0)?, player(1)?];
    let list =
        request.openings.as_deref().map(|path| List::read(Reader::open(path)?, request.seed));
    let list: Option<List<S::Game>> = list.transpose()?;
    if let Some(list) = &list {
        let count = list.openings.len() as u64;
        ensure!(request.pairs <= count, "there are only {count} distinct openings for the pairs");
    }
    let conditions = Conditions::of_build::<S::Game>(
        players.each_ref().map(Player::description),
        request.seed,
        list.as_ref().map(|list| list.id.clone()),
        &request.library,
    )?;
    let model = if request.is_logistic { Model::Logistic } else { Model::Normalized };
    request.sprt.map_or(Ok(()), Sprt::require_bounds).context("sprt")?;
    let test = request.sprt.map(|bounds| Sprt { model, bounds });
    let confidence = stats::confidence_from(request.confidence).context("confidence")?;
    let mut summary = Summary::new(conditions.clone(), confidence, test);

    let add = |summary: &mut Summary, pair: &Pair| -> Result<()> {
        summary.add(pair)?;
        let arguments = (pair.json(), summary.brief());
        Ok(caller.call("on_pair", |function| function.call1(arguments).map(drop))?)
    };
    let has_function = players.iter().any(|player| matches!(player, Player::Function { .. }));
    let mut done = HashSet::new();
    let run_file = &RunFile::open(request.out.as_deref(), |pair: Pair| {
        ensure!(!has_function, "a function may have changed, so its match cannot be resumed");
        done.insert(pair.pair);
        add(&mut summary, &pair)
    })?;

    let threads = players.iter().filter_map(Player::spec).map(Spec::threads).max();
    let runner = Runner {
        new_player: &|side| players[side].contestant(stop, caller),
        clocks: players.iter().map(Player::clock).collect(),
        list: list.as_ref(),
        run_file,
        jobs: request.jobs.unwrap_or_else(|| jobs::filling_cores(threads.unwrap_or(1))),
    };
    let last = if summary.is_decided() { 0 } else { request.pairs };
    let missing = (1..=last).filter(|number| !done.contains(number));
    runner.play(missing.map(|number| PlannedPair::of_match(number, &conditions)), |pair| {
        add(&mut summary, &pair)?;
        Ok(if summary.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(summary)
}

enum Player<S: Playable> {
    Spec(Spec<S>),
    Function { side: &'static str, name: String, clock: Option<Clock> },
}

impl<S: InPython> Player<S> {
    fn new(
        request: &MatchRequest,
        side: usize,
        options: &Options,
        caller: &Caller,
    ) -> Result<Self> {
        let PlayerRequest { text, kind } = &request.players[side];
        if kind == "function" {
            let clock = request.clock.as_deref().map(parse_clock).transpose()?;
            return Ok(Self::Function { side: SIDES[side], name: text.clone(), clock });
        }
        let shared: Vec<_> = request.clock.iter().map(|it| ("clock".into(), it.clone())).collect();
        let mut spec = Spec::of_player(text, &shared, options)?;
        if let Kind::Own(factory) = &mut spec.kind
            && kind == "evaluator"
        {
            let evaluator = PythonEvaluator { caller: caller.clone(), function: SIDES[side] };
            **factory =
                EngineFactory::with_evaluator(factory.options.clone(), Arc::new(evaluator))?;
            let (_, evaluator) = factory.puct_parts().context("an evaluator needs PUCT")?;
            spec.description += &format!(",weights={}", evaluator.id()?);
        }
        Ok(Self::Spec(spec))
    }

    fn spec(&self) -> Option<&Spec<S>> {
        if let Self::Spec(spec) = self { Some(spec) } else { None }
    }

    fn description(&self) -> String {
        match self {
            Self::Spec(spec) => spec.description.clone(),
            Self::Function { name, .. } => format!("function={name}"),
        }
    }

    fn clock(&self) -> Option<Clock> {
        match self {
            Self::Spec(spec) => spec.clock,
            Self::Function { clock, .. } => *clock,
        }
    }

    fn contestant(&self, stop: &StopFlag, caller: &Caller) -> Result<Box<dyn Contestant<S::Game>>> {
        let inner: Box<dyn Contestant<S::Game>> = match self {
            Self::Spec(Spec { kind: Kind::Own(factory), .. }) => {
                Box::new(Own::new(factory)?.stopped_by(stop))
            }
            Self::Spec(spec) => spec.new_player()?,
            Self::Function { side, .. } => Box::new(Function {
                side,
                caller: caller.clone(),
                rng: random::stream(0, 0),
                cpu_time: Duration::ZERO,
            }),
        };
        Ok(Box::new(Stoppable { inner, stop: stop.clone() }))
    }
}

/// A Python function from a position to a move.
struct Function {
    side: &'static str,
    caller: Caller,
    /// It deals the hidden cards of the tables that the function is shown.
    rng: Rng,
    cpu_time: Duration,
}

impl<G: Game<State: InPython>> Contestant<G> for Function {
    fn new_game(&mut self, _: &G, seed: u64) -> Result<()> {
        self.rng = random::stream(seed, 0);
        self.cpu_time = Duration::ZERO;
        Ok(())
    }

    /// An exception or an illegal move ends the match. As a forfeit it would spoil the score unseen.
    fn choose(&mut self, game: &G, _: [Option<Clock>; 2]) -> Result<G::Move> {
        let view = game.view();
        let seed = self.rng.random();
        let side = self.side;
        let answer = self.caller.call(side, move |function| {
            let began = ThreadTime::now();
            let chosen = function.call1((view.to_python(function.py(), seed)?,))?;
            let legal = legal_move(&view, &chosen).inspect_err(|error| {
                let note = format!("Player {side} returned {chosen:?} in the position {view}");
                // Notes came with Python 3.11.
                let _ = error.value(function.py()).call_method1("add_note", (note,));
            })?;
            Ok((legal, began.elapsed()))
        });
        let (legal, time) = answer.map_err(|cause| Fatal(cause.to_string()))?;
        self.cpu_time += time;
        Ok(legal)
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}

/// Ends the match after the move in hand once `stop` is raised, so that a game with a search that
/// was cut short is never counted.
struct Stoppable<G> {
    inner: Box<dyn Contestant<G>>,
    stop: StopFlag,
}

impl<G: Game> Contestant<G> for Stoppable<G> {
    fn new_game(&mut self, opening: &G, seed: u64) -> Result<()> {
        self.inner.new_game(opening, seed)
    }

    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move> {
        let chosen = self.inner.choose(game, clocks);
        ensure!(!self.stop.is_raised(), Fatal("the match was stopped".into()));
        chosen
    }

    fn search_info(&self) -> SearchInfo {
        self.inner.search_info()
    }

    fn forfeit(&mut self) {
        self.inner.forfeit();
    }

    fn cpu_time(&self) -> Duration {
        self.inner.cpu_time()
    }
}
