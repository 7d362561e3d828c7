//! The totals of a match, always derived from its pairs, and their two wordings.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::pair::{Conditions, Ending, Pair, Side, Turn};
use super::sprt::Sprt;
use super::stats::{Moments, Pentanomial, SCORES, elo};
use crate::text::printable;

/// A sequential test, fed in the order of the pair numbers so that quick games cannot bias it.
struct Sequential {
    test: Sprt,
    counts: Pentanomial,
    pairs: u64,
    ratio: f64,
}

impl Sequential {
    fn passed(&self) -> Option<bool> {
        (self.ratio.abs() >= Sprt::threshold()).then_some(self.ratio > 0.0)
    }

    fn verdict(&self) -> &'static str {
        self.passed().map_or("undecided", |passed| if passed { "passed" } else { "failed" })
    }
}

pub struct Moment {
    pub pairs: f64,
    pub score: f64,
    pub interval: [f64; 2],
    /// The log-likelihood ratio, while a sequential test runs.
    pub ratio: Option<f64>,
}

pub struct Summary {
    conditions: Conditions,
    /// The chance that a two-sided interval misses.
    risk: f64,
    /// By pair number.
    bins: BTreeMap<u64, u8>,
    counts: Pentanomial,
    /// A's losses, draws and wins.
    games: [u64; 3],
    /// The draws that were stopped because they would not end.
    endless: u64,
    /// A's mean margin in each pair that has no forfeit.
    margins: Moments,
    cpu_seconds: [f64; 2],
    /// For A and B: the seconds of their first moves after the opening, of their second, and so on.
    move_seconds: [Vec<Moments>; 2],
    /// For A and B: how many, and the latest cause.
    forfeits: [(u64, String); 2],
    sequential: Option<Sequential>,
}

impl Summary {
    /// `confidence` is between 0 and 1.
    pub fn new(conditions: Conditions, confidence: f64, test: Option<Sprt>) -> Self {
        Self {
            conditions,
            risk: 1.0 - confidence,
            bins: BTreeMap::new(),
            counts: [0; 5],
            games: [0; 3],
            endless: 0,
            margins: Moments::default(),
            cpu_seconds: [0.0; 2],
            move_seconds: Default::default(),
            forfeits: Default::default(),
            sequential: test.map(|test| Sequential { test, counts: [0; 5], pairs: 0, ratio: 0.0 }),
        }
    }

    /// Refuses a pair that is already there, or that belongs to another match.
    pub fn add(&mut self, pair: &Pair) -> Result<()> {
        self.conditions.require_same(&pair.settings)?;
        ensure!(!self.has(pair.pair), "pair {} is a duplicate", pair.pair);
        let bin = pair.half_points();
        self.bins.insert(pair.pair, bin as u8);
        self.counts[bin] += 1;
        for game in &pair.games {
            self.games[game.half_points()] += 1;
            self.endless += u64::from(game.endless);
            self.cpu_seconds = [0, 1].map(|side| self.cpu_seconds[side] + game.cpu_seconds[side]);
            self.add_move_times(&game.turns);
            if let Ending::Forfeit(forfeit) = &game.ending {
                let (count, latest) = &mut self.forfeits[forfeit.by as usize];
                *count += 1;
                latest.clone_from(&forfeit.cause);
            }
        }
        if let [Ending::Margin(first), Ending::Margin(second)] =
            pair.games.each_ref().map(|game| &game.ending)
        {
            self.margins.add((f64::from(*first) + f64::from(*second)) / 2.0);
        }
        while let Some(test) = self.sequential.as_mut().filter(|test| test.passed().is_none())
            && let Some(&bin) = self.bins.get(&(test.pairs + 1))
        {
            test.pairs += 1;
            test.counts[usize::from(bin)] += 1;
            test.ratio = test.test.log_likelihood_ratio(test.counts);
        }
        Ok(())
    }

    fn add_move_times(&mut self, turns: &[Turn]) {
        for (side, by_move) in self.move_seconds.iter_mut().enumerate() {
            let own_turns = turns.iter().filter(|turn| turn.by as usize == side);
            for (index, turn) in own_turns.enumerate() {
                if index == by_move.len() {
                    by_move.push(Moments::default());
                }
                by_move[index].add(turn.seconds);
            }
        }
    }

