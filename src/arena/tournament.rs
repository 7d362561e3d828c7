//! A tournament: which players meet in each pair, and the standings.
//!
//! Pairs are numbered through the whole tournament, round by round, so each has its own opening.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::pair::{Conditions, Pair, Roster};
use super::ratings::{self, Pairing, Rating};
use super::runner::PlannedPair;
use super::summary::Summary;
use crate::text::{self, TextTable};

const MAX_PLAYERS: usize = 64;

pub struct Schedule {
    /// All but the two players.
    conditions: Conditions,
    roster: Roster,
    pairings: Vec<[usize; 2]>,
}

impl Schedule {
    /// From the conditions of any of its pairs.
    pub fn new(conditions: Conditions) -> Result<Self> {
        let roster = conditions.tournament.clone().context("this pair is of no tournament")?;
        let players = roster.players.len();
        Self::require_size(players)?;
        let hosts = if roster.gauntlet { 1 } else { players };
        let pairings = (0..hosts).flat_map(|a| (a + 1..players).map(move |b| [a, b])).collect();
        Ok(Self { conditions, roster, pairings })
    }

    pub fn require_size(players: usize) -> Result<()> {
        ensure!(
            (2..=MAX_PLAYERS).contains(&players),
            "a tournament has 2 to {MAX_PLAYERS} players"
        );
        Ok(())
    }

    /// Fails if two players could not be told apart in the standings.
    pub fn require_distinct_names(roster: &Roster) -> Result<()> {
        let mut numbers = HashMap::new();
        for (number, player) in (1..).zip(&roster.players) {
            if let Some(earlier) = numbers.insert(player.name.trim(), number) {
                bail!(
                    "players {earlier} and {number} are both called '{}'; \
                     tell them apart with name=NAME",
                    text::printable(&player.name)
                );
            }
        }
        Ok(())
    }

    /// The pairs of one round.
    pub fn round(&self) -> u64 {
        self.pairings.len() as u64
    }

    fn pairing(&self, number: u64) -> usize {
        ((number - 1) % self.round()) as usize
    }

    /// With a list of `openings`, each pairing goes through it from a place of its own.
    pub fn planned_pair(&self, number: u64, openings: usize) -> PlannedPair {
        let pairing = self.pairing(number);
        let players = self.pairings[pairing];
        let [a, b] = players.map(|player| self.roster.players[player].spec.clone());
        let start = pairing * openings / self.pairings.len();
        let opening = (start + ((number - 1) / self.round()) as usize).checked_rem(openings);
        let conditions = Conditions { a, b, ..self.conditions.clone() };
        PlannedPair { number, players, opening: opening.unwrap_or(0), conditions }
    }
}

/// What one player has done.
#[derive(Default)]
struct PlayerTotals {
    /// Its losses, draws and wins.
    games: [u64; 3],
    forfeits: u64,
    cpu_seconds: f64,
}

impl PlayerTotals {
    fn score(&self) -> Option<f64> {
        let [losses, draws, wins] = self.games.map(|count| count as f64);
        Some((wins + draws / 2.0) / (wins + draws + losses)).filter(|score| score.is_finite())
    }
}

pub struct Standings {
    schedule: Schedule,
    /// Between 0 and 1.
    confidence: f64,
    /// By pairing.
    matches: Vec<Summary>,
}

impl Standings {
    pub fn new(conditions: Conditions, confidence: f64) -> Result<Self> {
        let schedule = Schedule::new(conditions)?;
        let summary =
            |number| Summary::new(schedule.planned_pair(number, 0).conditions, confidence, None);
        Ok(Self { matches: (1..=schedule.round()).map(summary).collect(), schedule, confidence })
    }

    /// Refuses a pair that is already there, or that belongs to something else.
    pub fn add(&mut self, pair: &Pair) -> Result<()> {
        self.matches[self.schedule.pairing(pair.pair)].add(pair)
    }

    pub fn pairs(&self) -> u64 {
        self.matches.iter().map(Summary::pairs).sum()
    }

    pub fn name(&self, player: usize) -> &str {
        &self.schedule.roster.players[player].name
    }

    fn players(&self) -> std::ops::Range<usize> {
        0..self.schedule.roster.players.len()
    }

    fn pairings(&self) -> impl Iterator<Item = ([usize; 2], &Summary)> {
        self.schedule.pairings.iter().copied().zip(&self.matches)
    }

    fn account(&self, player: usize) -> PlayerTotals {
        let mut account = PlayerTotals::default();
        for (players, summary) in self.pairings() {
            let Some(side) = players.iter().position(|&its| its == player) else { continue };
            for (result, count) in summary.games().into_iter().enumerate() {
                account.games[if side == 0 { result } else { 2 - result }] += count;
            }
            account.forfeits += summary.forfeits()[side];
            account.cpu_seconds += summary.cpu_seconds()[side];
        }
        account
    }

