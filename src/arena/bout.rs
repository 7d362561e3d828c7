//! A paired match that lives only in memory, between players of this process.

use std::ops::ControlFlow;

use anyhow::Result;

use super::contestant::Contestant;
use super::ledger::Conditions;
use super::openings::Opens;
use super::referee::Referee;
use super::summary::Summary;
use crate::{jobs, progress};

#[derive(Clone, Copy, Debug)]
pub struct Bout {
    pub pairs: u64,
    /// The openings and the players' seeds are those of `match` with this seed.
    pub seed: u64,
    /// Between 0 and 1.
    pub confidence: f64,
    pub jobs: usize,
}

impl Bout {
    /// `summon` makes A and B, once for each job.
    pub fn play<G: Opens>(
        self,
        names: [&str; 2],
        summon: impl Fn() -> Result<[Box<dyn Contestant<G>>; 2]> + Sync,
    ) -> Result<Summary> {
        let conditions = Conditions::new::<G>(names.map(str::to_owned), self.seed, None)?;
        let mut summary = Summary::new(Some(conditions.clone()), self.confidence, None);
        let bar = progress::bar(self.pairs, "pairs").with_message(names.join(" against "));
        jobs::in_order(
            self.jobs,
            1..=self.pairs,
            || Ok((Referee { contestants: summon()?, clocks: [None; 2] }, G::opener()?)),
            |(referee, opener), number, stop| referee.play_pair(&conditions, number, opener, stop),
            |pair| {
                bar.inc(1);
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
        let bout = Bout { pairs: 2, seed: 1, confidence: 0.95, jobs: 1 };
        let players = || Ok([(); 2].map(|()| Box::new(Rule(idler)) as Box<dyn Contestant<Table>>));
        let summary = bout.play(["a", "b"], players).unwrap();
        assert!(summary.games() == [0, 4, 0] && summary.json()["endless"] == 4);
        assert!(summary.text().contains("4 of the draws reached 100 rounds"));
    }
}
