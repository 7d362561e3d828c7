//! Parallel search: young brothers wait, and idle threads take work from busy ones.
//!
//! A deep node offers its remaining moves as a [`SplitPoint`] once a cut has become unlikely. These
//! are null-window searches, so there is no window to pass around: the first move to reach
//! beta closes the split point, and with it all the work below.
//!
//! ProbCut makes the tree so narrow that this alone would leave many threads idle. So while any is
//! idle, a node waits for one move fewer before it splits. Along the principal variation, idle
//! threads [speculate](speculation). When every move is wanted, the [root] is shared as well.

mod group;
mod lockstep;
mod pool;
mod root;
mod speculation;
mod split_point;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use group::ThreadGroup;
pub use pool::HelperPool;
pub use split_point::SplitPoint;
use split_point::{Purpose, Task};

use super::eval::EvalKernels;
use super::move_list::{Candidate, MoveList};
use super::pruning::Choice;
use super::scout::Best;
use super::searcher::{Expect, Node, Searched, Searcher};
use crate::cpu::enter;
use crate::games::othello::Square;
use crate::platform::ThreadTime;

impl<K: EvalKernels> Searcher<'_, K> {
    /// Whether to offer the remaining moves of a node where `failed` moves have fallen short.
    #[inline(always)]
    pub fn should_split(&self, node: &Node, depth: u32, expect: Expect, failed: u32) -> bool {
        if !self.is_worth_sharing(node, depth) {
            return false;
        }
        // Where one move is expected to cut, helpers would mostly work in vain.
        let awaited = if expect == Expect::All { 1 } else { self.parameters.split_failures };
        failed >= awaited || (failed + 1 == awaited && self.shared.threads.has_idle_threads())
    }

    /// Small trees are searched in less time than it takes to hand them over.
    #[inline(always)]
    pub fn is_worth_sharing(&self, node: &Node, depth: u32) -> bool {
        let parameters = &self.parameters;
        let least =
            if depth == node.empties { parameters.split_solving } else { parameters.split_midgame };
        self.shared.threads.len() > 1 && depth >= least
    }

    /// Offers the moves of a node before any has been searched. The `hint` goes first.
    pub fn split_at_once(
        &mut self,
        node: &Node,
        choice: Choice,
        hint: Option<Square>,
        depth: u32,
        beta: i32,
    ) -> Searched<Best> {
        enter!(self.cpu, {
            let mut list = MoveList::new();
            let others = choice.without(hint);
            if depth == node.empties {
                self.order(node, others, depth, beta, Expect::All, &mut list)?;
            } else {
                // The other threads would wait for the previews, and most moves start together.
                self.list_ranked(node, others, self.parameters.ranker_reply, &mut list);
            }
            if let Some(square) = hint {
                let candidate = Candidate::new(self.cpu, node.board, square);
                list.push(Candidate { priority: Candidate::FIRST, ..candidate });
            }
            let pruned_value = list.pruned_value;
            let best = self.split(node, &mut list, depth, beta, Best::NONE)?;
            Ok(best.at_least(pruned_value))
        })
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
        self.share(self.task(node, depth, beta, Purpose::Scout), list, best)
    }

    /// Searches the moves of `list` together with any helpers, until one reaches the task's beta.
    fn share(&mut self, task: Task, list: &mut MoveList, best: Best) -> Searched<Best> {
        self.let_time_pass();
        let split = SplitPoint::new(task, self.thread, self.split.clone(), list.clone(), best);
        // The owner takes the first move, before a helper that it wakes can.
        let mut next = split.take();
        self.shared.threads.offer(&split, list.len() - 1);
        while let Some(candidate) = next {
            let value = self.run_task(&split, candidate);
            self.let_time_pass();
            split.finish(candidate, value);
            next = split.take();
        }
        self.await_helpers(&split);
        split.result(list)
    }

    /// The work of every thread but the first, until the search is over.
    pub fn help(&mut self) {
        let threads = &self.shared.threads;
        if let Some(lockstep) = threads.lockstep() {
            lockstep.await_turn(self.thread);
        }
        let began = ThreadTime::now();
        self.help_until(None, || threads.is_finished());
        self.memory.cpu_time += began.elapsed();
        if let Some(lockstep) = threads.lockstep() {
            lockstep.suspend(self.thread);
        }
    }

    fn task(&self, node: &Node, depth: u32, beta: i32, purpose: Purpose) -> Task {
        Task { node: *node, depth, beta, certainty: self.certainty, cause: self.cause, purpose }
    }

    /// Takes back this thread's latest offer, and helps those who still work on it.
    fn await_helpers(&mut self, split: &SplitPoint) {
        self.shared.threads.withdraw(self.thread);
        self.help_until(Some(split), || !split.is_being_searched());
    }

    fn help_until(&mut self, waits_for: Option<&SplitPoint>, is_done: impl Fn() -> bool) {
        let threads = &self.shared.threads;
        while !is_done() {
            let Some(split) = threads.find_work(waits_for) else {
                threads.wait(self.thread, waits_for, &is_done);
                continue;
            };
            let Some(candidate) = split.take() else { continue };
            let value = self.run_task(&split, candidate);
            // This comes first, so that an iteration's count is whole when its root returns.
            self.publish_counts();
            if split.finish(candidate, value) {
                threads.wake(split.owner);
            }
        }
    }

    /// Searches one move of a split point.
    fn run_task(&mut self, split: &Arc<SplitPoint>, candidate: Candidate) -> Searched<i32> {
        let Task { ref node, depth, beta, certainty, cause, ref purpose } = split.task;
        let outer_split = self.split.replace(split.clone());
        let outer_certainty = std::mem::replace(&mut self.certainty, certainty);
        let outer_cause = self.switch_to(cause);
        let searcher = &mut *self;
        let value = match purpose {
            Purpose::Lines(lines) => searcher.run_line(&split.task, lines, candidate.square),
            Purpose::Scout | Purpose::Speculation => {
                enter!(searcher.cpu, searcher.scout_move(node, candidate, depth, beta, Expect::All))
            }
        };
        self.split = outer_split;
        self.certainty = outer_certainty;
        self.switch_to(outer_cause);
        value
    }
}
