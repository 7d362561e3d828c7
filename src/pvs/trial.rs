//! Single questions to the solver, from whose answers the guide learns.

use super::Pvs;
use super::eval::EvalKernels;
use super::move_list::MoveList;
use super::pruning::Choice;
use super::searcher::{Expect, Node, Searcher, Shared};
use crate::cpu::{enter, with_token};
use crate::games::othello::{Board, Square};
use crate::search::{DISC, Limits, StopFlag};

/// Whether a margin is above a probe, and what it took to find out.
pub struct Trial {
    pub is_above: bool,
    pub nodes: u64,
}

impl Pvs {
    /// Solves `board` against the odd `probe`, with nothing remembered.
    pub fn try_probe(&mut self, board: Board, probe: i32) -> Trial {
        self.clear();
        with_token!(self.settings.cpu, token => self.alone(token, |searcher| {
            let node = Node::new(board);
            let beta = (probe + 1) * DISC;
            let value = searcher.scout(&node, node.empties, beta, Expect::All);
            Trial {
                is_above: value.is_ok_and(|value| value >= beta),
                nodes: searcher.publish_counts() + 1,
            }
        }))
    }

    /// The move that the solver would try first for a margin above the odd `probe`.
    pub fn first_choice(&mut self, board: Board, probe: i32) -> Option<Square> {
        with_token!(self.settings.cpu, token => self.alone(token, |searcher| enter!(token, {
            let node = Node::new(board);
            let beta = (probe + 1) * DISC;
            let mut list = MoveList::new();
            let choice = Choice::of_all(board.moves());
            searcher.order(&node, choice, node.empties, beta, Expect::Cut, &mut list).ok()?;
            Some(list.take_best()?.square)
        })))
    }

    /// Runs `work` without helpers or limits.
    fn alone<K: EvalKernels, T>(&mut self, cpu: K, work: impl FnOnce(&mut Searcher<K>) -> T) -> T {
        let stop = StopFlag::default();
        let shared = Shared::new(&self.settings, &self.common, &stop, Limits::default());
        work(&mut Searcher::new(cpu, &shared, &mut self.memories[0], 0))
    }
}
