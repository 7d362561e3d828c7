//! Where the threads of one search offer work, and wait for it.
//!
//! A cache line can take longer to change cores than a node takes to search. So each thread has its
//! own list of split points and its own flag to wait on, and there is no lock that all must take.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};

use crossbeam_utils::CachePadded;

use super::lockstep::{self, Lockstep};
use super::split_point::SplitPoint;
use crate::sync::lock;

/// An idle thread looks at its flag this often before it sleeps, since waking a thread takes longer
/// than a small task does.
const SPINS: u32 = 20_000;

pub struct ThreadGroup {
    threads: Vec<CachePadded<ThreadState>>,
    /// How many threads are idle. While none is, offering work touches no other thread's state.
    idle: CachePadded<AtomicUsize>,
    is_finished: AtomicBool,
    lockstep: Option<Lockstep>,
}

#[derive(Default)]
struct ThreadState {
    /// The split points that this thread owns, outermost first.
    split_points: Mutex<Vec<Arc<SplitPoint>>>,
    /// The thread sets this to wait, and whoever clears it must wake the thread.
    is_idle: AtomicBool,
    /// The id of the split point that the idle thread waits for, or 0 if it may take any work.
    waits_for: AtomicUsize,
    is_asleep: Mutex<bool>,
    wake_up: Condvar,
}

/// Ends the helpers' part in the search when it is dropped, also by a callback that unwinds.
pub struct FinishGuard<'a>(&'a ThreadGroup);

impl Drop for FinishGuard<'_> {
    fn drop(&mut self) {
        let group = self.0;
        group.is_finished.store(true, SeqCst);
        for thread in 1..group.len() {
            group.wake(thread);
        }
        if let Some(lockstep) = group.lockstep() {
            lockstep.suspend(0);
        }
    }
}

impl ThreadGroup {
    /// With `is_simulated` the threads run in lockstep, in a build that has that.
    pub fn new(threads: usize, is_simulated: bool) -> Self {
        let in_lockstep = lockstep::IS_BUILT && is_simulated && threads > 1;
        Self {
            threads: (0..threads).map(|_| CachePadded::default()).collect(),
            idle: CachePadded::default(),
            is_finished: AtomicBool::new(false),
            lockstep: in_lockstep.then(|| Lockstep::new(threads)),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.threads.len()
    }

    /// The schedule, if the threads run in lockstep.
    #[inline(always)]
    pub fn lockstep(&self) -> Option<&Lockstep> {
        if lockstep::IS_BUILT { self.lockstep.as_ref() } else { None }
    }

    #[inline(always)]
    pub fn has_idle_threads(&self) -> bool {
        self.idle.load(SeqCst) > 0
    }

    /// The first thread holds this while it searches.
    pub fn finish_guard(&self) -> FinishGuard<'_> {
        FinishGuard(self)
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished.load(SeqCst)
    }

    /// Lets other threads find a split point, and wakes up to `helpers` that may work on it.
    pub fn offer(&self, split: &Arc<SplitPoint>, mut helpers: usize) {
        lock(&self.threads[split.owner].split_points).push(split.clone());
        for (thread, state) in self.threads.iter().enumerate() {
            if helpers == 0 || !self.has_idle_threads() {
                return;
            }
            if state.is_idle.load(SeqCst)
                && may_help(state.waits_for.load(SeqCst), split)
                && self.wake(thread)
            {
                helpers -= 1;
            }
        }
    }

    /// Takes back the latest offer of a thread.
    pub fn withdraw(&self, owner: usize) {
        lock(&self.threads[owner].split_points).pop();
    }

    /// The split point that most deserves help from a thread that `waits_for` one of its own, or
    /// for none. That is the deepest, but speculation comes after all work that is needed.
    pub fn find_work(&self, waits_for: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        let waits_for = waits_for.map_or(0, SplitPoint::id);
        let urgency = |split: &SplitPoint| (!split.serves_speculation, split.task.depth);
        let mut best: Option<Arc<SplitPoint>> = None;
        for state in &self.threads {
            for split in lock(&state.split_points).iter() {
                if best.as_ref().is_none_or(|best| urgency(split) > urgency(best))
                    && may_help(waits_for, split)
                    && split.has_work()
                {
                    best = Some(split.clone());
                }
            }
        }
        best
    }

    /// Waits until another thread wakes this one, unless there is work for it already or it
    /// `is_done` waiting.
    pub fn wait(&self, thread: usize, waits_for: Option<&SplitPoint>, is_done: impl Fn() -> bool) {
        let state = &self.threads[thread];
        state.waits_for.store(waits_for.map_or(0, SplitPoint::id), SeqCst);
        self.idle.fetch_add(1, SeqCst);
        state.is_idle.store(true, SeqCst);
        // Whatever happens after this look finds the flag set.
        if is_done() || self.find_work(waits_for).is_some() {
            self.wake(thread);
            return;
        }
        if let Some(lockstep) = self.lockstep() {
            lockstep.suspend(thread);
            return lockstep.await_turn(thread);
        }
        for _ in 0..SPINS {
            if !state.is_idle.load(SeqCst) {
                return;
            }
            std::hint::spin_loop();
        }
        let mut is_asleep = lock(&state.is_asleep);
        *is_asleep = true;
        if let Ok(mut is_asleep) =
            state.wake_up.wait_while(is_asleep, |_| state.is_idle.load(SeqCst))
        {
            *is_asleep = false;
        }
    }

    /// Wakes a thread. False if it was not idle.
    pub fn wake(&self, thread: usize) -> bool {
        let state = &self.threads[thread];
        if !state.is_idle.swap(false, SeqCst) {
            return false;
        }
        self.idle.fetch_sub(1, SeqCst);
        if let Some(lockstep) = self.lockstep() {
            lockstep.resume(thread);
        }
        if *lock(&state.is_asleep) {
            state.wake_up.notify_one();
        }
        true
    }
}

/// An owner who waits helps only below its own split point, since other work could outlast that.
fn may_help(waits_for: usize, split: &SplitPoint) -> bool {
    waits_for == 0 || split.ancestors().any(|ancestor| ancestor.id() == waits_for)
}
