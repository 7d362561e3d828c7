//! Move ordering above the bare endgame solver. The more depth is left, the more it may cost.
//!
//! A *preview* is a move's static value or a shallow search of it, made only to order the moves.

use super::INFINITY;
use super::endgame::{self, probe_for};
use super::eval::EvalKernels;
use super::foresight::{GuidedMove, GuidedMoves};
use super::guide::Cost;
use super::move_list::{Candidate, MoveList};
use super::principal::{Variation, Window};
use super::probcut::Certainty;
use super::pruning::Choice;
use super::searcher::{Expect, Node, Searched, Searcher};
use crate::cpu::enter;
use crate::games::othello::{CORNERS, Square};
use crate::search::{Cause, Parameters};

/// A priority below that of any move with a preview.
const AFTER_PREVIEWS: i32 = -(1 << 16);

/// How a move's previewed value is traded against the size of its tree.
struct TradeOff {
    /// A surplus over beta past this counts only `slope` percent: the move will cut anyway.
    safe_surplus: i32,
    slope: i32,
    /// What a doubling of the opponent's replies costs.
    doubling_cost: i32,
    /// Previews are static up to this depth, and gain a ply for each `depth_per_ply` beyond.
    static_depth: u32,
    depth_per_ply: u32,
}

impl TradeOff {
    #[inline(always)]
    fn new(is_proof: bool, parameters: &Parameters) -> Self {
        if is_proof {
            Self {
                safe_surplus: parameters.solving_safe,
                slope: parameters.solving_slope,
                doubling_cost: parameters.solving_replies,
                static_depth: parameters.solving_static,
                depth_per_ply: parameters.solving_stride,
            }
        } else {
            Self {
                safe_surplus: parameters.midgame_safe,
                slope: parameters.midgame_slope,
                doubling_cost: parameters.midgame_replies,
                static_depth: parameters.midgame_static,
                depth_per_ply: parameters.midgame_stride,
            }
        }
    }

    #[inline(always)]
    fn preview_depth(&self, depth: u32) -> u32 {
        depth.saturating_sub(self.static_depth) / self.depth_per_ply
    }

    #[inline(always)]
    fn priority(&self, surplus: i32, replies: u64) -> i32 {
        /// 16 times the base-2 logarithm of one more than the index.
        const DOUBLINGS: [i32; 128] = {
            let mut table = [0; 128];
            let mut count = 0;
            while count < table.len() {
                table[count] = (count as u128 + 1).pow(16).ilog2() as i32;
                count += 1;
            }
            table
        };
        let discounted = surplus.min(self.safe_surplus)
            + (surplus - self.safe_surplus).max(0) * self.slope / 100;
        discounted - self.doubling_cost * DOUBLINGS[usize::from(weighted_mobility(replies))] / 16
    }
}

