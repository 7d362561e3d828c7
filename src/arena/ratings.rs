//! Elo ratings of several players, from the pairs of each two.
//!
//! The ratings are a Bradley-Terry fit with Firth's correction (Biometrika 80, 1993), and have a
//! mean of zero. The correction keeps them finite after a clean sweep. It adds about one drawn game
//! for each player, spread over the pairings that tell the most, so it does not grow with the
//! number of pairings. The intervals come from the curvature of the likelihood.

use std::f64::consts::LN_10;

use statrs::distribution::{ContinuousCDF, Normal};

use super::stats::{Pentanomial, SCORES};

/// The fit works in natural logarithms of the odds. One of those is this many Elo.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
const MAX_STEPS: usize = 200;
/// The fit ends when no rating moves by more than this, in logits.
const SETTLED: f64 = 1e-7;
/// The variance of the score of a pair of independent, even games without draws.
const EVEN_PAIR_VARIANCE: f64 = 0.125;
/// An estimate of how much pairs vary starts with the weight of this many even pairs.
const ASSUMED_PAIRS: f64 = 8.0;

/// The pairs of two players, counted for the first.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub players: [usize; 2],
    pub counts: Pentanomial,
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    pub interval: [f64; 2],
}

impl Pairing {
    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        SCORES.into_iter().zip(self.counts).map(|(score, count)| count as f64 * term(score)).sum()
    }

    fn pairs(&self) -> f64 {
        self.sum(|_| 1.0)
    }

    fn score(&self) -> f64 {
        self.sum(|score| score) / self.pairs()
    }

    /// The sum of the pairs' squared distances from their mean.
    fn variation(&self) -> f64 {
        let mean = self.score();
        self.sum(|score| (score - mean).powi(2))
    }

    /// What that would be if all games were independent and none were drawn.
    fn variation_of_coin_tosses(&self) -> f64 {
        let games = 2.0 * self.pairs();
        let variance_of_game = self.score() * (1.0 - self.score()) * games / (games - 1.0);
        (self.pairs() - 1.0) * variance_of_game / 2.0
    }
}

/// A pairing as a number of independent games, and the first player's score in them.
struct Evidence {
    players: [usize; 2],
    games: f64,
    score: f64,
}

/// Draws and shared openings make a pair vary less than two tosses of a coin, so it is worth more
/// than two games. A few pairs say little about that, so each pairing's ratio is drawn towards that
/// of the whole tournament, and that towards 1.
fn evidence(pairings: &[Pairing]) -> Vec<Evidence> {
    let weight = ASSUMED_PAIRS * EVEN_PAIR_VARIANCE;
    let observed: f64 = pairings.iter().map(Pairing::variation).sum();
    let expected: f64 = pairings.iter().map(Pairing::variation_of_coin_tosses).sum();
    let usual_ratio = (observed + weight) / (expected + weight);
    let of = |pairing: &Pairing| {
        let ratio = (pairing.variation() + usual_ratio * weight)
            / (pairing.variation_of_coin_tosses() + weight);
        let games = 2.0 * pairing.pairs() / ratio;
        Evidence { players: pairing.players, games, score: pairing.score() }
    };
    pairings.iter().map(of).collect()
}

/// `None` until the pairings link all `players`. Each interval misses with the chance `risk`.
pub fn rate(players: usize, pairings: &[Pairing], risk: f64) -> Option<Vec<Rating>> {
    let played = with_pairs(pairings);
    let meetings = played.iter().flat_map(|&Pairing { players: [a, b], .. }| [[a, b], [b, a]]);
    if !reaches_all(players, &meetings.collect::<Vec<_>>()) {
        return None;
    }
    let evidence = evidence(&played);
    let logits = fit(players, &evidence);
    let covariance = Covariance::new(&logits, &evidence, |index| evidence[index].games);
    let quantile = Normal::standard().inverse_cdf(1.0 - risk / 2.0);
    let rating = |player: usize| {
        let elo = ELO_PER_LOGIT * logits[player];
        let error = ELO_PER_LOGIT * quantile * covariance.0[player][player].sqrt();
        Rating { elo, interval: [elo - error, elo + error] }
    };
    Some((0..players).map(rating).collect())
}

