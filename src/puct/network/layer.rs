//! One dense layer, with its weights in the order that the kernels read them.

use super::WIDTH_STEP;
use crate::cpu::Token;

pub const WEIGHT_SHIFT: i32 = 12;
/// Weights are fixed-point numbers, and this is 1.
pub const WEIGHT_ONE: i16 = 1 << WEIGHT_SHIFT;
/// Sums start here, so that the shift rounds to the nearest.
pub const ROUNDING: i32 = WEIGHT_ONE as i32 / 2;
/// The outputs in a block.
pub const BLOCK: usize = 16;

/// Weights as they are stored: a row for each output.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    /// The outputs and the inputs.
    pub shape: [usize; 2],
    pub weights: Vec<i16>,
}

/// For each output of a block, its weights for two neighbouring inputs.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Pairs(pub [i16; 2 * BLOCK]);

#[derive(Clone, Copy)]
pub enum Activation {
    Relu,
    None,
}

pub trait Kernel: Token {
    /// Computes `BLOCKS` blocks of outputs for each of `ROWS` rows of inputs. Sums wrap at 32 bits,
    /// and results are kept between `floor` and the largest 16-bit number.
    fn tile<const ROWS: usize, const BLOCKS: usize>(
        self,
        rows: [&[[i16; 2]]; ROWS],
        blocks: [&[Pairs]; BLOCKS],
        floor: i16,
    ) -> [[[i16; BLOCK]; BLOCKS]; ROWS];
}

pub struct Layer {
    /// The weights of each block of outputs in turn.
    weights: Vec<Pairs>,
    outputs: usize,
    inputs: usize,
}

impl Layer {
    /// The outputs must be a multiple of [`WIDTH_STEP`], and the inputs even.
    pub fn new(Matrix { shape: [outputs, inputs], weights }: &Matrix) -> Self {
        let pairs = |(block, pair): (usize, usize)| {
            let weight = |i| weights[(block * BLOCK + i / 2) * inputs + 2 * pair + i % 2];
            Pairs(std::array::from_fn(weight))
        };
        let places = (0..outputs / BLOCK).flat_map(|b| (0..inputs / 2).map(move |pair| (b, pair)));
        Self { weights: places.map(pairs).collect(), outputs: *outputs, inputs: *inputs }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Gives a row of `output` for each row of `input`. Rows that go through together share the
    /// loading of the weights, which is what makes a batch faster.
    #[inline(always)]
    pub fn apply(
        &self,
        kernel: impl Kernel,
        input: &[i16],
        last: Activation,
        output: &mut Vec<i16>,
    ) {
        let rows = input.len() / self.inputs;
        let mut row = 0;
        let floor = if let Activation::Relu = last { 0 } else { -i16::MAX };
        output.resize(rows * self.outputs, 0);
        while row < rows {
            let input = &input[row * self.inputs..];
            let output = &mut output[row * self.outputs..];
            row += match rows - row {
                1 if self.outputs.is_multiple_of(4 * BLOCK) => {
                    self.tiles::<1, 4>(kernel, input, floor, output)
                }
                1 => self.tiles::<1, { WIDTH_STEP / BLOCK }>(kernel, input, floor, output),
                2 | 3 => self.tiles::<2, { WIDTH_STEP / BLOCK }>(kernel, input, floor, output),
                _ => self.tiles::<4, 1>(kernel, input, floor, output),
            };
        }
    }

    /// Computes the first `ROWS` rows, and returns that number.
    #[inline(always)]
    fn tiles<const ROWS: usize, const BLOCKS: usize>(
        &self,
        kernel: impl Kernel,
        input: &[i16],
        floor: i16,
        output: &mut [i16],
    ) -> usize {
        let pairs = self.inputs / 2;
        let rows = std::array::from_fn(|row| &input.as_chunks().0[row * pairs..][..pairs]);
        for first in (0..self.outputs / BLOCK).step_by(BLOCKS) {
            let blocks = std::array::from_fn(|b| &self.weights[(first + b) * pairs..][..pairs]);
            for (row, tile) in kernel.tile::<ROWS, BLOCKS>(rows, blocks, floor).iter().enumerate() {
                output[row * self.outputs + first * BLOCK..][..BLOCKS * BLOCK]
                    .copy_from_slice(tile.as_flattened());
            }
        }
        ROWS
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cpu::{Cpu, enter, with_token};
    use crate::random;

    #[test]
    fn every_kernel_agrees_with_plain_arithmetic_even_when_sums_overflow() {
        let mut rng = random::stream(1, 0);
        for (rows, shape, size) in [(1, [64, 10], 900), (7, [96, 22], 900), (3, [32, 40], i16::MAX)]
        {
            let mut numbers =
                |n| (0..n).map(|_| rng.random_range(-size..=size)).collect::<Vec<i16>>();
            let matrix = Matrix { shape, weights: numbers(shape[0] * shape[1]) };
            let input = numbers(rows * shape[1]);
            for (activation, floor) in [(Activation::Relu, 0), (Activation::None, -32767)] {
                let plain = input.chunks(shape[1]).flat_map(|row| {
                    matrix.weights.chunks(shape[1]).map(move |weights| {
                        let products =
                            row.iter().zip(weights).map(|(&x, &w)| i32::from(x) * i32::from(w));
                        (products.fold(ROUNDING, i32::wrapping_add) >> WEIGHT_SHIFT)
                            .clamp(floor, 32767) as i16
                    })
                });
                let plain: Vec<i16> = plain.collect();
                for cpu in Cpu::available() {
                    let layer = &Layer::new(&matrix);
                    let input = &input;
                    let output = &mut Vec::new();
                    let target = &mut *output;
                    with_token!(cpu, token => enter!(token, layer.apply(token, input, activation, target)));
                    assert_eq!(*output, plain, "{cpu:?}");
                }
            }
        }
    }
}
