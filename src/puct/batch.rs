//! Several simulations whose leaves go to the evaluator in one call, as a GPU needs.
//!
//! A simulation that waits for its value leaves a pending visit on each node of its path. That
//! lowers the nodes' U, so the next simulation tends to go elsewhere. Unlike a virtual loss it does
//! not lower their Q, so a move that is clearly best keeps its share of the batch.

use std::ops::Range;

use super::simulation::Leaf;
use super::tree::{NodeId, ROOT};
use super::{LeafEvaluator, Puct, Work};
use crate::games::State;

/// A small tree knows too little to place many leaves well, so a batch has one place for each so
/// many visits of the root.
const VISITS_PER_PLACE: u32 = 5;
/// A batch goes out unfilled after one miss for each so many of its places. A miss brings no new
/// leaf: it meets a finished game, or collides with a leaf that is waiting already.
const PLACES_PER_MISS: usize = 8;

/// The leaves that wait for the evaluator.
pub(super) struct Batch<S> {
    states: Vec<S>,
    /// For each of them, where its path lies in `pending`.
    paths: Vec<Range<usize>>,
    /// A node for each pending visit, those of collisions included.
    pending: Vec<NodeId>,
}

impl<S> Batch<S> {
    pub(super) fn new() -> Self {
        Self { states: Vec::new(), paths: Vec::new(), pending: Vec::new() }
    }
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// Makes at least one simulation, and at most `budget`.
    pub(super) fn simulate_batch(&mut self, root: S, budget: u64) -> Work {
        let work = self.gather_leaves(root, budget);
        self.evaluate_gathered();
        work
    }

    fn gather_leaves(&mut self, root: S, budget: u64) -> Work {
        let places = self.tree[ROOT].visits / VISITS_PER_PLACE;
        let size = places.clamp(1, self.settings.parameters.batch) as usize;
        let allowed_misses = size.div_ceil(PLACES_PER_MISS);
        let mut work = Work::default();
        let mut misses = 0;
        while self.batch.states.len() < size
            && misses < allowed_misses
            && work.simulations < budget
            && self.tree.has_room_to_expand(self.batch.states.len())
        {
            let mut state = root;
            let (leaf, depth) = self.descend(&mut state, budget - work.simulations);
            let last_node = self.path[self.path.len() - 1];
            match leaf {
                Leaf::Valued { count, sum } => {
                    self.tree.back_up(&self.path, count, sum);
                    work.add(Work::at_depth(count, depth));
                    misses += 1;
                }
                // A collision is no simulation, but its pending visits turn the next one away.
                Leaf::New(_) if self.tree[last_node].is_pending() => {
                    self.add_pending_visits();
                    misses += 1;
                }
                Leaf::New(state) => {
                    let path = self.add_pending_visits();
                    self.batch.paths.push(path);
                    self.batch.states.push(state);
                    work.add(Work::at_depth(1, depth));
                }
            }
        }
        work
    }

    /// Marks the path of the last descent, and gives its place in the batch's `pending`.
    fn add_pending_visits(&mut self) -> Range<usize> {
        self.tree.add_pending_visit(&self.path);
        let start = self.batch.pending.len();
        self.batch.pending.extend_from_slice(&self.path);
        start..self.batch.pending.len()
    }

    fn evaluate_gathered(&mut self) {
        if self.batch.states.is_empty() {
            return;
        }
        self.predictions.clear();
        self.evaluator.evaluate(&self.batch.states, &mut self.predictions);
        for index in 0..self.batch.states.len() {
            let state = self.batch.states[index];
            let path = self.batch.paths[index].clone();
            let value = self.expand(self.batch.pending[path.end - 1], &state, index);
            self.tree.back_up(&self.batch.pending[path], 1, value);
        }
        self.tree.clear_pending_visits(&self.batch.pending);
        self.batch.states.clear();
        self.batch.paths.clear();
        self.batch.pending.clear();
    }
}
