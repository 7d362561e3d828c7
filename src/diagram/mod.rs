//! Boards as SVG for printing: black lines on white, with no style sheet and no script.

pub mod sheet;

use crate::games::othello::{Color, Position, Square, squares};
use crate::records::Record;
use crate::text;

/// The side of a square, in the units of the SVG.
const SQUARE: usize = 40;
/// The room around the board, which holds the letters and the numbers.
const MARGIN: usize = 24;
const BOARD: usize = 8 * SQUARE;
const WIDTH: usize = BOARD + 2 * MARGIN;
const DISC_RADIUS: usize = 17;
const CAPTION_LINE: usize = 20;
/// A line of the caption has room for so many letters. A Japanese character takes that of two.
const CAPTION_LETTERS: usize = 44;
/// What does not fit in so many lines is cut off.
const MAX_CAPTION_LINES: usize = 12;

pub struct Diagram {
    /// The discs without numbers.
    position: Position,
    /// The later moves, each with the colour that played it. They are numbered from 1.
    moves: Vec<(Square, Color)>,
    /// Paragraphs below the board.
    caption: Vec<String>,
}

impl Diagram {
    /// A board without a caption.
    pub fn new(position: Position) -> Self {
        Self { position, moves: Vec::new(), caption: Vec::new() }
    }

    /// A game as players write it down: each move's disc has its number, and is never flipped.
    pub fn of_game(record: &Record) -> Self {
        let plies = record.history.plies().iter();
        let moves = plies.filter_map(|(before, played)| Some((played.square()?, before.mover)));
        let mut caption = describe_game(record);
        caption.push(match record.ending() {
            Some(ending) => match ending.cause {
                Some(cause) => format!("{} ({})", ending.pgn_text(), cause.name()),
                None => ending.pgn_text(),
            },
            None => describe_turn(record.history.current()),
        });
        caption.push(record.study().root.comment);
        Self { position: record.history.start(), moves: moves.collect(), caption }
    }

    /// The position after so many moves of a game, with the comment on the last of them.
    pub fn after_move(record: &Record, number: usize) -> Option<Self> {
        let study = record.study();
        let main_line = study.root.main_line().count();
        let (node, position) = study.walk().take(main_line).nth(number)?;
        let mut caption = describe_game(record);
        let turn = describe_turn(position);
        caption.push(match node.played {
            Some(played) => {
                format!(
                    "After {number}. {played}{}: {turn}",
                    node.mark.map_or("", |it| it.symbol())
                )
            }
            None => turn,
        });
        caption.push(node.comment.clone());
        Some(Self { caption, ..Self::new(position) })
    }

    pub fn svg(&self) -> String {
        let caption = self.caption_lines();
        let height = WIDTH + CAPTION_LINE * caption.len();
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle">
<title>An Othello board</title>
<rect width="{WIDTH}" height="{height}" fill="white"/>
"#
        );
        svg += &grid();
        for square in squares(u64::MAX) {
            svg.extend(self.position.disc_on(square).map(|color| disc(square, color)));
        }
        for (number, &(square, color)) in (1..).zip(&self.moves) {
            let (x, y) = centre(square);
            let ink = fill(color.opponent());
            svg += &disc(square, color);
            svg += &format!(
                "<text x=\"{x}\" y=\"{}\" font-size=\"18\" fill=\"{ink}\">{number}</text>\n",
                y + 6
            );
        }
        for (index, line) in caption.iter().enumerate() {
            let y = WIDTH + CAPTION_LINE * index;
            svg += &format!("<text x=\"{}\" y=\"{y}\">{}</text>\n", WIDTH / 2, text::html(line));
        }
        svg + "</svg>"
    }

    fn caption_lines(&self) -> Vec<String> {
        let mut lines: Vec<String> =
            self.caption.iter().flat_map(|paragraph| wrap(paragraph)).collect();
        if lines.len() > MAX_CAPTION_LINES {
            lines.truncate(MAX_CAPTION_LINES);
            lines[MAX_CAPTION_LINES - 1] += " \u{2026}";
        }
        lines
    }
}

/// The players, and then the event with its date. Either is empty if it is unknown.
fn describe_game(record: &Record) -> Vec<String> {
    let mut players = Vec::new();
    for (name, color) in record.players.iter().zip([Color::Black, Color::White]) {
        if !name.is_empty() {
            players.push(format!("{name} ({color})"));
        }
    }
    let mut occasion = vec![record.event.as_str(), record.date.trim_end_matches(".??")];
    occasion.retain(|part| !part.is_empty());
    vec![players.join(" \u{2013} "), occasion.join(", ")]
}

fn describe_turn(position: Position) -> String {
    if position.board.is_over() {
        return "The game is over".to_owned();
    }
    format!("{} to move", position.past_pass().mover)
}

/// Breaks a paragraph into lines that fit below the board, between words where it has them.
fn wrap(paragraph: &str) -> Vec<String> {
    let width =
        |text: &str| text.chars().map(|glyph| 1 + usize::from(glyph >= '\u{2e80}')).sum::<usize>();
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + 1 + width(word) <= CAPTION_LETTERS => line.push(' '),
            _ => lines.push(String::new()),
        }
        for glyph in word.chars() {
            match lines.last_mut() {
                Some(line) if width(line) < CAPTION_LETTERS => line.push(glyph),
                _ => lines.push(glyph.into()),
            }
        }
    }
    lines
}

/// The lines, the four dots, and the names of the columns and the rows.
fn grid() -> String {
    let mut svg = format!(
        "<rect x=\"{MARGIN}\" y=\"{MARGIN}\" width=\"{BOARD}\" height=\"{BOARD}\" fill=\"none\" stroke=\"black\" stroke-width=\"2\"/>\n"
    );
    let edge = |index: usize| MARGIN + SQUARE * index;
    let lines = (1..8).map(edge).map(|at| format!("M{at} {MARGIN}v{BOARD}M{MARGIN} {at}h{BOARD}"));
    svg += &format!("<path d=\"{}\" stroke=\"black\"/>\n", lines.collect::<String>());
    for (x, y) in [(2, 2), (2, 6), (6, 2), (6, 6)] {
        svg += &format!("<circle cx=\"{}\" cy=\"{}\" r=\"3\"/>\n", edge(x), edge(y));
    }
    for (index, letter) in ('a'..='h').enumerate() {
        let middle = edge(index) + SQUARE / 2;
        svg += &format!("<text x=\"{middle}\" y=\"{}\">{letter}</text>\n", MARGIN - 8);
        svg += &format!("<text x=\"{}\" y=\"{}\">{}</text>\n", MARGIN / 2, middle + 5, index + 1);
    }
    svg
}

fn centre(square: Square) -> (usize, usize) {
    let middle = |index: usize| MARGIN + SQUARE * index + SQUARE / 2;
    (middle(square.column()), middle(square.row()))
}

fn fill(color: Color) -> &'static str {
    if color == Color::Black { "black" } else { "white" }
}

fn disc(square: Square, color: Color) -> String {
    let (x, y) = centre(square);
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"{DISC_RADIUS}\" fill=\"{}\" stroke=\"black\" stroke-width=\"1.5\"/>\n",
        fill(color)
    )
}
