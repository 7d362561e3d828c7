//! Othello for other people's networks: a plane for each player's discs, and 65 actions.

use crate::games::observation::Observe;
use crate::games::othello::{Move, Position, Square, Symmetry, squares};

/// The actions below this one are the squares.
const PASS: usize = 64;

impl Observe for Position {
    const SHAPE: &[usize] = &[2, 8, 8];
    const OBSERVATION_SIZE: usize = 128;
    const ACTIONS: usize = PASS + 1;

    fn observe(&self, seat: usize, observation: &mut [f32]) {
        let is_mover = seat == self.mover as usize;
        let board = if is_mover { self.board } else { self.board.after_pass() };
        for (plane, discs) in observation.chunks_exact_mut(64).zip([board.own, board.other]) {
            for square in squares(discs) {
                plane[square.index()] = 1.0;
            }
        }
    }

    fn action(&self, legal: Move) -> usize {
        legal.square().map_or(PASS, Square::index)
    }
}

impl Position {
    /// One of the eight rotations and reflections of the board, counted from 0. Bit 0 of `symmetry`
    /// reverses the columns, then bit 1 reverses the rows, and then bit 2 swaps rows with columns.
    /// Higher bits are not read.
    pub fn transformed(self, symmetry: usize) -> Self {
        Self { board: self.board.transformed(Symmetry::nth(symmetry)), ..self }
    }
}
