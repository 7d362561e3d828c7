//! A board with colours, checked moves on it, and its text.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};

use super::{Board, Move, Square, squares};
use crate::Error;

/// A player of Othello.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Color {
    /// The other one.
    pub fn opponent(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// Turns this side's value into Black's, or Black's into this side's.
    pub(crate) fn sign(self) -> i32 {
        match self {
            Self::Black => 1,
            Self::White => -1,
        }
    }

    /// Black's margin as GTP and SGF write it: `B+12`, `W+2` or `0`.
    pub(crate) fn result_text(margin: i32) -> String {
        match margin {
            1.. => format!("B+{margin}"),
            0 => "0".to_owned(),
            _ => format!("W+{}", -margin),
        }
    }

    pub(crate) fn glyph(self) -> char {
        match self {
            Self::Black => 'X',
            Self::White => 'O',
        }
    }

    fn from_glyph(glyph: char) -> Option<Self> {
        match glyph {
            'X' | 'x' | '*' | 'B' | 'b' | '@' => Some(Self::Black),
            'O' | 'o' | 'W' | 'w' => Some(Self::White),
            _ => None,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "b" | "black" => Ok(Self::Black),
            "w" | "white" => Ok(Self::White),
            _ => Err(Error::BadPosition(format!("'{text:.20}' is not a colour (black or white)"))),
        }
    }
}

/// A position of Othello. It never changes: a move gives another.
///
/// ```
/// use reluca::{Color, Position};
///
/// let position = Position::START.play("f5".parse()?)?;
/// assert_eq!(position.mover(), Color::White);
/// assert_eq!(position.legal_moves().len(), 3);
/// assert_eq!(position.to_string().parse::<Position>()?, position);
/// # Ok::<(), reluca::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) mover: Color,
}

impl Position {
    /// The four discs in the centre, with Black to move.
    pub const START: Self = Self { board: Board::START, mover: Color::Black };

    /// The two sets must not overlap.
    pub(crate) fn new(black: u64, white: u64, mover: Color) -> Self {
        let board = Board { own: black, other: white };
        Self { board: if mover == Color::Black { board } else { board.after_pass() }, mover }
    }

    /// The side to move, even if it must pass.
    pub fn mover(self) -> Color {
        self.mover
    }

    /// A bit for each disc of `color`. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
    pub fn discs(self, color: Color) -> u64 {
        if color == self.mover { self.board.own } else { self.board.other }
    }

    pub(crate) fn disc_on(self, square: Square) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&c| self.discs(c) & square.bit() != 0)
    }

    /// One character for each square, from a1 to h8.
    pub(crate) fn cells(self, black: char, white: char, empty: char) -> String {
        let cell = |square| match self.disc_on(square) {
            Some(Color::Black) => black,
            Some(Color::White) => white,
            None => empty,
        };
        squares(u64::MAX).map(cell).collect()
    }

    /// The rows from 1 to 8, each like `. . . O X . . .`.
    pub(crate) fn rows(self) -> impl DoubleEndedIterator<Item = String> {
        let cells: Vec<String> = self.cells('X', 'O', '.').chars().map(String::from).collect();
        (0..8).map(move |row| cells[8 * row..][..8].join(" "))
    }

    /// The mover and the board in plain text, with the names of the rows and columns.
    pub(crate) fn diagram(self) -> String {
        let rows = self.rows().zip(1..).map(|(cells, number)| format!("\n{number} {cells}"));
        format!("{} to move\n  A B C D E F G H{}", self.mover, rows.collect::<String>())
    }

    pub(crate) fn must_pass(self) -> bool {
        self.board.moves() == 0 && !self.board.is_over()
    }

    /// The same position, or the one after its forced pass.
    pub(crate) fn past_pass(self) -> Self {
        if self.must_pass() { self.after(Move::Pass) } else { self }
    }

    /// One position that stands for all mirrors of this one. A forced pass is played first.
    pub(crate) fn canonical(self) -> Self {
        let Self { board, mover } = self.past_pass();
        Self { board: board.canonical(), mover }
    }

    /// The number of the next disc to be played, in a game from the usual start.
    pub(crate) fn move_number(self) -> u32 {
        (Board::START.empties() + 1).saturating_sub(self.board.empties())
    }

    /// Black's final margin, once the game is over.
    pub fn result(self) -> Option<i32> {
        self.board.is_over().then(|| self.board.final_margin() * self.mover.sign())
    }

    /// A forced pass is a move. A finished game has none.
    pub fn legal_moves(self) -> Vec<Move> {
        if self.must_pass() {
            return vec![Move::Pass];
        }
        squares(self.board.moves()).map(Move::Place).collect()
    }

    /// The position after a move known to be legal.
    pub(crate) fn after(self, legal: Move) -> Self {
        let board = match legal {
            Move::Place(square) => self.board.play(square),
            Move::Pass => self.board.after_pass(),
        };
        Self { board, mover: self.mover.opponent() }
    }

    /// The position after a move, or the reason why it is illegal.
    pub fn play(self, wanted: Move) -> Result<Self, Error> {
        let moves = self.board.moves();
        let reason = match wanted {
            _ if moves == 0 && self.board.is_over() => "the game is over".to_owned(),
            Move::Pass if moves != 0 => format!("{} has a move", self.mover),
            Move::Place(square) if self.disc_on(square).is_some() => "the square is taken".into(),
            Move::Place(square) if moves & square.bit() == 0 => {
                format!("{} flips nothing", self.mover)
            }
            _ => return Ok(self.after(wanted)),
        };
        Err(Error::IllegalMove(format!("{wanted} is illegal: {reason}")))
    }
}

