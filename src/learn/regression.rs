//! Least squares, by its normal equations.

pub struct Regression<const N: usize> {
    products: [[f64; N]; N],
    moments: [f64; N],
}

impl<const N: usize> Default for Regression<N> {
    fn default() -> Self {
        Self { products: [[0.0; N]; N], moments: [0.0; N] }
    }
}

impl<const N: usize> Regression<N> {
    pub fn add(&mut self, regressors: [f64; N], observed: f64) {
        self.add_noisy(regressors, regressors, observed);
    }

    /// An observation for instrumental variables. Noise in the `regressors` would bias the fit
    /// towards zero. The `instruments` are correlated with them, but not with that noise.
    pub fn add_noisy(&mut self, instruments: [f64; N], regressors: [f64; N], observed: f64) {
        for (row, factor) in instruments.into_iter().enumerate() {
            self.moments[row] += factor * observed;
            for (sum, term) in self.products[row].iter_mut().zip(regressors) {
                *sum += factor * term;
            }
        }
    }

    pub fn solve(self) -> [f64; N] {
        let Self { mut products, mut moments } = self;
        // A slight ridge sends the weight of an unused regressor to zero.
        for (index, row) in products.iter_mut().enumerate() {
            row[index] += 1e-3;
        }
        for pivot in 0..N {
            for row in (0..N).filter(|&row| row != pivot) {
                let factor = products[row][pivot] / products[pivot][pivot];
                products[row] =
                    std::array::from_fn(|i| products[row][i] - factor * products[pivot][i]);
                moments[row] -= factor * moments[pivot];
            }
        }
        std::array::from_fn(|index| moments[index] / products[index][index])
    }
}

impl Regression<2> {
    /// A fit of an offset and a slope, with a prior of 0 and 1 that weighs as much as `pairs`
    /// observations.
    pub fn near_identity(pairs: usize) -> Self {
        const USUAL_LEAD: f64 = 1500.0;
        let mut line = Self::default();
        for lead in [USUAL_LEAD, -USUAL_LEAD].into_iter().cycle().take(pairs) {
            line.add([1.0, lead], lead);
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_regression_recovers_a_plane() {
        let mut regression = Regression::default();
        for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (f64::from(x), f64::from(y)))) {
            regression.add([1.0, x, y], 300.0 - 70.0 * x + 20.0 * y);
        }
        assert_eq!(regression.solve().map(f64::round), [300.0, -70.0, 20.0]);
    }
}
