//! The evaluation in floating point, and one step of learning.

use anyhow::Result;
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use wide::f32x8;

use super::head::{Heads, Vector, add_scaled, dot};
use crate::cpu::{Portable, enter, prefetch};
use crate::games::othello::{Board, Kernels, Symmetry};
use crate::learn::games::Sample;
use crate::pvs::eval::{
    EMPTIES_ROWS, Inputs, Network, OUTPUT_VALUE, PATTERNS_PER_SIDE, ROW_ONE, ROWS, SIDE_MAX, SIDES,
    View, WIDTH,
};
use crate::pvs::pages::Pages;
use crate::random::Rng;
use crate::weights::Payload;

/// Samples between two steps of the heads. Rows step at every sample.
const BATCH: usize = 2048;
/// The rows of this many samples are fetched from memory together.
const GROUP: usize = 4;
const ROW_STEP: f32 = 0.35;
/// Damps the first steps of a row, which rest on a single position.
const INITIAL_WEAR: f32 = 0.5;
const DECAY_PER_SAMPLE: f32 = 6e-7;
/// What a byte can hold.
const MAX_ENTRY: f32 = i8::MAX as f32 / ROW_ONE as f32;
const CLIP: f32 = SIDE_MAX as f32 / ROW_ONE as f32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row(Vector);

/// The rows that one position reads.
struct Lookup {
    common: [usize; 2],
    sides: [[u32; PATTERNS_PER_SIDE]; SIDES],
    phase: usize,
}

impl Lookup {
    #[inline(always)]
    fn new(cpu: impl Kernels, board: Board) -> Self {
        let (view, mobility) = (&View::of(board), cpu.moves(board).count_ones());
        let inputs = Inputs { view, empties: board.empties(), mobility };
        let mut sides = [[0; PATTERNS_PER_SIDE]; SIDES];
        for (side, rows) in sides.iter_mut().enumerate() {
            for (shape, row) in rows.iter_mut().enumerate() {
                *row = inputs.pattern_row(side, shape) as u32;
            }
        }
        Self { common: inputs.common_rows(), sides, phase: inputs.phase() }
    }

    #[inline(always)]
    fn pattern_rows(&self) -> impl Iterator<Item = usize> {
        self.sides.as_flattened().iter().map(|&row| row as usize)
    }
}

pub struct Model {
    /// They start at zero, so a pattern that is never seen says nothing.
    rows: Pages<Row>,
    /// Each row's sum of squared gradients (AdaGrad). Infinity freezes the row.
    wear: Vec<f32>,
    heads: Heads,
}

impl Model {
    pub fn new(seed: u64) -> Result<Self> {
        let mut rows = Pages::zeroed(ROWS)?;
        // The rows for the number of empty squares start each unit in its linear range.
        rows[..EMPTIES_ROWS].fill(Row([f32x8::splat(0.25); _]));
        Ok(Self { rows, wear: vec![INITIAL_WEAR; ROWS], heads: Heads::new(seed) })
    }

    pub fn keep_most_used(&mut self, samples: &[Sample], count: usize) {
        let mut uses = vec![0_u64; ROWS];
        for &Sample { board, .. } in samples {
            for board in [board, board.transformed(Symmetry::MIRROR)] {
                let lookup = Lookup::new(Portable, board);
                lookup.pattern_rows().chain(lookup.common).for_each(|row| uses[row] += 1);
            }
        }
        let mut ranking: Vec<usize> = (0..ROWS).collect();
        ranking.sort_by_key(|&row| std::cmp::Reverse(uses[row]));
        ranking.into_iter().skip(count).for_each(|row| self.wear[row] = f32::INFINITY);
    }

