//! The last five empty squares. Each count has a function of its own, and moves are ordered by their
//! squares alone, without being played.

use std::hint::select_unpredictable as select;

use super::{NO_MARGIN, Parity, stability_bound};
use crate::cpu::enter;
use crate::games::othello::{BESIDE_CORNERS, Board, Kernels, Square, last_flips, neighbours};

pub const MAX_EMPTIES: u32 = 5;

/// A board, and the `probe` that its margin is compared with.
#[derive(Clone, Copy)]
pub struct SolverNode {
    pub board: Board,
    pub parity: Parity,
    pub probe: i32,
}

impl SolverNode {
    #[inline(always)]
    pub fn after(self, square: Square, flips: u64) -> Self {
        Self {
            board: self.board.after(square, flips),
            parity: self.parity.after(square),
            probe: -self.probe,
        }
    }

    #[inline(always)]
    pub fn after_pass(self) -> Self {
        Self { board: self.board.after_pass(), probe: -self.probe, ..self }
    }

    /// The move to try next. First comes one on an `isolated` square, which has no empty neighbour, then
    /// one in an odd quadrant, and then one that is not beside a corner.
    #[inline(always)]
    fn next_move(self, moves: u64, isolated: u64) -> Square {
        let prefer = |set: u64, preferred: u64| select(set & preferred != 0, set & preferred, set);
        Square::first(prefer(prefer(prefer(moves, isolated), self.parity.0), !BESIDE_CORNERS))
    }
}

/// `moves` are the legal moves on the node's board.
#[inline(always)]
pub fn solve(cpu: impl Kernels, node: SolverNode, moves: u64, nodes: &mut u64) -> i32 {
    enter!(cpu, {
        // A count in a register is cheaper than one behind a reference.
        let mut count = 0;
        let margin = match node.board.empties() {
            5 => solve_5(cpu, node, Some(moves), &mut count),
            _ => solve_below_5(cpu, node, &mut count),
        };
        *nodes += count;
        margin
    })
}

/// Only the principal variation enters the solver with so few empty squares.
#[inline(always)]
fn solve_below_5(cpu: impl Kernels, node: SolverNode, nodes: &mut u64) -> i32 {
    let board = node.board;
    let (margin, count) = enter!(cpu, {
        let mut count = 0;
        let margin = match board.empties() {
            4 => solve_4(cpu, node, None, &mut count),
            3 => solve_3(cpu, node, None, &mut count),
            2 => solve_2(cpu, node, &mut count),
            1 => solve_1(board.own, Square::first(board.empty())),
            _ => board.final_margin(),
        };
        (margin, count)
    });
    *nodes += count;
    margin
}

/// Defines the function for `$empties` squares in terms of the one for a square fewer. It takes the
/// board's moves, if they are known.
macro_rules! solve_for {
    ($name:ident, $empties:literal, $next:ident $(, $moves:expr)?) => {
        #[inline(always)]
        fn $name(
            cpu: impl Kernels,
            mut node: SolverNode,
            moves: Option<u64>,
            nodes: &mut u64,
        ) -> i32 {
            if let Some(bound) = stability_bound(node.board, $empties, node.probe) {
                return bound;
            }
            let mut moves = moves.unwrap_or(cpu.moves(node.board));
            let mut sign = 1;
            if moves == 0 {
                node = node.after_pass();
                sign = -1;
                moves = cpu.moves(node.board);
                if moves == 0 {
                    return -node.board.final_margin();
                }
                *nodes += 1;
            }
            let isolated = !neighbours(node.board.empty());
            let mut best = NO_MARGIN;
            loop {
                let square = node.next_move(moves, isolated);
                moves ^= square.bit();
                *nodes += 1;
                let reply = node.after(square, cpu.flips(node.board, square));
                best = best.max(-$next(cpu, reply, $($moves,)? nodes));
                // Neither test can be predicted, so `|` makes one branch of the two.
                if (best > node.probe) | (moves == 0) {
                    return sign * best;
                }
            }
        }
    };
}
solve_for!(solve_5, 5, solve_4, None);
solve_for!(solve_4, 4, solve_3, None);
solve_for!(solve_3, 3, solve_2);

#[inline(always)]
fn solve_2(cpu: impl Kernels, node: SolverNode, nodes: &mut u64) -> i32 {
    let best = best_of_2(cpu, node, nodes);
    if best != NO_MARGIN {
        return best;
    }
    let reply = best_of_2(cpu, node.after_pass(), nodes);
    *nodes += u64::from(reply != NO_MARGIN);
    select(reply == NO_MARGIN, node.board.final_margin(), -reply)
}

/// The best margin with two empty squares, or [`NO_MARGIN`] if the mover can play on neither.
#[inline(always)]
fn best_of_2(
    cpu: impl Kernels,
    SolverNode { board, probe, .. }: SolverNode,
    nodes: &mut u64,
) -> i32 {
    let empty = board.empty();
    let first = Square::first(empty);
    let second = Square::first(empty & (empty - 1));
    let first_flips = cpu.flips(board, first);
    let second_flips = cpu.flips(board, second);
    if first_flips | second_flips == 0 {
        return NO_MARGIN;
    }
    *nodes += 1;
    let (flips, last) = select(first_flips != 0, (first_flips, second), (second_flips, first));
    let best = -solve_1(board.other ^ flips, last);
    if (best > probe) | (first_flips == 0) | (second_flips == 0) {
        return best;
    }
    *nodes += 1;
    best.max(-solve_1(board.other ^ second_flips, first))
}

/// The exact margin with one empty square. The full board is never entered.
#[inline(always)]
fn solve_1(own: u64, square: Square) -> i32 {
    let lead = 2 * own.count_ones() as i32 - 63;
    let (ours, theirs) = last_flips(own, square);
    // If neither side can play, the square goes to the winner.
    let without_us = select((theirs != 0) | (lead < 0), lead - 1 - 2 * theirs, lead + 1);
    select(ours != 0, lead + 1 + 2 * ours, without_us)
}
