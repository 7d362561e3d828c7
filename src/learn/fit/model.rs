//! The evaluation in floating point, and one step of learning.
//!
//! A step first finds the gradients of a batch of segments against fixed weights, and then applies
//! them to each table of rows in their order. Both halves are divided among threads, and the result
//! does not depend on how.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::head::{Heads, Layers, Trace, Vector};
use super::rounding::Rounding;
use super::segment::{self, LOSS_BEND, MAX_SAMPLES, Segment, samples_in};
use super::vector::{add_scaled, clip, dot};
use crate::container::Payload;
use crate::cpu::{Portable, Token, enter, prefetch};
use crate::games::othello::Board;
use crate::platform::Pages;
use crate::pvs::eval::{
    COMMON_TABLES, EvalKernels, FIRST_ROWS, Inputs, Network, OUTPUT_VALUE, PHASES, ROW_ONE, ROWS,
    SIDE_MAX, SIDES, TABLES, View, WIDTH,
};

/// The segments of one step.
pub const BATCH: usize = 128;
/// The segments that one thread takes at a time.
const SEGMENTS_PER_TASK: usize = 8;
/// The weight of the spread's loss beside that of the value.
const SPREAD_WEIGHT: f32 = 0.01;
/// How far each sample moves the typical error at its number of empty squares.
const TYPICAL_STEP: f32 = 0.001;
/// The first table starts each unit here, where its square has a slope.
const INITIAL_SUM: f32 = 0.25;
const ROW_STEP: f32 = 0.45;
/// Damps the first steps of a row, which rest on a single position.
const INITIAL_SQUARED_GRADIENT: f32 = 0.5;
const DECAY_PER_SAMPLE: f32 = 6e-7;
/// The largest entry that a byte of the weights file can hold.
const MAX_ENTRY: f32 = i8::MAX as f32 / ROW_ONE as f32;
const CLIP: f32 = SIDE_MAX as f32 / ROW_ONE as f32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row(Vector);

/// The gradients of the loss for one sample.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Gradients {
    /// The gradient for the rows of each side. Until the backward pass, it is their clipped sum.
    gradients: [Row; SIDES],
    /// Their squared lengths.
    sizes: [f32; SIDES],
    rows: [[u32; SIDES]; TABLES],
    trace: Trace,
    phase: usize,
    empties: usize,
    /// How much too high the value is.
    error: f32,
    spread: f32,
}

impl Gradients {
    #[inline(always)]
    fn look_up(&mut self, cpu: impl EvalKernels, board: Board) {
        let view = View::of(board);
        let inputs = Inputs::new(cpu, board, &view, cpu.moves(board));
        inputs.common_rows(|table, row| self.rows[table] = [row as u32; SIDES]);
        for side in 0..SIDES {
            inputs.side_rows(side, |table, row| self.rows[table][side] = row as u32);
        }
        self.phase = inputs.phase();
        self.empties = board.empties() as usize;
    }
}

/// The part of the model that one thread changes in a step.
enum Part<'a> {
    Table { table: usize, rows: &'a mut [Row], squared_gradients: &'a mut [f32] },
    Heads { heads: &'a mut Heads, typical_errors: &'a mut [f32; 64] },
}

pub struct Model {
    rows: Pages<Row>,
    /// Each row's sum of squared gradients (AdaGrad). Infinity freezes the row.
    squared_gradients: Vec<f32>,
    heads: Heads,
    /// The mean error by the number of empty squares. The spread is an error's ratio to it.
    typical_errors: [f32; 64],
}

impl Model {
    /// Rows start at zero, so a pattern that is never seen says nothing.
    pub fn new(seed: u64) -> Result<Self> {
        let mut model = Self::with_heads(Heads::new(seed))?;
        model.rows[..FIRST_ROWS[1]].fill(Row([INITIAL_SUM; WIDTH]));
        Ok(model)
    }

    /// Units that `network` never uses, such as those that version 1 lacks, start afresh.
    pub fn of_network(network: &Network, seed: u64) -> Result<Self> {
        let is_unused = |&unit: &usize| (0..FIRST_ROWS[1]).all(|row| network.row(row)[unit] == 0);
        let unused: Vec<usize> = (0..WIDTH).filter(is_unused).collect();
        let mut model = Self::with_heads(Heads::of_network(&network.heads, &unused, seed))?;
        for (index, row) in model.rows.iter_mut().enumerate() {
            row.0 = network.row(index).map(|entry| f32::from(entry) / ROW_ONE as f32);
            if index < FIRST_ROWS[1] {
                unused.iter().for_each(|&unit| row.0[unit] = INITIAL_SUM);
            }
        }
        Ok(model)
    }

