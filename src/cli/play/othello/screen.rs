//! The board in a terminal.

use crate::games::othello::{Color, History, Position, Square, names, squares};

const BACKGROUND: &str = "\x1b[48;5;28m";
const LAST_MOVE: &str = "\x1b[48;5;136m";
const RESET: &str = "\x1b[0m";

pub struct Screen {
    pub coloured: bool,
}

impl Screen {
    pub fn disc(&self, color: Color) -> String {
        if self.coloured {
            self.cell(BACKGROUND, Some(color), false)
        } else {
            color.glyph().to_string()
        }
    }

    /// Legal moves are marked, and so is the last move.
    pub fn board(&self, game: &History) -> String {
        let position = game.current();
        let last = game.plies().iter().rev().find_map(|(_, played)| played.square());
        let count = |color| {
            format!("   {} {color} {:2}", self.disc(color), position.discs(color).count_ones())
        };
        let mut text = String::from("\n    a  b  c  d  e  f  g  h\n");
        for row in 0..8 {
            let cell = |square| self.square(position, square, Some(square) == last);
            let cells: String = squares(0xff << (8 * row)).map(cell).collect();
            let beside = match row {
                1 => names::of_game(game).map(|name| format!("   {name}")).unwrap_or_default(),
                3 => count(Color::Black),
                4 => count(Color::White),
                _ => String::new(),
            };
            text += &format!(" {} {cells}{beside}\n", row + 1);
        }
        text
    }

    fn square(&self, position: Position, square: Square, is_last_move: bool) -> String {
        let disc = position.disc_on(square);
        let legal = position.board.moves() & square.bit() != 0;
        if self.coloured {
            return self.cell(if is_last_move { LAST_MOVE } else { BACKGROUND }, disc, legal);
        }
        let glyph = disc.map_or(if legal { '*' } else { '.' }, Color::glyph);
        if is_last_move { format!("({glyph})") } else { format!(" {glyph} ") }
    }

    fn cell(&self, ground: &str, disc: Option<Color>, legal: bool) -> String {
        let (ink, mark) = match disc {
            Some(Color::Black) => (16, '\u{25cf}'),
            Some(Color::White) => (231, '\u{25cf}'),
            None if legal => (226, '*'),
            None => (22, '\u{b7}'),
        };
        format!("{ground}\x1b[38;5;{ink}m {mark} {RESET}")
    }
}
