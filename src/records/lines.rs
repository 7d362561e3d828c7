//! Formats with one item a line: transcripts, board strings and OBF problems.

use anyhow::{Context, Result, anyhow};

use super::Record;
use super::source::{Source, narrowed};
use crate::games::othello::{History, Move, Position};

#[derive(Debug, PartialEq)]
enum Token {
    /// A move's number, or a pair's.
    Number(u32),
    Move(Move),
    /// Text that is neither, to the end of the line.
    Junk(String),
}

fn tokens(text: &str) -> Vec<Token> {
    let is_separator = |c: char| c.is_whitespace() || ".,:;)\"!?\u{2026}".contains(c);
    let lowered = text.split(['%', '#']).next().unwrap_or_default().to_ascii_lowercase();
    let (mut rest, mut tokens) = (lowered.trim_start_matches(is_separator), Vec::new());
    while !rest.is_empty() {
        let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let length = if rest.starts_with("pass") { 4 } else { 2 };
        // `a10` is a mistake, but `f52.` is f5 and the next number.
        let runs_on = |after: &str| {
            let tail = after.trim_start_matches(|c: char| c.is_ascii_digit());
            tail.len() < after.len() && !tail.starts_with('.')
        };
        let (token, length) =
            match rest.split_at_checked(length).map(|(m, after)| (m.parse(), after)) {
                Some((Ok(found), after)) if !runs_on(after) => (Token::Move(found), length),
                _ if (1..=3).contains(&digits) => {
                    (Token::Number(rest[..digits].parse().unwrap_or(0)), digits)
                }
                _ if rest.starts_with('-') => {
                    rest = rest[1..].trim_start_matches(is_separator);
                    continue;
                }
                _ => (Token::Junk(rest.to_owned()), rest.len()),
            };
        tokens.push(token);
        rest = rest[length..].trim_start_matches(is_separator);
    }
    tokens
}

/// Plays moves such as `f5d6`, `F5 D6` or `1. f5 d6 2. c3 pass`.
pub fn play_moves(record: &mut Record, text: &str) -> Result<()> {
    tokens(text).into_iter().try_for_each(|token| match token {
        Token::Number(_) => Ok(()),
        Token::Move(found) => record.play(None, Ok(found)),
        Token::Junk(text) => {
            let word = text.split_whitespace().next().unwrap_or_default();
            record.play(None, Err(anyhow!("'{word:.8}' is not a move (a1 to h8, or pass)")))
        }
    })
}

/// Whether the first thing in `text`, numbers aside, is a square.
pub fn begins_with_move(text: &str) -> bool {
    let first =
        tokens(&narrowed(text)).into_iter().find(|token| !matches!(token, Token::Number(_)));
    matches!(first, Some(Token::Move(Move::Place(_))))
}

/// Whether a line is meant as a board, be it a faulty one.
fn is_board(text: &str) -> bool {
    let board = text.split([';', '%', '#']).next().unwrap_or_default();
    let cells = board.chars().filter(|&c| "-._*@XOWBxowb012".contains(c)).count();
    let glyphs = board.chars().filter(|c| !c.is_whitespace()).count();
    cells >= 24 && 2 * cells > glyphs && !begins_with_move(board)
}

/// Whether a line is prose: not a board, and not a row of squares with a fault at its start.
pub fn is_title(text: &str) -> bool {
    let is_square = |pair: &&[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
    !is_board(text)
        && !begins_with_move(text)
        && text.as_bytes().windows(2).filter(is_square).count() < 3
}

/// Reads the item that `line` begins. Only a numbered list of moves goes on in `source`.
pub fn read(mut line: String, source: &mut Source) -> Result<Record> {
    if is_board(&line) {
        return read_board(&line);
    }
    while let Some(expected) = next_number(&line) {
        let gap = source.take_run(char::is_whitespace);
        let next = source.take_run(|character| character != '\n');
        if tokens(&narrowed(&next)).first() != Some(&Token::Number(expected)) {
            source.unread(&(gap + &next));
            break;
        }
        line = format!("{line} {}", narrowed(&next));
    }
    let mut record = Record::default();
    play_moves(&mut record, &line)?;
    if record.history.plies().is_empty() {
        return Err(anyhow!("'{line:.40}' is not a game or a position"));
    }
    Ok(record)
}

/// The number that would continue `text`, if that numbers its moves or pairs from 1.
fn next_number(text: &str) -> Option<u32> {
    let tokens = tokens(text);
    let mut numbers =
        tokens.iter().filter_map(|t| if let Token::Number(n) = t { Some(*n) } else { None });
    let count = numbers.clone().count();
    // A number before a whole game counts games.
    let counts_moves = tokens.first() == Some(&Token::Number(1)) && tokens.len() <= 3 * count;
    numbers.next_back().filter(|_| counts_moves && count < 200).map(|last| last + 1)
}

/// `BOARD MOVER`, and then after semicolons `G8:+18` for each known score, or `moves f5d6`.
fn read_board(line: &str) -> Result<Record> {
    let line = line.split(['%', '#']).next().unwrap_or_default().trim().trim_matches('"');
    let mut items = line.split(';').map(str::trim);
    let start: Position = items.next().unwrap_or_default().parse()?;
    let mut record = Record::new(History::new(start));
    for item in items.map(str::to_ascii_lowercase) {
        if let Some(moves) = item.strip_prefix("moves ") {
            play_moves(&mut record, moves)?;
        } else if let Some((name, score)) = item.split_once(':')
            && let Ok(answer) = name.trim().parse::<Move>()
            // Edax ends some lines with `--:-127`.
            && score.trim() != "-127"
        {
            let margin = score
                .trim()
                .replace('\u{2212}', "-")
                .parse()
                .ok()
                .filter(|n: &i32| (-64..=64).contains(n));
            let margin =
                margin.with_context(|| format!("'{score:.20}' is not a score for {answer}"))?;
            record.answers.push((answer, margin));
        }
    }
    Ok(record)
}

pub fn write_obf(record: &Record) -> String {
    let answers = record
        .answers
        .iter()
        .map(|(answer, margin)| format!(" {}:{margin:+};", answer.two_capitals()));
    format!("{};{}", record.history.current(), answers.collect::<String>())
}
