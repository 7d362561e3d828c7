//! A node whose remaining moves any thread may search.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use crossbeam_utils::CachePadded;

use super::root::RootLines;
use crate::pvs::move_list::{Candidate, MoveList};
use crate::pvs::probcut::Certainty;
use crate::pvs::scout::Best;
use crate::pvs::searcher::{Interrupted, Node, Searched};
use crate::search::Cause;
use crate::sync::lock;

/// The search that each move of a split point gets.
pub struct Task {
    pub node: Node,
    pub depth: u32,
    pub beta: i32,
    pub certainty: Certainty,
    pub cause: Cause,
    pub purpose: Purpose,
}

pub enum Purpose {
    /// To find a move that reaches beta.
    Scout,
    /// The same, but beta is only a guess, so no move's value settles anything.
    Speculation,
    /// To find each move's value and line, at the root.
    Lines(Arc<RootLines>),
}

impl Task {
    fn is_speculative(&self) -> bool {
        matches!(self.purpose, Purpose::Speculation)
    }
}

pub struct SplitPoint {
    pub task: Task,
    /// The thread that made it, and that waits for its moves.
    pub owner: usize,
    /// The split point that the owner was working for.
    parent: Option<Arc<SplitPoint>>,
    /// Whether this or any of its ancestors is speculative.
    pub serves_speculation: bool,
    /// No more results are wanted, as when a move has reached beta.
    is_closed: AtomicBool,
    /// A thread that looks for work reads this, and so need not take the lock.
    is_exhausted: AtomicBool,
    /// The fields above are read at every node below, so this has a cache line of its own.
    moves: CachePadded<Mutex<Moves>>,
}

struct Moves {
    waiting: MoveList,
    /// Moves that were taken, and must be searched again.
    returned: Vec<Candidate>,
    /// Whether the search of a move was interrupted.
    is_interrupted: bool,
    /// How many are being searched.
    running: usize,
    best: Best,
}

impl SplitPoint {
    pub fn new(
        task: Task,
        owner: usize,
        parent: Option<Arc<Self>>,
        waiting: MoveList,
        best: Best,
    ) -> Arc<Self> {
        let is_below_speculation = parent.as_ref().is_some_and(|parent| parent.serves_speculation);
        let moves =
            Moves { waiting, returned: Vec::new(), is_interrupted: false, running: 0, best };
        Arc::new(Self {
            serves_speculation: task.is_speculative() || is_below_speculation,
            task,
            owner,
            parent,
            is_closed: AtomicBool::new(false),
            is_exhausted: AtomicBool::new(false),
            moves: CachePadded::new(Mutex::new(moves)),
        })
    }

    /// This split point, its parent, and so on.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Tells it from every other split point that exists now. It is never 0.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn close(&self) {
        self.is_closed.store(true, SeqCst);
    }

    /// Whether all work for it has become pointless.
    #[inline(always)]
    pub fn is_abandoned(&self) -> bool {
        self.ancestors().any(|split| split.is_closed.load(SeqCst))
    }

    pub fn has_work(&self) -> bool {
        !self.is_exhausted.load(SeqCst) && !self.is_abandoned()
    }

    pub fn is_being_searched(&self) -> bool {
        lock(&self.moves).running > 0
    }

    /// The next move to search. Its result must go to [`Self::finish`].
    pub fn take(&self) -> Option<Candidate> {
        let mut moves = lock(&self.moves);
        if self.is_closed.load(SeqCst) || moves.is_interrupted {
            return None;
        }
        let candidate = moves.waiting.take_best()?;
        if moves.waiting.len() == 0 {
            self.is_exhausted.store(true, SeqCst);
        }
        moves.running += 1;
        Some(candidate)
    }

    /// Takes a move's result, and tells whether that move was the last one running.
    pub fn finish(&self, candidate: Candidate, value: Searched<i32>) -> bool {
        let mut moves = lock(&self.moves);
        moves.running -= 1;
        match value {
            Ok(value) if self.task.is_speculative() => {
                moves.returned.push(Candidate { priority: value - self.task.beta, ..candidate });
            }
            Ok(value) if value < self.task.beta => moves.best.consider(value, candidate),
            Ok(value) if !self.is_closed.swap(true, SeqCst) => {
                moves.best.consider(value, candidate);
            }
            // A second move that reaches beta goes back, since it may be the better one.
            Ok(_) => moves.returned.push(candidate),
            Err(Interrupted) => {
                moves.returned.push(candidate);
                moves.is_interrupted = true;
                self.is_exhausted.store(true, SeqCst);
            }
        }
        moves.running == 0
    }

    /// The best move, once none is running. The moves without a result are left in `rest`.
    pub fn result(&self, rest: &mut MoveList) -> Searched<Best> {
        let moves = lock(&self.moves);
        if moves.best.value < self.task.beta && moves.is_interrupted {
            return Err(Interrupted);
        }
        rest.clone_from(&moves.waiting);
        moves.returned.iter().for_each(|&candidate| rest.push(candidate));
        Ok(moves.best)
    }

    /// The moves that a speculation has looked at, once none is running. A move's priority is its
    /// surplus over the guess, or 0 if its search was not finished.
    pub fn take_returned(&self) -> Vec<Candidate> {
        std::mem::take(&mut lock(&self.moves).returned)
    }
}
