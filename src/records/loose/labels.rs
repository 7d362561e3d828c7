//! Lines such as `Black: Ann Lake`, above a game or, as Othello Sensei saves them, below it.

use super::passage::TextLine;
use crate::records::fields::{Field, Fields};

/// The field that a line names, and its value. A line with the moves or the board is no label.
pub fn read(line: &str) -> Option<(Field, &str)> {
    let (name, value) = line.split_once([':', '\u{ff1a}'])?;
    let field = Field::named(name).filter(|field| !matches!(field, Field::Moves | Field::Start))?;
    // `Black: f5` is a move, and `Opening: f5d6` a game. Only a note may speak of moves.
    if field != Field::Notes && super::is_only_moves(value) {
        return None;
    }
    Some((field, value.trim()))
}

pub fn are_in(lines: &[TextLine]) -> bool {
    lines.iter().any(|line| read(&line.text).is_some())
}

pub fn add_to(fields: &mut Fields, lines: &[TextLine]) {
    for (field, value) in lines.iter().filter_map(|line| read(&line.text)) {
        let is_player = matches!(field, Field::Tag("Black" | "White"));
        if !(is_player && is_count(value)) {
            fields.add(field, value);
        }
    }
}

/// `Black: 33` and `Black: 33 discs` give no name.
fn is_count(value: &str) -> bool {
    let unit = value.trim_start_matches(|glyph: char| glyph.is_ascii_digit());
    let digits = value.len() - unit.len();
    let unit = unit.to_lowercase();
    let is_unit = ["disc", "disk", "stone", "point", "white"].iter().any(|it| unit.contains(it));
    (1..=2).contains(&digits)
        && (is_unit || !unit.contains(|glyph: char| glyph.is_ascii_alphabetic()))
}

/// How many of the lines between two games belong to the first. `had_labels_above` tells how that
/// one was labelled. Lines belong to the game that they touch, and if they touch both or neither,
/// they stand on the side that the first game's do.
pub fn count_below(between: &[TextLine], had_labels_above: bool) -> usize {
    let is_blank = |line: &TextLine| line.text.is_empty();
    match between.iter().position(is_blank) {
        Some(0) => {
            let last_blank = between.iter().rposition(is_blank).unwrap_or_default();
            let next_has_its_own = are_in(&between[last_blank..]);
            if had_labels_above && !next_has_its_own { 0 } else { last_blank }
        }
        Some(first_blank) => first_blank,
        None if had_labels_above => 0,
        None => between.len(),
    }
}
