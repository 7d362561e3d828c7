//! The searches of a review, and how they become one story.
//!
//! A move is worth what the position after it is, and a position the better of that and its best
//! other move. So what is learned late corrects what came before, and the value changes only where
//! a move is charged with a loss.

use std::ops::Range;

use super::{Review, Verdict};
use crate::games::othello::{Board, History, Move, Position, Square, squares};
use crate::pvs::Pvs;
use crate::records::Record;
use crate::search::{Limits, Line, Query, Score, StopFlag, WIN, unwatched};

/// A game is searched in stretches of this many positions, so that it can use several cores. Each
/// starts with an empty table, which makes the result the same for any number of them.
const STRETCH: usize = 12;
/// A solve from this many empty squares is a stretch of its own.
const DEAR_EMPTIES: u32 = 23;
/// The most that is spent on the moves that are neither played nor best.
const GLANCE: Limits = Limits { depth: Some(8), endgame: 14, nodes: None, time: None };

/// How a game is reviewed.
#[derive(Clone, Copy)]
pub struct Method {
    pub limits: Limits,
    /// Gives every legal move a value.
    pub values_all: bool,
}

/// What was found in one position.
#[derive(Clone, Default)]
pub struct Finding {
    /// The best line, leaving out the game's own move unless the position is solved.
    rival: Option<Line<Move>>,
    choices: Vec<(Square, Score)>,
}

/// The game's positions in stretches, last first.
pub fn stretches(game: &History, limits: Limits) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (index, position) in (0..=game.plies().len()).rev().zip(game.positions().rev()) {
        let empties = position.board.empties();
        let is_dear = empties >= DEAR_EMPTIES && solves(limits, position.board);
        match stretches.last_mut() {
            Some(last) if is_open && !is_dear && last.len() < STRETCH => last.start = index,
            _ => stretches.push(index..index + 1),
        }
        is_open = !is_dear;
    }
    stretches
}

fn solves(limits: Limits, board: Board) -> bool {
    let is_unhurried = limits.nodes.is_none() && limits.time.is_none();
    is_unhurried && limits.reaches_end(board.empties())
}

/// Searches a stretch, last position first, so that each search finds its sequel in the table.
pub fn search(
    pvs: &mut Pvs,
    game: &History,
    stretch: Range<usize>,
    method: Method,
    stop: &StopFlag,
) -> Vec<Finding> {
    pvs.clear();
    let mut lines = |query: &Query<Board>| pvs.search(query, stop, &mut unwatched).lines;
    let find = |index: usize| {
        let Some(&(before, played)) = game.plies().get(index) else {
            let last = lines(&Query::new(game.current().board, method.limits));
            return Finding { rival: last.into_iter().next(), choices: Vec::new() };
        };
        let Some(square) = played.square() else { return Finding::default() };
        let board = before.board;
        let mut finding = Finding::default();
        let others = other_moves(board, square);
        if others != 0 {
            // A solve is quicker for having the game's move, which is often best.
            let allowed = if solves(method.limits, board) { u64::MAX } else { others };
            let allowed = crate::search::MoveSet::of_squares(board, allowed);
            let query = Query { allowed, ..Query::new(board, method.limits) };
            finding.rival = lines(&query).into_iter().next();
        }
        finding
    };
    let mut findings: Vec<Finding> = stretch.clone().rev().map(find).collect();
    if method.values_all {
        for (finding, index) in findings.iter_mut().zip(stretch.rev()) {
            let Some((before, _)) = game.plies().get(index) else { continue };
            let all = Query::new(before.board, glance(method.limits)).lines(64);
            let choice = |line: Line<Move>| Some((line.moves.first()?.square()?, line.score));
            finding.choices = lines(&all).into_iter().filter_map(choice).collect();
        }
    }
    findings
}

pub fn glance(limits: Limits) -> Limits {
    let depth = [limits.depth, GLANCE.depth].into_iter().flatten().min();
    Limits { depth, endgame: limits.endgame.min(GLANCE.endgame), ..limits }
}

/// The moves that differ from `played` by more than a symmetry.
fn other_moves(board: Board, played: Square) -> u64 {
    let reached = board.play(played).canonical();
    let others = squares(board.moves()).filter(|&other| board.play(other).canonical() != reached);
    others.map(Square::bit).sum()
}

/// `findings` has one for each of the game's positions, last first.
pub fn conclude(record: Record, limits: Limits, findings: Vec<Finding>) -> Review {
    let mut findings = findings.into_iter();
    let mut verdicts = Vec::new();
    let game = &record.history;
    if let Some(mut best) = findings.next().and_then(|last| last.rival) {
        for (&(before, played), finding) in game.plies().iter().rev().zip(findings) {
            let refutation = best.moves;
            let value = opposite(best.score);
            let own = Line { score: value, moves: [&[played], &refutation[..]].concat() };
            best = better(own, finding.rival);
            if played != Move::Pass {
                verdicts.push(Verdict {
                    number: number(game, before),
                    before,
                    played,
                    value,
                    best: best.moves[0],
                    best_value: best.score,
                    loss: best.score.value() - value.value(),
                    line: best.moves.clone(),
                    refutation,
                    choices: finding.choices,
                });
            }
        }
    }
    verdicts.reverse();
    Review { record, limits, verdicts }
}

fn number(game: &History, before: Position) -> u32 {
    game.start().board.empties() - before.board.empties() + 1
}

fn opposite(score: Score) -> Score {
    match score {
        Score::Exact { discs } => Score::Exact { discs: -discs },
        other => Score::Estimate { hundredths: -other.value() },
    }
}

/// The game's `own` line wins a tie. The result is exact only if both are.
fn better(own: Line<Move>, rival: Option<Line<Move>>) -> Line<Move> {
    let Some(rival) = rival else { return own };
    // Nothing is better than the whole board.
    let is_exact = own.score.is_exact() && (rival.score.is_exact() || own.score.value() == WIN);
    let is_other = rival.moves.first().is_some_and(|first| *first != own.moves[0]);
    let mut best = if is_other && rival.score.value() > own.score.value() { rival } else { own };
    if !is_exact {
        best.score = Score::Estimate { hundredths: best.score.value() };
    }
    best
}
