//! The engine behind `reluca.Engine`.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, TryLockError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::games::{Game, Position, Splendor};
use super::watch::watch;
use crate::engine::options::{GameName, OPTIONS, Shape};
use crate::engine::{Blueprint, Engine};
use crate::games::{Playable, othello, splendor};
use crate::search::{Goal, Limits};
use crate::text::json;
use crate::{Error, Options, Query, jobs, review};

/// Options by name. Python's `None` takes an option's own word for nothing.
type Given = HashMap<String, Option<String>>;

/// Applies them in the table's order, as flags are.
fn apply(options: &mut Options, given: Given) -> Result<(), Error> {
    let mut given: Vec<_> = given.into_iter().collect();
    let place = |name: &str| OPTIONS.iter().position(|option| option.name == name);
    given.sort_by_key(|(name, _)| place(name));
    for (name, value) in given {
        let is_file = place(&name).is_some_and(|at| matches!((OPTIONS[at].shape)(), Shape::File));
        options.set(&name, value.as_deref().unwrap_or(if is_file { "" } else { "none" }))?;
    }
    Ok(())
}

/// The options of one call. Its limits, if it has any, replace those of the engine.
fn for_call(options: &Options, given: Given) -> Result<Options, Error> {
    let mut options = options.clone();
    if given.keys().any(|name| ["level", "depth", "nodes", "sims", "movetime"].contains(&&**name)) {
        options = Options { depth: None, nodes: None, sims: None, movetime: None, ..options };
    }
    apply(&mut options, given).map(|()| options)
}

fn query<G: Playable>(position: G, options: &Options) -> Query<G> {
    Query::new(position, options.limits_for(&position, None)).lines(options.multipv)
}

/// An engine for one game, which is made when it is first needed.
struct Slot<G: Playable>(Mutex<Option<Engine<G>>>);

impl<G: Playable> Slot<G> {
    fn lock(&self) -> PyResult<MutexGuard<'_, Option<Engine<G>>>> {
        match self.0.try_lock() {
            Ok(guard) => Ok(guard),
            Err(TryLockError::Poisoned(guard)) => Ok(guard.into_inner()),
            // Waiting would never end in a callback.
            Err(TryLockError::WouldBlock) => {
                Err(PyRuntimeError::new_err("this engine is searching; give each thread its own"))
            }
        }
    }

    fn with<T>(
        &self,
        py: Python,
        options: &Options,
        work: impl FnOnce(&mut Engine<G>) -> PyResult<T>,
    ) -> PyResult<T> {
        let mut slot = self.lock()?;
        let mut engine = match slot.take() {
            Some(engine) => engine,
            None => py.detach(|| Engine::new(options.clone()))?,
        };
        let result = match engine.take_warning() {
            Some(cause) => Err(Error::classify(Error::BadFile, cause).into()),
            None => work(&mut engine),
        };
        *slot = Some(engine);
        result
    }
}

fn run<G: Playable>(
    py: Python,
    engine: &mut Engine<G>,
    query: Query<G>,
    callback: Option<&Bound<PyAny>>,
) -> PyResult<String> {
    let is_watched = callback.is_some();
    watch(py, callback, |stop, tell| {
        json(&engine.run(&query, stop, &mut |iteration| {
            if is_watched { tell(json(iteration)) } else { ControlFlow::Continue(()) }
        }))
    })
}

fn run_many<G: Playable>(
    py: Python,
    positions: impl Iterator<Item = G>,
    options: Options,
    jobs: Option<usize>,
) -> PyResult<String> {
    let queries: Vec<_> = positions.map(|position| query(position, &options)).collect();
    let jobs = jobs.unwrap_or_else(|| jobs::filling_cores(options.threads));
    Ok(watch(py, None, |stop, _| {
        Blueprint::load(options)?.search_many(&queries, jobs, stop).map(|all| json(&all))
    })??)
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

#[pyclass(frozen, module = "reluca._core")]
pub struct Core {
    options: Options,
    othello: Slot<othello::Position>,
    splendor: Slot<splendor::Position>,
}

#[pymethods]
impl Core {
    #[new]
    fn new(py: Python, given: Given) -> PyResult<Self> {
        let mut options = Options::default();
        apply(&mut options, given)?;
        let core = Self { options, othello: Slot(None.into()), splendor: Slot(None.into()) };
        // Files are checked now.
        match core.options.game {
            GameName::Othello => core.othello.with(py, &core.options, |_| Ok(())),
            GameName::Splendor => core.splendor.with(py, &core.options, |_| Ok(())),
        }?;
        Ok(core)
    }

    fn search(
        &self,
        py: Python,
        position: AnyPosition,
        given: Given,
        remembers: bool,
        callback: Option<&Bound<PyAny>>,
    ) -> PyResult<String> {
        let options = &for_call(&self.options, given)?;
        match position {
            AnyPosition::Othello(Position(position)) => {
                self.othello.with(py, &self.options, |engine| {
                    run(
                        py,
                        engine,
                        Query { remembers, book: true, ..query(position, options) },
                        callback,
                    )
                })
            }
            AnyPosition::Splendor(Splendor(table)) => {
                self.splendor.with(py, &self.options, |engine| {
                    run(
                        py,
                        engine,
                        Query { remembers, ..query(table.mover_view(), options) },
                        callback,
                    )
                })
            }
        }
    }

    fn solve(
        &self,
        py: Python,
        position: Position,
        given: Given,
        winner_only: bool,
        callback: Option<&Bound<PyAny>>,
    ) -> PyResult<String> {
        let options = for_call(&self.options, given)?;
        options.require_pvs()?;
        let goal = if winner_only { Goal::Winner } else { Goal::Margin };
        let query = Query { goal, limits: Limits::default(), ..query(position.0, &options) };
        self.othello.with(py, &self.options, |engine| run(py, engine, query, callback))
    }

    fn search_many(
        &self,
        py: Python,
        positions: AnyPositions,
        given: Given,
        jobs: Option<usize>,
    ) -> PyResult<String> {
        let options = for_call(&self.options, given)?;
        match positions {
            AnyPositions::Othello(all) if all.is_empty() => Ok("[]".into()),
            AnyPositions::Othello(all) => run_many(py, all.iter().map(|at| at.0), options, jobs),
            AnyPositions::Splendor(all) => {
                run_many(py, all.iter().map(|table| table.0.mover_view()), options, jobs)
            }
        }
    }

    fn review(&self, py: Python, game: &Game, given: Given) -> PyResult<String> {
        let limits = for_call(&self.options, given)?.review_limits();
        self.othello.with(py, &self.options, |engine| {
            let pvs = engine.pvs()?;
            watch(py, None, |stop, _| json(&review::whole_game(pvs, &game.0, limits, stop)))
        })
    }
}
