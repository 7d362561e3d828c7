//! Keeps work on a large tree from making a search late.

use std::time::Duration;

use crate::platform::Instant;
use crate::search::StopFlag;

/// Steps between two looks at the clock. A smaller job is always finished.
const INTERVAL: u32 = 512;

/// Tells a walk or a copy of the tree when to make do with what it has.
pub struct Deadline<'a> {
    stop: &'a StopFlag,
    end: Option<Instant>,
    steps: u32,
    is_due: bool,
}

impl<'a> Deadline<'a> {
    /// The work may take a quarter of the time that the search has left, and about as much again
    /// to wind up.
    pub fn new(stop: &'a StopFlag, time_left: Option<Duration>) -> Self {
        let end = time_left.and_then(|left| Instant::now().checked_add(left / 4));
        Self { stop, end, steps: 0, is_due: false }
    }

    /// Counts one step.
    pub fn is_due(&mut self) -> bool {
        self.steps = (self.steps + 1) % INTERVAL;
        if self.steps == 0 && !self.is_due {
            self.is_due =
                self.stop.is_raised() || self.end.is_some_and(|end| Instant::now() >= end);
        }
        self.is_due
    }
}
