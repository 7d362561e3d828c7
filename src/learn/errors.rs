//! Fits ProbCut's model to how far shallow searches stray from deep ones.

use anyhow::{Result, ensure};

use super::probes::Probe;
use super::regression::Regression;
use crate::pvs::eval::TYPICAL_SPREAD;
use crate::pvs::probcut::{ERROR_PHASES, ErrorModel, Errors, Trend, terms};

/// The mean absolute deviation of a normal distribution, in standard deviations.
const MEAN_DEVIATION: f64 = 0.797_884_56;
/// A phase with fewer differences than this borrows the fit of the phase below.
const MIN_DIFFERENCES: usize = 20;
/// The prior that a deep value equals a shallow one weighs as much as this many pairs of values.
const TREND_PRIOR_PAIRS: usize = 40;

/// A shallow and a deep value of one position.
#[derive(Clone, Copy)]
struct Difference {
    shallow: u32,
    deep: u32,
    guess: f64,
    truth: f64,
    spread: i32,
}

pub fn fit(probes: &[Probe]) -> Result<ErrorModel> {
    let mut differences: [[Vec<Difference>; 2]; ERROR_PHASES] = Default::default();
    for &Probe { empties, spread, ref values } in probes {
        for &(deep, truth) in values {
            let (phase, solved) = ErrorModel::place(empties, deep);
            for &(shallow, guess) in values {
                // The search probes with a depth of the same parity, or with the static value.
                if 2 * shallow <= deep && deep > 0 && (shallow == 0 || shallow % 2 == deep % 2) {
                    let guess = guess.into();
                    let truth = truth.into();
                    differences[phase][solved].push(Difference {
                        shallow,
                        deep,
                        guess,
                        truth,
                        spread,
                    });
                }
            }
        }
    }
    let is_enough = |found: &Vec<Difference>| found.len() >= MIN_DIFFERENCES;
    ensure!(differences.as_flattened().iter().any(is_enough), "too few positions for a fit");

    let mut model = ErrorModel::default();
    for (phase, kinds) in differences.iter().enumerate() {
        for (solved, found) in kinds.iter().enumerate() {
            model.0[phase][solved] = if is_enough(found) {
                fit_phase(found, solved == 1)
            } else {
                model.0[phase.saturating_sub(1)][solved]
            };
        }
    }
    Ok(model)
}

fn fit_phase(differences: &[Difference], solved: bool) -> Errors {
    let lines: [[f64; 2]; 4] = std::array::from_fn(|kind| fit_line(differences, kind));
    let deviation_of = |found: &Difference| {
        let [offset, slope] = lines[Trend::kind(found.shallow, found.deep)];
        (found.truth - offset - slope * found.guess).abs() / MEAN_DEVIATION
    };
    let trends = lines.map(|[offset, slope]| Trend {
        offset: offset.round() as i16,
        run: (f64::from(Trend::ONE) / slope.clamp(0.5, 2.0)).round() as i16,
    });

    let mut by_depth = Regression::default();
    for found in differences {
        let [one, x, y] = terms(found.shallow, found.deep).map(|term| f64::from(term) / 256.0);
        // At the end of the game the deep depth hardly varies within a phase.
        by_depth.add([one, x, if solved { 0.0 } else { y }], deviation_of(found));
    }
    let deviation = by_depth.solve().map(|weight| weight.round() as i16);
    let errors = Errors { deviation, sensitivity: 0, trends };

    let mut by_spread = Regression::default();
    for found in differences {
        let typical = f64::from(errors.deviation(found.shallow, found.deep, TYPICAL_SPREAD));
        let excess = f64::from(found.spread - TYPICAL_SPREAD) / f64::from(TYPICAL_SPREAD);
        by_spread.add([1.0, excess], deviation_of(found) / typical);
    }
    let [scale, slope] = by_spread.solve();
    let sensitivity = (slope / scale).clamp(0.0, 1.25) * f64::from(TYPICAL_SPREAD);
    Errors {
        deviation: deviation.map(|weight| (f64::from(weight) * scale).round() as i16),
        sensitivity: sensitivity.round() as i16,
        trends,
    }
}

/// The offset and the slope of one kind of trend.
fn fit_line(differences: &[Difference], kind: usize) -> [f64; 2] {
    let mut line = Regression::near_identity(TREND_PRIOR_PAIRS);
    for found in differences.iter().filter(|found| Trend::kind(found.shallow, found.deep) == kind) {
        line.add([1.0, found.guess], found.truth);
    }
    line.solve()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_a_slope_an_offset_and_errors_that_follow_the_spread() {
        let mut probes = Vec::new();
        for guess in -2000..2000 {
            for spread in [128, 384] {
                for error in [-spread, spread] {
                    let values = vec![(0, guess), (4, guess * 5 / 4 + 70 + error)];
                    probes.push(Probe { empties: 30, spread, values });
                }
            }
        }
        let errors = *fit(&probes).unwrap().at(30, 4);
        assert_eq!(errors.trends[Trend::kind(0, 4)], Trend { offset: 70, run: 820 });
        for spread in [128, 384] {
            let expected = f64::from(spread) / MEAN_DEVIATION;
            assert!((f64::from(errors.deviation(0, 4, spread)) - expected).abs() < 4.0);
        }
        assert!(fit(&[]).is_err());
    }
}
