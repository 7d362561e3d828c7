//! When a search has used its time or reached its depth.

use std::time::Duration;

use super::tree::ROOT;
use super::{LeafEvaluator, Progress, Puct};
use crate::games::{Next, State};
use crate::platform::Instant;
use crate::search::parameters::share;
use crate::search::{Query, TimeBudget};

/// The time and the depth are checked about once in this many simulations.
const CHECK_INTERVAL: u32 = 16;
/// Visit counts are 32 bits wide, and one more batch must fit.
const MAX_VISITS: u32 = u32::MAX - (1 << 16);

/// What is left of the time that the search is meant to take.
pub(super) fn time_left<S>(query: &Query<S>, began: Instant) -> Option<Duration> {
    let budget = query.limits.time?;
    let planned = budget.target.unwrap_or(budget.maximum).min(budget.maximum);
    Some(planned.saturating_sub(began.elapsed()))
}

impl<S: State, E: LeafEvaluator<S>> Puct<S, E> {
    /// Whether any limit but that of the simulations is reached.
    pub(super) fn is_at_limit(&self, query: &Query<S>, progress: &Progress) -> bool {
        let interval = CHECK_INTERVAL.div_ceil(self.settings.parameters.batch);
        let is_check_due = progress.rounds.is_multiple_of(interval);
        if let Some(budget) = query.limits.time
            && (is_check_due || self.evaluator.may_be_slow())
            && self.is_out_of_time(budget, progress)
        {
            return true;
        }
        if let Some(depth) = query.limits.depth
            && is_check_due
            && self.is_deep_enough(query.position, depth, progress)
        {
            return true;
        }
        self.tree[ROOT].visits >= MAX_VISITS
    }

    /// The mean depth stops rising once the main line meets the end of the game or the memory is
    /// full, so either of those counts too.
    fn is_deep_enough(&self, root: S, depth: u32, progress: &Progress) -> bool {
        progress.work.reach().depth >= depth
            || self.tree.has_overflowed()
            || matches!(self.tree.main_line_end(root).next(), Next::Over(_))
    }

    fn is_out_of_time(&self, budget: TimeBudget, progress: &Progress) -> bool {
        let elapsed = progress.began.elapsed();
        let Some(target) = budget.target else { return elapsed >= budget.maximum };

        // On a clock, time is saved once the best move is too far ahead to be overtaken.
        let left = target.min(budget.maximum).saturating_sub(elapsed);
        let to_come = progress.work.simulations as f64 * left.div_duration_f64(elapsed);
        let within_reach = share(self.settings.parameters.time_overtake) * to_come;
        self.tree.edges(ROOT).len() == 1 || f64::from(self.lead_in_visits()) >= within_reach
    }

    /// By how many visits the root's most visited move leads the second.
    fn lead_in_visits(&self) -> u32 {
        let mut most = 0;
        let mut second = 0;
        for child in self.tree.children(ROOT) {
            let visits = self.tree[child].visits;
            second = second.max(visits.min(most));
            most = most.max(visits);
        }
        most - second
    }
}
