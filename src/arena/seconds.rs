//! A time in a player's SPEC.

use std::time::Duration;

const MAX_SECONDS: f64 = 1e6;

/// Reads a number of seconds, such as `0.5`.
pub fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds = text.trim().parse().ok().filter(|&seconds| seconds < MAX_SECONDS)?;
    Duration::try_from_secs_f64(seconds).ok()
}
