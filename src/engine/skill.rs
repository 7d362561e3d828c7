//! The engine as a person's opponent, weakened as far as wanted.

use rand::RngExt;

use crate::games::othello::{Board, Move};
use crate::pvs::Pvs;
use crate::random::Rng;
use crate::search::{DISC, Limits, Line, Outcome, Query, Report, StopFlag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Beginner,
    Novice,
    Casual,
    Club,
    Expert,
    Full,
}

impl Skill {
    /// Every skill with its name, weakest first.
    pub const ALL: &[(&str, Self)] = &[
        ("beginner", Self::Beginner),
        ("novice", Self::Novice),
        ("casual", Self::Casual),
        ("club", Self::Club),
        ("expert", Self::Expert),
        ("full", Self::Full),
    ];

    /// `None` at full strength.
    pub fn handicap(self) -> Option<Handicap> {
        let (depth, discs, simulations, noise) = match self {
            Self::Beginner => (1, 120, 1, 0.78),
            Self::Novice => (1, 30, 1, 0.66),
            Self::Casual => (1, 12, 1, 0.55),
            Self::Club => (2, 5, 16, 0.3),
            Self::Expert => (4, 1, 256, 0.1),
            Self::Full => return None,
        };
        Some(Handicap { depth, error: discs * DISC, simulations, noise })
    }
}

pub struct Handicap {
    /// The depth of PVS.
    pub depth: u32,
    /// The most by which PVS misjudges a move, in hundredths of a disc.
    error: i32,
    /// The simulations of PUCT.
    pub simulations: u64,
    /// The share of PUCT's priors that is noise.
    noise: f32,
}

impl Handicap {
    /// The query for PUCT.
    pub fn weaken<P>(&self, query: Query<P>) -> Query<P> {
        let nodes =
            query.limits.nodes.map_or(self.simulations, |nodes| nodes.min(self.simulations));
        Query { noise: self.noise, ..query.nodes(nodes) }
    }

    /// PVS's move. The outcome has the line of the chosen move alone. The query's limits hold too.
    pub fn search(
        &self,
        pvs: &mut Pvs,
        query: &Query<Board>,
        rng: &mut Rng,
        stop: &StopFlag,
        report: Report<Move>,
    ) -> Outcome<Move> {
        let depth = query.limits.depth.map_or(self.depth, |depth| depth.min(self.depth));
        let limits = Limits { depth: Some(depth), endgame: 2 * depth, ..query.limits };
        let mut outcome = pvs.search(&Query { limits, lines: usize::MAX, ..*query }, stop, report);
        let misjudged =
            |line: Line<Move>| (line.score.value() + rng.random_range(0..=self.error), line);
        let chosen = outcome.lines.drain(..).map(misjudged).max_by_key(|&(value, _)| value);
        outcome.lines.extend(chosen.map(|(_, line)| line));
        outcome
    }
}