    /// `rate` scales the step sizes, from 1 at the start of training to 0 at its end.
    pub fn learn(&mut self, cpu: impl Kernels, samples: &[Sample], rate: f32, rng: &mut Rng) {
        enter!(cpu, {
            for batch in samples.chunks(BATCH) {
                for group in batch.chunks(GROUP) {
                    let mut lookups = ArrayVec::<_, GROUP>::new();
                    for &Sample { board, .. } in group {
                        // Rotations share their rows, so a mirror completes the symmetries.
                        let board =
                            if rng.random() { board.transformed(Symmetry::MIRROR) } else { board };
                        let lookup = Lookup::new(cpu, board);
                        for row in lookup.pattern_rows() {
                            self.rows[row].0.iter().step_by(2).for_each(prefetch);
                            prefetch(&self.wear[row]);
                        }
                        lookups.push(lookup);
                    }
                    for (lookup, sample) in lookups.iter().zip(group) {
                        self.step(lookup, f32::from(sample.value) / OUTPUT_VALUE as f32, rate);
                    }
                }
                self.heads.step(rate);
            }
            self.shrink(samples.len(), rate);
        });
    }

    #[inline(always)]
    fn step(&mut self, lookup: &Lookup, target: f32, rate: f32) {
        let mut common = self.rows[lookup.common[0]].0;
        add_scaled(&mut common, &self.rows[lookup.common[1]].0, 1.0);
        let mut sums = [common; SIDES];
        let (mut pooled, zero, clip) = (Vector::zeroed(), f32x8::ZERO, f32x8::splat(CLIP));
        for (sum, rows) in sums.iter_mut().zip(&lookup.sides) {
            for &row in rows {
                add_scaled(sum, &self.rows[row as usize].0, 1.0);
            }
            for (pooled, sum) in pooled.iter_mut().zip(sum) {
                let clipped = sum.fast_max(zero).fast_min(clip);
                *pooled += clipped * clipped / SIDES as f32;
            }
        }

        let slope = self.heads.learn(lookup.phase, &pooled, target);

        let mut common_gradient = Vector::zeroed();
        for (sum, rows) in sums.iter().zip(&lookup.sides) {
            let mut gradient = slope;
            for (slope, sum) in gradient.iter_mut().zip(sum) {
                *slope = (*slope * 2.0 * *sum) & sum.simd_gt(zero) & sum.simd_lt(clip);
            }
            let size = dot(&gradient, &gradient);
            for &row in rows {
                self.descend(row as usize, &gradient, size, rate);
            }
            add_scaled(&mut common_gradient, &gradient, 1.0);
        }
        let size = dot(&common_gradient, &common_gradient);
        for row in lookup.common {
            self.descend(row, &common_gradient, size, rate);
        }
    }

    #[inline(always)]
    fn descend(&mut self, row: usize, gradient: &Vector, size: f32, rate: f32) {
        self.wear[row] += size;
        let step = rate * ROW_STEP / self.wear[row].sqrt();
        add_scaled(&mut self.rows[row].0, gradient, -step);
    }

    /// Weight decay, which keeps rare patterns modest, and the limits of a byte.
    #[inline(always)]
    fn shrink(&mut self, samples: usize, rate: f32) {
        let (low, high) = (f32x8::splat(-MAX_ENTRY), f32x8::splat(MAX_ENTRY));
        let decay = rate * samples as f32 * DECAY_PER_SAMPLE;
        for (Row(row), wear) in self.rows.iter_mut().zip(&self.wear) {
            let kept = 1.0 - decay / wear.sqrt();
            row.iter_mut()
                .for_each(|entries| *entries = (*entries * kept).fast_max(low).fast_min(high));
        }
    }

    pub fn quantised(&self) -> Result<Network> {
        let mut network = Network::blank()?;
        for (index, &row) in self.rows.iter().enumerate() {
            let row: [f32; WIDTH] = bytemuck::cast(row);
            network.set_row(index, row.map(|entry| (entry * ROW_ONE as f32).round() as i8));
        }
        network.heads = self.heads.quantised();
        Ok(network)
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows: &mut [f32] = bytemuck::cast_slice_mut(&mut self.rows);
        rows.iter_mut().chain(&mut self.wear).chain(self.heads.numbers())
    }

    pub fn store(&mut self, payload: &mut Vec<u8>) {
        payload.extend(self.numbers().flat_map(|number| number.to_le_bytes()));
    }

    pub fn restore(&mut self, payload: &mut Payload) -> Result<()> {
        self.numbers().try_for_each(|n| payload.array().map(|bytes| *n = f32::from_le_bytes(bytes)))
    }
}
