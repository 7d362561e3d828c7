//! Tests of whole searches, and what they share.

mod counts;
mod limits;
mod root;
mod values;

use std::ops::ControlFlow;
use std::path::Path;

use super::*;
use crate::games::othello::testing::{
    FIFTEEN, WHITE_PASSES, WIDE, WIPE_OUT, history, random_positions,
};
use crate::games::othello::{Position, squares};
use crate::search::parameters::PARAMETERS;
use crate::search::{Cause, Counts, Goal, Limits, MoveSet, ShortCut, TimeBudget};

/// Small weights that never change, so that retraining changes no test.
pub fn frozen() -> Settings {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1/small.weights");
    Settings {
        weights: Weights::load(&path).unwrap(),
        cpu: Cpu::fastest(),
        threads: 1,
        hash_mebibytes: 1,
        table: true,
        aspiration: true,
        probcut: true,
        parameters: Parameters::DEFAULT,
    }
}

fn engine(settings: Settings) -> Pvs {
    Pvs::new(settings).unwrap()
}

fn fifteen() -> Board {
    FIFTEEN.parse::<Position>().unwrap().board
}

fn solve(board: Board) -> Query<Board> {
    Query::new(board, Limits::default())
}

fn to_depth(board: Board, depth: u32) -> Query<Board> {
    Query::new(board, Limits::to_depth(depth))
}

fn ranking(outcome: &Outcome<Move>) -> Vec<(String, Score)> {
    outcome.lines.iter().map(|line| (line.moves[0].to_string(), line.score)).collect()
}
