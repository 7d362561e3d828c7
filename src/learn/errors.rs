//! Measures how far shallow searches stray from deep ones, and fits ProbCut's model to that.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};

use crate::games::othello::Board;
use crate::jobs;
use crate::pvs::probcut::{ERROR_PHASES, ErrorModel, PHASE_EMPTIES, terms};
use crate::pvs::{Pvs, Query, Settings};
use crate::search::{Limits, StopFlag};

/// The mean absolute deviation of a normal distribution, in standard deviations.
const MEAN_DEVIATION: f64 = 0.797_884_56;
/// A phase with fewer differences than this borrows the fit of the phase below.
const MIN_DIFFERENCES: f64 = 20.0;

/// Searches each board without ProbCut to `limits.depth`, and to the end from `limits.endgame`
/// empty squares. `advance` is called after each board.
pub fn fit(
    settings: &Settings,
    boards: &[Board],
    limits: Limits,
    jobs: usize,
    mut advance: impl FnMut(),
) -> Result<ErrorModel> {
    let worker = || Pvs::new(Settings { probcut: false, ..settings.clone() });
    let measure = |pvs: &mut Pvs, &board: &Board, stop: &StopFlag| {
        let mut values = vec![(0, pvs.estimate(board))];
        let depth = limits.depth.map(|depth| depth.min(board.empties() - 1));
        pvs.clear();
        pvs.search(&Query::new(board, Limits { depth, ..Limits::default() }), stop, &mut |found| {
            values.push((found.reach.depth, found.lines[0].score.value()));
        });
        if board.empties() <= limits.endgame {
            let solved = pvs.search(&Query::new(board, Limits::default()), stop, &mut |_| {});
            values.push((board.empties(), solved.score().value()));
        }
        Ok((board.empties(), values))
    };

    let mut regressions = [[Regression::default(); 2]; ERROR_PHASES];
    jobs::in_order(jobs, boards.iter(), worker, measure, |(empties, values)| {
        for &(deep, truth) in &values {
            let solved = deep == empties;
            let regression =
                &mut regressions[(empties / PHASE_EMPTIES) as usize][usize::from(solved)];
            // The search probes with a depth of the same parity, or with the static value.
            let probes = |&&(shallow, _): &&(u32, i32)| {
                2 * shallow <= deep && deep > 1 && (shallow == 0 || shallow % 2 == deep % 2)
            };
            for &(shallow, guess) in values.iter().filter(probes) {
                let [one, x, y] = terms(shallow, deep).map(|term| f64::from(term) / 256.0);
                // At the end of the game the deep depth hardly varies within a phase.
                let regressors = [one, x, if solved { 0.0 } else { y }];
                regression.add(regressors, f64::from((truth - guess).abs()) / MEAN_DEVIATION);
            }
        }
        advance();
        Ok(ControlFlow::Continue(()))
    })?;

    let fits = regressions.map(|kinds| kinds.map(Regression::solve));
    ensure!(fits.as_flattened().iter().any(Option::is_some), "too few positions for a fit");
    let mut model = ErrorModel::default();
    for (phase, kinds) in fits.into_iter().enumerate() {
        let below = model.coefficients[phase.saturating_sub(1)];
        model.coefficients[phase] = [0, 1].map(|kind| kinds[kind].unwrap_or(below[kind]));
    }
    Ok(model)
}

/// Least squares with three regressors, the first of which is 1.
#[derive(Clone, Copy, Default)]
struct Regression {
    /// The normal equations, with the right-hand side as the last column.
    equations: [[f64; 4]; 3],
}

impl Regression {
    fn add(&mut self, [a, b, c]: [f64; 3], observed: f64) {
        for (equation, factor) in self.equations.iter_mut().zip([a, b, c]) {
            for (sum, term) in equation.iter_mut().zip([a, b, c, observed]) {
                *sum += factor * term;
            }
        }
    }

    fn solve(self) -> Option<[i16; 3]> {
        let mut equations = self.equations;
        if equations[0][0] < MIN_DIFFERENCES {
            return None;
        }
        for pivot in 0..3 {
            // A slight ridge sends the coefficient of an unused regressor to zero.
            equations[pivot][pivot] += 1e-3;
            let row = equations[pivot].map(|entry| entry / equations[pivot][pivot]);
            equations =
                equations.map(|other| std::array::from_fn(|i| other[i] - other[pivot] * row[i]));
            equations[pivot] = row;
        }
        Some(equations.map(|equation| equation[3].round() as i16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_regression_recovers_a_plane() {
        let mut regression = Regression::default();
        for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (f64::from(x), f64::from(y)))) {
            regression.add([1.0, x, y], 300.0 - 70.0 * x + 20.0 * y);
        }
        assert_eq!(regression.solve(), Some([300, -70, 20]));
        assert_eq!(Regression::default().solve(), None);
    }
}
