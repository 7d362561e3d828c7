//! How long a search has run, by the wall clock or on a simulated machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::platform::Instant;
use crate::search::counts::{Cause, Counts};

/// On the simulated machine, so many nodes of the bare solver take as long as any other node.
const SOLVER_NODES_PER_NODE: u64 = 5;

pub enum Timer {
    Wall(Instant),
    /// Time passes only as nodes are searched, so a game on a clock can be repeated exactly.
    Simulated {
        nodes_per_millisecond: u32,
        /// The work so far, in nodes of the bare solver.
        work: AtomicU64,
    },
}

/// The time on a [`Timer`] at which all threads stop. It may change between iterations.
pub struct Deadline {
    nanoseconds: AtomicU64,
}

impl Deadline {
    const NONE: u64 = u64::MAX;

    pub fn new(limit: Option<Duration>) -> Self {
        Self { nanoseconds: Self::nanoseconds(limit).into() }
    }

    pub fn set(&self, limit: Option<Duration>) {
        self.nanoseconds.store(Self::nanoseconds(limit), Relaxed);
    }

    pub fn has_passed(&self, timer: &Timer) -> bool {
        let nanoseconds = self.nanoseconds.load(Relaxed);
        nanoseconds != Self::NONE && timer.elapsed() >= Duration::from_nanos(nanoseconds)
    }

    fn nanoseconds(limit: Option<Duration>) -> u64 {
        limit.and_then(|limit| limit.as_nanos().try_into().ok()).unwrap_or(Self::NONE)
    }
}

impl Timer {
    /// `simulated_speed` is in nodes a millisecond, and 0 stands for the wall clock.
    pub fn start(simulated_speed: u32) -> Self {
        match simulated_speed {
            0 => Self::Wall(Instant::now()),
            speed => Self::Simulated { nodes_per_millisecond: speed, work: AtomicU64::new(0) },
        }
    }

    pub fn elapsed(&self) -> Duration {
        match self {
            Self::Wall(began) => began.elapsed(),
            Self::Simulated { nodes_per_millisecond, work } => {
                let per_second = 1000 * SOLVER_NODES_PER_NODE * u64::from(*nodes_per_millisecond);
                Duration::from_secs_f64(work.load(Relaxed) as f64 / per_second as f64)
            }
        }
    }

    pub fn is_simulated(&self) -> bool {
        matches!(self, Self::Simulated { .. })
    }

    /// The work that these nodes take on the simulated machine.
    pub fn work_of(counts: &Counts) -> u64 {
        let solver = counts.causes[Cause::Solver as usize];
        solver + SOLVER_NODES_PER_NODE * (counts.nodes() - solver)
    }

    /// Lets simulated time pass for so much more work.
    pub fn advance(&self, more: u64) {
        if let Self::Simulated { work, .. } = self {
            work.fetch_add(more, Relaxed);
        }
    }
}
