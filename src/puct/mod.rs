//! PUCT: a best-first search that a policy-value network guides, for any [`State`].

mod batch;
mod chance;
mod deadline;
mod evaluator;
mod limits;
pub mod math;
mod move_value;
pub mod network;
mod root;
mod root_parallel;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;

use anyhow::{Context, Result};

use batch::Batch;
pub use chance::{ChanceSampler, Refill};
use deadline::Deadline;
pub use evaluator::{
    AnyEvaluator, Edge, Evaluator, EvaluatorError, LeafEvaluator, PolicyValue, Prediction,
};
pub use move_value::MoveValue;
pub use root::Candidate;
pub use root_parallel::{MIN_SIMULATIONS_PER_THREAD, RootParallel};
use tree::{NodeId, Tree};

use crate::games::{Next, State, sign};
use crate::platform::Instant;
use crate::random;
use crate::search::{
    Iteration, Line, Outcome, Parameters, Query, Reach, Report, Score, StopFlag, TreeFacts,
    unwatched,
};

/// The reported value of a sure win.
pub const VALUE_SCALE: f32 = 1000.0;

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

/// A search on one thread, with the tree that its last run has left.
pub struct Puct<S: State, E = AnyEvaluator<S>> {
    settings: Settings,
    evaluator: E,
    tree: Tree<S::Move>,
    /// The position at the tree's root.
    root: Option<S>,
    /// Whether the next search may begin with a part of this tree.
    is_reusable: bool,
    /// The move to which the policy gave the highest prior at the root, before any noise.
    top_move: Option<S::Move>,
    seed: u64,
    sampler: ChanceSampler,
    /// A child of the root that every simulation must take.
    forced: Option<NodeId>,
    /// The nodes of the simulation under way, from the root down.
    path: Vec<NodeId>,
    batch: Batch<S>,
    /// The evaluator's latest answers.
    predictions: Vec<PolicyValue<S::Move>>,
}

/// A count of simulations, and the sum of their depths.
#[derive(Clone, Copy, Default)]
struct Work {
    simulations: u64,
    plies: u64,
}

impl Work {
    fn at_depth(simulations: u32, depth: u32) -> Self {
        Self { simulations: simulations.into(), plies: u64::from(simulations * depth) }
    }

    fn add(&mut self, more: Self) {
        self.simulations += more.simulations;
        self.plies += more.plies;
    }

    fn mean_depth(self) -> f64 {
        self.plies as f64 / self.simulations.max(1) as f64
    }

    fn reach(self) -> Reach {
        Reach { depth: self.mean_depth().round() as u32, confidence: None }
    }
}

/// How far one search has come.
struct Progress {
    began: Instant,
    work: Work,
    /// A round is one simulation, or one batch of them.
    rounds: u32,
    /// The root's visits that came with the tree of an earlier search.
    inherited: u32,
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    pub fn new(settings: Settings, evaluator: E) -> Result<Self> {
        let mebibytes = settings.hash_mebibytes;
        let tree = Tree::new(mebibytes)
            .with_context(|| format!("cannot have a hash of {mebibytes} MiB"))?;
        Ok(Self {
            settings,
            evaluator,
            tree,
            root: None,
            is_reusable: false,
            top_move: None,
            seed: 0,
            sampler: ChanceSampler::new(settings.refill, random::stream(0, 0)),
            forced: None,
            path: Vec::new(),
            batch: Batch::new(),
            predictions: Vec::new(),
        })
    }

    /// Forgets the tree. From here on, the seed and the positions decide every random draw.
    pub fn new_game(&mut self, seed: u64) {
        self.is_reusable = false;
        self.seed = seed;
    }

    pub fn evaluator(&mut self) -> &mut E {
        &mut self.evaluator
    }

    pub fn tree_bytes(&self) -> usize {
        self.tree.bytes()
    }

    /// [`Self::search`], without reports and without a way to stop it.
    pub fn answer(&mut self, query: &Query<S>) -> Outcome<S::Move> {
        self.search(query, &StopFlag::default(), &mut unwatched)
    }

    /// Searches until a limit is reached, `stop` is raised or the evaluator fails, but for one
    /// simulation at least. It reports each time the simulations have doubled, and at the end.
    pub fn search(
        &mut self,
        query: &Query<S>,
        stop: &StopFlag,
        report: Report<S::Move>,
    ) -> Outcome<S::Move> {
        let began = Instant::now();
        let position = query.position;
        if position.next() != Next::Decision {
            return without_move(&position);
        }
        let deadline = || Deadline::new(stop, limits::time_left(query, began));

        // 1. Make the root, from the last tree if that holds the position.
        let inherited = self.set_root(query, &mut deadline());
        let mut rng = random::stream(self.seed, position.progress().into());
        if query.noise > 0.0 {
            self.add_noise(query.noise, &mut rng);
        }
        self.sampler = ChanceSampler::new(self.settings.refill, rng);

        let mut progress = Progress { began, work: Work::default(), rounds: 0, inherited };
        let budget = query.limits.nodes.unwrap_or(u64::MAX).max(1);
        let mut reported = 0_u64;
        loop {
            // 2. Make room, and grow the tree by one leaf or one batch of leaves.
            if self.tree.is_full() {
                self.tree.prune(&mut deadline());
            }
            let left = budget - progress.work.simulations;
            let work = if self.settings.parameters.batch > 1 {
                self.simulate_batch(position, left)
            } else {
                self.simulate(position, left)
            };
            progress.work.add(work);
            stop.count(work.simulations);

            // 3. A tree with values from a failed evaluator is worth nothing, and is not reported.
            if self.evaluator.has_failed() {
                self.is_reusable = false;
                return self.outcome(query, &progress);
            }

            // 4. Report, and end at a limit.
            let done = progress.work.simulations;
            let ends = done >= budget || stop.is_raised() || self.is_at_limit(query, &progress);
            if ends || done >= (reported + 1).next_power_of_two() {
                let so_far = self.outcome(query, &progress);
                let iteration = Iteration { so_far, nodes: done - reported, researches: 0 };
                if report(&iteration).is_break() || ends {
                    return iteration.so_far;
                }
                reported = done;
            }
            progress.rounds = progress.rounds.wrapping_add(1);
        }
    }
}

/// The answer for a position in which nobody is to decide.
fn without_move<S: State>(position: &S) -> Outcome<S::Move> {
    let lines = vec![Line { score: score_without_move(position), moves: vec![] }];
    Outcome { tree: Some(TreeFacts::default()), ..Outcome::new(Reach::default(), lines) }
}

/// The result of a finished game. A position that waits for a card is called level.
pub fn score_without_move<S: State>(position: &S) -> Score {
    match position.next() {
        Next::Over(margin) => {
            let win = (sign(position.seat()) * VALUE_SCALE) as i32;
            Score::Chance { thousandths: win * margin.signum(), certain: true }
        }
        _ => Score::Chance { thousandths: 0, certain: false },
    }
}

/// A value from -1 to 1 as a score.
pub fn score_of(value: f32) -> Score {
    Score::Chance { thousandths: (value * VALUE_SCALE).round() as i32, certain: false }
}
