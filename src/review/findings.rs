//! What the searches of a review have found, and the verdicts that follow from it.
//!
//! A move is worth what the position after it is worth. A position is worth the better of the move
//! played and its best alternative. So what is found late in a game corrects the earlier values,
//! and the value changes only where a move is charged with a loss.

use std::ops::Range;

use super::verdict::{Review, Verdict};
use crate::games::othello::{History, Move, Square};
use crate::records::Record;
use crate::search::{Limits, Line, Score, WIN};

/// What was found in one position.
#[derive(Clone, Default)]
pub struct Finding {
    /// The best line that does not start with the move played. An exact solve considers all moves,
    /// so its line may start with that move.
    pub(super) alternative: Option<Line<Move>>,
    /// A quick value for every legal move, if that was asked for.
    pub(super) choices: Vec<(Square, Score)>,
}

/// A finding for each position of a game, in the order of play. The last position has one too.
pub struct Findings(Vec<Finding>);

impl Findings {
    /// Nothing has been found yet.
    pub fn new(game: &History) -> Self {
        Self(vec![Finding::default(); game.plies().len() + 1])
    }

    /// Replaces the findings of these positions.
    pub fn insert(&mut self, positions: Range<usize>, found: Vec<Finding>) {
        self.0.splice(positions, found);
    }

    pub(super) fn set_alternative(&mut self, index: usize, alternative: Option<Line<Move>>) {
        self.0[index].alternative = alternative;
    }

    /// Whether a position left no choice, or has been solved exactly.
    pub(super) fn is_settled(&self, index: usize) -> bool {
        self.0[index].alternative.as_ref().is_none_or(|line| line.score.is_exact())
    }

    pub(super) fn review(&self, record: &Record, limits: Limits) -> Review {
        let verdicts = self.verdicts(record).unwrap_or_default();
        Review { record: record.clone(), limits, verdicts }
    }

    /// Backs the values up from the last position, and gives `None` until that has been searched.
    fn verdicts(&self, record: &Record) -> Option<Vec<Verdict>> {
        let game = &record.history;
        let drawn_moves = record.drawn_moves();
        let (last, earlier) = self.0.split_last()?;
        let mut best = last.alternative.clone()?;
        let mut verdicts = Vec::new();
        for (&(before, played), finding) in game.plies().iter().zip(earlier).rev() {
            let refutation = best.moves;
            let value = opposite(best.score);
            let own = Line { score: value, moves: [&[played], &refutation[..]].concat() };
            if played == Move::Pass {
                best = own;
                continue;
            }
            let number = game.start().board.empties() - before.board.empties() + 1;
            // A move that was drawn by lot left its player no choice.
            let alternative = if number > drawn_moves { finding.alternative.clone() } else { None };
            best = better(own, alternative);
            verdicts.push(Verdict {
                number,
                before,
                played,
                value,
                best: best.moves[0],
                best_value: best.score,
                loss: best.score.value() - value.value(),
                line: best.moves.clone(),
                refutation,
                choices: finding.choices.clone(),
            });
        }
        verdicts.reverse();
        Some(verdicts)
    }
}

/// The same score for the other player.
fn opposite(score: Score) -> Score {
    match score {
        Score::Exact { discs } => Score::Exact { discs: -discs },
        other => Score::Estimate { hundredths: -other.value() },
    }
}

/// The better of the two lines. The game's `own` wins a tie. The result is exact only if both are.
fn better(own: Line<Move>, alternative: Option<Line<Move>>) -> Line<Move> {
    let Some(alternative) = alternative else { return own };
    // Nothing is better than the whole board, whatever the alternative is worth.
    let is_unbeatable = own.score.value() == WIN;
    let is_exact = own.score.is_exact() && (alternative.score.is_exact() || is_unbeatable);
    let is_other_move = alternative.moves.first().is_some_and(|first| *first != own.moves[0]);
    let is_better = is_other_move && alternative.score.value() > own.score.value();
    let mut best = if is_better { alternative } else { own };
    if !is_exact {
        best.score = Score::Estimate { hundredths: best.score.value() };
    }
    best
}
