//! Plays training games: the teacher against itself, or PUCT against itself.

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::record::{Decision, GameSource, Record};
use super::targets::completed;
use super::teacher::{solver, teacher};
use crate::engine::EngineFactory;
use crate::games::{Outcomes, Playable};
use crate::learn::batch::Order;
use crate::puct::{AnyEvaluator, Candidate, LeafEvaluator, Puct, Settings};
use crate::random::{self, Rng};
use crate::search::{Query, StopFlag, unwatched};

/// The first decisions of a game explore: a search's by its visits, and a teacher's more often.
const OPENING_DECISIONS: u32 = 10;
/// The chance that a teacher's game goes on with a random move: in the opening, and later.
const OPENING_SLIP_CHANCE: f64 = 0.3;
const SLIP_CHANCE: f64 = 0.04;
/// The share of searches that get all the simulations and teach the policy. The others only move
/// the game on, since the value learns more from many games than from careful ones.
const FULL_SHARE: f64 = 0.25;
const CHEAP_DIVISOR: u64 = 5;
const ROOT_NOISE: f32 = 0.2;

/// A game whose chances come from `rng`, and whose decisions from `decide`.
pub fn play_game<S: Playable>(
    mut rng: Rng,
    decide: impl FnMut(&S, bool, &mut Rng) -> Result<Decision<S::Move>>,
) -> Result<Record<S>> {
    Record::of(S::start(&mut rng), &mut UnfinishedGame { rng, decide, decisions: 0 })
}

struct UnfinishedGame<F> {
    rng: Rng,
    /// It is told whether the game is in its opening.
    decide: F,
    decisions: u32,
}

impl<S: Playable, F: FnMut(&S, bool, &mut Rng) -> Result<Decision<S::Move>>> GameSource<S>
    for UnfinishedGame<F>
{
    fn outcome(&mut self, possible: Outcomes) -> Result<u8> {
        Ok(possible.draw(&mut self.rng))
    }

    fn decision(&mut self, view: &S) -> Result<Decision<S::Move>> {
        self.decisions += 1;
        (self.decide)(view, self.decisions <= OPENING_DECISIONS, &mut self.rng)
    }
}

/// The most visited move, or in the opening one drawn by its visits. The visits are the targets.
pub fn decide_by_visits<M: Copy + Eq>(
    candidates: &[Candidate<M>],
    in_opening: bool,
    rng: &mut Rng,
) -> Result<Decision<M>> {
    let best = candidates.first().context("the search gave no move")?;
    let visits = candidates.iter().flat_map(|c| std::iter::repeat_n(c.action, c.visits as usize));
    let drawn = in_opening.then(|| visits.clone().nth(rng.random_range(0..visits.count())));
    let played = drawn.flatten().unwrap_or(best.action);
    let weight = |c: &Candidate<M>| (u64::from(c.visits) * 255 / u64::from(best.visits)) as u8;
    Ok(Decision {
        played,
        explored: played != best.action,
        value: Some(best.value),
        targets: candidates.iter().map(|c| (c.action, weight(c))).filter(|t| t.1 > 0).collect(),
    })
}

/// How PUCT plays against itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SelfPlaySettings {
    /// Of a full search.
    pub simulations: u64,
    /// A game opens with up to this many random moves.
    pub random_moves: u32,
    /// In Othello, the solver plays from this many empty squares.
    pub exact: u32,
    /// The policy learns from the values of the moves, and not from their visits.
    pub completed: bool,
}

impl SelfPlaySettings {
    /// Nothing but the search.
    #[cfg(any(test, feature = "train"))]
    pub const fn plain(simulations: u64) -> Self {
        Self { simulations, random_moves: 0, exact: 0, completed: false }
    }

    /// `,NAME=VALUE` for each difference from a plain one.
    fn changes(&self) -> String {
        let all = [
            ("random-moves", self.random_moves),
            ("exact", self.exact),
            ("completed", self.completed.into()),
        ];
        all.iter().filter(|it| it.1 > 0).map(|(name, value)| format!(",{name}={value}")).collect()
    }
}

/// Who plays both sides of the training games.
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum SelfPlayer<S: Playable> {
    Teacher,
    Search { evaluator: AnyEvaluator<S>, settings: Settings, recipe: SelfPlaySettings },
}

