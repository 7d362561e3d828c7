//! Spreads independent items over threads and shards, with results in the items' order.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Error, Result, ensure};
use crossbeam_channel::{Receiver, Sender, bounded};

use crate::search::{STACK_BYTES, StopFlag};

/// How many results for each job may wait behind a slow one. It bounds memory.
const LOOK_AHEAD: usize = 64;

/// How many jobs keep every core busy, when each has this many threads.
pub fn filling_cores(threads: usize) -> usize {
    (thread::available_parallelism().map_or(1, NonZero::get) / threads).max(1)
}

/// Receives the progress of long work. `()` ignores it.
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
    consume: impl FnMut(Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let items = Mutex::new(items.fuse());
    let stop = StopFlag::default();
    let (enqueue, results) = bounded(jobs * LOOK_AHEAD);
    thread::scope(|scope| {
        let started = std::iter::repeat_n(enqueue, jobs).try_for_each(|enqueue| {
            let queue = WorkQueue { items: &items, enqueue, stop: &stop };
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, || queue.work_through(&worker, &work)).map(drop)
        });
        // Both `results` and `consume` are dropped before the threads are awaited, since a thread
        // may be waiting for room among the results, or for an item that `consume` makes.
        let result = match started {
            Ok(()) => consume_in_order(results, consume),
            Err(error) => {
                drop((results, consume));
                Err(error).context("cannot start a thread")
            }
        };
        stop.raise();
        result
    })
}

/// One thread's view of the items. Each item gets a channel for its one result, and those channels
/// wait in the order of the items.
struct WorkQueue<'a, Items, Output> {
    items: &'a Mutex<Items>,
    enqueue: Sender<Receiver<Result<Output>>>,
    stop: &'a StopFlag,
}

impl<Items: Iterator, Output> WorkQueue<'_, Items, Output> {
    /// The next item, and where to send its result.
    fn take(&self) -> Option<(Items::Item, Sender<Result<Output>>)> {
        let mut items = self.items.lock().ok()?;
        if self.stop.is_raised() {
            return None;
        }
        let item = items.next()?;
        let (sender, receiver) = bounded(1);
        // The lock is still held, which keeps the channels in order.
        self.enqueue.send(receiver).ok()?;
        Some((item, sender))
    }

    fn work_through<Worker>(
        self,
        make_worker: impl Fn() -> Result<Worker>,
        work: impl Fn(&mut Worker, Items::Item, &StopFlag) -> Result<Output>,
    ) {
        let mut kept = None;
        while let Some((item, sender)) = self.take() {
            let worker = kept.take().map_or_else(&make_worker, Ok);
            let output = worker.and_then(|worker| work(kept.insert(worker), item, self.stop));
            // This fails only when results are no longer wanted.
            let _ = sender.send(output);
        }
    }
}

fn consume_in_order<Output>(
    results: Receiver<Receiver<Result<Output>>>,
    mut consume: impl FnMut(Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    for result in results {
        let output = result.recv()??;
        if consume(output)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Part `I` of `N` of a run, counted from 1. It takes every `N`th item.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    #[cfg(any(test, feature = "train", feature = "python"))]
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
