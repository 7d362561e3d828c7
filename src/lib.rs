#![doc = include_str!("../docs/rust.md")]
#![deny(missing_docs)]
// The core also holds what only the commands call.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

// `docs/architecture.md` is the map of this code.

// The faces.
#[cfg(feature = "board")]
mod board;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "web")]
mod web;

// The tools.
#[cfg(feature = "tools")]
mod arena;
#[cfg(feature = "cli")]
mod experiment;
#[cfg(feature = "tools")]
mod learn;
#[cfg(feature = "cli")]
mod log;
#[cfg(feature = "tools")]
mod plot;

// The core.
mod book;
mod container;
mod cpu;
mod diagram;
#[cfg(feature = "service")]
mod drills;
mod engine;
mod error;
mod explore;
mod files;
mod games;
mod jobs;
mod memory;
mod platform;
mod puct;
mod pvs;
mod random;
mod records;
mod review;
mod search;
#[cfg(feature = "service")]
mod service;
mod sync;
mod text;

#[cfg(feature = "cli")]
pub use cli::main;
pub use engine::options::Options;
pub use engine::{CustomEngine, Engine, Evaluation};
pub use error::Error;
pub use games::observation::Observe;
pub use games::othello::{Color, Move, Position};
pub use puct::{Evaluator, EvaluatorError, Prediction};
pub use records::{Mark, Node, Record as Game, Study, Tag, read_games};
pub use review::{Review, Verdict};
pub use search::{Bound, Iteration, Line, Outcome, Query, RootMove, Score, StopFlag};

/// Splendor for two players.
pub mod splendor {
    pub use crate::games::splendor::{Move, Position as View, Table as Splendor};
}
