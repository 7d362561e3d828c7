//! The last five empty squares: a function for each count, and an order that plays no move.

use std::hint::select_unpredictable as select;

use super::{NO_MARGIN, Parity, stability_bound};
use crate::cpu::enter;
use crate::games::othello::{Board, Kernels, Square, last_flips, neighbours};

pub const MAX_EMPTIES: u32 = 5;

/// The squares that touch a corner.
const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

/// A null-window question about one board.
#[derive(Clone, Copy)]
pub struct Question {
    pub board: Board,
    pub parity: Parity,
    pub probe: i32,
}

impl Question {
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

    /// The move to try next: one on a `lone` square, in an odd quadrant, and not beside a corner,
    /// with the earlier wishes counting more.
    #[inline(always)]
    fn likeliest(self, moves: u64, lone: u64) -> Square {
        let prefer = |set: u64, wish: u64| select(set & wish != 0, set & wish, set);
        Square::first(prefer(prefer(prefer(moves, lone), self.parity.0), !BESIDE_CORNERS))
    }
}

/// `moves` are those of the question's board.
#[inline(always)]
pub fn solve(cpu: impl Kernels, question: Question, moves: u64, nodes: &mut u64) -> i32 {
    enter!(cpu, {
        // A count in a register is cheaper than one behind a reference.
        let mut count = 0;
        let margin = match question.board.empties() {
            5 => solve_5(cpu, question, Some(moves), &mut count),
            _ => solve_below_5(cpu, question, &mut count),
        };
        *nodes += count;
        margin
    })
}

/// Only the principal variation comes here.
#[inline(always)]
fn solve_below_5(cpu: impl Kernels, question: Question, nodes: &mut u64) -> i32 {
    let board = question.board;
    let (margin, count) = enter!(cpu, {
        let mut count = 0;
        let margin = match board.empties() {
            4 => solve_4(cpu, question, None, &mut count),
            3 => solve_3(cpu, question, None, &mut count),
            2 => solve_2(cpu, question, &mut count),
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
            mut question: Question,
            moves: Option<u64>,
            nodes: &mut u64,
        ) -> i32 {
            if let Some(cap) = stability_bound(question.board, $empties, question.probe) {
                return cap;
            }
            let (mut moves, mut sign) = (moves.unwrap_or(cpu.moves(question.board)), 1);
            if moves == 0 {
                (question, sign) = (question.after_pass(), -1);
                moves = cpu.moves(question.board);
                if moves == 0 {
                    return -question.board.final_margin();
                }
                *nodes += 1;
            }
            let lone = !neighbours(question.board.empty());
            let mut best = NO_MARGIN;
            loop {
                let square = question.likeliest(moves, lone);
                moves ^= square.bit();
                *nodes += 1;
                let reply = question.after(square, cpu.flips(question.board, square));
                best = best.max(-$next(cpu, reply, $($moves,)? nodes));
                // One branch for both, since neither can be predicted.
                if (best > question.probe) | (moves == 0) {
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
fn solve_2(cpu: impl Kernels, question: Question, nodes: &mut u64) -> i32 {
    let best = best_of_2(cpu, question, nodes);
    if best != NO_MARGIN {
        return best;
    }
    let reply = best_of_2(cpu, question.after_pass(), nodes);
    *nodes += u64::from(reply != NO_MARGIN);
    select(reply == NO_MARGIN, question.board.final_margin(), -reply)
}

/// [`NO_MARGIN`] if the mover can play on neither square.
#[inline(always)]
fn best_of_2(cpu: impl Kernels, Question { board, probe, .. }: Question, nodes: &mut u64) -> i32 {
    let empty = board.empty();
    let (first, second) = (Square::first(empty), Square::first(empty & (empty - 1)));
    let (first_flips, second_flips) = (cpu.flips(board, first), cpu.flips(board, second));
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
