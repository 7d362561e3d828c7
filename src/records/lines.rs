//! Formats with one item a line: transcripts, board strings and OBF problems.

use anyhow::{Result, anyhow, ensure};

use super::Record;
use super::source::{MAX_ITEM_CHARS, Source, narrowed, too_long};
use crate::games::othello::{History, Move, Position};

const CELLS: &str = "-._*@XOWBxowb";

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
    let lowered = without_comment(text).to_ascii_lowercase();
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
    let cells = board.chars().filter(|&c| CELLS.contains(c) || "012".contains(c)).count();
    let glyphs = board.chars().filter(|c| !c.is_whitespace()).count();
    cells >= 24 && 2 * cells > glyphs && !begins_with_move(board)
}

/// Whether a line is prose: not a board, and without two squares in a row, be they faulty ones.
pub fn is_title(text: &str) -> bool {
    let glyphs: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let is_square = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
    let has_moves = glyphs.windows(4).any(|four| four.chunks(2).all(is_square));
    !(is_board(text) || is_row(text) || begins_with_move(text) || has_moves)
}

/// Whether a line is one row of a board that is written as a diagram.
fn is_row(text: &str) -> bool {
    let glyphs = || text.chars().filter(|c| !c.is_whitespace());
    glyphs().count() == 8 && glyphs().all(|glyph| CELLS.contains(glyph))
}

/// Reads the item that `line` begins. Only a diagram or a numbered list goes on in `source`.
pub fn read(mut line: String, source: &mut Source) -> Result<Record> {
    if is_row(&line) {
        for _ in 1..7 {
            extend(&mut line, source, |_, next| is_row(next));
        }
        // The mover follows the last row, on its line or on the next.
        let completes = |so_far: &str, next: &str| read_board(&format!("{so_far} {next}")).is_ok();
        if !extend(&mut line, source, completes) {
            extend(&mut line, source, |_, next| is_row(next));
            extend(&mut line, source, completes);
        }
        return read_board(&line);
    }
    if is_board(&line) {
        return read_board(&line);
    }
    while last_number(&line).is_some() && extend(&mut line, source, continues_list) {
        if line.len() > MAX_ITEM_CHARS {
            source.fail(too_long());
            return Err(too_long());
        }
    }
    let record = read_moves(&line)?;
    ensure!(!record.history.plies().is_empty(), "'{line:.40}' is not a game or a position");
    Ok(record)
}

fn read_moves(text: &str) -> Result<Record> {
    let mut record = Record::default();
    play_moves(&mut record, text).map(|()| record)
}

/// Adds the next line that is not blank to `text`, if it `belongs` there.
fn extend(text: &mut String, source: &mut Source, belongs: impl Fn(&str, &str) -> bool) -> bool {
    let gap = source.take_run(char::is_whitespace);
    let next = source.take_run(|character| character != '\n');
    let taken = belongs(without_comment(text), &narrowed(&next));
    if taken {
        *text = format!("{} {}", without_comment(text), narrowed(&next));
    } else {
        source.unread(&(gap + &next));
    }
    taken
}

fn without_comment(line: &str) -> &str {
    line.split(['%', '#']).next().unwrap_or_default()
}

/// The last number in `text`, if that numbers its moves or pairs from 1.
fn last_number(text: &str) -> Option<u32> {
    let tokens = tokens(text);
    let number =
        |token: &Token| if let Token::Number(number) = *token { Some(number) } else { None };
    let numbers: Vec<u32> = tokens.iter().filter_map(number).collect();
    // A number before a whole game counts games.
    let counts_moves =
        tokens.first() == Some(&Token::Number(1)) && tokens.len() <= 3 * numbers.len();
    numbers.last().copied().filter(|_| counts_moves && numbers.len() < 200)
}

/// Whether `next` has the following moves of the numbered list `text`, and is no game of its own.
fn continues_list(text: &str, next: &str) -> bool {
    let follows = match (last_number(text), tokens(next).first()) {
        (Some(last), Some(&Token::Number(number))) => number == last || number == last + 1,
        _ => false,
    };
    follows && (read_moves(next).is_err() || read_moves(&format!("{text} {next}")).is_ok())
}

/// `BOARD MOVER`, and then after semicolons `G8:+18` for each known score, or `moves f5d6`.
fn read_board(line: &str) -> Result<Record> {
    let line = without_comment(line).trim().trim_matches('"');
    let mut items = line.split(';').map(str::trim);
    let start: Position = items.next().unwrap_or_default().parse()?;
    let mut record = Record::new(History::new(start));
    for item in items.map(str::to_ascii_lowercase) {
        if let Some(moves) = item.strip_prefix("moves ") {
            play_moves(&mut record, moves)?;
        } else {
            record.answers.extend(read_answer(&item.replace('\u{2212}', "-"))?);
        }
    }
    Ok(record)
}

/// `g8:+18`, also with `=` or a space, or a margin alone. `None` for a note.
fn read_answer(item: &str) -> Result<Option<(Option<Move>, i32)>> {
    let margin = |text: &str| text.trim().parse().ok().filter(|n: &i32| (-64..=64).contains(n));
    if let Some(margin) = margin(item) {
        return Ok(Some((None, margin)));
    }
    if let Some((name, rest)) = item.split_once([':', '=', ' ', '\t'])
        && let Ok(answer) = name.parse::<Move>()
    {
        let score = rest.trim_start_matches([':', '=', ' ', '\t']);
        match margin(score) {
            Some(margin) => return Ok(Some((Some(answer), margin))),
            // Edax ends some lines with `--:-127`.
            None if score == "-127" => return Ok(None),
            None => {
                ensure!(!item.contains([':', '=']), "'{score:.20}' is not a score for {answer}")
            }
        }
    }
    let is_signed = |word: &str| {
        word.starts_with(['+', '-']) && word[1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let mut words = item.split(|c: char| c.is_whitespace() || ":=([,".contains(c));
    let has_score = words.any(is_signed) || item.get(2..).is_some_and(is_signed);
    ensure!(
        !has_score,
        "'{item:.40}' seems to hold a score; write it as G8:+18, or after % as a comment"
    );
    Ok(None)
}

pub fn write_obf(record: &Record) -> String {
    let answers = record.answers.iter().map(|(answer, margin)| match answer {
        Some(answer) => format!(" {}:{margin:+};", answer.two_capitals()),
        None => format!(" {margin:+};"),
    });
    format!("{};{}", record.history.current(), answers.collect::<String>())
}
