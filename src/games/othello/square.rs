//! Squares and moves, and their names.

use std::fmt;
use std::str::FromStr;

use crate::Error;

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares that touch a corner.
pub const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

/// One of the 64 squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    pub(crate) fn name(self) -> [char; 2] {
        [b'a' + self.column() as u8, b'1' + self.row() as u8].map(char::from)
    }

    pub(crate) const fn new(index: u8) -> Option<Self> {
        if index < 64 { Some(Self(index)) } else { None }
    }

    /// Both count from 0.
    pub(crate) const fn at(column: u8, row: u8) -> Option<Self> {
        if column < 8 && row < 8 { Some(Self(row * 8 + column)) } else { None }
    }

    /// The lowest square of a set, which must not be empty.
    #[inline(always)]
    pub(crate) const fn first(set: u64) -> Self {
        Self(set.trailing_zeros() as u8)
    }

    /// From 0 for a1 and 7 for h1 to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks on tables of 64.
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    #[inline(always)]
    pub(crate) const fn column(self) -> usize {
        self.index() % 8
    }

    #[inline(always)]
    pub(crate) const fn row(self) -> usize {
        self.index() / 8
    }
}

/// The quarter of the board that `square` is in.
#[inline(always)]
pub fn quadrant(square: Square) -> u64 {
    0x0f0f_0f0f << (square.index() & 0b100_100)
}

/// The squares that touch one of a set.
#[inline(always)]
pub fn neighbours(set: u64) -> u64 {
    let beside = (set << 1 & 0xfefe_fefe_fefe_fefe) | (set >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
    beside | (set | beside) << 8 | (set | beside) >> 8
}

/// The squares of a set, from a1 to h8.
#[inline(always)]
pub fn squares(set: u64) -> impl Iterator<Item = Square> {
    struct Squares(u64);

    impl Iterator for Squares {
        type Item = Square;

        #[inline(always)]
        fn next(&mut self) -> Option<Square> {
            if self.0 == 0 {
                return None;
            }
            let square = Square::first(self.0);
            self.0 &= self.0 - 1;
            Some(square)
        }
    }

    Squares(set)
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.name().into_iter().try_for_each(|glyph| fmt::Write::write_char(out, glyph))
    }
}

/// A move of Othello. Its text is a square such as `f5`, or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a disc there.
    Place(Square),
    /// Legal only without another move.
    Pass,
}

impl Move {
    /// As `from_str`, without the cost of an error.
    pub(crate) fn named(text: &str) -> Option<Self> {
        if let &[column, row @ b'1'..=b'8'] = text.as_bytes() {
            return Square::at(column.to_ascii_lowercase().wrapping_sub(b'a'), row - b'1')
                .map(Self::Place);
        }
        let is_pass = ["pass", "pa", "ps", "--"].iter().any(|name| text.eq_ignore_ascii_case(name));
        is_pass.then_some(Self::Pass)
    }

    /// `None` for a pass.
    pub fn square(self) -> Option<Square> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }

    /// The spelling of GGF and NBoard: `F5` or `PA`.
    pub(crate) fn two_capitals(self) -> String {
        self.to_string()[..2].to_ascii_uppercase()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Place(square) => out.pad(&square.to_string()),
            Self::Pass => out.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text).ok_or_else(|| {
            Error::IllegalMove(format!("'{text:.20}' is not a move (a1 to h8, or pass)"))
        })
    }
}
