//! Rounds rows to bytes. A row that matters little is rounded coarsely, so that the file compresses
//! well.

use super::head::Vector;
use crate::pvs::eval::{ROW_ONE, WIDTH};

/// The step between a row's possible entries doubles for each of these that is above the row's
/// share of all squared gradients.
const COARSER_BELOW: [f32; 3] = [2.5e-6, 1e-7, 2.5e-9];

pub struct Rounding {
    all_squared_gradients: f32,
}

impl Rounding {
    /// Each row has a sum of squared gradients. That of a frozen row is infinite.
    pub fn new(squared_gradients: &[f32]) -> Self {
        let finite = squared_gradients.iter().filter(|sum| sum.is_finite());
        Self { all_squared_gradients: finite.map(|&sum| f64::from(sum)).sum::<f64>() as f32 }
    }

    pub fn round(&self, row: &Vector, squared_gradients: f32) -> [i8; WIDTH] {
        let share = squared_gradients / self.all_squared_gradients;
        let doublings = COARSER_BELOW.iter().filter(|&&limit| share < limit).count();
        let step = (1 << doublings) as f32;
        row.map(|entry| ((entry * ROW_ONE as f32 / step).round() * step) as i8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rarer_rows_are_rounded_more_coarsely_and_stay_within_a_byte() {
        let sums = [1e9, 1e3, 10.0, 0.5, f32::INFINITY];
        let rounding = Rounding::new(&sums);
        let rounded = |entry: f32| sums.map(|sum| rounding.round(&[entry / 128.0; WIDTH], sum)[0]);
        assert_eq!(rounded(-13.2), [-13, -14, -12, -16, -13]);
        assert_eq!(rounded(127.0), [127; 5]);
    }
}
