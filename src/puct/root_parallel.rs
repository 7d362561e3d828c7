//! Root parallelism: each thread searches a tree of its own, and their roots' visits are added up.
//!
//! The threads share nothing, so none ever waits. Each imagines other deck orders and shows the
//! network another symmetry, so together they also average out luck and the network's errors.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rand::RngExt;

use super::tree::NodeId;
use super::{AnyEvaluator, Candidate, Puct, Settings};
use crate::games::{Next, Playable};
use crate::platform::{Instant, ThreadTime};
use crate::random;
use crate::search::{Iteration, Limits, Outcome, Query, Report, RootMove, StopFlag, unwatched};

/// Under a limit of simulations, no thread starts for fewer than these.
pub const MIN_SIMULATIONS_PER_THREAD: u64 = 256;

pub struct RootParallel<S: Playable> {
    /// The first is searched on the caller's thread, and the others on helper threads.
    trees: Vec<Puct<S>>,
}

/// Stops the helpers also when the caller's callback panics.
struct StopOnDrop<'a>(&'a StopFlag);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// A helper's search, and the CPU time that it took.
type HelperResult<M> = (Outcome<M>, Duration);

impl<S: Playable> RootParallel<S> {
    /// The trees share the settings' memory, but each has 1 MiB at least.
    pub fn new(evaluator: &AnyEvaluator<S>, settings: Settings, threads: usize) -> Result<Self> {
        let hash_mebibytes = (settings.hash_mebibytes / threads as u32).max(1);
        let settings = Settings { hash_mebibytes, ..settings };
        let trees = (0..threads).map(|number| Puct::new(settings, evaluator.in_symmetry(number)));
        Ok(Self { trees: trees.collect::<Result<_>>()? })
    }

    /// The one that the caller's thread searches.
    pub fn main_tree(&mut self) -> &mut Puct<S> {
        &mut self.trees[0]
    }

    pub fn new_game(&mut self, seed: u64) {
        for (tree, number) in self.trees.iter_mut().zip(0..) {
            tree.new_game(if number == 0 { seed } else { random::stream(seed, number).random() });
        }
    }

