//! The engine behind every dialect: its options, its clock, and the worker that searches.

pub mod clock;
pub mod options;
pub mod pace;
pub mod player;
pub mod worker;
