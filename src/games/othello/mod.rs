//! Othello on bitboards. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.

mod board;
mod features;
mod history;
mod kernels;
pub mod names;
mod perft;
mod position;
mod square;
mod stability;
mod state;
#[cfg(test)]
pub mod testing;

pub use board::{Board, Symmetry};
pub use history::History;
pub use kernels::{Kernels, column_bits, last_flips};
pub use perft::perft;
pub use position::{Color, Position};
pub use square::{BESIDE_CORNERS, CORNERS, Move, Square, neighbours, quadrant, squares};
pub use stability::stable_discs;