/// Whether some players have won every game against all the others. The games then set no upper
/// limit on their lead.
pub fn has_unbeaten_group(players: usize, pairings: &[Pairing]) -> bool {
    let mut scored_against = Vec::new();
    for pairing in with_pairs(pairings) {
        let [a, b] = pairing.players;
        if pairing.score() > 0.0 {
            scored_against.push([a, b]);
        }
        if pairing.score() < 1.0 {
            scored_against.push([b, a]);
        }
    }
    let reversed: Vec<_> = scored_against.iter().map(|&[a, b]| [b, a]).collect();
    !reaches_all(players, &scored_against) || !reaches_all(players, &reversed)
}

fn with_pairs(pairings: &[Pairing]) -> Vec<Pairing> {
    pairings.iter().copied().filter(|pairing| pairing.pairs() > 0.0).collect()
}

/// Whether every player can be reached from the first, along `arrows` from one player to another.
fn reaches_all(players: usize, arrows: &[[usize; 2]]) -> bool {
    let mut is_reached = vec![false; players];
    is_reached[0] = true;
    while let Some(&[_, to]) =
        arrows.iter().find(|&&[from, to]| is_reached[from] && !is_reached[to])
    {
        is_reached[to] = true;
    }
    !is_reached.contains(&false)
}

/// The first player's expected score.
fn expected_score(logits: &[f64], [a, b]: [usize; 2]) -> f64 {
    1.0 / (1.0 + (logits[b] - logits[a]).exp())
}

/// The Fisher information of one game between these players.
fn information(logits: &[f64], [a, b]: [usize; 2]) -> f64 {
    expected_score(logits, [a, b]) * expected_score(logits, [b, a])
}

/// Finds the ratings, in logits, by Newton's method.
fn fit(players: usize, evidence: &[Evidence]) -> Vec<f64> {
    let mut logits = vec![0.0; players];
    for _ in 0..MAX_STEPS {
        // Firth's correction adds to each pairing as many drawn games as its leverage, which is
        // the share of its fitted result that it decides itself.
        let covariance = Covariance::new(&logits, evidence, |index| evidence[index].games);
        let leverage = |one: &Evidence| {
            one.games * information(&logits, one.players) * covariance.of_difference(one.players)
        };
        let added: Vec<f64> = evidence.iter().map(leverage).collect();

        let mut surplus_points = vec![0.0; players];
        for (one, drawn) in evidence.iter().zip(&added) {
            let expected = expected_score(&logits, one.players);
            let surplus = one.games * (one.score - expected) + drawn * (0.5 - expected);
            surplus_points[one.players[0]] += surplus;
            surplus_points[one.players[1]] -= surplus;
        }

        let corrected =
            Covariance::new(&logits, evidence, |index| evidence[index].games + added[index]);
        let steps = corrected.times(&surplus_points);
        for (logit, step) in logits.iter_mut().zip(&steps) {
            *logit += step;
        }
        if steps.iter().all(|step| step.abs() < SETTLED) {
            break;
        }
    }
    logits
}

/// The covariance matrix of ratings whose mean is zero.
struct Covariance(Vec<Vec<f64>>);

impl Covariance {
    /// `games` gives the number of games for each index of `evidence`.
    fn new(logits: &[f64], evidence: &[Evidence], games: impl Fn(usize) -> f64) -> Self {
        // Games say nothing of the mean, so their information has no inverse. Adding 1/n to every
        // element pins the mean, and adds 1/n to every element of the inverse.
        let players = logits.len();
        let pin = 1.0 / players as f64;
        let mut matrix = vec![vec![pin; players]; players];
        for (index, &Evidence { players: [a, b], .. }) in evidence.iter().enumerate() {
            let weight = games(index) * information(logits, [a, b]);
            matrix[a][a] += weight;
            matrix[b][b] += weight;
            matrix[a][b] -= weight;
            matrix[b][a] -= weight;
        }
        invert(&mut matrix);
        for element in matrix.iter_mut().flatten() {
            *element -= pin;
        }
        Self(matrix)
    }

