//! Work for idle threads while the principal variation is searched.
//!
//! A node's other moves must be scouted against the value of its first, which is not yet known. So
//! helpers scout them against a guess. That fills the table with most of what the real scouts will
//! need, and its results order the moves for them.

use std::sync::Arc;

use super::split_point::{Purpose, SplitPoint, Task};
use crate::games::othello::squares;
use crate::pvs::eval::EvalKernels;
use crate::pvs::move_list::{Candidate, MoveList};
use crate::pvs::principal::Window;
use crate::pvs::scout::Best;
use crate::pvs::searcher::{Node, Searcher};
use crate::search::{Cause, DISC};

/// The middle of a wider window than this is no guess of the value.
const WIDEST_WINDOW: i32 = 20 * DISC;

/// It must be given to [`Searcher::end_speculation`].
#[must_use]
pub struct Speculation(Arc<SplitPoint>);

impl<K: EvalKernels> Searcher<'_, K> {
    /// Offers the `others` of a node's moves, if that can help, while this thread searches the first.
    #[inline(never)]
    pub fn begin_speculation(
        &mut self,
        node: &Node,
        others: u64,
        depth: u32,
        window: Window,
    ) -> Option<Speculation> {
        let has_guess = window.beta - window.alpha <= WIDEST_WINDOW;
        if !has_guess || others == 0 || self.shared.table.is_none() {
            return None;
        }
        self.let_time_pass();
        let beta = window.alpha.midpoint(window.beta) + 1;
        let cause = self.cause.max(Cause::Scout);
        let task = Task { cause, ..self.task(node, depth, beta, Purpose::Speculation) };
        let mut list = MoveList::new();
        for square in squares(others) {
            list.push(Candidate::new(self.cpu, node.board, square));
        }
        let helpers = list.len();
        let split = SplitPoint::new(task, self.thread, self.split.clone(), list, Best::NONE);
        self.shared.threads.offer(&split, helpers);
        Some(Speculation(split))
    }

    /// Stops the helpers. The `unordered` moves that they have looked at go from that set to `list`.
    #[inline(never)]
    pub fn end_speculation(
        &mut self,
        Speculation(split): Speculation,
        unordered: &mut u64,
        list: &mut MoveList,
    ) {
        self.let_time_pass();
        split.close();
        self.await_helpers(&split);
        for candidate in split.take_returned() {
            if *unordered & candidate.square.bit() != 0 {
                *unordered ^= candidate.square.bit();
                list.push(candidate);
            }
        }
    }
}
