//! Adding positions to a book, from games or by following its own best lines.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::{Book, Consultant, Page};
use crate::games::othello::{Board, Color, History, Move, Position, squares};
use crate::pvs::Pvs;
use crate::search::Query;
use crate::search::{DISC, Limits, Line};

/// How many of a position's best moves get the full search.
const DEEP_LINES: usize = 3;
/// The other moves are searched this deep at most.
const SHALLOW_DEPTH: u32 = 8;
/// When lines compete for growth, each ply counts as this much value given away.
const PLY_COST: i32 = DISC / 4;

impl Book {
    /// A book of one position, in which the mover has a move, and the nodes that it took.
    pub fn study(pvs: &mut Pvs, board: Board, limits: Limits) -> (Self, u64) {
        let board = board.canonical();
        let shallow = Limits::to_depth(limits.depth.unwrap_or(SHALLOW_DEPTH).min(SHALLOW_DEPTH));
        let all = pvs.answer(&Query { lines: usize::MAX, ..Query::new(board, shallow) });
        let best = pvs.answer(&Query { lines: DEEP_LINES, ..Query::new(board, limits) });
        // The full search has shown that the other moves are no better than its last.
        let ceiling = best.lines.last().map_or(0, |line| line.score.value() - 1);
        let value = |square| {
            let found = |lines: &[Line<Move>]| {
                lines
                    .iter()
                    .find(|line| line.moves[0] == Move::Place(square))
                    .map(|line| line.score.value())
            };
            found(&best.lines).unwrap_or_else(|| found(&all.lines).unwrap_or(ceiling).min(ceiling))
                as i16
        };
        let values = squares(board.moves()).map(value).collect();
        // Only exact values may claim the full depth.
        let depth = best.reach.depth.min(board.empties() - u32::from(!best.score().is_exact()));
        let page = Page { depth: depth as u8, games: 0, values };
        (Self { pages: [(board, page)].into() }, all.nodes + best.nodes)
    }

    /// The game's positions as a book, up to the first that `limits` solve, and the nodes that they
    /// took. Those that `self` has searched as deeply are not searched again.
    pub fn lesson(&self, pvs: &mut Pvs, game: &History, limits: Limits) -> (Self, u64) {
        let mut boards: Vec<Board> =
            game.positions().map(|at| at.board).filter(|b| b.moves() != 0).collect();
        let wanted_depth = |board: Board| limits.last_depth(board.empties());
        if limits.depth.is_some()
            && let Some(solved) =
                boards.iter().position(|&board| wanted_depth(board) == board.empties())
        {
            boards.truncate(solved + 1);
        }
        let (mut lesson, mut nodes) = (Self::default(), 0);
        for board in boards.into_iter().rev().map(Board::canonical) {
            match self.pages.get(&board).filter(|page| u32::from(page.depth) >= wanted_depth(board))
            {
                Some(page) => drop(lesson.pages.insert(board, page.clone())),
                None => {
                    let (studied, spent) = Self::study(pvs, board, limits);
                    lesson.merge(studied);
                    nodes += spent;
                }
            }
        }
        lesson.pages.values_mut().for_each(|page| page.games = 1);
        (lesson, nodes)
    }

    /// The `count` positions just outside the book that are reached with the least loss.
    pub fn frontier(&self, count: usize) -> Vec<Board> {
        let mut consultant = Consultant::new(self.clone(), 0);
        let mut queue = BinaryHeap::from([Reverse((0, Board::START.canonical()))]);
        let (mut seen, mut frontier) = (HashSet::new(), Vec::new());
        while let Some(Reverse((cost, board))) = queue.pop().filter(|_| frontier.len() < count) {
            if !seen.insert(board) {
                continue;
            }
            let moves = consultant.moves(Position { board, mover: Color::Black });
            if moves.is_empty() {
                frontier.push(board);
            }
            for book_move in &moves {
                let next = board.play(book_move.square);
                if let Some(next) =
                    [next, next.after_pass()].into_iter().find(|next| next.moves() != 0)
                {
                    let loss = moves[0].value - book_move.value;
                    queue.push(Reverse((cost + loss + PLY_COST, next.canonical())));
                }
            }
        }
        frontier
    }
}