    fn counts(&self) -> Vec<Pairing> {
        let count =
            |(players, summary): (_, &Summary)| Pairing { players, counts: summary.counts() };
        self.pairings().map(count).collect()
    }

    /// The players' ratings, in the order given. There are none until the games link all players.
    pub fn ratings(&self) -> Vec<Option<Rating>> {
        let ratings = ratings::rate(self.players().len(), &self.counts(), 1.0 - self.confidence);
        self.players().map(|player| Some(ratings.as_ref()?[player])).collect()
    }

    /// The players with their ratings, best first.
    pub fn ranking(&self) -> Vec<(usize, Option<Rating>)> {
        let mut ranking: Vec<_> = self.ratings().into_iter().enumerate().collect();
        let elo = |rating: Option<Rating>| rating.map_or(0.0, |rating| rating.elo);
        ranking.sort_by(|a, b| elo(b.1).total_cmp(&elo(a.1)));
        ranking
    }

    /// For a progress bar.
    pub fn brief(&self) -> String {
        let scores =
            self.players().filter_map(|player| Some((self.account(player).score()?, player)));
        let leader = scores.max_by(|a, b| a.0.total_cmp(&b.0));
        leader.map_or(String::new(), |(score, player)| {
            format!("best score {score:.3}: {}", text::printable(self.name(player)))
        })
    }

    pub fn percent(&self) -> f64 {
        self.matches[0].percent()
    }

    pub fn json(&self) -> Value {
        let rating = |(player, rating): (usize, Option<Rating>)| {
            let account = self.account(player);
            let [losses, draws, wins] = account.games;
            json!({
                "player": self.name(player),
                "elo": rating.map(|rating| rating.elo),
                "interval": rating.map(|rating| rating.interval),
                "score": account.score(),
                "wins": wins,
                "draws": draws,
                "losses": losses,
                "forfeits": account.forfeits,
                "cpu_seconds": (account.cpu_seconds * 1000.0).round() / 1000.0,
                "spec": self.schedule.roster.players[player].spec,
            })
        };
        let pairing = |(players, summary): (_, &Summary)| {
            json!({
                "players": players,
                "pairs": summary.pairs(),
                "pentanomial": summary.counts(),
                "score": (summary.pairs() > 0).then(|| summary.score()),
                "interval": summary.interval(),
            })
        };
        json!({
            "pairs": self.pairs(),
            "confidence": self.percent(),
            "ratings": self.ratings().into_iter().enumerate().map(rating).collect::<Value>(),
            "pairings": self.pairings().map(pairing).collect::<Value>(),
        })
    }

    /// The ranking, and each player's score against each other one.
    pub fn tables(&self) -> [TextTable; 2] {
        let ranking = self.ranking();
        let interval = format!("{}% interval", self.percent());
        let mut results = TextTable::new([
            "", "player", "Elo", &interval, "score", "won", "drew", "lost", "forfeits", "CPU s",
        ])
        .naming(1);
        let ranks = (1..=ranking.len()).map(|rank| rank.to_string());
        let mut cross =
            TextTable::new(["", "score against"].map(String::from).into_iter().chain(ranks))
                .naming(1);
        for (rank, &(player, rating)) in (1..).zip(&ranking) {
            let who = [format!("{rank}"), self.name(player).to_owned()];
            let account = self.account(player);
            let [losses, draws, wins] = account.games;
            let estimates = [
                text::or_dash(rating, |rating| text::signed(rating.elo, 0)),
                text::or_dash(rating, |Rating { interval: [low, high], .. }| {
                    format!("[{}, {}]", text::signed(low, 0), text::signed(high, 0))
                }),
                text::fixed(account.score(), 3),
            ];
            let counts = [wins, draws, losses, account.forfeits].map(|count| count.to_string());
            let time = format!("{:.2}", account.cpu_seconds);
            results.push(who.clone().into_iter().chain(estimates).chain(counts).chain([time]));
            let against = |&(other, _): &(usize, _)| text::fixed(self.score(player, other), 3);
            cross.push(who.into_iter().chain(ranking.iter().map(against)));
        }
        [results, cross]
    }

    fn score(&self, player: usize, other: usize) -> Option<f64> {
        let met = [player.min(other), player.max(other)];
        let (_, summary) =
            self.pairings().find(|(players, its)| *players == met && its.pairs() > 0)?;
        Some(if player < other { summary.score() } else { 1.0 - summary.score() })
    }

    pub fn text(&self) -> String {
        let [results, cross] = self.tables();
        format!("{results}\n\n{cross}\n\n{}", self.note())
    }

    pub fn note(&self) -> String {
        let pairs = self.pairs();
        if self.ratings()[0].is_none() {
            return format!("{pairs} pairs. There are no ratings until games link all players.");
        }
        let mut note = format!("{pairs} pairs. The ratings have a mean of 0.");
        if ratings::has_unbeaten_group(self.players().len(), &self.counts()) {
            note +=
                "\nSome players won every game against the rest, so they may lead by any amount.";
        }
        note
    }
}
