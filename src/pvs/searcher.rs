//! The state of one thread in a search, and of the search as a whole.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::Settings;
use super::endgame::{self, Cache};
use super::estimates::Estimates;
use super::eval::{Estimate, EvalKernels, Inputs, View, Views};
use super::guide::Guide;
use super::probcut::Certainty;
use super::ranker::Ranker;
use super::smoothing::{Smoother, Smoothing};
use super::table::TranspositionTable;
use super::threads::{SplitPoint, ThreadGroup};
use super::weights::Weights;
use crate::games::othello::{Board, Square};
use crate::search::time::{Deadline, Timer};
use crate::search::{Cause, Counts, DISC, Limits, Parameters, StopFlag};
use crate::sync::lock;

/// Nodes between two looks at the limits: some tens of microseconds.
const POLL_INTERVAL: u64 = 1024;
/// The same in lockstep, where a thread runs ahead of the others until its next look.
const LOCKSTEP_POLL_INTERVAL: u64 = 64;
/// A search of less depth takes little longer than finding out whether it is still needed.
const ABANDON_DEPTH: u32 = 4;

/// A limit was reached, or another thread made this work pointless.
pub struct Interrupted;

pub type Searched<T> = Result<T, Interrupted>;

/// A position in the tree.
#[derive(Clone, Copy)]
pub struct Node {
    pub views: Views,
    pub board: Board,
    pub empties: u32,
}

impl Node {
    pub fn new(board: Board) -> Self {
        Self { views: Views::of(board), board, empties: board.empties() }
    }

    #[inline(always)]
    pub fn after(&self, square: Square, flips: u64) -> Self {
        let views = self.views.after(square, flips);
        let board = self.board.after(square, flips);
        Self { views, board, empties: self.empties - 1 }
    }

    #[inline(always)]
    pub fn after_pass(&self) -> Self {
        Self { views: self.views.after_pass(), board: self.board.after_pass(), ..*self }
    }

    /// The distance between two possible values. Final margins are even.
    #[inline(always)]
    pub fn value_step(&self, depth: u32) -> i32 {
        if depth == self.empties { 2 * DISC } else { 1 }
    }
}

/// What a null-window search will probably find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// One move reaches beta.
    Cut,
    /// Every move must be searched.
    All,
}

impl Expect {
    #[inline(always)]
    pub fn of_child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// What the threads of one search share.
pub struct Shared<'a> {
    pub weights: &'a Weights,
    pub guide: &'a Guide,
    pub ranker: &'a Ranker,
    pub estimates: &'a Estimates,
    /// `None` with `tt=off`.
    pub table: Option<&'a TranspositionTable>,
    pub probcut: bool,
    pub parameters: Parameters,
    pub threads: ThreadGroup,
    pub stop: &'a StopFlag,
    pub timer: Timer,
    pub deadline: Deadline,
    pub node_limit: u64,
    /// False until depth 1 has finished.
    pub limits_apply: AtomicBool,
    pub nodes: CachePadded<AtomicU64>,
    /// What each thread has last published.
    pub counts: Vec<CachePadded<Mutex<Counts>>>,
}

impl<'a> Shared<'a> {
    pub fn new(
        settings: &'a Settings,
        common: &'a SharedMemory,
        stop: &'a StopFlag,
        limits: Limits,
    ) -> Self {
        let threads = settings.threads.max(1);
        Self {
            weights: &settings.weights,
            guide: &common.guide,
            ranker: &common.ranker,
            estimates: &common.estimates,
            table: settings.table.then_some(&common.table),
            probcut: settings.probcut,
            parameters: settings.parameters,
            threads: ThreadGroup::new(threads, settings.parameters.simulated_speed > 0),
            stop,
            timer: Timer::start(settings.parameters.simulated_speed),
            deadline: Deadline::new(limits.time.map(|time| time.maximum)),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            limits_apply: false.into(),
            nodes: CachePadded::default(),
            counts: (0..threads).map(|_| Default::default()).collect(),
        }
    }

    pub fn all_counts(&self) -> Counts {
        let mut all = Counts::default();
        self.counts.iter().for_each(|own| all += *lock(own));
        all
    }
}

/// What all threads keep from one search to the next.
pub struct SharedMemory {
    pub guide: Arc<Guide>,
    pub ranker: Arc<Ranker>,
    pub table: TranspositionTable,
    pub estimates: Estimates,
}

/// What a thread keeps from one search to the next.
#[derive(Default)]
pub struct ThreadMemory {
    pub cache: Cache,
    /// This thread's nodes in the latest search.
    pub nodes: u64,
    /// Its CPU time there, if it was a helper.
    pub cpu_time: Duration,
}

pub struct Searcher<'a, K> {
    pub cpu: K,
    pub shared: &'a Shared<'a>,
    pub memory: &'a mut ThreadMemory,
    /// A copy of the shared parameters, which saves the hot loops a pointer.
    pub parameters: Parameters,
    smoother: Smoother,
    pub thread: usize,
    pub certainty: Certainty,
    /// The innermost split point that this thread is working for.
    pub split: Option<Arc<SplitPoint>>,
    /// The nodes that this thread has not yet added to `shared`.
    pub nodes: u64,
    /// What the thread is spending its nodes on now.
    pub cause: Cause,
    /// How many of `nodes` are in `counts` already.
    counted: u64,
    pub counts: Counts,
    nodes_until_poll: u64,
    /// The work that this thread has charged to the timer.
    charged: u64,
}

