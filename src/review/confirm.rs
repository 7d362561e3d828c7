//! The second pass of a review, which searches harder before a move is named as a mistake.
//!
//! Better values may clear one move and point to an earlier one instead. So the pass works from
//! the end of the game backwards, until every move that the review names has been checked.

use super::effort::{Claim, Effort};
use super::findings::Findings;
use super::judge;
use super::verdict::{Review, Verdict};
use crate::games::othello::{History, Move};
use crate::pvs::Pvs;
use crate::records::Record;
use crate::search::{Limits, StopFlag};

/// Completes a review whose first pass has given `findings`.
pub fn mistakes(
    pvs: &mut Pvs,
    record: &Record,
    findings: Findings,
    limits: Limits,
    stop: &StopFlag,
) -> Review {
    pvs.clear();
    let game = &record.history;
    let backed = vec![Claim::Value; game.plies().len() + 1];
    let mut pass = SecondPass { pvs, game, limits, stop, findings, backed };
    loop {
        let review = pass.findings.review(record, limits);
        if stop.is_raised() {
            return review;
        }
        let mut last_first = review.verdicts.iter().rev();
        let has_searched = last_first.any(|verdict| pass.check(verdict, review.claim(verdict)));
        if !has_searched {
            return review;
        }
    }
}

struct SecondPass<'a> {
    pvs: &'a mut Pvs,
    game: &'a History,
    limits: Limits,
    stop: &'a StopFlag,
    findings: Findings,
    /// For each position, the gravest claim that its search is good enough for.
    backed: Vec<Claim>,
}

impl SecondPass<'_> {
    /// Makes the next search that `claim` needs, and returns whether it needed one.
    fn check(&mut self, verdict: &Verdict, claim: Claim) -> bool {
        let plies = self.game.plies();
        let index = plies.iter().take_while(|(before, _)| *before != verdict.before).count();

        // The loss compares the best alternative with the position after the move.
        let is_pass_next = plies.get(index + 1).is_some_and(|&(_, next)| next == Move::Pass);
        let after = if is_pass_next { index + 2 } else { index + 1 };

        // The value of that position rests on all later ones. Near the end they are few and cheap.
        let is_near_end = Effort::needed(claim, self.limits, verdict.before.board).reaches_end();
        let last = if is_near_end && claim == Claim::ChangeOfResult { plies.len() } else { after };
        (index..=last).rev().any(|position| self.search_again(position, claim))
    }

    /// Searches a position as hard as `claim` needs. Returns false if that has been done.
    fn search_again(&mut self, index: usize, claim: Claim) -> bool {
        let backed = self.backed[index];
        if backed >= claim || self.findings.is_settled(index) {
            return false;
        }
        self.backed[index] = claim;
        let (board, played) = judge::turn(self.game, index);
        let effort = Effort::needed(claim, self.limits, board);
        if effort == Effort::needed(backed, self.limits, board) {
            return false;
        }
        let alternative = judge::best_alternative(self.pvs, board, played, effort, self.stop);
        self.findings.set_alternative(index, alternative);
        true
    }
}
