//! Arithmetic on short arrays. The compiler vectorises it without changing its order, so a fit
//! gives the same bits on every CPU.

const LANES: usize = 8;

#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], term: &[f32; N], factor: f32) {
    let mut result = *sum;
    for index in 0..N {
        result[index] += term[index] * factor;
    }
    *sum = result;
}

#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; LANES];
    for block in 0..N / LANES {
        for lane in 0..LANES {
            lanes[lane] += a[block * LANES + lane] * b[block * LANES + lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// Unlike `f32::clamp`, this is two vector instructions.
#[inline(always)]
pub fn clip(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
