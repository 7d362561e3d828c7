//! Randomness from the system, for when the user gives no seed.

/// A seed that differs from run to run. It is not fit to be a secret.
#[cfg(not(target_family = "wasm"))]
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};

    RandomState::new().hash_one(())
}

/// In a browser the standard library has no source of randomness, so JavaScript is asked.
#[cfg(target_family = "wasm")]
pub fn fresh_seed() -> u64 {
    js_sys::Math::random().to_bits()
}
