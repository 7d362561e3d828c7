//! The evaluation without a search, and an engine that searches with the caller's network.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::options::Options;
use super::{Engine, EngineFactory, Search};
use crate::Error;
use crate::games::othello::Board;
use crate::games::{Next, Playable};
use crate::puct::{self, Evaluator, LeafEvaluator, Prediction};
use crate::pvs::Pvs;
use crate::search::{Iteration, Outcome, Query, Score, StopFlag, unwatched};

/// What an engine makes of a position without any search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// For the side to move. It is exact in a finished game.
    pub score: Score,
    /// The answer of PUCT's network. PVS has none, and neither has a finished game.
    pub prediction: Option<Prediction>,
}

impl<G: Playable> Engine<G> {
    /// Evaluates a position without searching it.
    ///
    /// ```
    /// use reluca::{Engine, Position};
    ///
    /// let evaluation = Engine::new("search=puct".parse()?)?.evaluate(Position::START);
    /// assert!(evaluation.prediction.unwrap().priors[37] > 0.0);
    /// # Ok::<(), reluca::Error>(())
    /// ```
    pub fn evaluate(&mut self, position: G) -> Evaluation {
        match &mut self.search {
            Search::Pvs(pvs, othello) => {
                let score = static_score(pvs, (othello.position)(position).board);
                Evaluation { score, prediction: None }
            }
            Search::Puct(trees) if position.next() == Next::Decision => {
                let answer = trees.main_tree().evaluator().evaluate_one(&position);
                let prediction = Some(answer.to_prediction(&position));
                Evaluation { score: puct::score_of(answer.value), prediction }
            }
            Search::Puct(_) => {
                Evaluation { score: puct::score_without_move(&position), prediction: None }
            }
        }
    }

    /// Fails if the caller's evaluator has failed since the last check. What the engine has answered
    /// meanwhile must then be thrown away. Our own networks never fail.
    pub(crate) fn check_evaluator(&mut self) -> Result<(), Error> {
        match &mut self.search {
            Search::Pvs(..) => Ok(()),
            Search::Puct(trees) => trees.main_tree().evaluator().check(),
        }
    }
}

/// The weights are fitted only to positions whose mover has a move.
fn static_score(pvs: &Pvs, board: Board) -> Score {
    if board.is_over() {
        Score::Exact { discs: board.final_margin() }
    } else if board.moves() == 0 {
        Score::Estimate { hundredths: -pvs.estimate(board.after_pass()) }
    } else {
        Score::Estimate { hundredths: pvs.estimate(board) }
    }
}

/// PUCT, with its chance nodes, reuse and limits, on the caller's network. The option `batch` is the
/// most positions that the evaluator gets in one call.
///
/// ```
/// use reluca::{CustomEngine, EvaluatorError, Observe, Position, Prediction, Query};
///
/// fn uniform(positions: &[Position]) -> Result<Vec<Prediction>, EvaluatorError> {
///     let prediction = Prediction { priors: vec![1.0; Position::ACTIONS], value: 0.0 };
///     Ok(vec![prediction; positions.len()])
/// }
///
/// let mut engine = CustomEngine::new("batch=16".parse()?, uniform)?;
/// let outcome = engine.search(Query::from(Position::START).nodes(200))?;
/// assert_eq!(outcome.root_moves().iter().map(|one| one.visits).sum::<u32>(), 200);
/// # Ok::<(), reluca::Error>(())
/// ```
pub struct CustomEngine<G: Playable>(Engine<G>);

impl<G: Playable> CustomEngine<G> {
    /// The search is PUCT, whatever the option `search` says. `weights` and `threads` are refused.
    pub fn new(options: Options, evaluator: impl Evaluator<G> + 'static) -> Result<Self, Error> {
        EngineFactory::with_evaluator(options, Arc::new(evaluator))?.build().map(Self)
    }

    /// As [`Engine::search`]. If the evaluator fails or gives a bad prediction, the search ends with
    /// [`Error::Evaluator`], and the engine can be used again.
    pub fn search(&mut self, query: Query<G>) -> Result<Outcome<G::Move>, Error> {
        self.search_with(query, &StopFlag::default(), unwatched)
    }