impl<'a, K: EvalKernels> Searcher<'a, K> {
    pub fn new(
        cpu: K,
        shared: &'a Shared<'a>,
        memory: &'a mut ThreadMemory,
        thread: usize,
    ) -> Self {
        Self {
            cpu,
            shared,
            memory,
            parameters: shared.parameters,
            smoother: Smoother::new(&shared.parameters),
            thread,
            certainty: Certainty::Proved,
            split: None,
            nodes: 0,
            cause: Cause::Principal,
            counted: 0,
            counts: Counts::default(),
            nodes_until_poll: 0,
            charged: 0,
        }
    }

    /// Checks the limits now and then.
    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        if self.nodes < self.nodes_until_poll { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    pub fn check_limits(&mut self) -> Searched<()> {
        let shared = self.shared;
        let nodes_left = shared.node_limit.saturating_sub(self.report_nodes());
        let interval = if shared.threads.lockstep().is_some() {
            LOCKSTEP_POLL_INTERVAL
        } else {
            POLL_INTERVAL
        };
        self.nodes_until_poll = nodes_left.min(interval);
        let limit_reached =
            nodes_left == 0 || shared.stop.is_raised() || shared.deadline.has_passed(&shared.timer);
        if self.is_abandoned() || (limit_reached && shared.limits_apply.load(Relaxed)) {
            return Err(Interrupted);
        }
        Ok(())
    }

    /// Like [`Self::poll`], for a node with `depth` to go. A large tree is not begun once it has
    /// become pointless, since the thread that knows may be waiting for this one.
    #[inline(always)]
    pub fn poll_before(&mut self, depth: u32) -> Searched<()> {
        if depth >= ABANDON_DEPTH && self.is_abandoned() { Err(Interrupted) } else { self.poll() }
    }

    /// Whether another thread has made this one's work pointless.
    #[inline(always)]
    fn is_abandoned(&self) -> bool {
        self.split.as_ref().is_some_and(|split| split.is_abandoned())
    }

    /// On a simulated machine, lets the time pass that this thread's nodes have taken. In lockstep
    /// the other threads run meanwhile.
    pub fn let_time_pass(&mut self) {
        if self.shared.timer.is_simulated() {
            self.switch_to(self.cause);
            let work = Timer::work_of(&self.counts);
            let more = work - std::mem::replace(&mut self.charged, work);
            let passed = match self.shared.threads.lockstep() {
                Some(lockstep) => lockstep.advance(self.thread, more),
                None => more,
            };
            self.shared.timer.advance(passed);
        }
    }

    /// The nodes from here on are for `cause`, unless they already have a later one. Gives the cause
    /// to go back to.
    #[inline(always)]
    pub fn spend_on(&mut self, cause: Cause) -> Cause {
        self.switch_to(self.cause.max(cause))
    }

    /// Gives the cause until now.
    #[inline(always)]
    pub fn switch_to(&mut self, cause: Cause) -> Cause {
        self.counts.causes[self.cause as usize] += self.nodes - self.counted;
        self.counted = self.nodes;
        std::mem::replace(&mut self.cause, cause)
    }

    /// Makes all this thread's counts known, and gives the nodes of all threads.
    pub fn publish_counts(&mut self) -> u64 {
        let nodes = self.report_nodes();
        *lock(&self.shared.counts[self.thread]) = self.counts;
        nodes
    }

    /// The nodes of all threads, nearly up to now.
    pub fn total_nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed) + self.nodes
    }

    fn report_nodes(&mut self) -> u64 {
        self.let_time_pass();
        self.switch_to(self.cause);
        self.counted = 0;
        let nodes = std::mem::take(&mut self.nodes);
        // Each shared task reports, and many small ones must still add up to a look at the limits.
        self.nodes_until_poll = self.nodes_until_poll.saturating_sub(nodes);
        self.memory.nodes += nodes;
        self.shared.stop.count(nodes);
        self.shared.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Whether a search to `depth` reaches the end of the game with ProbCut off.
    #[inline(always)]
    pub fn is_proof(&self, node: &Node, depth: u32) -> bool {
        depth == node.empties && self.certainty == Certainty::Proved
    }

    /// A search to the end of the game leaves so many empty squares to the bare solver. A selective
    /// pass leaves it fewer, since that has no ProbCut.
    #[inline(always)]
    pub fn bare_empties(&self) -> u32 {
        match self.certainty {
            Certainty::Proved => endgame::MAX_EMPTIES,
            _ => self.parameters.pass_bare,
        }
    }

    /// The static value, if the search may rest on it: with ProbCut off it may not.
    #[inline(always)]
    pub fn selective_estimate(&mut self, node: &Node, moves: u64) -> Option<Estimate> {
        if self.certainty == Certainty::Proved { None } else { Some(self.estimate(node, moves)) }
    }

    /// How a node with this `estimate` is smoothed.
    #[inline(always)]
    pub fn smoothing(&self, node: &Node, estimate: Option<Estimate>, depth: u32) -> Smoothing {
        let Some(estimate) = estimate else { return Smoothing::NONE };
        self.smoother.smoothing(estimate.value, depth, node.empties)
    }

    /// The static value for a side that has these `moves`, at least one.
    #[inline(always)]
    pub fn estimate(&mut self, node: &Node, moves: u64) -> Estimate {
        match self.shared.estimates.get(node.board) {
            Some(known) => known,
            None => self.evaluate(node.board, &node.views.own, moves),
        }
    }

    /// The same for a board that is not among the recent ones.
    #[inline(always)]
    pub fn evaluate(&mut self, board: Board, view: &View, moves: u64) -> Estimate {
        // The patterns' rows come from memory while the other inputs are worked out.
        self.shared.weights.network.prefetch(view);
        let inputs = Inputs::new(self.cpu, board, view, moves);
        let estimate = self.shared.weights.network.evaluate(self.cpu, &inputs);
        self.shared.estimates.put(board, estimate);
        estimate
    }
}
