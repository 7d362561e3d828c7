//! Parallel search: young brothers wait, and idle threads take work from busy ones.
//!
//! Once its eldest move has failed, a deep node offers the rest as a [`SplitPoint`]. Only
//! null-window searches are shared, so there is no window to pass around: the first move to reach
//! beta ends the split point, and with it all the work below.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};

use crossbeam_utils::CachePadded;

use super::eval::EvalKernels;
use super::ordering::{Candidate, MoveList};
use super::probcut::Certainty;
use super::scout::Best;
use super::searcher::{Expect, Interrupted, Node, Searched, Searcher};
use crate::cpu::enter;
use crate::platform::ThreadTime;
use crate::search::{Cause, Parameters};
use crate::sync::lock;

/// Looks for news this often before sleeping, as waking a thread takes longer than a small task.
const SPINS: u32 = 20_000;

pub struct SplitPoint {
    node: Node,
    depth: u32,
    beta: i32,
    certainty: Certainty,
    cause: Cause,
    parent: Option<Arc<SplitPoint>>,
    /// A move has reached beta.
    cut: AtomicBool,
    work: Mutex<Work>,
}

struct Work {
    waiting: MoveList,
    /// Moves whose search was interrupted.
    unfinished: Vec<Candidate>,
    running: usize,
    best: Best,
}

impl SplitPoint {
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    pub fn is_abandoned(&self) -> bool {
        self.lineage().any(|split| split.cut.load(SeqCst))
    }

    fn has_work(&self) -> bool {
        let work = lock(&self.work);
        work.waiting.len() > 0 && work.unfinished.is_empty() && !self.is_abandoned()
    }

    fn take(&self) -> Option<Candidate> {
        let mut work = lock(&self.work);
        if self.cut.load(SeqCst) || !work.unfinished.is_empty() {
            return None;
        }
        work.waiting.take_best().inspect(|_| work.running += 1)
    }

    fn finish(&self, candidate: Candidate, value: Searched<i32>) {
        let mut work = lock(&self.work);
        work.running -= 1;
        match value {
            Ok(value) if value < self.beta || !self.cut.swap(true, SeqCst) => {
                work.best.consider(value, candidate);
            }
            // A second move that reaches beta goes back too: it may be the better one.
            _ => work.unfinished.push(candidate),
        }
    }
}

/// Where the threads of one search meet.
///
/// A cache line can take longer to change cores than a node takes to search, so busy threads write
/// only to lines of their own.
pub struct Team {
    /// For each thread, the split points that it owns, outermost first.
    offers: Vec<CachePadded<Mutex<Vec<Arc<SplitPoint>>>>>,
    /// How many threads wait for news.
    idle: CachePadded<AtomicUsize>,
    news: CachePadded<News>,
    dismissed: AtomicBool,
}

/// Tells idle threads of new work, of a task's end, and that the search is over.
#[derive(Default)]
struct News {
    count: AtomicU64,
    sleepers: AtomicUsize,
    bed: Mutex<()>,
    alarm: Condvar,
}

impl News {
    fn spread(&self) {
        self.count.fetch_add(1, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            let _bed = lock(&self.bed);
            self.alarm.notify_all();
        }
    }

    fn await_more_than(&self, seen: u64) {
        for _ in 0..SPINS {
            if self.count.load(SeqCst) != seen {
                return;
            }
            std::hint::spin_loop();
        }
        self.sleepers.fetch_add(1, SeqCst);
        drop(self.alarm.wait_while(lock(&self.bed), |()| self.count.load(SeqCst) == seen));
        self.sleepers.fetch_sub(1, SeqCst);
    }
}

/// Ends [`Searcher::help`] in every thread when it is dropped, also by a callback that unwinds.
pub struct Dismissal<'a>(&'a Team);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismissed.store(true, SeqCst);
        self.0.announce();
    }
}

impl Team {
    pub fn new(threads: usize) -> Self {
        Self {
            offers: (0..threads).map(|_| CachePadded::default()).collect(),
            idle: CachePadded::default(),
            news: CachePadded::default(),
            dismissed: AtomicBool::new(false),
        }
    }

