//! The iterations that a search may go through. The time manager skips some, and ends the rest.

use super::probcut::Certainty;
use crate::games::othello::Board;
use crate::search::time::{PASS_RANKS, SURE_RANK, Stage};
use crate::search::{Parameters, Query};

/// The selective passes by their rank, each with the empty squares from which it helps the proof.
/// The others may take the proof's place on a clock.
const SELECTIVE_PASSES: [(Certainty, Option<u32>); PASS_RANKS] = [
    (Certainty::Low, Some(FEWEST_FOR_A_PASS)),
    (Certainty::AboveLow, None),
    (Certainty::Medium, Some(21)),
    (Certainty::AboveMedium, None),
    (Certainty::High, Some(25)),
    (Certainty::AboveHigh, None),
    (Certainty::Highest, None),
];
const FEWEST_FOR_A_PASS: u32 = 17;
const _: () = assert!(matches!(SELECTIVE_PASSES[SURE_RANK].0, Certainty::High));

/// On a clock, only every second depth beyond this one is searched.
const EVERY_DEPTH_UP_TO: u32 = 4;

#[derive(Clone, Copy)]
pub struct Step {
    pub depth: u32,
    pub certainty: Certainty,
    pub stage: Stage,
}

pub fn steps(query: &Query<Board>, probcut: bool, parameters: &Parameters) -> Vec<Step> {
    let empties = query.position.empties();
    let certainty = if probcut { Certainty::Low } else { Certainty::Proved };
    let last = query.limits.last_depth(empties);
    // ProbCut's trees grow so slowly that an iteration mostly repeats the one before it.
    let is_on_clock = probcut && query.limits.time.is_some_and(|time| time.target.is_some());
    let is_due = |&depth: &u32| {
        !is_on_clock || depth <= EVERY_DEPTH_UP_TO || depth == last || (empties - depth) % 2 == 1
    };
    if last < empties {
        let step = |depth| Step { depth, certainty, stage: Stage::Midgame };
        return (1..=last).filter(is_due).map(step).collect();
    }

    // The deepest iteration that prepares the solve. A deeper one would cost more than it saves.
    let mut prepared = empties.saturating_sub(parameters.solving_unprepared);
    if !probcut {
        prepared = prepared.min(empties / 2);
    }
    // These cost next to nothing beside the solve, and `stop` may come at any time.
    prepared = prepared.max(empties.saturating_sub(8) / 2).max(1);
    let midgame = (1..empties - empties / 6).filter(is_due).map(|depth| {
        let stage = if depth <= prepared { Stage::Midgame } else { Stage::Fallback };
        Step { depth, certainty, stage }
    });

    let passes = passes(empties, probcut, query.confidence, is_on_clock);
    let passes =
        passes.into_iter().map(|(certainty, stage)| Step { depth: empties, certainty, stage });
    midgame.chain(passes).collect()
}

/// The passes to the end of the game, up to the one with the `confidence` that was asked for.
fn passes(
    empties: u32,
    probcut: bool,
    confidence: u32,
    is_on_clock: bool,
) -> Vec<(Certainty, Stage)> {
    let proof = (Certainty::Proved, Stage::Proof);
    // A solve that is too small for any selective pass is proved, whatever was asked.
    if !probcut || empties < FEWEST_FOR_A_PASS {
        return vec![proof];
    }
    let mut passes = Vec::new();
    for (rank, (certainty, helps_from)) in SELECTIVE_PASSES.into_iter().enumerate() {
        let is_last = certainty.percent() == confidence;
        if is_last || helps_from.is_some_and(|fewest| empties >= fewest) {
            passes.push((certainty, Stage::SelectivePass { rank }));
        } else if is_on_clock {
            passes.push((certainty, Stage::SparePass { rank }));
        }
        if is_last {
            return passes;
        }
    }
    passes.push(proof);
    passes
}
