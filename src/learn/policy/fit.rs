//! Fits a network to rows.

use std::fmt;

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::model::{Example, Model, Prediction, random_matrices};
use super::rows::Rows;
use crate::games::Playable;
use crate::games::features::Layout;
use crate::jobs::Progress;
use crate::puct::network::{Layers, Matrix};
use crate::random;

pub const DEFAULT_WIDTHS: [usize; 3] = [64, 256, 128];
const BATCH: usize = 256;
/// The weight of the squared error of the value, the final margin and the length, beside the
/// policy's cross-entropy.
const VALUE_WEIGHTS: [f32; 3] = [2.0, 0.2, 0.5];
const WEIGHT_DECAY: f64 = 0.03;
/// The share of the steps over which the rate rises. It then falls to nothing.
const WARM_UP: f64 = 0.05;
const MAX_HELD_OUT: usize = 20_000;

/// What a fit begins with.
pub enum Start {
    /// The widths are the encoder's, and then those of the trunk.
    Fresh(Layout, Vec<usize>),
    From(Layers<Matrix>),
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// How many rows to draw, with repeats.
    pub samples: u64,
    /// The highest learning rate.
    pub rate: f64,
    /// The share of those rows that are the teacher's.
    pub teacher_share: f64,
    pub seed: u64,
}

/// On held-out games.
#[derive(Clone, Copy, Debug)]
pub struct Losses {
    /// The mean cross-entropy.
    pub policy: f32,
    /// The mean squared error.
    pub value: f32,
}

impl fmt::Display for Losses {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "held-out policy loss {:.4}, value loss {:.4}", self.policy, self.value)
    }
}

impl Prediction {
    /// The sum over the examples that have targets, and their number.
    fn cross_entropy(&self) -> Result<Option<(Tensor, usize)>> {
        let Some((log_priors, targets)) = &self.policy else { return Ok(None) };
        Ok(Some(((log_priors * targets)?.sum_all()?.neg()?, targets.dim(0)?)))
    }

    /// For each value output, the sum over the examples.
    fn squared_errors(&self) -> Result<Tensor> {
        Ok((&self.values - &self.labels)?.sqr()?.sum(0)?)
    }

    fn loss(&self) -> Result<Tensor> {
        let weighted = (self.squared_errors()? * Tensor::new(&VALUE_WEIGHTS, &Device::Cpu)?)?;
        let values = (weighted.sum_all()? / self.values.dim(0)? as f64)?;
        let Some((sum, count)) = self.cross_entropy()? else { return Ok(values) };
        Ok((values + (sum / count as f64)?)?)
    }
}

/// Gives the network, and its losses on the held-out games of `own` if there are any.
pub fn fit<S: Playable>(
    start: Start,
    own: &Rows<S>,
    teacher: &Rows<S>,
    schedule: Schedule,
    progress: &dyn Progress,
) -> Result<(Layers<Matrix>, Option<Losses>)> {
    ensure!(!own.training.is_empty(), "there are no decisions to learn from");
    let uses_teacher = schedule.teacher_share > 0.0;
    ensure!(!uses_teacher || !teacher.training.is_empty(), "a teacher share needs teacher games");
    keep_freed_memory();
    let mut rng = random::stream(schedule.seed, 0);
    let model = Model::new::<S>(&match start {
        Start::Fresh(layout, widths) => {
            random_matrices::<S>(layout, widths[0], &widths[1..], &mut rng)
        }
        Start::From(matrices) => matrices,
    })?;
    let parameters = ParamsAdamW { beta2: 0.99, weight_decay: WEIGHT_DECAY, ..Default::default() };
    let mut optimizer = AdamW::new(model.variables(), parameters)?;
    let steps = schedule.samples.div_ceil(BATCH as u64);
    progress.begin(steps * BATCH as u64, "rows");
    for step in 0..steps {
        let draw = |_| {
            let rows = if rng.random_bool(schedule.teacher_share) { teacher } else { own };
            let row = rows.training.choose(&mut rng)?;
            Some((row, rows.weights(row), rng.random_range(0..S::SYMMETRIES)))
        };
        let examples: Vec<Example<S>> = (0..BATCH).filter_map(draw).collect();
        let done = (step as f64 + 0.5) / steps as f64;
        optimizer.set_learning_rate(schedule.rate * (done / WARM_UP).min(1.0 - done));
        optimizer.backward_step(&model.predict(&examples)?.loss()?)?;
        progress.advance(BATCH as u64);
    }
    Ok((model.quantised()?, held_out_losses(&model, own)?))
}

/// Each step frees some megabytes of tensors. glibc hands them back to the system, at the cost of
/// nearly half the time, until it has seen one block this large freed.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
}

fn held_out_losses<S: Playable>(model: &Model, rows: &Rows<S>) -> Result<Option<Losses>> {
    let latest = rows.held_out.iter().rev().take(MAX_HELD_OUT);
    let examples: Vec<Example<S>> = latest.map(|row| (row, rows.weights(row), 0)).collect();
    let mut policy = 0.0;
    let mut policy_rows = 0;
    let mut value = 0.0;
    for batch in examples.chunks(BATCH) {
        let prediction = model.predict(batch)?;
        value += prediction.squared_errors()?.to_vec1::<f32>()?[0];
        if let Some((sum, count)) = prediction.cross_entropy()? {
            (policy, policy_rows) = (policy + sum.to_scalar::<f32>()?, policy_rows + count);
        }
    }
    let losses =
        Losses { policy: policy / policy_rows as f32, value: value / examples.len() as f32 };
    Ok((policy_rows > 0).then_some(losses))
}