    fn with_heads(heads: Heads) -> Result<Self> {
        Ok(Self {
            rows: Pages::zeroed(ROWS)?,
            squared_gradients: vec![INITIAL_SQUARED_GRADIENT; ROWS],
            heads,
            typical_errors: [LOSS_BEND / 2.0; 64],
        })
    }

    pub fn keep_most_used(&mut self, segments: &[Segment], count: usize) {
        let mut uses = vec![0_u64; ROWS];
        let mut found = Gradients::zeroed();
        for sample in segments.iter().flatten() {
            found.look_up(Portable, sample.board);
            found.rows.as_flattened().iter().for_each(|&row| uses[row as usize] += 1);
        }
        let mut ranking: Vec<usize> = (0..ROWS).collect();
        ranking.sort_by_key(|&row| std::cmp::Reverse(uses[row]));
        for row in ranking.into_iter().skip(count) {
            self.rows[row] = Row::zeroed();
            self.squared_gradients[row] = f32::INFINITY;
        }
    }

    /// `rate` scales the step sizes, and is asked with the number of samples done.
    pub fn learn(
        &mut self,
        cpu: impl EvalKernels,
        segments: &[Segment],
        rate: impl Fn(usize) -> f32,
    ) {
        let mut room = vec![Gradients::zeroed(); BATCH * MAX_SAMPLES];
        let mut done = 0;
        for batch in segments.chunks(BATCH) {
            let batch_gradients = &mut room[..samples_in(batch)];
            let model = &*self;
            tasks(batch, batch_gradients).into_par_iter().for_each(|(segments, gradients)| {
                enter!(cpu, model.find_gradients(cpu, segments, gradients))
            });
            let batch_gradients = &*batch_gradients;
            let rate = rate(done);
            (self.parts().into_par_iter())
                .for_each(|part| enter!(cpu, part.learn(batch_gradients, rate)));
            done += batch_gradients.len();
        }
        self.shrink(cpu, rate(done) * done as f32 * DECAY_PER_SAMPLE);
    }

    /// `gradients` has a place for each sample.
    #[inline(always)]
    fn find_gradients(
        &self,
        cpu: impl EvalKernels,
        segments: &[Segment],
        gradients: &mut [Gradients],
    ) {
        for (found, sample) in gradients.iter_mut().zip(segments.iter().flatten()) {
            found.look_up(cpu, sample.board);
        }
        let mut first = 0;
        for segment in segments {
            let mut errors = [0.0; MAX_SAMPLES];
            for (ply, sample) in segment.iter().enumerate() {
                // The next sample's rows come from memory meanwhile.
                if let Some(next) = gradients.get(first + ply + 1) {
                    for &row in next.rows[COMMON_TABLES..].as_flattened() {
                        self.rows[row as usize].0.iter().step_by(16).for_each(prefetch);
                    }
                }
                let found = &mut gradients[first + ply];
                self.forward(f32::from(sample.value) / OUTPUT_VALUE as f32, found);
                errors[ply] = found.error;
            }
            let slopes = segment::slopes(&errors[..segment.len()]);
            for (found, slope) in gradients[first..][..segment.len()].iter_mut().zip(slopes) {
                self.backward(slope, found);
            }
            first += segment.len();
        }
    }

    #[inline(always)]
    fn forward(&self, target: f32, found: &mut Gradients) {
        let mut pooled = [0.0; WIDTH];
        for (side, Row(clipped)) in found.gradients.iter_mut().enumerate() {
            let mut sum = [0.0; WIDTH];
            for rows in &found.rows {
                add_scaled(&mut sum, &self.rows[rows[side] as usize].0, 1.0);
            }
            for unit in 0..WIDTH {
                clipped[unit] = clip(sum[unit], 0.0, CLIP);
                pooled[unit] += clipped[unit] * clipped[unit] / SIDES as f32;
            }
        }
        let [value, extra_spread] =
            self.heads.phases[found.phase].forward(&pooled, &mut found.trace);
        found.error = value - target;
        found.spread = 1.0 + extra_spread;
    }

    /// `value_slope` is the loss's slope at the value.
    #[inline(always)]
    fn backward(&self, value_slope: f32, found: &mut Gradients) {
        let true_spread = found.error.abs() / self.typical_errors[found.empties];
        let spread_slope = clip(found.spread - true_spread, -4.0, 4.0) * SPREAD_WEIGHT;
        let phase = &self.heads.phases[found.phase];
        let slope = phase.backward([value_slope, spread_slope], &mut found.trace);
        for (Row(row), size) in found.gradients.iter_mut().zip(&mut found.sizes) {
            for unit in 0..WIDTH {
                let sum = row[unit];
                row[unit] = if sum < CLIP { 2.0 * sum * slope[unit] } else { 0.0 };
            }
            *size = dot(row, row);
        }
    }

