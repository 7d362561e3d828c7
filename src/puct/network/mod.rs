//! The policy-value network, in 16-bit integers so that every CPU path gives the same bits.
//!
//! ```text
//! slots --> encoder --+--> sum --+
//!                     |          +--> trunk --+--> head: the value, and a logit for each kind of move
//! globals ------------|----------+            +--> query
//!                     +--------------------------- times query: a logit for each move on a slot
//! ```
//!
//! Slots and globals are a game's inputs, as `games::features` describes. No layer has a bias,
//! since one input is always 1.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod file;
mod layer;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::marker::PhantomData;
use std::sync::Arc;

pub use file::NetworkSource;
pub use layer::Matrix;
#[cfg(feature = "train")]
pub use layer::WEIGHT_ONE;
use layer::{Activation, Kernel, Layer};

use super::{Edge, LeafEvaluator, PolicyValue, math};
use crate::cpu::{Cpu, enter, with_token};
use crate::games::Playable;
use crate::games::features::{Inputs, Layout, ONE};

/// The outputs of a layer are a multiple of this.
pub const WIDTH_STEP: usize = 32;
/// The sum of the slots' encodings is divided by this.
pub const POOL_DIVISOR: i16 = 4;
/// The head begins with the value, and two outputs that only training uses: the final margin and
/// the length of the rest of the game. The policy outputs follow.
pub const VALUE_OUTPUTS: usize = 3;

/// One `T` for each layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers<T> {
    pub encoder: T,
    pub trunk: Vec<T>,
    pub head: T,
    pub query: T,
}

impl<T> Layers<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.encoder].into_iter().chain(&self.trunk).chain([&self.head, &self.query])
    }

    pub fn try_map<U, E>(&self, mut new: impl FnMut(&T) -> Result<U, E>) -> Result<Layers<U>, E> {
        Ok(Layers {
            encoder: new(&self.encoder)?,
            trunk: self.trunk.iter().map(&mut new).collect::<Result<_, E>>()?,
            head: new(&self.head)?,
            query: new(&self.query)?,
        })
    }
}

impl Layers<Matrix> {
    /// The features that these weights read.
    pub fn layout<S: Playable>(&self) -> Layout {
        let fits = |layout: &&Layout| layout.slot_features == self.encoder.shape[1];
        *S::LAYOUTS.iter().find(fits).unwrap_or(&S::LAYOUT)
    }
}

/// The outputs and inputs of each layer, for an encoder and a trunk of these widths.
pub fn shapes<S: Playable>(layout: Layout, encoder: usize, trunk: &[usize]) -> Layers<[usize; 2]> {
    let mut width = layout.globals + encoder;
    let trunk = trunk.iter().map(|&next| [next, std::mem::replace(&mut width, next)]).collect();
    Layers {
        encoder: [encoder, layout.slot_features],
        trunk,
        head: [(VALUE_OUTPUTS + S::POLICY_OUTPUTS).next_multiple_of(WIDTH_STEP), width],
        query: [encoder, width],
    }
}

pub struct Network<S> {
    layers: Layers<Layer>,
    layout: Layout,
    checksum: u32,
    game: PhantomData<S>,
}

impl<S> Network<S> {
    /// The checksum that identifies these weights.
    pub fn id(&self) -> String {
        format!("{:08x}", self.checksum)
    }
}

/// A network, with the buffers of the one thread that evaluates it.
#[derive(Clone)]
pub struct Inference<S: crate::games::State> {
    network: Arc<Network<S>>,
    cpu: Cpu,
    symmetry: usize,
    inputs: Inputs<S::Move>,
    encoded: Vec<i16>,
    /// The input and the output of the trunk's current layer.
    hidden: [Vec<i16>; 2],
    head: Vec<i16>,
    query: Vec<i16>,
}

impl<S: Playable> Inference<S> {
    pub fn new(network: Arc<Network<S>>, cpu: Cpu) -> Self {
        let inputs = Inputs::new(network.layout);
        let (encoded, hidden, head, query) = Default::default();
        Self { network, cpu, symmetry: 0, inputs, encoded, hidden, head, query }
    }

    pub fn network_id(&self) -> String {
        self.network.id()
    }

    /// Shows each position in another symmetry. The network's errors differ from one to the next.
    pub fn turned(self, symmetry: usize) -> Self {
        Self { symmetry: symmetry % S::SYMMETRIES, ..self }
    }

