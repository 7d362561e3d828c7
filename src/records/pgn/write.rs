//! Writes PGN, with passes as `--`.

use super::GLYPH_KEY;
use super::lexer::{QUOTES, is_tag};
use crate::games::othello::{Move, Position, Square};
use crate::records::{Node, Record, Tag, date, fen, tags};

/// The main line begins a new line of text after so many moves.
const PLIES_PER_LINE: usize = 12;
/// Notes make a line longer. Past so many bytes, the next move begins a new one.
const LINE_BYTES: usize = 72;
/// These are always written, and first.
const FIRST_TAGS: [&str; 5] = ["Event", "Date", "Black", "White", "Result"];

pub fn write(record: &Record) -> String {
    let tags = record.tags();
    let result = tags::find(&tags, "Result").unwrap_or("*");
    let mut text = String::with_capacity(512);
    for name in FIRST_TAGS {
        let value = tags::find(&tags, name).unwrap_or("?");
        match name {
            "Date" => write_tag(&mut text, name, &date::for_pgn(value)),
            "Result" => write_tag(&mut text, name, result),
            _ => write_tag(&mut text, name, value),
        }
    }
    for Tag { name, value } in tags.iter().filter(|tag| !FIRST_TAGS.contains(&tag.name.as_str())) {
        write_tag(&mut text, name, value);
    }
    let start = record.history.start();
    if start != Position::START {
        write_tag(&mut text, "FEN", &fen::write(start));
    }

    let root = record.root();
    let mut writer = Writer { line_start: text.len(), text, needs_number: true };
    writer.new_line();
    writer.write_notes(&root);
    writer.write_line(&root.children, start, 0, true);
    if let Some((_, Move::Pass)) = record.history.plies().last() {
        writer.write_move(None, "", record.history.plies().len() - 1, true);
    }
    let text = writer.text.strip_suffix('\n').unwrap_or(&writer.text);
    format!("{text}\n{result}\n")
}

fn write_tag(text: &mut String, name: &str, value: &str) {
    text.extend(["[", name, " \""]);
    for character in value.chars() {
        if character == '\\' || QUOTES.contains(&character) {
            text.push('\\');
        }
        text.push(if character == '\n' { ' ' } else { character });
    }
    text.push_str("\"]\n");
}

struct Writer {
    text: String,
    line_start: usize,
    /// The second move of a pair repeats the number, as `3...`, if something stands before it.
    needs_number: bool,
}

impl Writer {
    /// Writes the first of `choices`, the others as its variations, and then the rest of its line.
    /// `ply` counts the moves and passes before `position`.
    fn write_line(
        &mut self,
        choices: &[Node],
        mut position: Position,
        mut ply: usize,
        is_main: bool,
    ) {
        let Some((first, others)) = choices.split_first() else { return };
        let Some(played) = first.played else { return };
        if position.must_pass() {
            self.write_move(None, "", ply, is_main);
            position = position.after(Move::Pass);
            ply += 1;
        }
        self.write_move(played.square(), first.comment_before.trim(), ply, is_main);
        self.write_notes(first);
        for other in others {
            self.separate(true);
            self.text.push('(');
            self.needs_number = true;
            self.write_line(std::slice::from_ref(other), position, ply, false);
            self.text.push(')');
            self.needs_number = true;
        }
        self.write_line(&first.children, position.after(played), ply + 1, is_main);
    }

    /// A comment before the move stands after its number, where it cannot be the last move's.
    fn write_move(&mut self, square: Option<Square>, comment: &str, ply: usize, is_main: bool) {
        if is_main && ply.is_multiple_of(PLIES_PER_LINE) && !self.text.ends_with('\n') {
            self.new_line();
        }
        let begins_pair = ply.is_multiple_of(2);
        if begins_pair || self.needs_number || !comment.is_empty() {
            self.separate(true);
            self.text += &(ply / 2 + 1).to_string();
            self.text += if begins_pair { "." } else { "..." };
        }
        self.write_comment(comment);
        self.separate(false);
        self.text.extend(square.map_or(['-'; 2], Square::name));
        self.needs_number = false;
    }

    fn write_notes(&mut self, node: &Node) {
        self.text.extend(node.mark.map(|mark| mark.symbol()));
        for glyph in node.properties.iter().filter(|property| property.name == GLYPH_KEY) {
            if let Ok(number) = glyph.value.parse::<u8>() {
                self.separate(false);
                self.text += &format!("${number}");
            }
        }
        self.write_comment(node.comment.trim());
        self.write_comment(&node.review_in_file());
    }

    /// Braces have no escapes, so a comment that they cannot hold is written after semicolons.
    fn write_comment(&mut self, comment: &str) {
        if comment.is_empty() {
            return;
        }
        self.needs_number = true;
        self.separate(false);
        // A control character becomes a space, which can make a line look like a tag.
        let comment = &crate::text::tamed(comment);
        if comment.contains('}') || comment.lines().skip(1).any(is_tag) {
            for line in comment.lines() {
                self.text.extend(["; ", line]);
                self.new_line();
            }
        } else {
            self.text.extend(["{", comment, "}"]);
        }
    }

    /// Adds a space, or begins a new line if this one is long and `may_break`.
    fn separate(&mut self, may_break: bool) {
        if self.text.ends_with(['\n', '(', ' ']) {
            return;
        }
        if may_break && self.text.len() - self.line_start > LINE_BYTES {
            self.new_line();
        } else {
            self.text.push(' ');
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }
}
