//! Transcripts: text with nothing but moves, their numbers and punctuation.

use anyhow::{Result, anyhow};

use super::Record;
use super::text_stream::narrowed;
use crate::games::othello::Move;

#[derive(Debug, PartialEq)]
enum Token {
    /// A move's number, or a pair's.
    Number,
    Move(Move),
    /// Text that is neither, to the end of the line.
    Junk(String),
}

pub fn without_comment(line: &str) -> &str {
    line.split(['%', '#']).next().unwrap_or_default()
}

/// Japanese records put the colour before each move.
fn is_separator(character: char) -> bool {
    !character.is_ascii_alphanumeric()
        && (character.is_whitespace() || ".,:;)\"!?\u{2026}\u{9ed2}\u{767d}".contains(character))
}

/// The move at the start of `text`, and the rest.
pub fn leading_move(text: &str) -> Option<(Move, &str)> {
    if let [_, b'1'..=b'8', after @ ..] = text.as_bytes()
        && !after.first().is_some_and(u8::is_ascii_digit)
    {
        return Some((Move::named(&text[..2])?, &text[2..]));
    }
    let long_pass = ["pass", "pp", "\u{30d1}\u{30b9}"].iter().find_map(|word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some((Move::Pass, rest))
    });
    let (found, rest) = long_pass.or_else(|| {
        let (name, rest) = text.split_at_checked(2)?;
        Some((Move::named(name)?, rest))
    })?;
    // `a10` is a mistake, but `f52.` is f5 and the next number.
    let tail = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    (tail.len() == rest.len() || tail.starts_with('.')).then_some((found, rest))
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut rest = without_comment(text);
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_separator);
            if let Some((found, after)) = leading_move(rest) {
                rest = after;
                return Some(Token::Move(found));
            }
            let Some(after) = rest.strip_prefix('-') else { break };
            rest = after;
        }
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &rest[..rest.len() - after.len()];
        if (1..=3).contains(&digits.len()) {
            rest = after;
            return Some(Token::Number);
        }
        (!rest.is_empty()).then(|| Token::Junk(std::mem::take(&mut rest).to_lowercase()))
    })
}

/// Plays moves such as `f5d6`, `F5 D6` or `1. f5 d6 2. c3 pass`.
pub fn play(record: &mut Record, text: &str) -> Result<()> {
    tokens(text).try_for_each(|token| match token {
        Token::Number => Ok(()),
        Token::Move(found) => record.play(None, Ok(found)),
        Token::Junk(text) => record.play(None, Err(not_a_move(&text))),
    })
}

/// The error for the first word of `text`.
pub fn not_a_move(text: &str) -> anyhow::Error {
    let word = text.split_whitespace().next().unwrap_or_default();
    let quote = if is_letter_and_digit(word) { "" } else { "'" };
    anyhow!("{quote}{word:.8}{quote} is not a move (a1 to h8, or pass)")
}

fn is_letter_and_digit(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, digit] if letter.is_ascii_alphabetic() && digit.is_ascii_digit())
}

/// Whether `text`, after any number, begins with a pass or with a letter and a digit.
pub fn begins_like_a_square(text: &str) -> bool {
    let rest = text.trim_start_matches(|glyph: char| glyph.is_ascii_digit() || is_separator(glyph));
    leading_move(rest).is_some() || is_letter_and_digit(rest.get(..2).unwrap_or_default())
}

/// A game of nothing but these moves.
pub fn read(text: &str) -> Result<Record> {
    let mut record = Record::default();
    play(&mut record, text).map(|()| record)
}

/// Whether the first thing in `text`, numbers aside, is a square.
pub fn begins_with_move(text: &str) -> bool {
    let first = tokens(&narrowed(text)).find(|token| !matches!(token, Token::Number));
    matches!(first, Some(Token::Move(Move::Place(_))))
}

pub fn begins_with_two_moves(text: &str) -> bool {
    let first = tokens(text).filter(|token| !matches!(token, Token::Number)).take(2);
    first.filter(|token| matches!(token, Token::Move(_))).count() == 2
}
