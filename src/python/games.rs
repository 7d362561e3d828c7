//! Positions, tables and games as Python classes. None of them ever changes.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use super::arrays::{array, require_numpy};
use crate::games::{Game as Rules, Playable, othello, splendor};
use crate::records::Record;
use crate::{Color, Error, Observe};

fn names<M: ToString>(moves: Vec<M>) -> Vec<String> {
    moves.iter().map(M::to_string).collect()
}

/// A game whose positions can be given to a player that is a Python function.
pub trait InPython: Playable {
    /// `self` is the mover's view, and `seed` deals whatever that hides.
    fn to_python(self, py: Python, seed: u64) -> PyResult<Bound<PyAny>>;
}

impl InPython for othello::Position {
    fn to_python(self, py: Python, _: u64) -> PyResult<Bound<PyAny>> {
        Position(self).into_bound_py_any(py)
    }
}

impl InPython for splendor::Position {
    fn to_python(self, py: Python, seed: u64) -> PyResult<Bound<PyAny>> {
        let table = splendor::Table::imagined(self, seed);
        Splendor { table, seed, start: Some(self) }.into_bound_py_any(py)
    }
}

/// The legal move that has this name or this action number.
pub fn legal_move<S: Playable>(view: &S, given: &Bound<PyAny>) -> PyResult<S::Move> {
    if let Ok(name) = given.cast::<PyString>() {
        return Ok(named_move::<S::Game>(view, &name.to_cow()?)?);
    }
    let Ok(action) = given.extract::<i128>() else {
        let kind = given.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a move is a str or an int, and not {kind}")));
    };
    let found = usize::try_from(action).ok().and_then(|action| view.move_of(action));
    found.ok_or_else(|| {
        let legal = legal_actions(view);
        PyValueError::new_err(format!("action {action} is illegal; the legal ones are {legal:?}"))
    })
}

fn named_move<G: Rules>(view: &G::State, name: &str) -> Result<G::Move, Error> {
    let wanted = name.parse()?;
    G::starting_at(*view).advance(wanted)?;
    Ok(wanted)
}

fn legal_actions<S: Playable>(view: &S) -> Vec<usize> {
    let mask = view.action_mask();
    (0..S::ACTIONS).filter(|&action| mask[action]).collect()
}

fn observation<'py, S: Playable>(
    py: Python<'py>,
    position: &S,
    seat: Option<i64>,
) -> PyResult<Bound<'py, PyAny>> {
    require_numpy(py)?;
    let seat = match seat {
        None => position.seat(),
        Some(seat @ (0 | 1)) => seat as usize,
        Some(other) => return Err(PyValueError::new_err(format!("a seat is 0 or 1, not {other}"))),
    };
    let mut numbers = vec![0.0; S::OBSERVATION_SIZE];
    position.observe(seat, &mut numbers);
    array(py, numbers, S::SHAPE)
}

fn action_mask<'py, S: Playable>(py: Python<'py>, view: &S) -> PyResult<Bound<'py, PyAny>> {
    require_numpy(py)?;
    array(py, view.action_mask(), &[S::ACTIONS])
}

