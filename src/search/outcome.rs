//! What comes out of a search.

use std::fmt::{self, Display};
use std::time::Duration;

use super::{Counts, Score};
use crate::games::othello::{Move, Square};

/// A move, the play expected after it, and its worth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<M> {
    /// The score for the side that makes the first move.
    pub score: Score,
    /// The move and the expected play after it. A finished game has none.
    pub moves: Vec<M>,
}

impl<M: Display> Line<M> {
    pub(crate) fn names(&self) -> Vec<String> {
        self.moves.iter().map(M::to_string).collect()
    }
}

/// How far a search has looked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach {
    pub depth: u32,
    /// In percent, when `depth` reaches the end of the game. 100 is proved.
    pub confidence: Option<u32>,
}

/// `12`, or `24@95%` at the end of the game.
impl Display for Reach {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.depth)?;
        self.confidence.map_or(Ok(()), |percent| write!(out, "@{percent}%"))
    }
}

/// What only PUCT can tell of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TreeFacts {
    /// The visits of the root's moves, the inherited ones included.
    pub visits: u32,
    /// The visits that came with the tree of an earlier search.
    pub inherited: u32,
    /// The mean depth of the new simulations, in plies.
    pub mean_depth: f64,
    /// The best move is not the policy's favourite.
    pub overruled: bool,
}

/// What PUCT knows of one legal move of the searched position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootMove<M> {
    /// The move.
    pub action: M,
    /// The simulations that began with it, those of a reused tree included.
    pub visits: u32,
    /// The probability that the network's policy gives it.
    pub prior: f32,
    /// The mean value of its visits for the mover, from -1 to 1, if it has any.
    pub value: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub square: Square,
    pub value: i32,
    pub depth: u32,
    /// The depth of our own search that this is worth.
    pub strength: u32,
    /// How many learned games went on with this move.
    pub games: u32,
    /// The book's best play, from this move on.
    pub line: Vec<Move>,
}

/// The answer of a search. It serialises to the object of `reluca solve --json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<M> {
    /// How far the last finished iteration has looked.
    pub(crate) reach: Reach,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
    pub(crate) lines: Vec<Line<M>>,
    /// What PVS spent its nodes on. PUCT leaves it at zero.
    pub(crate) counts: Counts,
    pub(crate) tree: Option<TreeFacts>,
    pub(crate) root_moves: Vec<RootMove<M>>,
    /// The best moves, if the answer came from the book.
    pub(crate) book: Vec<BookMove>,
    /// The nodes of each thread, if there were several.
    pub(crate) thread_nodes: Vec<u64>,
    /// The CPU time of all threads but the one that asked.
    pub(crate) helper_time: Duration,
}

impl<M> Outcome<M> {
    /// An outcome that took no work.
    pub(crate) fn new(reach: Reach, lines: Vec<Line<M>>) -> Self {
        Self {
            reach,
            nodes: 0,
            elapsed: Duration::ZERO,
            lines,
            counts: Counts::default(),
            tree: None,
            root_moves: Vec::new(),
            book: Vec::new(),
            thread_nodes: Vec::new(),
            helper_time: Duration::ZERO,
        }
    }

    /// The same outcome with its moves in another type.
    pub(crate) fn map<N>(self, convert: fn(M) -> N) -> Outcome<N> {
        let line = |Line { score, moves }| Line {
            score,
            moves: Vec::into_iter(moves).map(convert).collect(),
        };
        let root_move = |RootMove { action, visits, prior, value }| RootMove {
            action: convert(action),
            visits,
            prior,
            value,
        };
        Outcome {
            reach: self.reach,
            nodes: self.nodes,
            elapsed: self.elapsed,
            lines: self.lines.into_iter().map(line).collect(),
            counts: self.counts,
            tree: self.tree,
            root_moves: self.root_moves.into_iter().map(root_move).collect(),
            book: self.book,
            thread_nodes: self.thread_nodes,
            helper_time: self.helper_time,
        }
    }
}

impl<M: Copy + Display> Outcome<M> {
    /// `None` when the game is over.
    pub fn best_move(&self) -> Option<M> {
        self.lines[0].moves.first().copied()
    }

    /// The score of the best move.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The lines that were asked for, best first. There is always at least one.
    pub fn lines(&self) -> &[Line<M>] {
        &self.lines
    }

    /// Each legal move with its visits and its prior, most visited first. It is empty unless PUCT
    /// has searched.
    pub fn root_moves(&self) -> &[RootMove<M>] {
        &self.root_moves
    }

    /// The depth of the last finished iteration, or the mean depth of PUCT's simulations.
    pub fn depth(&self) -> u32 {
        self.reach.depth
    }

    /// Every position entered, those of an interrupted iteration included, or PUCT's simulations.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the search began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    pub(crate) fn best_name(&self) -> String {
        self.best_move().map_or("none".into(), |best| best.to_string())
    }
}

/// One finished pass of iterative deepening, or one doubling of PUCT's simulations. It serialises
/// as its outcome does, with `nodes` and `total` as in the `info` line. Its `causes` add up to `total`.
#[derive(Clone, Debug, PartialEq)]
pub struct Iteration<M> {
    /// The answer, were the search to end here.
    pub so_far: Outcome<M>,
    /// The nodes of this iteration alone.
    pub nodes: u64,
    /// How often this iteration's value fell outside its aspiration window.
    pub(crate) researches: u64,
}

impl<M> Iteration<M> {
    pub(crate) fn map<N>(self, convert: fn(M) -> N) -> Iteration<N> {
        let Self { so_far, nodes, researches } = self;
        Iteration { so_far: so_far.map(convert), nodes, researches }
    }
}
