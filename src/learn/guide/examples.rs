//! Positions from the solver's proofs, with what each of their moves costs.
//!
//! A proof has one move of the prover for every move of the defender. A walk follows the prover's
//! first choice and a random share of the defences, so it meets positions as often as the solver.

use arrayvec::ArrayVec;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::games::othello::{Board, Square, squares};
use crate::pvs::Pvs;
use crate::pvs::guide::EMPTIES;
use crate::random::Rng;

pub const MAX_MOVES: usize = *EMPTIES.end() as usize;
const DEFENCES_FOLLOWED: f64 = 0.2;
/// How often the prover plays a random move, since foresight also asks about those not chosen.
const RANDOM_MOVE_CHANCE: f64 = 0.06;
/// Each further empty square doubles an example's cost, so from here on it halves their number.
const ALWAYS_KEPT: u32 = 12;

/// A position whose mover wants a margin above `probe`.
#[derive(Clone)]
pub struct Example {
    pub board: Board,
    pub probe: i32,
    /// The moves that prove it.
    proofs: u64,
    /// The nodes of each move, in the order of their squares.
    nodes: ArrayVec<u32, MAX_MOVES>,
}

/// The search of one move.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub square: Square,
    pub proves: bool,
    pub nodes: u32,
}

impl Example {
    pub fn attempts(&self) -> impl Iterator<Item = Attempt> {
        let attempt = |(square, &nodes): (Square, &u32)| Attempt {
            square,
            proves: self.proofs & square.bit() != 0,
            nodes,
        };
        squares(self.board.moves()).zip(&self.nodes).map(attempt)
    }

    /// Few positions with many empty squares are kept, so each of those counts for more.
    #[inline(always)]
    pub fn weight(&self) -> f32 {
        share_kept(self.board.empties()).recip().sqrt()
    }
}

/// The share of the positions with so many empty squares that become examples.
#[inline(always)]
fn share_kept(empties: u32) -> f32 {
    1.0 / (1 << empties.saturating_sub(ALWAYS_KEPT)) as f32
}

pub struct Walk<'a> {
    pub pvs: &'a mut Pvs,
    pub rng: Rng,
    pub examples: Vec<Example>,
}

impl Walk<'_> {
    /// The mover is thought to reach a margin above `probe`.
    pub fn prove(&mut self, board: Board, probe: i32) {
        let empties = board.empties();
        if empties < *EMPTIES.start() || board.is_over() {
            return;
        }
        let Some(choice) = self.pvs.first_choice(board, probe) else {
            return self.defend(board.after_pass(), -probe);
        };
        let has_choice = board.moves() != choice.bit();
        if has_choice
            && EMPTIES.contains(&empties)
            && self.rng.random_bool(share_kept(empties).into())
        {
            let example = self.solve_moves(board, probe);
            let fails = example.proofs == 0;
            self.examples.push(example);
            if fails {
                return self.defend(board, probe);
            }
        }
        let random_move = squares(board.moves()).choose(&mut self.rng).unwrap_or(choice);
        let choice = if self.rng.random_bool(RANDOM_MOVE_CHANCE) { random_move } else { choice };
        self.defend(board.play(choice), -probe);
    }

    /// The mover is thought to stay below `probe`.
    pub fn defend(&mut self, board: Board, probe: i32) {
        if board.moves() == 0 {
            return self.prove(board.after_pass(), -probe);
        }
        for square in squares(board.moves()) {
            if self.rng.random_bool(DEFENCES_FOLLOWED) {
                self.prove(board.play(square), -probe);
            }
        }
    }

    fn solve_moves(&mut self, board: Board, probe: i32) -> Example {
        let mut example = Example { board, probe, proofs: 0, nodes: ArrayVec::new() };
        for square in squares(board.moves()) {
            let reply = self.pvs.try_probe(board.play(square), -probe);
            if !reply.is_above {
                example.proofs |= square.bit();
            }
            example.nodes.push(reply.nodes.try_into().unwrap_or(u32::MAX));
        }
        example
    }
}
