//! The engine behind `reluca.Engine`.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, TryLockError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::PythonEvaluator;
use super::callbacks::{Caller, Functions, Server};
use super::games::{Game, Position, Splendor};
use super::options::{self, Given, for_call};
use super::results::{EvaluationJson, ResultJson};
use crate::engine::options::{GameName, with_game};
use crate::engine::{Engine, EngineFactory};
use crate::games::{Playable, othello, splendor};
use crate::search::{Goal, Limits, StopFlag, unwatched};
use crate::text::json;
use crate::{Error, Options, Query, jobs};

fn query<G: Playable>(position: G, options: &Options) -> Query<G> {
    Query::new(position, options.limits_for(&position, None)).lines(options.multipv)
}

/// An engine for one game, which is made when it is first needed, and the server of its evaluator.
struct Slot<G: Playable>(Mutex<Option<(Engine<G>, Server)>>);

impl<G: Playable> Slot<G> {
    /// Runs `work` with the engine as [`Server::run`] does, and fails if the evaluator has failed.
    fn run<T: Send>(
        &self,
        core: &Core,
        functions: &Functions,
        work: impl FnOnce(&mut Engine<G>, &StopFlag, &Caller) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let mut slot = match self.0.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(guard)) => guard.into_inner(),
            // Waiting would never end in a callback.
            Err(TryLockError::WouldBlock) => {
                let cause = "this engine is searching; give each thread its own";
                return Err(PyRuntimeError::new_err(cause));
            }
        };
        let (engine, server) = match &mut *slot {
            Some(made) => made,
            None => {
                let server = Server::new();
                let caller = server.caller();
                let build = || core.factory(core.options.clone(), &caller)?.build();
                slot.insert((functions.py().detach(build)?, server))
            }
        };
        if let Some(cause) = engine.take_warning() {
            return Err(Error::classify(Error::BadFile, cause).into());
        }
        let checked_work = |stop: &StopFlag, caller: &Caller| {
            let result = work(engine, stop, caller);
            engine.check_evaluator()?;
            result
        };
        Ok(server.run(functions, checked_work)??)
    }

    fn search(&self, core: &Core, functions: &Functions, query: Query<G>) -> PyResult<String> {
        let is_watched = functions.contains("on_iteration")?;
        self.run(core, functions, |engine, stop, caller| {
            let outcome = engine.run(&query, stop, &mut |iteration| {
                if !is_watched {
                    return ControlFlow::Continue(());
                }
                let text = json(&ResultJson::of_iteration(&query.position, iteration));
                match caller.call("on_iteration", |function| function.call1((text,))?.is_truthy()) {
                    Ok(false) => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            });
            Ok(json(&ResultJson::of_outcome(&query.position, &outcome)))
        })
    }

    fn evaluate(&self, core: &Core, functions: &Functions, position: G) -> PyResult<String> {
        self.run(core, functions, |engine, _, _| {
            Ok(json(&EvaluationJson::from(engine.evaluate(position))))
        })
    }

    fn choose(&self, core: &Core, functions: &Functions, view: G, seed: u64) -> PyResult<String> {
        self.run(core, functions, |engine, stop, _| {
            engine.new_game(Some(seed));
            let query = Query::to_play(view, core.options.limits_for(&view, None));
            let outcome = engine.run(&query, stop, &mut unwatched);
            // The seed is for this move alone.
            engine.new_game(None);
            Ok(outcome.best_name())
        })
    }
}

#[derive(FromPyObject)]
#[expect(clippy::large_enum_variant, reason = "it is an argument, and never stored")]
enum AnyPosition {
    #[pyo3(annotation = "Position")]
    Othello(Position),
    #[pyo3(annotation = "Splendor")]
    Splendor(Splendor),
}

#[derive(FromPyObject)]
enum AnyPositions {
    #[pyo3(annotation = "list[Position]")]
    Othello(Vec<Position>),
    #[pyo3(annotation = "list[Splendor]")]
    Splendor(Vec<Splendor>),
}

/// It holds no Python object. Each call brings the functions that it needs: `evaluator` if the
/// engine has one, and perhaps `on_iteration`.
#[pyclass(frozen, module = "reluca._core")]
pub struct Core {
    /// The options as they were given.
    items: Vec<(String, String)>,
    pub options: Options,
    has_evaluator: bool,
    othello: Slot<othello::Position>,
    splendor: Slot<splendor::Position>,
}

impl Core {
    /// For engines with these `options`, whose evaluator, if there is one, goes through `caller`.
    pub fn factory<G: Playable>(
        &self,
        options: Options,
        caller: &Caller,
    ) -> Result<EngineFactory<G>, Error> {
        if !self.has_evaluator {
            return EngineFactory::load(options);
        }
        let evaluator = PythonEvaluator { caller: caller.clone(), function: "evaluator" };
        EngineFactory::with_evaluator(options, Arc::new(evaluator))
    }

