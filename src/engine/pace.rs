//! The limits of one move's search, by game.

use super::clock::{Clock, within};
use super::options::Options;
use crate::games::{othello, splendor};
use crate::search::Limits;

/// Of one player in a long game of Splendor.
const DECISIONS: u32 = 34;
/// However late it is, time is kept for this many more.
const DECISIONS_IN_RESERVE: u32 = 8;

pub trait Paced {
    /// The limits of the options for this position, within the clock. The search always ends.
    fn limits(&self, options: &Options, clock: Option<Clock>) -> Limits;
}

impl Paced for othello::Position {
    fn limits(&self, options: &Options, clock: Option<Clock>) -> Limits {
        within(options.limits(), clock.map(|clock| clock.budget(self.board.empties())))
    }
}

impl Paced for splendor::Position {
    fn limits(&self, options: &Options, clock: Option<Clock>) -> Limits {
        let late = options.late_sims.filter(|_| self.leading_points() >= options.late_points);
        let limits =
            Options { sims: options.sims.map(|usual| late.unwrap_or(usual)), ..options.clone() }
                .limits();
        let left = DECISIONS.saturating_sub(u32::from(self.turn) / 2).max(DECISIONS_IN_RESERVE);
        within(limits, clock.map(|clock| clock.even_budget(left)))
    }
}
