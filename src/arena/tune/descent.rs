//! Tuning by positions: the fewest nodes that give the same scores.
//!
//! Node counts have no noise, so this is a compass search. It moves one parameter at a time while that
//! helps, and halves the strides once nothing does.

use anyhow::{Result, bail};

use super::{Found, Step, Task};
use crate::engine::EngineFactory;
use crate::games::othello::Position;
use crate::plot::{Lines, Page, Scale};
use crate::search::Query;

/// The first stride, as a share of a parameter's range.
const FIRST_STRIDE: f64 = 0.25;
/// A finer one would only fit the positions at hand.
const HALVINGS: i32 = 4;

struct Trial {
    values: Vec<f64>,
    nodes: u64,
    answers: u32,
}

pub struct Descent {
    pub task: Task,
    /// The first is of the starting values.
    trials: Vec<Trial>,
}

impl Descent {
    pub fn new(task: Task) -> Self {
        Self { task, trials: Vec::new() }
    }

    pub fn trials(&self) -> usize {
        self.trials.len()
    }

    pub fn add(&mut self, step: Step) -> Result<()> {
        let Found::Trial { values, nodes, answers } = step.follow(&self.task, self.trials.len())?
        else {
            bail!("this run tunes by games");
        };
        self.trials.push(Trial { values, nodes, answers });
        Ok(())
    }

    fn beats(&self, trial: &Trial, best: &Trial) -> bool {
        trial.answers == self.trials[0].answers && trial.nodes < best.nodes
    }

    /// The best so far, after each trial.
    fn records(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().scan(self.trials.first(), |best, trial| {
            *best = best.map(|best| if self.beats(trial, best) { trial } else { best });
            *best
        })
    }

    pub fn tuned(&self) -> Vec<f64> {
        self.records().last().map_or_else(|| self.task.starts(), |best| best.values.clone())
    }

    /// At the start, and with the tuned values.
    pub fn nodes(&self) -> Option<[u64; 2]> {
        Some([self.trials.first()?.nodes, self.records().last()?.nodes])
    }

    /// The trials that changed a score, and so did not count.
    pub fn rejected(&self) -> usize {
        self.trials.iter().filter(|trial| trial.answers != self.trials[0].answers).count()
    }

    /// Retraces the search through the trials, up to the first values that it lacks.
    pub fn next(&self) -> Option<Vec<f64>> {
        let Some(mut best) = self.trials.first() else { return Some(self.task.starts()) };
        let mut halvings = 0;
        while halvings <= HALVINGS {
            let before = best.nodes;
            for (index, parameter) in self.task.parameters.iter().enumerate() {
                let stride =
                    (FIRST_STRIDE * parameter.width() / 2_f64.powi(halvings)).max(parameter.grain);
                for stride in [stride.round(), -stride.round()] {
                    loop {
                        let mut values = best.values.clone();
                        values[index] += stride;
                        let values = self.task.rounded(&values);
                        match self.trials.iter().find(|trial| trial.values == values) {
                            None => return Some(values),
                            Some(trial) if self.beats(trial, best) => best = trial,
                            Some(_) => break,
                        }
                    }
                }
            }
            halvings += i32::from(best.nodes == before);
        }
        None
    }

    /// Searches all `positions` with these values.
    pub fn try_out(
        &self,
        values: Vec<f64>,
        factory: &EngineFactory<Position>,
        positions: &[Position],
        jobs: usize,
    ) -> Result<Step> {
        let options = &factory.options.with_spec(&self.task.spec(&values))?;
        let mut nodes = 0;
        let mut answers = crc32fast::Hasher::new();
        factory.in_order(
            jobs,
            positions.iter(),
            |engine, &position, _| {
                engine.configure(options.clone())?;
                Ok(engine.answer(&Query::new(position, options.limits())))
            },
            |outcome| {
                nodes += outcome.nodes;
                answers.update(&outcome.score().value().to_le_bytes());
                Ok(())
            },
        )?;
        let found = Found::Trial { values, nodes, answers: answers.finalize() };
        Ok(Step::new(self.trials.len() as u64 + 1, found, &self.task))
    }

    pub fn plot(&self, page: &mut Page) {
        let mut nodes = Lines::new("trials", Scale::Linear);
        let records = self.records().enumerate();
        nodes.add("", records.map(|(trial, best)| [trial as f64, best.nodes as f64]).collect());
        page.lines("The fewest nodes so far", &nodes);
        let path: Vec<Vec<f64>> = self.records().map(|best| best.values.clone()).collect();
        self.task.plot(page, "trials", &path, &self.tuned());
    }
}
