//! Writes Quarry's dialect, which follows the SGF standard, with passes as `B[]`.

use super::{MARKS, OTHER_TAG_KEY, TAG_KEYS, is_free_key, is_node_key};
use crate::games::othello::{Board, Color, Move, Position, Square, squares};
use crate::records::ending::Ending;
use crate::records::study::append_line;
use crate::records::{Node, Record, Tag, date};

const CENTRE: u64 = Board::START.own | Board::START.other;

pub fn write(record: &Record) -> String {
    let mut text = String::from("(;GM[2]FF[4]CA[UTF-8]SZ[8]");
    write_properties(&mut text, &game_properties(record));
    let start = record.history.start();
    if start != Position::START {
        write_start(&mut text, start);
    }
    let root = record.root();
    write_notes(&mut text, &root);
    write_children(&mut text, &root, start);
    if let Some((before, Move::Pass)) = record.history.plies().last()
        && !text.ends_with(')')
    {
        write_move(&mut text, before.mover, None);
    }
    text + ")"
}

/// The tags under SGF's keys.
fn game_properties(record: &Record) -> Vec<Tag> {
    let [black, white] = &record.players;
    let ending = record.ending();
    let mut properties = vec![
        Tag::new("PB", black),
        Tag::new("PW", white),
        Tag::new("EV", &record.event),
        Tag::new("DT", &date::for_sgf(&record.date)),
        Tag::new("RE", &ending.map(Ending::text).unwrap_or_default()),
    ];
    properties.retain(|property| !property.value.is_empty());

    // `RE` has room for the margin or the cause, and for no cause of a draw.
    let has_both = ending.is_some_and(|it| it.cause.is_some() && it.margin.is_some());
    let is_draw = ending.is_some_and(|it| it.winner.is_none());
    for tag in record.tags() {
        let is_written = match tag.name.as_str() {
            "Black" | "White" | "Event" | "Date" => true,
            "Result" => !has_both || is_draw,
            "Termination" => !is_draw && !record.other_tags.contains(&tag),
            _ => false,
        };
        if is_written {
            continue;
        }
        properties.push(match TAG_KEYS.iter().find(|(_, name)| *name == tag.name) {
            Some((key, _)) => Tag::new(key, &tag.value),
            None if is_free_key(&tag.name) && !is_node_key(&tag.name) => tag,
            None => Tag::new(OTHER_TAG_KEY, &format!("{}:{}", tag.name, tag.value)),
        });
    }
    // A node may have each key only once, so the values of this one must stand together.
    properties.sort_by_key(|property| property.name == OTHER_TAG_KEY);
    properties
}

fn write_start(text: &mut String, start: Position) {
    let empty_centre = start.board.empty() & CENTRE;
    let black = start.discs(Color::Black);
    let white = start.discs(Color::White);
    for (key, set) in [("AB", black), ("AW", white), ("AE", empty_centre)] {
        if set != 0 {
            text.push_str(key);
            squares(set).for_each(|square| write_square(text, Some(square)));
        }
    }
    *text += &format!("PL[{:.1}]", start.mover);
}

/// Writes all that follows `node`, whose position is `position`.
fn write_children(text: &mut String, node: &Node, mut position: Position) {
    if !node.children.is_empty() && position.must_pass() {
        write_move(text, position.mover, None);
        position = position.after(Move::Pass);
    }
    let has_variations = node.children.len() > 1;
    for child in &node.children {
        let Some(played) = child.played else { continue };
        if has_variations {
            text.push_str("\n(");
        }
        if !child.comment_before.trim().is_empty() {
            text.push_str(";C");
            write_value(text, child.comment_before.trim());
        }
        write_move(text, position.mover, played.square());
        write_notes(text, child);
        write_children(text, child, position.after(played));
        if has_variations {
            text.push(')');
        }
    }
}

fn write_move(text: &mut String, mover: Color, square: Option<Square>) {
    text.push_str(if mover == Color::Black { ";B" } else { ";W" });
    write_square(text, square);
}

fn write_square(text: &mut String, square: Option<Square>) {
    text.push('[');
    if let Some(square) = square {
        text.extend([square.column(), square.row()].map(|index| char::from(b'a' + index as u8)));
    }
    text.push(']');
}

fn write_notes(text: &mut String, node: &Node) {
    if let Some((_, key, value)) = MARKS.iter().find(|(mark, ..)| Some(*mark) == node.mark) {
        *text += &format!("{key}[{value}]");
    }
    write_properties(text, &node.properties);
    let mut comment = node.comment.trim().to_owned();
    append_line(&mut comment, &node.review_in_file());
    if !comment.is_empty() {
        text.push('C');
        write_value(text, &comment);
    }
}

/// Neighbours with one key are written as one property with several values.
fn write_properties(text: &mut String, properties: &[Tag]) {
    for group in properties.chunk_by(|a, b| a.name == b.name) {
        text.push_str(&group[0].name);
        group.iter().for_each(|property| write_value(text, &property.value));
    }
}

fn write_value(text: &mut String, value: &str) {
    text.push('[');
    for character in value.chars() {
        if matches!(character, '\\' | ']') {
            text.push('\\');
        }
        text.push(character);
    }
    text.push(']');
}