    fn parts(&mut self) -> Vec<Part<'_>> {
        let Self { rows, squared_gradients, heads, typical_errors } = self;
        let mut parts = vec![Part::Heads { heads, typical_errors }];
        let mut later_rows = &mut rows[..];
        let mut later_squares = &mut squared_gradients[..];
        for table in 0..TABLES {
            let count = FIRST_ROWS[table + 1] - FIRST_ROWS[table];
            let (rows, rest) = later_rows.split_at_mut(count);
            later_rows = rest;
            let (squared_gradients, rest) = later_squares.split_at_mut(count);
            later_squares = rest;
            parts.push(Part::Table { table, rows, squared_gradients });
        }
        parts
    }

    /// Weight decay, which keeps the rows of rare patterns small, and clipping to what a byte holds.
    fn shrink(&mut self, cpu: impl Token, decay: f32) {
        const ROWS_AT_A_TIME: usize = 4096;
        let parts = self.rows.par_chunks_mut(ROWS_AT_A_TIME);
        parts.zip(self.squared_gradients.par_chunks(ROWS_AT_A_TIME)).for_each(
            |(rows, squared_gradients)| {
                enter!(cpu, {
                    for (Row(row), squared_gradients) in rows.iter_mut().zip(squared_gradients) {
                        let kept = 1.0 - decay / squared_gradients.sqrt();
                        for entry in row {
                            *entry = clip(*entry * kept, -MAX_ENTRY, MAX_ENTRY);
                        }
                    }
                })
            },
        );
    }

    pub fn quantised(&self) -> Result<Network> {
        let mut network = Network::blank()?;
        let rounding = Rounding::new(&self.squared_gradients);
        for (index, Row(row)) in self.rows.iter().enumerate() {
            network.set_row(index, rounding.round(row, self.squared_gradients[index]));
        }
        network.heads = self.heads.quantised();
        Ok(network)
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows = bytemuck::cast_slice_mut(&mut self.rows);
        [rows, &mut self.squared_gradients, self.heads.numbers(), &mut self.typical_errors]
            .into_iter()
            .flatten()
    }

    pub fn store(&mut self, payload: &mut Vec<u8>) {
        payload.extend(self.numbers().flat_map(|number| number.to_le_bytes()));
    }

    pub fn restore(&mut self, payload: &mut Payload) -> Result<()> {
        for number in self.numbers() {
            *number = f32::from_le_bytes(payload.array()?);
        }
        self.heads.add_up();
        Ok(())
    }
}

/// Divides a batch among threads, each task with the places for its samples' gradients.
fn tasks<'a>(
    batch: &'a [Segment],
    mut gradients: &'a mut [Gradients],
) -> Vec<(&'a [Segment], &'a mut [Gradients])> {
    let mut tasks = Vec::new();
    for segments in batch.chunks(SEGMENTS_PER_TASK) {
        let (own, later) = gradients.split_at_mut(samples_in(segments));
        tasks.push((segments, own));
        gradients = later;
    }
    tasks
}

impl Part<'_> {
    #[inline(always)]
    fn learn(self, batch_gradients: &[Gradients], rate: f32) {
        match self {
            Self::Table { table, rows, squared_gradients } => {
                descend(table, rows, squared_gradients, batch_gradients, rate)
            }
            Self::Heads { heads, typical_errors } => {
                let mut gradients = [Layers::zeroed(); PHASES];
                for found in batch_gradients {
                    gradients[found.phase].add_gradient(&found.trace);
                    let typical = &mut typical_errors[found.empties];
                    *typical += TYPICAL_STEP * (found.error.abs().max(1e-3) - *typical);
                }
                heads.step(&gradients, rate);
            }
        }
    }
}

/// Moves the rows of one table against their gradients.
#[inline(always)]
fn descend(
    table: usize,
    rows: &mut [Row],
    squared_gradients: &mut [f32],
    batch_gradients: &[Gradients],
    rate: f32,
) {
    const LOOK_AHEAD: usize = 4;
    // A common row takes four steps for each sample.
    let step = rate * if table < COMMON_TABLES { ROW_STEP / 2.0 } else { ROW_STEP };
    for (index, found) in batch_gradients.iter().enumerate() {
        if let Some(later) = batch_gradients.get(index + LOOK_AHEAD) {
            for row in later.rows[table] {
                let row = row as usize - FIRST_ROWS[table];
                rows[row].0.iter().step_by(16).for_each(prefetch);
                prefetch(&squared_gradients[row]);
            }
        }
        for side in 0..SIDES {
            let row = found.rows[table][side] as usize - FIRST_ROWS[table];
            squared_gradients[row] += found.sizes[side];
            add_scaled(
                &mut rows[row].0,
                &found.gradients[side].0,
                -step / squared_gradients[row].sqrt(),
            );
        }
    }
}
