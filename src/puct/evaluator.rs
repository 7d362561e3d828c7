//! What gives a search its priors and values: our own network, or the caller's.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::network::{Inference, Network};
use crate::Error;
use crate::cpu::Cpu;
use crate::games::{MAX_MOVES, Playable, State, random_decisions};

/// A value may lie this far beyond -1 or 1 through rounding.
const VALUE_TOLERANCE: f32 = 1e-3;
/// Priors whose sum is this near to 1 are not scaled, so that they keep their exact bits.
const SUM_TOLERANCE: f64 = 1e-5;

/// What a network makes of one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// A weight for each action of [`Observe`](crate::Observe). The search leaves out those of
    /// illegal actions, and scales the others to add up to 1.
    pub priors: Vec<f32>,
    /// From -1 for a sure loss to 1 for a sure win, for the position's mover.
    pub value: f32,
}

/// Whatever an [`Evaluator`] fails with.
pub type EvaluatorError = Box<dyn std::error::Error + Send + Sync>;

/// A policy-value network for a [`CustomEngine`](crate::CustomEngine) to search with. A function or
/// a closure of the same form as [`Self::evaluate`] is one too.
pub trait Evaluator<G>: Send + Sync {
    /// Gives a prediction for each of the positions, in their order. There are from one to `batch`
    /// positions, and none of them is finished.
    fn evaluate(&self, positions: &[G]) -> Result<Vec<Prediction>, EvaluatorError>;
}

impl<G, F> Evaluator<G> for F
where
    F: Fn(&[G]) -> Result<Vec<Prediction>, EvaluatorError> + Send + Sync,
{
    fn evaluate(&self, positions: &[G]) -> Result<Vec<Prediction>, EvaluatorError> {
        self(positions)
    }
}

/// A legal move, and the probability that the policy gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge<M> {
    pub action: M,
    pub prior: f32,
}

/// A prediction in the form that the tree takes: checked, and for the legal moves alone.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyValue<M> {
    /// From -1 to 1, for the seat that decides.
    pub value: f32,
    /// In the order of the position's moves. It is never empty.
    pub policy: ArrayVec<Edge<M>, MAX_MOVES>,
}

impl<M: Copy> PolicyValue<M> {
    /// Calls the position level, and all its moves alike.
    pub fn uniform<S: State<Move = M>>(state: &S) -> Self {
        let moves = state.moves();
        let prior = 1.0 / moves.len() as f32;
        Self {
            value: 0.0,
            policy: moves.into_iter().map(|action| Edge { action, prior }).collect(),
        }
    }

    /// The first of the moves with the highest prior.
    pub fn top_move(&self) -> M {
        let mut best = self.policy[0];
        for &edge in &self.policy {
            if edge.prior > best.prior {
                best = edge;
            }
        }
        best.action
    }

    /// Shares the whole policy among the moves whose indexes are allowed, if there is any.
    pub(super) fn keep_only(&mut self, is_allowed: impl Fn(usize) -> bool) {
        let mut kept = ArrayVec::<Edge<M>, MAX_MOVES>::new();
        for (index, edge) in self.policy.iter().enumerate() {
            if is_allowed(index) {
                kept.push(Edge { prior: edge.prior.max(f32::MIN_POSITIVE), ..*edge });
            }
        }
        if !kept.is_empty() {
            self.policy = kept;
            self.normalise();
        }
    }

    fn normalise(&mut self) {
        let sum: f64 = self.policy.iter().map(|edge| f64::from(edge.prior)).sum();
        if (sum - 1.0).abs() > SUM_TOLERANCE {
            for edge in &mut self.policy {
                edge.prior = (f64::from(edge.prior) / sum) as f32;
            }
        }
    }

    pub fn to_prediction<S: Playable<Move = M>>(&self, state: &S) -> Prediction {
        let mut priors = vec![0.0; S::ACTIONS];
        for edge in &self.policy {
            priors[state.action(edge.action)] = edge.prior;
        }
        Prediction { priors, value: self.value }
    }

    /// Fails with words that complete "the evaluator gave".
    fn checked<S: Playable<Move = M>>(state: &S, prediction: &Prediction) -> Result<Self, String> {
        let Prediction { priors, value } = prediction;
        if priors.len() != S::ACTIONS {
            return Err(format!("{} priors instead of {}", priors.len(), S::ACTIONS));
        }
        if value.is_nan() || value.abs() > 1.0 + VALUE_TOLERANCE {
            return Err(format!("the value {value}, which is not from -1 to 1"));
        }
        if let Some(action) = priors.iter().position(|prior| prior.is_nan()) {
            return Err(format!("a prior of NaN for action {action}"));
        }
        let mut policy = ArrayVec::<Edge<M>, MAX_MOVES>::new();
        for legal in state.moves() {
            let action = state.action(legal);
            let prior = priors[action];
            if prior < 0.0 || prior.is_infinite() {
                return Err(format!(
                    "a prior of {prior} for action {action}; priors are probabilities, not logits"
                ));
            }
            policy.push(Edge { action: legal, prior });
        }
        if policy.iter().all(|edge| edge.prior == 0.0) {
            let has_weight = priors.iter().any(|&prior| prior > 0.0);
            let fault =
                if has_weight { "weight to illegal moves alone" } else { "only priors of 0" };
            return Err(fault.into());
        }
        let mut checked = Self { value: value.clamp(-1.0, 1.0), policy };
        checked.normalise();
        Ok(checked)
    }
}

