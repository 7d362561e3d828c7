//! Plays the pairs of a match or a tournament, on any number of jobs.

use std::ops::ControlFlow;

use anyhow::Result;

use super::contestant::Contestant;
use super::openings::List;
use super::pair::{Conditions, Pair};
use super::referee::Referee;
use super::run_file::RunFile;
use super::summary::Summary;
use crate::engine::opener::Opener;
use crate::games::Game;
use crate::jobs::{self, Progress};
use crate::search::StopFlag;
use crate::search::time::Clock;

/// The most players that a job keeps ready, each with its table or its process.
const KEPT_READY: usize = 6;

/// A pair that is to be played.
pub struct PlannedPair {
    pub number: u64,
    /// A and B, among the runner's players.
    pub players: [usize; 2],
    /// Its place in the list of openings, if there is one.
    pub opening: usize,
    pub conditions: Conditions,
}

impl PlannedPair {
    pub fn of_match(number: u64, conditions: &Conditions) -> Self {
        let opening = number as usize - 1;
        Self { number, players: [0, 1], opening, conditions: conditions.clone() }
    }
}

type NewPlayer<'a, G> = &'a (dyn Fn(usize) -> Result<Box<dyn Contestant<G>>> + Sync);

/// What all pairs of a match or a tournament share.
pub struct Runner<'a, G> {
    /// Makes a player, for one job.
    pub new_player: NewPlayer<'a, G>,
    /// For each player.
    pub clocks: Vec<Option<Clock>>,
    /// Without it, the openings are random.
    pub list: Option<&'a List<G>>,
    pub run_file: &'a RunFile<Pair>,
    pub jobs: usize,
}

/// The players that a job has ready, with the latest used last.
type Ready<G> = Vec<(usize, Box<dyn Contestant<G>>)>;

impl<G: Game> Runner<'_, G> {
    /// Adds each pair to the run file and gives it to `consume`, in order.
    pub fn play(
        &self,
        schedule: impl Iterator<Item = PlannedPair> + Send,
        mut consume: impl FnMut(Pair) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let play =
            |(ready, opener): &mut (Ready<G>, Opener), planned: PlannedPair, stop: &StopFlag| {
                let fits = |pair: &Pair| pair.settings == planned.conditions;
                self.run_file
                    .produce(planned.number, fits, || self.play_one(&planned, ready, opener, stop))
            };
        let worker = || Ok((Vec::new(), Opener::new()?));
        jobs::in_order(self.jobs, schedule, worker, play, |pair| {
            self.run_file.append(&pair)?;
            consume(pair)
        })
    }

    fn play_one(
        &self,
        planned: &PlannedPair,
        ready: &mut Ready<G>,
        opener: &mut Opener,
        stop: &StopFlag,
    ) -> Result<Pair> {
        let mut take = |player| {
            let kept = ready.extract_if(.., |(its, _)| *its == player).next();
            kept.map_or_else(|| (self.new_player)(player), |(_, contestant)| Ok(contestant))
        };
        let [a, b] = planned.players;
        let mut first = take(a)?;
        let mut second = take(b)?;
        let open = |rng: &mut _| match self.list {
            Some(list) => list.openings[planned.opening].clone(),
            None => opener.generate(rng),
        };
        let clocks = [self.clocks[a], self.clocks[b]];
        let pair = Referee { contestants: [&mut *first, &mut *second], clocks }.play_pair(
            &planned.conditions,
            planned.number,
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
pub struct Match<'a> {
    pub pairs: u64,
    /// The openings and the players' seeds are those of `match` with this seed.
    pub seed: u64,
    /// Between 0 and 1.
    pub confidence: f64,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl Match<'_> {
    /// `new_player` makes A from 0 and B from 1, once for each job.
    pub fn play<G: Game>(
        self,
        names: [&str; 2],
        new_player: impl Fn(usize) -> Result<Box<dyn Contestant<G>>> + Sync,
    ) -> Result<Summary> {
        let conditions = Conditions::new::<G>(names.map(str::to_owned), self.seed, None)?;
        let mut summary = Summary::new(conditions.clone(), self.confidence, None);
        let run_file = &RunFile::open(None, |_| Ok(()))?;
        let runner = Runner {
            new_player: &new_player,
            clocks: vec![None; 2],
            list: None,
            run_file,
            jobs: self.jobs,
        };
        self.progress.begin(self.pairs, &format!("pairs of {}", names.join(" against ")));
        runner.play(
            (1..=self.pairs).map(|number| PlannedPair::of_match(number, &conditions)),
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
        let plan = Match { pairs: 2, seed: 1, confidence: 0.95, jobs: 1, progress: &() };
        let players = |_| Ok(Box::new(Rule(idler)) as Box<dyn Contestant<Table>>);
        let summary = plan.play(["a", "b"], players).unwrap();
        assert!(summary.games() == [0, 4, 0] && summary.json()["endless"] == 4);
        assert!(summary.text().contains("4 of the draws reached 100 rounds"));
    }
}
