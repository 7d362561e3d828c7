//! Searching a position for a book, and choosing which positions to search next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::backup;
use super::entry::{BookEntry, DEEP_MOVES, ListedMove, SHALLOW_DEPTH};
use super::store::Book;
use crate::games::othello::{Board, Move, Square, squares};
use crate::pvs::Pvs;
use crate::search::{Limits, Outcome, Query, StopFlag, WIN, unwatched};

/// Whether `book` has the canonical board so deep that a search within `limits` would tell no more.
pub fn is_known(book: &Book, board: Board, limits: Limits) -> bool {
    book.entry(board).is_some_and(|entry| entry.strength() >= limits.last_depth(board.empties()))
}

/// Gives the entry of a position in which the mover has a move, and the nodes that it took.
pub fn search(pvs: &mut Pvs, board: Board, limits: Limits, stop: &StopFlag) -> (BookEntry, u64) {
    let board = board.canonical();
    let quick = Limits::to_depth(limits.depth.unwrap_or(SHALLOW_DEPTH).min(SHALLOW_DEPTH));
    let shallow = pvs.search(&Query::new(board, quick).lines(usize::MAX), stop, &mut unwatched);
    let deep = pvs.search(&Query::new(board, limits).lines(DEEP_MOVES), stop, &mut unwatched);

    // Only exact values may claim the depth of the whole game.
    let deepest = if deep.score().is_exact() { board.empties() } else { board.empties() - 1 };
    let depth = deep.reach.depth.min(deepest);
    let mut entry = BookEntry::new(board, depth as u8, depth == board.empties());
    entry.is_own_search = true;

    // The deep search has shown that the other moves are no better than its last.
    let ceiling = deep.lines.last().map_or(0, |line| line.score.value() - 1).max(-WIN);
    let shallow_depth = entry.shallow_depth().min(shallow.reach.depth as u8);
    for square in squares(board.moves()) {
        entry.moves.push(match value_of(&deep, board, square) {
            Some(value) => ListedMove { square, value: value as i16, depth: entry.depth },
            None => {
                let value = value_of(&shallow, board, square).unwrap_or(ceiling).min(ceiling);
                ListedMove { square, value: value as i16, depth: shallow_depth }
            }
        });
    }
    (entry, shallow.nodes + deep.nodes)
}

/// The value that a search of `board` gave to `square`, or to a mirror image of it.
fn value_of(outcome: &Outcome<Move>, board: Board, square: Square) -> Option<i32> {
    let images = board.mirror_images(square);
    let is_image = |first: Square| images & first.bit() != 0;
    let line = outcome.lines.iter().find(|line| line.moves[0].square().is_some_and(is_image))?;
    Some(line.score.value())
}

/// The `count` positions just outside the book that are reached with the least loss, where each
/// ply counts as a loss of `ply_cost`.
pub fn frontier(book: &Book, count: usize, ply_cost: i32) -> Vec<Board> {
    let mut queue = BinaryHeap::from([Reverse((0, Board::START.canonical()))]);
    let mut seen = HashSet::new();
    let mut frontier = Vec::new();
    while frontier.len() < count
        && let Some(Reverse((cost, board))) = queue.pop()
    {
        if !seen.insert(board) {
            continue;
        }
        let Some(entry) = book.entry(board) else {
            frontier.push(board);
            continue;
        };
        for (square, known) in backup::moves(&entry, 0, |next| book.value_after(next)) {
            let next = board.play(square);
            if next.is_over() {
                continue;
            }
            let next = if next.moves() == 0 { next.after_pass() } else { next };
            let loss = i32::from(entry.value - known.value).max(0);
            queue.push(Reverse((cost + loss + ply_cost, next.canonical())));
        }
    }
    frontier
}
