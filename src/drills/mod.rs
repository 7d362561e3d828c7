//! Training: repertoires, and drills of them and of one's own mistakes by spaced repetition.
//!
//! | File | Question |
//! |---|---|
//! | `repertoire.rs` | Which moves has the user prepared, and where did a game leave them? |
//! | `check.rs` | Where does a repertoire give away discs, and which replies does it not answer? |
//! | `card.rs` | When is a position asked again? |
//! | `progress.rs` | What is stored from one day to the next? |
//! | `queue.rs` | Which position is asked now? |
//! | `sparring.rs` | What would a player of the archive play here? |
//!
//! Nothing here reads a clock or a file.

pub mod card;
pub mod check;
pub mod progress;
pub mod queue;
pub mod repertoire;
pub mod sparring;
#[cfg(test)]
mod tests;
