//! The limits of one move's search.

use super::clock::{Clock, within};
use super::options::Options;
use crate::games::{Horizon, Playable};
use crate::search::Limits;

impl Options {
    /// The limits for this position, within the clock. The search always ends.
    pub(crate) fn limits_for(&self, position: &impl Playable, clock: Option<Clock>) -> Limits {
        let is_late = position.leading_points().is_some_and(|points| points >= self.late_points);
        let sims = self.sims.map(|usual| self.late_sims.filter(|_| is_late).unwrap_or(usual));
        let budget = clock.map(|clock| match position.horizon() {
            Horizon::Empties(empties) => clock.budget(empties, &self.parameters),
            Horizon::Decisions(decisions) => clock.even_budget(decisions, &self.parameters),
        });
        within(Self { sims, ..self.clone() }.limits(), budget)
    }
}
