//! The network in floating point, as `candle` differentiates it. `puct::network` has the diagram.

use anyhow::Result;
use candle_core::{DType, Device, Tensor, Var};
use rand::RngExt;

use super::rows::Row;
use crate::games::Playable;
use crate::games::features::{Inputs, Layout, ONE};
use crate::puct::network::{Layers, Matrix, POOL_DIVISOR, VALUE_OUTPUTS, WEIGHT_ONE, shapes};
use crate::random::Rng;

/// The logit of the padding after a position's last move.
const NO_MOVE: f32 = -1e4;

/// A row, the weights of its moves, and the symmetry to show it in.
pub type Example<'a, S> = (&'a Row<S>, &'a [u8], usize);

/// Weights that know nothing.
pub fn random_matrices<S: Playable>(
    layout: Layout,
    encoder: usize,
    trunk: &[usize],
    rng: &mut Rng,
) -> Layers<Matrix> {
    let mut random = |&shape: &[usize; 2], gain: f32| {
        let bound = (gain / (shape[1] as f32).sqrt() * f32::from(WEIGHT_ONE)) as i16;
        let weights = (0..shape[0] * shape[1]).map(|_| rng.random_range(-bound..=bound)).collect();
        Matrix { shape, weights }
    };
    let shapes = shapes::<S>(layout, encoder, trunk);
    Layers {
        encoder: random(&shapes.encoder, 1.5),
        trunk: shapes.trunk.iter().map(|shape| random(shape, 2.0)).collect(),
        head: random(&shapes.head, 0.2),
        query: random(&shapes.query, 0.2),
    }
}

pub struct Model {
    layers: Layers<Var>,
    layout: Layout,
}

/// What the model makes of a batch, and what it should have.
pub struct Prediction {
    /// A row of [`VALUE_OUTPUTS`] for each example.
    pub values: Tensor,
    pub labels: Tensor,
    /// The log priors and the targets: a padded row for each example that has targets.
    pub policy: Option<(Tensor, Tensor)>,
}

fn tensor<T: candle_core::WithDType>(numbers: Vec<T>, columns: usize) -> Result<Tensor> {
    let rows = numbers.len() / columns;
    Ok(Tensor::from_vec(numbers, (rows, columns), &Device::Cpu)?)
}

fn indices(numbers: Vec<u32>) -> Result<Tensor> {
    Ok(tensor(numbers, 1)?.flatten_all()?)
}

fn real(fixed: &[i16], one: i16, columns: usize) -> Result<Tensor> {
    tensor(fixed.iter().map(|&number| f32::from(number) / f32::from(one)).collect(), columns)
}

impl Model {
    pub fn new<S: Playable>(matrices: &Layers<Matrix>) -> Result<Self> {
        let variable =
            |m: &Matrix| anyhow::Ok(Var::from_tensor(&real(&m.weights, WEIGHT_ONE, m.shape[1])?)?);
        Ok(Self { layers: matrices.try_map(variable)?, layout: matrices.layout::<S>() })
    }

    pub fn variables(&self) -> Vec<Var> {
        self.layers.iter().cloned().collect()
    }

    pub fn quantised(&self) -> Result<Layers<Matrix>> {
        self.layers.try_map(|variable| {
            let real = variable.flatten_all()?.to_vec1::<f32>()?;
            let weights = real.iter().map(|w| (w * f32::from(WEIGHT_ONE)).round() as i16).collect();
            Ok(Matrix { shape: variable.dims2()?.into(), weights })
        })
    }

