//! Checks a search against the scores that a problem file gives.

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::games::othello::Move;
use crate::search::{Outcome, Score};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Check {
    /// The file's best margin.
    pub expected: i32,
    /// Whether a proved result agrees with the file, which need not list every best move.
    pub correct: Option<bool>,
    /// The file's margin for the move that was found.
    #[serde(skip)]
    pub chosen: Option<i32>,
    /// Whether the file gives moves, and not just a margin.
    #[serde(skip)]
    pub names_moves: bool,
}

impl Check {
    /// `None` without answers.
    pub fn new(answers: &[(Option<Move>, i32)], outcome: &Outcome<Move>) -> Option<Self> {
        let expected = answers.iter().map(|&(_, margin)| margin).max()?;
        let listed = answers.iter().find(|&&(answer, _)| answer == outcome.best_move());
        let chosen = listed.map(|&(_, margin)| margin);
        let margins = [expected, chosen.unwrap_or(expected)];
        let correct = match outcome.score() {
            Score::Exact { discs } => Some(margins == [discs; 2]),
            Score::Decided { discs } => Some(margins.map(i32::signum) == [discs.signum(); 2]),
            _ => None,
        };
        let names_moves = answers.iter().any(|(answer, _)| answer.is_some());
        Some(Self { expected, correct, chosen, names_moves })
    }

    /// Fails if `outcome` proved something else.
    pub fn require_correct(self, outcome: &Outcome<Move>) -> Result<()> {
        ensure!(
            self.correct != Some(false),
            "found {} {}, but the file gives {:+}{}",
            outcome.best_name(),
            outcome.score(),
            self.expected,
            self.chosen.map(|margin| format!(", and {margin:+} for that move")).unwrap_or_default()
        );
        Ok(())
    }
}
