//! The experiments that play one generation of games, and fit networks to it.

use anyhow::Result;

use super::lab::Entrant;
use super::search_gain::PAIRS;
use super::{Finding, Lab};
use crate::games::Playable;
use crate::jobs::Shard;
use crate::learn::batch::Order;
use crate::learn::policy::fit::{DEFAULT_WIDTHS, Schedule, Start, fit};
use crate::learn::policy::play::{Author, Regime};
use crate::learn::policy::rows::Rows;
use crate::puct::network::Network;

/// The players of the matches.
const JUDGED: &str = "sims=32";
const USES: u64 = 4;

impl<S: Playable> Lab<'_, S> {
    /// Of this many games for each pair of a match.
    fn rows(&self, author: &Author<S>, games_per_pair: u64) -> Result<Rows<S>> {
        let (folder, &Self { seed, jobs, progress, .. }) = (tempfile::tempdir()?, self);
        let (folder, games) = (folder.path(), games_per_pair * self.bout(PAIRS).pairs);
        author.fill(Order { folder, seed, games, shard: Shard::WHOLE, jobs, progress })?;
        Rows::load(&[folder.into()])
    }

    fn author(&self, regime: Regime) -> Result<Author<S>> {
        let Entrant { network, settings, .. } = self.entrant("")?;
        Ok(Author::Search { network, cpu: self.options.cpu, settings, regime })
    }

    fn fitted(
        &self,
        start: Start,
        rate: f64,
        own: &Rows<S>,
        (teacher, teacher_share): (&Rows<S>, f64),
    ) -> Result<Entrant<S>> {
        let samples = USES * own.training.len() as u64;
        let schedule = Schedule { samples, rate, teacher_share, seed: self.seed };
        let mut entrant = self.entrant(JUDGED)?;
        entrant.network = Network::new(&fit(start, own, teacher, schedule, self.progress)?.0);
        Ok(entrant)
    }
}

/// The same games, fitted with several shares of the teacher's rows.
pub fn teacher_share<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    let own = lab.rows(&lab.author(Regime::plain(160))?, 5)?;
    let teacher = lab.rows(&Author::Teacher, 5)?;
    for percent in [0, 25, 50, 90] {
        let start = Start::From(lab.options.network().matrices::<S>()?);
        let fitted = lab.fitted(start, 0.001, &own, (&teacher, f64::from(percent) / 100.0))?;
        let summary = lab.duel(lab.bout(PAIRS), &fitted, &lab.entrant(JUDGED)?)?;
        let measure = format!("{percent}% teacher rows, against the base at 32");
        lab.report(Finding::score(measure, &summary).published("left open"))?;
    }
    Ok(())
}

/// New networks, each with one more change to its games or its features than the one before.
pub fn recipe<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    let plain = Regime::plain(80);
    let varied = Regime { random_moves: 12, ..plain };
    let exact = Regime { exact: if S::OTHELLO.is_some() { 14 } else { 0 }, ..varied };
    let completed = Regime { completed: true, ..exact };
    let steps = [
        ("", plain, S::LAYOUTS[0]),
        ("random first moves", varied, S::LAYOUTS[0]),
        ("exact endings", exact, S::LAYOUTS[0]),
        ("completed values", completed, S::LAYOUTS[0]),
        ("the newest features", completed, S::LAYOUT),
    ];
    let mut before = None;
    for (change, regime, layout) in steps {
        if before.as_ref().is_some_and(|(its, _)| *its == (regime, layout)) {
            continue;
        }
        let rows = lab.rows(&lab.author(regime)?, 10)?;
        let start = Start::Fresh(layout, DEFAULT_WIDTHS.into());
        let fitted = lab.fitted(start, 0.003, &rows, (&rows, 0.0))?;
        if let Some((_, earlier)) = &before {
            let summary = lab.duel(lab.bout(PAIRS), &fitted, earlier)?;
            lab.report(Finding::score(format!("with {change} too, at 32"), &summary))?;
        }
        before = Some(((regime, layout), fitted));
    }
    Ok(())
}
