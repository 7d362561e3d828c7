//! PUCT: a best-first search that a policy-value network guides, for any [`State`].

mod chance;
mod deadline;
pub mod math;
mod move_value;
pub mod network;
mod root_parallel;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use arrayvec::ArrayVec;
use rand::RngExt;

pub use chance::{ChanceSampler, Refill};
use deadline::Deadline;
pub use move_value::MoveValue;
use network::{Inference, Network};
pub use root_parallel::RootParallel;
use tree::{NodeId, ROOT, Tree};

use crate::cpu::Cpu;
use crate::games::{Next, Playable, State, sign};
use crate::platform::Instant;
use crate::random::{self, Rng};
use crate::search::parameters::share;
use crate::search::{
    Iteration, Line, Outcome, Parameters, Query, Reach, Report, Score, StopFlag, TreeFacts,
    unwatched,
};

/// The reported value of a sure win.
pub const VALUE_SCALE: f32 = 1000.0;
/// Simulations between two looks at the clock.
const CLOCK_INTERVAL: u32 = 16;
/// Visit counts are 32 bits wide.
const MAX_VISITS: u32 = u32::MAX - 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub cpuct: f32,
    pub reuse: bool,
    pub refill: Refill,
    /// Whether a chance node gets all its children at once. It changes only time and memory.
    pub eager: bool,
    pub hash_mebibytes: u32,
    pub parameters: Parameters,
}

/// A legal move, and the share of belief that the policy gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge<M> {
    pub action: M,
    pub prior: f32,
}

/// What an evaluator makes of a decision.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyValue<M> {
    /// From -1 to 1, for the seat that decides.
    pub value: f32,
    /// Never empty.
    pub policy: ArrayVec<Edge<M>, 64>,
}

impl<M: Copy> PolicyValue<M> {
    /// The first of the moves with the highest prior.
    pub fn top_move(&self) -> M {
        let better =
            |best: Edge<M>, &edge: &Edge<M>| if edge.prior > best.prior { edge } else { best };
        self.policy.iter().fold(self.policy[0], better).action
    }
}

pub trait LeafEvaluator<S: State> {
    /// Judges a batch of decisions, in order.
    fn evaluate(&mut self, states: &[S], predictions: &mut Vec<PolicyValue<S::Move>>);

    fn evaluate_one(&mut self, state: &S) -> PolicyValue<S::Move> {
        let mut predictions = Vec::new();
        self.evaluate(std::slice::from_ref(state), &mut predictions);
        predictions.swap_remove(0)
    }
}

/// A move of the root that has been visited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<M> {
    pub action: M,
    pub visits: u32,
    /// For the seat that decides.
    pub value: f32,
}

impl<M> Candidate<M> {
    fn line(self, replies: impl Iterator<Item = M>) -> Line<M> {
        let thousandths = (self.value * VALUE_SCALE).round() as i32;
        let score = Score::Chance { thousandths, certain: false };
        Line { score, moves: [self.action].into_iter().chain(replies).collect() }
    }
}

/// A searcher, with the tree of its last search.
pub struct Puct<S: State, E = Inference<S>> {
    settings: Settings,
    evaluator: E,
    tree: Tree<S::Move>,
    /// The position of the tree's root.
    root: Option<S>,
    /// The policy's first choice there.
    favourite: Option<S::Move>,
    seed: u64,
    sampler: ChanceSampler,
    /// The root's child that every simulation must take.
    forced: Option<NodeId>,
    /// The nodes of the simulation under way.
    path: Vec<NodeId>,
    predictions: Vec<PolicyValue<S::Move>>,
}

/// The counts of one search.
struct Effort {
    began: Instant,
    simulations: u64,
    /// The sum of their depths.
    plies: u64,
    reported: u64,
    inherited: u32,
}

impl Effort {
    fn mean_depth(&self) -> f64 {
        self.plies as f64 / self.simulations.max(1) as f64
    }

    fn reach(&self) -> Reach {
        Reach { depth: self.mean_depth().round() as u32, confidence: None }
    }
}

