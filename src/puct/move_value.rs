//! What a given move is worth beside the best one, after a search.

use super::tree::{NodeId, ROOT};
use super::{Candidate, LeafEvaluator, Puct};
use crate::games::State;

/// The given move is searched until it has the best move's visits divided by this. The search itself
/// gives a bad move too few visits for its value to be trusted.
const VISIT_DIVISOR: u32 = 2;

/// Both chances are the mover's chances to win, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct MoveValue<M> {
    pub chance: f64,
    /// This is the given move itself, if that turns out no worse than the search's choice.
    pub best: M,
    pub best_chance: f64,
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// `played` is a move of the last search's position. That search's tree is not reused afterwards.
    pub fn value_of_move(&mut self, played: S::Move) -> Option<MoveValue<S::Move>> {
        let position = self.root?;
        let best = *self.candidates().first()?;
        let child = self.child_for_move(played)?;
        self.is_reusable = false;
        self.forced = Some(child);
        while self.tree[child].visits <= best.visits / VISIT_DIVISOR && !self.tree.is_full() {
            self.simulate(position, 1);
        }
        self.forced = None;

        let given = self.candidate(child);
        let best = if given.value >= best.value { given } else { best };
        let chance = |candidate: Candidate<_>| f64::from(candidate.value + 1.0) / 2.0;
        Some(MoveValue { chance: chance(given), best: best.action, best_chance: chance(best) })
    }

    /// Gives the root more children, in the order of their priors, until this move has one.
    fn child_for_move(&mut self, played: S::Move) -> Option<NodeId> {
        loop {
            let is_played = |&child: &NodeId| self.tree.edge(ROOT, child).action == played;
            if let Some(child) = self.tree.children(ROOT).find(is_played) {
                return Some(child);
            }
            self.tree.untried(ROOT)?;
            self.tree.try_next(ROOT);
        }
    }
}
