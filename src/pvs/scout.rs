//! The null-window search, where nearly all midgame nodes are spent.
//!
//! Each function answers "is the value at least `beta`?" with a bound: a lower one if it is, an
//! upper one if it is not. A position is counted by the function that moves into it.

use super::INFINITY;
use super::endgame::{self, stability_bound};
use super::eval::EvalKernels;
use super::move_list::{Candidate, MoveList};
use super::pruning::Choice;
use super::searcher::{Expect, Node, Searched, Searcher};
use super::table::{Effort, TableEntry};
use crate::cpu::enter;
use crate::games::othello::{Board, Square, squares};
use crate::search::{DISC, ShortCut, WIN};

/// The best of the moves searched so far.
#[derive(Clone, Copy)]
pub struct Best {
    pub value: i32,
    pub candidate: Candidate,
}

impl Best {
    pub const NONE: Self = Self { value: -INFINITY, candidate: Candidate::NONE };

    #[inline(always)]
    pub fn consider(&mut self, value: i32, candidate: Candidate) {
        if value > self.value {
            *self = Self { value, candidate };
        }
    }

    /// Makes an upper bound cover moves that were pruned at `value`.
    #[inline(always)]
    pub fn at_least(self, value: i32) -> Self {
        Self { value: self.value.max(value), ..self }
    }
}

