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
mod progress;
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
pub use error::Error;
