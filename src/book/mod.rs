//! The opening book: searched positions, with values backed up through them.
//!
//! A book stays in the bytes of its file, sorted and with its values backed up already, so that even
//! one of millions of positions opens at once. New entries are merged with it in one pass.

mod backup;
mod entry;
mod file;
mod foreign;
pub mod games;
pub mod grow;
pub mod import;
mod lookup;
mod packed;
mod store;
#[cfg(test)]
mod tests;
mod upgrade;

pub use entry::BookEntry;
pub use file::add;
pub use foreign::{edax, export};
pub use lookup::BookLookup;
pub use packed::PackedEntries;
pub use store::{Additions, Book};
