//! The last five empty squares: a function for each count, and parity as the only ordering.
//!
//! A mispredicted branch costs more here than the arithmetic that it would save, so each function
//! finds the flips of all its squares before it looks at any.

use std::hint::select_unpredictable as select;

use super::{NO_MARGIN, Parity, stability_bound};
use crate::cpu::enter;
use crate::games::othello::{Board, Kernels, Square, last_flips};

pub const MAX_EMPTIES: u32 = 5;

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

    /// The `N` empty squares, those in odd quadrants first.
    #[inline(always)]
    fn squares<const N: usize>(self) -> [Square; N] {
        let mut left = self.board.empty();
        let mut odd = left & self.parity.0;
        let mut squares = [Square::first(1); N];
        for square in &mut squares {
            *square = Square::first(select(odd != 0, odd, left));
            odd &= odd.wrapping_sub(1);
            left ^= square.bit();
        }
        squares
    }
}

#[inline(always)]
pub fn solve(cpu: impl Kernels, question: Question, nodes: &mut u64) -> i32 {
    enter!(cpu, {
        // A count in a register is cheaper than one behind a reference.
        let mut count = 0;
        let margin = match question.board.empties() {
            5 => solve_5(cpu, question, &mut count),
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
            4 => solve_4(cpu, question, &mut count),
            3 => solve_3(cpu, question, &mut count),
            2 => solve_2(cpu, question, &mut count),
            1 => solve_1(board.own, Square::first(board.empty())),
            _ => board.final_margin(),
        };
        (margin, count)
    });
    *nodes += count;
    margin
}

/// Defines the function for `$empties` squares in terms of the one for a square fewer.
macro_rules! solve_for {
    ($name:ident, $empties:literal, $next:ident) => {
        #[inline(always)]
        fn $name(cpu: impl Kernels, mut question: Question, nodes: &mut u64) -> i32 {
            if $empties >= 4
                && let Some(cap) = stability_bound(question.board, $empties, question.probe)
            {
                return cap;
            }
            let squares = question.squares::<$empties>();
            let (mut flips, mut legal, mut sign) = ([0; $empties], 0_u32, 1);
            loop {
                for index in 0..$empties {
                    flips[index] = cpu.flips(question.board, squares[index]);
                    legal |= u32::from(flips[index] != 0) << index;
                }
                if legal != 0 {
                    break;
                } else if sign < 0 {
                    return -question.board.final_margin();
                }
                (question, sign) = (question.after_pass(), -1);
            }
            *nodes += u64::from(sign < 0);
            let mut best = NO_MARGIN;
            loop {
                let index = (legal.trailing_zeros() as usize).min($empties - 1);
                legal &= legal - 1;
                *nodes += 1;
                best = best.max(-$next(cpu, question.after(squares[index], flips[index]), nodes));
                if (best > question.probe) | (legal == 0) {
                    return sign * best;
                }
            }
        }
    };
}
solve_for!(solve_5, 5, solve_4);
solve_for!(solve_4, 4, solve_3);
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
