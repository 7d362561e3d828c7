//! The layers above the patterns, in floating point.
//!
//! A phase's weights are the sum of a part that all phases share and a part of its own. The own
//! parts are pulled towards those of their neighbours, which regularises across phases.

use bytemuck::{Pod, Zeroable, cast, cast_mut};
use rand::RngExt;

use super::vector::{add_scaled, clip, dot};
use crate::pvs::eval::{self, HIDDEN, Head, PHASES, UNIT_ONE, WEIGHT_BITS, WIDTH};
use crate::random;

const INITIAL_WEIGHT: f32 = 0.3;
const STEP: f32 = 0.004;
const NEIGHBOUR_PULL: f32 = 0.015;
const WEIGHT_ONE: f32 = (1 << WEIGHT_BITS) as f32;

pub type Vector = [f32; WIDTH];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Output {
    from_hidden: [f32; HIDDEN],
    from_input: Vector,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Layers {
    input_to_hidden: [Vector; HIDDEN],
    hidden_bias: [f32; HIDDEN],
    /// The value and the spread.
    outputs: [Output; 2],
}

const SIZE: usize = size_of::<Layers>() / size_of::<f32>();
type Flat = [f32; SIZE];

/// What one sample did in the layers, from which their gradient follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Trace {
    input: Vector,
    hidden: [f32; HIDDEN],
    /// The loss's slope at each hidden unit.
    hidden_slopes: [f32; HIDDEN],
    /// The same at each output.
    errors: [f32; 2],
}

/// The layers of one phase, ready for use.
#[derive(Clone, Copy, Zeroable)]
pub struct Phase {
    layers: Layers,
    /// `input_to_hidden` by input, since sums of scaled vectors are quicker than dot products.
    transposed: [[f32; HIDDEN]; WIDTH],
}

impl Phase {
    /// Gives the value, and how far the spread is above 1.
    #[inline(always)]
    pub fn forward(&self, input: &Vector, trace: &mut Trace) -> [f32; 2] {
        // Two chains of additions overlap in the CPU.
        let mut even = self.layers.hidden_bias;
        let mut odd = [0.0; HIDDEN];
        for pair in 0..WIDTH / 2 {
            add_scaled(&mut even, &self.transposed[2 * pair], input[2 * pair]);
            add_scaled(&mut odd, &self.transposed[2 * pair + 1], input[2 * pair + 1]);
        }
        for unit in 0..HIDDEN {
            trace.hidden[unit] = clip(even[unit] + odd[unit], 0.0, f32::MAX);
        }
        trace.input = *input;
        let [value, spread] = &self.layers.outputs;
        [
            dot(&trace.hidden, &value.from_hidden) + dot(input, &value.from_input),
            dot(&trace.hidden, &spread.from_hidden) + dot(input, &spread.from_input),
        ]
    }

    /// Gives the loss's slope at the input, from its slopes at the outputs.
    #[inline(always)]
    pub fn backward(&self, errors: [f32; 2], trace: &mut Trace) -> Vector {
        let mut slope = [0.0; WIDTH];
        let mut hidden_slopes = [0.0; HIDDEN];
        for (output, error) in self.layers.outputs.iter().zip(errors) {
            add_scaled(&mut slope, &output.from_input, error);
            add_scaled(&mut hidden_slopes, &output.from_hidden, error);
        }
        for (hidden_slope, unit) in hidden_slopes.iter_mut().zip(trace.hidden) {
            *hidden_slope = if unit > 0.0 { *hidden_slope } else { 0.0 };
        }
        for (weights, hidden_slope) in self.layers.input_to_hidden.iter().zip(hidden_slopes) {
            add_scaled(&mut slope, weights, hidden_slope);
        }
        trace.hidden_slopes = hidden_slopes;
        trace.errors = errors;
        slope
    }
}

impl Layers {
    /// Adds one sample to these layers, which stand for a gradient.
    #[inline(always)]
    pub fn add_gradient(&mut self, trace: &Trace) {
        for (weights, hidden_slope) in self.input_to_hidden.iter_mut().zip(trace.hidden_slopes) {
            add_scaled(weights, &trace.input, hidden_slope);
        }
        add_scaled(&mut self.hidden_bias, &trace.hidden_slopes, 1.0);
        for (output, error) in self.outputs.iter_mut().zip(trace.errors) {
            add_scaled(&mut output.from_hidden, &trace.hidden, error);
            add_scaled(&mut output.from_input, &trace.input, error);
        }
    }

