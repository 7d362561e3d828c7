//! What was played in a position, in an archive of games, and what we think of those moves.

mod archive;
mod filter;
pub mod repertoire;
pub mod report;
pub mod tables;
#[cfg(test)]
mod tests;
mod values;

pub use archive::{ArchivedGame, PositionGames};
pub use filter::{Filter, NameFilter, searchable};
pub use values::{GOOD_MARGIN, Valuer};
