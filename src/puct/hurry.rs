//! Keeps work on a large tree from making a search late.

use std::time::Duration;

use crate::platform::Instant;
use crate::search::StopFlag;

/// Steps between two looks at the clock. A smaller job is always finished.
const INTERVAL: u32 = 512;

/// Tells a walk or a copy of the tree when to make do with what it has.
pub struct Hurry<'a> {
    stop: &'a StopFlag,
    deadline: Option<Instant>,
    steps: u32,
    is_due: bool,
}

impl<'a> Hurry<'a> {
    /// The work may take a quarter of the time that the search has left, and about as much again
    /// to wind up.
    pub fn new(stop: &'a StopFlag, time_left: Option<Duration>) -> Self {
        let deadline = time_left.and_then(|left| Instant::now().checked_add(left / 4));
        Self { stop, deadline, steps: 0, is_due: false }
    }

    /// Counts one step.
    pub fn is_due(&mut self) -> bool {
        self.steps = (self.steps + 1) % INTERVAL;
        if self.steps == 0 && !self.is_due {
            self.is_due =
                self.stop.is_raised() || self.deadline.is_some_and(|end| Instant::now() >= end);
        }
        self.is_due
    }
}
