//! The iterations that a search may go through. The time manager skips some, and ends the rest.

use super::probcut::Certainty;
use crate::games::othello::Board;
use crate::search::time::Stage;
use crate::search::{Parameters, Query};

/// The selective passes that come before the proof, each from this many empty squares.
const SELECTIVE_PASSES: [(Certainty, u32); 3] =
    [(Certainty::Low, 17), (Certainty::Medium, 21), (Certainty::High, 25)];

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
    if last < empties {
        return (1..=last).map(|depth| Step { depth, certainty, stage: Stage::Midgame }).collect();
    }

    // The deepest iteration that prepares the solve. A deeper one would cost more than it saves.
    let mut prepared = empties.saturating_sub(parameters.solving_unprepared);
    if !probcut {
        prepared = prepared.min(empties / 2);
    }
    // These cost next to nothing beside the solve, and `stop` may come at any time.
    prepared = prepared.max(empties.saturating_sub(8) / 2).max(1);
    let midgame = (1..empties - empties / 6).map(|depth| {
        let stage = if depth <= prepared { Stage::Midgame } else { Stage::Fallback };
        Step { depth, certainty, stage }
    });

    let passes = passes(empties, probcut, query.confidence).into_iter().map(|certainty| {
        let stage =
            if certainty == Certainty::Proved { Stage::Proof } else { Stage::SelectivePass };
        Step { depth: empties, certainty, stage }
    });
    midgame.chain(passes).collect()
}

/// The passes to the end of the game, up to the one with the `confidence` that was asked for.
fn passes(empties: u32, probcut: bool, confidence: u32) -> Vec<Certainty> {
    let due = SELECTIVE_PASSES.into_iter().filter(|&(_, from)| probcut && empties >= from);
    let mut passes: Vec<Certainty> = due.map(|(certainty, _)| certainty).collect();
    let asked = SELECTIVE_PASSES.into_iter().find(|(pass, _)| pass.percent() == confidence);
    let last = match asked {
        Some((certainty, _)) if !passes.is_empty() => certainty,
        // A solve that is too small for any selective pass is proved, whatever was asked.
        _ => Certainty::Proved,
    };
    passes.retain(|&pass| pass < last);
    passes.push(last);
    passes
}
