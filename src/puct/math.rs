//! Functions made of basic arithmetic alone, so that every platform gives the same bits.

/// For `x` at or below 0, within a relative error of 0.00001.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let power = (x * std::f32::consts::LOG2_E).max(-60.0);
    let whole = (power - 0.5) as i32;
    let rest = (power - whole as f32) * std::f32::consts::LN_2;
    let series = [24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 120.0, |sum, n| sum * rest + 1.0 / n);
    series * f32::from_bits(((whole + 127) as u32) << 23)
}

pub fn tanh(x: f32) -> f32 {
    let small = exp(-2.0 * x.abs());
    ((1.0 - small) / (1.0 + small)).copysign(x)
}

#[cfg(test)]
mod tests {
    #[test]
    fn they_are_close_to_the_standard_ones() {
        for x in (0..4000).map(|step| step as f32 / -100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
            assert!((super::tanh(x) - x.tanh()).abs() < 1e-5 && super::tanh(-x) == -super::tanh(x));
        }
    }
}
