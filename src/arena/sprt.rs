//! The sequential probability ratio test, which ends a match as soon as its result is clear.

use anyhow::{Result, ensure};

use super::stats::{NORMALIZED_ELO, Pentanomial, SCORES};

/// The chance of each wrong verdict.
const RISK: f64 = 0.05;
/// What an empty bin counts as.
const EMPTY_BIN: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Normalized,
    Logistic,
}

/// Tests "the gain is `bounds[1]` Elo" against "it is `bounds[0]`".
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub model: Model,
    pub bounds: [f64; 2],
}

impl Sprt {
    pub fn require_bounds([low, high]: [f64; 2]) -> Result<()> {
        ensure!(
            -200.0 <= low && low < high && high <= 200.0,
            "the bounds must rise, within -200 to 200"
        );
        Ok(())
    }

    /// The test passes above this log-likelihood ratio, and fails below its negative.
    pub fn threshold() -> f64 {
        ((1.0 - RISK) / RISK).ln()
    }

    pub fn log_likelihood_ratio(self, counts: Pentanomial) -> f64 {
        let counts = counts.map(|count| (count as f64).max(EMPTY_BIN));
        let pairs: f64 = counts.iter().sum();
        let [null, gain] =
            self.bounds.map(|elo| self.likeliest(counts.map(|count| count / pairs), elo));
        (0..5).map(|bin| counts[bin] * (gain[bin] / null[bin]).ln()).sum()
    }

    /// The distribution with this Elo under which the observed `shares` are most likely.
    fn likeliest(self, shares: [f64; 5], elo: f64) -> [f64; 5] {
        if self.model == Model::Logistic {
            let score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            return tilt(shares, SCORES.map(|x| x - score));
        }
        // The constraint depends on the answer's own mean and deviation, so it is iterated.
        let ratio = 2_f64.sqrt() * elo / NORMALIZED_ELO;
        (0..10).fold([0.2; 5], |current, _| {
            let expect = |f: &dyn Fn(f64) -> f64| {
                (0..5).map(|bin| current[bin] * f(SCORES[bin])).sum::<f64>()
            };
            let mean = expect(&|x| x);
            let deviation = expect(&|x| (x - mean).powi(2)).sqrt();
            let spread = |x: f64| deviation * (1.0 + ((x - mean) / deviation).powi(2)) / 2.0;
            tilt(shares, SCORES.map(|x| x - 0.5 - ratio * spread(x)))
        })
    }
}

/// The likeliest distribution under which `offsets` have mean zero.
fn tilt(shares: [f64; 5], offsets: [f64; 5]) -> [f64; 5] {
    let tilted = |by: f64| std::array::from_fn(|bin| shares[bin] / (1.0 + by * offsets[bin]));
    let mut low = -1.0 / offsets.into_iter().fold(1e-9, f64::max);
    let mut high = -1.0 / offsets.into_iter().fold(-1e-9, f64::min);
    for _ in 0..80 {
        let middle = (low + high) / 2.0;
        let candidate: [f64; 5] = tilted(middle);
        let mean: f64 = (0..5).map(|bin| candidate[bin] * offsets[bin]).sum();
        *if mean > 0.0 { &mut low } else { &mut high } = middle;
    }
    tilted((low + high) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::Model::{Logistic, Normalized};
    use super::*;

    #[test]
    fn published_ratios_are_reproduced() {
        for (counts, model, bounds, published) in [
            ([365, 16618, 36229, 16974, 390], Normalized, [0.0, 2.0], 2.25),
            ([127, 4883, 10712, 5150, 104], Normalized, [-1.75, 0.25], 3.01),
            ([223, 9863, 21279, 10037, 246], Logistic, [0.5, 2.5], -3.07),
            ([0, 0, 0, 0, 5550], Normalized, [0.0, 5.0], 111.82),
            ([134, 5897, 13530, 6129, 118], Normalized, [-1.75, 0.25], 2.93),
            ([737, 7208, 18310, 7474, 779], Normalized, [0.0, 3.0], 2.94),
        ] {
            let found = Sprt { model, bounds }.log_likelihood_ratio(counts);
            assert!((found / published - 1.0).abs() < 0.002, "{found} for {published}");
        }
    }

    #[test]
    fn one_sided_counts_give_a_number() {
        for counts in [[0; 5], [0, 0, 50, 0, 0], [3, 0, 0, 0, 0], [0, 0, 0, 0, 100_000]] {
            for (model, bounds) in [Normalized, Logistic]
                .into_iter()
                .flat_map(|m| [(m, [0.0, 5.0]), (m, [-200.0, 200.0])])
            {
                assert!(
                    Sprt { model, bounds }.log_likelihood_ratio(counts).is_finite(),
                    "{counts:?} {bounds:?}"
                );
            }
        }
    }
}
