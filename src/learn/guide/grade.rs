//! How well a guide orders the moves of examples that it has not seen.

use std::collections::BTreeMap;

use super::examples::{Attempt, Example};
use crate::cpu::Portable;
use crate::pvs::guide::{Guide, ParentInputs};

#[derive(Clone, Copy, Default)]
pub struct Grade {
    pub examples: u64,
    /// Up to the first proof in the guide's order.
    nodes: u64,
    /// With the cheapest proof always first.
    fewest_nodes: u64,
}

impl Grade {
    /// 1 is perfect.
    pub fn ratio(self) -> f64 {
        self.nodes as f64 / self.fewest_nodes as f64
    }
}

/// By the number of empty squares.
pub type Grades = BTreeMap<u32, Grade>;

pub fn grades(guide: &Guide, examples: &[Example]) -> Grades {
    let mut grades = Grades::new();
    for example in examples {
        let proofs = example.attempts().filter(|attempt| attempt.proves);
        let Some(fewest_nodes) = proofs.map(|proof| proof.nodes).min() else { continue };
        let grade = grades.entry(example.board.empties()).or_default();
        grade.examples += 1;
        grade.fewest_nodes += u64::from(fewest_nodes);
        for attempt in in_order(guide, example) {
            grade.nodes += u64::from(attempt.nodes);
            if attempt.proves {
                break;
            }
        }
    }
    grades
}

fn in_order(guide: &Guide, example: &Example) -> Vec<Attempt> {
    let parent = ParentInputs::new(Portable, example.board, example.probe);
    let mut attempts: Vec<Attempt> = example.attempts().collect();
    attempts.sort_by_cached_key(|attempt| {
        let child = example.board.play(attempt.square);
        guide.cost(&parent, attempt.square, child, child.moves())
    });
    attempts
}
