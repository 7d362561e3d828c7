//! Lists the moves of a midgame node in the ranker's order, and prunes those that are hopeless.
//!
//! A move's *loss* is its distance from the best move's merit. The node's static value less that
//! loss is a guess at the move's value, made without evaluating the position after it.

use arrayvec::ArrayVec;

use super::eval::{Estimate, EvalKernels};
use super::move_list::{Candidate, MoveList};
use super::ordering::weighted_mobility;
use super::ranker::ParentInputs;
use super::searcher::{Node, Searcher};
use crate::games::othello::{Square, squares};
use crate::search::{Parameters, WIN};

/// What decides which moves of a node are pruned.
#[derive(Clone, Copy)]
pub struct Pruning {
    /// The most that the node is thought to be worth. A move's loss comes off this.
    ceiling: i32,
    /// A move with a greater loss is pruned.
    largest_loss: i32,
}

impl Pruning {
    /// Keeps every move.
    pub const NONE: Self = Self { ceiling: 0, largest_loss: i32::MAX };
}

/// The moves of a node that are to be ordered.
#[derive(Clone, Copy)]
pub struct Choice {
    /// All of the node's moves. The ranker compares each with the best of these.
    pub legal: u64,
    pub wanted: u64,
    pub pruning: Pruning,
}

impl Choice {
    /// Every one of these moves, with none pruned.
    #[inline(always)]
    pub fn of_all(legal: u64) -> Self {
        Self { legal, wanted: legal, pruning: Pruning::NONE }
    }

    #[inline(always)]
    pub fn without(self, square: Option<Square>) -> Self {
        Self { wanted: self.wanted & !square.map_or(0, Square::bit), ..self }
    }
}

#[derive(Clone, Copy)]
struct RankedMove {
    square: Square,
    replies: u8,
    merit: i32,
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Prunes the moves that are unlikely to reach `beta`. That takes an `estimate`, and is not done
    /// in a search to the end of the game.
    #[inline(always)]
    pub fn pruning(
        &self,
        node: &Node,
        estimate: Option<Estimate>,
        depth: u32,
        beta: i32,
    ) -> Pruning {
        let estimate = match estimate {
            Some(estimate) if depth < node.empties => estimate,
            _ => return Pruning::NONE,
        };
        let Parameters { prune_margin, prune_growth, .. } = self.parameters;
        let errors = self.shared.weights.errors.at(node.empties, depth);
        let percent = prune_margin + prune_growth * depth as i32;
        let margin = errors.deviation(0, depth, estimate.spread) * percent / 100;
        let ceiling = estimate.value + margin;
        // The best move is kept in any case.
        Pruning { ceiling, largest_loss: (ceiling - beta).max(0) }
    }

    /// Lists the wanted moves that survive the pruning. The priority of each is
    /// its loss, negated, less `reply_cost` for each reply that it leaves.
    #[inline(always)]
    pub fn list_ranked(&self, node: &Node, choice: Choice, reply_cost: i32, list: &mut MoveList) {
        let Choice { legal, wanted, pruning } = choice;
        let parent = ParentInputs::new(node.board);
        let mut ranked = ArrayVec::<RankedMove, 64>::new();
        let mut best_merit = i32::MIN;
        for square in squares(legal) {
            let inputs = parent.of_move(self.cpu, square);
            let merit = self.shared.ranker.merit(&inputs, node.empties);
            best_merit = best_merit.max(merit);
            ranked.push(RankedMove { square, replies: weighted_mobility(inputs.replies), merit });
        }

        // Which moves survive is hard to predict, so they are gathered without a branch.
        let mut survivors = 0_u64;
        let mut least_pruned_loss = i32::MAX;
        for (index, ranked) in ranked.iter().enumerate() {
            let loss = best_merit - ranked.merit;
            let is_wanted = wanted & ranked.square.bit() != 0;
            let is_hopeless = loss > pruning.largest_loss;
            survivors |= u64::from(is_wanted & !is_hopeless) << index;
            let pruned_loss = if is_wanted & is_hopeless { loss } else { i32::MAX };
            least_pruned_loss = least_pruned_loss.min(pruned_loss);
        }
        if least_pruned_loss < i32::MAX {
            list.pruned_value = (pruning.ceiling - least_pruned_loss).max(-WIN);
        }

        while survivors != 0 {
            let RankedMove { square, replies, merit } = ranked[survivors.trailing_zeros() as usize];
            survivors &= survivors - 1;
            let flips = self.cpu.flips(node.board, square);
            self.shared.estimates.prefetch(node.board.after(square, flips));
            let priority = merit - best_merit - reply_cost * i32::from(replies);
            list.push(Candidate { square, flips, priority });
        }
    }
}
