//! Adding positions to a book, from games or by following its own best lines.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::{Book, Consultant, Page};
use crate::games::othello::{Board, Color, History, Move, Position, squares};
use crate::pvs::Pvs;
use crate::search::Query;
use crate::search::{DISC, Limits, Line, StopFlag, WIN, unwatched};

/// How many of a position's best moves get the full search.
const DEEP_LINES: usize = 3;
/// The other moves are searched this deep at most.
const SHALLOW_DEPTH: u32 = 8;
/// When lines compete for growth, each ply counts as this much value given away.
const PLY_COST: i32 = DISC / 4;

/// The game's positions in which the mover has a move, up to the first that `limits` solve.
pub fn boards_to_learn(game: &History, limits: Limits) -> Vec<Board> {
    let mut boards: Vec<Board> =
        game.positions().map(|at| at.board).filter(|b| b.moves() != 0).collect();
    let is_solved = |board: &Board| limits.last_depth(board.empties()) == board.empties();
    if limits.depth.is_some()
        && let Some(solved) = boards.iter().position(is_solved)
    {
        boards.truncate(solved + 1);
    }
    boards
}

impl Book {
    /// A book of one position, in which the mover has a move, and the nodes that it took.
    pub fn study(pvs: &mut Pvs, board: Board, limits: Limits, stop: &StopFlag) -> (Self, u64) {
        let board = board.canonical();
        let shallow = Limits::to_depth(limits.depth.unwrap_or(SHALLOW_DEPTH).min(SHALLOW_DEPTH));
        let all = pvs.search(&Query::new(board, shallow).lines(usize::MAX), stop, &mut unwatched);
        let best = pvs.search(&Query::new(board, limits).lines(DEEP_LINES), stop, &mut unwatched);
        // The full search has shown that the other moves are no better than its last.
        let ceiling = best.lines.last().map_or(0, |line| line.score.value() - 1).max(-WIN);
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

    /// One position of a game as a book, and the nodes that it took. If `self` has searched it as
    /// deeply, it is not searched again.
    pub fn visit(
        &self,
        pvs: &mut Pvs,
        board: Board,
        limits: Limits,
        stop: &StopFlag,
    ) -> (Self, u64) {
        let board = board.canonical();
        let is_deep = |page: &&Page| u32::from(page.depth) >= limits.last_depth(board.empties());
        let (mut visit, nodes) = match self.pages.get(&board).filter(is_deep) {
            Some(page) => (Self { pages: [(board, page.clone())].into() }, 0),
            None => Self::study(pvs, board, limits, stop),
        };
        visit.pages.values_mut().for_each(|page| page.games = 1);
        (visit, nodes)
    }

    /// The same for a whole game.
    pub fn lesson(&self, pvs: &mut Pvs, game: &History, limits: Limits, stop: &StopFlag) -> Self {
        let mut lesson = Self::default();
        for board in boards_to_learn(game, limits).into_iter().rev() {
            lesson.merge(self.visit(pvs, board, limits, stop).0);
        }
        lesson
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
