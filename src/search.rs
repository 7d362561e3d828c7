//! What goes into a search and what comes out of it, whichever the game.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Values are in hundredths of a disc.
pub const DISC: i32 = 100;
/// The value of a wipe-out.
pub const WIN: i32 = 64 * DISC;

/// The stack of a thread that searches: room for the deepest line, with a pass and a split point at
/// every ply.
pub const STACK_BYTES: usize = 16 << 20;

/// When a search ends. The first limit reached ends it, but depth 1 always finishes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<u32>,
    /// With this many empty squares or fewer, `depth` does not apply.
    pub endgame: u32,
    pub nodes: Option<u64>,
    pub time: Option<TimeBudget>,
}

impl Limits {
    pub fn to_depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn is_bounded(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.time.is_some()
    }
}

/// The time for one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// What the search should take on average, when time saved can be used later.
    pub target: Option<Duration>,
    /// When the search is cut off.
    pub maximum: Duration,
}

impl TimeBudget {
    pub fn fixed(maximum: Duration) -> Self {
        Self { target: None, maximum }
    }
}

/// Lets another thread end a search early. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The worth of a position to the side to move, in hundredths of a disc. For PUCT a sure win is
/// 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// The final margin under perfect play.
    Exact(i32),
    /// A proved win or loss, by this margin or more.
    Decided(i32),
    Estimate(i32),
}

impl Score {
    pub fn value(self) -> i32 {
        let (Self::Exact(value) | Self::Decided(value) | Self::Estimate(value)) = self;
        value
    }

    pub fn discs(self) -> f64 {
        f64::from(self.value()) / f64::from(DISC)
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact(_))
    }
}

/// In discs. Only a proved value is a whole number.
impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&match *self {
            Self::Exact(value) => format!("{:+} exact", value / DISC),
            Self::Decided(value @ 1..) => format!("{:+} or more", value / DISC),
            Self::Decided(value) => format!("{:+} or less", value / DISC),
            Self::Estimate(_) => format!("{:+.2}", self.discs()),
        })
    }
}

/// A move, the play expected after it, and its worth. A finished game has a line with no moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    pub score: Score,
    pub moves: Vec<M>,
}

/// How far a search has looked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reach {
    pub depth: u32,
    /// In percent, when `depth` reaches the end of the game. 100 is proved.
    pub confidence: Option<u32>,
}

/// `12`, or `24@95%` at the end of the game.
impl fmt::Display for Reach {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.depth)?;
        self.confidence.map_or(Ok(()), |percent| write!(out, "@{percent}%"))
    }
}

/// What only PUCT can tell of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TreeFacts {
    /// Of the root's moves, the inherited ones included.
    pub visits: u32,
    /// The visits that came with the tree of an earlier search.
    pub inherited: u32,
    /// In plies, over the new simulations.
    pub mean_depth: f64,
    /// The best move is not the policy's favourite.
    pub overruled: bool,
}

/// One finished pass of iterative deepening, or one doubling of PUCT's simulations.
#[derive(Clone, Debug, PartialEq)]
pub struct Iteration<M> {
    pub reach: Reach,
    /// Positions entered in this iteration.
    pub nodes: u64,
    /// Positions entered in this and all earlier iterations.
    pub total: u64,
    /// Positions of this iteration that the table answered.
    pub table_hits: u64,
    /// How often this iteration's value fell outside its aspiration window.
    pub researches: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// Best first, and never empty.
    pub lines: Vec<Line<M>>,
    pub tree: Option<TreeFacts>,
}

/// The answer of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<M> {
    /// That of the last finished iteration.
    pub reach: Reach,
    /// Every position entered, those of an interrupted iteration included.
    pub nodes: u64,
    pub elapsed: Duration,
    /// Best first, and never empty.
    pub lines: Vec<Line<M>>,
    pub tree: Option<TreeFacts>,
}

impl<M: Copy> Outcome<M> {
    /// `None` when the game is over.
    pub fn best_move(&self) -> Option<M> {
        self.lines[0].moves.first().copied()
    }

    pub fn score(&self) -> Score {
        self.lines[0].score
    }
}
