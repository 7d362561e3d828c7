//! Seeded randomness that does not depend on how work is divided.

use rand::{RngExt, SeedableRng};

pub use crate::platform::fresh_seed;

pub type Rng = rand_pcg::Pcg64Mcg;

/// The generator for item `index` (a game, a pair) of the run with this `seed`.
pub fn stream(seed: u64, index: u64) -> Rng {
    let run: u64 = Rng::seed_from_u64(seed).random();
    Rng::seed_from_u64(run.wrapping_add(index))
}