/// 64 cells, a space and the mover.
impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.cells('X', 'O', '-'), self.mover.glyph())
    }
}

/// 64 cells from a1 to h8 (`X`, `O` or `-`), and the mover.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text).map_err(|cause| Error::classify(Error::BadPosition, cause))
    }
}

impl Position {
    /// Spaces and slashes may stand between the cells. Digits are refused, since programs
    /// disagree about the colour of `0`.
    fn read(text: &str) -> Result<Self> {
        let text = text.trim();
        let (cells, named_mover) = match text.rsplit_once(char::is_whitespace) {
            Some((cells, last)) if last.len() == 1 => (cells, Some(last)),
            Some((cells, last)) if last.parse::<Color>().is_ok() => (cells, Some(&last[..1])),
            _ => (text, None),
        };
        let mut discs = Vec::with_capacity(65);
        for glyph in cells.chars().filter(|&glyph| !glyph.is_whitespace() && glyph != '/') {
            let disc = Color::from_glyph(glyph);
            ensure!(
                disc.is_some() || matches!(glyph, '-' | '.' | '_'),
                "cell {} is '{glyph}', not X, O or -",
                discs.len() + 1
            );
            discs.push(disc);
        }
        let mover = match named_mover {
            Some(name) => name.chars().find_map(Color::from_glyph),
            None if discs.len() == 65 => discs.pop().flatten(),
            None if discs.len() == 64 => bail!("the board has no mover: add X or O"),
            None => None,
        };
        ensure!(discs.len() == 64, "the board has {} cells, not 64", discs.len());
        let mover = mover.ok_or_else(|| anyhow!("the mover after the board is not X or O"))?;
        let set = |color| discs.iter().rev().fold(0, |set, &d| set << 1 | u64::from(d == color));
        Ok(Self::new(set(Some(Color::Black)), set(Some(Color::White)), mover))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::{FIFTEEN, WIDE, random_positions};

    #[test]
    fn text_round_trips() {
        for position in random_positions(2, 100, 0..=60) {
            assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
        }
    }

    #[test]
    fn other_spellings_give_the_same_position() {
        let expected: Position = FIFTEEN.parse().unwrap();
        for text in [
            FIFTEEN.replace('X', "*").replace('-', "."),
            FIFTEEN.replace('X', "b").replace('O', "w"),
            FIFTEEN.replace(' ', ""),
            FIFTEEN.replace(" X", " Black"),
        ] {
            assert_eq!(text.parse::<Position>().unwrap(), expected);
        }
    }

    #[test]
    fn a_doubtful_board_is_refused_with_the_cause() {
        for (text, cause) in [
            (FIFTEEN[..64].to_owned(), "no mover"),
            (FIFTEEN[1..].to_owned(), "63 cells"),
            (format!("-{FIFTEEN}"), "65 cells"),
            (FIFTEEN.replace('O', "0"), "cell 3 is '0'"),
            (FIFTEEN.replacen('-', "\u{2013}", 1), "cell 1 is"),
            (FIFTEEN.replace(" X", " -"), "mover"),
        ] {
            let message = text.parse::<Position>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn an_edited_board_can_have_34_moves() {
        assert_eq!(WIDE.parse::<Position>().unwrap().legal_moves().len(), 34);
    }
}
