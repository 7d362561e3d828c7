//! The solver for the last empty squares. It is a null-window search without the evaluation and the
//! shared table, which would cost more here than they save.
//!
//! It works in discs. Final margins are even, so an odd `probe` asks on which side of it the margin
//! lies, and the opponent's probe is `-probe`. Results are bounds, as in any null-window search.

mod cache;
mod children;
mod last;

pub use cache::Cache;
use cache::Key;
use children::{Child, Children};
use last::SolverNode;

use super::eval::EvalKernels;
use super::searcher::{Searched, Searcher};
use crate::cpu::enter;
use crate::games::othello::{Board, Square, quadrant, stable_discs};
use crate::search::{Cause, DISC, ShortCut};

/// With more empty squares, ordering by the guide saves more than it costs.
pub const MAX_EMPTIES: u32 = 11;

/// A number below any margin.
const NO_MARGIN: i32 = -65;

/// The probe that asks whether the value, in hundredths, is at least `beta`.
#[inline(always)]
pub fn probe_for(beta: i32) -> i32 {
    (beta - 1).div_euclid(2 * DISC) * 2 + 1
}

/// An upper bound below `probe`, if the opponent has enough stable discs for one.
#[inline(always)]
pub fn stability_bound(board: Board, empties: u32, probe: i32) -> Option<i32> {
    let best_margin = |lost: u64| 64 - 2 * lost.count_ones() as i32;
    // With many squares to fill, few of the opponent's discs are stable yet.
    if best_margin(board.other) + 2 * empties as i32 + 6 > probe {
        return None;
    }
    let bound = best_margin(stable_discs(board.other, board.own));
    (bound < probe).then_some(bound)
}

/// The squares whose quadrant has an odd number of empty ones. Playing there tends to keep the
/// quadrant's last move.
#[derive(Clone, Copy)]
pub struct Parity(u64);

impl Parity {
    #[inline(always)]
    fn of(board: Board) -> Self {
        let odd = |corner: u32| {
            let quadrant = quadrant(Square::first(1 << corner));
            quadrant * u64::from((board.empty() & quadrant).count_ones() % 2)
        };
        Self(odd(0) | odd(7) | odd(56) | odd(63))
    }

    #[inline(always)]
    fn after(self, square: Square) -> Self {
        Self(self.0 ^ quadrant(square))
    }
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// A null-window search to the end, for a board with at most [`MAX_EMPTIES`] empty squares.
    #[inline(always)]
    pub fn solve(&mut self, board: Board, beta: i32) -> Searched<i32> {
        self.poll()?;
        let node = SolverNode { board, parity: Parity::of(board), probe: probe_for(beta) };
        if node.probe.abs() > 64 {
            return Ok(node.probe.clamp(-64, 64) * DISC);
        }
        let outer = self.spend_on(Cause::Solver);
        let key = self.memory.cache.key(board, board.empties());
        let margin = self.solve_node(node, self.cpu.moves(board), key);
        self.switch_to(outer);
        Ok(margin * DISC)
    }

    #[inline(always)]
    fn solve_node(&mut self, node: SolverNode, moves: u64, key: Key) -> i32 {
        if node.board.empties() <= last::MAX_EMPTIES {
            return last::solve(self.cpu, node, moves, &mut self.nodes);
        }
        enter!(self.cpu, self.solve_ordered(node, moves, key))
    }

    #[inline(always)]
    fn solve_ordered(&mut self, node: SolverNode, moves: u64, key: Key) -> i32 {
        let SolverNode { board, probe, .. } = node;
        if moves == 0 {
            let replies = self.cpu.moves(board.after_pass());
            if replies == 0 {
                return board.final_margin();
            }
            self.nodes += 1;
            let key = self.memory.cache.key(board.after_pass(), board.empties());
            return -self.solve_node(node.after_pass(), replies, key);
        }
        if let Some(bound) = stability_bound(board, board.empties(), probe) {
            return bound;
        }
        let cached = self.shared.table.is_some();
        self.counts[ShortCut::Table].tries += u64::from(cached);
        if cached && let Some(margin) = self.memory.cache.cutoff(key, probe) {
            self.counts[ShortCut::Table].hits += 1;
            return margin;
        }

        let mut children = Children::new();
        children.list(self.cpu, node, moves, &self.memory.cache, &self.parameters);
        if cached
            && board.empties() - 1 > last::MAX_EMPTIES
            && let Some(margin) = children.known_proof(&self.memory.cache, probe)
        {
            self.nodes += 1;
            self.counts[ShortCut::Table].hits += 1;
            return margin;
        }
        let mut best = NO_MARGIN;
        loop {
            let Child { square, flips, replies, cache_key } = children.current();
            self.nodes += 1;
            best = best.max(-self.solve_node(node.after(square, flips), replies, cache_key));
            if best > probe || !children.advance() {
                break;
            }
        }
        if cached {
            self.memory.cache.store(key, probe, best);
        }
        best
    }
}
