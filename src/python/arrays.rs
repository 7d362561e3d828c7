//! Positions as NumPy arrays, and a Python function as the evaluator of a search.

use numpy::{Element, IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::callbacks::Caller;
use crate::games::Playable;
use crate::{Evaluator, EvaluatorError, Prediction};

/// Fails with the ImportError that says what to install.
pub fn require_numpy(py: Python) -> PyResult<()> {
    py.import("reluca.arrays").map(drop)
}

/// Hands the numbers to NumPy without copying them. [`require_numpy`] must have passed.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    numbers: Vec<T>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    Ok(numbers.into_pyarray(py).reshape(shape)?.into_any())
}

/// The observations and the action masks of some positions, each from its mover's side.
#[derive(Default)]
pub struct Observations {
    numbers: Vec<f32>,
    masks: Vec<bool>,
}

impl Observations {
    pub fn push<S: Playable>(&mut self, position: &S) {
        let start = self.numbers.len();
        self.numbers.resize(start + S::OBSERVATION_SIZE, 0.0);
        position.observe(position.seat(), &mut self.numbers[start..]);

        let start = self.masks.len();
        self.masks.resize(start + S::ACTIONS, false);
        for legal in position.moves() {
            self.masks[start + position.action(legal)] = true;
        }
    }

    /// The observations and the masks, with a row for each position.
    pub fn into_arrays<S: Playable>(self, py: Python) -> PyResult<(Bound<PyAny>, Bound<PyAny>)> {
        let rows = self.masks.len() / S::ACTIONS;
        let observations = array(py, self.numbers, &[&[rows], S::SHAPE].concat())?;
        Ok((observations, array(py, self.masks, &[rows, S::ACTIONS])?))
    }
}

/// Calls the function of this name, which `reluca.arrays.checked` has wrapped.
pub struct PythonEvaluator {
    pub caller: Caller,
    pub function: &'static str,
}

impl<S: Playable> Evaluator<S> for PythonEvaluator {
    fn evaluate(&self, positions: &[S]) -> Result<Vec<Prediction>, EvaluatorError> {
        let mut observations = Observations::default();
        for position in positions {
            observations.push(position);
        }
        let predictions = self.caller.call(self.function, |function| {
            let answer = function.call1(observations.into_arrays::<S>(function.py())?)?;
            let (priors, values): (PyReadonlyArray2<f32>, PyReadonlyArray1<f32>) =
                answer.extract()?;
            let rows = priors.as_slice()?.chunks(S::ACTIONS).zip(values.as_slice()?);
            Ok(rows.map(|(priors, &value)| Prediction { priors: priors.to_vec(), value }).collect())
        })?;
        Ok(predictions)
    }
}