    pub fn dismissal(&self) -> Dismissal<'_> {
        Dismissal(self)
    }

    fn announce(&self) {
        if self.idle.load(SeqCst) > 0 {
            self.news.spread();
        }
    }

    /// Waits for an announcement, unless what it would tell `has_happened` already.
    fn await_news(&self, has_happened: impl Fn() -> bool) {
        self.idle.fetch_add(1, SeqCst);
        let seen = self.news.count.load(SeqCst);
        if !has_happened() {
            self.news.await_more_than(seen);
        }
        self.idle.fetch_sub(1, SeqCst);
    }

    /// The deepest open split point, among those below `ancestor` if there is one.
    fn largest_offer(&self, ancestor: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        let suits = |split: &&Arc<SplitPoint>| {
            ancestor.is_none_or(|ancestor| split.lineage().any(|s| std::ptr::eq(s, ancestor)))
                && split.has_work()
        };
        let outermost = self.offers.iter().filter_map(|own| lock(own).iter().find(suits).cloned());
        outermost.max_by_key(|split| split.depth)
    }
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Whether to offer the remaining moves of a node where `failed` moves have fallen short.
    #[inline(always)]
    pub fn should_split(&self, node: &Node, depth: u32, expect: Expect, failed: u32) -> bool {
        // Small trees are searched in less time than it takes to hand them over. Where one move is
        // expected to cut, helpers would mostly work in vain.
        let Parameters { split_midgame, split_solving, split_failures, .. } = self.parameters;
        self.shared.team.offers.len() > 1
            && depth >= if depth == node.empties { split_solving } else { split_midgame }
            && failed >= if expect == Expect::All { 1 } else { split_failures }
    }

    /// Like [`Self::scout_moves`], with the help of any idle threads.
    #[inline(never)]
    pub fn split(
        &mut self,
        node: &Node,
        list: &mut MoveList,
        depth: u32,
        beta: i32,
        best: Best,
    ) -> Searched<Best> {
        let team = &self.shared.team;
        let split = Arc::new(SplitPoint {
            node: *node,
            depth,
            beta,
            certainty: self.certainty,
            cause: self.cause,
            parent: self.split.clone(),
            cut: AtomicBool::new(false),
            work: Mutex::new(Work { waiting: list.clone(), unfinished: vec![], running: 0, best }),
        });
        lock(&team.offers[self.thread]).push(split.clone());
        team.announce();
        while let Some(candidate) = split.take() {
            split.finish(candidate, self.run_task(&split, candidate));
        }
        lock(&team.offers[self.thread]).pop();
        // Other work could outlast the helpers' moves, so the owner only helps its helpers.
        self.help_until(Some(&split), || lock(&split.work).running == 0);

        let work = lock(&split.work);
        if work.best.value < beta && !work.unfinished.is_empty() {
            return Err(Interrupted);
        }
        list.clone_from(&work.waiting);
        work.unfinished.iter().for_each(|&candidate| list.push(candidate));
        Ok(work.best)
    }

    /// The life of every thread but the first.
    pub fn help(&mut self) {
        let team = &self.shared.team;
        let began = ThreadTime::now();
        self.help_until(None, || team.dismissed.load(SeqCst));
        self.memory.cpu_time += began.elapsed();
    }

    fn help_until(&mut self, ancestor: Option<&SplitPoint>, done: impl Fn() -> bool) {
        let team = &self.shared.team;
        while !done() {
            let Some(split) = team.largest_offer(ancestor) else {
                team.await_news(|| done() || team.largest_offer(ancestor).is_some());
                continue;
            };
            let Some(candidate) = split.take() else { continue };
            let value = self.run_task(&split, candidate);
            // Before `finish`, so that an iteration's count is whole when its root returns.
            self.publish_counts();
            split.finish(candidate, value);
            team.announce();
        }
    }

    /// Searches one move of a split point.
    fn run_task(&mut self, split: &Arc<SplitPoint>, candidate: Candidate) -> Searched<i32> {
        let outer = (self.split.replace(split.clone()), self.certainty);
        self.certainty = split.certainty;
        let outer_cause = self.switch_to(split.cause);
        let searcher = &mut *self;
        let SplitPoint { node, depth, beta, .. } = &**split;
        let value =
            enter!(searcher.cpu, searcher.scout_move(node, candidate, *depth, *beta, Expect::All));
        (self.split, self.certainty) = outer;
        self.switch_to(outer_cause);
        value
    }
}
