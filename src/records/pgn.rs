//! Othello PGN: chess-style tags, then numbered moves.

use anyhow::{Context, Result, bail, ensure};

use super::ending::{Cause, Ending};
use super::properties::{MAX_NESTING, too_deep};
use super::source::{MAX_ITEM_CHARS, Source, narrow, narrowed, too_long};
use super::{Record, Unsupported, date, moves, require_size_8};
use crate::games::othello::{Color, History, Position, Square};

/// Reads from a game's first tag to its result, or to the next game's first tag.
pub fn read(source: &mut Source) -> Result<Record> {
    // Both parts are taken before either is judged, so that a fault costs only this game.
    let (tags, body) = (read_tags(source), read_moves(source));
    let (tags, body) = (tags?, body?);
    let tag = |name: &str| {
        let found = tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str()).filter(|&value| value != "?")
    };
    require_size_8(tag("Size").or(tag("BoardSize")).unwrap_or("8"))?;
    if tag("Variant").is_some_and(|variant| variant.to_ascii_lowercase().contains("anti")) {
        return Err(Unsupported("anti-Othello".into()).into());
    }
    let start = tag("FEN").map_or(Ok(Position::START), |fen| parse_fen(fen).context("FEN"))?;
    let text = |name| tag(name).unwrap_or_default().to_owned();
    let mut record = Record {
        players: [text("Black"), text("White")],
        event: text("Event"),
        date: text("Date"),
        ..Record::new(History::new(start))
    };
    let mut words: Vec<&str> =
        body.split_whitespace().filter(|word| !word.starts_with('$')).collect();
    let last_word = words.last().copied().filter(|word| is_result(word));
    words.retain(|word| !is_result(word));
    // Some programs pad a short game to thirty pairs with passes.
    let is_padding = |word: &str| word.chars().all(|c| matches!(c, '0'..='9' | '.' | '-'));
    let length = words.iter().rposition(|word| !is_padding(word)).map_or(0, |last| last + 1);
    for (index, word) in words.into_iter().enumerate() {
        if index < length || record.history.current().must_pass() {
            moves::play(&mut record, word)?;
        }
    }
    let cause = tag("Termination").and_then(Cause::named);
    record.state(
        tag("Result").or(last_word).and_then(read_ending).map(|ending| ending.through(cause)),
    );
    Ok(record)
}

/// Black's discs and White's, or their points.
fn read_ending(text: &str) -> Option<Ending> {
    let (black, white) = text.split_once('-')?;
    Some(match (black.trim(), white.trim()) {
        ("1", "0") => Ending::won_by(Color::Black),
        ("0", "1") => Ending::won_by(Color::White),
        ("1/2", "1/2") | ("\u{bd}", "\u{bd}") => Ending::by_margin(0),
        ("0", "0") => return None,
        (black, white) => {
            let discs = |text: &str| text.parse::<u8>().ok().map(i32::from);
            Ending::by_margin(discs(black)? - discs(white)?)
        }
    })
}

fn write_ending(ending: Ending) -> String {
    match ending.margin {
        Some(margin) => {
            // An odd margin, as after a resignation, leaves one square to nobody.
            let white = (64 - margin) / 2;
            format!("{}-{white}", white + margin)
        }
        None => if ending.winner == Some(Color::Black) { "1-0" } else { "0-1" }.into(),
    }
}

fn is_result(word: &str) -> bool {
    word == "*"
        || (word.contains('-')
            && word != "--"
            && word.chars().all(|c| "0123456789-/\u{bd}".contains(c)))
}

fn read_tags(source: &mut Source) -> Result<Vec<(String, String)>> {
    let (mut tags, mut length, mut unclosed) = (Vec::<(String, String)>::new(), 0, false);
    while source.peek().map(narrow) == Some('[') {
        source.next();
        let key = source.take_run(|c| !c.is_whitespace() && narrow(c) != ']' && narrow(c) != '"');
        // A game without moves ends where its first tag comes again.
        if tags.first().is_some_and(|(first, _)| *first == narrowed(&key)) {
            source.unread(&format!("[{key}"));
            break;
        }
        let (mut value, mut quoted) = (String::new(), false);
        loop {
            match source.next() {
                Some('\\') if quoted => value.extend(source.next()),
                Some('"' | '\u{201c}' | '\u{201d}' | '\u{ff02}') => quoted = !quoted,
                Some(']' | '\u{ff3d}') if !quoted => break,
                Some('\n') | None => {
                    unclosed = true;
                    break;
                }
                Some(_) if length + value.len() > MAX_ITEM_CHARS => source.fail(too_long()),
                Some(character) => value.push(character),
            }
        }
        length += key.len() + value.len() + 2;
        if length > MAX_ITEM_CHARS {
            source.fail(too_long());
        }
        tags.push((narrowed(&key).into_owned(), value.trim().to_owned()));
        source.take_run(char::is_whitespace);
    }
    ensure!(!unclosed, "a tag is not closed");
    Ok(tags)
}

