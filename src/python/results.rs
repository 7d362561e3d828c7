//! The JSON of searches and evaluations: that of the commands, and what a network's author needs.

use serde::Serialize;

use crate::Evaluation;
use crate::games::Playable;
use crate::search::{Iteration, Outcome, OutcomeJson, Reach, ScoreJson};

#[derive(Serialize)]
struct MoveJson {
    #[serde(rename = "move")]
    name: String,
    action: usize,
    visits: u32,
    prior: f32,
    value: Option<f32>,
}

#[derive(Serialize)]
pub struct ResultJson {
    #[serde(flatten)]
    outcome: OutcomeJson,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moves: Vec<MoveJson>,
}

impl ResultJson {
    pub fn of_outcome<G: Playable>(position: &G, outcome: &Outcome<G::Move>) -> Self {
        Self { outcome: outcome.json(1), moves: root_moves(position, outcome) }
    }

    pub fn of_iteration<G: Playable>(position: &G, iteration: &Iteration<G::Move>) -> Self {
        Self { outcome: iteration.json(1), moves: root_moves(position, &iteration.so_far) }
    }
}

fn root_moves<G: Playable>(position: &G, outcome: &Outcome<G::Move>) -> Vec<MoveJson> {
    let moves = outcome.root_moves().iter().map(|root_move| MoveJson {
        name: root_move.action.to_string(),
        action: position.action(root_move.action),
        visits: root_move.visits,
        prior: root_move.prior,
        value: root_move.value,
    });
    moves.collect()
}

#[derive(Serialize)]
pub struct EvaluationJson {
    #[serde(flatten)]
    score: ScoreJson,
    value: Option<f32>,
    priors: Option<Vec<f32>>,
}

impl From<Evaluation> for EvaluationJson {
    fn from(evaluation: Evaluation) -> Self {
        Self {
            score: ScoreJson::new(evaluation.score, Reach::default()),
            value: evaluation.prediction.as_ref().map(|prediction| prediction.value),
            priors: evaluation.prediction.map(|prediction| prediction.priors),
        }
    }
}
