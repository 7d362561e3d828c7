//! Positions, tables and games as Python classes. None of them ever changes.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::games::{Game as _, othello, splendor};
use crate::records::Record;
use crate::{Color, Error};

fn names<M: ToString>(moves: Vec<M>) -> Vec<String> {
    moves.iter().map(M::to_string).collect()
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

    /// The position after a move. An illegal one is a ValueError.
    fn play(&self, r#move: &str) -> Result<Self, Error> {
        self.0.play(r#move.parse()?).map(Self)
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
#[pyclass(frozen, eq, from_py_object, module = "reluca")]
#[derive(Clone, PartialEq)]
pub struct Splendor(pub splendor::Table);

#[pymethods]
impl Splendor {
    #[new]
    #[pyo3(signature = (seed = 0, moves = ""))]
    fn new(seed: i128, moves: &str) -> Result<Self, Error> {
        let refusal = |_| Error::BadOption(format!("{seed} is not a seed from 0 to {}", u64::MAX));
        let mut table = splendor::Table::dealt(seed.try_into().map_err(refusal)?);
        for word in moves.split_whitespace() {
            table.advance(word.parse()?)?;
        }
        Ok(Self(table))
    }

    /// Decisions such as "take:WUG"; [] when the game is over.
    fn legal_moves(&self) -> Vec<String> {
        names(self.0.legal_moves())
    }

    /// The table after a decision. An illegal one is a ValueError.
    fn play(&self, r#move: &str) -> Result<Self, Error> {
        self.0.play(r#move.parse()?).map(Self)
    }

    /// What the mover knows, as the text of UGI's `position fen`.
    fn view(&self) -> String {
        self.0.mover_view().to_string()
    }

    /// 0 if the first player must decide next, and 1 if the second must.
    #[getter]
    fn mover(&self) -> usize {
        self.0.mover()
    }

    /// The first player's winning margin in points, or None until the game is over.
    #[getter]
    fn result(&self) -> Option<i32> {
        self.0.result()
    }

    fn __repr__(&self) -> String {
        let (seed, moves) = self.__getnewargs__();
        format!("Splendor(seed={seed}, moves='{moves}')")
    }

    fn __getnewargs__(&self) -> (u64, String) {
        // The notation of a dealt table is `seed N`, and then any `moves ...`.
        let notation = self.0.notation();
        let mut words = notation.splitn(4, ' ');
        let seed = words.nth(1).and_then(|seed| seed.parse().ok()).unwrap_or_default();
        (seed, words.nth(1).unwrap_or_default().to_owned())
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