impl<S: Playable> SelfPlayer<S> {
    pub fn searching(factory: &EngineFactory<S>, recipe: SelfPlaySettings) -> Result<Self> {
        let (settings, evaluator) = factory.puct_parts().context("this needs search=puct")?;
        Ok(Self::Search { evaluator, settings, recipe })
    }

    /// The settings as a file stores them. A run goes on only with files whose origin is its own.
    fn origin(&self) -> Result<String> {
        let Self::Search { evaluator, settings, recipe } = self else {
            return Ok("teacher".into());
        };
        let Settings { cpuct, reuse, refill, parameters, .. } = settings;
        Ok(format!(
            "weights={},sims={},cpuct={cpuct},reuse={reuse},refill={refill}{}{}",
            evaluator.id()?,
            recipe.simulations,
            parameters.changes(),
            recipe.changes()
        ))
    }

    /// The game depends on the seed and its `number` alone. Raising `stop` makes it fail.
    pub fn play(&self, seed: u64, number: u64, stop: &StopFlag) -> Result<Record<S>> {
        let rng = random::stream(seed, number);
        match self {
            Self::Teacher => teacher_game(rng),
            Self::Search { evaluator, settings, recipe } => {
                search_game(Puct::new(*settings, evaluator.clone())?, recipe, rng, stop)
            }
        }
    }

    /// Plays the games of the order that its folder lacks, and gives the number of games in the order.
    pub fn fill(&self, order: Order) -> Result<u64> {
        self.fill_until(order, &StopFlag::default())
    }

    /// The same, but it fails once `stop` is raised. The finished files stay.
    pub fn fill_until(&self, order: Order, stop: &StopFlag) -> Result<u64> {
        order.fill(&self.origin()?, || Ok(()), |(), number| self.play(order.seed, number, stop))
    }
}

fn teacher_game<S: Playable>(rng: Rng) -> Result<Record<S>> {
    let mut teacher = teacher::<S>()?;
    play_game(rng, |view: &S, in_opening, rng| {
        let (best, value) = teacher(view);
        let slips = rng.random_bool(if in_opening { OPENING_SLIP_CHANCE } else { SLIP_CHANCE });
        let any_move = view.moves().choose(rng).copied().unwrap_or(best);
        let played = if slips { any_move } else { best };
        Ok(Decision { played, explored: played != best, value, targets: vec![(best, u8::MAX)] })
    })
}

fn search_game<S: Playable>(
    mut puct: Puct<S>,
    recipe: &SelfPlaySettings,
    mut rng: Rng,
    stop: &StopFlag,
) -> Result<Record<S>> {
    let mut solver = (recipe.exact > 0).then(|| solver::<S>(recipe.exact)).transpose()?;
    puct.new_game(rng.random());
    let mut random_moves = match recipe.random_moves {
        0 => 0,
        most => rng.random_range(0..=most),
    };
    play_game(rng, |view: &S, in_opening, rng| {
        if let Some((best, value)) = solver.as_mut().and_then(|solve| solve(view)) {
            let targets = vec![(best, u8::MAX)];
            return Ok(Decision { played: best, explored: false, value, targets });
        }
        let is_full = rng.random_bool(FULL_SHARE);
        let query = if is_full {
            Query { noise: ROOT_NOISE, ..Query::from(*view).nodes(recipe.simulations) }
        } else {
            Query::from(*view).nodes(recipe.simulations / CHEAP_DIVISOR)
        };
        puct.search(&query, stop, &mut unwatched);
        let candidates = puct.candidates();
        let mut decision = decide_by_visits(&candidates, in_opening, rng)?;
        if !is_full {
            decision.targets.clear();
        } else if recipe.completed {
            decision.targets = completed(&puct.evaluator().evaluate_one(view), &candidates);
        }
        puct.evaluator().check()?;
        ensure!(!stop.is_raised(), "self-play was stopped");
        if random_moves > 0 {
            random_moves -= 1;
            decision.played = view.moves().choose(rng).copied().unwrap_or(decision.played);
            decision.explored = decision.played != candidates[0].action;
        }
        Ok(decision)
    })
}
