//! The native half of the Python module. `reluca/__init__.py` is the other, and the one that users
//! see. Results cross as the JSON that the commands print.

mod arrays;
mod callbacks;
mod dataset;
mod engine;
mod games;
mod matches;
mod options;
mod results;
mod selfplay;
mod study;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::Error;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(system) => system.into(),
            other => PyValueError::new_err(other.to_string()),
        }
    }
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::dataset::read_selfplay;
    #[pymodule_export]
    use super::engine::Core;
    #[pymodule_export]
    use super::games::{Game, Games, Position, Splendor, read_games};
    #[pymodule_export]
    use super::matches::play_match;
    #[pymodule_export]
    use super::selfplay::play_selfplay;
    #[pymodule_export]
    use super::study::{Node, Study};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
