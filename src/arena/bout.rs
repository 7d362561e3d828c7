//! Plays the pairs of a match or a tournament, on any number of jobs.

use std::ops::ControlFlow;

use anyhow::Result;

use super::contestant::Contestant;
use super::journal::Journal;
use super::ledger::{Conditions, Pair};
use super::openings::{List, Opener};
use super::referee::Referee;
use super::summary::Summary;
use crate::engine::clock::Clock;
use crate::games::Game;
use crate::jobs::{self, Progress};
use crate::search::StopFlag;

/// The most players that a job keeps ready, each with its table or its process.
const KEPT_READY: usize = 6;

/// A pair that is to be played.
pub struct Fixture {
    pub number: u64,
    /// A and B, among the venue's players.
    pub players: [usize; 2],
    /// Its place in the list of openings, if there is one.
    pub opening: usize,
    pub conditions: Conditions,
}

impl Fixture {
    pub fn of_match(number: u64, conditions: &Conditions) -> Self {
        let opening = number as usize - 1;
        Self { number, players: [0, 1], opening, conditions: conditions.clone() }
    }
}

type Summon<'a, G> = &'a (dyn Fn(usize) -> Result<Box<dyn Contestant<G>>> + Sync);

/// What all pairs of a match or a tournament share.
pub struct Venue<'a, G> {
    /// Makes a player, for one job.
    pub summon: Summon<'a, G>,
    /// For each player.
    pub clocks: Vec<Option<Clock>>,
    /// Without it, the openings are random.
    pub list: Option<&'a List<G>>,
    pub journal: &'a Journal<Pair>,
    pub jobs: usize,
}

/// The players that a job has ready, with the latest used last.
type Ready<G> = Vec<(usize, Box<dyn Contestant<G>>)>;

impl<G: Game> Venue<'_, G> {
    /// Adds each pair to the journal and gives it to `consume`, in order.
    pub fn play(
        &self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        mut consume: impl FnMut(Pair) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let play = |(ready, opener): &mut (Ready<G>, Opener), fixture: Fixture, stop: &StopFlag| {
            let fits = |pair: &Pair| pair.settings == fixture.conditions;
            self.journal
                .produce(fixture.number, fits, || self.play_one(&fixture, ready, opener, stop))
        };
        let worker = || Ok((Vec::new(), Opener::new()?));
        jobs::in_order(self.jobs, fixtures, worker, play, |pair| {
            self.journal.append(&pair)?;
            consume(pair)
        })
    }

    fn play_one(
        &self,
        fixture: &Fixture,
        ready: &mut Ready<G>,
        opener: &mut Opener,
        stop: &StopFlag,
    ) -> Result<Pair> {
        let mut call = |player| {
            let kept = ready.extract_if(.., |(its, _)| *its == player).next();
            kept.map_or_else(|| (self.summon)(player), |(_, contestant)| Ok(contestant))
        };
        let [a, b] = fixture.players;
        let mut first = call(a)?;
        let mut second = call(b)?;
        let open = |rng: &mut _| match self.list {
            Some(list) => list.openings[fixture.opening].clone(),
            None => opener.generate(rng),
        };
        let clocks = [self.clocks[a], self.clocks[b]];
        let pair = Referee { contestants: [&mut *first, &mut *second], clocks }.play_pair(
            &fixture.conditions,
            fixture.number,
            open,
            stop,
        );
        ready.extend([(a, first), (b, second)]);
        ready.drain(..ready.len().saturating_sub(KEPT_READY));
        pair
    }
}

/// A whole match without clocks, of which only the summary is kept.
#[derive(Clone, Copy)]
pub struct Bout<'a> {
    pub pairs: u64,
    /// The openings and the players' seeds are those of `match` with this seed.
    pub seed: u64,
    /// Between 0 and 1.
    pub confidence: f64,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl Bout<'_> {
    /// `summon` makes A from 0 and B from 1, once for each job.
    pub fn play<G: Game>(
        self,
        names: [&str; 2],
        summon: impl Fn(usize) -> Result<Box<dyn Contestant<G>>> + Sync,
    ) -> Result<Summary> {
        let conditions = Conditions::new::<G>(names.map(str::to_owned), self.seed, None)?;
        let mut summary = Summary::new(conditions.clone(), self.confidence, None);
        let journal = &Journal::open(None, |_| Ok(()))?;
        let venue =
            Venue { summon: &summon, clocks: vec![None; 2], list: None, journal, jobs: self.jobs };
        self.progress.begin(self.pairs, &format!("pairs of {}", names.join(" against ")));
        venue.play(
            (1..=self.pairs).map(|number| Fixture::of_match(number, &conditions)),
            |pair| {
                self.progress.advance(1);
                summary.add(&pair).map(ControlFlow::Continue)
            },
        )?;
        Ok(summary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::contestant::Rule;
    use crate::games::State;
    use crate::games::splendor::{Move, Position, Table};

    /// Fills its hand, and then takes and returns tokens for ever.
    fn idler(view: &Position) -> Move {
        let keenness = |legal: &Move| match legal {
            Move::ReserveBlind(_) => 0,
            Move::Buy(..) => 2,
            _ => 1,
        };
        view.moves().into_iter().min_by_key(keenness).unwrap()
    }

    #[test]
    fn endless_games_are_draws_that_are_counted_apart() {
        let bout = Bout { pairs: 2, seed: 1, confidence: 0.95, jobs: 1, progress: &() };
        let players = |_| Ok(Box::new(Rule(idler)) as Box<dyn Contestant<Table>>);
        let summary = bout.play(["a", "b"], players).unwrap();
        assert!(summary.games() == [0, 4, 0] && summary.json()["endless"] == 4);
        assert!(summary.text().contains("4 of the draws reached 100 rounds"));
    }
}
