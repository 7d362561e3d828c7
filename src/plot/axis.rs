//! An axis: its range, its round numbers, and where a value lies on it.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Linear,
    /// Linear, with no tick between whole numbers.
    Whole,
    Logarithmic,
}

/// An axis has about this many steps between its ticks.
const STEPS: f64 = 6.0;

pub struct Axis {
    scale: Scale,
    /// The first and the last tick, as multiples of `step`. On a logarithmic axis they are exponents.
    ends: [i64; 2],
    step: f64,
    /// Where its ends lie in the drawing.
    span: [f64; 2],
}

impl Axis {
    /// From one round number to another, with room for all `values`. `None` if there are none.
    pub fn new(values: impl Iterator<Item = f64>, scale: Scale, span: [f64; 2]) -> Option<Self> {
        let values: Vec<f64> = values.map(|value| scale.measure(value)).collect();
        let low = values.iter().copied().reduce(f64::min)?;
        let high = values.iter().copied().reduce(f64::max)?;
        let smallest = if scale == Scale::Linear && high > low { 1e-6 } else { 1.0 };
        let rough = f64::max((high - low) / STEPS, smallest);
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|times| times * unit)
            .into_iter()
            .find(|&step| step >= rough)?;
        let ends = [(low / step).floor() as i64, (high / step).ceil() as i64];
        let room = i64::from(ends[0] == ends[1]);
        Some(Self { scale, ends: [ends[0] - room, ends[1] + room], step, span })
    }

    pub fn place(&self, value: f64) -> f64 {
        self.place_of_steps(self.scale.measure(value) / self.step)
    }

    fn place_of_steps(&self, steps: f64) -> f64 {
        let [first, last] = self.ends.map(|end| end as f64);
        let [start, end] = self.span;
        start + (end - start) * (steps - first) / (last - first)
    }

    /// The place and the label of each tick.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (self.ends[0]..=self.ends[1]).map(|steps| {
            let measure = steps as f64 * self.step;
            let value =
                if self.scale == Scale::Logarithmic { 10_f64.powf(measure) } else { measure };
            (self.place_of_steps(steps as f64), short(value))
        })
    }
}

impl Scale {
    fn measure(self, value: f64) -> f64 {
        if self == Self::Logarithmic { value.max(1.0).log10() } else { value }
    }
}

/// Writes a number as `0.25`, `1500` or `1.5M`.
pub fn short(value: f64) -> String {
    let units = [(1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")];
    let fitting = units.into_iter().find(|&(from, ..)| value.abs() >= from * 0.999_999);
    let (_, unit, suffix) = fitting.unwrap_or((0.0, 1.0, ""));
    format!("{}{suffix}", (value / unit * 1e4).round() / 1e4 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        let labels = |values: [f64; 2], scale| {
            let axis = Axis::new(values.into_iter(), scale, [0.0, 1.0]).unwrap();
            assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.place(value))));
            axis.ticks().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(labels([0.43, 0.71], Scale::Linear), "0.4 0.45 0.5 0.55 0.6 0.65 0.7 0.75");
        assert_eq!(labels([1.0, 3.0], Scale::Whole), "1 2 3");
        assert_eq!(labels([300.0, 2e5], Scale::Logarithmic), "100 1000 10k 100k 1M");
        assert_eq!(labels([0.0, 0.0], Scale::Linear), "-1 0 1");
    }
}
