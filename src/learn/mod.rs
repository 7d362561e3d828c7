//! Making weights: self-play, and fitting to its games.

pub mod accuracy;
mod adagrad;
pub mod batch;
pub mod corrections;
pub mod errors;
mod exploration;
pub mod fit;
pub mod games;
pub mod guide;
pub mod policy;
pub mod probes;
pub mod ranker;
mod regression;
pub mod selfplay;
