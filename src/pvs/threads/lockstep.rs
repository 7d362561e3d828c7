//! Runs the threads of a search one at a time, as if each had a core of its own.
//!
//! Each thread has a clock that counts its work, and only the one that is furthest behind runs. A
//! thread that waits takes the time of the one that wakes it. So a parallel search is repeatable,
//! and its time on many cores can be measured on few. Memory and synchronisation cost nothing here,
//! so that time is the best that real cores could give.

use std::sync::{Condvar, Mutex};

use crate::sync::lock;

/// Only the tests and a build with the feature `lockstep` have it.
pub const IS_BUILT: bool = cfg!(any(test, feature = "lockstep"));

pub struct Lockstep {
    schedule: Mutex<Schedule>,
    /// Each thread waits on its own for its turn.
    turns: Vec<Condvar>,
}

struct Schedule {
    /// The clock of each thread that can run. One that waits, or has left, has none.
    clocks: Vec<Option<u64>>,
    running: usize,
    /// The clock of the running thread when its turn began.
    now: u64,
    /// The time that [`Lockstep::advance`] has told of.
    reported: u64,
}

impl Lockstep {
    /// The first thread has the first turn.
    pub fn new(threads: usize) -> Self {
        let schedule = Schedule { clocks: vec![Some(0); threads], running: 0, now: 0, reported: 0 };
        Self {
            schedule: Mutex::new(schedule),
            turns: (0..threads).map(|_| Condvar::new()).collect(),
        }
    }

    pub fn await_turn(&self, thread: usize) {
        let schedule = lock(&self.schedule);
        drop(self.turns[thread].wait_while(schedule, |schedule| schedule.running != thread));
    }

    /// Adds `work` to the running thread's clock, and lets those behind it catch up. Gives the time
    /// that has passed since the last call by any thread.
    pub fn advance(&self, thread: usize, work: u64) -> u64 {
        let now = lock(&self.schedule).now;
        self.end_turn(thread, Some(now + work));
        self.await_turn(thread);

        let mut schedule = lock(&self.schedule);
        let passed = schedule.now - schedule.reported;
        schedule.reported = schedule.now;
        passed
    }

    /// The running thread gets no more turns, unless another calls [`Self::resume`] for it.
    pub fn suspend(&self, thread: usize) {
        self.end_turn(thread, None);
    }

    pub fn resume(&self, thread: usize) {
        let mut schedule = lock(&self.schedule);
        schedule.clocks[thread] = Some(schedule.now);
    }

    /// Gives the turn to the thread that is furthest behind. A tie keeps it where it is.
    fn end_turn(&self, thread: usize, clock: Option<u64>) {
        let mut schedule = lock(&self.schedule);
        schedule.clocks[thread] = clock;
        let clocks = schedule.clocks.iter().enumerate();
        let ready = clocks.filter_map(|(other, &clock)| Some((clock?, other)));
        let Some((now, next)) = ready.min_by_key(|&(clock, other)| (clock, other != thread)) else {
            return;
        };
        schedule.now = now;
        schedule.running = next;
        drop(schedule);
        if next != thread {
            self.turns[next].notify_one();
        }
    }
}
