//! Elo ratings of several players, from the pairs of each two.
//!
//! The ratings are those under which the scores are likeliest, with a mean of zero. For the
//! intervals, each pairing's true score is drawn many times from what its pairs allow, and the ratings
//! are fitted again. That holds up where an error from the curvature does not, as after a clean sweep.

use rand::RngExt;
use rand_distr::Beta;

use super::stats::{Pentanomial, SCORES};
use crate::random;

const DRAWS: usize = 1000;
/// The wins and the losses that a draw assumes beforehand. With a third, its median is the score.
const PRIOR_GAMES: f64 = 1.0 / 3.0;
const MAX_SWEEPS: usize = 1000;
const SETTLED_ELO: f64 = 0.001;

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

/// A pairing as a number of independent games, and the first player's score in them.
#[derive(Clone, Copy)]
struct Evidence {
    players: [usize; 2],
    games: f64,
    score: f64,
}

impl Evidence {
    fn of(&Pairing { players, counts }: &Pairing) -> Option<Self> {
        let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
            SCORES.into_iter().zip(counts).map(|(score, count)| count as f64 * term(score)).sum()
        };
        let pairs = Some(sum(&|_| 1.0)).filter(|&pairs| pairs > 0.0)?;
        let score = sum(&|score| score) / pairs;
        // Draws and shared openings make a pair vary less than two tosses of a coin. One such pair
        // of tosses is added, since a few equal pairs say little about that.
        let variation = sum(&|each| (each - score).powi(2)) + 0.125;
        let one_toss = (pairs - 1.0) * score * (1.0 - score) + 0.25;
        Some(Self { players, games: pairs * one_toss / variation, score })
    }

    /// A clean sweep has no finite Elo, so it counts as if a quarter of a game had been lost.
    fn bounded(self) -> Self {
        let is_sweep = self.score == 0.0 || self.score == 1.0;
        let spared = if is_sweep { 0.25 / self.games } else { 1e-6 };
        Self { score: self.score.clamp(spared, 1.0 - spared), ..self }
    }
}

/// `None` until the pairings link all `players`. Each interval misses with the chance `risk`.
pub fn rate(players: usize, pairings: &[Pairing], risk: f64) -> Option<Vec<Rating>> {
    let evidence: Vec<Evidence> = pairings.iter().filter_map(Evidence::of).collect();
    if !links_all(players, &evidence) {
        return None;
    }
    let observed: Vec<Evidence> = evidence.iter().map(|one| one.bounded()).collect();
    let likeliest = fit(vec![0.0; players], &observed);

    let mut rng = random::stream(0, 0);
    let mut draws = vec![Vec::with_capacity(DRAWS); players];
    for _ in 0..DRAWS {
        let mut drawn = evidence.clone();
        for one in &mut drawn {
            let [wins, losses] = [one.score, 1.0 - one.score].map(|share| share * one.games);
            one.score = rng.sample(Beta::new(wins + PRIOR_GAMES, losses + PRIOR_GAMES).ok()?);
            *one = one.bounded();
        }
        draws.iter_mut().zip(fit(likeliest.clone(), &drawn)).for_each(|(own, elo)| own.push(elo));
    }
    let outside = (DRAWS as f64 * risk / 2.0) as usize;
    let rating = |(elo, mut own): (f64, Vec<f64>)| {
        own.sort_by(f64::total_cmp);
        Rating { elo, interval: [own[outside].min(elo), own[DRAWS - 1 - outside].max(elo)] }
    };
    Some(likeliest.into_iter().zip(draws).map(rating).collect())
}

fn links_all(players: usize, evidence: &[Evidence]) -> bool {
    let mut linked = vec![0];
    let leads_out = |linked: &[usize], &Evidence { players: [a, b], .. }: &Evidence| {
        (linked.contains(&a) != linked.contains(&b))
            .then(|| if linked.contains(&a) { b } else { a })
    };
    while let Some(player) = evidence.iter().find_map(|one| leads_out(&linked, one)) {
        linked.push(player);
    }
    linked.len() == players
}

