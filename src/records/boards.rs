//! Positions as text: a line of 64 cells with what follows it, as in OBF, or a diagram.

use anyhow::{Context, Result, ensure};

use super::moves::{self, without_comment};
use super::text_stream::TextStream;
use super::{Record, fen, require_size_8};
use crate::games::othello::{Color, History, Move, Position};

fn is_cell(glyph: char) -> bool {
    matches!(glyph.to_ascii_uppercase(), '-' | '.' | '_' | '*' | '@' | 'X' | 'O' | 'W' | 'B')
}

/// The cell that a Japanese diagram's glyph stands for, or the glyph itself.
fn plain(glyph: char) -> char {
    match glyph {
        '\u{25cf}' => 'X',
        '\u{25cb}' | '\u{25ef}' => 'O',
        '\u{30fb}' | '\u{b7}' => '-',
        other => other,
    }
}

/// Whether a line is meant as a board, be it a faulty one.
pub fn is_board(text: &str) -> bool {
    let text = ggs_board(text).map_or(text, |(_, board)| board);
    if moves::begins_with_move(text) {
        return false;
    }
    let board = text.split([';', '%', '#']).next().unwrap_or_default();
    // Moves or a note may follow the cells.
    let mut glyphs = 0;
    let mut cells = 0;
    for glyph in board.chars().filter(|glyph| !glyph.is_whitespace()).take(65) {
        glyphs += 1;
        cells += usize::from(is_cell(glyph) || matches!(glyph, '0'..='2'));
    }
    let is_mostly_cells = cells >= 24 && 4 * cells > 3 * glyphs;
    let first_word = || board.split_whitespace().next().unwrap_or_default();
    let is_rule = board.trim().chars().all(|glyph| board.trim_start().starts_with(glyph));
    (is_mostly_cells || is_fen(first_word())) && !is_rule
}

/// The size and the rest of a board as the GGS server shows it: `[8 CELLS MOVER]`. In GGF it has `BO`
/// before it, and people also leave out the brackets.
fn ggs_board(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let text = text.strip_prefix("BO").unwrap_or(text);
    let (size, rest) = text.strip_prefix('[').unwrap_or(text).split_once(' ')?;
    let is_size = size == "8" || (text.starts_with('[') && size.parse::<u8>().is_ok());
    is_size.then_some((size, rest))
}

fn is_fen(word: &str) -> bool {
    word.matches('/').count() == 7 && word.chars().all(|glyph| "pP/12345678".contains(glyph))
}

/// The side that `text` says is to move: `X`, `White to play`, `Black's turn`.
fn named_mover(text: &str) -> Option<Color> {
    let color = |word: &str| match word {
        "x" | "*" | "@" | "\u{25cf}" | "\u{9ed2}\u{756a}" => Some(Color::Black),
        "o" | "\u{25cb}" | "\u{767d}\u{756a}" => Some(Color::White),
        word => word.parse().ok(),
    };
    let text = text.to_lowercase().replace("'s ", " ");
    let is_separator = |c: char| c.is_whitespace() || ".,:;()".contains(c);
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    if let [word] = words[..] {
        return color(word);
    }
    (0..words.len()).find_map(|start| match words[start..] {
        [word, "to", "move" | "play", ..] => color(word),
        ["to", "move" | "play", word] | ["turn", word] | [word, "turn", ..] => color(word),
        _ => None,
    })
}

/// Takes the next line if it names the mover and has no item of its own.
fn mover_below(source: &mut TextStream) -> Option<Color> {
    source.take_line_if(|next| if is_board(next) { None } else { named_mover(next) })
}

/// The cells of a diagram's row, and the text beside them. The row may begin with its `number`.
fn row(text: &str, number: u32) -> Option<(String, String)> {
    let mut glyphs = text.trim_start().chars().map(plain).peekable();
    let is_labelled = glyphs.next_if(|glyph| glyph.to_digit(10) == Some(number)).is_some();
    let is_content = |glyph: &char| !glyph.is_whitespace() && *glyph != '|';
    let cells: String = glyphs.by_ref().filter(is_content).take(8).collect();
    if cells.len() != 8 || !cells.chars().all(is_cell) {
        return None;
    }
    let is_alone = glyphs.clone().all(|glyph| matches!(glyph, ' ' | '\t' | '|'));
    (is_labelled || number == 8 || is_alone).then(|| (cells, glyphs.collect()))
}

pub fn begins_diagram(text: &str) -> bool {
    row(text, 1).is_some()
}