impl<S: Playable> Puct<S> {
    /// A searcher that sees positions in this `symmetry`, of which 0 changes nothing.
    pub fn of(
        network: &Arc<Network<S>>,
        cpu: Cpu,
        settings: Settings,
        symmetry: usize,
    ) -> Result<Self> {
        Self::new(settings, Inference::new(network.clone(), cpu).turned(symmetry))
    }
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    pub fn new(settings: Settings, evaluator: E) -> Result<Self> {
        let mebibytes = settings.hash_mebibytes;
        Ok(Self {
            settings,
            evaluator,
            tree: Tree::new(mebibytes)
                .with_context(|| format!("cannot have a hash of {mebibytes} MiB"))?,
            root: None,
            favourite: None,
            seed: 0,
            forced: None,
            sampler: ChanceSampler::new(settings.refill, random::stream(0, 0)),
            path: Vec::new(),
            predictions: Vec::new(),
        })
    }

    /// Forgets the tree. The seed and the positions decide all draws from here on.
    pub fn new_game(&mut self, seed: u64) {
        self.root = None;
        self.seed = seed;
    }

    pub fn evaluator(&mut self) -> &mut E {
        &mut self.evaluator
    }

    pub fn tree_bytes(&self) -> usize {
        self.tree.bytes()
    }

    /// A search that nobody watches or stops.
    pub fn answer(&mut self, query: &Query<S>) -> Outcome<S::Move> {
        self.search(query, &StopFlag::default(), &mut unwatched)
    }

    /// Searches until a limit is reached or `stop` is raised, but for one simulation at least.
    /// It reports each time the simulations have doubled, and at the end.
    pub fn search(
        &mut self,
        query: &Query<S>,
        stop: &StopFlag,
        report: Report<S::Move>,
    ) -> Outcome<S::Move> {
        let began = Instant::now();
        let view = query.position;
        if view.next() != Next::Decision {
            return no_move(&view);
        }
        let mut rng = random::stream(self.seed, view.progress().into());
        let deadline = || {
            let time =
                query.limits.time.map(|time| time.target.unwrap_or(time.maximum).min(time.maximum));
            Deadline::new(stop, time.map(|time| time.saturating_sub(began.elapsed())))
        };
        let inherited = self.plant(view, &mut deadline());
        self.favourite = Some(self.tree.edges(ROOT)[0].action);
        if query.noise > 0.0 {
            self.add_noise(query.noise, &mut rng);
        }
        self.sampler = ChanceSampler::new(self.settings.refill, rng);

        let mut effort = Effort { began, simulations: 0, plies: 0, reported: 0, inherited };
        let budget = query.limits.nodes.unwrap_or(u64::MAX).max(1);
        let mut round = 0;
        loop {
            if self.tree.is_full() {
                self.tree.prune(&mut deadline());
            }
            let (leaves, depth) = self.simulate(view, budget - effort.simulations);
            effort.simulations += u64::from(leaves);
            stop.count(leaves.into());
            effort.plies += u64::from(leaves * depth);
            let ends = effort.simulations >= budget
                || stop.is_raised()
                || self.tree[ROOT].visits >= MAX_VISITS
                || (round % CLOCK_INTERVAL == 0 && self.is_spent(query, &effort));
            if ends || effort.simulations >= (effort.reported + 1).next_power_of_two() {
                let so_far = self.outcome(query, &effort);
                let nodes = effort.simulations - effort.reported;
                let iteration = Iteration { so_far, nodes, researches: 0 };
                if report(&iteration).is_break() || ends {
                    return iteration.so_far;
                }
                effort.reported = effort.simulations;
            }
            round += 1;
        }
    }

    /// Whether the time is up or the depth is reached.
    fn is_spent(&self, query: &Query<S>, effort: &Effort) -> bool {
        let elapsed = effort.began.elapsed();
        let out_of_time = query.limits.time.is_some_and(|time| match time.target {
            Some(target) => self.is_settled(effort, elapsed, target.min(time.maximum)),
            None => elapsed >= time.maximum,
        });
        // The mean stops rising once the main line meets the end of the game or of the memory.
        let deep_enough = |depth| {
            effort.reach().depth >= depth
                || self.tree.has_overflowed()
                || matches!(self.tree.main_line_end(query.position).next(), Next::Over(_))
        };
        out_of_time || query.limits.depth.is_some_and(deep_enough)
    }