/// What the search calls for its leaves.
pub trait LeafEvaluator<S: State> {
    /// Appends a prediction for each of the decisions, in their order, even if it fails.
    fn evaluate(&mut self, states: &[S], predictions: &mut Vec<PolicyValue<S::Move>>);

    fn evaluate_one(&mut self, state: &S) -> PolicyValue<S::Move> {
        let mut predictions = Vec::new();
        self.evaluate(std::slice::from_ref(state), &mut predictions);
        predictions.swap_remove(0)
    }

    /// Whether the latest predictions are only placeholders. The search then ends.
    fn has_failed(&self) -> bool {
        false
    }

    /// Whether one call may take so long that the clock must be read after each.
    fn may_be_slow(&self) -> bool {
        false
    }
}

/// The caller's evaluator, behind the checks of its answers.
#[derive(Clone)]
pub struct Checked<S> {
    evaluator: Arc<dyn Evaluator<S>>,
    /// The most positions in one call.
    batch: usize,
    /// While this is set, the evaluator is not called.
    failure: Option<String>,
}

impl<S: Playable> Checked<S> {
    fn evaluate(&mut self, states: &[S], results: &mut Vec<PolicyValue<S::Move>>) {
        let start = results.len();
        for batch in states.chunks(self.batch) {
            if self.failure.is_none() {
                self.failure = self.call(batch, results).err();
            }
        }
        let unanswered = &states[results.len() - start..];
        results.extend(unanswered.iter().map(PolicyValue::uniform));
    }

    fn call(&self, states: &[S], results: &mut Vec<PolicyValue<S::Move>>) -> Result<(), String> {
        let answer = self.evaluator.evaluate(states);
        let predictions = answer.map_err(|cause| format!("the evaluator failed: {cause}"))?;
        if predictions.len() != states.len() {
            return Err(format!(
                "the evaluator gave {} predictions for {} positions",
                predictions.len(),
                states.len()
            ));
        }
        for (state, prediction) in states.iter().zip(&predictions) {
            let result = PolicyValue::checked(state, prediction)
                .map_err(|fault| format!("the evaluator gave {fault} (in the position {state})"))?;
            results.push(result);
        }
        Ok(())
    }
}

/// The evaluator of an engine. Each thread needs a clone of its own.
#[derive(Clone)]
pub enum AnyEvaluator<S: State> {
    Network(Box<Inference<S>>),
    Custom(Checked<S>),
}

impl<S: Playable> AnyEvaluator<S> {
    pub fn network(network: Arc<Network<S>>, cpu: Cpu) -> Self {
        Self::Network(Box::new(Inference::new(network, cpu)))
    }

    /// No call of `evaluator` gets more than `batch` positions.
    pub fn custom(evaluator: Arc<dyn Evaluator<S>>, batch: usize) -> Self {
        Self::Custom(Checked { evaluator, batch, failure: None })
    }

    /// A clone that shows our network each position in this symmetry, of which 0 changes nothing.
    pub fn in_symmetry(&self, symmetry: usize) -> Self {
        match self.clone() {
            Self::Network(inference) => Self::Network(Box::new(inference.turned(symmetry))),
            custom => custom,
        }
    }

    /// Gives the failure since the last check, if there was one, and makes the evaluator usable again.
    pub fn check(&mut self) -> Result<(), Error> {
        let Self::Custom(custom) = self else { return Ok(()) };
        custom.failure.take().map_or(Ok(()), |cause| Err(Error::Evaluator(cause)))
    }

    /// Names the weights in a stored file, so that a run is never resumed with others. The caller's
    /// weights cannot be seen, so their name is a checksum of their answers in one random game.
    pub fn id(&self) -> Result<String, Error> {
        if let Self::Network(inference) = self {
            return Ok(inference.network_id());
        }
        let mut evaluator = self.clone();
        let mut predictions = Vec::new();
        evaluator.evaluate(&random_decisions::<S>(0), &mut predictions);
        evaluator.check()?;
        let mut checksum = crc32fast::Hasher::new();
        for prediction in predictions {
            let priors = prediction.policy.iter().map(|edge| edge.prior);
            for number in priors.chain([prediction.value]) {
                checksum.update(&rounded(number).to_le_bytes());
            }
        }
        Ok(format!("custom-{:08x}", checksum.finalize()))
    }
}

/// Drops the digits that may differ from one call of a network to the next.
fn rounded(number: f32) -> i16 {
    (number * 1024.0).round() as i16
}

impl<S: Playable> LeafEvaluator<S> for AnyEvaluator<S> {
    fn evaluate(&mut self, states: &[S], predictions: &mut Vec<PolicyValue<S::Move>>) {
        match self {
            Self::Network(inference) => inference.evaluate(states, predictions),
            Self::Custom(custom) => custom.evaluate(states, predictions),
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self, Self::Custom(Checked { failure: Some(_), .. }))
    }

    fn may_be_slow(&self) -> bool {
        matches!(self, Self::Custom(_))
    }
}