/// Whether a line of text goes with a diagram: it names the columns or the mover.
pub fn is_caption(text: &str) -> bool {
    names_columns(text) || named_mover(text).is_some()
}

fn names_columns(text: &str) -> bool {
    let letters = text.chars().filter(|glyph| glyph.is_alphanumeric());
    letters.take(8).map(|glyph| glyph.to_ascii_lowercase()).eq('a'..='h')
}

/// Reads the board or the diagram that `line` begins. `above` are the lines of text before it, the
/// nearest first.
pub fn read<'a>(
    line: &str,
    above: impl Iterator<Item = &'a str>,
    source: &mut TextStream,
) -> Result<Record> {
    if begins_diagram(line) {
        read_diagram(line, above, source)
    } else {
        read_with_mover(line, source)
    }
}

/// A diagram's mover is named beside it, above it or below it.
fn read_diagram<'a>(
    line: &str,
    mut above: impl Iterator<Item = &'a str>,
    source: &mut TextStream,
) -> Result<Record> {
    let mut rows: Vec<(String, String)> = row(line, 1).into_iter().collect();
    while let Some(next) = source.take_line_if(|next| row(next, rows.len() as u32 + 1)) {
        rows.push(next);
        if rows.len() == 8 {
            break;
        }
    }
    let mut cells: String = rows.iter().map(|(cells, _)| cells.as_str()).collect();
    // Where Black is X, a star marks a legal move.
    if cells.contains('X') {
        cells = cells.replace('*', "-");
    }
    let last = rows.last().map_or("", |(_, beside)| beside);
    if let Ok(record) = read_line(&format!("{cells} {last}")) {
        return Ok(record);
    }
    let beside = rows.iter().find_map(|(_, beside)| named_mover(beside));
    if let Some(mover) = beside.or_else(|| above.find_map(named_mover)) {
        return read_line(&format!("{cells} {mover}"));
    }
    source.take_line_if(|next| names_columns(next).then_some(()));
    read_with_mover(&cells, source)
}

/// Reads a line with a board, whose mover may stand on the next.
fn read_with_mover(line: &str, source: &mut TextStream) -> Result<Record> {
    let alone = read_line(line);
    if alone.is_ok() || read_line(&format!("{line} X")).is_err() {
        return alone;
    }
    let completed = |next: &str| {
        if is_board(next) { None } else { read_line(&format!("{line} {next}")).ok() }
    };
    match mover_below(source) {
        Some(mover) => read_line(&format!("{line} {mover}")),
        None => source.take_line_if(completed).map_or(alone, Ok),
    }
}

/// `BOARD MOVER`, then perhaps moves, and after semicolons `G8:+18` for each known score.
pub fn read_line(line: &str) -> Result<Record> {
    let line = without_comment(line).trim().trim_matches('"');
    let line = match ggs_board(line) {
        Some((size, board)) => {
            require_size_8(size)?;
            &board.replacen(']', " ", 1)
        }
        None => line,
    };
    let (board, items) = line.split_once(';').unwrap_or((line, ""));
    let (start, beside) = leading_position(board)?;
    let mut record = Record::new(History::new(start));
    let items = [beside].into_iter().chain(items.split(';')).map(str::trim);
    for (index, item) in items.filter(|item| !item.is_empty()).enumerate() {
        let item = item.to_ascii_lowercase();
        // A square alone before a semicolon is a problem's best move.
        let is_game = index == 0
            && !item.contains([':', '='])
            && (moves::begins_with_two_moves(&item)
                || (item.parse::<Move>().is_ok() && !line.ends_with(';')));
        match item.strip_prefix("moves ").or(is_game.then_some(&item)) {
            Some(moves) => moves::play(&mut record, moves)?,
            None => record.answers.extend(read_answer(&item.replace('\u{2212}', "-"))?),
        }
    }
    Ok(record)
}

/// The position at the start of `text`, and the rest.
fn leading_position(text: &str) -> Result<(Position, &str)> {
    if text.split_whitespace().next().is_some_and(is_fen) {
        return Ok((fen::read(text).context("FEN")?, ""));
    }
    text.parse().map(|position| (position, "")).or_else(|cause: crate::Error| {
        // A board has at most 65 words.
        let gaps = text.match_indices(char::is_whitespace).take(200);
        let mut splits = gaps.map(|(gap, _)| text.split_at(gap));
        splits.find_map(|(board, rest)| Some((board.parse().ok()?, rest))).ok_or(cause.into())
    })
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
