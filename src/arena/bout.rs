//! Plays the pairs of a match, on any number of jobs.

use std::ops::ControlFlow;

use anyhow::Result;

use super::contestant::Contestant;
use super::ledger::{Conditions, Pair};
use super::openings::{List, Opener};
use super::referee::Referee;
use super::summary::Summary;
use crate::games::Game;
use crate::jobs::{self, Progress};
use crate::search::StopFlag;

/// Plays the pairs with these `numbers`, from the openings of `list` or else from random ones, and
/// gives each to `consume` in order. `summon` makes the players, once for each job.
pub fn play_pairs<G: Game>(
    conditions: &Conditions,
    numbers: impl Iterator<Item = u64> + Send,
    list: Option<&List<G>>,
    jobs: usize,
    summon: impl Fn() -> Result<Referee<G>> + Sync,
    consume: impl FnMut(Pair) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let play = |(referee, opener): &mut (Referee<G>, Opener), number: u64, stop: &StopFlag| {
        let open = |rng: &mut _| match list {
            Some(list) => list.openings[number as usize - 1].clone(),
            None => opener.generate(rng),
        };
        referee.play_pair(conditions, number, open, stop)
    };
    jobs::in_order(jobs, numbers, || Ok((summon()?, Opener::new()?)), play, consume)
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
    /// `summon` makes A and B, once for each job.
    pub fn play<G: Game>(
        self,
        names: [&str; 2],
        summon: impl Fn() -> Result<[Box<dyn Contestant<G>>; 2]> + Sync,
    ) -> Result<Summary> {
        let conditions = Conditions::new::<G>(names.map(str::to_owned), self.seed, None)?;
        let mut summary = Summary::new(Some(conditions.clone()), self.confidence, None);
        let referee = || Ok(Referee { contestants: summon()?, clocks: [None; 2] });
        self.progress.begin(self.pairs, &format!("pairs of {}", names.join(" against ")));
        play_pairs(&conditions, 1..=self.pairs, None, self.jobs, referee, |pair| {
            self.progress.advance(1);
            summary.add(&pair).map(ControlFlow::Continue)
        })?;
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
        let players = || Ok([(); 2].map(|()| Box::new(Rule(idler)) as Box<dyn Contestant<Table>>));
        let summary = bout.play(["a", "b"], players).unwrap();
        assert!(summary.games() == [0, 4, 0] && summary.json()["endless"] == 4);
        assert!(summary.text().contains("4 of the draws reached 100 rounds"));
    }
}
