//! The full-window search along the principal variation.
//!
//! The table only suggests moves here, so that every line is whole.

use super::eval::{Estimate, EvalKernels};
use super::move_list::{Candidate, MoveList};
use super::pruning::Choice;
use super::scout::Best;
use super::searcher::{Expect, Node, Searched, Searcher};
use super::table::{Effort, TableEntry};
use crate::cpu::enter;
use crate::games::othello::{Move, Square};
use crate::search::{Cause, DISC};

/// The best line so far. It stays usable when its search is interrupted.
#[derive(Clone, Default)]
pub struct Variation {
    pub value: i32,
    /// Whether the first move may be worth more than `value`.
    pub is_bound: bool,
    pub moves: Vec<Move>,
    /// The nodes of the whole search when the first move got its value.
    pub found_at: u64,
}

impl Variation {
    /// A `value` that reaches `beta` is only a bound.
    fn set(&mut self, value: i32, beta: i32, first: Move, rest: &[Move]) {
        self.value = value;
        self.is_bound = value >= beta;
        self.moves.clear();
        self.moves.push(first);
        self.moves.extend(rest);
    }
}

/// Values strictly between the two are wanted exactly. Outside, a bound will do.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    fn of_child(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The moves of a node on the principal variation.
#[derive(Clone, Copy)]
struct PrincipalMoves {
    legal: u64,
    wanted: u64,
    /// The one to try first.
    hint: Option<Square>,
    /// The static value, if moves may be pruned by it.
    estimate: Option<Estimate>,
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Searches the `allowed` squares of the root, or its forced pass. `line` changes only when a
    /// move beats alpha, and its first move is tried first.
    ///
    /// The root prunes no move and is not smoothed, so a line's value is that of its first move.
    pub fn search_root(
        &mut self,
        root: &Node,
        allowed: u64,
        depth: u32,
        window: Window,
        line: &mut Variation,
    ) -> Searched<i32> {
        self.principal_node(root, Some(allowed), depth, window, line)
    }

    /// The same for any other node.
    #[inline(always)]
    pub fn principal(
        &mut self,
        node: &Node,
        depth: u32,
        window: Window,
        line: &mut Variation,
    ) -> Searched<i32> {
        self.principal_node(node, None, depth, window, line)
    }

    fn principal_node(
        &mut self,
        node: &Node,
        root_moves: Option<u64>,
        depth: u32,
        window: Window,
        line: &mut Variation,
    ) -> Searched<i32> {
        enter!(self.cpu, {
            if depth == 0 {
                return Ok(self.leaf(node));
            }
            self.poll()?;
            let legal = self.cpu.moves(node.board);
            if legal == 0 {
                return self.principal_pass(node, depth, window, line);
            }

            let wanted = legal & root_moves.unwrap_or(legal);
            let effort = Effort::new(depth, self.certainty);
            let table = self.shared.table.map(|table| (table, table.key(node.board)));
            let stored = table.and_then(|(table, key)| table.probe(key, effort)?.0.best);
            let hint = (line.moves.first().and_then(|first| first.square()))
                .or(stored)
                .filter(|square| wanted & square.bit() != 0);

            let estimate =
                if root_moves.is_some() { None } else { self.selective_estimate(node, legal) };
            let smoothing = self.smoothing(node, estimate, depth);
            let moves = PrincipalMoves { legal, wanted, hint, estimate };
            let best =
                self.principal_moves(node, moves, depth, smoothing.window_of_moves(window), line)?;
            let value = smoothing.apply(best.value);
            if wanted == legal
                && let Some((table, key)) = table
            {
                let Window { alpha, beta } = window;
                table
                    .store(key, TableEntry::new(value, alpha, beta, effort, best.candidate.square));
            }
            Ok(value)
        })
    }

    #[inline(always)]
    fn principal_moves(
        &mut self,
        node: &Node,
        moves: PrincipalMoves,
        depth: u32,
        mut window: Window,
        line: &mut Variation,
    ) -> Searched<Best> {
        let PrincipalMoves { legal, wanted, hint, estimate } = moves;
        let mut list = MoveList::new();
        let mut next = hint.map(|square| Candidate::new(self.cpu, node.board, square));
        if next.is_none() {
            let choice = Choice { wanted, ..Choice::of_all(legal) };
            self.order_principal(node, choice, depth, &mut list)?;
            next = list.take_best();
        }
        let mut unordered = hint.map_or(0, |square| wanted ^ square.bit());
        let mut best = Best::NONE;
        let mut cause = Cause::Principal;
        while let Some(candidate) = next.take() {
            // The first move gets the full window, as does one that a scout showed to be better.
            let child = node.after(candidate.square, candidate.flips);
            let mut rest = Variation::default();
            let outer = self.spend_on(cause);
            self.nodes += 1;
            let mut speculation = None;
            if cause == Cause::Principal && self.is_worth_sharing(node, depth) {
                let others = wanted ^ candidate.square.bit();
                speculation = self.begin_speculation(node, others, depth, window);
            }
            let searched = self.principal(&child, depth - 1, window.of_child(), &mut rest);
            if let Some(speculation) = speculation {
                self.end_speculation(speculation, &mut unordered, &mut list);
            }
            if searched.is_err() && cause == Cause::Research {
                // Its value is not known, but its scout has shown that it is the best so far.
                let bound = window.alpha + 1;
                line.set(bound, bound, Move::Place(candidate.square), &[]);
            }
            let value = -searched?;
            self.switch_to(outer);
            best.consider(value, candidate);
            if value > window.alpha {
                window.alpha = value;
                line.set(value, window.beta, Move::Place(candidate.square), &rest.moves);
                line.found_at = self.total_nodes();
            }
            if value >= window.beta {
                break;
            }

            let beta = window.alpha + 1;
            if unordered != 0 {
                let pruning = self.pruning(node, estimate, depth, beta);
                let choice = Choice { legal, wanted: std::mem::take(&mut unordered), pruning };
                self.order(node, choice, depth, beta, Expect::All, &mut list)?;
                best = best.at_least(list.pruned_value);
            }
            // A leaf's value is exact whatever the window, so scouting it would be a waste.
            if depth == 1 {
                next = list.take_best();
                continue;
            }
            self.spend_on(Cause::Scout);
            let scouted = self.scout_moves(node, &mut list, depth, beta, Expect::All, best)?;
            self.switch_to(outer);
            if scouted.value < beta {
                return Ok(scouted);
            }
            if scouted.value >= window.beta {
                line.set(scouted.value, window.beta, Move::Place(scouted.candidate.square), &[]);
                return Ok(scouted);
            }
            next = Some(scouted.candidate);
            cause = Cause::Research;
        }
        Ok(best)
    }

    fn principal_pass(
        &mut self,
        node: &Node,
        depth: u32,
        window: Window,
        line: &mut Variation,
    ) -> Searched<i32> {
        if node.board.is_over() {
            return Ok(node.board.final_margin() * DISC);
        }
        self.nodes += 1;
        let mut rest = Variation::default();
        let value = -self.principal(&node.after_pass(), depth, window.of_child(), &mut rest)?;
        if value > window.alpha {
            line.set(value, window.beta, Move::Pass, &rest.moves);
        }
        Ok(value)
    }
}