    /// As [`Engine::search_with`], with the errors of [`Self::search`].
    pub fn search_with(
        &mut self,
        query: Query<G>,
        stop: &StopFlag,
        on_iteration: impl FnMut(&Iteration<G::Move>) -> ControlFlow<()>,
    ) -> Result<Outcome<G::Move>, Error> {
        let outcome = self.0.search_with(query, stop, on_iteration);
        self.0.check_evaluator()?;
        Ok(outcome)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::games::othello::testing::{WHITE_PASSES, WIPE_OUT, history};
    use crate::games::{State, othello, random_decisions, splendor};
    use crate::{EvaluatorError, Observe};

    type Answer = Result<Vec<Prediction>, EvaluatorError>;

    fn our_network<G: Playable>() -> impl Evaluator<G> {
        let engine = Mutex::new(Engine::<G>::new("search=puct,hash=1".parse().unwrap()).unwrap());
        move |positions: &[G]| -> Answer {
            let mut engine = engine.lock().unwrap();
            Ok(positions.iter().map(|&at| engine.evaluate(at).prediction.unwrap()).collect())
        }
    }

    fn visits_agree<G: Playable>(spec: &str) {
        let options: Options = format!("search=puct,hash=4,{spec}").parse().unwrap();
        let mut built_in = Engine::<G>::new(options.clone()).unwrap();
        let mut custom = CustomEngine::new(options, our_network()).unwrap();
        for position in random_decisions::<G>(1).into_iter().take(70) {
            let query = Query::from(position).nodes(100).remembering();
            assert_eq!(
                custom.search(query).unwrap().root_moves(),
                built_in.search(query).root_moves()
            );
        }
    }

    #[test]
    fn our_network_through_the_trait_gives_the_visits_of_the_built_in_search() {
        for spec in ["batch=1", "batch=16"] {
            visits_agree::<othello::Position>(spec);
            visits_agree::<splendor::Position>(spec);
        }
        visits_agree::<splendor::Position>("refill=bundle");
    }

    #[test]
    fn each_fault_of_an_evaluator_is_named_and_leaves_no_trace_in_the_engine() {
        type Spoil = fn(&mut Vec<Prediction>);
        let faults: [(Spoil, &str); 7] = [
            (|all| all.clear(), "gave 0 predictions"),
            (|all| all[0].priors.truncate(64), "64 priors instead of 65"),
            (|all| all[0].value = f32::NAN, "the value NaN"),
            (|all| all[0].value = 1.5, "the value 1.5"),
            (|all| all[0].priors[27] = f32::NAN, "NaN for action 27"),
            (|all| all[0].priors.fill(-1.0), "not logits"),
            (|all| all[0].priors = [vec![0.0; 64], vec![1.0]].concat(), "illegal moves alone"),
        ];
        let options: Options = "search=puct,hash=1,batch=4".parse().unwrap();
        let query = Query::from(othello::Position::START).nodes(50).remembering();
        let expected = Engine::new(options.clone()).unwrap().search(query);
        for (spoil, cause) in faults {
            for failing_call in [0, 3] {
                let network = our_network();
                let calls = AtomicUsize::new(0);
                let evaluator = move |positions: &[othello::Position]| -> Answer {
                    let mut predictions = network.evaluate(positions)?;
                    if calls.fetch_add(1, Relaxed) == failing_call {
                        spoil(&mut predictions);
                    }
                    Ok(predictions)
                };
                let mut engine = CustomEngine::new(options.clone(), evaluator).unwrap();
                let error = engine.search(query.nodes(u64::MAX)).unwrap_err();
                assert!(
                    matches!(&error, Error::Evaluator(text) if text.contains(cause)),
                    "{error}"
                );
                assert_eq!(engine.search(query).unwrap().root_moves(), expected.root_moves());
            }
        }
    }

    #[test]
    fn no_call_has_more_positions_than_batch_and_each_is_one_simulation() {
        for (spec, batch) in [("batch=64", 64), ("batch=3,refill=bundle", 3)] {
            let sizes = Arc::new(Mutex::new(Vec::new()));
            let seen = sizes.clone();
            let evaluator = move |positions: &[splendor::Position]| -> Answer {
                seen.lock().unwrap().push(positions.len());
                let priors = vec![1.0; splendor::Position::ACTIONS];
                Ok(vec![Prediction { priors, value: 0.0 }; positions.len()])
            };
            let mut engine = CustomEngine::new(spec.parse().unwrap(), evaluator).unwrap();
            engine.search(Query::from(splendor::Table::dealt(1).mover_view()).nodes(999)).unwrap();
            let sizes = sizes.lock().unwrap();
            assert_eq!(sizes.iter().max(), Some(&batch));
            // The root is evaluated too.
            assert_eq!(sizes.iter().sum::<usize>(), 999 + 1);
        }
    }

    #[test]
    fn a_static_score_follows_the_mover_through_a_pass_and_is_exact_at_the_end() {
        let mut engine = Engine::new("hash=1".parse().unwrap()).unwrap();
        let passing = history(WHITE_PASSES).current();
        let after_pass = State::after(passing, othello::Move::Pass);
        assert_eq!(
            engine.evaluate(passing).score.value(),
            -engine.evaluate(after_pass).score.value()
        );
        assert_eq!(engine.evaluate(history(WIPE_OUT).current()).score, Score::Exact { discs: -64 });
    }
}
