//! Weights that take smaller steps the more they have moved (AdaGrad).

use super::fit::vector::{add_scaled, dot};

#[derive(Clone)]
pub struct AdagradWeights<const N: usize> {
    pub weights: [f32; N],
    /// The sum of the mean squared slopes so far. Its first value damps the first steps.
    pub squared_slopes: f32,
}

impl<const N: usize> AdagradWeights<N> {
    #[inline(always)]
    pub fn descend(&mut self, slopes: &[f32; N], rate: f32) {
        self.squared_slopes += dot(slopes, slopes) / N as f32;
        add_scaled(&mut self.weights, slopes, -rate / self.squared_slopes.sqrt());
    }
}
