//! The first pass of a review, which searches each position of the game for the best alternative
//! to the move played.

use std::ops::Range;

use super::effort::{Claim, Effort};
use super::findings::Finding;
use crate::games::othello::{Board, History, Move, Square};
use crate::pvs::Pvs;
use crate::search::{Limits, Line, MoveSet, Query, Score, StopFlag, unwatched};

/// A game is searched in segments of this many positions, so that it can use several cores. Each
/// starts with an empty table, which makes the result the same for any number of cores.
const SEGMENT_POSITIONS: usize = 12;
/// A solve from this many empty squares takes long enough to be a segment of its own.
const LONG_SOLVE_EMPTIES: u32 = 23;
/// The limits of a preview, and of the moves that are neither played nor best.
const QUICK_DEPTH: u32 = 8;
const QUICK_ENDGAME: u32 = 14;

/// How a game is reviewed.
#[derive(Clone, Copy)]
pub struct Method {
    pub limits: Limits,
    /// Gives every legal move a value.
    pub values_all: bool,
}

/// The numbers of the game's positions, in segments that can be searched apart. The last is first.
pub fn segments(game: &History, limits: Limits) -> Vec<Range<usize>> {
    let mut segments: Vec<Range<usize>> = Vec::new();
    let mut may_extend = false;
    for (index, position) in (0..=game.plies().len()).rev().zip(game.positions().rev()) {
        let is_solved = Effort::needed(Claim::Value, limits, position.board).reaches_end();
        let is_long = is_solved && position.board.empties() >= LONG_SOLVE_EMPTIES;
        match segments.last_mut() {
            Some(last) if may_extend && !is_long && last.len() < SEGMENT_POSITIONS => {
                last.start = index;
            }
            _ => segments.push(index..index + 1),
        }
        may_extend = !is_long;
    }
    segments
}

/// Gives the findings of a segment, in the order of play.
pub fn search(
    pvs: &mut Pvs,
    game: &History,
    segment: Range<usize>,
    method: Method,
    stop: &StopFlag,
) -> Vec<Finding> {
    let effort = |board| Effort::needed(Claim::Value, method.limits, board);
    let mut findings = search_backwards(pvs, game, segment.clone(), effort, stop);
    if method.values_all {
        for (index, finding) in segment.zip(&mut findings).rev() {
            if let Some((before, _)) = game.plies().get(index) {
                finding.choices = quick_values(pvs, before.board, method.limits, stop);
            }
        }
    }
    findings
}

/// Gives quick findings for the whole game, to show until there are better ones.
pub fn preview(pvs: &mut Pvs, game: &History, limits: Limits, stop: &StopFlag) -> Vec<Finding> {
    let effort = |_| Effort::Within(quick_limits(limits));
    search_backwards(pvs, game, 0..game.plies().len() + 1, effort, stop)
}

/// The last position is searched first, so that each search finds the next position in the table.
fn search_backwards(
    pvs: &mut Pvs,
    game: &History,
    positions: Range<usize>,
    effort: impl Fn(Board) -> Effort,
    stop: &StopFlag,
) -> Vec<Finding> {
    pvs.clear();
    let mut findings = Vec::new();
    for index in positions.rev() {
        let (board, played) = turn(game, index);
        let alternative = best_alternative(pvs, board, played, effort(board), stop);
        findings.push(Finding { alternative, ..Finding::default() });
    }
    findings.reverse();
    findings
}

/// The game's position of this number, and the move played there. The last position has none.
pub(super) fn turn(game: &History, index: usize) -> (Board, Option<Move>) {
    match game.plies().get(index) {
        Some(&(before, played)) => (before.board, Some(played)),
        None => (game.current().board, None),
    }
}

/// The best line that leaves out the move `played`, or `None` if there was no choice.
pub(super) fn best_alternative(
    pvs: &mut Pvs,
    board: Board,
    played: Option<Move>,
    effort: Effort,
    stop: &StopFlag,
) -> Option<Line<Move>> {
    let others = match played {
        Some(played) => other_moves(board, played.square()?)?,
        None => MoveSet::ALL,
    };
    let to_the_end = Query::new(board, Limits::default());
    let query = match effort {
        Effort::Within(limits) => Query { allowed: others, limits, ..to_the_end },
        Effort::Selective(confidence) => Query { allowed: others, confidence, ..to_the_end },
        // A proof is quicker for including the move played, which is often the best.
        Effort::Exact => to_the_end,
    };
    pvs.search(&query, stop, &mut unwatched).lines.into_iter().next()
}

/// The moves that differ from `played` by more than a symmetry, if there are any.
fn other_moves(board: Board, played: Square) -> Option<MoveSet> {
    let others = board.moves() & !board.mirror_images(played);
    (others != 0).then(|| MoveSet::of_squares(board, others))
}

/// A quick value for every legal move.
fn quick_values(
    pvs: &mut Pvs,
    board: Board,
    limits: Limits,
    stop: &StopFlag,
) -> Vec<(Square, Score)> {
    let query = Query::new(board, quick_limits(limits)).lines(64);
    let lines = pvs.search(&query, stop, &mut unwatched).lines;
    lines.iter().filter_map(|line| Some((line.moves.first()?.square()?, line.score))).collect()
}

fn quick_limits(limits: Limits) -> Limits {
    let depth = limits.depth.map_or(QUICK_DEPTH, |depth| depth.min(QUICK_DEPTH));
    Limits { depth: Some(depth), endgame: limits.endgame.min(QUICK_ENDGAME), ..limits }
}