    /// The mean seconds of each move of A, or of B, from the first after the opening.
    pub fn seconds_by_move(&self, side: usize) -> impl Iterator<Item = f64> {
        self.move_seconds[side].iter().filter_map(|seconds| seconds.mean())
    }

    fn has(&self, pair: u64) -> bool {
        self.bins.contains_key(&pair)
    }

    fn numbers(&self) -> impl Iterator<Item = u64> {
        self.bins.keys().copied()
    }

    pub fn pairs(&self) -> u64 {
        self.bins.len() as u64
    }

    /// Whether the sequential test has a verdict.
    pub fn is_decided(&self) -> bool {
        self.sequential.as_ref().is_some_and(|test| test.passed().is_some())
    }

    /// A's losses, draws and wins.
    pub fn games(&self) -> [u64; 3] {
        self.games
    }

    /// A's and B's.
    pub fn cpu_seconds(&self) -> [f64; 2] {
        self.cpu_seconds
    }

    /// A's and B's.
    pub fn forfeits(&self) -> [u64; 2] {
        self.forfeits.each_ref().map(|(count, _)| *count)
    }

    pub fn counts(&self) -> Pentanomial {
        self.counts
    }

    /// The state after some of the pairs, evenly spread up to the last.
    pub fn path(&self, points: usize) -> Vec<Moment> {
        let stride = self.bins.len().div_ceil(points);
        let mut counts = [0; 5];
        let mut path = Vec::new();
        for (pairs, &bin) in (1..).zip(self.bins.values()) {
            counts[usize::from(bin)] += 1;
            let test = self.sequential.as_ref().filter(|test| pairs as u64 <= test.pairs);
            let ends =
                pairs == self.bins.len() || test.is_some_and(|test| test.pairs == pairs as u64);
            if pairs % stride == 0 || ends {
                let scores = Moments::of_pairs(counts);
                path.push(Moment {
                    pairs: pairs as f64,
                    score: scores.mean().unwrap_or(0.5),
                    interval: scores.bounds([0.0, 1.0], self.risk / 2.0),
                    ratio: test.map(|sequential| sequential.test.log_likelihood_ratio(counts)),
                });
            }
        }
        path
    }

    fn scores(&self) -> Moments {
        Moments::of_pairs(self.counts)
    }

    pub fn score(&self) -> f64 {
        self.scores().mean().unwrap_or(0.5)
    }

    pub fn interval(&self) -> [f64; 2] {
        self.scores().bounds([0.0, 1.0], self.risk / 2.0)
    }

    fn lower_bound(&self) -> f64 {
        self.scores().bounds([0.0, 1.0], self.risk)[0]
    }

    fn elo_error(&self) -> Option<f64> {
        let [low, high] = self.interval();
        self.scores().error(self.risk).and(Some((elo(high)? - elo(low)?) / 2.0))
    }

    pub fn percent(&self) -> f64 {
        (100_000.0 * (1.0 - self.risk)).round() / 1000.0
    }

    /// For a progress bar.
    pub fn brief(&self) -> String {
        let ratio = self.sequential.as_ref().map(|test| format!("LLR {:+.2}, ", test.ratio));
        format!("{}score {:.3} {:.3?}", ratio.unwrap_or_default(), self.score(), self.interval())
    }

