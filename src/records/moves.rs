//! Moves as text: plain transcripts, and the run of moves in a line that has other things too.

use anyhow::{Result, anyhow};

use super::Record;
use super::source::narrowed;
use crate::games::othello::{Move, Position};

/// So many separate squares in a line are a game, whatever stands between them.
const SCATTERED_SQUARES: usize = 4;
/// A word between two moves is a label, and no faulty move, if the line has it this often.
const LABEL_COUNT: usize = 3;

#[derive(Debug, PartialEq)]
enum Token {
    /// A move's number, or a pair's.
    Number(u32),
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
            return digits.parse().ok().map(Token::Number);
        }
        (!rest.is_empty()).then(|| Token::Junk(std::mem::take(&mut rest).to_lowercase()))
    })
}

/// Plays moves such as `f5d6`, `F5 D6` or `1. f5 d6 2. c3 pass`.
pub fn play(record: &mut Record, text: &str) -> Result<()> {
    tokens(text).try_for_each(|token| match token {
        Token::Number(_) => Ok(()),
        Token::Move(found) => record.play(None, Ok(found)),
        Token::Junk(text) => record.play(None, Err(not_a_move(&text))),
    })
}

/// The error for the first word of `text`.
pub fn not_a_move(text: &str) -> anyhow::Error {
    let word = text.split_whitespace().next().unwrap_or_default();
    anyhow!("'{word:.8}' is not a move (a1 to h8, or pass)")
}

/// Whether `text`, after any number, begins with a pass or with a letter and a digit.
pub fn begins_like_a_square(text: &str) -> bool {
    let rest = text.trim_start_matches(|glyph: char| glyph.is_ascii_digit() || is_separator(glyph));
    leading_move(rest).is_some() || leading_squares(rest.as_bytes()) > 0
}

/// A game of nothing but these moves.
pub fn read(text: &str) -> Result<Record> {
    let mut record = Record::default();
    play(&mut record, text).map(|()| record)
}

/// Whether the first thing in `text`, numbers aside, is a square.
pub fn begins_with_move(text: &str) -> bool {
    let first = tokens(&narrowed(text)).find(|token| !matches!(token, Token::Number(_)));
    matches!(first, Some(Token::Move(Move::Place(_))))
}

pub fn has_move(text: &str) -> bool {
    tokens(text).any(|token| matches!(token, Token::Move(_)))
}

pub fn begins_with_two_moves(text: &str) -> bool {
    let first = tokens(text).filter(|token| !matches!(token, Token::Number(_))).take(2);
    first.filter(|token| matches!(token, Token::Move(_))).count() == 2
}

pub fn first_number(text: &str) -> Option<u32> {
    if let Token::Number(number) = tokens(text).next()? { Some(number) } else { None }
}

/// The last number in `text`, if that numbers its moves or pairs from 1.
pub fn last_number(text: &str) -> Option<u32> {
    first_number(text).filter(|&first| first == 1)?;
    let number = |token| if let Token::Number(number) = token { Some(number) } else { None };
    let numbers: Vec<u32> = tokens(text).filter_map(number).collect();
    // A number before a whole game counts games.
    let counts_moves = tokens(text).count() <= 3 * numbers.len();
    numbers.last().copied().filter(|_| counts_moves && numbers.len() < 200)
}

/// The words of `text` that are not numbers.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// How many pairs of a letter and a digit `word` begins with: squares, be they faulty ones.
fn leading_squares(word: &[u8]) -> usize {
    let is_square = |pair: &&[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
    word.chunks_exact(2).take_while(is_square).count()
}

fn is_moves(word: &str) -> bool {
    tokens(word).all(|token| matches!(token, Token::Move(_)))
}

/// Whether a line has what is meant as a game, be it a faulty one.
pub fn is_game(text: &str) -> bool {
    let glyphs = || text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    begins_with_move(text)
        || glyphs().windows(4).any(|four| leading_squares(four) == 2)
        || words(text).filter(|word| is_moves(word)).count() >= SCATTERED_SQUARES
}

/// The game among a line's other words, such as names, scores or the keys of JSON. Whatever could
/// be one of its moves, mistyped, is an error. `None` if no game begins anywhere.
pub fn find(text: &str) -> Option<Result<Record>> {
    let words: Vec<&str> = words(text).collect();
    let squares =
        |index: usize| words.get(index).map_or(0, |word| leading_squares(word.as_bytes()));
    let opens = |word: &str| Move::named(word).is_some_and(|m| Position::START.play(m).is_ok());
    let begins = |index: usize| {
        squares(index) > 1 || (squares(index) == 1 && squares(index + 1) > 0) || opens(words[index])
    };
    let first = (0..words.len()).find(|&index| begins(index))?;
    let run = &words[first..];
    let is_label = |word: &str| {
        let count = run.iter().filter(|&&other| other == word).take(LABEL_COUNT).count();
        count == LABEL_COUNT && !is_moves(word)
    };
    let length = run.iter().rposition(|word| is_moves(word)).map_or(1, |last| last + 1);

    let mut record = Record::default();
    for (index, &word) in run.iter().enumerate() {
        let could_be_move =
            word.chars().count() <= 2 || word.contains(|c: char| c.is_ascii_digit());
        let is_over = record.history.current().board.is_over();
        if index >= length && (is_over || !could_be_move || is_label(word)) {
            break;
        }
        if !is_label(word)
            && let Err(cause) = play(&mut record, word)
        {
            return Some(Err(cause));
        }
    }
    Some(Ok(record))
}
