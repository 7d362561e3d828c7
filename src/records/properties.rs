//! The syntax that GGF and SGF share: `(;KEY[value]KEY[value][value]...)`.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};

use super::text_stream::{MAX_ITEM_BYTES, TextStream, narrow, too_long};

/// The deepest nesting of variations or comments. A game has at most 128 plies to branch at.
pub const MAX_NESTING: usize = 1000;

/// One game, cut into its parts.
pub struct Properties {
    /// Keys and values, one after the other.
    text: String,
    parts: Vec<Part<Range<usize>>>,
    /// How many of the parts are on the main line. They come first.
    main_line_parts: usize,
    pub is_ggf: bool,
}

#[derive(Clone)]
pub enum Part<Text> {
    /// The parenthesis before a variation.
    Open,
    /// The one after it.
    Close,
    /// The semicolon before a node.
    Node,
    /// A key in upper case, and a value. A key with several values appears once for each.
    Property(Text, Text),
}

impl Properties {
    /// All that stands between the game's own parentheses.
    pub fn parts(&self) -> impl Iterator<Item = Part<&str>> {
        self.parts.iter().map(|part| match part.clone() {
            Part::Open => Part::Open,
            Part::Close => Part::Close,
            Part::Node => Part::Node,
            Part::Property(key, value) => Part::Property(&self.text[key], &self.text[value]),
        })
    }

    /// The keys and values on the main line.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parts().take(self.main_line_parts).filter_map(|part| match part {
            Part::Property(key, value) => Some((key, value)),
            _ => None,
        })
    }

    /// The first value of `key` on the main line.
    pub fn get(&self, key: &str) -> Option<&str> {
        // Most parts are moves, and the length of their key rules them out without cutting any text.
        self.parts.iter().take(self.main_line_parts).find_map(|part| match part {
            Part::Property(name, value)
                if name.len() == key.len() && self.text[name.clone()].bytes().eq(key.bytes()) =>
            {
                Some(self.text[value.clone()].trim())
            }
            _ => None,
        })
    }
}

/// Reads from an opening parenthesis to its match.
pub fn read(source: &mut TextStream) -> Result<Properties> {
    let mut game = Properties {
        text: String::with_capacity(1024),
        parts: Vec::with_capacity(160),
        main_line_parts: usize::MAX,
        is_ggf: false,
    };
    let mut key = 0..0;
    let mut next_key = 0;
    let mut nesting = 0;
    let mut length = 0;
    while let Some(character) = source.next() {
        length += 1;
        match narrow(character) {
            // A game that is left open must not swallow the next as a variation.
            '(' if game.is_ggf
                || (nesting > 0 && matches!(&*source.look_ahead(4), ";GM[" | ";FF[")) =>
            {
                source.unread("(");
                break;
            }
            '(' => {
                if nesting > 0 {
                    game.parts.push(Part::Open);
                }
                nesting += 1;
            }
            ';' => game.parts.push(Part::Node),
            ')' if nesting <= 1 => return Ok(game),
            ')' => {
                nesting -= 1;
                // The main line is the first variation at each branch, so the first `)` ends it.
                game.main_line_parts = game.main_line_parts.min(game.parts.len());
                game.parts.push(Part::Close);
            }
            '[' => {
                let start = game.text.len();
                if next_key < start {
                    key = next_key..start;
                }
                read_value(source, character, &mut game)?;
                next_key = game.text.len();
                game.is_ggf =
                    game.is_ggf || marks_ggf(&game.text[key.clone()], &game.text[start..]);
                game.parts.push(Part::Property(key.clone(), start..next_key));
                length += next_key - start + 1;
            }
            letter if letter.is_ascii_alphabetic() => game.text.push(letter.to_ascii_uppercase()),
            _ => {}
        }
        if length > MAX_ITEM_BYTES {
            source.fail(too_long());
        } else if nesting > MAX_NESTING {
            source.fail(too_deep());
        }
    }
    bail!("the game is cut short: its closing parenthesis is missing")
}

fn marks_ggf(key: &str, value: &str) -> bool {
    key == "BO" || (key == "GM" && is_othello(value.trim()))
}

pub fn is_othello(name: &str) -> bool {
    ["othello", "reversi"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn too_deep() -> anyhow::Error {
    anyhow!("variations are nested deeper than the limit of {MAX_NESTING}")
}

/// Adds the value after the bracket `opening` to the game's text. A full-width bracket ends it only
/// if one began it. SGF escapes with a backslash. GGF has no escapes, and no game begins inside a
/// value.
fn read_value(source: &mut TextStream, opening: char, game: &mut Properties) -> Result<()> {
    let start = game.text.len();
    while let Some(character) = source.next() {
        match character {
            '\\' if !game.is_ggf => game.text.extend(source.next().filter(|&next| next != '\n')),
            ']' => return Ok(()),
            '\u{ff3d}' if opening != '[' => return Ok(()),
            '[' if game.is_ggf && game.text[start..].ends_with("(;GM") => {
                source.unread("(;GM[");
                break;
            }
            other => game.text.push(other),
        }
        if game.text.len() - start > MAX_ITEM_BYTES {
            source.fail(too_long());
        }
    }
    bail!("the game is cut short inside a value")
}
