//! Making weights: self-play, and fitting to its games.

pub mod batch;
pub mod errors;
pub mod fit;
pub mod games;
pub mod policy;
pub mod selfplay;
mod temper;
