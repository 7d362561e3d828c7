//! The pages that a book gains, from games or by following its own best lines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use super::backup;
use super::{Additions, Book, Page};
use crate::games::Game;
use crate::games::othello::{Board, History, Move, squares};
use crate::pvs::Pvs;
use crate::records::Record;
use crate::search::{Limits, Line, Query, StopFlag, WIN, unwatched};

/// How many of a position's best moves get the full search.
const DEEP_LINES: usize = 3;
/// The other moves are searched this deep at most.
const SHALLOW_DEPTH: u32 = 8;

/// The game's positions in which the mover has a move, up to the first that `limits` solve.
pub fn boards_to_learn(game: &History, limits: Limits) -> Vec<Board> {
    let mut boards: Vec<Board> =
        game.positions().map(|at| at.board.canonical()).filter(|b| b.moves() != 0).collect();
    let is_solved = |board: &Board| limits.reaches_end(board.empties());
    if limits.depth.is_some()
        && let Some(solved) = boards.iter().position(is_solved)
    {
        boards.truncate(solved + 1);
    }
    boards
}

/// Whether a search within `limits` would tell no more.
pub fn suffices(page: &Page, limits: Limits) -> bool {
    page.strength() >= limits.last_depth(page.board.empties())
}

/// The page of a position in which the mover has a move, and the nodes that it took.
pub fn study(pvs: &mut Pvs, board: Board, limits: Limits, stop: &StopFlag) -> (Page, u64) {
    let board = board.canonical();
    let shallow = Limits::to_depth(limits.depth.unwrap_or(SHALLOW_DEPTH).min(SHALLOW_DEPTH));
    let all = pvs.search(&Query::new(board, shallow).lines(usize::MAX), stop, &mut unwatched);
    let best = pvs.search(&Query::new(board, limits).lines(DEEP_LINES), stop, &mut unwatched);
    // The full search has shown that the other moves are no better than its last.
    let ceiling = best.lines.last().map_or(0, |line| line.score.value() - 1).max(-WIN);
    let valued = |square| {
        let found = |lines: &[Line<Move>]| {
            let line = lines.iter().find(|line| line.moves[0] == Move::Place(square));
            line.map(|line| line.score.value())
        };
        let bounded = || found(&all.lines).unwrap_or(ceiling).min(ceiling);
        (square, found(&best.lines).unwrap_or_else(bounded) as i16)
    };
    // Only exact values may claim the full depth.
    let depth = best.reach.depth.min(board.empties() - u32::from(!best.score().is_exact()));
    let moves = squares(board.moves()).map(valued).collect();
    let page = Page { moves, ..Page::new(board, depth as u8, depth == board.empties()) };
    (page, all.nodes + best.nodes)
}

/// It is stored in books, and so must never change. This is FNV-1a.
pub(super) fn fingerprint(bytes: &[u8], copy: u64) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().chain(&copy.to_le_bytes()).fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Games that are to be learned.
#[derive(Default)]
pub struct Syllabus {
    /// Each with its fingerprint.
    games: Vec<(u64, Vec<Board>)>,
    /// How often each game has come, since a list may well have one opening twice.
    copies: HashMap<u64, u64>,
}

impl Syllabus {
    pub fn add(&mut self, record: &Record, limits: Limits) {
        let [black, white] = &record.players;
        let text = [&record.history.notation(), black, white, &record.event, &record.date]
            .map(String::as_str)
            .join("\n");
        let copy = self.copies.entry(fingerprint(text.as_bytes(), 0)).or_default();
        self.games
            .push((fingerprint(text.as_bytes(), *copy), boards_to_learn(&record.history, limits)));
        *copy += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// Each of their positions once.
    pub fn boards(&self) -> Vec<Board> {
        let mut seen = HashSet::new();
        self.games
            .iter()
            .flat_map(|(_, boards)| boards)
            .copied()
            .filter(|&board| seen.insert(board))
            .collect()
    }

    /// `additions`, and the counts of the games that `book` has not counted yet.
    pub fn counts(&self, book: &Book, mut additions: Additions) -> Additions {
        let mut games = BTreeMap::<Board, u32>::new();
        for (fingerprint, boards) in self.games.iter().filter(|(its, _)| !book.has_counted(*its)) {
            additions.counted.insert(*fingerprint);
            boards.iter().for_each(|&board| *games.entry(board).or_default() += 1);
        }
        games
            .into_iter()
            .for_each(|(board, count)| additions.pages.push(&Page::blank(board, count)));
        additions
    }
}

/// The `count` positions just outside the book that are reached with the least loss, where each
/// ply counts as a loss of `ply_cost`.
pub fn frontier(book: &Book, count: usize, ply_cost: i32) -> Vec<Board> {
    let after = |next| book.worth_after(next);
    let mut queue = BinaryHeap::from([Reverse((0, Board::START.canonical()))]);
    let mut seen = HashSet::new();
    let mut frontier = Vec::new();
    while let Some(Reverse((cost, board))) = queue.pop().filter(|_| frontier.len() < count) {
        if !seen.insert(board) {
            continue;
        }
        let Some(page) = book.page(board) else {
            frontier.push(board);
            continue;
        };
        for (square, worth) in backup::moves(&page, 0, after) {
            let next = board.play(square);
            if let Some(next) = [next, next.after_pass()].into_iter().find(|it| it.moves() != 0) {
                let loss = i32::from(page.value - worth.value).max(0);
                queue.push(Reverse((cost + loss + ply_cost, next.canonical())));
            }
        }
    }
    frontier
}
