//! Making policy-value networks: games from a teacher or from self-play, and fitting to them.

#[cfg(feature = "train")]
pub mod fit;
#[cfg(feature = "train")]
mod model;
#[cfg(feature = "train")]
pub mod pipeline;
pub mod play;
pub mod record;
#[cfg(any(test, feature = "train"))]
pub mod rows;
mod targets;
pub mod teacher;
#[cfg(test)]
mod tests;

/// The error of a build that lacks `candle`.
#[cfg(not(feature = "train"))]
#[derive(Debug)]
pub struct NeedsFeature;

#[cfg(not(feature = "train"))]
impl std::fmt::Display for NeedsFeature {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "this build cannot fit networks; build it with --features train")
    }
}
