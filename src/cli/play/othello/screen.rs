//! The board in a terminal.

use crate::games::othello::{Color, History, Square, names, squares};

const FELT: &str = "\x1b[48;5;28m";
const LAST_MOVE: &str = "\x1b[48;5;136m";
const RESET: &str = "\x1b[0m";

pub struct Screen {
    pub coloured: bool,
}

impl Screen {
    pub fn disc(&self, color: Color) -> String {
        if self.coloured { self.cell(FELT, Some(color), false) } else { color.glyph().to_string() }
    }

    /// Legal moves are marked, and so is the last move.
    pub fn board(&self, game: &History) -> String {
        let position = game.current();
        let last = game.plies().iter().rev().find_map(|(_, played)| played.square());
        let cell = |square: Square| {
            let (disc, legal) =
                (position.disc_on(square), position.board.moves() & square.bit() != 0);
            let glyph = disc.map_or(if legal { '*' } else { '.' }, Color::glyph);
            match (self.coloured, Some(square) == last) {
                (true, is_last) => self.cell(if is_last { LAST_MOVE } else { FELT }, disc, legal),
                (false, true) => format!("({glyph})"),
                (false, false) => format!(" {glyph} "),
            }
        };
        let mut text = String::from("\n    a  b  c  d  e  f  g  h\n");
        for row in 0..8 {
            text += &format!(
                " {} {}",
                row + 1,
                squares(0xff << (8 * row)).map(cell).collect::<String>()
            );
            if let Some(color) =
                [(3, Color::Black), (4, Color::White)].iter().find(|at| at.0 == row).map(|at| at.1)
            {
                text += &format!(
                    "   {} {color} {:2}",
                    self.disc(color),
                    position.discs(color).count_ones()
                );
            }
            text.extend(names::of_game(game).filter(|_| row == 1).map(|name| format!("   {name}")));
            text.push('\n');
        }
        text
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
