//! Tuning parameters: by games, or by the nodes that a set of positions takes.

pub mod descent;
pub mod result;
pub mod spsa;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::no_effect::{Role, Usage};
use super::run_file::Line;
use crate::engine::options::Options;
use crate::plot::{Lines, Page, Scale};
use crate::search::parameters::Parameter;
use crate::text::TextTable;

/// The one option that can be tuned too, and the part of its range that is worth trying.
const CPUCT: (&str, [f64; 2]) = ("cpuct", [0.1, 4.0]);

/// A number that is being tuned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TunedParameter {
    pub name: String,
    pub start: f64,
    pub range: [f64; 2],
    /// The distance between two of its values.
    grain: f64,
}

impl TunedParameter {
    /// From `NAME=START`, or a name whose start is in `options`. It must make a difference under them.
    pub fn new(word: &str, options: &Options, role: Role) -> Result<Self> {
        let name = word.split('=').next().unwrap_or_default().trim();
        let started =
            || if word.contains('=') { options.with_spec(word) } else { Ok(options.clone()) };
        let parameter = match Parameter::named(name) {
            Some(&Parameter { name, min, max, get, .. }) => {
                let start = get(&started()?.parameters).into();
                Self { name: name.into(), start, range: [min.into(), max.into()], grain: 1.0 }
            }
            None if name.eq_ignore_ascii_case(CPUCT.0) => {
                let start = started()?.cpuct.to_string().parse()?;
                Self { name: CPUCT.0.into(), start, range: CPUCT.1, grain: 0.01 }
            }
            None => bail!(
                "there is no parameter '{name:.40}'; `reluca tune --list` has them, with their ranges"
            ),
        };
        let Self { name, start, range: [min, max], .. } = &parameter;
        ensure!((min..=max).contains(&start), "{name} is tuned from {min} to {max}");
        Usage { options, role }.require_effect(name)?;
        Ok(parameter)
    }

    fn width(&self) -> f64 {
        self.range[1] - self.range[0]
    }

    fn within_range(&self, value: f64) -> f64 {
        value.clamp(self.range[0], self.range[1])
    }

    /// The nearest value that it can take.
    fn rounded(&self, value: f64) -> f64 {
        (self.within_range(value) / self.grain).round() / self.grain.recip() + 0.0
    }
}

/// All that must be equal for a run to be resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub parameters: Vec<TunedParameter>,
    pub game: String,
    /// The settings that stay as they are.
    pub player: String,
    pub seed: u64,
    /// Names the openings of the games, or the positions.
    pub material: String,
    pub build: String,
}

impl Task {
    fn require_same(&self, other: &Self) -> Result<()> {
        ensure!(
            self.build == other.build,
            "another build began this run, and only that one can go on with it; \
             `reluca report` gives the values that it reached, to start a new run from"
        );
        let ours = serde_json::to_value(self)?;
        let theirs = serde_json::to_value(other)?;
        for (name, value) in ours.as_object().context("a task is an object")? {
            let saved = &theirs[name];
            ensure!(value == saved, "the settings differ: {name} is {saved} here, and {value} now");
        }
        Ok(())
    }

    fn starts(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    fn rounded(&self, values: &[f64]) -> Vec<f64> {
        self.parameters
            .iter()
            .zip(values)
            .map(|(parameter, &value)| parameter.rounded(value))
            .collect()
    }

    /// As `NAME=VALUE,...`.
    pub fn spec(&self, values: &[f64]) -> String {
        let item = |(parameter, &value): (&TunedParameter, &f64)| {
            format!("{}={}", parameter.name, parameter.rounded(value))
        };
        self.parameters.iter().zip(values).map(item).collect::<Vec<_>>().join(",")
    }

    /// By name.
    pub fn json(&self, values: &[f64]) -> Value {
        let member = |(parameter, &value): (&TunedParameter, &f64)| {
            let value = parameter.rounded(value);
            (
                parameter.name.clone(),
                if parameter.grain == 1.0 { Value::from(value as i64) } else { value.into() },
            )
        };
        self.parameters.iter().zip(values).map(member).collect::<Map<_, _>>().into()
    }

    pub fn table(&self, values: &[f64]) -> TextTable {
        let mut table = TextTable::new(["parameter", "start", "tuned", "min", "max"]).naming(0);
        for (parameter, &value) in self.parameters.iter().zip(values) {
            let numbers =
                [parameter.start, parameter.rounded(value), parameter.range[0], parameter.range[1]];
            table
                .push([parameter.name.clone()].into_iter().chain(numbers.map(|it| it.to_string())));
        }
        table
    }

    /// A plot for each parameter, from its values at the start and after each step.
    fn plot(&self, page: &mut Page, across: &'static str, path: &[Vec<f64>], tuned: &[f64]) {
        let stride = path.len().div_ceil(super::pages::POINTS);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let mut lines = Lines::new(across, Scale::Linear);
            let steps = (0..path.len()).rev().step_by(stride).rev();
            lines.add("", steps.map(|step| [step as f64, path[step][index]]).collect());
            lines.marks.push((parameter.rounded(tuned[index]), "tuned"));
            page.lines(&parameter.name, &lines);
        }
    }
}

/// A line of a tuning file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    version: u32,
    /// From 1.
    pub step: u64,
    #[serde(flatten)]
    pub found: Found,
    tune: Task,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Found {
    /// A pair of games between two sets of values, and the first set's points.
    Pair { a: Vec<f64>, b: Vec<f64>, points: f64 },
    /// The search of all positions with one set. `answers` is a checksum of the scores.
    Trial { values: Vec<f64>, nodes: u64, answers: u32 },
}

impl Step {
    fn new(step: u64, found: Found, task: &Task) -> Self {
        Self { version: Self::VERSION, step, found, tune: task.clone() }
    }

    /// What it found, if it is the one that `task` has after `done` steps.
    fn follow(self, task: &Task, done: usize) -> Result<Found> {
        task.require_same(&self.tune)?;
        ensure!(
            self.step == done as u64 + 1,
            "step {} stands where {} should",
            self.step,
            done + 1
        );
        Ok(self.found)
    }
}

impl Line for Step {
    const VERSION: u32 = 1;
    const MISMATCH: &str = "this is not a step of a tuning run";

    fn number(&self) -> u64 {
        self.step
    }

    fn require_possible(&self) -> Result<()> {
        for parameter in &self.tune.parameters {
            let [min, max] = parameter.range;
            let is_sound = (min..=max).contains(&parameter.start) && parameter.grain > 0.0;
            ensure!(is_sound && (max - min).is_finite(), "a parameter's range is impossible");
        }
        match &self.found {
            Found::Pair { points, .. } => {
                ensure!((0.0..=2.0).contains(points), "{points} points in a pair are impossible");
            }
            Found::Trial { values, .. } => {
                ensure!(values.len() == self.tune.parameters.len(), "a value is missing or extra");
            }
        }
        Ok(())
    }
}