/// The text of the moves, without comments and variations.
fn read_moves(source: &mut Source) -> Result<String> {
    let (mut text, mut nesting, mut length) = (String::new(), 0_usize, 0);
    let mut line_start = 0;
    while let Some(character) = source.next().map(narrow) {
        length += 1;
        match character {
            '[' => {
                source.unread("[");
                break;
            }
            '{' => {
                length += skip_comment(source)?;
                text.push(' ');
            }
            ';' | '%' | '#' => length += source.take_run(|c| c != '\n').len(),
            '(' => nesting += 1,
            ')' if nesting > 0 => nesting -= 1,
            '\n' if nesting == 0 => {
                if text[line_start..].split_whitespace().next_back().is_some_and(is_result) {
                    break;
                }
                text.push('\n');
                line_start = text.len();
            }
            _ if nesting == 0 => text.push(character),
            _ => {}
        }
        if length > MAX_ITEM_CHARS {
            source.fail(too_long());
        } else if nesting > MAX_NESTING {
            source.fail(too_deep());
        }
    }
    ensure!(nesting == 0, "a variation is not closed");
    Ok(text)
}

/// Gives the comment's length. One that is left open must not swallow the next game's tags.
fn skip_comment(source: &mut Source) -> Result<usize> {
    let mut length = 0;
    while let Some(character) = source.next().map(narrow) {
        length += 1;
        if character == '}' {
            return Ok(length);
        } else if length > MAX_ITEM_CHARS {
            source.fail(too_long());
        } else if character == '\n' && is_tag(&source.look_ahead(40)) {
            break;
        }
    }
    bail!("a comment is not closed")
}

/// Whether `text` begins like `[Event "`.
pub fn is_tag(text: &str) -> bool {
    let text = narrowed(text);
    let key = text.strip_prefix('[').filter(|key| key.starts_with(char::is_alphabetic));
    let after_key = key.map(|key| key.trim_start_matches(char::is_alphanumeric));
    after_key.is_some_and(|rest| rest.trim_start().starts_with(['"', '\u{201c}']))
}

/// Edax's form: rows from 8 to 1, `p` for Black, `P` for White, digits for gaps, then `b` or `w`.
/// A board string is read too.
pub fn parse_fen(fen: &str) -> Result<Position> {
    if fen.eq_ignore_ascii_case("startpos") {
        return Ok(Position::START);
    }
    if !fen.contains(['p', 'P', '8']) {
        return Ok(fen.parse()?);
    }
    let mut fields = fen.split_whitespace();
    let mut cells = String::new();
    for row in fields.next().unwrap_or_default().rsplit('/') {
        for glyph in row.chars() {
            match glyph {
                'p' => cells.push('X'),
                'P' => cells.push('O'),
                '1'..='8' => cells.extend(('1'..=glyph).map(|_| '-')),
                _ => bail!("'{glyph}' is not p, P or a digit"),
            }
        }
        ensure!(cells.len().is_multiple_of(8), "the row '{row:.20}' does not have 8 cells");
    }
    Ok(format!("{cells} {}", fields.next().unwrap_or_default()).parse()?)
}

fn write_fen(position: Position) -> String {
    let cells = position.cells('p', 'P', '1');
    let rows: Vec<&str> = (0..8).rev().map(|row| &cells[row * 8..row * 8 + 8]).collect();
    let board = (2..=8)
        .rev()
        .fold(rows.join("/"), |text, gap| text.replace(&"1".repeat(gap), &gap.to_string()));
    format!("{board} {} - - 0 1", if position.mover == Color::Black { 'b' } else { 'w' })
}

pub fn write(record: &Record) -> String {
    let result = record.ending().map_or("*".into(), write_ending);
    let termination = record.ending().and_then(|ending| ending.cause).map(|cause| match cause {
        Cause::Time => "time forfeit".to_owned(),
        other => other.name().to_owned(),
    });
    let date = date::for_pgn(&record.date);
    let [black, white] = &record.players;
    let fen = write_fen(record.history.start());
    let tags = [
        ("Event", &record.event),
        ("Date", &date),
        ("Black", black),
        ("White", white),
        ("Result", &result),
    ];
    let optional = [
        termination.as_ref().map(|cause| ("Termination", cause)),
        (!record.has_standard_start()).then_some(("FEN", &fen)),
    ];
    let mut text = String::new();
    for (key, value) in tags.into_iter().chain(optional.into_iter().flatten()) {
        let needs_escape = |c| "\\\"\u{201c}\u{201d}\u{ff02}".contains(c);
        let escape = |c: char| {
            needs_escape(c).then_some('\\').into_iter().chain([if c.is_control() {
                ' '
            } else {
                c
            }])
        };
        let value: String =
            if value.is_empty() { "?".into() } else { value.chars().flat_map(escape).collect() };
        text += &format!("[{key} \"{value}\"]\n");
    }
    for (index, pair) in record.history.plies().chunks(2).enumerate() {
        text += &format!("{}{}.", if index % 6 == 0 { "\n" } else { " " }, index + 1);
        for (_, played) in pair {
            text.push(' ');
            text.extend(played.square().map_or(['-'; 2], Square::name));
        }
    }
    format!("{text}\n{result}\n")
}
