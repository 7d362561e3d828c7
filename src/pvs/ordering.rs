//! Move ordering above the bare endgame solver. The more depth is left, the more it may cost.
//!
//! A *preview* is a move's static value or a shallow search of it, made only to order the moves.

use arrayvec::ArrayVec;

use super::INFINITY;
use super::endgame::probe_for;
use super::eval::EvalKernels;
use super::foresight::{GuidedMove, GuidedMoves};
use super::guide::Cost;
use super::principal::{Variation, Window};
use super::probcut::Certainty;
use super::searcher::{Expect, Node, Searched, Searcher};
use crate::cpu::enter;
use crate::games::othello::{Board, CORNERS, Kernels, Square, squares};
use crate::search::{Cause, DISC, Parameters};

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
    fn at(node: &Node, depth: u32, parameters: &Parameters) -> Self {
        if depth == node.empties {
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
        discounted - self.doubling_cost * DOUBLINGS[weighted_mobility(replies) as usize] / 16
    }
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub flips: u64,
    /// Higher goes first.
    pub priority: i32,
    pub square: Square,
}

impl Candidate {
    pub const NONE: Self = Self { flips: 0, priority: 0, square: Square::first(1) };
    /// A priority above any that ordering gives.
    pub const FIRST: i32 = 1 << 20;

    #[inline(always)]
    pub fn new(cpu: impl Kernels, board: Board, square: Square) -> Self {
        Self { flips: cpu.flips(board, square), priority: 0, square }
    }
}

/// Moves that wait to be searched. Most lists are left after a move or two, so none is sorted.
#[derive(Clone)]
pub struct MoveList(ArrayVec<Candidate, 64>);

impl MoveList {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate) {
        self.0.push(candidate);
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Candidate> {
        let mut best = i32::MIN;
        for (index, candidate) in self.0.iter().enumerate() {
            best = best.max(candidate.priority << 6 | index as i32);
        }
        self.0.swap_pop(best as usize % 64)
    }
}

/// How well each square has lately done against beta, by the number of empty squares.
pub struct MoveHistory([[i16; 64]; 64]);

impl Default for MoveHistory {
    fn default() -> Self {
        Self([[0; 64]; 64])
    }
}

impl MoveHistory {
    #[inline(always)]
    fn of(&self, empties: u32, square: Square) -> i32 {
        self.0[empties as usize % 64][square.index()].into()
    }

    #[inline(always)]
    pub fn record(&mut self, empties: u32, square: Square, surplus: i32) {
        let old = self.of(empties, square);
        let new = old + ((surplus.clamp(-5 * DISC, 2 * DISC) - old) >> 2);
        self.0[empties as usize % 64][square.index()] = new as i16;
    }

    #[inline(always)]
    pub fn most_promising(&self, empties: u32, moves: u64) -> Square {
        let mut best = i32::MIN;
        for square in squares(moves) {
            best = best.max(self.of(empties, square) << 6 | square.index() as i32);
        }
        Square::first(1 << (best & 63))
    }
}

/// The opponent's freedom after a move. A corner counts double.
#[inline(always)]
fn weighted_mobility(moves: u64) -> i32 {
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Lists `moves`, with priority to those that are likely to reach `beta` in few nodes.
    #[inline(always)]
    pub fn order(
        &mut self,
        node: &Node,
        moves: u64,
        depth: u32,
        beta: i32,
        expect: Expect,
        list: &mut MoveList,
    ) -> Searched<()> {
        if depth <= self.parameters.history_depth || moves.count_ones() == 1 {
            self.order_by_history(node, moves, depth, expect, list);
            return Ok(());
        }
        let outer = self.spend_on(Cause::Ordering);
        if depth == node.empties {
            self.order_for_proof(node, moves, beta, expect, list)?;
        } else {
            for square in squares(moves) {
                let flips = self.cpu.flips(node.board, square);
                self.prefetch_child(node.board.after(square, flips), depth, expect);
            }
            for square in squares(moves) {
                let candidate = Candidate::new(self.cpu, node.board, square);
                let priority = self.preview_priority(node, candidate, depth, beta)?;
                list.push(Candidate { priority, ..candidate });
            }
        }
        self.switch_to(outer);
        Ok(())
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
        let trade_off = TradeOff::at(node, depth, &self.parameters);
        let replies = self.cpu.moves(node.board.after(candidate.square, candidate.flips));
        let surplus = -self.preview(node, candidate, trade_off.preview_depth(depth), beta)? - beta;
        Ok(trade_off.priority(surplus, replies))
    }

    #[inline(always)]
    pub fn order_by_history(
        &self,
        node: &Node,
        moves: u64,
        depth: u32,
        expect: Expect,
        list: &mut MoveList,
    ) {
        for square in squares(moves) {
            let mut candidate = Candidate::new(self.cpu, node.board, square);
            let board = node.board.after(square, candidate.flips);
            self.prefetch_child(board, depth, expect);
            candidate.priority = self.memory.history.of(node.empties, square)
                - self.parameters.history_reply * weighted_mobility(self.cpu.moves(board));
            list.push(candidate);
        }
    }

    /// Asks memory for what the search of a child will read, so that the waits for all children
    /// overlap. The table is far away, and is asked only if every child is likely to be searched.
    #[inline(always)]
    fn prefetch_child(&self, board: Board, depth: u32, expect: Expect) {
        self.shared.estimates.prefetch(board);
        if depth > 2
            && expect == Expect::All
            && let Some(table) = self.shared.table
        {
            table.key(board).prefetch();
        }
    }

    /// Lists `moves` by their likely value alone.
    #[inline(always)]
    pub fn order_principal(
        &mut self,
        node: &Node,
        moves: u64,
        depth: u32,
        list: &mut MoveList,
    ) -> Searched<()> {
        let outer = self.spend_on(Cause::Ordering);
        for square in squares(moves) {
            let mut candidate = Candidate::new(self.cpu, node.board, square);
            candidate.priority = if depth > 1 && moves.count_ones() > 1 {
                let shallow = TradeOff::at(node, depth, &self.parameters).preview_depth(depth);
                -self.preview(node, candidate, shallow, -INFINITY)?
            } else {
                self.memory.history.of(node.empties, square)
            };
            list.push(candidate);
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
            let value = self.principal(child, u64::MAX, shallow, window, &mut Variation::default());
            self.certainty = certainty;
            value
        })
    }
}