    fn search_all<G: Playable>(
        &self,
        functions: &Functions,
        positions: Vec<G>,
        options: Options,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let queries: Vec<_> = positions.iter().map(|&position| query(position, &options)).collect();
        let jobs = jobs.unwrap_or_else(|| jobs::filling_cores(options.threads));
        let outcomes = Server::new().run(functions, |stop, caller| {
            self.factory(options, caller)?.search_many(&queries, jobs, stop)
        })??;
        let searched = positions.iter().zip(&outcomes);
        let results = searched.map(|(position, outcome)| ResultJson::of_outcome(position, outcome));
        Ok(json(&results.collect::<Vec<_>>()))
    }
}

#[pymethods]
impl Core {
    #[new]
    fn new(py: Python, given: Given, has_evaluator: bool) -> PyResult<Self> {
        let items = options::items(given);
        let options = options::apply(Options::default(), &items)?;
        if has_evaluator && !options.uses_puct() {
            return Err(Error::BadOption("an evaluator needs search=\"puct\"".into()).into());
        }
        let core = Self {
            items,
            options,
            has_evaluator,
            othello: Slot(None.into()),
            splendor: Slot(None.into()),
        };
        // Making the first engine checks the files now.
        let functions = &PyDict::new(py);
        match core.options.game {
            GameName::Othello => core.othello.run(&core, functions, |_, _, _| Ok(())),
            GameName::Splendor => core.splendor.run(&core, functions, |_, _, _| Ok(())),
        }?;
        Ok(core)
    }

    /// The options, but for the game, as the SPEC of a match's player.
    fn spec(&self) -> String {
        let items = self.items.iter().filter(|(name, _)| name != "game");
        let words = items.map(|(name, value)| format!("{name}={}", value.replace(',', ",,")));
        words.collect::<Vec<_>>().join(",")
    }

    #[getter]
    fn game(&self) -> &'static str {
        with_game!(self.options.game, S => S::GAME)
    }

    fn search(
        &self,
        position: AnyPosition,
        given: Given,
        remembers: bool,
        functions: &Functions,
    ) -> PyResult<String> {
        let options = &for_call(&self.options, given)?;
        match position {
            AnyPosition::Othello(Position(position)) => {
                let query =
                    Query { remembers, book: true, plays: true, ..query(position, options) };
                self.othello.search(self, functions, query)
            }
            AnyPosition::Splendor(table) => {
                let query =
                    Query { remembers, plays: true, ..query(table.view_of_mover(), options) };
                self.splendor.search(self, functions, query)
            }
        }
    }

    fn evaluate(&self, position: AnyPosition, functions: &Functions) -> PyResult<String> {
        match position {
            AnyPosition::Othello(position) => self.othello.evaluate(self, functions, position.0),
            AnyPosition::Splendor(table) => {
                self.splendor.evaluate(self, functions, table.view_of_mover())
            }
        }
    }

    /// The move of a fresh search, whose random choices depend on `seed`.
    fn choose(&self, position: AnyPosition, seed: u64, functions: &Functions) -> PyResult<String> {
        match position {
            AnyPosition::Othello(position) => {
                self.othello.choose(self, functions, position.0, seed)
            }
            AnyPosition::Splendor(table) => {
                self.splendor.choose(self, functions, table.view_of_mover(), seed)
            }
        }
    }

    fn solve(
        &self,
        position: Position,
        given: Given,
        winner_only: bool,
        functions: &Functions,
    ) -> PyResult<String> {
        let options = for_call(&self.options, given)?;
        options.require_pvs()?;
        let goal = if winner_only { Goal::Winner } else { Goal::Margin };
        let query = Query { goal, limits: Limits::default(), ..query(position.0, &options) };
        self.othello.search(self, functions, query)
    }

    fn search_many(
        &self,
        positions: AnyPositions,
        given: Given,
        jobs: Option<usize>,
        functions: &Functions,
    ) -> PyResult<String> {
        let options = for_call(&self.options, given)?;
        match positions {
            AnyPositions::Othello(all) if all.is_empty() => Ok("[]".into()),
            AnyPositions::Othello(all) => {
                let positions = all.iter().map(|position| position.0).collect();
                self.search_all(functions, positions, options, jobs)
            }
            AnyPositions::Splendor(all) => {
                let views = all.iter().map(Splendor::view_of_mover).collect();
                self.search_all(functions, views, options, jobs)
            }
        }
    }

    fn review(&self, py: Python, game: &Game, given: Given) -> PyResult<String> {
        let limits = for_call(&self.options, given)?.review_limits();
        self.othello.run(self, &PyDict::new(py), |engine, stop, _| {
            Ok(json(&engine.review_within(&game.0, limits, stop)?))
        })
    }
}