    fn of_head(head: &Head) -> Self {
        let weight = |weight: i16| f32::from(weight) / WEIGHT_ONE;
        let of_unit =
            |unit: usize| std::array::from_fn(|n| head.input_to_hidden[n / 2][unit][n % 2]);
        Self {
            input_to_hidden: std::array::from_fn(|unit| of_unit(unit).map(weight)),
            hidden_bias: head.hidden_bias.map(|bias| f32::from(bias) / UNIT_ONE as f32),
            outputs: [head.value, head.spread].map(|output| Output {
                from_hidden: output.from_hidden.map(weight),
                from_input: output.from_input.map(weight),
            }),
        }
    }

    fn quantised(&self) -> Head {
        let weight = |weight: f32| (weight * WEIGHT_ONE).round() as i16;
        let pairs: [[[f32; 2]; WIDTH / 2]; HIDDEN] = cast(self.input_to_hidden);
        let [value, spread] = self.outputs.map(|output| eval::Output {
            from_hidden: output.from_hidden.map(weight),
            from_input: output.from_input.map(weight),
        });
        Head {
            input_to_hidden: std::array::from_fn(|n| pairs.map(|unit| unit[n].map(weight))),
            hidden_bias: self.hidden_bias.map(|bias| (bias * UNIT_ONE as f32).round() as i16),
            value,
            spread,
        }
    }
}

/// Weights with the running moments of their gradients.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Adam {
    weights: Flat,
    mean: Flat,
    square: Flat,
}

impl Adam {
    fn new(layers: Layers) -> Self {
        Self { weights: cast(layers), ..Zeroable::zeroed() }
    }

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
    /// Each phase's own part, and last the shared one.
    parts: Vec<Adam>,
    pub phases: Vec<Phase>,
}

impl Heads {
    pub fn new(seed: u64) -> Self {
        let mut rng = random::stream(seed, 0);
        let mut shared: Layers =
            cast([(); SIZE].map(|()| rng.random_range(-INITIAL_WEIGHT..INITIAL_WEIGHT)));
        shared.hidden_bias = [0.1; HIDDEN];
        shared.outputs[1] = Output::zeroed();
        Self::of_parts([Layers::zeroed(); PHASES], shared)
    }

    /// The `fresh` inputs get random weights.
    pub fn of_network(heads: &[Head; PHASES], fresh: &[usize], seed: u64) -> Self {
        let mut rng = random::stream(seed, 0);
        let mut shared = Layers::zeroed();
        for weights in &mut shared.input_to_hidden {
            for &input in fresh {
                weights[input] = rng.random_range(-INITIAL_WEIGHT..INITIAL_WEIGHT);
            }
        }
        Self::of_parts(heads.each_ref().map(Layers::of_head), shared)
    }

    fn of_parts(own: [Layers; PHASES], shared: Layers) -> Self {
        let parts = own.into_iter().chain([shared]).map(Adam::new).collect();
        let mut heads = Self { parts, phases: vec![Phase::zeroed(); PHASES] };
        heads.add_up();
        heads
    }

    #[inline(always)]
    pub fn step(&mut self, gradients: &[Layers], rate: f32) {
        let size = rate * STEP;
        let mut total = [0.0; SIZE];
        for (phase, &gradient) in gradients.iter().enumerate() {
            let mut gradient: Flat = cast(gradient);
            add_scaled(&mut total, &gradient, 1.0);
            for neighbour in [phase.saturating_sub(1), (phase + 1).min(PHASES - 1)] {
                add_scaled(&mut gradient, &self.parts[phase].weights, NEIGHBOUR_PULL);
                add_scaled(&mut gradient, &self.parts[neighbour].weights, -NEIGHBOUR_PULL);
            }
            self.parts[phase].step(&gradient, size / 2.0);
        }
        self.parts[PHASES].step(&total, size);
        self.add_up();
    }

    /// Makes `phases` follow the parts.
    #[inline(always)]
    pub fn add_up(&mut self) {
        for (phase, own) in self.phases.iter_mut().zip(&self.parts) {
            let sum: &mut Flat = cast_mut(&mut phase.layers);
            *sum = self.parts[PHASES].weights;
            add_scaled(sum, &own.weights, 1.0);
            let by_unit = &phase.layers.input_to_hidden;
            for (input, weights) in phase.transposed.iter_mut().enumerate() {
                for (weight, unit) in weights.iter_mut().zip(by_unit) {
                    *weight = unit[input];
                }
            }
        }
    }

    pub fn quantised(&self) -> [Head; PHASES] {
        std::array::from_fn(|phase| self.phases[phase].layers.quantised())
    }

    /// All that a checkpoint must hold. [`Self::add_up`] must follow a change.
    pub fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.parts)
    }
}
