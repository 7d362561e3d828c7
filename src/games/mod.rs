//! The rules of the games, and what the arena needs to know of one.

pub mod othello;

use std::fmt::Display;

use anyhow::Result;

/// A two-player game in progress. Seat 0 is the first player.
pub trait Game: Clone + Send + Sync {
    type Move: Copy + Display;

    /// The seat that must decide next.
    fn seat(&self) -> usize;

    /// Empty only when the game is over.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The pass, when the side to move has nothing else.
    fn forced_pass(&self) -> Option<Self::Move>;

    /// Plays a move, or says why it is illegal.
    fn advance(&mut self, wanted: Self::Move) -> Result<()>;

    /// Seat 0's winning margin, once the game is over.
    fn margin(&self) -> Option<i32>;

    /// The whole game as one line of text.
    fn notation(&self) -> String;
}
