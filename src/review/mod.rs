//! Move-by-move analysis of a game.

pub mod answers;
pub mod judge;
pub mod page;
pub mod players;
pub mod report;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use judge::Method;

use crate::games::othello::{Color, Move, Position, Square};
use crate::pvs::Pvs;
use crate::records::Record;
use crate::search::{DISC, Limits, Score, StopFlag};

/// For options without a limit.
pub const DEFAULT_DEPTH: u32 = 16;
pub const DEFAULT_ENDGAME: u32 = 24;
/// A smaller loss is within the error of an estimate.
const NOTABLE_LOSS: i32 = DISC;
/// Margins are even. An estimate that is nearer to zero counts as a draw.
const SMALLEST_WIN: i32 = 2 * DISC;
const WORST_MOVES: usize = 3;
/// A disc counts half as much at this distance from a draw.
const CLOSE: f64 = (6 * DISC) as f64;

/// Where a player stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Loss,
    Draw,
    Win,
}

impl Standing {
    pub fn of(score: Score) -> Self {
        match score.value() {
            SMALLEST_WIN.. => Self::Win,
            value if value > -SMALLEST_WIN => Self::Draw,
            _ => Self::Loss,
        }
    }

    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

/// One disc played. A forced pass is no choice, and gets no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Counts discs played, from 1.
    pub number: u32,
    /// The position in which it was played.
    pub before: Position,
    /// The move of the game.
    pub played: Move,
    /// For the mover, after `played`.
    pub value: Score,
    /// The same as `played` if that lost nothing.
    pub best: Move,
    /// For the mover, after `best`.
    pub best_value: Score,
    /// What `best` would have given more, in hundredths of a disc. Never negative.
    pub loss: i32,
    /// The best play, from `best` on.
    pub line: Vec<Move>,
    /// The best play after `played`.
    pub refutation: Vec<Move>,
    /// A quick value for every legal move, if that was asked for.
    pub(crate) choices: Vec<(Square, Score)>,
}

impl Verdict {
    /// Where the mover stood and where the move left them, if those differ.
    pub(crate) fn change(&self) -> Option<(Standing, Standing)> {
        let (from, to) = (Standing::of(self.best_value), Standing::of(self.value));
        (from != to).then_some((from, to))
    }

    /// Whether the loss is exact, and not only the value.
    pub(crate) fn is_proved(&self) -> bool {
        self.best_value.is_exact() && self.value.is_exact()
    }

    /// What the move did to the result: the steps between win, draw and loss, and then the loss
    /// as far as it happened near a draw.
    fn harm(&self) -> (u8, i32) {
        let steps = self.change().map_or(0, |(from, to)| from as u8 - to as u8);
        let prospect = |score: Score| (f64::from(score.value()) / CLOSE).atan() * CLOSE;
        (steps, (prospect(self.best_value) - prospect(self.value)) as i32)
    }
}

/// Reviews a game with one searcher.
pub fn whole_game(pvs: &mut Pvs, record: &Record, limits: Limits, stop: &StopFlag) -> Review {
    let method = Method { limits, values_all: false };
    let search = |stretch| judge::search(pvs, &record.history, stretch, method, stop);
    let findings = judge::stretches(&record.history, limits).into_iter().flat_map(search).collect();
    judge::conclude(record.clone(), limits, findings)
}

/// The same in steps. `show` gets a quick review at once, and then one with each further stretch
/// searched in full, with the share of the positions that are.
#[cfg(feature = "board")]
pub fn progressively(
    pvs: &mut Pvs,
    record: &Record,
    limits: Limits,
    stop: &StopFlag,
    mut show: impl FnMut(&Review, f64),
) {
    let game = &record.history;
    let positions = game.plies().len() + 1;
    let method = Method { limits, values_all: false };
    let mut findings = judge::search(
        pvs,
        game,
        0..positions,
        Method { limits: judge::glance(limits), ..method },
        stop,
    );
    show(&judge::conclude(record.clone(), limits, findings.clone()), 0.0);
    for stretch in judge::stretches(game, limits) {
        // Findings are last first.
        let places = positions - stretch.end..positions - stretch.start;
        findings.splice(places.clone(), judge::search(pvs, game, stretch, method, stop));
        if stop.is_raised() {
            return;
        }
        show(
            &judge::conclude(record.clone(), limits, findings.clone()),
            places.end as f64 / positions as f64,
        );
    }
}

/// The verdicts on a game's moves. It serialises to the object of `reluca analyze --json`.
#[derive(Clone, Debug)]
pub struct Review {
    pub(crate) record: Record,
    pub(crate) limits: Limits,
    /// In the order of play.
    pub verdicts: Vec<Verdict>,
}

impl Review {
    fn moves_of(&self, color: Color) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(move |verdict| verdict.before.mover == color)
    }

    /// In hundredths of a disc.
    pub fn total_loss(&self, color: Color) -> i32 {
        self.moves_of(color).map(|verdict| verdict.loss).sum()
    }

    /// The last move that gave away a win or a draw.
    pub fn turning_point(&self) -> Option<&Verdict> {
        self.verdicts.iter().rfind(|verdict| verdict.change().is_some())
    }

    /// The turning point goes first, and then the others by their harm.
    pub(crate) fn worst_moves(&self, color: Color) -> Vec<&Verdict> {
        let turning_point = self.turning_point().map(|verdict| verdict.number);
        let turns = |verdict: &Verdict| Some(verdict.number) == turning_point;
        let is_notable = |verdict: &&Verdict| verdict.loss >= NOTABLE_LOSS || turns(verdict);
        let mut worst: Vec<&Verdict> = self.moves_of(color).filter(is_notable).collect();
        worst.sort_by_key(|verdict| Reverse((turns(verdict), verdict.harm())));
        worst.truncate(WORST_MOVES);
        worst
    }
}