/// A position of Othello. It never changes, and can be hashed and pickled.
///
/// `Position()` is the start. `Position(text)` takes 64 cells from a1 to h8 (X, O or -) and the
/// mover, which is what `str` gives.
#[pyclass(frozen, eq, hash, from_py_object, module = "reluca")]
#[derive(Clone, PartialEq, Hash)]
pub struct Position(pub othello::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = None))]
    fn new(text: Option<&str>) -> Result<Self, Error> {
        text.map_or(Ok(othello::Position::START), str::parse).map(Self)
    }

    /// The position after moves such as "f5d6". Forced passes may be left out.
    #[staticmethod]
    fn from_moves(moves: &str) -> Result<Self, Error> {
        othello::Position::from_moves(moves).map(Self)
    }

    /// Squares such as "c3"; ["pass"] if there is none; [] when the game is over.
    fn legal_moves(&self) -> Vec<String> {
        names(self.0.legal_moves())
    }

    /// The position after a move, given by its name or its number. An illegal one is a ValueError.
    fn play(&self, r#move: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.play(legal_move(&self.0, r#move)?)?))
    }

    /// How many actions there are.
    #[classattr]
    const ACTIONS: usize = othello::Position::ACTIONS;

    /// The shape of an observation.
    #[classattr]
    #[pyo3(name = "OBSERVATION_SHAPE")]
    fn observation_shape(py: Python) -> PyResult<Bound<PyTuple>> {
        PyTuple::new(py, othello::Position::SHAPE)
    }

    /// A float32 array of what the mover knows, or the player in `seat` (0 for the first player).
    #[pyo3(signature = (seat = None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        observation(py, &self.0, seat)
    }

    /// A bool array that tells for each action whether it is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        action_mask(py, &self.0)
    }

    /// The numbers of the legal moves, in rising order.
    fn legal_actions(&self) -> Vec<usize> {
        legal_actions(&self.0)
    }

    /// The number of a legal move.
    fn action(&self, r#move: &Bound<PyAny>) -> PyResult<usize> {
        let view = &self.0;
        Ok(view.action(legal_move(view, r#move)?))
    }

    /// The name of a legal action.
    fn r#move(&self, action: &Bound<PyAny>) -> PyResult<String> {
        Ok(legal_move(&self.0, action)?.to_string())
    }

    /// One of the eight rotations and reflections, from 0 to 7. `reluca.transformed` does the same
    /// to observations, masks and policies.
    fn transformed(&self, symmetry: i64) -> PyResult<Self> {
        if !(0..8).contains(&symmetry) {
            return Err(PyValueError::new_err(format!(
                "a symmetry is from 0 to 7, not {symmetry}"
            )));
        }
        Ok(Self(self.0.transformed(symmetry as usize)))
    }

    /// "black" or "white".
    #[getter]
    fn mover(&self) -> String {
        self.0.mover().to_string().to_ascii_lowercase()
    }

    /// A bit for each black disc. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
    #[getter]
    fn black(&self) -> u64 {
        self.0.discs(Color::Black)
    }

    /// A bit for each white disc.
    #[getter]
    fn white(&self) -> u64 {
        self.0.discs(Color::White)
    }

    /// The number of empty squares.
    #[getter]
    fn empties(&self) -> u32 {
        self.0.board.empties()
    }

    /// Black's final margin, or None until the game is over.
    #[getter]
    fn result(&self) -> Option<i32> {
        self.0.result()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

/// A game of Splendor for two, with the decks that `seed` deals, after any `moves`. It never
/// changes, and can be pickled.
///
/// With a `view` it starts there, and `seed` deals all that the view hides.
#[pyclass(frozen, eq, from_py_object, module = "reluca")]
#[derive(Clone, PartialEq)]
pub struct Splendor {
    table: splendor::Table,
    seed: u64,
    start: Option<splendor::Position>,
}

impl Splendor {
    pub fn view_of_mover(&self) -> splendor::Position {
        self.table.mover_view()
    }
}

#[pymethods]
impl Splendor {
    #[new]
    #[pyo3(signature = (seed = 0, moves = "", view = None))]
    fn new(seed: i128, moves: &str, view: Option<&str>) -> Result<Self, Error> {
        let refusal = |_| Error::BadOption(format!("{seed} is not a seed from 0 to {}", u64::MAX));
        let seed = seed.try_into().map_err(refusal)?;
        let start = view.map(str::parse).transpose()?;
        let mut table = match start {
            Some(view) => splendor::Table::imagined(view, seed),
            None => splendor::Table::dealt(seed),
        };
        for word in moves.split_whitespace() {
            table.advance(word.parse()?)?;
        }
        Ok(Self { table, seed, start })
    }

    /// Decisions such as "take:WUG"; [] when the game is over.
    fn legal_moves(&self) -> Vec<String> {
        names(self.table.legal_moves())
    }

    /// The table after a decision, given by its name or its number. An illegal one is a ValueError.
    fn play(&self, r#move: &Bound<PyAny>) -> PyResult<Self> {
        let table = self.table.play(legal_move(&self.view_of_mover(), r#move)?)?;
        Ok(Self { table, seed: self.seed, start: self.start })
    }

    /// How many actions there are.
    #[classattr]
    const ACTIONS: usize = splendor::Position::ACTIONS;

    /// The shape of an observation.
    #[classattr]
    #[pyo3(name = "OBSERVATION_SHAPE")]
    fn observation_shape(py: Python) -> PyResult<Bound<PyTuple>> {
        PyTuple::new(py, splendor::Position::SHAPE)
    }

    /// A float32 array of what the mover knows, or the player in `seat` (0 for the first player).
    #[pyo3(signature = (seat = None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        observation(py, self.table.position(), seat)
    }

    /// A bool array that tells for each action whether it is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        action_mask(py, &self.view_of_mover())
    }

    /// The numbers of the legal moves, in rising order.
    fn legal_actions(&self) -> Vec<usize> {
        legal_actions(&self.view_of_mover())
    }

    /// The number of a legal move.
    fn action(&self, r#move: &Bound<PyAny>) -> PyResult<usize> {
        let view = &self.view_of_mover();
        Ok(view.action(legal_move(view, r#move)?))
    }

    /// The name of a legal action.
    fn r#move(&self, action: &Bound<PyAny>) -> PyResult<String> {
        Ok(legal_move(&self.view_of_mover(), action)?.to_string())
    }

    /// What the mover knows, as the text of UGI's `position fen`.
    fn view(&self) -> String {
        self.view_of_mover().to_string()
    }

    /// 0 if the first player must decide next, and 1 if the second must.
    #[getter]
    fn mover(&self) -> usize {
        self.table.mover()
    }

    /// The first player's winning margin in points, or None until the game is over.
    #[getter]
    fn result(&self) -> Option<i32> {
        self.table.result()
    }

    fn __repr__(&self) -> String {
        let (seed, moves, view) = self.__getnewargs__();
        let view = view.map(|view| format!(", view='{view}'")).unwrap_or_default();
        format!("Splendor(seed={seed}, moves='{moves}'{view})")
    }

    fn __getnewargs__(&self) -> (u64, String, Option<String>) {
        let notation = self.table.notation();
        let moves = notation.split_once(" moves ").map_or("", |(_, moves)| moves);
        (self.seed, moves.to_owned(), self.start.map(|view| view.to_string()))
    }
}

/// A game of Othello: from `read_games`, or `Game("f5d6c3")`.
#[pyclass(frozen, module = "reluca")]
pub struct Game(pub Record);

#[pymethods]
impl Game {
    #[new]
    fn new(moves: &str) -> Result<Self, Error> {
        Record::from_moves(moves).map(Self)
    }

    /// Its place in its file, from 1.
    #[getter]
    fn number(&self) -> u64 {
        self.0.number
    }

    /// The moves in lower case, without passes.
    #[getter]
    fn transcript(&self) -> String {
        self.0.transcript()
    }

    /// The start, and the position after each move and each pass.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.0.positions().into_iter().map(Position).collect()
    }

    /// Black's name, which is empty if unknown.
    #[getter]
    fn black(&self) -> &str {
        &self.0.players[0]
    }

    /// White's name.
    #[getter]
    fn white(&self) -> &str {
        &self.0.players[1]
    }

    /// The tournament or the place.
    #[getter]
    fn event(&self) -> &str {
        &self.0.event
    }

    /// As the file has it.
    #[getter]
    fn date(&self) -> &str {
        &self.0.date
    }

    /// Black's margin, or None if the game is unfinished and its file gives none.
    #[getter]
    fn result(&self) -> Option<i32> {
        self.0.result()
    }

    /// The game with its variations, comments, marks and tags.
    fn study(&self) -> super::study::Study {
        super::study::Study(self.0.study().into())
    }

    fn __repr__(&self) -> String {
        format!("<Game {}: {}>", self.0.number, self.0.history.notation())
    }
}

/// The games of a file. After a ValueError for one of them, `next` goes on with the others.
#[pyclass(frozen, module = "reluca")]
pub struct Games(Mutex<Box<dyn Iterator<Item = Result<Record, Error>> + Send>>);

#[pymethods]
impl Games {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Game>> {
        loop {
            match py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next()) {
                Some(Err(Error::OtherGame(cause))) => {
                    let category: Bound<PyType> = py.get_type::<PyUserWarning>();
                    PyErr::warn(py, &category, &CString::new(format!("skipped: {cause}"))?, 1)?;
                }
                next => return Ok(next.transpose()?.map(Game)),
            }
        }
    }
}

/// The games of a file in any format that the commands read, one at a time.
///
/// A missing file is an OSError, and a game that cannot be read a ValueError. Games that are not
/// Othello on 8 by 8 are skipped with a warning.
#[pyfunction]
pub fn read_games(path: PathBuf) -> Result<Games, Error> {
    Ok(Games(Mutex::new(Box::new(crate::read_games(path)?))))
}
