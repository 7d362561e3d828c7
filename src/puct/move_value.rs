//! A given move against the best, after a search.

use super::tree::ROOT;
use super::{Candidate, LeafEvaluator, Puct};
use crate::games::State;

/// The given move gets at least this part of the best one's visits. The search itself gives a bad move
/// too few for a value.
const VISIT_SHARE: u32 = 2;

/// Chances are from 0 to 1, for the mover.
#[derive(Clone, Copy, Debug)]
pub struct MoveValue<M> {
    pub chance: f64,
    /// The given move itself, if that turns out no worse.
    pub best: M,
    pub best_chance: f64,
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// For a move of the last search's position. That search cannot be reused afterwards.
    pub fn value_of_move(&mut self, played: S::Move) -> Option<MoveValue<S::Move>> {
        let view = self.root?;
        let best = *self.candidates().first()?;
        let child = loop {
            let is_played = |&child: &_| self.tree.edge(ROOT, child).action == played;
            if let Some(child) = self.tree.children(ROOT).find(is_played) {
                break child;
            }
            self.tree.untried(ROOT)?;
            self.tree.try_next(ROOT);
        };
        self.forced = Some(child);
        while self.tree[child].visits <= best.visits / VISIT_SHARE && !self.tree.is_full() {
            self.simulate(view, 1);
        }
        self.forced = None;
        let given = self.candidate(child);
        self.root = None;
        let best = if given.value >= best.value { given } else { best };
        let chance = |candidate: Candidate<_>| f64::from(candidate.value + 1.0) / 2.0;
        Some(MoveValue { chance: chance(given), best: best.action, best_chance: chance(best) })
    }
}
