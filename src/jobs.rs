//! Spreads independent items over threads and shards, with results in the items' order.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Error, Result, ensure};
use crossbeam_channel::bounded;

use crate::search::{STACK_BYTES, StopFlag};

/// How many results for each job may wait behind a slow one. It bounds memory.
const LOOK_AHEAD: usize = 64;

/// How many jobs keep every core busy, when each has this many threads.
pub fn filling_cores(threads: usize) -> usize {
    (thread::available_parallelism().map_or(1, NonZero::get) / threads).max(1)
}

/// Also after another thread has panicked, so that the first panic is the one that is seen.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Is told how long work is getting on. `()` ignores it.
pub trait Progress: Sync {
    /// A new stage has this many units.
    fn begin(&self, _total: u64, _unit: &str) {}

    fn advance(&self, _done: u64) {}
}

impl Progress for () {}

/// Runs `work` on each item and hands the results to `consume`, in order, until that breaks or
/// anything fails. A thread makes its `worker` when it gets its first item. The flag is raised
/// once results are no longer wanted.
pub fn in_order<Item, Worker, Output: Send>(
    jobs: usize,
    items: impl Iterator<Item = Item> + Send,
    worker: impl Fn() -> Result<Worker> + Sync,
    work: impl Fn(&mut Worker, Item, &StopFlag) -> Result<Output> + Sync,
    mut consume: impl FnMut(Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (items, stop) = (Mutex::new(items.fuse()), StopFlag::default());
    let (promise, promised) = bounded(jobs * LOOK_AHEAD);
    thread::scope(|scope| {
        let (items, stop, worker, work) = (&items, &stop, &worker, &work);
        for promise in std::iter::repeat_n(promise, jobs) {
            let next = move || {
                let mut items = items.lock().ok().filter(|_| !stop.is_raised())?;
                let (item, (deliver, delivery)) = (items.next()?, bounded(1));
                promise.send(delivery).ok().map(|()| (item, deliver))
            };
            let job = move || {
                let mut state = None;
                while let Some((item, deliver)) = next() {
                    let output = state.take().map_or_else(worker, Ok);
                    let _ =
                        deliver.send(output.and_then(|new| work(state.insert(new), item, stop)));
                }
            };
            let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
            if let Err(error) = started {
                stop.raise();
                drop(promised);
                return Err(error).context("cannot start a thread");
            }
        }
        // It drops `consume` before the jobs are awaited, as their items may come from it.
        let consume_all = move || {
            for delivery in promised {
                if consume(delivery.recv()??)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let result = consume_all();
        stop.raise();
        result
    })
}

/// Part `I` of `N` of a run, counted from 1. It takes every `N`th item.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    #[cfg(any(test, feature = "train"))]
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// How many of the items from 1 to `last` it takes.
    pub fn share_of(self, last: u64) -> u64 {
        let first = if self.index == 0 { self.count } else { self.index };
        last.checked_sub(first).map_or(0, |later| later / self.count + 1)
    }

    pub fn takes(self, item: u64) -> bool {
        item % self.count == self.index % self.count
    }
}

impl FromStr for Shard {
    type Err = Error;

    /// `0/N` is `N/N`, so that scripts may count from 0 or from 1.
    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let (index, count) = numbers.context("a shard is I/N, such as 2/3")?;
        ensure!(count > 0 && index <= count, "there is no shard {index} of {count}");
        Ok(Self { index, count })
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn results_keep_their_order_and_a_break_ends_endless_work() {
        let mut seen = Vec::new();
        let collect = |number| {
            seen.push(number);
            Ok(if seen.len() < 999 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        in_order(4, 0.., || Ok(()), |(), number, _| Ok(number), collect).unwrap();
        assert_eq!(seen, (0..999).collect::<Vec<_>>());
    }

    #[test]
    fn a_failing_worker_fails_the_run() {
        let worker = || -> Result<()> { bail!("no memory") };
        let result =
            in_order(2, 0.., worker, |(), _, _| Ok(()), |()| Ok(ControlFlow::Continue(())));
        assert_eq!(result.unwrap_err().to_string(), "no memory");
    }

    #[test]
    fn shards_share_out_every_item_once() {
        for names in [["1/3", "2/3", "3/3"], ["0/3", "1/3", "2/3"]] {
            let shards = names.map(|name| name.parse::<Shard>().unwrap());
            assert!((0..20).all(|item| shards.iter().filter(|s| s.takes(item)).count() == 1));
        }
        assert!(["4/3", "0/0", "3", "a/b"].iter().all(|name| name.parse::<Shard>().is_err()));
    }
}
