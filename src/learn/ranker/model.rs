//! The ranker in floating point, and how one example changes it.
//!
//! A softmax turns the moves' merits into chances, and likewise their static values. The loss is the
//! cross-entropy of the two, so the best moves must be ranked with care, and the worst need not be.

use arrayvec::ArrayVec;
use rand::RngExt;

use super::Example;
use crate::games::othello::Kernels;
use crate::learn::adagrad::AdagradWeights;
use crate::learn::fit::vector::{add_scaled, clip, dot};
use crate::pvs::ranker::{OUTPUT_SHIFT, PHASES, ParentInputs, READ, ROWS, Ranker, WIDTH, phase_of};
use crate::random::Rng;
use crate::search::DISC;

/// A move that is better by this much is e times as likely in the softmax.
const TEMPERATURE: f32 = (2 * DISC) as f32;
/// 1.0 in a row of the file.
const ROW_ONE: f32 = 24.0;
/// What the entries of a row in the file can hold.
const MAX_ENTRY: f32 = i8::MAX as f32 / ROW_ONE;
/// Every move reads one of the first so many rows, so they are where the units begin to differ.
const SEEDED_ROWS: usize = 80;
/// A move whose chance is off by less than this is not worth a step.
const SMALLEST_SLOPE: f32 = 0.001;

type Units = [f32; WIDTH];

/// What the model made of one move.
struct Prediction {
    rows: [u16; READ],
    units: Units,
    /// In units of the temperature.
    merit: f32,
}

pub struct Model {
    rows: Vec<AdagradWeights<WIDTH>>,
    outputs: [AdagradWeights<WIDTH>; PHASES],
}

impl Model {
    pub fn new(rng: &mut Rng) -> Self {
        let mut rows = vec![AdagradWeights { weights: [0.0; WIDTH], squared_slopes: 0.1 }; ROWS];
        for row in &mut rows[..SEEDED_ROWS] {
            row.weights.fill_with(|| rng.random_range(0.0..0.6));
        }
        let weights = std::array::from_fn(|unit| if unit % 2 == 0 { 0.5 } else { -0.5 });
        let outputs = [(); PHASES].map(|()| AdagradWeights { weights, squared_slopes: 10.0 });
        Self { rows, outputs }
    }

    /// The ranker's file.
    pub fn encode(&self) -> Vec<u8> {
        let output_one = TEMPERATURE * (1 << OUTPUT_SHIFT) as f32 / ROW_ONE;
        let output = |output: &AdagradWeights<WIDTH>| {
            output.weights.map(|weight| (weight * output_one).round() as i16)
        };
        let row =
            |row: &AdagradWeights<WIDTH>| row.weights.map(|entry| (entry * ROW_ONE).round() as i8);
        let rows: Vec<_> = self.rows.iter().map(row).collect();
        Ranker::encode(&self.outputs.each_ref().map(output), &rows)
    }

    /// One step for each move of the example.
    #[inline(always)]
    pub fn learn(&mut self, cpu: impl Kernels, example: &Example, rate: f32) {
        let phase = phase_of(example.board.empties());
        let parent = ParentInputs::new(example.board);
        let mut predictions = ArrayVec::<Prediction, 64>::new();
        for &(square, _) in &example.values {
            predictions.push(self.predict(parent.of_move(cpu, square).rows, phase));
        }
        let chances = softmax(predictions.iter().map(|prediction| prediction.merit));
        let targets = softmax(example.values.iter().map(|&(_, value)| value as f32 / TEMPERATURE));

        let output = &mut self.outputs[phase];
        let mut output_slopes = [0.0; WIDTH];
        for (index, Prediction { rows, units, .. }) in predictions.iter().enumerate() {
            let slope = chances[index] - targets[index];
            if slope.abs() < SMALLEST_SLOPE {
                continue;
            }
            add_scaled(&mut output_slopes, units, slope);
            let mut slopes = [0.0; WIDTH];
            for unit in 0..WIDTH {
                slopes[unit] = if units[unit] > 0.0 { slope * output.weights[unit] } else { 0.0 };
            }
            for &row in rows {
                let row = &mut self.rows[usize::from(row)];
                row.descend(&slopes, rate);
                row.weights = row.weights.map(|entry| clip(entry, -MAX_ENTRY, MAX_ENTRY));
            }
        }
        output.descend(&output_slopes, rate);
    }

    #[inline(always)]
    fn predict(&self, rows: [u16; READ], phase: usize) -> Prediction {
        let mut sums = [0.0; WIDTH];
        for row in rows {
            add_scaled(&mut sums, &self.rows[usize::from(row)].weights, 1.0);
        }
        let units = sums.map(|sum| clip(sum, 0.0, f32::MAX));
        Prediction { rows, units, merit: dot(&units, &self.outputs[phase].weights) }
    }
}

#[inline(always)]
fn softmax(numbers: impl Iterator<Item = f32>) -> ArrayVec<f32, 64> {
    let mut chances: ArrayVec<f32, 64> = numbers.collect();
    let largest = chances.iter().copied().fold(f32::MIN, f32::max);
    chances.iter_mut().for_each(|chance| *chance = (*chance - largest).exp());
    let sum: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
    chances
}
