//! Varied games of the engine against itself.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use rand::RngExt;

use super::batch::Order;
use super::exploration::Exploration;
use super::games::{Game, Turn};
use crate::games::othello::{Board, Move};
use crate::pvs::{Pvs, Settings};
use crate::random;
use crate::search::Limits;
use crate::search::Query;

/// The quick moves that lead up to the first labelled position have half the depth, within this.
const LEAD_IN_DEPTHS: (u32, u32) = (2, 4);

/// The numbers of empty squares at which a game's labels may start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Starts(RangeInclusive<u32>);

impl Default for Starts {
    fn default() -> Self {
        Self(20..=60)
    }
}

impl fmt::Display for Starts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.0.start(), self.0.end())
    }
}

impl FromStr for Starts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (fewest, most) = text.split_once('-').unwrap_or((text, text));
        let numbers = fewest.parse().ok().zip(most.parse().ok());
        let (fewest, most) = numbers.context("give a number or a range, such as 20-60")?;
        ensure!(1 <= fewest && fewest <= most && most <= 60, "the range must rise within 1-60");
        Ok(Self(fewest..=most))
    }
}

pub struct SelfPlay {
    pub settings: Settings,
    pub limits: Limits,
    pub starts: Starts,
}

impl SelfPlay {
    /// Gives the number of games in the order.
    pub fn fill(&self, order: Order) -> Result<u64> {
        let worker = || Pvs::new(self.settings.clone());
        order.fill(&self.origin(), worker, |pvs, number| Ok(self.play(pvs, order.seed, number)))
    }

    fn origin(&self) -> String {
        let Limits { depth, endgame, nodes, time } = self.limits;
        let optional = |limit: Option<u128>| limit.map_or("none".into(), |n| n.to_string());
        let mut origin = format!(
            "weights={},depth={},nodes={},movetime={},endgame={endgame},probcut={}",
            self.settings.weights.id(),
            optional(depth.map(u128::from)),
            optional(nodes.map(u128::from)),
            optional(time.map(|time| time.maximum.as_millis())),
            if self.settings.probcut { "on" } else { "off" },
        );
        // The default is left out, so that a folder of version 1 can be completed.
        if self.starts != Starts::default() {
            origin += &format!(",start={}", self.starts);
        }
        origin + &self.settings.parameters.changes()
    }

    /// The game depends on the seed and its `number` alone.
    pub fn play(&self, pvs: &mut Pvs, seed: u64, number: u64) -> Game {
        pvs.clear();
        let mut rng = random::stream(seed, number);
        let start = rng.random_range(self.starts.0.clone());
        let half_depth = self.limits.depth.unwrap_or(0) / 2;
        let quick = Limits::to_depth(half_depth.clamp(LEAD_IN_DEPTHS.0, LEAD_IN_DEPTHS.1));
        let mut exploration = Exploration::new(rng);
        let mut game = Game::default();
        let mut board = Board::START;
        let mut black_moves = true;
        loop {
            if board.moves() == 0 {
                board = board.after_pass();
                black_moves = !black_moves;
            }
            let labelled = board.empties() <= start;
            let limits = if labelled { self.limits } else { quick };
            let outcome = pvs.answer(&Query::new(board, limits));
            let Some(best) = outcome.best_move().and_then(Move::square) else { return game };
            let square =
                exploration.deviation(pvs, board, black_moves, &outcome.lines[0]).unwrap_or(best);
            if labelled {
                let score = outcome.score();
                game.turns.push(Turn {
                    square,
                    value: score.value() as i16,
                    exact: score.is_exact(),
                    explored: square != best,
                });
            } else {
                game.lead_in.push(square);
            }
            board = board.play(square);
            black_moves = !black_moves;
        }
    }
}
