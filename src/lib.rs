//! Reluca, an engine for Othello and Splendor. `docs/architecture.md` is the map of this code.

mod arena;
mod book;
mod cli;
mod cpu;
mod engine;
mod error;
mod experiment;
mod files;
mod games;
mod jobs;
mod learn;
mod log;
mod memory;
mod protocol;
mod puct;
mod pvs;
mod random;
mod records;
mod review;
mod search;
mod text;
mod weights;

pub use cli::main;
pub use engine::Engine;
pub use engine::options::Options;
pub use error::Error;
pub use games::othello::{Move, Position};
pub use search::{Query, Score, StopFlag};
