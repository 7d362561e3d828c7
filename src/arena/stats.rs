//! Estimates from paired games. The pair is the sample, since its two games share an opening.

use anyhow::{Result, ensure};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The score of a pair in each bin.
pub const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Normalized Elo for one standard deviation of a game's score.
pub const NORMALIZED_ELO: f64 = 800.0 / std::f64::consts::LN_10;
/// Below this many samples, intervals allow for the error of the variance too (Student's t).
const MANY: f64 = 100.0;

/// How many pairs gave the tested player 0, 0.5, 1, 1.5 and 2 points.
pub type Pentanomial = [u64; 5];

/// The confidence of an interval between 0 and 1, from a number such as 95 or 0.95.
pub fn confidence_from(number: f64) -> Result<f64> {
    let share = if number < 1.0 { number } else { number / 100.0 };
    ensure!((0.5..=0.999_99).contains(&share), "it must be from 50 to 99.999 percent");
    Ok(share)
}

/// Running sums for a mean and its error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn of_pairs(counts: Pentanomial) -> Self {
        let mut moments = Self::default();
        SCORES
            .into_iter()
            .zip(counts)
            .for_each(|(score, count)| moments.add_many(score, count as f64));
        moments
    }

    pub fn add(&mut self, sample: f64) {
        self.add_many(sample, 1.0);
    }

    fn add_many(&mut self, sample: f64, count: f64) {
        self.count += count;
        self.sum += count * sample;
        self.squares += count * sample * sample;
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// `None` when all samples are equal, which says nothing about their spread.
    fn deviation(self) -> Option<f64> {
        let variance = self.squares / self.count - self.mean()?.powi(2);
        (variance > 1e-12).then(|| variance.sqrt())
    }

    /// How far the true mean may lie on one side, with the chance `risk` of being further.
    pub fn error(self, risk: f64) -> Option<f64> {
        let deviation = self.deviation()?;
        if self.count >= MANY {
            return Some(
                Normal::standard().inverse_cdf(1.0 - risk) * deviation / self.count.sqrt(),
            );
        }
        let freedom = self.count - 1.0;
        Some(
            StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - risk) * deviation
                / freedom.sqrt(),
        )
    }

    /// Bounds for the true mean of samples between `least` and `most`, each wrong with chance
    /// `risk`.
    ///
    /// They always leave room for an outcome too rare to have been seen yet, so even equal samples
    /// get an interval with a width.
    pub fn bounds(self, [least, most]: [f64; 2], risk: f64) -> [f64; 2] {
        let Some(mean) = self.mean() else { return [least, most] };
        let error = self.error(risk).unwrap_or(0.0);
        let unseen = 1.0 - risk.powf(1.0 / self.count);
        let reach = |limit: f64| error.max(unseen * (limit - mean).abs());
        [(mean - reach(least)).max(least), (mean + reach(most)).min(most)]
    }

    /// For pair scores.
    pub fn normalized_elo(self) -> Option<f64> {
        Some(NORMALIZED_ELO * (self.mean()? - 0.5) / (self.deviation()? * 2.0_f64.sqrt()))
    }

    /// For pair scores: the likelihood of superiority.
    pub fn superiority(self) -> Option<f64> {
        Some(Normal::standard().cdf((self.mean()? - 0.5) * self.count.sqrt() / self.deviation()?))
    }
}

/// Logistic Elo. A score of 0 or 1 has none.
pub fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random;

    fn interval(counts: Pentanomial) -> [f64; 2] {
        Moments::of_pairs(counts).bounds([0.0, 1.0], 0.025)
    }

    #[test]
    fn published_estimates_are_reproduced() {
        for (counts, published) in [
            ([34, 54, 63, 64, 75], [55.58, 27.65]),
            ([332, 433, 498, 333, 334], [-8.64, 10.33]),
            ([365, 16618, 36229, 16974, 390], [1.00, 0.92]),
            ([737, 7208, 18310, 7474, 779], [1.76, 1.42]),
        ] {
            let [low, high] = interval(counts).map(|score| elo(score).unwrap());
            let found =
                [elo(Moments::of_pairs(counts).mean().unwrap()).unwrap(), (high - low) / 2.0];
            assert_eq!(format!("{found:.2?}"), format!("{published:.2?}"));
        }
        let first = Moments::of_pairs([34, 54, 63, 64, 75]);
        let second = Moments::of_pairs([332, 433, 498, 333, 334]);
        assert_eq!(format!("{:.2}", first.normalized_elo().unwrap()), "57.94");
        assert_eq!(format!("{:.2}", second.normalized_elo().unwrap()), "-9.17");
        assert_eq!(format!("{:.4}", second.superiority().unwrap()), "0.0505");
    }

    #[test]
    fn equal_pairs_give_a_wide_interval_and_no_nan() {
        for (counts, expected) in [
            ([0, 0, 0, 0, 3], "[0.292, 1.000]"),
            ([0, 0, 50, 0, 0], "[0.464, 0.536]"),
            ([0; 5], "[0.000, 1.000]"),
        ] {
            assert_eq!(format!("{:.3?}", interval(counts)), expected);
            assert_eq!(Moments::of_pairs(counts).superiority(), None);
        }
        assert_eq!((elo(0.0), elo(1.0)), (None, None));
    }

    #[test]
    fn intervals_cover_the_truth_95_times_in_100() {
        let mut rng = random::stream(8, 0);
        // Each is twenty equally likely pairs, by bin.
        for (population, pairs) in
            [([2, 3, 10, 3, 2], 200), ([1, 1, 8, 2, 8], 30), ([1, 1, 4, 2, 12], 100)]
        {
            let truth = Moments::of_pairs(population).mean().unwrap();
            let bins: Vec<usize> =
                (0..5).flat_map(|bin| vec![bin; population[bin] as usize]).collect();
            let covers = |_: &u32| {
                let mut counts = [0; 5];
                (0..pairs).for_each(|_| counts[bins[rng.random_range(0..20)]] += 1);
                let [low, high] = interval(counts);
                (low..=high).contains(&truth)
            };
            let covered = (0..4000).filter(covers).count();
            assert!((3720..=3880).contains(&covered), "{covered} of 4000");
        }
    }
}
