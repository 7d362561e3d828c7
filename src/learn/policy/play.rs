//! Plays training games: the teacher against itself, or PUCT against itself.

use std::sync::Arc;

use anyhow::{Context, Result};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::record::{Decision, GameSource, Record};
use super::targets::completed;
use super::teacher::{solver, teacher};
use crate::cpu::Cpu;
use crate::games::{Outcomes, Playable};
use crate::learn::batch::Order;
use crate::puct::network::Network;
use crate::puct::{Candidate, LeafEvaluator, Puct, Settings};
use crate::random::{self, Rng};
use crate::search::Query;

/// The first decisions of a game explore: a search's by its visits, and a teacher's more often.
const OPENING_DECISIONS: u32 = 10;
/// The chance that a teacher's game goes on with a random move: in the opening, and later.
const TEACHER_SLIPS: [f64; 2] = [0.3, 0.04];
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
    Record::of(S::start(&mut rng), &mut Live { rng, decide, decisions: 0 })
}

struct Live<F> {
    rng: Rng,
    /// It is told whether the game is in its opening.
    decide: F,
    decisions: u32,
}

impl<S: Playable, F: FnMut(&S, bool, &mut Rng) -> Result<Decision<S::Move>>> GameSource<S>
    for Live<F>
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
pub struct Recipe {
    /// Of a full search.
    pub simulations: u64,
    /// A game opens with up to this many random moves.
    pub random_moves: u32,
    /// In Othello, the solver plays from this many empty squares.
    pub exact: u32,
    /// The policy learns from the values of the moves, and not from their visits.
    pub completed: bool,
}

impl Recipe {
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

#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum SelfPlayer<S> {
    Teacher,
    Search { network: Arc<Network<S>>, cpu: Cpu, settings: Settings, recipe: Recipe },
}

impl<S: Playable> SelfPlayer<S> {
    fn origin(&self) -> String {
        match self {
            Self::Teacher => "teacher".into(),
            Self::Search { network, settings, recipe, .. } => {
                let Settings { cpuct, reuse, refill, parameters, .. } = settings;
                let (id, simulations) = (network.id(), recipe.simulations);
                format!(
                    "weights={id},sims={simulations},cpuct={cpuct},reuse={reuse},refill={refill}{}{}",
                    parameters.changes(),
                    recipe.changes()
                )
            }
        }
    }

    /// The game depends on the seed and its `number` alone.
    pub fn play(&self, seed: u64, number: u64) -> Result<Record<S>> {
        let mut rng = random::stream(seed, number);
        let Self::Search { network, cpu, settings, recipe } = self else {
            let mut teacher = teacher::<S>()?;
            return play_game(rng, |view: &S, in_opening, rng| {
                let (best, value) = teacher(view);
                let slips = rng.random_bool(TEACHER_SLIPS[usize::from(!in_opening)]);
                let played = view.moves().choose(rng).copied().filter(|_| slips).unwrap_or(best);
                Ok(Decision { played, explored: played != best, value, targets: vec![(best, 255)] })
            });
        };
        let mut puct = Puct::of(network, *cpu, *settings, 0)?;
        let mut solver = (recipe.exact > 0).then(|| solver::<S>(recipe.exact)).transpose()?;
        puct.new_game(rng.random());
        let mut random_moves = match recipe.random_moves {
            0 => 0,
            most => rng.random_range(0..=most),
        };
        play_game(rng, |view: &S, in_opening, rng| {
            if let Some((best, value)) = solver.as_mut().and_then(|solve| solve(view)) {
                return Ok(Decision {
                    played: best,
                    explored: false,
                    value,
                    targets: vec![(best, 255)],
                });
            }
            let is_full = rng.random_bool(FULL_SHARE);
            let query = Query::from(*view);
            puct.answer(&if is_full {
                Query { noise: ROOT_NOISE, ..query.nodes(recipe.simulations) }
            } else {
                query.nodes(recipe.simulations / CHEAP_DIVISOR)
            });
            let candidates = puct.candidates();
            let mut decision = decide_by_visits(&candidates, in_opening, rng)?;
            if !is_full {
                decision.targets.clear();
            } else if recipe.completed {
                decision.targets = completed(&puct.evaluator().evaluate_one(view), &candidates);
            }
            if random_moves > 0 {
                random_moves -= 1;
                decision.played = view.moves().choose(rng).copied().unwrap_or(decision.played);
                decision.explored = decision.played != candidates[0].action;
            }
            Ok(decision)
        })
    }

    /// Gives the number of games in the order.
    pub fn fill(&self, order: Order) -> Result<u64> {
        order.fill(&self.origin(), || Ok(()), |(), number| self.play(order.seed, number))
    }
}
