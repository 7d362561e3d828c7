//! The iterations of a search, and when to turn from the midgame's to solving.

use std::time::Duration;

use super::probcut::Certainty;
use crate::games::othello::Board;
use crate::search::{Limits, Parameters, Query};

/// The selective solves that come before the proof, each from this many empty squares.
const REHEARSALS: [(Certainty, u32); 3] =
    [(Certainty::Low, 17), (Certainty::Medium, 21), (Certainty::High, 25)];
/// The median nodes of a solve: from these empty squares, this many, and so many times more for each
/// further square.
const PROOF_NODES: (u32, f64, f64) = (8, 480.0, 2.0);
const REHEARSAL_NODES: (u32, f64, f64) = (17, 37_000.0, 1.5);
/// A cautious speed of one thread, which turns time into nodes.
const NODES_PER_SECOND: f64 = 12e6;
/// A solve nearly always fits a budget of this many times its median, and probably fits the other.
const SURE_BUDGET: f64 = 10.0;
const LIKELY_BUDGET: f64 = 2.0;
/// The share of the budget that goes into a move to fall back on, when the solve probably fits.
const FALLBACK_SHARE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Step {
    pub depth: u32,
    pub certainty: Certainty,
    /// It does nothing for the solve, and is there in case that does not finish.
    pub is_fallback: bool,
}

pub struct Plan {
    pub steps: Vec<Step>,
    limits: Limits,
    /// The median nodes of the first solve.
    solve_nodes: f64,
}

impl Plan {
    pub fn new(query: &Query<Board>, probcut: bool, parameters: &Parameters) -> Self {
        let empties = query.position.empties();
        let limits = query.limits;
        let rehearses = |&(_, from_empties): &(Certainty, u32)| probcut && empties >= from_empties;
        let (from, nodes, growth) =
            if rehearses(&REHEARSALS[0]) { REHEARSAL_NODES } else { PROOF_NODES };
        let solve_nodes = (0..empties.saturating_sub(from)).fold(nodes, |nodes, _| nodes * growth);

        let certainty = if probcut { Certainty::Low } else { Certainty::Proved };
        let last = limits.last_depth(empties);
        if last < empties {
            let steps = (1..=last).map(|depth| Step { depth, certainty, is_fallback: false });
            return Self { steps: steps.collect(), limits, solve_nodes };
        }
        // Deeper preparation would cost more than it saves the solve.
        let mut prepared = empties.saturating_sub(parameters.solving_unprepared);
        if !probcut {
            prepared = prepared.min(empties / 2);
        }
        // These cost next to nothing beside the solve, and `stop` may come at any time.
        prepared = prepared.max(empties.saturating_sub(8) / 2).max(1);
        let midgame = (1..empties - empties / 6).map(|depth| Step {
            depth,
            certainty,
            is_fallback: depth > prepared,
        });
        // A solve that is too small for any selective pass is proved, whatever was asked.
        let asked = REHEARSALS.iter().find(|pass| pass.0.percent() == query.confidence);
        let last = match asked {
            Some(&(certainty, _)) if rehearses(&REHEARSALS[0]) => certainty,
            _ => Certainty::Proved,
        };
        let rehearsals = REHEARSALS.iter().filter(|pass| rehearses(pass) && pass.0 < last);
        let certainties = rehearsals.map(|&(certainty, _)| certainty).chain([last]);
        let solves =
            certainties.map(|certainty| Step { depth: empties, certainty, is_fallback: false });
        Self { steps: midgame.chain(solves).collect(), limits, solve_nodes }
    }

    /// Whether another midgame iteration is a better use of the limits than starting to solve. An
    /// unfinished solve gives nothing.
    pub fn wants_fallback(&self, nodes: u64, elapsed: Duration) -> bool {
        let wants = |budget: f64, spent: f64| match budget / self.solve_nodes {
            SURE_BUDGET.. => false,
            LIKELY_BUDGET.. => spent < FALLBACK_SHARE * budget,
            _ => true,
        };
        let in_nodes = |time: Duration| time.as_secs_f64() * NODES_PER_SECOND;
        self.limits.nodes.is_some_and(|limit| wants(limit as f64, nodes as f64))
            || self.limits.time.is_some_and(|time| wants(in_nodes(time.maximum), in_nodes(elapsed)))
    }
}