impl<K: EvalKernels> Searcher<'_, K> {
    #[inline(always)]
    pub fn scout(&mut self, node: &Node, depth: u32, beta: i32, expect: Expect) -> Searched<i32> {
        if depth == node.empties && depth <= self.bare_empties() {
            return self.solve(node.board, beta);
        }
        match depth {
            0 => Ok(enter!(self.cpu, Leaf, self.leaf(node))),
            1 => Ok(enter!(self.cpu, Frontier, self.frontier(node, beta))),
            _ => enter!(self.cpu, Interior, self.interior(node, depth, beta, expect)),
        }
    }

    /// Plays a move of `node`, which has `depth` to go, and scouts the reply.
    #[inline(always)]
    pub fn scout_move(
        &mut self,
        node: &Node,
        candidate: Candidate,
        depth: u32,
        beta: i32,
        expect: Expect,
    ) -> Searched<i32> {
        let Candidate { square, flips, .. } = candidate;
        self.nodes += 1;
        if depth == node.empties && depth - 1 <= self.bare_empties() {
            return Ok(-self.solve(node.board.after(square, flips), 1 - beta)?);
        }
        if depth > 2
            && let Some(table) = self.shared.table
        {
            table.key(node.board.after(square, flips)).prefetch();
        }
        Ok(-self.scout(&node.after(square, flips), depth - 1, 1 - beta, expect.of_child())?)
    }

    /// The value at depth 0.
    #[inline(always)]
    pub fn leaf(&mut self, node: &Node) -> i32 {
        match self.cpu.moves(node.board) {
            0 => self.leaf_without_moves(node.board),
            moves => self.estimate(node, moves).value,
        }
    }

    /// The value at depth 0 after a move, for the opponent.
    #[inline(always)]
    pub fn leaf_after(&mut self, node: &Node, square: Square, flips: u64) -> i32 {
        let board = node.board.after(square, flips);
        if let Some(known) = self.shared.estimates.get(board) {
            return known.value;
        }
        match self.cpu.moves(board) {
            0 => self.leaf_without_moves(board),
            moves => self.evaluate(board, &node.views.after(square, flips).own, moves).value,
        }
    }

    #[cold]
    fn leaf_without_moves(&mut self, board: Board) -> i32 {
        let passed = board.after_pass();
        match passed.moves() {
            0 => board.final_margin() * DISC,
            moves => {
                self.nodes += 1;
                -self.estimate(&Node::new(passed), moves).value
            }
        }
    }

    /// For a side with no move: the final margin, or a search after the pass.
    #[cold]
    fn scout_pass(&mut self, node: &Node, depth: u32, beta: i32, expect: Expect) -> Searched<i32> {
        if self.cpu.moves(node.board.after_pass()) == 0 {
            return Ok(node.board.final_margin() * DISC);
        }
        self.nodes += 1;
        Ok(-self.scout(&node.after_pass(), depth, 1 - beta, expect.of_child())?)
    }

    /// Depth 1, where a table look-up would cost more than it saves.
    #[inline(always)]
    fn frontier(&mut self, node: &Node, beta: i32) -> i32 {
        let moves = self.cpu.moves(node.board);
        if moves == 0 {
            // A search of depth 1 never polls, so nothing interrupts it.
            return self.scout_pass(node, 1, beta, Expect::All).unwrap_or(-INFINITY);
        }
        let estimate = self.selective_estimate(node, moves);
        if let Some(estimate) = estimate
            && let Some(bound) = self.static_cut(node, estimate, 1, beta, 100)
        {
            return bound;
        }

        let smoothing = self.smoothing(node, estimate, 1);
        let needed = smoothing.needed_for(beta);
        let choice =
            Choice { pruning: self.pruning(node, estimate, 1, needed), ..Choice::of_all(moves) };
        let mut list = MoveList::new();
        self.list_ranked(node, choice, 0, &mut list);
        let mut best = list.pruned_value;
        while best < needed
            && let Some(Candidate { square, flips, .. }) = list.take_best()
        {
            self.nodes += 1;
            best = best.max(-self.leaf_after(node, square, flips));
        }
        smoothing.apply(best)
    }

    #[inline(always)]
    fn interior(&mut self, node: &Node, depth: u32, beta: i32, expect: Expect) -> Searched<i32> {
        self.poll_before(depth)?;
        if beta > WIN || beta <= -WIN {
            return Ok(beta.clamp(-WIN, WIN));
        }
        let moves = self.cpu.moves(node.board);
        if moves == 0 {
            return self.scout_pass(node, depth, beta, expect);
        }

        // 1. To the end of the game, values are even margins, and stable discs may cap them.
        let solving = depth == node.empties;
        let beta = if solving { (endgame::probe_for(beta) + 1) * DISC } else { beta };
        if solving && let Some(cap) = stability_bound(node.board, node.empties, beta / DISC - 1) {
            return Ok(cap * DISC);
        }

        // The static value for ProbCut is found while the table's line is on its way from memory.
        let estimate = self.selective_estimate(node, moves);

        // 2. The table may know the answer, or at least a good move.
        let effort = Effort::new(depth, self.certainty);
        let table = self.shared.table.map(|table| (table, table.key(node.board)));
        let mut hint = None;
        self.counts[ShortCut::Table].tries += u64::from(table.is_some());
        if let Some((entry, holds)) = table.and_then(|(table, key)| table.probe(key, effort)) {
            if holds && let Some(value) = entry.settles(beta) {
                self.counts[ShortCut::Table].hits += 1;
                return Ok(value);
            }
            // A shallow search's best move is seldom the one with the smallest proof.
            let trusted = !self.is_proof(node, depth) || entry.effort.depth() == depth;
            hint = entry.best.filter(|square| trusted && moves & square.bit() != 0);
        }

        // 3. So may the entry of a child, or a shallow search.
        if depth >= self.parameters.look_ahead_depth
            && let Some(value) = self.transposition_cutoff(node, moves, depth, beta)
        {
            return Ok(value);
        }
        if let Some(estimate) = estimate {
            let bound = self.probcut(node, estimate, depth, beta)?;
            self.counts[ShortCut::Probcut].record(bound.is_some());
            if let Some(value) = bound {
                return Ok(value);
            }
        }

        // 4. The static value has a share in the result, and rules out the worst moves.
        let smoothing = self.smoothing(node, estimate, depth);
        let needed = smoothing.needed_for(beta);
        let pruning = self.pruning(node, estimate, depth, needed);
        let choice = Choice { pruning, ..Choice::of_all(moves) };

        // 5. The moves are searched, by several threads if some are idle and none is likely to cut.
        let best = if self.should_split(node, depth, expect, 0) && moves.count_ones() > 1 {
            self.split_at_once(node, choice, hint, depth, needed)?
        } else {
            self.scout_in_order(node, choice, hint, depth, needed, expect)?
        };
        let value = smoothing.apply(best.value);
        if let Some((table, key)) = table {
            table.store(key, TableEntry::new(value, beta - 1, beta, effort, best.candidate.square));
        }
        Ok(value)
    }

    /// The table's move goes first: if it cuts, the others need no ordering.
    #[inline(always)]
    fn scout_in_order(
        &mut self,
        node: &Node,
        choice: Choice,
        hint: Option<Square>,
        depth: u32,
        beta: i32,
        expect: Expect,
    ) -> Searched<Best> {
        let mut best = Best::NONE;
        if let Some(square) = hint {
            let candidate = Candidate::new(self.cpu, node.board, square);
            best.consider(self.scout_move(node, candidate, depth, beta, expect)?, candidate);
        }
        let mut searched = usize::from(hint.is_some());
        if best.value < beta {
            let mut list = MoveList::new();
            self.order(node, choice.without(hint), depth, beta, expect, &mut list)?;
            let pruned_value = list.pruned_value;
            searched += list.len();
            best = self.scout_moves(node, &mut list, depth, beta, expect, best)?;
            best = best.at_least(pruned_value);
            searched -= list.len();
        }
        if best.value >= beta {
            self.counts[ShortCut::FirstMove].record(searched == 1);
        }
        Ok(best)
    }

    /// Scouts moves until one reaches `beta`. Those that were not searched stay in the list.
    #[inline(always)]
    pub fn scout_moves(
        &mut self,
        node: &Node,
        list: &mut MoveList,
        depth: u32,
        beta: i32,
        expect: Expect,
        mut best: Best,
    ) -> Searched<Best> {
        let mut failed = u32::from(best.value > -INFINITY);
        loop {
            if list.len() > 1 && self.should_split(node, depth, expect, failed) {
                return self.split(node, list, depth, beta, best);
            }
            let Some(candidate) = list.take_best() else { return Ok(best) };
            let expect = if failed == 0 { expect } else { Expect::All };
            let value = self.scout_move(node, candidate, depth, beta, expect)?;
            best.consider(value, candidate);
            if value >= beta {
                return Ok(best);
            }
            failed += 1;
        }
    }

    /// A value of at least `beta`, if the table already holds one for some move.
    #[inline(always)]
    fn transposition_cutoff(
        &mut self,
        node: &Node,
        moves: u64,
        depth: u32,
        beta: i32,
    ) -> Option<i32> {
        let table = self.shared.table?;
        if depth == node.empties && depth - 1 <= self.bare_empties() {
            return None;
        }
        let mut keys = arrayvec::ArrayVec::<_, 64>::new();
        for square in squares(moves) {
            let key = table.key(node.board.after(square, self.cpu.flips(node.board, square)));
            key.prefetch();
            keys.push(key);
        }
        let effort = Effort::new(depth - 1, self.certainty);
        for &key in &keys {
            if let Some((entry, true)) = table.probe(key, effort)
                && -entry.upper >= beta
            {
                self.nodes += 1;
                self.counts[ShortCut::Table].hits += 1;
                return Some(-entry.upper);
            }
        }
        None
    }
}
