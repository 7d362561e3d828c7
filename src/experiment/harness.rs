//! What the experiments share: players, matches, positions, and the form of a finding.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rand::RngExt;

use crate::arena::contestant::{Contestant, Own, SharedCounts};
use crate::arena::runner::Match;
use crate::arena::stats::Moments;
use crate::arena::summary::Summary;
use crate::engine::EngineFactory;
use crate::engine::opener::Opener;
use crate::engine::options::Options;
use crate::games::Playable;
use crate::jobs::{self, Progress};
use crate::learn::policy::play::{decide_by_visits, play_game};
use crate::learn::policy::record::Decision;
use crate::puct::network::Network;
use crate::puct::{AnyEvaluator, Puct, Settings};
use crate::random;
use crate::search::Query;
use crate::search::TreeFacts;

/// The simulations of the self-play that gives the positions.
const SELF_PLAY_SIMULATIONS: u64 = 32;

/// One measured figure, beside the published one.
#[derive(Clone, Debug)]
pub struct Finding {
    pub measure: String,
    pub value: f64,
    pub interval: Option<[f64; 2]>,
    /// The figure in words, with its interval and its counts.
    pub ours: String,
    pub published: Option<&'static str>,
}

impl Finding {
    pub fn new(measure: impl Into<String>, value: f64, ours: String) -> Self {
        Self { measure: measure.into(), value, interval: None, ours, published: None }
    }

    pub fn estimate(
        measure: impl Into<String>,
        value: f64,
        interval: [f64; 2],
        note: &str,
    ) -> Self {
        let ours = format!("{value:.3} {interval:.3?}{note}");
        Self { interval: Some(interval), ..Self::new(measure, value, ours) }
    }

    /// A's pair score.
    pub fn score(measure: impl Into<String>, summary: &Summary) -> Self {
        let [losses, draws, wins] = summary.games();
        let note = format!("; +{wins} ={draws} -{losses}");
        Self::estimate(measure, summary.score(), summary.interval(), &note)
    }

    pub fn published(self, figure: &'static str) -> Self {
        Self { published: (!figure.is_empty()).then_some(figure), ..self }
    }
}

/// A PUCT player of an experiment.
pub struct PuctPlayer<S> {
    name: String,
    options: Options,
    pub network: Arc<Network<S>>,
    pub settings: Settings,
    /// Of all its games so far.
    pub counts: SharedCounts,
}

impl<S: Playable> PuctPlayer<S> {
    pub fn evaluator(&self) -> AnyEvaluator<S> {
        AnyEvaluator::network(self.network.clone(), self.options.cpu)
    }

    pub fn puct(&self) -> Result<Puct<S>> {
        Puct::new(self.settings, self.evaluator())
    }

    pub fn new_player(&self) -> Result<Box<dyn Contestant<S::Game>>> {
        let factory =
            EngineFactory::with_puct(self.options.clone(), self.settings, self.network.clone());
        Own::boxed(&factory, self.counts.clone())
    }
}

pub struct Harness<'a, S> {
    /// The players' options, before each one's SPEC.
    pub options: Options,
    pub seed: u64,
    pub confidence: f64,
    /// Replaces the pairs of every match.
    pub pairs: Option<u64>,
    pub jobs: usize,
    pub printer: &'a mut dyn FnMut(Finding) -> Result<()>,
    pub progress: &'a dyn Progress,
    pub game: PhantomData<S>,
}

impl<'a, S: Playable> Harness<'a, S> {
    pub fn report(&mut self, finding: Finding) -> Result<()> {
        (self.printer)(finding)
    }

    pub fn player(&self, spec: &str) -> Result<PuctPlayer<S>> {
        let options = self.options.with_spec(spec)?;
        let network = options.network().load()?;
        let settings = options.puct_settings();
        Ok(PuctPlayer { name: spec.into(), options, network, settings, counts: Default::default() })
    }

