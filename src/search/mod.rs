//! What goes into a search, whichever the game. What comes out of it is in `outcome.rs`.

mod counts;
mod json;
mod move_set;
mod outcome;
pub mod parameters;
mod score;
pub mod time;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

pub use counts::{Cause, Counts, CountsJson, ShortCut};
#[cfg(feature = "python")]
pub use json::ScoreJson;
pub use json::{LineJson, OutcomeJson};
pub use move_set::MoveSet;
pub use outcome::{BookMove, Iteration, Line, Outcome, Reach, RootMove, TreeFacts};
pub use parameters::Parameters;
pub use score::{Bound, DISC, Score, WIN};
pub use time::TimeBudget;

/// The stack of a thread that searches: room for the deepest line, with a pass and a split point at
/// every ply.
pub const STACK_BYTES: usize = 16 << 20;

/// A callback for each finished iteration, which may end the search there.
pub type Report<'a, M> = &'a mut dyn FnMut(&Iteration<M>) -> ControlFlow<()>;

/// A [`Report`] for a search that nobody watches.
pub fn unwatched<M>(_: &Iteration<M>) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// When a search ends. The first limit reached ends it, but depth 1 always finishes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// In plies. For PUCT it limits the mean depth of the simulations.
    pub depth: Option<u32>,
    /// With this many empty squares or fewer, `depth` does not apply.
    pub endgame: u32,
    /// The positions that PVS enters, or the simulations of PUCT.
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

    /// Whether the depth lets PVS search to the end of the game.
    pub fn reaches_end(&self, empties: u32) -> bool {
        self.last_depth(empties) == empties
    }

    /// The depth of the last iteration of PVS.
    pub fn last_depth(&self, empties: u32) -> u32 {
        match self.depth {
            Some(depth) if empties > self.endgame => depth.max(1).min(empties),
            _ => empties,
        }
    }
}

/// What a search to the end of the game must prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Margin,
    Winner,
}

/// A position, and how to search it. The first limit reached ends the search.
///
/// ```
/// use std::time::Duration;
/// use reluca::{Position, Query};
///
/// let query = Query::from(Position::START).depth(20).time(Duration::from_millis(50)).lines(3);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Query<P> {
    /// The position as the side that must decide knows it.
    pub(crate) position: P,
    pub(crate) limits: Limits,
    pub(crate) lines: usize,
    /// Whether the engine may use what earlier searches have left.
    pub(crate) remembers: bool,
    /// Whether the engine's book may answer.
    pub(crate) book: bool,
    /// Whether the answer is to be played, so that the engine's skill applies.
    pub(crate) plays: bool,
    /// The moves to choose among.
    pub(crate) allowed: MoveSet,
    pub(crate) goal: Goal,
    /// A solve ends with the pass of this confidence, in percent. 100 is the proof.
    pub(crate) confidence: u32,
    /// The share of PUCT's priors at the root that is replaced by noise.
    pub(crate) noise: f32,
}

impl<P> From<P> for Query<P> {
    fn from(position: P) -> Self {
        Self::new(position, Limits::default())
    }
}

impl<P> Query<P> {
    pub(crate) fn new(position: P, limits: Limits) -> Self {
        Self {
            position,
            limits,
            lines: 1,
            remembers: false,
            book: false,
            plays: false,
            allowed: MoveSet::ALL,
            goal: Goal::Margin,
            confidence: 100,
            noise: 0.0,
        }
    }

    /// Asks for a move in a game, which the book may give.
    pub(crate) fn to_play(position: P, limits: Limits) -> Self {
        Self { book: true, plays: true, ..Self::new(position, limits).remembering() }
    }

    /// The same question about another form of the position.
    pub(crate) fn about<Q>(self, position: Q) -> Query<Q> {
        Query {
            position,
            limits: self.limits,
            lines: self.lines,
            remembers: self.remembers,
            book: self.book,
            plays: self.plays,
            allowed: self.allowed,
            goal: self.goal,
            confidence: self.confidence,
            noise: self.noise,
        }
    }

    /// Limits the depth, in plies.
    pub fn depth(mut self, plies: u32) -> Self {
        self.limits.depth = Some(plies);
        self
    }

    /// Limits the positions that PVS enters, or the simulations of PUCT.
    pub fn nodes(mut self, count: u64) -> Self {
        self.limits.nodes = Some(count);
        self
    }

    /// Limits the time.
    pub fn time(mut self, maximum: Duration) -> Self {
        self.limits.time = Some(TimeBudget::fixed(maximum));
        self
    }

    /// Asks for the values and lines of this many of the best moves.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Lets the search use what the engine's earlier ones have found, as in a game. It is then
    /// quicker, and its result depends on them.
    pub fn remembering(self) -> Self {
        Self { remembers: true, ..self }
    }
}

/// Lets another thread end a search early. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<SharedFlag>);

#[derive(Debug, Default)]
struct SharedFlag {
    raised: AtomicBool,
    /// Where there is no other thread to raise the flag, this tells whether it should be.
    ask: Option<fn() -> bool>,
    nodes: AtomicU64,
}

impl StopFlag {
    /// A flag that also counts as raised whenever `ask` says so.
    #[cfg(feature = "web")]
    pub(crate) fn asking(ask: fn() -> bool) -> Self {
        Self(Arc::new(SharedFlag { ask: Some(ask), ..SharedFlag::default() }))
    }

    /// Ends the searches that were given this flag, now and later.
    pub fn raise(&self) {
        self.0.raised.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::raise`] has been called.
    pub fn is_raised(&self) -> bool {
        self.0.raised.load(Ordering::Relaxed) || self.0.ask.is_some_and(|ask| ask())
    }

    /// The nodes of the searches that were given this flag, nearly up to now.
    pub(crate) fn nodes(&self) -> u64 {
        self.0.nodes.load(Ordering::Relaxed)
    }

    pub(crate) fn count(&self, nodes: u64) {
        self.0.nodes.fetch_add(nodes, Ordering::Relaxed);
    }
}
