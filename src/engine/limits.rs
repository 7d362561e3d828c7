//! The limits of one move's search, from the options and the clock.

use std::time::Duration;

use super::options::Options;
use crate::games::Playable;
use crate::search::Limits;
use crate::search::time::{Clock, TimeBudget};

/// The time for a search with no limit and no clock.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

impl Options {
    /// The limits for this position, within the clock. The search always ends.
    pub(crate) fn limits_for(&self, position: &impl Playable, clock: Option<Clock>) -> Limits {
        let is_late = position.leading_points().is_some_and(|points| points >= self.late_points);
        let sims = match (self.sims, self.late_sims) {
            (Some(_), Some(late_sims)) if is_late => Some(late_sims),
            (usual, _) => usual,
        };
        let mut limits = Self { sims, ..self.clone() }.limits();
        if let Some(clock) = clock {
            limits.time = Some(TimeBudget::on_clock(clock, self.movetime));
        }
        if !limits.is_bounded() {
            limits.time = Some(TimeBudget::fixed(DEFAULT_TIME));
        }
        limits
    }
}