    /// Runs the layers on all of `self.inputs`.
    #[inline(always)]
    fn forward(&mut self, kernel: impl Kernel) {
        let layers = &self.network.layers;
        let [current, next] = &mut self.hidden;
        let width = layers.encoder.outputs();
        layers.encoder.apply(kernel, &self.inputs.slots, Activation::Relu, &mut self.encoded);
        let mut slots = self.encoded.chunks_exact(width);
        current.clear();
        for (globals, &(count, _)) in
            self.inputs.globals.chunks(self.inputs.layout.globals).zip(&self.inputs.counts)
        {
            current.extend_from_slice(globals);
            let start = current.len();
            current.resize(start + width, 0);
            let pooled = &mut current[start..];
            for slot in slots.by_ref().take(count) {
                for (sum, &unit) in pooled.iter_mut().zip(slot) {
                    *sum = sum.saturating_add(unit);
                }
            }
            for sum in pooled {
                *sum = sum.saturating_add(POOL_DIVISOR / 2) / POOL_DIVISOR;
            }
        }
        for layer in &layers.trunk {
            layer.apply(kernel, current, Activation::Relu, next);
            std::mem::swap(current, next);
        }
        layers.head.apply(kernel, current, Activation::None, &mut self.head);
        layers.query.apply(kernel, current, Activation::None, &mut self.query);
    }

    /// Turns the outputs into values and priors.
    #[inline(always)]
    fn read(&self, predictions: &mut Vec<PolicyValue<S::Move>>) {
        let layers = &self.network.layers;
        let unit = 1.0 / f32::from(ONE);
        let width = layers.encoder.outputs();
        let part_width = layers.encoder.outputs() / S::PARTS;
        let outputs = self.head.chunks(layers.head.outputs()).zip(self.query.chunks(width));
        let mut encoded = &self.encoded[..];
        let mut actions = self.inputs.actions.iter();
        for ((head, query), &(slots, count)) in outputs.zip(&self.inputs.counts) {
            let mut logits = [0.0_f32; 64];
            let mut prediction = PolicyValue {
                value: math::tanh(f32::from(head[0]) * unit),
                policy: Default::default(),
            };
            for (logit, action) in logits.iter_mut().zip(actions.by_ref().take(count)) {
                *logit = f32::from(head[VALUE_OUTPUTS + usize::from(action.output)]) * unit;
                if let Some((slot, part)) = action.slot {
                    let start = usize::from(part) * part_width;
                    let encoding = &encoded[usize::from(slot) * width + start..][..part_width];
                    *logit += dot(encoding, &query[start..][..part_width]) as f32 * unit * unit;
                }
                prediction.policy.push(Edge { action: action.action, prior: 0.0 });
            }
            // The priors are the softmax of the logits.
            let logits = &mut logits[..count];
            let highest = logits.iter().fold(f32::MIN, |high, &x| if x > high { x } else { high });
            logits.iter_mut().for_each(|logit| *logit = math::exp(*logit - highest));
            let share = 1.0 / logits.iter().sum::<f32>();
            for (edge, weight) in prediction.policy.iter_mut().zip(logits) {
                edge.prior = *weight * share;
            }
            predictions.push(prediction);
            encoded = &encoded[slots * width..];
        }
    }
}

/// The dot product of two slices, whose length must be a multiple of 8.
#[inline(always)]
fn dot(a: &[i16], b: &[i16]) -> i32 {
    use wide::{i16x8, i32x4};
    let pairs = a.as_chunks().0.iter().zip(b.as_chunks().0);
    let sums = pairs
        .fold(i32x4::ZERO, |sums, (&a, &b)| sums + i16x8::from_array(a).dot(i16x8::from_array(b)));
    sums.to_array().into_iter().fold(0, i32::wrapping_add)
}

impl<S: Playable> LeafEvaluator<S> for Inference<S> {
    fn evaluate(&mut self, states: &[S], predictions: &mut Vec<PolicyValue<S::Move>>) {
        self.inputs.clear();
        states.iter().for_each(|state| self.inputs.push(state, self.symmetry));
        with_token!(self.cpu, token => enter!(token, {
            self.forward(token);
            self.read(predictions);
        }))
    }
}
