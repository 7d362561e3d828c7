//! A position in the style of chess's FEN, as Edax writes it in PGN.

use anyhow::{Result, bail, ensure};

use crate::games::othello::{Color, Position};

/// The rows go from 8 to 1, with `p` for Black, `P` for White and digits for gaps. Then comes `b`
/// or `w`. A board string is read too.
pub fn read(fen: &str) -> Result<Position> {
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

pub fn write(position: Position) -> String {
    let cells = position.cells('p', 'P', '1');
    let rows: Vec<&str> = (0..8).rev().map(|row| &cells[row * 8..row * 8 + 8]).collect();
    let board = (2..=8)
        .rev()
        .fold(rows.join("/"), |text, gap| text.replace(&"1".repeat(gap), &gap.to_string()));
    format!("{board} {} - - 0 1", if position.mover == Color::Black { 'b' } else { 'w' })
}
