//! Whether another iteration is worth starting, when the time saved can be used later.

use std::time::Duration;

use super::plan::Step;
use crate::games::othello::Move;
use crate::search::parameters::share;
use crate::search::{DISC, Line, Parameters, TimeBudget};

pub struct Pace<'a> {
    parameters: &'a Parameters,
    target: Option<Duration>,
    forced: bool,
    empties: u32,
    /// The move and value of the last iteration.
    last: Option<(Move, i32)>,
    /// Grows when the best move changes or its value drops, and fades when neither happens.
    doubt: f64,
}

impl<'a> Pace<'a> {
    pub fn new(
        budget: Option<TimeBudget>,
        empties: u32,
        forced: bool,
        parameters: &'a Parameters,
    ) -> Self {
        let target = budget.and_then(|budget| budget.target);
        Self { parameters, target, forced, empties, last: None, doubt: 0.0 }
    }

    pub fn observe(&mut self, line: &Line<Move>) {
        let best = line.moves[0];
        let value = line.score.value();
        self.doubt /= 2.0;
        if self.last.is_some_and(|(was, worth)| was != best || value < worth - 2 * DISC) {
            self.doubt += 1.0;
        }
        self.last = Some((best, value));
    }

    pub fn allows(&self, step: Step, elapsed: Duration) -> bool {
        let Some(target) = self.target else { return true };
        // An iteration takes about as long as all before it. A solve is worth more than the time
        // that it takes, since the moves after it are nearly free.
        let share = if self.forced {
            0.05
        } else if step.depth == self.empties {
            share(self.parameters.time_solve)
        } else {
            share(self.parameters.time_iteration)
        };
        elapsed.as_secs_f64() < target.as_secs_f64() * share * (1.0 + self.doubt)
    }
}