    pub fn match_of(&self, pairs: u64) -> Match<'a> {
        let Self { seed, confidence, jobs, progress, .. } = *self;
        Match { pairs: self.pairs.unwrap_or(pairs), seed, confidence, jobs, progress }
    }

    pub fn play_match(&self, plan: Match, a: &PuctPlayer<S>, b: &PuctPlayer<S>) -> Result<Summary> {
        plan.play([&a.name, &b.name], |side| [a, b][side].new_player())
    }

    /// A match between two SPECs.
    pub fn play(&self, pairs: u64, a: &str, b: &str) -> Result<Summary> {
        self.play_match(self.match_of(pairs), &self.player(a)?, &self.player(b)?)
    }

    /// The mean of independent samples between `limits`.
    pub fn mean(
        &self,
        measure: impl Into<String>,
        samples: impl IntoIterator<Item = f64>,
        limits: [f64; 2],
    ) -> Finding {
        let mut moments = Moments::default();
        let mut count = 0;
        for sample in samples {
            moments.add(sample);
            count += 1;
        }
        let interval = moments.bounds(limits, (1.0 - self.confidence) / 2.0);
        Finding::estimate(
            measure,
            moments.mean().unwrap_or(0.0),
            interval,
            &format!("; {count} positions"),
        )
    }

    /// Gives each game of the SPEC's self-play to `pick`, until that has given `count` things. A
    /// game is its positions, each with the facts of its search.
    pub fn collect<T: Send>(
        &self,
        spec: &str,
        count: usize,
        pick: impl Fn(Vec<(S, TreeFacts)>, &mut random::Rng) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        let player = self.player(spec)?;
        let seed = self.seed;
        let mut found = Vec::new();
        self.progress.begin(count as u64, "positions");
        let play = |(puct, opener): &mut (Puct<S>, Opener), number: u64, _: &_| {
            let mut rng = random::stream(seed, number);
            let mut searches = Vec::new();
            puct.new_game(rng.random());
            let mut opening = opening::<S>(opener, &mut rng).into_iter();
            play_game(random::stream(rng.random(), 0), |view: &S, in_opening, rng| {
                if let Some(played) = opening.next() {
                    return Ok(Decision { played, explored: true, value: None, targets: vec![] });
                }
                let outcome = puct.answer(&Query::from(*view).nodes(SELF_PLAY_SIMULATIONS));
                searches.push((*view, outcome.tree.unwrap_or_default()));
                decide_by_visits(&puct.candidates(), in_opening, rng)
            })?;
            Ok(pick(searches, &mut rng))
        };
        // A network that never reaches the wanted positions must not be waited for.
        let games = 0..50 * count as u64;
        jobs::in_order(
            self.jobs,
            games,
            || Ok((player.puct()?, Opener::new()?)),
            play,
            |picked| {
                self.progress.advance(picked.len() as u64);
                found.extend(picked);
                Ok(if found.len() < count {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        )?;
        ensure!(found.len() >= count, "self-play gave too few suitable positions");
        found.truncate(count);
        Ok(found)
    }

    /// One position from each of `count` games, so that they are independent.
    pub fn positions(&self, count: usize, suits: impl Fn(&S) -> bool + Sync) -> Result<Vec<S>> {
        self.collect("", count, |mut game, rng| {
            game.retain(|(view, _)| suits(view));
            let chosen = rng.random_range(0..game.len().max(1));
            game.get(chosen).map(|&(view, _)| view).into_iter().collect()
        })
    }

    /// Runs `measure` on each item with a searcher that is fresh and has the item's own seed.
    pub fn each<T: Sync, R: Send>(
        &self,
        player: &PuctPlayer<S>,
        items: &[T],
        measure: impl Fn(&mut Puct<S>, &T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let seed = self.seed;
        let mut results = Vec::new();
        let work = |puct: &mut Puct<S>, (number, item), _: &_| {
            puct.new_game(random::stream(seed, number).random());
            Ok(measure(puct, item))
        };
        jobs::in_order(
            self.jobs,
            (0..).zip(items),
            || player.puct(),
            work,
            |result| {
                results.push(result);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(results)
    }
}

/// The moves that open a game of self-play as they do a match. Othello has no deal, so without
/// them a sharp policy would play the few games that it knows by heart.
fn opening<S: Playable>(opener: &mut Opener, rng: &mut random::Rng) -> Vec<S::Move> {
    let Some(othello) = S::OTHELLO else { return Vec::new() };
    let game = opener.generate::<S::Game>(rng);
    (othello.history)(&game).plies().iter().map(|&(_, played)| (othello.own_move)(played)).collect()
}