    pub fn json(&self) -> Value {
        let [losses, draws, wins] = self.games;
        let sprt = self.sequential.as_ref().map(|sequential| {
            let Sequential { test, pairs, ratio, .. } = sequential;
            json!({
                "model": test.model,
                "bounds": test.bounds,
                "llr": ratio,
                "pairs": pairs,
                "verdict": sequential.verdict(),
            })
        });
        json!({
            "pairs": self.pairs(),
            "pentanomial": self.counts,
            "score": self.score(),
            "interval": self.interval(),
            "confidence": self.percent(),
            "lower_bound": self.lower_bound(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "endless": self.endless,
            "elo": elo(self.score()),
            "elo_error": self.elo_error(),
            "normalized_elo": self.scores().normalized_elo(),
            "superiority": self.scores().superiority(),
            "margin": self.margins.mean(),
            "margin_error": self.margins.error(self.risk / 2.0),
            "cpu_seconds": self.cpu_seconds.map(|seconds| (seconds * 1000.0).round() / 1000.0),
            "forfeits": self.forfeits(),
            "sprt": sprt,
            "settings": self.conditions,
        })
    }

    pub fn text(&self) -> String {
        let line = |(name, value): &(&str, String)| format!("{name:8}{}", printable(value));
        self.facts().iter().map(line).collect::<Vec<_>>().join("\n")
    }

    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let with_error =
            |value: Option<f64>, error: Option<f64>, decimals: usize| match (value, error) {
                (Some(value), Some(error)) => format!("{value:+.decimals$} +- {error:.decimals$}"),
                (Some(value), None) => format!("{value:+.decimals$}, no estimate of its error"),
                (None, _) => "no estimate".to_owned(),
            };
        let ([losses, draws, wins], percent) = (self.games, self.percent());
        let mut rows = vec![("A", self.conditions.a.clone()), ("B", self.conditions.b.clone())];
        let score = self.score();
        let interval = self.interval();
        let bound = self.lower_bound();
        rows.extend([
            ("Games", format!("A won {wins}, drew {draws} and lost {losses}")),
            (
                "Pairs",
                format!("{}; with 0, 0.5, 1, 1.5 and 2 points: {:?}", self.pairs(), self.counts),
            ),
            (
                "Score",
                format!(
                    "{score:.4}, {percent}% interval {interval:.4?}, one-sided at least {bound:.4}"
                ),
            ),
            ("Elo", with_error(elo(score), self.elo_error(), 1)),
            ("Margin", with_error(self.margins.mean(), self.margins.error(self.risk / 2.0), 2)),
            ("CPU", format!("A {:.2} s, B {:.2} s", self.cpu_seconds[0], self.cpu_seconds[1])),
        ]);
        if self.endless > 0 {
            rows.push(("Endless", format!("{} of the draws reached 100 rounds", self.endless)));
        }
        for (side, (count, latest)) in
            [Side::A, Side::B].iter().zip(&self.forfeits).filter(|f| f.1.0 > 0)
        {
            rows.push(("Forfeit", format!("{count} by {side:?}; the latest: {latest}")));
        }
        if let Some(sequential) = &self.sequential {
            let Sequential { test: Sprt { model, bounds }, pairs, ratio, .. } = sequential;
            let verdict = sequential.verdict();
            let threshold = Sprt::threshold();
            let test = format!("{model:?} Elo {bounds:?}").to_lowercase().replace("elo", "Elo");
            rows.push((
                "SPRT",
                format!(
                    "{verdict} after {pairs} pairs: LLR {ratio:.2} of +-{threshold:.2}, {test}"
                ),
            ));
        }
        rows
    }

    /// This score less `other`'s, with its interval.
    pub fn difference(&self, other: &Self) -> Difference {
        let openings = |summary: &Self| {
            let Conditions { game, seed, openings, build, .. } = summary.conditions.clone();
            (game, seed, openings, build)
        };
        let paired = openings(self) == openings(other) && self.numbers().eq(other.numbers());
        let difference = self.score() - other.score();
        let interval = if paired {
            let mut differences = Moments::default();
            for (&ours, &theirs) in self.bins.values().zip(other.bins.values()) {
                differences.add(SCORES[usize::from(ours)] - SCORES[usize::from(theirs)]);
            }
            differences.bounds([-1.0, 1.0], self.risk / 2.0)
        } else {
            let reach = |summary: &Self| summary.interval().map(|bound| bound - summary.score());
            let ([our_low, our_high], [their_low, their_high]) = (reach(self), reach(other));
            [difference - our_low.hypot(their_high), difference + our_high.hypot(their_low)]
        };
        Difference { difference, interval, confidence: self.percent(), paired }
    }
}

#[derive(serde::Serialize)]
pub struct Difference {
    pub difference: f64,
    pub interval: [f64; 2],
    pub confidence: f64,
    /// Whether both matches played the same openings, which are then compared one by one.
    pub paired: bool,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { difference, interval, confidence, paired } = self;
        let how = if *paired { "opening by opening" } else { "as independent matches" };
        write!(
            out,
            "The first score less the second: {difference:+.4}, {confidence}% interval {interval:.4?}, {how}"
        )
    }
}