    pub fn predict<S: Playable>(&self, examples: &[Example<S>]) -> Result<Prediction> {
        let Layout { globals, slot_features, .. } = self.layout;
        let mut inputs = Inputs::new(self.layout);
        examples.iter().for_each(|(row, _, symmetry)| inputs.push(&row.view, *symmetry));
        let owners =
            (0..).zip(&inputs.counts).flat_map(|(owner, c)| std::iter::repeat_n(owner, c.0));
        // An empty slot adds nothing, and keeps the tensors from being empty.
        let owners = indices(owners.chain([0]).collect())?;
        inputs.slots.extend(std::iter::repeat_n(0, slot_features));

        let apply = |input: &Tensor, layer: &Var| input.matmul(&layer.t()?);
        let encoded =
            apply(&real(&inputs.slots, ONE, slot_features)?, &self.layers.encoder)?.relu()?;
        let pooled = Tensor::zeros((examples.len(), encoded.dim(1)?), DType::F32, &Device::Cpu)?;
        let pooled = (pooled.index_add(&owners, &encoded, 0)? / f64::from(POOL_DIVISOR))?;
        let mut hidden = Tensor::cat(&[real(&inputs.globals, ONE, globals)?, pooled], 1)?;
        for layer in &self.layers.trunk {
            hidden = apply(&hidden, layer)?.relu()?;
        }
        let head = apply(&hidden, &self.layers.head)?;
        let query = apply(&hidden, &self.layers.query)?;
        let values = [head.narrow(1, 0, 1)?.tanh()?, head.narrow(1, 1, VALUE_OUTPUTS - 1)?];
        Ok(Prediction {
            values: Tensor::cat(&values, 1)?,
            labels: tensor(examples.iter().flat_map(|e| e.0.labels).collect(), VALUE_OUTPUTS)?,
            policy: policy(examples, &inputs, [&head, &query, &encoded])?,
        })
    }
}

fn policy<S: Playable>(
    examples: &[Example<S>],
    inputs: &Inputs<S::Move>,
    [head, query, encoded]: [&Tensor; 3],
) -> Result<Option<(Tensor, Tensor)>> {
    let width = examples.iter().map(|(_, weights, _)| weights.len()).max().unwrap_or(0);
    if width == 0 {
        return Ok(None);
    }
    // For each place of the padded rows: its output, its product, its padding and its target.
    let mut outputs = vec![];
    let mut products = vec![];
    let mut padding = vec![];
    let mut targets = vec![];
    // The two factors of each product. The first product is the empty slot's, and so is 0.
    let mut slot_parts = vec![((encoded.dim(0)? - 1) * S::PARTS) as u32];
    let mut query_parts = vec![0];
    let mut first_slot = 0;
    let mut first_action = 0;
    let head_width = head.dim(1)?;
    for (index, ((_, weights, _), &(slots, actions))) in
        examples.iter().zip(&inputs.counts).enumerate()
    {
        let total: f32 = weights.iter().copied().map(f32::from).sum();
        for (action, &weight) in inputs.actions[first_action..].iter().zip(*weights) {
            outputs.push((index * head_width + VALUE_OUTPUTS + usize::from(action.output)) as u32);
            products.push(action.slot.map_or(0, |(slot, part)| {
                slot_parts
                    .push(((first_slot + usize::from(slot)) * S::PARTS + usize::from(part)) as u32);
                query_parts.push((index * S::PARTS + usize::from(part)) as u32);
                slot_parts.len() as u32 - 1
            }));
            padding.push(0.0);
            targets.push(f32::from(weight) / total);
        }
        let padded = outputs.len().next_multiple_of(width);
        outputs.resize(padded, 0);
        products.resize(padded, 0);
        padding.resize(padded, NO_MOVE);
        targets.resize(padded, 0.0);
        (first_slot, first_action) = (first_slot + slots, first_action + actions);
    }

    let part_width = encoded.dim(1)? / S::PARTS;
    let pick = |from: &Tensor, columns: usize, rows| {
        anyhow::Ok(from.reshape(((), columns))?.index_select(&indices(rows)?, 0)?)
    };
    let terms = (pick(encoded, part_width, slot_parts)? * pick(query, part_width, query_parts)?)?;
    let logits = (pick(head, 1, outputs)? + pick(&terms.sum(1)?, 1, products)?)?;
    let logits = (logits.reshape(((), width))? + tensor(padding, width)?)?;
    Ok(Some((candle_nn::ops::log_softmax(&logits, 1)?, tensor(targets, width)?)))
}
