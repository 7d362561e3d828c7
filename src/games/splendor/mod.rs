//! Splendor for two players. `docs/splendor.md` has the rules and the notation.

mod cards;
mod features;
mod gems;
mod moves;
mod observation;
mod player;
mod position;
#[cfg(test)]
mod reference;
pub mod rule_based;
pub mod saved;
pub mod speech;
mod table;
#[cfg(test)]
pub mod tests;
mod text;

pub use cards::{Card, NOBLE_POINTS, Noble, TIERS};
pub use gems::{COLOURS, GOLD, Gems, letter};
pub use moves::Move;
pub use player::{Held, Player};
pub use position::{
    NOBLES_IN_PLAY, Position, SLOTS_PER_TIER, Stage, TOKEN_LIMIT, TRIPLES, WINNING_POINTS,
};
pub use table::Table;
