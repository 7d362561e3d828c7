//! The search for one line at the root: it is repeated until its value is inside the window.

use super::aspiration::Aspiration;
use super::eval::EvalKernels;
use super::principal::Variation;
use super::searcher::{Node, Searched, Searcher};
use crate::games::othello::Move;
use crate::search::{Cause, DISC, Line, Score, WIN};

#[derive(Clone, Copy)]
pub struct LineRequest {
    /// The squares to choose among.
    pub allowed: u64,
    /// The move that began this line in the last iteration.
    pub previous: Option<Move>,
    pub aspiration: Aspiration,
    /// Whether it is enough to know on which side of the first window the value lies.
    pub winner_only: bool,
}

#[derive(Clone)]
pub struct FoundLine {
    pub line: Line<Move>,
    /// How often the value fell outside the window.
    pub researches: u64,
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Finds the best of the allowed moves. If it is interrupted, `current` has the best so far.
    pub fn search_line(
        &mut self,
        root: &Node,
        depth: u32,
        request: LineRequest,
        current: &mut Variation,
    ) -> Searched<FoundLine> {
        let LineRequest { allowed, previous, mut aspiration, winner_only } = request;
        *current = Variation { moves: Vec::from_iter(previous), ..Variation::default() };
        let mut researches = 0;
        self.switch_to(Cause::Principal);
        let value = loop {
            let value = self.search_root(root, allowed, depth, aspiration.window, current)?;
            if aspiration.contains(value) || winner_only {
                break value;
            }
            researches += 1;
            self.switch_to(Cause::Aspiration);
            aspiration.widen(value);
        };

        let discs = value / DISC;
        let is_proved = self.is_proof(root, depth);
        let is_certain = is_proved || self.proves_wipe_out(root, current, value);
        let score = if is_certain && aspiration.contains(value) {
            Score::Exact { discs }
        } else if is_proved {
            Score::Decided { discs }
        } else if winner_only {
            Score::Likely { discs, percent: self.certainty.percent() }
        } else {
            Score::Estimate { hundredths: value }
        };
        Ok(FoundLine { line: Line { score, moves: current.moves.clone() }, researches })
    }

    /// No estimate has the value of a wipe-out, but a bound from ProbCut may.
    fn proves_wipe_out(&self, root: &Node, line: &Variation, value: i32) -> bool {
        let first = line.moves.first().and_then(|first| first.square());
        let is_immediate = first.is_some_and(|square| root.board.play(square).is_over());
        value.abs() == WIN && (is_immediate || !self.shared.probcut)
    }
}
