//! Tuning by games, with simultaneous perturbation.
//!
//! Each pair is between two players whose parameters lie a random step to either side of the current
//! ones, which then move towards the winner's. Distances are in shares of each parameter's range.

use std::ops::ControlFlow;

use anyhow::{Result, bail};
use rand::RngExt;

use super::{Found, Step, Task};
use crate::arena::contestant::Own;
use crate::arena::openings::List;
use crate::arena::pair::Conditions;
use crate::arena::referee::Referee;
use crate::arena::run_file::RunFile;
use crate::engine::EngineFactory;
use crate::engine::opener::Opener;
use crate::games::Playable;
use crate::plot::Page;
use crate::search::StopFlag;
use crate::search::time::Clock;
use crate::{jobs, random};

/// A pair is played around the values of this many steps before, so that as many can be played at
/// once, and the number of jobs changes nothing.
const LAG: usize = 16;
/// How far the two players are from the current values at first, and how far a clean win moves
/// those. Both shrink with the pairs by these powers. Wide first probes find the way off a
/// plateau.
const PROBE: (f64, f64) = (0.3, 0.33);
const GAIN: (f64, f64) = (0.03, 0.5);
/// The pairs after which they begin to.
const STEADY_PAIRS: f64 = 100.0;

fn shrunk((first, power): (f64, f64), step: u64) -> f64 {
    first * (1.0 + step as f64 / STEADY_PAIRS).powf(-power)
}

/// The side of the current values on which A stands, for each parameter.
fn signs(task: &Task, step: u64) -> Vec<f64> {
    let mut rng = random::stream(!task.seed, step);
    task.parameters.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect()
}

/// A's values and B's.
fn rivals(task: &Task, step: u64, centre: &[f64]) -> [Vec<f64>; 2] {
    let signs = signs(task, step);
    [1.0, -1.0].map(|side| {
        let value = |(index, parameter): (usize, &super::TunedParameter)| {
            let distance = (shrunk(PROBE, step) * parameter.width()).max(parameter.grain);
            // At an end of the range, both move inwards and stay as far apart.
            let middle =
                centre[index].max(parameter.range[0] + distance).min(parameter.range[1] - distance);
            parameter.rounded(middle + side * signs[index] * distance)
        };
        task.parameters.iter().enumerate().map(value).collect()
    })
}

pub struct Spsa {
    pub task: Task,
    /// The values at the start, and after each pair.
    path: Vec<Vec<f64>>,
}

/// Where the games are played.
pub struct TrialSetup<'a, S: Playable> {
    pub factory: &'a EngineFactory<S>,
    pub clock: Option<Clock>,
    /// It is gone through again and again. Without it, the openings are random.
    pub list: Option<&'a List<S::Game>>,
    pub jobs: usize,
}

impl Spsa {
    pub fn new(task: Task) -> Self {
        Self { path: vec![task.starts()], task }
    }

    pub fn pairs(&self) -> usize {
        self.path.len() - 1
    }

    pub fn add(&mut self, step: Step) -> Result<()> {
        let number = step.step;
        let Found::Pair { points, .. } = step.follow(&self.task, self.pairs())? else {
            bail!("this run tunes by positions");
        };
        let parameters = self.task.parameters.iter().zip(signs(&self.task, number));
        let moved = parameters.zip(self.current()).map(|((parameter, sign), value)| {
            parameter.within_range(
                value + sign * (points - 1.0) * shrunk(GAIN, number) * parameter.width(),
            )
        });
        self.path.push(moved.collect());
        Ok(())
    }

    pub fn current(&self) -> &[f64] {
        &self.path[self.pairs()]
    }

    /// The mean over the last quarter of the run, which has less noise than its end.
    pub fn tuned(&self) -> Vec<f64> {
        let late = &self.path[self.path.len() * 3 / 4..];
        let mean = |index| late.iter().map(|values| values[index]).sum::<f64>() / late.len() as f64;
        (0..self.task.parameters.len()).map(mean).collect()
    }

    /// Plays on until there are `pairs`, and gives `consume` each new step.
    pub fn run<S: Playable>(
        &mut self,
        pairs: u64,
        setup: &TrialSetup<S>,
        run_file: &RunFile<Step>,
        mut consume: impl FnMut(&Self, &Step) -> Result<()>,
    ) -> Result<()> {
        let task = &self.task.clone();
        let conditions = &Conditions::new::<S::Game>(Default::default(), task.seed, None)?;
        let (send, centres) = crossbeam_channel::unbounded();
        for behind in (0..LAG).rev() {
            send.send(self.path[self.pairs().saturating_sub(behind)].clone())?;
        }
        let steps = (self.pairs() as u64 + 1..=pairs).zip(centres);

        type Worker<S> = ([Own<S>; 2], Opener);
        let worker = || Ok(([Own::new(setup.factory)?, Own::new(setup.factory)?], Opener::new()?));
        let play = |([first, second], opener): &mut Worker<S>,
                    (step, centre): (u64, Vec<f64>),
                    stop: &StopFlag| {
            run_file.produce(
                step,
                |saved| saved.tune == *task,
                || {
                    let [a, b] = rivals(task, step, &centre);
                    for (player, values) in [(&mut *first, &a), (&mut *second, &b)] {
                        player
                            .engine
                            .configure(setup.factory.options.with_spec(&task.spec(values))?)?;
                    }
                    let open = |rng: &mut _| match setup.list {
                        Some(List { openings, .. }) => {
                            openings[(step as usize - 1) % openings.len()].clone()
                        }
                        None => opener.generate(rng),
                    };
                    let mut referee =
                        Referee { contestants: [first, second], clocks: [setup.clock; 2] };
                    let points =
                        referee.play_pair(conditions, step, open, stop)?.half_points() as f64 / 2.0;
                    Ok(Step::new(step, Found::Pair { a, b, points }, task))
                },
            )
        };
        jobs::in_order(setup.jobs.min(LAG), steps, worker, play, move |step| {
            run_file.append(&step)?;
            self.add(step.clone())?;
            send.send(self.current().to_vec())?;
            consume(self, &step).map(ControlFlow::Continue)
        })
    }

    pub fn plot(&self, page: &mut Page) {
        self.task.plot(page, "pairs", &self.path, &self.tuned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::tune::TunedParameter;

    #[test]
    fn noisy_games_lead_to_the_best_values() {
        let parameter =
            |start| TunedParameter { name: String::new(), start, range: [0.0, 1000.0], grain: 1.0 };
        let [game, player, material, build] = Default::default();
        let parameters = vec![parameter(1000.0), parameter(100.0)];
        let task = Task { parameters, game, player, seed: 1, material, build };
        // Half a range away from the best value costs 200 Elo.
        let elo =
            |values: &[f64]| -0.0008 * ((values[0] - 300.0).powi(2) + (values[1] - 600.0).powi(2));
        let mut spsa = Spsa::new(task.clone());
        let mut rng = random::stream(33, 0);
        for step in 1..=2000 {
            let [a, b] = rivals(&task, step, &spsa.path[spsa.pairs().saturating_sub(LAG - 1)]);
            let chance = 1.0 / (1.0 + 10_f64.powf((elo(&b) - elo(&a)) / 400.0));
            let points = (0..2).filter(|_| rng.random_bool(chance)).count() as f64;
            spsa.add(Step::new(step, Found::Pair { a, b, points }, &task)).unwrap();
        }
        assert!(elo(&spsa.tuned()) > -5.0, "{:?}", spsa.tuned());
    }
}
