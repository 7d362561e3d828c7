//! The full-window search along the principal variation.
//!
//! The table only suggests moves here, so that every line is whole.

use super::eval::EvalKernels;
use super::ordering::{Candidate, MoveList};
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

impl<K: EvalKernels> Searcher<'_, K> {
    /// Searches the `allowed` squares, or the forced pass. `line` changes only when a move beats
    /// alpha, and its first move is tried first.
    pub fn principal(
        &mut self,
        node: &Node,
        allowed: u64,
        depth: u32,
        window: Window,
        line: &mut Variation,
    ) -> Searched<i32> {
        enter!(self.cpu, {
            if depth == 0 {
                return Ok(self.leaf(node));
            }
            self.poll()?;
            let moves = self.cpu.moves(node.board);
            if moves == 0 {
                return self.principal_pass(node, depth, window, line);
            }

            let effort = Effort::new(depth, self.certainty);
            let table = self.shared.table.map(|table| (table, table.key(node.board)));
            let stored = table.and_then(|(table, key)| table.probe(key, effort)?.0.best);
            let hint = (line.moves.first().and_then(|first| first.square()))
                .or(stored)
                .filter(|square| moves & allowed & square.bit() != 0);

            let best = self.principal_moves(node, moves & allowed, hint, depth, window, line)?;
            let searched_all = moves & !allowed == 0;
            if searched_all && let Some((table, key)) = table {
                let Window { alpha, beta } = window;
                table.store(
                    key,
                    TableEntry::new(best.value, alpha, beta, effort, best.candidate.square),
                );
            }
            Ok(best.value)
        })
    }

    #[inline(always)]
    fn principal_moves(
        &mut self,
        node: &Node,
        moves: u64,
        hint: Option<Square>,
        depth: u32,
        mut window: Window,
        line: &mut Variation,
    ) -> Searched<Best> {
        let mut list = MoveList::new();
        let mut next = hint.map(|square| Candidate::new(self.cpu, node.board, square));
        if next.is_none() {
            self.order_principal(node, moves, depth, &mut list)?;
            next = list.take_best();
        }
        let mut unordered = hint.map_or(0, |square| moves ^ square.bit());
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
                let others = moves ^ candidate.square.bit();
                speculation = self.begin_speculation(node, others, depth, window);
            }
            let searched =
                self.principal(&child, u64::MAX, depth - 1, window.of_child(), &mut rest);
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
                self.order(
                    node,
                    std::mem::take(&mut unordered),
                    depth,
                    beta,
                    Expect::All,
                    &mut list,
                )?;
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
        let value =
            -self.principal(&node.after_pass(), u64::MAX, depth, window.of_child(), &mut rest)?;
        if value > window.alpha {
            line.set(value, window.beta, Move::Pass, &rest.moves);
        }
        Ok(value)
    }
}
