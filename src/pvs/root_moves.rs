//! The moves at the root of a search. Where the board is symmetric, moves that mirror each other
//! are one move: only the first of them is searched, and the others get its value.

use crate::games::othello::{Board, Move, Square, squares};
use crate::search::{Line, MoveSet};

pub struct RootMoves {
    board: Board,
    /// The squares that the search may choose among.
    allowed: u64,
}

impl RootMoves {
    pub fn new(board: Board, allowed: MoveSet) -> Self {
        Self { board, allowed: allowed.squares(board) }
    }

    /// The squares to search. Each is the first of its mirror images, even if only a later one is
    /// allowed, since the evaluation is not exactly symmetric.
    pub fn distinct(&self) -> u64 {
        let first_image = |square| Square::first(self.board.mirror_images(square)).bit();
        squares(self.allowed).map(first_image).fold(0, |set, bit| set | bit)
    }

    /// A line for each allowed move that the `searched` lines stand for, in their order.
    pub fn with_mirror_images(&self, searched: &[Line<Move>]) -> Vec<Line<Move>> {
        let mut lines = Vec::new();
        let mut unlisted = self.allowed;
        for line in searched {
            let Some(square) = line.moves[0].square() else { return searched.to_vec() };
            for symmetry in self.board.symmetries() {
                let image = symmetry.apply(square.bit());
                if unlisted & image != 0 {
                    unlisted ^= image;
                    let moves = line.moves.iter().map(|&played| symmetry.apply_to(played));
                    lines.push(Line { score: line.score, moves: moves.collect() });
                }
            }
        }
        lines
    }
}