/// Moves one rating after another towards where its surprising wins balance its surprising losses.
fn fit(mut ratings: Vec<f64>, evidence: &[Evidence]) -> Vec<f64> {
    let mut meetings = vec![Vec::new(); ratings.len()];
    for &Evidence { players: [a, b], games, score } in evidence {
        meetings[a].push((b, games * score, games * (1.0 - score)));
        meetings[b].push((a, games * (1.0 - score), games * score));
    }
    for _ in 0..MAX_SWEEPS {
        let mut largest_step: f64 = 0.0;
        for (player, own) in meetings.iter().enumerate() {
            let mut up = 0.0;
            let mut down = 0.0;
            for &(other, wins, losses) in own {
                let odds = 10_f64.powf((ratings[player] - ratings[other]) / 400.0);
                up += wins / (1.0 + odds);
                down += losses * odds / (1.0 + odds);
            }
            let step = 400.0 * f64::log10(up / down);
            ratings[player] += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < SETTLED_ELO {
            break;
        }
    }
    let mean = ratings.iter().sum::<f64>() / ratings.len() as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    /// A quarter of the games are drawn where both are level, and a third of the openings decide
    /// their pair's two games alike.
    fn simulate(gap: f64, pairs: u64, rng: &mut Rng) -> Pentanomial {
        let score = 1.0 / (1.0 + 10_f64.powf(-gap / 400.0));
        let drawn = score * (1.0 - score);
        let half_points = |luck: f64| {
            usize::from(luck < score - drawn / 2.0) + usize::from(luck < score + drawn / 2.0)
        };
        let mut counts = [0; 5];
        for _ in 0..pairs {
            let first: f64 = rng.random();
            let second = if rng.random_ratio(1, 3) { 1.0 - first } else { rng.random() };
            counts[half_points(first) + half_points(second)] += 1;
        }
        counts
    }

    #[test]
    fn intervals_cover_the_truth_95_times_in_100() {
        let truth = [180.0, 20.0, -40.0, -160.0];
        let round_robin = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
        let mut rng = random::stream(32, 0);
        for (schedule, pairs) in
            [(&round_robin[..], 12), (&round_robin, 100), (&round_robin[..3], 40)]
        {
            let mut covered = 0;
            for _ in 0..250 {
                let play = |&players: &[usize; 2]| Pairing {
                    players,
                    counts: simulate(truth[players[0]] - truth[players[1]], pairs, &mut rng),
                };
                let ratings =
                    rate(4, &schedule.iter().map(play).collect::<Vec<_>>(), 0.05).unwrap();
                let covers = |(rating, elo): &(&Rating, f64)| {
                    (rating.interval[0]..=rating.interval[1]).contains(elo)
                };
                covered += ratings.iter().zip(truth).filter(covers).count();
            }
            println!("{} pairings of {pairs} pairs: {covered} of 1000", schedule.len());
            assert!((925..=975).contains(&covered));
        }
    }

    #[test]
    fn two_players_are_as_far_apart_as_their_match_says() {
        let pairing = Pairing { players: [0, 1], counts: [34, 54, 63, 64, 75] };
        let Rating { elo, interval: [low, high] } = rate(2, &[pairing], 0.05).unwrap()[0];
        assert_eq!(format!("{:.2}", 2.0 * elo), "55.58");
        assert!((high - low - 27.65).abs() < 2.0);
    }

    #[test]
    fn a_sweep_is_a_clear_and_finite_lead_and_strangers_have_no_ratings() {
        let sweep = Pairing { players: [0, 1], counts: [0, 0, 0, 0, 20] };
        let [low, high] = rate(2, &[sweep], 0.05).unwrap()[0].interval;
        assert!(100.0 < low && high.is_finite());
        assert!(rate(3, &[sweep], 0.05).is_none());
    }
}
