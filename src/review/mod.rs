//! Move-by-move analysis of a game.
//!
//! A review has two passes. The first searches every position of the game (`judge`). The second
//! searches harder wherever the review would name a move as a mistake (`confirm`). `effort` says
//! how hard, and `findings` turns what was found into verdicts.

pub mod annotate;
pub mod answers;
pub mod confirm;
mod effort;
pub mod findings;
pub mod judge;
#[cfg(feature = "cli")]
pub mod page;
pub mod players;
pub mod report;
#[cfg(test)]
mod tests;
pub mod verdict;
pub mod weaknesses;

pub use effort::{DEFAULT_DEPTH, DEFAULT_ENDGAME};
use findings::Findings;
use judge::Method;
pub use verdict::{Review, Verdict};

use crate::pvs::Pvs;
use crate::records::Record;
use crate::search::{Limits, StopFlag};

/// Reviews a game with one searcher.
pub fn whole_game(pvs: &mut Pvs, record: &Record, limits: Limits, stop: &StopFlag) -> Review {
    let game = &record.history;
    let method = Method { limits, values_all: false };
    let mut findings = Findings::new(game);
    for segment in judge::segments(game, limits) {
        findings.insert(segment.clone(), judge::search(pvs, game, segment, method, stop));
    }
    confirm::mistakes(pvs, record, findings, limits, stop)
}

/// Reviews a game in steps, for a user who watches. `show` gets a quick review at once, and then
/// better ones, each with the share of the work that is done. The last has a share of 1, and is
/// the review of [`whole_game`].
pub fn progressively(
    pvs: &mut Pvs,
    record: &Record,
    limits: Limits,
    stop: &StopFlag,
    mut show: impl FnMut(&Review, f64),
) {
    /// The share of the work that is reported as done when the first pass ends.
    const FIRST_PASS_SHARE: f64 = 0.6;

    let game = &record.history;
    let positions = game.plies().len() + 1;
    let mut findings = Findings::new(game);
    findings.insert(0..positions, judge::preview(pvs, game, limits, stop));
    show(&findings.review(record, limits), 0.0);

    let method = Method { limits, values_all: false };
    for segment in judge::segments(game, limits) {
        let searched = (positions - segment.start) as f64 / positions as f64;
        findings.insert(segment.clone(), judge::search(pvs, game, segment, method, stop));
        if stop.is_raised() {
            return;
        }
        show(&findings.review(record, limits), FIRST_PASS_SHARE * searched);
    }

    let review = confirm::mistakes(pvs, record, findings, limits, stop);
    if !stop.is_raised() {
        show(&review, 1.0);
    }
}
