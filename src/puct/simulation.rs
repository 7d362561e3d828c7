//! One simulation: down the tree by Q + U to a leaf, and the leaf's value back up.

use arrayvec::ArrayVec;

use super::tree::{NodeId, ROOT};
use super::{LeafEvaluator, Puct, Refill, Settings, VALUE_SCALE, Work};
use crate::games::{Next, Outcomes, State, sign};

const BUNDLE_SIZE: usize = Refill::BUNDLE_SIZE as usize;

/// Where the way down the tree has ended.
pub(super) enum Leaf<S> {
    /// A decision that the evaluator has not seen.
    New(S),
    /// A finished game, or a bundle of refills. The `sum` of the values is for seat 0.
    Valued { count: u32, sum: f32 },
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// This counts as one simulation, but a bundle counts as several, up to `budget`.
    pub(super) fn simulate(&mut self, mut state: S, budget: u64) -> Work {
        let (leaf, depth) = self.descend(&mut state, budget);
        let (count, sum) = match leaf {
            Leaf::Valued { count, sum } => (count, sum),
            Leaf::New(state) => {
                self.predictions.clear();
                self.evaluator.evaluate(&[state], &mut self.predictions);
                (1, self.expand(self.path[self.path.len() - 1], &state, 0))
            }
        };
        self.tree.back_up(&self.path, count, sum);
        Work::at_depth(count, depth)
    }

    /// Goes from the root's `state` to a leaf, and gives that with its depth in plies. The nodes on
    /// the way are left in `self.path`.
    #[inline(always)]
    pub(super) fn descend(&mut self, state: &mut S, budget: u64) -> (Leaf<S>, u32) {
        let mut node = ROOT;
        let mut depth = 0;
        let mut starts_bundle = false;
        self.path.clear();
        let leaf = loop {
            self.path.push(node);
            match state.next() {
                Next::Over(margin) => break Leaf::Valued { count: 1, sum: margin.signum() as f32 },
                Next::Decision if !self.tree[node].is_expanded() => break Leaf::New(*state),
                Next::Decision => {
                    let child = match self.forced {
                        Some(forced) if node == ROOT => forced,
                        _ => self.select(node, state.seat()),
                    };
                    starts_bundle = self.starts_bundle(node, state, child, depth);
                    state.apply(self.tree.edge(node, child).action);
                    node = child;
                    depth += 1;
                }
                Next::Chance(outcomes) if starts_bundle => {
                    break self.bundle(node, *state, outcomes, budget);
                }
                Next::Chance(outcomes) => node = self.draw(node, state, outcomes),
            }
        };
        (leaf, depth)
    }

    /// Gives a node its edges from `self.predictions[index]`, and returns its value for seat 0.
    pub(super) fn expand(&mut self, node: NodeId, state: &S, index: usize) -> f32 {
        let prediction = &self.predictions[index];
        self.tree.expand(node, &prediction.policy);
        sign(state.seat()) * prediction.value
    }

    /// The child with the highest Q + U. All untried moves have the same Q, so only the one with
    /// the highest prior competes. Visits that wait for a batch lower U, and leave Q as it is.
    fn select(&mut self, node: NodeId, seat: usize) -> NodeId {
        let tree = &self.tree;
        let sign = sign(seat);
        let Settings { cpuct, parameters, .. } = &self.settings;
        let (cpuct, first_play) = match node {
            ROOT => (cpuct * (parameters.cpuct_root as f32 / 100.0), parameters.first_play_root),
            _ => (*cpuct, parameters.first_play),
        };
        let exploration = cpuct * (tree[node].started_visits() as f32).sqrt();
        let first_play_value = sign * tree[node].mean() - first_play as f32 / VALUE_SCALE;

        let mut best = None;
        let mut highest = match tree.untried(node) {
            Some(edge) => first_play_value + exploration * edge.prior,
            None => f32::NEG_INFINITY,
        };
        for child in tree.children(node) {
            let prior = tree.edge(node, child).prior;
            let stats = &tree[child];
            let value = if stats.visits > 0 { sign * stats.mean() } else { first_play_value };
            let urgency = value + exploration * prior / (1.0 + stats.started_visits() as f32);
            // Later children have higher priors, and win a tie.
            if urgency >= highest {
                best = Some(child);
                highest = urgency;
            }
        }
        best.unwrap_or_else(|| self.tree.try_next(node))
    }

    /// Draws an outcome for a chance node, plays it on `state`, and gives its child.
    fn draw(&mut self, node: NodeId, state: &mut S, outcomes: Outcomes) -> NodeId {
        self.make_children_early(node, outcomes);
        let children = self.tree.children(node).map(|child| &self.tree[child]);
        let visits = children.map(|child| (child.label, child.started_visits()));
        let outcome = self.sampler.draw(outcomes, visits.filter(|&(_, visits)| visits > 0));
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
        let edges = self.tree.edges(parent);
        let index = usize::from(self.tree[child].label);
        let likelier_refills = edges[..index].iter().filter(|edge| state.draws(edge.action));
        depth < plies
            && self.tree[child].visits == 0
            && state.draws(edges[index].action)
            && likelier_refills.count() < Refill::BUNDLED_MOVES
    }

    /// Evaluates several outcomes of a new chance node at once.
    fn bundle(&mut self, node: NodeId, state: S, outcomes: Outcomes, budget: u64) -> Leaf<S> {
        self.make_children_early(node, outcomes);
        let wanted = budget.min(BUNDLE_SIZE as u64) as u32;
        let drawn: ArrayVec<u8, BUNDLE_SIZE> = self.sampler.bundle(outcomes, wanted).collect();

        // 1. Follow each outcome through any further chances, to a decision or the end of the game.
        let mut branches = ArrayVec::<(Vec<NodeId>, S), BUNDLE_SIZE>::new();
        for &outcome in &drawn {
            let mut leaf = self.tree.child_for(node, outcome);
            let mut state = state.revealed(outcome);
            let mut path = vec![leaf];
            while let Next::Chance(further) = state.next() {
                leaf = self.draw(leaf, &mut state, further);
                path.push(leaf);
            }
            branches.push((path, state));
        }

        // 2. Evaluate the decisions.
        let ends = branches.iter().map(|&(_, state)| state);
        let decisions: ArrayVec<S, BUNDLE_SIZE> =
            ends.filter(|state| state.next() == Next::Decision).collect();
        let is_batched = matches!(self.settings.refill, Refill::Bundle { batched: true, .. });
        self.predictions.clear();
        for states in decisions.chunks(if is_batched { BUNDLE_SIZE } else { 1 }) {
            self.evaluator.evaluate(states, &mut self.predictions);
        }

        // 3. Back each value up as far as the chance node.
        let mut expanded = 0;
        let mut sum = 0.0;
        for (path, state) in branches {
            let value = if let Next::Over(margin) = state.next() {
                margin.signum() as f32
            } else {
                expanded += 1;
                self.expand(path[path.len() - 1], &state, expanded - 1)
            };
            self.tree.back_up(&path, 1, value);
            sum += value;
        }
        Leaf::Valued { count: drawn.len() as u32, sum }
    }
}