    /// Whether the best move is so far ahead that the rest of `time` is better saved.
    fn is_settled(&self, effort: &Effort, elapsed: Duration, time: Duration) -> bool {
        let (mut most, mut second) = (0, 0);
        for visits in self.tree.children(ROOT).map(|child| self.tree[child].visits) {
            (most, second) = (most.max(visits), second.max(visits.min(most)));
        }
        let to_come =
            effort.simulations as f64 * time.saturating_sub(elapsed).div_duration_f64(elapsed);
        let within_reach = share(self.settings.parameters.time_overtake) * to_come;
        self.tree.edges(ROOT).len() == 1 || f64::from(most - second) >= within_reach
    }

    /// Makes `view` the root, with what the old tree knows of it, and gives the visits kept.
    fn plant(&mut self, view: S, deadline: &mut Deadline) -> u32 {
        let old_root = self.root.replace(view).filter(|_| self.settings.reuse);
        match old_root.and_then(|old_root| self.tree.find(old_root, &view, deadline)) {
            Some(node) => self.tree.promote(node, deadline),
            None => {
                self.tree.clear();
                let value = self.expand(ROOT, &view);
                self.tree.record(ROOT, 1, value);
            }
        }
        self.root_visits()
    }

    /// Most of the noise goes to a few moves, so that each of them gets a real trial.
    fn add_noise(&mut self, share: f32, rng: &mut Rng) {
        let weight = |_| (0..6).fold(1.0, |product, _| product * (1.0 - rng.random::<f32>() * 0.9));
        let weights: Vec<f32> = self.tree.edges(ROOT).iter().map(weight).collect();
        let total: f32 = weights.iter().sum();
        self.tree.reweigh(ROOT, |index, prior| prior + share * (weights[index] / total - prior));
    }

    fn root_visits(&self) -> u32 {
        self.tree.children(ROOT).map(|child| self.tree[child].visits).sum()
    }

    /// The moves of the last search, most visited first. Ties go to the higher prior.
    pub fn candidates(&self) -> Vec<Candidate<S::Move>> {
        self.ranked().into_iter().map(|node| self.candidate(node)).collect()
    }

    fn ranked(&self) -> Vec<NodeId> {
        let mut children: Vec<NodeId> = self.tree.children(ROOT).collect();
        children.sort_by(|&a, &b| self.tree.rank(ROOT, b, a));
        children
    }

    fn candidate(&self, node: NodeId) -> Candidate<S::Move> {
        let seat = self.root.map_or(0, |root| root.seat());
        Candidate {
            action: self.tree.edge(ROOT, node).action,
            visits: self.tree[node].visits,
            value: sign(seat) * self.tree[node].mean(),
        }
    }

    fn outcome(&self, query: &Query<S>, effort: &Effort) -> Outcome<S::Move> {
        let ranked = self.ranked();
        let line = |&node: &NodeId| self.candidate(node).line(self.tree.line(node));
        Outcome {
            nodes: effort.simulations,
            elapsed: effort.began.elapsed(),
            tree: Some(TreeFacts {
                visits: self.root_visits(),
                inherited: effort.inherited,
                mean_depth: effort.mean_depth(),
                overruled: self.favourite != Some(self.candidate(ranked[0]).action),
            }),
            ..Outcome::new(
                effort.reach(),
                ranked.iter().take(query.lines.max(1)).map(line).collect(),
            )
        }
    }
}

/// The answer where nobody is to decide.
fn no_move<S: State>(view: &S) -> Outcome<S::Move> {
    let score = match view.next() {
        Next::Over(margin) => {
            let win = (sign(view.seat()) * VALUE_SCALE) as i32;
            Score::Chance { thousandths: win * margin.signum(), certain: true }
        }
        _ => Score::Chance { thousandths: 0, certain: false },
    };
    let lines = vec![Line { score, moves: vec![] }];
    Outcome { tree: Some(TreeFacts::default()), ..Outcome::new(Reach::default(), lines) }
}
