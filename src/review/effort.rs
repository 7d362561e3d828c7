//! How hard a review searches each position.
//!
//! The last moves of a game are solved exactly. A move just before them therefore has a proved
//! value, and a midgame estimate of its alternatives is too rough to hold against that. So the
//! effort falls off in steps with the distance from the exact part, and it rises with what the
//! review is about to say of a move.

use crate::games::othello::Board;
use crate::search::{Limits, TimeBudget};

/// The depth of a review whose options set no limit.
pub const DEFAULT_DEPTH: u32 = 16;
/// Such a review is exact from this many empty squares.
pub const DEFAULT_ENDGAME: u32 = 24;
/// A second search in the midgame is this many plies deeper than the first.
const EXTRA_DEPTH: u32 = 4;
/// Under a limit of time or nodes, it gets this many times as much.
const BUDGET_FACTOR: u32 = 4;

/// What a review says of a move, from the mildest to the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It only gives the move's value and loss.
    Value,
    /// The move is one of its player's worst.
    WorstMove,
    /// The move gave away a win or a draw.
    ChangeOfResult,
}

/// How hard one position is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Within(Limits),
    /// To the end of the game, until the result has this confidence in percent.
    Selective(u32),
    Exact,
}

impl Effort {
    /// What it takes to back `claim` in a review within `limits`.
    pub fn needed(claim: Claim, limits: Limits, board: Board) -> Self {
        match (moves_until_exact(limits, board), claim) {
            (Some(0), _) => Self::Exact,
            (Some(1..=2), Claim::Value) => Self::Selective(95),
            (Some(1..=2), Claim::WorstMove) => Self::Selective(99),
            (Some(1..=2), Claim::ChangeOfResult) => Self::Exact,
            (Some(3..=4), Claim::Value) => Self::Selective(85),
            (Some(3..=4), Claim::WorstMove) => Self::Selective(95),
            (Some(3..=4), Claim::ChangeOfResult) => Self::Selective(99),
            (_, Claim::Value) => Self::Within(limits),
            (Some(5..=6), _) => Self::Selective(85),
            _ => Self::Within(raised(limits)),
        }
    }

    pub fn reaches_end(self) -> bool {
        !matches!(self, Self::Within(_))
    }
}

/// How many moves it takes from `board` to the part of the game that `limits` solve exactly. Under
/// a limit of time or nodes that is not known.
fn moves_until_exact(limits: Limits, board: Board) -> Option<u32> {
    if limits.nodes.is_some() || limits.time.is_some() {
        return None;
    }
    let Some(depth) = limits.depth else { return Some(0) };
    Some(board.empties().saturating_sub(depth.max(limits.endgame)))
}

/// The limits of a second search in the midgame.
fn raised(limits: Limits) -> Limits {
    Limits {
        depth: limits.depth.map(|depth| depth.saturating_add(EXTRA_DEPTH)),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(BUDGET_FACTOR.into())),
        time: limits.time.map(|time| TimeBudget::fixed(time.maximum.saturating_mul(BUDGET_FACTOR))),
        ..limits
    }
}
