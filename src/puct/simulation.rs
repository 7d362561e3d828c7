//! One simulation: down by Q + U to a new leaf, and its value back up.

use arrayvec::ArrayVec;

use super::tree::{NodeId, ROOT};
use super::{LeafEvaluator, Puct, Refill, Settings, VALUE_SCALE};
use crate::games::{Next, Outcomes, State, sign};

const BUNDLE_SIZE: usize = Refill::BUNDLE_SIZE as usize;

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// Gives the number of leaves, which is 1 but for a bundle and at most `budget`, and their
    /// depth in plies.
    pub(super) fn simulate(&mut self, mut state: S, budget: u64) -> (u32, u32) {
        let (mut node, mut depth, mut bundles) = (ROOT, 0, false);
        self.path.clear();
        let (leaves, sum) = loop {
            self.path.push(node);
            match state.next() {
                Next::Over(margin) => break (1, margin.signum() as f32),
                Next::Decision if !self.tree[node].is_expanded() => {
                    break (1, self.expand(node, &state));
                }
                Next::Decision => {
                    let forced = self.forced.filter(|_| node == ROOT);
                    let child = forced.unwrap_or_else(|| self.select(node, state.seat()));
                    bundles = self.starts_bundle(node, &state, child, depth);
                    state.apply(self.tree.edge(node, child).action);
                    (node, depth) = (child, depth + 1);
                }
                Next::Chance(outcomes) if bundles => {
                    break self.bundle(node, state, outcomes, budget);
                }
                Next::Chance(outcomes) => node = self.draw(node, &mut state, outcomes),
            }
        };
        for &node in &self.path {
            self.tree.record(node, leaves, sum);
        }
        (leaves, depth)
    }

    /// Gives a decision its edges, and its value for seat 0.
    pub(super) fn expand(&mut self, node: NodeId, state: &S) -> f32 {
        self.predictions.clear();
        self.evaluator.evaluate(std::slice::from_ref(state), &mut self.predictions);
        self.tree.expand(node, &self.predictions[0].policy);
        sign(state.seat()) * self.predictions[0].value
    }

    /// The child with the highest Q + U. All untried moves have the same Q, so only the one with
    /// the highest prior competes.
    fn select(&mut self, node: NodeId, seat: usize) -> NodeId {
        let (tree, sign) = (&self.tree, sign(seat));
        let Settings { cpuct, parameters, .. } = &self.settings;
        let (cpuct, first_play) = match node {
            ROOT => (cpuct * (parameters.cpuct_root as f32 / 100.0), parameters.first_play_root),
            _ => (*cpuct, parameters.first_play),
        };
        let exploration = cpuct * (tree[node].visits as f32).sqrt();
        let untried = tree.untried(node).map_or(f32::NEG_INFINITY, |edge| {
            sign * tree[node].mean() - first_play as f32 / VALUE_SCALE + exploration * edge.prior
        });
        let (mut best, mut highest) = (None, untried);
        for child in tree.children(node) {
            let (prior, visits) = (tree.edge(node, child).prior, tree[child].visits as f32);
            let urgency = sign * tree[child].mean() + exploration * prior / (1.0 + visits);
            // Later children have higher priors, and win a tie.
            if urgency >= highest {
                (best, highest) = (Some(child), urgency);
            }
        }
        best.unwrap_or_else(|| self.tree.try_next(node))
    }

    /// Settles a chance, and gives the child.
    fn draw(&mut self, node: NodeId, state: &mut S, outcomes: Outcomes) -> NodeId {
        self.make_children_early(node, outcomes);
        let children = self.tree.children(node).map(|child| &self.tree[child]);
        let visited = children.filter(|child| child.visits > 0).map(|c| (c.label, c.visits));
        let outcome = self.sampler.draw(outcomes, visited);
        state.reveal(outcome);
        self.tree.child_for(node, outcome)
    }

    fn make_children_early(&mut self, node: NodeId, outcomes: Outcomes) {
        if self.settings.eager && self.tree.children(node).next().is_none() {
            for outcome in outcomes.iter() {
                self.tree.add_child(node, outcome);
            }
        }
    }

    /// Whether `child` is new, and among the parent's likeliest moves that turn up a card.
    fn starts_bundle(&self, parent: NodeId, state: &S, child: NodeId, depth: u32) -> bool {
        let Refill::Bundle { plies, .. } = self.settings.refill else { return false };
        let (earlier, this) = self.tree.edges(parent).split_at(self.tree[child].label.into());
        depth < plies
            && self.tree[child].visits == 0
            && state.draws(this[0].action)
            && earlier.iter().filter(|edge| state.draws(edge.action)).count()
                < Refill::BUNDLED_MOVES
    }

    /// Evaluates several outcomes of a new chance node, and gives their count and sum.
    fn bundle(&mut self, node: NodeId, state: S, outcomes: Outcomes, budget: u64) -> (u32, f32) {
        self.make_children_early(node, outcomes);
        let count = budget.min(BUNDLE_SIZE as u64) as u32;
        let drawn: ArrayVec<u8, BUNDLE_SIZE> = self.sampler.bundle(outcomes, count).collect();
        let mut states = ArrayVec::<S, BUNDLE_SIZE>::new();
        let mut paths = ArrayVec::<(Vec<NodeId>, Option<i32>), BUNDLE_SIZE>::new();
        for &outcome in &drawn {
            let (mut leaf, mut state) =
                (self.tree.child_for(node, outcome), state.revealed(outcome));
            let mut path = vec![leaf];
            let margin = loop {
                match state.next() {
                    Next::Chance(further) => leaf = self.draw(leaf, &mut state, further),
                    Next::Over(margin) => break Some(margin),
                    Next::Decision => break None,
                }
                path.push(leaf);
            };
            states.extend(margin.is_none().then_some(state));
            paths.push((path, margin));
        }

        self.predictions.clear();
        let batched = matches!(self.settings.refill, Refill::Bundle { batched: true, .. });
        for batch in states.chunks(if batched { BUNDLE_SIZE } else { 1 }) {
            self.evaluator.evaluate(batch, &mut self.predictions);
        }
        let (mut judged, mut sum) = (0, 0.0);
        for (path, margin) in paths {
            let value = margin.map_or_else(
                || {
                    let (state, prediction) = (&states[judged], &self.predictions[judged]);
                    judged += 1;
                    self.tree.expand(path[path.len() - 1], &prediction.policy);
                    sign(state.seat()) * prediction.value
                },
                |margin| margin.signum() as f32,
            );
            path.into_iter().for_each(|node| self.tree.record(node, 1, value));
            sum += value;
        }
        (drawn.len() as u32, sum)
    }
}
