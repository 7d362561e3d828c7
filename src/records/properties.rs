//! The syntax that GGF and SGF share: `(;KEY[value]KEY[value][value]...)`.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};

use super::source::{MAX_ITEM_CHARS, Source, narrow, too_long};

/// The deepest nesting of variations or comments. A game has at most 128 plies to branch at.
pub const MAX_NESTING: usize = 1000;

/// The properties on a game's main line.
pub struct Properties {
    /// Keys and values, one after the other.
    text: String,
    /// Where each key is, and its value.
    places: Vec<[Range<usize>; 2]>,
    pub is_ggf: bool,
}

impl Properties {
    /// Keys are in upper case. One with several values appears once for each.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.places.iter().map(|[key, value]| (&self.text[key.clone()], &self.text[value.clone()]))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all().find(|&(found, _)| found == key).map(|(_, value)| value.trim())
    }

    pub fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }
}

/// Reads from an opening parenthesis to its match.
pub fn read(source: &mut Source) -> Result<Properties> {
    let mut game = Properties {
        text: String::with_capacity(1024),
        places: Vec::with_capacity(80),
        is_ggf: false,
    };
    let mut key = 0..0;
    let mut next_key = 0;
    let mut nesting = 0;
    let mut length = 0;
    // The main line is the first variation at each branch, so it ends with the first `)`.
    let mut on_main_line = true;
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
            '(' => nesting += 1,
            ')' if nesting <= 1 => return Ok(game),
            ')' => {
                nesting -= 1;
                on_main_line = false;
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
                if on_main_line {
                    game.places.push([key.clone(), start..next_key]);
                }
                length += next_key - start + 1;
            }
            letter if letter.is_ascii_alphabetic() => game.text.push(letter.to_ascii_uppercase()),
            _ => {}
        }
        if length > MAX_ITEM_CHARS {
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
fn read_value(source: &mut Source, opening: char, game: &mut Properties) -> Result<()> {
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
        if game.text.len() - start > MAX_ITEM_CHARS {
            source.fail(too_long());
        }
    }
    bail!("the game is cut short inside a value")
}
