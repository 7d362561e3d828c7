//! The experiments that play one generation of games, and fit networks to it.

use anyhow::Result;

use super::harness::PuctPlayer;
use super::search_gain::PAIRS;
use super::{Finding, Harness};
use crate::games::Playable;
use crate::jobs::Shard;
use crate::learn::batch::Order;
use crate::learn::policy::fit::{DEFAULT_WIDTHS, Schedule, Start, fit};
use crate::learn::policy::play::{SelfPlaySettings, SelfPlayer};
use crate::learn::policy::rows::Rows;
use crate::puct::network::Network;

/// The players of the matches.
const JUDGED: &str = "sims=32";
const USES: u64 = 4;

impl<S: Playable> Harness<'_, S> {
    /// Of this many games for each pair of a match.
    fn rows(&self, self_player: &SelfPlayer<S>, games_per_pair: u64) -> Result<Rows<S>> {
        let (folder, &Self { seed, jobs, progress, .. }) = (tempfile::tempdir()?, self);
        let folder = folder.path();
        let games = games_per_pair * self.match_of(PAIRS).pairs;
        self_player.fill(Order { folder, seed, games, shard: Shard::WHOLE, jobs, progress })?;
        Rows::load(&[folder.into()])
    }

    fn self_player(&self, recipe: SelfPlaySettings) -> Result<SelfPlayer<S>> {
        let player = self.player("")?;
        Ok(SelfPlayer::Search { evaluator: player.evaluator(), settings: player.settings, recipe })
    }

    fn fitted(
        &self,
        start: Start,
        rate: f64,
        own: &Rows<S>,
        (teacher, teacher_share): (&Rows<S>, f64),
    ) -> Result<PuctPlayer<S>> {
        let samples = USES * own.training.len() as u64;
        let schedule = Schedule { samples, rate, teacher_share, seed: self.seed };
        let mut player = self.player(JUDGED)?;
        player.network = Network::new(&fit(start, own, teacher, schedule, self.progress)?.0);
        Ok(player)
    }
}

/// The same games, fitted with several shares of the teacher's rows.
pub fn teacher_share<S: Playable>(harness: &mut Harness<S>) -> Result<()> {
    let own = harness.rows(&harness.self_player(SelfPlaySettings::plain(160))?, 5)?;
    let teacher = harness.rows(&SelfPlayer::Teacher, 5)?;
    for percent in [0, 25, 50, 90] {
        let start = Start::From(harness.options.network().matrices::<S>()?);
        let fitted = harness.fitted(start, 0.001, &own, (&teacher, f64::from(percent) / 100.0))?;
        let summary =
            harness.play_match(harness.match_of(PAIRS), &fitted, &harness.player(JUDGED)?)?;
        let measure = format!("{percent}% teacher rows, against the base at 32");
        harness.report(Finding::score(measure, &summary).published("left open"))?;
    }
    Ok(())
}

/// New networks, each with one more change to its games or its features than the one before.
pub fn recipe<S: Playable>(harness: &mut Harness<S>) -> Result<()> {
    let plain = SelfPlaySettings::plain(80);
    let varied = SelfPlaySettings { random_moves: 12, ..plain };
    let exact = SelfPlaySettings { exact: if S::OTHELLO.is_some() { 14 } else { 0 }, ..varied };
    let completed = SelfPlaySettings { completed: true, ..exact };
    let steps = [
        ("", plain, S::LAYOUTS[0]),
        ("random first moves", varied, S::LAYOUTS[0]),
        ("exact endings", exact, S::LAYOUTS[0]),
        ("completed values", completed, S::LAYOUTS[0]),
        ("the newest features", completed, S::LAYOUT),
    ];
    let mut before = None;
    for (change, recipe, layout) in steps {
        if before.as_ref().is_some_and(|(its, _)| *its == (recipe, layout)) {
            continue;
        }
        let rows = harness.rows(&harness.self_player(recipe)?, 10)?;
        let start = Start::Fresh(layout, DEFAULT_WIDTHS.into());
        let fitted = harness.fitted(start, 0.003, &rows, (&rows, 0.0))?;
        if let Some((_, earlier)) = &before {
            let summary = harness.play_match(harness.match_of(PAIRS), &fitted, earlier)?;
            harness.report(Finding::score(format!("with {change} too, at 32"), &summary))?;
        }
        before = Some(((recipe, layout), fitted));
    }
    Ok(())
}
