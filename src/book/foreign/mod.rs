//! The book files of other programs.

pub mod edax;
pub mod egaroucid;
pub mod export;
pub mod reader;
