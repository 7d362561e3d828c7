//! The syntax that GGF and SGF share: `(;KEY[value]KEY[value][value]...)`.

use anyhow::{Result, anyhow, bail, ensure};

use super::source::{MAX_ITEM_CHARS, Source, narrow, too_long};

/// The deepest nesting of variations or comments. A game has at most 128 plies to branch at.
pub const MAX_NESTING: usize = 1000;

/// The properties on a game's main line.
#[derive(Default)]
pub struct Properties {
    /// Keys are in upper case. One with several values appears once for each.
    pub all: Vec<(String, String)>,
    pub is_ggf: bool,
}

impl Properties {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.all.iter().find(|(found, _)| found == key).map(|(_, value)| value.trim())
    }

    pub fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }
}

/// Reads from an opening parenthesis to its match.
pub fn read(source: &mut Source) -> Result<Properties> {
    let mut game = Properties::default();
    let (mut key, mut last_key) = (String::new(), String::new());
    // The main line is the first variation at each branch, so it ends with the first `)`.
    let (mut nesting, mut on_main_line, mut length) = (0, true, 0);
    while let Some(character) = source.next().map(narrow) {
        length += 1;
        match character {
            // A game that is left open must not swallow the next as a variation.
            '(' if game.is_ggf
                || (nesting > 0 && matches!(&*source.look_ahead(4), ";GM[" | ";FF[")) =>
            {
                source.unread("(");
                break;
            }
            '(' => nesting += 1,
            ')' if nesting <= 1 => return Ok(game),
            ')' => (nesting, on_main_line) = (nesting - 1, false),
            '[' => {
                let value = read_value(source, game.is_ggf)?;
                length += value.len() + 1;
                if !key.is_empty() {
                    last_key = std::mem::take(&mut key);
                }
                game.is_ggf |= last_key == "BO"
                    || (last_key == "GM" && value.trim().eq_ignore_ascii_case("othello"));
                if on_main_line {
                    game.all.push((last_key.clone(), value));
                }
            }
            letter if letter.is_ascii_alphabetic() && key.len() < 32 => {
                key.push(letter.to_ascii_uppercase())
            }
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

pub fn too_deep() -> anyhow::Error {
    anyhow!("variations are nested deeper than the limit of {MAX_NESTING}")
}

/// SGF escapes with a backslash. GGF has no escapes, and no game begins inside a value.
fn read_value(source: &mut Source, is_ggf: bool) -> Result<String> {
    let mut value = String::new();
    while let Some(character) = source.next() {
        match character {
            '\\' if !is_ggf => value.extend(source.next().filter(|&escaped| escaped != '\n')),
            ']' | '\u{ff3d}' => return Ok(value),
            other => value.push(other),
        }
        if is_ggf && value.ends_with("(;GM[") {
            source.unread("(;GM[");
            break;
        }
        ensure!(value.len() <= MAX_ITEM_CHARS, {
            source.fail(too_long());
            too_long()
        });
    }
    bail!("the game is cut short inside a value")
}
