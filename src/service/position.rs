//! The `position` of a request. It is read strictly: no word of it is skipped or guessed at.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::games::othello::{Color, History};
use crate::games::{self, Game};

/// A colour, as requests and answers spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Black,
    White,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::Black => Self::Black,
            Side::White => Self::White,
        }
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

/// Whether the text is in the words of UGI's `position`, such as `seed 7 moves take:WUG`.
fn is_ugi(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    ["startpos", "seed", "fen"].iter().any(|word| first.eq_ignore_ascii_case(word))
}

/// Reads UGI's words, or else the fields that would follow its `fen`.
pub fn read_ugi<T: Game>(text: &str, seed: Option<u64>) -> Result<T> {
    let words = if is_ugi(text) { text.to_owned() } else { format!("fen {text}") };
    games::read(&words, seed, |_| {}).context("position")
}

/// Reads a transcript, a board with its mover, `BOARD MOVER; moves TRANSCRIPT`, or UGI's words.
pub fn read_othello(text: &str) -> Result<History> {
    if is_ugi(text) {
        return read_ugi(text, None);
    }
    let read = || -> Result<History> {
        let (board, transcript) = match text.split_once(';') {
            Some((board, rest)) => (Some(board), rest.trim_start().trim_start_matches("moves")),
            None if is_board(text) => (Some(text), ""),
            None => (None, text),
        };
        let start = board.map(str::parse).transpose()?;
        let mut game = start.map_or_else(History::default, History::new);
        play_transcript(&mut game, transcript)?;
        Ok(game)
    };
    read().context("position")
}

/// A transcript has a digit in each move, and a board has none.
fn is_board(text: &str) -> bool {
    let second = text.trim().chars().nth(1);
    second.is_some_and(|character| !character.is_ascii_digit()) && text.len() > 16
}

/// Plays moves such as `f5d6` or `f5 d6`. A forced pass may be written as `pass`, or left out.
pub fn play_transcript(game: &mut History, transcript: &str) -> Result<()> {
    let mut rest = transcript.trim_start();
    let mut number = 1;
    while !rest.is_empty() {
        let is_pass = rest.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("pass"));
        let length = if is_pass { 4 } else { rest.chars().take(2).map(char::len_utf8).sum() };
        let (word, later) = rest.split_at(length);
        game.follow(word).with_context(|| format!("move {number}"))?;
        number += usize::from(!is_pass);
        rest = later.trim_start();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::{FIFTEEN, WHITE_PASSES, history};

    #[test]
    fn every_form_gives_its_game() {
        for text in ["f5d6c3", " F5 D6 c3 ", "startpos moves f5 d6 c3"] {
            assert_eq!(read_othello(text).unwrap(), history("f5d6c3"));
        }
        assert_eq!(read_othello("").unwrap(), History::default());
        assert_eq!(read_othello(FIFTEEN).unwrap().current(), FIFTEEN.parse().unwrap());
        let continued = read_othello(&format!("{FIFTEEN}; moves g7")).unwrap();
        assert_eq!(read_othello(&continued.notation()).unwrap().transcript(), "g7");
        let passed = read_othello(&format!("{WHITE_PASSES}pass")).unwrap();
        assert_eq!(passed.current().mover(), Color::Black);
    }

    #[test]
    fn nothing_is_skipped() {
        for (text, cause) in [
            ("f5d6c", "move 3"),
            ("f5 d6 # c3", "move 3"),
            ("1. f5", "move 1"),
            ("f5f5", "the square is taken"),
            ("f5\u{e9}\u{e9}", "move 2"),
            (&FIFTEEN[..64], "no mover"),
            (&format!("{FIFTEEN}; g7:+32"), "move 2"),
        ] {
            let message = format!("{:#}", read_othello(text).unwrap_err());
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
