//! The layers above the patterns, in floating point.
//!
//! A phase's weights are the sum of a part that all phases share and a part of its own. The own
//! parts are pulled towards those of their neighbours, which regularises across phases.

use bytemuck::{Pod, Zeroable, cast};
use rand::RngExt;
use wide::f32x8;

use crate::pvs::eval::{HIDDEN, Head, OUTPUT_VALUE, PHASES, UNIT_ONE, WEIGHT_BITS, WIDTH};
use crate::random;
use crate::search::DISC;

/// Huber's loss: errors past this count in proportion, and not by their square.
const LOSS_BEND: f32 = (5 * DISC) as f32 / OUTPUT_VALUE as f32;
const STEP: f32 = 0.006;
const NEIGHBOUR_PULL: f32 = 0.03;

/// `f32x8` is the same arithmetic on every CPU, so training repeats anywhere.
pub type Vector = [f32x8; WIDTH / 8];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Layers {
    input_to_hidden: [Vector; HIDDEN],
    hidden_bias: [f32x8; HIDDEN / 8],
    hidden_to_output: [f32x8; HIDDEN / 8],
    input_to_output: Vector,
}

const SIZE: usize = size_of::<Layers>() / size_of::<f32x8>();
type Flat = [f32x8; SIZE];

/// Weights with the running moments of their gradients.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Adam {
    weights: Flat,
    mean: Flat,
    square: Flat,
}

impl Adam {
    #[inline(always)]
    fn step(&mut self, gradient: &Flat, size: f32) {
        for (i, &slope) in gradient.iter().enumerate() {
            // The tiny terms keep the moments of an idle unit clear of slow subnormal numbers.
            self.mean[i] += 0.1 * (slope + 1e-12 - self.mean[i]);
            self.square[i] += 0.01 * (slope * slope + 1e-6 - self.square[i]);
            self.weights[i] -= size * self.mean[i] / self.square[i].sqrt();
        }
    }
}

pub struct Heads {
    shared: Adam,
    own: Vec<Adam>,
    /// `shared` plus `own`.
    layers: Vec<Layers>,
    /// Since the last step.
    gradients: Vec<Layers>,
}

impl Heads {
    pub fn new(seed: u64) -> Self {
        let mut rng = random::stream(seed, 0);
        let mut start: Layers = cast([(); SIZE * 8].map(|()| rng.random_range(-0.3_f32..0.3)));
        start.hidden_bias = [f32x8::splat(0.1); _];
        Self {
            shared: Adam { weights: cast(start), ..Zeroable::zeroed() },
            own: vec![Zeroable::zeroed(); PHASES],
            layers: vec![start; PHASES],
            gradients: vec![Zeroable::zeroed(); PHASES],
        }
    }

    /// Adds one sample's gradient, and gives the loss's slope at the input.
    #[inline(always)]
    pub fn learn(&mut self, phase: usize, input: &Vector, target: f32) -> Vector {
        let (layers, gradient) = (&self.layers[phase], &mut self.gradients[phase]);
        let mut sums = [0.0; HIDDEN];
        for (sum, weights) in sums.iter_mut().zip(&layers.input_to_hidden) {
            *sum = dot(weights, input);
        }
        let mut hidden = layers.hidden_bias;
        add_scaled(&mut hidden, &cast(sums), 1.0);
        hidden.iter_mut().for_each(|units| *units = units.fast_max(f32x8::ZERO));
        let output = dot(&hidden, &layers.hidden_to_output) + dot(input, &layers.input_to_output);
        let error = (output - target).clamp(-LOSS_BEND, LOSS_BEND);

        let mut slope = Vector::zeroed();
        add_scaled(&mut slope, &layers.input_to_output, error);
        add_scaled(&mut gradient.input_to_output, input, error);
        add_scaled(&mut gradient.hidden_to_output, &hidden, error);
        let mut blames = layers.hidden_to_output;
        for (blames, units) in blames.iter_mut().zip(hidden) {
            *blames = (*blames * error) & units.simd_gt(f32x8::ZERO);
        }
        add_scaled(&mut gradient.hidden_bias, &blames, 1.0);
        for (unit, blame) in cast::<_, [f32; HIDDEN]>(blames).into_iter().enumerate() {
            add_scaled(&mut gradient.input_to_hidden[unit], input, blame);
            add_scaled(&mut slope, &layers.input_to_hidden[unit], blame);
        }
        slope
    }

    #[inline(always)]
    pub fn step(&mut self, rate: f32) {
        let size = rate * STEP;
        let mut total = Flat::zeroed();
        for phase in 0..PHASES {
            let mut gradient: Flat = cast(self.gradients[phase]);
            self.gradients[phase] = Zeroable::zeroed();
            add_scaled(&mut total, &gradient, 1.0);
            for neighbour in [phase.saturating_sub(1), (phase + 1).min(PHASES - 1)] {
                add_scaled(&mut gradient, &self.own[phase].weights, NEIGHBOUR_PULL);
                add_scaled(&mut gradient, &self.own[neighbour].weights, -NEIGHBOUR_PULL);
            }
            self.own[phase].step(&gradient, size / 2.0);
        }
        self.shared.step(&total, size);
        for (layers, own) in self.layers.iter_mut().zip(&self.own) {
            let mut sum = self.shared.weights;
            add_scaled(&mut sum, &own.weights, 1.0);
            *layers = cast(sum);
        }
    }

    pub fn quantised(&self) -> [Head; PHASES] {
        let weight = |weight: f32| (weight * (1 << WEIGHT_BITS) as f32).round() as i16;
        std::array::from_fn(|phase| {
            let layers = &self.layers[phase];
            let pairs: [[[f32; 2]; WIDTH / 2]; HIDDEN] = cast(layers.input_to_hidden);
            let bias: [f32; HIDDEN] = cast(layers.hidden_bias);
            Head {
                input_to_hidden: std::array::from_fn(|n| pairs.map(|unit| unit[n].map(weight))),
                hidden_bias: bias.map(|bias| (bias * UNIT_ONE as f32).round() as i16),
                hidden_to_output: cast::<_, [f32; HIDDEN]>(layers.hidden_to_output).map(weight),
                input_to_output: cast::<_, [f32; WIDTH]>(layers.input_to_output).map(weight),
            }
        })
    }

    /// All that a checkpoint must hold.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let parts: [&mut [f32]; 3] = [
            bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.shared)),
            bytemuck::cast_slice_mut(&mut self.own),
            bytemuck::cast_slice_mut(&mut self.layers),
        ];
        parts.into_iter().flatten()
    }
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32x8; N], term: &[f32x8; N], factor: f32) {
    for index in 0..N {
        sum[index] += term[index] * factor;
    }
}

#[inline(always)]
pub fn dot<const N: usize>(a: &[f32x8; N], b: &[f32x8; N]) -> f32 {
    let mut lanes = a[0] * b[0];
    for index in 1..N {
        lanes += a[index] * b[index];
    }
    // Written out, as the order of `reduce_add` differs between CPUs.
    let [low, high]: [wide::f32x4; 2] = cast(lanes);
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}
