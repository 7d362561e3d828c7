//! The guide in floating point, and how one example changes it.
//!
//! The nodes until a move proves the margin are modelled as an exponential waiting time, which is
//! censored when the move fails. The loss is that model's negative log-likelihood, so the best cost
//! is the mean nodes divided by the chance of a proof.

use arrayvec::ArrayVec;
use rand::RngExt;

use super::examples::{Example, MAX_MOVES};
use crate::cpu::prefetch;
use crate::games::othello::{Board, Square, Symmetry};
use crate::learn::adagrad::AdagradWeights;
use crate::learn::fit::vector::{add_scaled, clip, dot};
use crate::pvs::eval::EvalKernels;
use crate::pvs::guide::{Cost, Guide, ONE, OUTPUTS, ParentInputs, READ, ROWS, WIDTH, output_for};
use crate::random::Rng;

/// What the entries of a row in the file can hold.
const MAX_ENTRY: f32 = i8::MAX as f32 / ONE as f32;
/// A search counts for at most so many times its expected cost.
const MAX_WAIT: f32 = 6.0;
/// The share of an example's common error that is ignored, since it changes no order.
const IGNORED_SHARE: f32 = 0.7;
/// Every move reads one of the first so many rows, so they are where the units begin to differ.
const SEEDED_ROWS: usize = 64;

type Units = [f32; WIDTH];

/// What the model made of one move.
struct Prediction {
    rows: ArrayVec<u16, READ>,
    units: Units,
    /// The move's nodes, as a share of its expected cost.
    wait: f32,
    /// 1 for a proof, and otherwise 0.
    proofs: f32,
}

pub struct Model {
    rows: Vec<AdagradWeights<WIDTH>>,
    outputs: [AdagradWeights<WIDTH>; OUTPUTS],
}

impl Model {
    pub fn new(rng: &mut Rng) -> Self {
        let mut rows = vec![AdagradWeights { weights: [0.0; WIDTH], squared_slopes: 1.0 }; ROWS];
        for row in &mut rows[..SEEDED_ROWS] {
            row.weights.fill_with(|| rng.random_range(-0.05..0.25));
        }
        let weights = std::array::from_fn(|unit| if unit % 2 == 0 { 0.5 } else { -0.5 });
        Self {
            rows,
            outputs: [(); OUTPUTS].map(|()| AdagradWeights { weights, squared_slopes: 100.0 }),
        }
    }

    /// The guide's file.
    pub fn encode(&self) -> Vec<u8> {
        let scaled = |row: &AdagradWeights<WIDTH>| row.weights.map(|w| (w * ONE as f32).round());
        let outputs = self.outputs.each_ref().map(|output| scaled(output).map(|w| w as i16));
        let rows: Vec<_> = self.rows.iter().map(|row| scaled(row).map(|w| w as i8)).collect();
        Guide::encode(&outputs, &rows)
    }

    /// One step for each move of one image of the example.
    #[inline(always)]
    pub fn learn(
        &mut self,
        cpu: impl EvalKernels,
        example: &Example,
        symmetry: Symmetry,
        rate: f32,
    ) {
        let board = example.board.transformed(symmetry);
        let mut predictions = ArrayVec::<Prediction, MAX_MOVES>::new();
        for attempt in example.attempts() {
            let square = Square::first(symmetry.apply(attempt.square.bit()));
            let rows = self.rows_of(cpu, board, example.probe, square);
            let proofs = f32::from(u8::from(attempt.proves));
            predictions.push(Prediction {
                rows,
                units: [0.0; WIDTH],
                wait: attempt.nodes as f32,
                proofs,
            });
        }
        for prediction in &mut predictions {
            prediction.units = self.units(&prediction.rows);
            prediction.wait =
                (prediction.wait / self.cost(&prediction.units, board).nodes()).min(MAX_WAIT);
        }

        let waits: f32 = predictions.iter().map(|prediction| prediction.wait).sum();
        let proofs: f32 = predictions.iter().map(|prediction| prediction.proofs).sum();
        let scale = 1.0 + IGNORED_SHARE * (proofs / waits - 1.0);
        let output = &mut self.outputs[output_for(board.empties())];
        let mut output_slopes = [0.0; WIDTH];
        for Prediction { rows, units, wait, proofs } in predictions {
            let slope = example.weight() * (proofs - wait * scale);
            add_scaled(&mut output_slopes, &units, slope);
            let mut slopes = [0.0; WIDTH];
            for unit in 0..WIDTH {
                slopes[unit] = if units[unit] > 0.0 { slope * output.weights[unit] } else { 0.0 };
            }
            for row in rows {
                let row = &mut self.rows[usize::from(row)];
                row.descend(&slopes, rate);
                row.weights.iter_mut().for_each(|w| *w = clip(*w, -MAX_ENTRY, MAX_ENTRY));
            }
        }
        output.descend(&output_slopes, rate);
    }

    #[inline(always)]
    fn rows_of(
        &self,
        cpu: impl EvalKernels,
        board: Board,
        probe: i32,
        square: Square,
    ) -> ArrayVec<u16, READ> {
        let child = board.after(square, cpu.flips(board, square));
        let mut rows = ArrayVec::new();
        ParentInputs::new(cpu, board, probe).rows(square, child, cpu.moves(child), |row| {
            prefetch(&self.rows[usize::from(row)]);
            rows.push(row);
        });
        rows
    }

    #[inline(always)]
    fn units(&self, rows: &[u16]) -> Units {
        let mut sums = [0.0; WIDTH];
        for &row in rows {
            add_scaled(&mut sums, &self.rows[usize::from(row)].weights, 1.0);
        }
        sums.map(|sum| clip(sum, 0.0, f32::MAX))
    }

    #[inline(always)]
    fn cost(&self, units: &Units, board: Board) -> Cost {
        let doublings = dot(units, &self.outputs[output_for(board.empties())].weights);
        let steps = i32::from((doublings * Cost::DOUBLING as f32) as i16);
        Cost::typical(board.empties()).plus(steps)
    }
}