    /// The variance of the difference of two ratings.
    fn of_difference(&self, [a, b]: [usize; 2]) -> f64 {
        self.0[a][a] + self.0[b][b] - 2.0 * self.0[a][b]
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
    }
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no rows need swapping.
fn invert(matrix: &mut [Vec<f64>]) {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let pivot_row: Vec<f64> = matrix[pivot].iter().map(|element| element / divisor).collect();
        for row in matrix.iter_mut() {
            let factor = std::mem::take(&mut row[pivot]);
            for (element, subtrahend) in row.iter_mut().zip(&pivot_row) {
                *element -= factor * subtrahend;
            }
        }
        matrix[pivot] = pivot_row;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::{self, Rng};

    /// With `is_like_othello`, a quarter of the games between equals are drawn, and a third of the
    /// openings favour one colour in both games. Otherwise each game is the toss of a coin.
    fn simulate(gap: f64, pairs: u64, is_like_othello: bool, rng: &mut Rng) -> Pentanomial {
        let score = 1.0 / (1.0 + 10_f64.powf(-gap / 400.0));
        let drawn = if is_like_othello { score * (1.0 - score) } else { 0.0 };
        let half_points = |luck: f64| {
            usize::from(luck < score - drawn / 2.0) + usize::from(luck < score + drawn / 2.0)
        };
        let mut counts = [0; 5];
        for _ in 0..pairs {
            let first: f64 = rng.random();
            let is_lopsided = is_like_othello && rng.random_ratio(1, 3);
            let second = if is_lopsided { 1.0 - first } else { rng.random() };
            counts[half_points(first) + half_points(second)] += 1;
        }
        counts
    }

    /// The share of 95% intervals that hold the truth, for players who are `gap` Elo apart. The
    /// first `hosts` of them meet all others.
    fn coverage(players: usize, hosts: usize, gap: f64, pairs: u64, is_like_othello: bool) -> f64 {
        let truth = |player: usize| gap * (player as f64 - (players - 1) as f64 / 2.0);
        let tournaments = 2400 / players;
        let rng = &mut random::stream(32, 0);
        let mut covered = 0;
        for _ in 0..tournaments {
            let mut pairings = Vec::new();
            for a in 0..hosts {
                for b in a + 1..players {
                    let counts = simulate(truth(a) - truth(b), pairs, is_like_othello, rng);
                    pairings.push(Pairing { players: [a, b], counts });
                }
            }
            for (player, rating) in rate(players, &pairings, 0.05).unwrap().iter().enumerate() {
                let [low, high] = rating.interval;
                covered += usize::from((low..=high).contains(&truth(player)));
            }
        }
        covered as f64 / (tournaments * players) as f64
    }

    #[test]
    fn intervals_cover_the_truth_in_small_and_large_fields() {
        for is_like_othello in [false, true] {
            for players in [3, 5, 8, 16] {
                for gap in [50.0, 100.0, 200.0, 300.0] {
                    let shares = [2, 5, 20, 100]
                        .map(|pairs| coverage(players, players, gap, pairs, is_like_othello));
                    println!("{players} players, {gap} Elo apart: {shares:.3?}");
                    assert!(shares.iter().all(|&share| share >= 0.92), "{shares:?}");
                    // With many pairs they must not be wider than they need to be.
                    assert!(shares[3] <= 0.975, "{shares:?}");
                }
            }
        }
    }

    #[test]
    fn intervals_cover_the_truth_in_a_gauntlet() {
        for pairs in [5, 40] {
            assert!(coverage(6, 1, 60.0, pairs, true) >= 0.92);
        }
    }

    #[test]
    fn two_players_are_as_far_apart_as_their_match_says() {
        let pairing = Pairing { players: [0, 1], counts: [34, 54, 63, 64, 75] };
        let Rating { elo, interval: [low, high] } = rate(2, &[pairing], 0.05).unwrap()[0];
        assert!((2.0 * elo - 55.58).abs() < 0.2 && (high - low - 27.65).abs() < 0.3);
        assert!(!has_unbeaten_group(2, &[pairing]));
    }

    #[test]
    fn a_sweep_is_a_clear_and_finite_lead_and_strangers_have_no_ratings() {
        let sweep = Pairing { players: [0, 1], counts: [0, 0, 0, 0, 20] };
        let [low, high] = rate(2, &[sweep], 0.05).unwrap()[0].interval;
        assert!(100.0 < low && high.is_finite() && has_unbeaten_group(2, &[sweep]));
        assert!(rate(3, &[sweep], 0.05).is_none());
    }

    #[test]
    fn the_largest_field_has_finite_ratings_in_order_after_nothing_but_sweeps() {
        for pairs in [1, 1_000_000] {
            let sweep = |a, b| Pairing { players: [a, b], counts: [0, 0, 0, 0, pairs] };
            let pairings = (0..64).flat_map(|a| (a + 1..64).map(move |b| sweep(a, b)));
            let ratings = rate(64, &pairings.collect::<Vec<_>>(), 0.05).unwrap();
            assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo && a.interval[0].is_finite()));
        }
    }
}
