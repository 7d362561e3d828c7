//! What a review says of each move, and of the whole game.

use std::cmp::Reverse;

use serde::Serialize;

use super::effort::Claim;
use crate::games::othello::{Color, Move, Position, Square};
use crate::records::Record;
use crate::search::{DISC, Limits, Score};

/// A smaller loss is within the error of an estimate.
const NOTABLE_LOSS: i32 = DISC;
/// How many of each player's moves are named as the worst.
const WORST_MOVES: usize = 3;
/// Margins are even. An estimate that is nearer to zero than this counts as a draw.
const SMALLEST_WIN: i32 = 2 * DISC;
/// When mistakes are ranked, a disc counts half as much at this distance from a draw.
const HALF_WEIGHT_DISTANCE: f64 = (6 * DISC) as f64;

/// Whether a player is losing, drawing or winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Standing {
    Loss,
    Draw,
    Win,
}

impl Standing {
    pub fn of(score: Score) -> Self {
        match score.value() {
            SMALLEST_WIN.. => Self::Win,
            value if value > -SMALLEST_WIN => Self::Draw,
            _ => Self::Loss,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

/// One disc played. A forced pass is no choice, and gets no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Counts discs played, from 1.
    pub number: u32,
    /// The position in which it was played.
    pub before: Position,
    /// The move of the game.
    pub played: Move,
    /// For the mover, after `played`.
    pub value: Score,
    /// The same as `played` if that lost nothing.
    pub best: Move,
    /// For the mover, after `best`.
    pub best_value: Score,
    /// What `best` would have given more, in hundredths of a disc. Never negative.
    pub loss: i32,
    /// The best play, from `best` on.
    pub line: Vec<Move>,
    /// The best play after `played`.
    pub refutation: Vec<Move>,
    /// A quick value for every legal move, if that was asked for.
    pub(crate) choices: Vec<(Square, Score)>,
}

impl Verdict {
    /// Where the mover stood and where the move left them, if those differ.
    pub(crate) fn change(&self) -> Option<(Standing, Standing)> {
        let from = Standing::of(self.best_value);
        let to = Standing::of(self.value);
        (from != to).then_some((from, to))
    }

    /// Whether the loss is exact, and not only the value.
    pub(crate) fn is_proved(&self) -> bool {
        self.best_value.is_exact() && self.value.is_exact()
    }

    /// The key by which mistakes are ranked. The steps down from a win to a draw to a loss count
    /// first. Then comes the loss in discs, which weighs most near a draw.
    fn harm(&self) -> (u8, i32) {
        let steps = self.change().map_or(0, |(from, to)| from as u8 - to as u8);
        let weighted_loss = weighted(self.best_value) - weighted(self.value);
        (steps, weighted_loss as i32)
    }
}

/// The value on a scale that flattens with the distance from a draw.
fn weighted(score: Score) -> f64 {
    (f64::from(score.value()) / HALF_WEIGHT_DISTANCE).atan() * HALF_WEIGHT_DISTANCE
}

/// The verdicts on a game's moves. It serialises to the object of `reluca analyze --json`.
#[derive(Clone, Debug)]
pub struct Review {
    pub(crate) record: Record,
    pub(crate) limits: Limits,
    /// In the order of play.
    pub verdicts: Vec<Verdict>,
}

impl Review {
    pub(super) fn moves_of(&self, color: Color) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(move |verdict| verdict.before.mover == color)
    }

    /// The sum of a player's losses, in hundredths of a disc.
    pub fn total_loss(&self, color: Color) -> i32 {
        self.moves_of(color).map(|verdict| verdict.loss).sum()
    }

    /// The last move that gave away a win or a draw.
    pub fn turning_point(&self) -> Option<&Verdict> {
        self.verdicts.iter().rfind(|verdict| verdict.change().is_some())
    }

    /// A player's worst moves. The turning point goes first, and then the others by their harm.
    pub(crate) fn worst_moves(&self, color: Color) -> Vec<&Verdict> {
        let turning_point = self.turning_point().map(|verdict| verdict.number);
        let is_turning_point = |verdict: &Verdict| Some(verdict.number) == turning_point;
        let mut worst: Vec<&Verdict> = self.moves_of(color).collect();
        worst.retain(|verdict| verdict.loss >= NOTABLE_LOSS || is_turning_point(verdict));
        worst.sort_by_key(|verdict| Reverse((is_turning_point(verdict), verdict.harm())));
        worst.truncate(WORST_MOVES);
        worst
    }

    /// The gravest thing that the review says of this move.
    pub(super) fn claim(&self, verdict: &Verdict) -> Claim {
        if verdict.change().is_some() {
            Claim::ChangeOfResult
        } else if self.worst_moves(verdict.before.mover).contains(&verdict) {
            Claim::WorstMove
        } else {
            Claim::Value
        }
    }
}
