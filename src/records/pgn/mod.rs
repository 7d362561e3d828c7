//! Othello PGN: tags as in chess, then numbered moves with comments and variations.

mod lexer;
mod read;
mod write;

pub use lexer::{is_annotated_movetext, is_tag};
pub use read::read;
pub use write::write;

/// The property that holds a numbered glyph, such as `$14`, that is not one of the marks.
pub const GLYPH_KEY: &str = "NAG";