    /// As [`Puct::search`]. The reports on the way have the main tree's lines and the nodes of all
    /// threads. One more report at the end has the lines of all trees together.
    pub fn search(
        &mut self,
        query: &Query<S>,
        stop: &StopFlag,
        report: Report<S::Move>,
    ) -> Outcome<S::Move> {
        let simulations = query.limits.nodes.unwrap_or(u64::MAX);
        let useful_threads = simulations / MIN_SIMULATIONS_PER_THREAD;
        let threads = useful_threads.min(self.trees.len() as u64) as usize;
        if threads < 2 || query.position.next() != Next::Decision {
            return self.main_tree().search(query, stop, report);
        }
        let began = Instant::now();
        let stop_helpers = &StopFlag::default();
        let mut reported_helper_nodes = 0;
        let mut is_declined = false;
        let mut report_all = |mut iteration: Iteration<S::Move>| {
            let helper_nodes = stop_helpers.nodes();
            stop.count(helper_nodes - reported_helper_nodes);
            iteration.nodes += helper_nodes - reported_helper_nodes;
            iteration.so_far.nodes += helper_nodes;
            reported_helper_nodes = helper_nodes;
            is_declined = is_declined || report(&iteration).is_break();
            if is_declined || stop.is_raised() {
                stop_helpers.raise();
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };

        let (main, helpers) = self.trees[..threads].split_at_mut(1);
        let (mut outcome, helped) = thread::scope(|scope| {
            let _guard = StopOnDrop(stop_helpers);
            let mut handles = Vec::new();
            for (helper, number) in helpers.iter_mut().zip(1..) {
                let query = share_of(query, number, threads);
                let help = move || {
                    let began = ThreadTime::now();
                    let outcome = helper.search(&query, stop_helpers, &mut unwatched);
                    (outcome, began.elapsed())
                };
                // Where the system refuses a thread, the others do without it.
                let Ok(handle) = thread::Builder::new().spawn_scoped(scope, help) else { break };
                handles.push(handle);
            }
            let own_query = share_of(query, 0, threads);
            let outcome = main[0].search(&own_query, stop, &mut |found| report_all(found.clone()));
            if query.limits.nodes.is_none() {
                stop_helpers.raise();
            }
            let joined = handles.into_iter().map(|handle| {
                handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            (outcome, joined.collect::<Vec<_>>())
        });

        self.add_helpers(&mut outcome, &helped, query.lines.max(1));
        outcome.elapsed = began.elapsed();
        let _ = report_all(Iteration { so_far: outcome.clone(), nodes: 0, researches: 0 });
        Outcome { nodes: outcome.nodes + stop_helpers.nodes(), ..outcome }
    }

    /// Turns the main tree's outcome into that of all trees, but for its count of nodes.
    fn add_helpers(
        &self,
        outcome: &mut Outcome<S::Move>,
        helped: &[HelperResult<S::Move>],
        lines: usize,
    ) {
        let totals = add_up(&self.trees[..=helped.len()]);
        let best = totals.iter().take(lines);
        outcome.lines = best.map(|total| total.tree.line(total.node, total.sum.value)).collect();
        for root_move in &mut outcome.root_moves {
            if let Some(total) = totals.iter().find(|total| total.sum.action == root_move.action) {
                root_move.visits = total.sum.visits;
                root_move.value = Some(total.sum.value);
            }
        }
        outcome.root_moves.sort_by_key(|&RootMove { action, .. }| {
            totals.iter().position(|total| total.sum.action == action).unwrap_or(usize::MAX)
        });

        outcome.thread_nodes.push(outcome.nodes);
        for (helper, time) in helped {
            outcome.thread_nodes.push(helper.nodes);
            outcome.helper_time += *time;
        }
        if let Some(facts) = &mut outcome.tree {
            for helper in helped.iter().filter_map(|(helper, _)| helper.tree) {
                facts.visits = facts.visits.saturating_add(helper.visits);
                facts.inherited = facts.inherited.saturating_add(helper.inherited);
            }
            facts.overruled = self.trees[0].top_move != Some(totals[0].sum.action);
        }
    }
}

/// The query of one thread, with its part of any limit of simulations.
fn share_of<S: Copy>(query: &Query<S>, thread: usize, threads: usize) -> Query<S> {
    let nodes = query.limits.nodes.map(|all| {
        let gets_one_more = (thread as u64) < all % threads as u64;
        all / threads as u64 + u64::from(gets_one_more)
    });
    Query { limits: Limits { nodes, ..query.limits }, ..*query }
}

/// What all trees together know of one move.
struct MoveTotal<'a, S: Playable> {
    sum: Candidate<S::Move>,
    /// The tree that visited it most, and its node there. The line is taken from these.
    tree: &'a Puct<S>,
    node: NodeId,
}

/// The visited moves, with the most visits in all first. Ties go by the main tree's order.
fn add_up<S: Playable>(trees: &[Puct<S>]) -> Vec<MoveTotal<'_, S>> {
    let mut totals: Vec<MoveTotal<S>> = Vec::new();
    for tree in trees {
        for node in tree.ranked() {
            let own = tree.candidate(node);
            let Some(total) = totals.iter_mut().find(|total| total.sum.action == own.action) else {
                totals.push(MoveTotal { sum: own, tree, node });
                continue;
            };
            let sum = &mut total.sum;
            sum.visits = sum.visits.saturating_add(own.visits);
            sum.value += (own.value - sum.value) * own.visits as f32 / sum.visits as f32;
            if own.visits > total.tree.candidate(total.node).visits {
                total.tree = tree;
                total.node = node;
            }
        }
    }
    totals.sort_by_key(|total| Reverse(total.sum.visits));
    totals
}