/// The opponent's freedom after a move. A corner counts double.
#[inline(always)]
pub fn weighted_mobility(moves: u64) -> u8 {
    (moves.count_ones() + (moves & CORNERS).count_ones()) as u8
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Lists the moves, with priority to those that are likely to reach `beta` in few nodes.
    #[inline(always)]
    pub fn order(
        &mut self,
        node: &Node,
        choice: Choice,
        depth: u32,
        beta: i32,
        expect: Expect,
        list: &mut MoveList,
    ) -> Searched<()> {
        if choice.wanted == 0 {
            return Ok(());
        }
        let solving = depth == node.empties;
        if choice.wanted.count_ones() == 1 && (solving || choice.wanted == choice.legal) {
            list.push(Candidate::new(self.cpu, node.board, Square::first(choice.wanted)));
            return Ok(());
        }
        let outer = self.spend_on(Cause::Ordering);
        if self.is_proof(node, depth) && depth > endgame::MAX_EMPTIES {
            self.order_for_proof(node, choice.wanted, beta, expect, list)?;
        } else {
            self.list_ranked(node, choice, self.parameters.ranker_reply, list);
            let order_matters = expect == Expect::Cut || depth > self.parameters.midgame_static;
            if order_matters && depth > self.parameters.ranker_alone && list.len() > 1 {
                self.preview_contenders(node, depth, beta, list)?;
            } else if expect == Expect::All {
                self.prefetch_entries(node, depth, list);
            }
        }
        self.switch_to(outer);
        Ok(())
    }

    /// Puts first the moves that the ranker thinks well of, in the order of their previews.
    #[inline(always)]
    fn preview_contenders(
        &mut self,
        node: &Node,
        depth: u32,
        beta: i32,
        list: &mut MoveList,
    ) -> Searched<()> {
        let Parameters { preview_loss, preview_ranker, .. } = self.parameters;
        let best = list.iter_mut().map(|candidate| candidate.priority).max().unwrap_or(0);
        for candidate in list.iter_mut() {
            let loss = best - candidate.priority;
            candidate.priority = if loss <= preview_loss {
                self.preview_priority(node, *candidate, depth, beta)? - loss * preview_ranker / 100
            } else {
                AFTER_PREVIEWS - loss
            };
        }
        Ok(())
    }

    /// Asks memory for the table entries of all children, so that the waits for them overlap.
    #[inline(always)]
    fn prefetch_entries(&self, node: &Node, depth: u32, list: &mut MoveList) {
        if depth > 2
            && let Some(table) = self.shared.table
        {
            for candidate in list.iter_mut() {
                table.key(node.board.after(candidate.square, candidate.flips)).prefetch();
            }
        }
    }

    /// In small trees the evaluation costs more time than it adds to the guide.
    #[inline(always)]
    fn order_for_proof(
        &mut self,
        node: &Node,
        moves: u64,
        beta: i32,
        expect: Expect,
        list: &mut MoveList,
    ) -> Searched<()> {
        let Parameters { guide_alone, guide_alone_failing, guide_doubling, .. } = self.parameters;
        let mut guided = GuidedMoves::new(node.board, probe_for(beta));
        self.ask_guide(&mut guided, moves);
        let order_matters = expect == Expect::Cut || node.empties > guide_alone_failing;
        if order_matters {
            self.foresee(&mut guided)?;
        }
        for &GuidedMove { square, flips, cost } in &guided.moves {
            let priority = -cost.steps() * guide_doubling / Cost::DOUBLING;
            let mut candidate = Candidate { square, flips, priority };
            if order_matters && node.empties > guide_alone {
                candidate.priority += self.preview_priority(node, candidate, node.empties, beta)?;
            }
            list.push(candidate);
        }
        Ok(())
    }

    /// A move's previewed value, traded against the replies that it leaves.
    #[inline(always)]
    fn preview_priority(
        &mut self,
        node: &Node,
        candidate: Candidate,
        depth: u32,
        beta: i32,
    ) -> Searched<i32> {
        let trade_off = TradeOff::new(self.is_proof(node, depth), &self.parameters);
        let replies = self.cpu.moves(node.board.after(candidate.square, candidate.flips));
        let surplus = -self.preview(node, candidate, trade_off.preview_depth(depth), beta)? - beta;
        Ok(trade_off.priority(surplus, replies))
    }

    /// Lists the moves by their likely value alone.
    #[inline(always)]
    pub fn order_principal(
        &mut self,
        node: &Node,
        choice: Choice,
        depth: u32,
        list: &mut MoveList,
    ) -> Searched<()> {
        let outer = self.spend_on(Cause::Ordering);
        self.list_ranked(node, choice, 0, list);
        if depth > 1 && list.len() > 1 {
            let trade_off = TradeOff::new(self.is_proof(node, depth), &self.parameters);
            let shallow = trade_off.preview_depth(depth);
            let is_selective = self.certainty != Certainty::Proved && depth < node.empties;
            for candidate in list.iter_mut() {
                candidate.priority =
                    if is_selective && -candidate.priority > self.parameters.preview_loss {
                        AFTER_PREVIEWS + candidate.priority
                    } else {
                        -self.preview(node, *candidate, shallow, -INFINITY)?
                    };
            }
        }
        self.switch_to(outer);
        Ok(())
    }

    /// The value at depth `shallow` after a move of `node`, which has `beta` to reach.
    #[inline(always)]
    fn preview(
        &mut self,
        node: &Node,
        candidate: Candidate,
        shallow: u32,
        beta: i32,
    ) -> Searched<i32> {
        self.nodes += 1;
        if shallow == 0 {
            return Ok(self.leaf_after(node, candidate.square, candidate.flips));
        }
        enter!(self.cpu, {
            let child = &node.after(candidate.square, candidate.flips);
            let hopeless = self.parameters.preview_hopeless - beta;
            let window = Window { alpha: -INFINITY, beta: hopeless.min(INFINITY) };
            let certainty = self.certainty;
            if self.shared.probcut {
                self.certainty = Certainty::Low;
            }
            let value = self.principal(child, shallow, window, &mut Variation::default());
            self.certainty = certainty;
            value
        })
    }
}
